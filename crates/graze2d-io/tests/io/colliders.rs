use graze2d::{Part, Shape};
use graze2d_io::JsonPart;
use graze2d_io::{Animation, Colliders, Direction, Frame, Value};

use crate::{assert_refused, encodings};

const VERSION_1: &str = include_str!("../data/version1.json");

fn with_part(part: &str) -> graze2d_io::Result<Colliders> {
    let frame = format!("{{\"name\": \"ship\", \"parts\": [\n{part}]}}");
    format!(r#"{{"format": "graze2d", "version": 1, "frames": [{frame}]}}"#).parse()
}

#[test]
fn a_version_1_file_opens_whole() {
    let file: Colliders = VERSION_1.parse().unwrap();
    let [ship, gone] = file.frames() else { panic!("two frames") };
    assert_eq!((ship.name(), ship.size(), ship.pivot()), ("ship", [32, 24], [16.0, 12.5]));
    assert_eq!((ship.duration(), ship.class()), (Some(80), Some("player")));
    assert_eq!(ship.properties()["armour"], Value::Int(3));
    assert_eq!(ship.properties()["mass"], Value::Float(1.5));
    let square = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]];
    let parts = [
        Part::circle([0.0, -0.25], 8.0).named("hull"),
        Part::capsule([0.0, 0.0], [0.0, 9.0], 2.0).with_layers(2).with_mask(5),
        Part::rect([0.0, 0.0], [4.0, 2.0]).rounded(0.5).sensor(true),
        Part::polygon(square).with_hole([[3.0, 3.0], [6.0, 3.0], [6.0, 6.0]]),
        Part::polyline([[0.0, 0.0], [5.0, 1.0], [9.0, 0.0]]).one_way([0.0, -1.0]),
    ];
    assert_eq!(ship.shape().parts(), parts);
    assert!(gone.shape().parts().is_empty());

    let blink = file.animation("blink").unwrap();
    assert_eq!((blink.frames(), blink.durations()), (&[0, 1][..], &[40, 60][..]));
    assert_eq!((blink.direction(), blink.repeat()), (Direction::PingPongReverse, Some(3)));
    // Saving it again shows that no key was lost, whether or not it has a getter.
    assert_eq!(file.to_json(), VERSION_1.replace("\r\n", "\n"));
}

#[test]
fn a_conveyor_is_read_and_written() {
    let part = r#"{"type": "rect", "min": [0, 0], "max": [4, 2], "conveyor": [1.5, 0]}"#;
    let file = with_part(part).unwrap();
    let belt = Part::rect([0.0, 0.0], [4.0, 2.0]).conveyor([1.5, 0.0]);
    assert_eq!(file.frames()[0].shape().parts(), [belt]);
    assert!(file.to_json().contains(part), "{}", file.to_json());
}

#[test]
fn every_encoding_reads_alike() {
    let text = VERSION_1.replace("gone", "fée");
    for bytes in encodings(&text) {
        assert_eq!(Colliders::from_bytes(&bytes).unwrap(), text.parse().unwrap());
    }
}

#[test]
fn a_newer_version_is_refused_for_being_newer() {
    let newer = VERSION_1.replace("\"version\": 1", "\"version\": 2").replace("capsule", "spline");
    assert_refused(newer.parse::<Colliders>(), &["version 2", "newer", "upgrade"]);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let circle = r#"{"type": "circle", "center": [0, 0]"#;
    assert_refused(with_part(&format!("{circle}}}")), &["line 2", "needs `radius`"]);
    assert_refused(with_part(&format!(r#"{circle}, "raduis": 1}}"#)), &["line 2", "raduis"]);
    assert_refused(with_part(&format!(r#"{circle}, "radius": 1, "a": [0, 0]}}"#)), &["`a`"]);
    assert_refused(with_part(&format!(r#"{circle}, "radius": -1}}"#)), &["ship", "radius"]);
    assert_refused(with_part(&format!(r#"{circle}, "radius": NaN}}"#)), &["found \"NaN}"]);
    assert_refused(
        format!("// é\n{VERSION_1}").parse::<Colliders>(),
        &["line 1", "found \"// é\""],
    );
    let bow = r#"{"type": "polygon", "outline": [[0, 0], [4, 4], [4, 0], [0, 5]]}"#;
    assert_refused(with_part(bow), &["frame 0 \"ship\"", "part 0", "cross"]);
    assert_refused("{}".parse::<Colliders>(), &["not a collider file"]);
    assert_refused(VERSION_1.replace("gone", "ship").parse::<Colliders>(), &["same name"]);
    assert_refused(
        VERSION_1.replace("[0, 1]", "[0, 2]").parse::<Colliders>(),
        &["blink", "no frame 2"],
    );
    assert_refused(Colliders::open("missing.json"), &["missing.json: "]);
}

#[test]
fn a_missing_name_is_refused_with_those_that_there_are() {
    let file: Colliders = VERSION_1.parse().unwrap();
    assert_refused(file.frame("0"), &["no frame \"0\"", "ship", "gone"]);
    assert_refused(file.animation("run"), &["no animation \"run\"", "idle", "blink"]);
}

#[test]
fn awkward_names_and_long_rings_survive_saving() {
    let ring = (0..500).map(|step| [step as f32 * 0.1, (step * step) as f32 / 7.0]);
    let part = Part::polygon(ring).named("\"</script>\\\n\u{0}✓");
    let mut file = Colliders::new();
    file.push_frame(Frame::new("a\"b", [1, 1], [0.1, 1e-7], Shape::new([part.clone()]).unwrap()))
        .unwrap();
    let text = file.to_json();
    assert!(text.lines().all(|line| line.len() <= 100));
    assert_eq!(text.parse::<Colliders>().unwrap(), file);

    let text = serde_json::to_string(&JsonPart::from(part.clone())).unwrap();
    assert_eq!(Part::from(serde_json::from_str::<JsonPart>(&text).unwrap()), part);
}

#[test]
fn animations_play_by_direction_duration_and_repeat() {
    let mut file = Colliders::new();
    for (name, duration) in [("a", 10), ("b", 20), ("c", 10)] {
        file.push_frame(
            Frame::new(name, [1, 1], [0.0, 0.0], Shape::default()).with_duration(duration),
        )
        .unwrap();
    }
    let play = |animation: Animation| -> String {
        let shown = |time| &file.frames()[file.frame_index_at(&animation, time).unwrap()];
        (0..10).map(|tick| shown(tick * 10).name()).collect()
    };
    let all = |direction| Animation::new("all", 0..3).with_direction(direction);
    assert_eq!(play(all(Direction::Forward)), "abbcabbcab");
    assert_eq!(play(all(Direction::Reverse)), "cbbacbbacb");
    assert_eq!(play(all(Direction::PingPong)), "abbcbbabbc");
    assert_eq!(play(all(Direction::PingPongReverse)), "cbbabbcbba");
    assert_eq!(play(all(Direction::Forward).with_repeat(1)), "abbccccccc");
    assert_eq!(play(all(Direction::PingPong).with_repeat(2)), "abbcbbaaaa");
    assert_eq!(play(all(Direction::Forward).with_durations([20, 0, 10])), "aacaacaaca");
    assert_eq!(play(Animation::new("one", [1]).with_direction(Direction::PingPong)), "bbbbbbbbbb");
    assert_eq!(file.frame_index_at(&Animation::new("none", []), 0), None);
    assert_eq!(file.frame_index_at(&Animation::new("of another file", [3]), 0), None);
}

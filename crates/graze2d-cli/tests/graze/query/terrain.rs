use std::fs;

use serde_json::{Value, json};

use super::{ask, ball, command, matches, run, with};

fn circle(radius: f64, at: [f64; 2]) -> Value {
    json!({"parts": [{"type": "circle", "center": [0, 0], "radius": radius}], "at": at})
}

fn level(edits: Value) -> Value {
    json!({"terrain": {"size": [256, 128], "parts": [{"type": "rect", "min": [0, 64], "max": [256, 128]}], "edits": edits}})
}

fn ray_down(body: &Value, x: f64) -> Value {
    json!({"op": "ray", "bodies": [body], "from": [x, 0], "to": [x, 200]})
}

#[track_caller]
fn check(got: &Value, want: Value) {
    assert!(matches(&want, got, 0.11), "want {want}, got {got}");
}

#[test]
fn every_question_with_bodies_takes_a_terrain() {
    let level = level(json!([
        {"carve": circle(20.0, [90.0, 64.0])},
        {"fill": circle(10.0, [200.0, 64.0])},
        {"carve": with(circle(8.0, [20.0, 64.0]), json!({"move": [20, 0]}))},
    ]));
    for (x, y) in [(90.0, 84.0), (200.0, 54.0), (30.0, 72.0), (150.0, 64.0)] {
        check(
            &ask(&ray_down(&level, x)),
            json!({"point": [x, y], "normal": [0, -1], "body": 0, "part": 0}),
        );
    }
    check(&ask(&ray_down(&level, 257.0)), json!({"t": null}));
    let moved = with(level.clone(), json!({"at": [1000, 10], "layers": 2}));
    check(&ask(&ray_down(&moved, 1090.0)), json!({"point": [1090, 94]}));
    check(&ask(&with(ray_down(&moved, 1090.0), json!({"mask": 1}))), json!({"t": null}));
    check(
        &ask(&with(ray_down(&level, 346.0), json!({"wrap": [256, null]}))),
        json!({"point": [346, 84]}),
    );

    let bodies = json!([ball(90.0, 70.0), level, ball(150.0, 100.0)]);
    check(
        &ask(&json!({"op": "pairs", "bodies": bodies})),
        json!({"pairs": [[1, 2]], "parts": [[0, 0]]}),
    );
    let rising = with(level.clone(), json!({"move": [0, -28]}));
    let bullets = json!({"op": "bullets", "bodies": [rising], "bullets": [{"at": [150, 50], "move": [0, 0]}], "piercing": true});
    check(&ask(&bullets), json!({"hits": [[0, 0, 0.5]]}));
    let slide = json!({"op": "slide", "a": with(ball(120.0, 60.0), json!({"move": [50, 9]})), "bodies": [level], "up": [0, -1]});
    check(&ask(&slide), json!({"at": [170, 63], "floor": 0, "wall": null}));
}

#[test]
fn a_terrain_is_read_from_an_image_and_drawn_but_never_over_that() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 40, 20);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    let pixels = Vec::from_iter((0..800).flat_map(|at| [9, if at < 200 { 0 } else { 255 }]));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    fs::write(folder.path().join("level.png"), &file).unwrap();

    let question =
        ray_down(&json!({"terrain": {"image": "level.png", "cell_size": 2}}), 70.0).to_string();
    let outcome = run(command().current_dir(&folder).args(["--draw", "level.svg"]), &question);
    check(&outcome.answers[0], json!({"point": [70, 10]}));
    assert!(
        fs::read_to_string(folder.path().join("level.svg"))
            .unwrap()
            .contains("Z\" fill=\"#fbd08e\"")
    );
    let outcome =
        run(command().current_dir(&folder).args(["--draw", "level.png", "--force"]), &question);
    assert_eq!(
        (outcome.status, fs::read(folder.path().join("level.png")).unwrap()),
        (Some(1), file)
    );
}

#[test]
fn a_bad_terrain_is_named() {
    let (plain, blast) = (level(json!([])), circle(5.0, [0.0; 2]));
    for (body, message) in [
        (json!({"terrain": {}}), "bodies[0].terrain: a terrain needs `size` or `image`"),
        (json!({"terrain": {"size": [1, 1], "image": "a.png"}}), "but not both"),
        (json!({"terrain": {"size": [20_000, 1]}}), "from 1 to 16384 pixels"),
        (json!({"terrain": {"size": [9, 9], "cell_size": 0}}), "cell size"),
        (json!({"terrain": {"image": "missing.png"}}), "bodies[0].terrain: missing.png: "),
        (json!({"terrain": {"image": "."}}), "not a regular file"),
        (with(plain.clone(), json!({"parts": []})), "no `parts`, `file` or `frame`"),
        (with(plain.clone(), json!({"angle": 1})), "cannot turn"),
        (level(json!([{}])), "edits[0]: an edit has either `carve` or `fill`"),
        (level(json!([{"carve": blast, "fill": blast}])), "either `carve` or `fill`"),
        (level(json!([{"dig": blast}])), "unknown key `dig`"),
        (
            level(json!([{"fill": blast}, {"carve": circle(-1.0, [0.0; 2])}])),
            "edits[1].carve: part 0",
        ),
        (level(json!([{"carve": plain}])), "edits[0].carve: a terrain can only be one of `bodies`"),
    ] {
        let answer = ask(&ray_down(&body, 0.0));
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(message)), "{answer}");
    }
    for question in [
        json!({"op": "overlap", "a": plain, "b": blast}),
        json!({"op": "slide", "a": plain, "bodies": []}),
    ] {
        assert!(
            ask(&question)["error"]
                .as_str()
                .unwrap()
                .contains("a: a terrain can only be one of `bodies`")
        );
    }
}

#[test]
fn a_size_may_have_a_point_but_no_fraction() {
    let sized = |size: Value| {
        let mut level = level(json!([]));
        level["terrain"]["size"] = size;
        ray_down(&level, 90.0)
    };
    check(&ask(&sized(json!([256.0, 128.0]))), json!({"point": [90, 64]}));
    for size in [json!([256.5, 128]), json!([256, -128])] {
        let answer = ask(&sized(size));
        assert!(answer["error"].as_str().unwrap().contains("size: expected whole numbers"));
    }
}

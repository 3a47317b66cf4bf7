use graze2d::Part;
use graze2d_io::{Art, Direction, ReadOptions, Value};

use crate::{assert_refused, encodings, names, png, read, read_with, rows};

const JSON: &str = include_str!("../data/sheet.json");
const XML: &str = include_str!("../data/sheet.xml");

/// An L that lies turned clockwise, touching a solid square.
const SHEET: [&str; 2] = ["#####", "#..##"];
const UPRIGHT: [&str; 4] = ["....", ".#..", ".#..", ".##."];

fn sheet(name: &str, text: impl AsRef<[u8]>) -> graze2d_io::Result<Art> {
    read(&[(name, text.as_ref()), ("sheet.png", &png(&SHEET))])
}

#[test]
fn frames_are_turned_back_untrimmed_and_cropped() {
    for (name, text) in [("a.json", JSON), ("a.xml", XML)] {
        for bytes in encodings(text) {
            let art = sheet(name, bytes).unwrap();
            assert_eq!(rows(&art.sprites()[0]), UPRIGHT, "{name}");
            assert_eq!(art.sprites()[0].drawn().pivot(), [1.0, 4.0]);
            assert_eq!(rows(&art.sprites()[1]), ["##", "##"]);
            assert_eq!(names(&art)[1], if name == "a.xml" { "fée0000" } else { "beside" });
            assert!(art.warnings().is_empty());
        }
    }
}

#[test]
fn json_keeps_its_order_tags_slices_and_meshes() {
    let art = sheet("a.json", JSON).unwrap();
    assert_eq!(names(&art), ["turned", "beside", "nested", "empty"]);
    let [turned, beside, nested, empty] = art.sprites() else { unreachable!() };
    assert_eq!((rows(nested), rows(empty)), (vec!["#.".into(), "..".into()], vec!["..".into()]));
    assert_eq!(
        (turned.drawn().duration(), &turned.drawn().properties()["scale"]),
        (Some(50), &Value::Float(0.5))
    );

    assert_eq!(beside.drawn().pivot(), [2.0, 1.0]);
    assert_eq!(
        beside.drawn().shape().parts(),
        [Part::rect([-2.0, 0.0], [0.0, 1.0]).named("sword")]
    );
    assert!([turned, nested].iter().all(|sprite| sprite.drawn().shape().parts().is_empty()));

    let [tagged, listed] = art.animations() else { panic!("two animations") };
    assert_eq!(
        (tagged.frames(), tagged.direction(), tagged.repeat()),
        (&[0, 1][..], Direction::PingPong, Some(2))
    );
    assert_eq!(listed.frames(), [1, 0]);
}

#[test]
fn a_chosen_pivot_moves_the_slices_with_it() {
    let files = [("a.json", JSON.as_bytes()), ("sheet.png", &png(&SHEET))];
    let art = read_with(&files, &ReadOptions::new().with_pivot([0.0, 0.0])).unwrap();
    assert_eq!(
        art.sprites()[1].drawn().shape().parts(),
        [Part::rect([0.0, 1.0], [2.0, 2.0]).named("sword")]
    );
}

#[test]
fn lists_and_pages_read_too_and_repeated_names_are_numbered() {
    let frame = r#"{"filename": "a", "frame": {"x": 0, "y": 1, "w": 2.0, "h": 1}}"#;
    let page = format!(r#"{{"image": "sheet.png", "frames": [{frame}]}}"#);
    let list = format!(
        r#"{{"frames": [{frame}, {frame}], "meta": {{"image": "sheet.png", "scale": 1}}}}"#
    );
    for text in [list, format!(r#"{{"textures": [{page}, {page}], "meta": {{}}}}"#)] {
        let art = sheet("a.json", text).unwrap();
        assert_eq!((names(&art), rows(&art.sprites()[1])), (vec!["a", "a (2)"], vec!["#.".into()]));
    }
}

#[test]
fn tags_count_by_the_frames_numbers_if_a_tool_has_sorted_the_keys() {
    let frame = r#"{"frame": {"x": 0.0, "y": 0, "w": 1, "h": 1}, "duration": 9}"#;
    let frames = [1, 10, 2].map(|number| format!(r#""v2.0 {number}.ase": {frame}"#)).join(",");
    let art = sheet("sheet.json", format!(r#"{{"frames": {{{frames}}}}}"#)).unwrap();
    assert_eq!(names(&art), ["v2.0 1.ase", "v2.0 2.ase", "v2.0 10.ase"]);
}

#[test]
fn a_symbols_pivot_carries_over_its_frames() {
    assert_eq!(sheet("a.xml", XML).unwrap().sprites()[2].drawn().pivot(), [0.5, 2.0]);
}

#[test]
fn a_dead_link_falls_back_to_an_image_beside_the_sheet() {
    for (name, link) in [("a.xml", r"C:\art\sheet.png"), ("sheet.xml", "sprites.png")] {
        let art = sheet(name, XML.replace("sheet.png", link)).unwrap();
        assert_eq!(rows(&art.sprites()[0]), UPRIGHT);
        assert!(art.warnings()[0].contains("using sheet.png"));
    }
    assert_refused(sheet("a.xml", XML.replace("sheet.png", "gone.png")), &["a.xml", "gone.png"]);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    assert_refused(
        sheet("a.xml", XML.replace("x=\"3\"", "x=\"4\"")),
        &["a.xml", "fée0000", "outside the 5x2"],
    );
    assert_refused(sheet("a.xml", XML.replace("x=\"3\"", "x=\"ten\"")), &["line 5", "`x`", "ten"]);
    assert_refused(
        sheet("a.xml", XML.replace("Width=\"4\"", "Width=\"99999\"")),
        &["turned", "16384"],
    );
    assert_refused(sheet("a.json", JSON.replace("\"w\": 2,", "\"w\": -2,")), &["line 4", "-2"]);
    assert!(!sheet("a.json", &JSON[..200]).unwrap_err().is_unrecognized());
    assert!(sheet("a.json", r#"{"name": "my-game"}"#).unwrap_err().is_unrecognized());
}

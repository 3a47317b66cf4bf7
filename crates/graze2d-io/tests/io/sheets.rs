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
fn a_pivot_reaches_every_frame_of_its_symbol_and_no_other() {
    let frame = |(name, pivot)| {
        format!(r#"<SubTexture name="{name}" x="0.5" y="0" width="2" height="2" {pivot}/>"#)
    };
    let frames = [("run1", ""), ("run2", "pivotY='2'"), ("run3", ""), ("jump1", "")].map(frame);
    let art =
        sheet("sheet.xml", format!("<TextureAtlas>{}</TextureAtlas>", frames.concat())).unwrap();
    let pivots = Vec::from_iter(art.sprites().iter().map(|sprite| sprite.drawn().pivot()));
    assert_eq!(pivots, [[0.0, 2.0], [0.0, 2.0], [0.0, 2.0], [1.0, 1.0]]);
}

#[test]
fn padding_a_false_trim_and_fractions_do_not_move_the_art() {
    let sizes = |x| {
        format!(
            r#""spriteSourceSize": {{"x": {x}, "y": 0, "w": 2, "h": 1}}, "sourceSize": {{"w": 3, "h": 1}}"#
        )
    };
    for (keys, wanted) in [
        (format!(r#"{{"x": 0, "y": 0, "w": 4, "h": 3}}, "duration": 9, {}"#, sizes(1)), "..#"),
        (format!(r#"{{"x": 1, "y": 1, "w": 2, "h": 1}}, "trimmed": false, {}"#, sizes(1)), ".#"),
        (r#"{"x": 1.5, "y": 1.25, "w": 2.75, "h": 1.5}"#.into(), ".#"),
    ] {
        let text = format!(r#"{{"textures": [{{"frames": [{{"frame": {keys}}}]}}]}}"#);
        let art = read(&[("a.json", text.as_bytes()), ("a.png", &png(&["....", "..#.", "...."]))]);
        assert_eq!(rows(&art.unwrap().sprites()[0]), [wanted], "{keys}");
    }
}

#[test]
fn an_animation_brings_the_pages_that_it_plays() {
    let page = |name: &str, rest: &str| {
        let frames = format!(r#"{{"{name}": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}}}}}"#);
        format!(r#"{{"frames": {frames}, "meta": {{"image": "sheet.png"{rest}}}"#)
    };
    for (links, other) in [(r#", "related_multi_packs": ["x.json"]"#, "x.json"), ("", "s-2.json")] {
        let first = page("a", &format!(r#"{links}}}, "animations": {{"run": ["c", "a"]}}"#));
        let (second, third, image) = (page("b", "}"), page("c", "}"), png(&SHEET));
        let texts = [("s-0.json", &first), ("s-1.json", &second), (other, &third)];
        let files = texts.map(|(name, text)| (name, text.as_bytes()));
        let art = read(&[&files[..], &[("sheet.png", &image)]].concat()).unwrap();
        assert_eq!((names(&art), art.animations()[0].frames()), (vec!["a", "c"], &[1, 0][..]));
        assert!(art.warnings().is_empty() && art.sprites()[1].file().ends_with(other));
    }
}

#[test]
fn other_programs_frames_are_not_a_broken_sheet() {
    for text in [
        r#"{"frames": [[0, 0, 8, 8]]}"#,
        r#"{"frames": [{"frame": 3}]}"#,
        r#"{"frames": 9}"#,
        r#"{"textures": [{"source": 0}]}"#,
    ] {
        assert!(sheet("a.json", text).unwrap_err().is_unrecognized(), "{text}");
    }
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

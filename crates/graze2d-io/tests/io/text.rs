//! Encodings and the spelling of numbers, through each reader.

use graze2d_io::{Art, Colliders, Level, ReadOptions, Result, Value};

use crate::{assert_refused, lookup, names, png, read};

const COLLIDERS: &str = r#"{"format": "graze2d", "version": 1,
    "frames": [{"name": "héros", "parts": []}]}"#;
const JSON_SHEET: &str = r#"{"meta": {"image": "sheet.png"},
    "frames": {"héros": {"frame": {"x": 0, "y": 0, "w": 2, "h": 1}}}}"#;
const XML_SHEET: &str = r#"<TextureAtlas imagePath="sheet.png">
    <SubTexture name="héros" x="0" y="0" width="2" height="1"/></TextureAtlas>"#;
const MAP: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    <objectgroup name="héros"><object width="2" height="2"/></objectgroup></map>"#;

fn art(name: &str, bytes: &[u8]) -> Result<Art> {
    read(&[(name, bytes), ("sheet.png", &png(&["##"]))])
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()
}

/// Encodings that the bytes do not state, and UTF-32, each with the line of the first fault.
fn unreadable(text: &str) -> [(Vec<u8>, &'static str); 6] {
    let marked = format!("\u{feff}{text}");
    let (start, end) = text.split_once("ros").unwrap();
    [
        (latin_1(text), "line 2"),
        ([start.as_bytes(), b"\x92", end.as_bytes()].concat(), "line 2"),
        ([b"\xEF\xBB\xBF", &latin_1(text)[..]].concat(), "line 2"),
        (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), "line 1"),
        (text.encode_utf16().flat_map(u16::to_be_bytes).collect(), "line 1"),
        (marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(), "line 1"),
    ]
}

#[test]
fn an_encoding_is_never_guessed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ship.json");
    for (bytes, line) in unreadable(COLLIDERS) {
        std::fs::write(&path, bytes).unwrap();
        assert_refused(Colliders::open(&path), &["ship.json: ", line, "save it as UTF-8"]);
    }
    for (name, text) in [("a.json", JSON_SHEET), ("a.xml", XML_SHEET), ("a.tmx", MAP)] {
        art(name, text.as_bytes()).unwrap();
        for (bytes, line) in unreadable(text) {
            assert!(!art(name, &bytes).unwrap_err().is_unrecognized(), "{name} is passed over");
            assert_refused(art(name, &bytes), &[name, line, "save it as UTF-8"]);
        }
    }
    for (bytes, line) in unreadable(MAP) {
        let level = Level::read("a.tmx", &ReadOptions::new(), lookup(&[("a.tmx", &bytes)]));
        assert_refused(level, &["a.tmx", line, "save it as UTF-8"]);
    }
}

#[test]
fn xml_is_in_the_encoding_that_it_declares_unless_it_has_a_mark() {
    let declaring = |label: &str| format!("<?xml version='1.0' encoding = '{label}'?>{XML_SHEET}");
    let cases = [
        (latin_1(&declaring("ISO-8859-1")), "héros"),
        (latin_1(&declaring("windows-1251")), "hйros"),
        (format!("\u{feff}{}", declaring("ISO-8859-1")).into(), "héros"),
        (declaring("utf-16").into(), "héros"),
        (format!("<?xml version='1.0'?><!-- encoding='latin1' -->{XML_SHEET}").into(), "héros"),
    ];
    for (bytes, name) in cases {
        assert_eq!(names(&art("a.xml", &bytes).unwrap()), [name]);
    }
    assert_refused(art("a.xml", &latin_1(&declaring("UTF-8"))), &["save it as UTF-8"]);
}

#[test]
fn another_programs_file_is_not_art_whatever_its_encoding() {
    let notes = art("notes.json", &latin_1(r#"{"by": "Zoé"}"#)).unwrap_err();
    let photo = art("photo.raw", b"\xFD\xD8\xFF\xE0\0\x10").unwrap_err();
    assert!(notes.is_unrecognized() && photo.is_unrecognized());
    assert!(photo.to_string().contains("not art"), "{photo}");
}

#[test]
fn a_whole_number_may_have_a_zero_fraction_and_a_property_keeps_it() {
    let text = r#"{"format": "graze2d", "version": 1.0, "frames": [
        {"name": "1.0", "size": [32.0, 1.6e1], "duration": 80.0, "mine": [2.0],
         "properties": {"speed": 2.0, "lives": 3},
         "parts": [{"type": "circle", "center": [0, 0], "radius": 1, "layers": 4294967294.0}]}],
        "animations": [{"name": "a", "frames": [0.0], "repeat": 2.0, "durations": [40.00]}]}"#;
    let file: Colliders = text.parse::<Colliders>().unwrap().to_json().parse().unwrap();
    let (frame, animation) = (file.frame("1.0").unwrap(), file.animation("a").unwrap());
    assert_eq!((frame.size(), frame.duration()), ([32, 16], Some(80)));
    assert_eq!(frame.shape().parts()[0].layers(), u32::MAX - 1);
    assert_eq!((animation.frames(), animation.durations()), (&[0][..], &[40][..]));
    assert_eq!(animation.repeat(), Some(2));
    assert_eq!(frame.properties()["speed"], Value::Float(2.0));
    assert_eq!(frame.properties()["lives"], Value::Int(3));
    assert_eq!(frame.extras()["mine"], Value::List(vec![Value::Float(2.0)]));

    for size in ["32.5", "-1.0", "4294967296.0", "1e300"] {
        let refused = text.replace("32.0", size).parse::<Colliders>();
        assert_refused(refused, &["line 2", "expected a whole number from 0"]);
    }
    assert_refused(format!("{text}}}").parse::<Colliders>(), &["line 5", "trailing"]);
}

#[test]
fn sheets_and_maps_may_write_whole_numbers_so_too() {
    let sheet = art("a.json", JSON_SHEET.replace(r#""w": 2"#, r#""w": 2.0"#).as_bytes()).unwrap();
    assert_eq!(sheet.sprites()[0].drawn().size(), [2, 1]);
    let map = r#"{"orientation": "orthogonal", "width": 2.0, "height": 1.0, "tilewidth": 8.0,
        "tileheight": 8.0, "layers": [{"type": "objectgroup", "name": "walls",
        "objects": [{"id": 1.0, "width": 2.0, "height": 2.0}]}]}"#;
    assert_eq!(art("a.tmj", map.as_bytes()).unwrap().sprites()[0].drawn().size(), [16, 8]);
}

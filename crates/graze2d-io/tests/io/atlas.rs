//! libGDX and Spine atlases.

use graze2d_io::{Art, Result};

use crate::{assert_refused, encodings, names, png, read, rows};

const OLD: &str = include_str!("../data/old.atlas");
const NEW: &str = include_str!("../data/new.atlas");
const HOOK: [&str; 2] = ["###", "#.."];

/// A hook turned a quarter counter-clockwise, as libGDX's packer turns it, and an upright one.
fn open(text: impl AsRef<[u8]>) -> Result<Art> {
    let sheet = png(&["#...###.", "#...#...", "##......", "........"]);
    read(&[("a.atlas", text.as_ref()), ("sheet.png", &sheet)])
}

#[test]
fn both_dialects_give_upright_untrimmed_frames_and_an_animation() {
    let saved =
        [OLD, NEW].into_iter().flat_map(|text| encodings(text).into_iter().chain([text.into()]));
    for text in saved.chain([OLD.replace("walk", "\nwalk ").into(), NEW.replace('\n', "\r").into()])
    {
        let art = open(text).unwrap();
        assert_eq!((names(&art), art.warnings()), (vec!["walk_2", "walk_1"], &[][..]));
        assert_eq!(rows(&art.sprites()[0]), [".....", ".###.", ".#...", ".....", ".....", "....."]);
        assert_eq!(rows(&art.sprites()[1]), HOOK);
        let place = art.sprites()[0].drawn().place().unwrap();
        assert_eq!((place.rect, place.trim, place.rotation), ([0, 0, 2, 3], [1, 1], 270));
        assert_eq!(
            (art.animations()[0].name(), art.animations()[0].frames()),
            ("walk", &[1, 0][..])
        );
    }
}

#[test]
fn every_quarter_turn_is_undone_on_every_page() {
    let text = "a.png\nscale: 0.5\nhalf\nbounds: 0,0,3,2\nrotate: 180\n\nb.png\nthree\nbounds: 0,0,3,2\nrotate: 270\n";
    let [a, b] = [png(&["..#", "###"]), png(&["##", ".#", ".#"])];
    let art = read(&[("a.atlas.txt", text.as_bytes()), ("a.png", &a), ("b.png", &b)]).unwrap();
    assert_eq!(Vec::from_iter(art.sprites().iter().map(rows)), [HOOK, HOOK]);
    assert_eq!(art.sprites()[0].drawn().properties()["scale"].as_f64(), Some(0.5));
    // The first page is no stand-in for a missing second one.
    assert_refused(read(&[("a.atlas", text.as_bytes()), ("a.png", &a)]), &["b.png"]);
}

#[test]
fn faults_are_named_with_their_line() {
    for (good, bad, words) in [
        ("0, 0, 3, 2", "0, 0, 3", &["line 6", "`bounds` must be 4 values"][..]),
        ("0, 0, 3, 2", "0, 0, -3, 2", &["line 4", "from 0 up"]),
        ("4, 0, 3, 2", "7, 0, 3, 2", &["walk_1", "outside the 8x4 image"]),
        ("rotate: 90", "rotate: 45", &["line 4", "multiple of 90"]),
        ("\tbounds: 4, 0, 3, 2", "", &["line 9", "needs `bounds`"]),
        ("1, 3, 5, 6", "1, 3, 50000, 6", &["16384 a side"]),
    ] {
        assert_refused(open(NEW.replace(good, bad)), words);
    }
    assert_refused(open("sheet.png\nsize: 8,4\n"), &["no regions"]);
    assert!(open("images {\n  image: \"/a.png\"\n}\n").unwrap_err().is_unrecognized());
}

//! Tags and slices in Aseprite's sheets, for each way of exporting one.

use graze2d_io::Art;
use serde_json::{Value, json};

use crate::{png, read};

/// A sheet of frames with these names, less `.aseprite` unless they are in `<>`.
fn export(frames: &str, tags: &[(&str, u32, u32)], mut meta: Value) -> Art {
    let frames = frames.split(", ").map(|name| {
        let own = name.strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        let name = own.map_or(format!("{name}.aseprite"), Into::into);
        json!({"filename": name, "frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 100})
    });
    meta["app"] = json!("https://www.aseprite.org/");
    meta["frameTags"] =
        tags.iter().map(|(name, from, to)| json!({"name": name, "from": from, "to": to})).collect();
    let text = json!({"frames": Value::from_iter(frames), "meta": meta}).to_string();
    read(&[("a.json", text.as_bytes()), ("a.png", &png(&["#"]))]).unwrap()
}

/// Each animation's name, and the places of its pictures in the sheet.
fn played(art: &Art) -> String {
    let all = art.animations().iter().map(|own| format!("{} {:?}", own.name(), own.frames()));
    Vec::from_iter(all).join(" ")
}

const TAGS: [(&str, u32, u32); 2] = [("idle", 0, 1), ("hit", 2, 3)];

#[test]
fn tags_count_the_documents_frames_and_not_the_sheets() {
    for (frames, wanted) in [
        ("h 0, h 1, h 2, h 3", "idle [0, 1] hit [2, 3]"),
        ("h 0, h 2, h 3", "idle [0] hit [1, 2]"),
        ("h 1, h 2, h 3", "idle [0] hit [1, 2]"),
        ("h #idle 0, h #idle 1, h #hit 0, h #hit 1", "idle [0, 1] hit [2, 3]"),
        ("h #hit 0, h #hit 1", "hit [0, 1]"),
        ("h (a) 0, h (a) 3, h (b) 1, h (b) 2", "idle (a) [0] idle (b) [2] hit (a) [1] hit (b) [3]"),
        ("<h1>, <h2>, <h3>, <h4>", "idle [0, 1] hit [2, 3]"),
        ("<0>, <2>, <3>", "idle [0] hit [1, 2]"),
        ("<h_idle_0>, <h_idle_1>, <h_hit_0>, <h_hit_1>", "idle [0, 1] hit [2, 3]"),
        ("<h-idle-0>, <h-idle-1>, <h-hit-2>, <h-hit-3>", "idle [0, 1] hit [2, 3]"),
        ("<stand0>, <stand1>, <punch0>, <punch1>", "idle [0, 1] hit [2, 3]"),
        ("<a>, <b>, <c>, <d>", "idle [0, 1] hit [2, 3]"),
    ] {
        assert_eq!(played(&export(frames, &TAGS, json!({}))), wanted, "{frames}");
    }
}

#[test]
fn an_old_version_had_adjusted_its_tags_for_blank_frames() {
    for (version, wanted) in [
        ("1.2.34.1-x64", "[1, 2]"),
        ("1.3-beta14", "[1, 2]"),
        ("1.2.35", "[1]"),
        ("1.3-rc1", "[1]"),
        ("1.x-dev", "[1]"),
    ] {
        let art = export("h 0, h 2, h 3", &[("hit", 1, 2)], json!({"version": version}));
        assert_eq!(played(&art), format!("hit {wanted}"), "{version}");
    }
}

#[test]
fn a_tag_goes_to_its_sprite_or_is_left_out_with_a_warning() {
    let frames = "hero 0, hero 1, imp 0, imp 1, imp 2";
    for (tags, wanted) in [
        ([("run", 0, 1), ("ooze", 0, 2)], "run [0, 1] ooze [2, 3, 4]"),
        ([("idle", 0, 1), ("idle", 0, 1)], "hero/idle [0, 1] imp/idle [2, 3]"),
        ([("hero-a", 0, 0), ("imp-b", 1, 1)], "hero-a [0] imp-b [3]"),
        ([("run", 0, 0), ("ooze", 1, 2)], "ooze [3, 4]"),
    ] {
        let art = export(frames, &tags, json!({}));
        let is_warned = art.warnings().iter().any(|text| text.contains("\"run\" is left out"));
        assert_eq!((&played(&art)[..], is_warned), (wanted, art.animations().len() < 2));
    }
}

#[test]
fn a_slices_keys_count_the_documents_frames() {
    let key = |frame| json!({"frame": frame, "bounds": {"x": 0, "y": 0, "w": frame + 1, "h": 1}});
    let meta = json!({"slices": [{"name": "sword", "keys": [key(0), key(2)]}]});
    for (frames, tags, widths) in [
        ("h 0, h 2, h 3", &TAGS[..], &[1.0, 3.0, 3.0][..]),
        ("h #hit 0, h #hit 1", &TAGS, &[3.0, 3.0]),
        ("h (a) 0, h (a) 2, h (b) 0, h (b) 2", &[], &[1.0, 3.0, 1.0, 3.0]),
        ("h 0, imp 0, imp 2", &[], &[0.0, 1.0, 3.0]),
        ("h 0, h 2, imp 0, imp 2", &[], &[0.0; 4]),
        ("h #hit 0, h #hit 1", &[], &[0.0; 2]),
    ] {
        let art = export(frames, tags, meta.clone());
        let bounds = art.sprites().iter().map(|sprite| sprite.drawn().shape().bounds());
        let found = Vec::from_iter(bounds.map(|all| all.map_or(0.0, |all| all.max.x - all.min.x)));
        let is_warned = art.warnings().iter().any(|text| text.contains("\"sword\" is left out"));
        assert_eq!((&found[..], is_warned), (widths, found.iter().all(|&w| w == 0.0)), "{frames}");
    }
}

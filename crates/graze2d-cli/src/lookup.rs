//! Frames as the user names them.

use std::collections::BTreeSet;

use graze2d_io::{Colliders, Frame};

/// The frame of this name, else of this index.
pub fn frame<'a>(colliders: &'a Colliders, name_or_index: &str) -> Result<&'a Frame, String> {
    let by_index = || colliders.frames().get(name_or_index.parse::<usize>().ok()?);
    colliders.frame(name_or_index).or_else(|error| by_index().ok_or_else(|| error.to_string()))
}

/// The frames of these names or indices, once each; or with none given, all.
pub fn frames<'a>(colliders: &'a Colliders, wanted: &[String]) -> Result<Vec<&'a Frame>, String> {
    let mut frames =
        wanted.iter().map(|name| frame(colliders, name)).collect::<Result<Vec<_>, _>>()?;
    let mut seen = BTreeSet::new();
    frames.retain(|frame| seen.insert(frame.name()));
    Ok(if wanted.is_empty() { colliders.frames().iter().collect() } else { frames })
}

#[test]
fn a_name_wins_over_an_index() {
    let frames = r#"[{"name": "ship", "parts": []}, {"name": "0", "parts": []}]"#;
    let file =
        format!(r#"{{"format": "graze2d", "version": 1, "frames": {frames}}}"#).parse().unwrap();
    assert_eq!(["0", "1", "ship"].map(|key| frame(&file, key).unwrap().name()), ["0", "0", "ship"]);
    assert!(frame(&file, "2").unwrap_err().starts_with("no frame \"2\""));
}

//! What `--picture` and `--record` may replace.

use std::fs;
use std::path::Path;

use super::{VERSION_1, duel, text};

const MOTH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/art/moth.png");

/// Plays a moment, and gives what the file then holds.
#[track_caller]
fn written(args: &[&str], path: &Path) -> Vec<u8> {
    let run = duel(&[&["--headless", "--seconds=0.1"], args, &[text(path)]].concat());
    assert_eq!(run.code, Some(0), "{}", run.err);
    fs::read(path).unwrap()
}

/// The game does not start, and the file is as it was.
#[track_caller]
fn assert_refused(args: &[&str], path: &Path, cause: &str) {
    let before = fs::read(path).ok();
    let run = duel(&[args, &[text(path)]].concat());
    assert_eq!((run.code, run.out.as_str()), (Some(1), ""), "{args:?}");
    assert!(run.err.contains(text(path)) && run.err.contains(cause), "{}", run.err);
    assert_eq!(fs::read(path).ok(), before);
}

#[test]
fn only_an_empty_file_or_an_unedited_one_of_the_kind_is_replaced_without_force() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    for (flag, other, foreign) in
        [("--picture", "--record", MOTH), ("--record", "--picture", VERSION_1)]
    {
        fs::write(&path, "").unwrap();
        let first = written(&[flag], &path);
        assert_ne!(written(&["--mode=rocks", flag], &path), first);
        assert_refused(&[other], &path, "--force");

        let mut edited = first.clone();
        edited[first.len() / 2] ^= 1;
        for users in [edited, fs::read(foreign).unwrap()] {
            fs::write(&path, users).unwrap();
            assert_refused(&[flag], &path, "--force");
            assert_eq!(written(&["--force", flag], &path), first);
        }
    }
}

#[test]
fn an_input_is_never_replaced_even_if_it_is_our_own_output() {
    let folder = tempfile::tempdir().unwrap();
    let [picture, replay] = ["a.png", "a.json"].map(|name| folder.path().join(name));
    written(&["--picture"], &picture);
    written(&["--record"], &replay);
    for flag in ["--picture", "--record"] {
        assert_refused(&[text(&picture), "--force", flag], &picture, "an input");
        assert_refused(&["--replay", text(&replay), "--force", flag], &replay, "an input");
    }
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    assert_refused(&["--force", "--picture", text(&path), "--record"], &path, "a file each");
    assert_refused(&["--record"], &path.join("game.json"), "does not exist");
    assert_refused(&["--force", "--record"], folder.path(), "it is a folder");
}

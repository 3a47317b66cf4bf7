//! The `duel` command, run as a user with no display runs it.

mod outputs;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version-1.replay.json");

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_duel"));
    command.args(args).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn duel(args: &[&str]) -> Run {
    let output = command(args).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, err }
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn replay(bytes: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    fs::write(&path, bytes).unwrap();
    duel(&["--headless", "--replay", text(&path)])
}

#[test]
fn headless_plays_a_minute_and_prints_hits_then_the_state() {
    let run = duel(&["--headless"]);
    assert_eq!((run.code, run.err.as_str()), (Some(0), ""));
    let hits: Vec<_> = run.out.lines().filter(|line| line.contains("hit")).collect();
    for line in &hits {
        let (time, what) = line.trim().split_once(" s  ").unwrap();
        assert!(time.parse::<f32>().unwrap() <= 60.0);
        assert!(
            what.starts_with("player hit enemy: ") || what.starts_with("enemy hit player: "),
            "{line}"
        );
    }
    assert!(hits.len() >= 5 && run.out.contains("duel after 60.00 s"));
    let state = run.out.lines().last().unwrap().strip_prefix("state ").unwrap();
    assert!(u64::from_str_radix(state, 16).is_ok());
    assert_eq!(duel(&["--headless"]).out, run.out);
    assert_ne!(duel(&["--headless", "--seed", "2"]).out, run.out);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_in_one_line_and_plays_headless() {
    let run = duel(&["--seconds", "9"]);
    assert_eq!((run.code, run.err.lines().count()), (Some(0), 1));
    assert!(run.err.contains("No display"));
    assert_eq!(run.out, duel(&["--headless", "--seconds", "9"]).out);
}

#[test]
#[cfg(target_os = "linux")]
fn a_display_that_cannot_be_opened_is_not_blamed_on_opengl() {
    let output = command(&["--seconds=0"]).env("DISPLAY", "no display").output().unwrap();
    let err = String::from_utf8(output.stderr).unwrap();
    // A machine with no X libraries does not get as far as the display.
    assert!(err.contains("DISPLAY is \"no display\"") || err.contains("library lib"), "{err}");
    assert!(output.status.success() && !err.contains("OpenGL"));
}

#[test]
fn a_picture_shows_the_colliders_of_each_mode() {
    let folder = tempfile::tempdir().unwrap();
    for mode in ["duel", "rocks", "storm", "lab", "dig"] {
        let path = folder.path().join(mode);
        assert_eq!(
            duel(&["--mode", mode, "--seconds", "0.5", "--picture", text(&path)]).code,
            Some(0)
        );
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; 1280 * 800 * 4];
        assert_eq!(reader.next_frame(&mut bytes).unwrap().width, 1280);
        let middle = &bytes.as_chunks::<4>().0[1280 * 100..1280 * 700];
        assert!(
            middle.iter().filter(|pixel| **pixel == [0x5d, 0xff, 0x9d, 0xff]).count() > 100,
            "{mode}"
        );
    }
}

#[test]
fn a_recording_replays_to_the_same_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    let picture = concat!(env!("CARGO_MANIFEST_DIR"), "/art/moth.png");
    for what in ["--mode=rocks", picture] {
        let recorded = duel(&["--headless", what, "--seconds", "9", "--record", text(&path)]);
        let replayed = duel(&["--headless", "--replay", text(&path)]);
        assert!(recorded.out.contains(" hit "));
        assert_eq!((replayed.out, replayed.err), (recorded.out, String::new()));
        let edited = replay(fs::read_to_string(&path).unwrap().replace("\"seed\":1", "\"seed\":2"));
        assert!(
            edited.code == Some(0)
                && edited.err.contains("warning: the replay was recorded as ending in")
        );
    }
}

#[test]
fn a_version_1_replay_still_plays_however_it_was_saved() {
    let file = fs::read_to_string(VERSION_1).unwrap();
    let run = replay(&file);
    assert_eq!(run.code, Some(0), "{}", run.err);
    for line in [
        "player hit enemy: ",
        "player hit target: ",
        "lab after 6.00 s, with 24 fitted circles, match: player",
    ] {
        assert!(run.out.contains(line), "no {line:?} in {}", run.out);
    }
    let notepad = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    assert_eq!(replay(&notepad).out, run.out);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(replay(Vec::from_iter(notepad.encode_utf16().flat_map(order))).out, run.out);
    }
}

#[test]
fn a_replay_in_an_encoding_that_it_does_not_state_is_refused() {
    let file = fs::read_to_string(VERSION_1).unwrap().replace("player.png", "héros.png");
    assert!(replay(&file).out.contains("match: héros"));
    let latin_1 = Vec::from_iter(file.chars().map(|letter| letter as u8));
    for bytes in [latin_1, file.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let Run { code, err, .. } = replay(bytes);
        assert_eq!(code, Some(1));
        assert!(err.contains("game.json: line ") && err.contains("save it as UTF-8"), "{err}");
    }
}

#[test]
fn a_bad_replay_is_refused_with_its_name_and_the_cause() {
    let file = fs::read_to_string(VERSION_1).unwrap();
    let cases = [
        ("\"version\": 1", "\"version\": 2", "version 2, newer"),
        ("graze2d-duel-replay", "graze2d", "not a replay"),
        ("\"restart\"", "\"rest\"", "unknown variant `rest`"),
        ("\"F\"", "\"X\"", "'X' is not a key"),
        ("\"players\":2", "\"players\":3", "at most 2 players"),
        ("\"restart\"", "{\"hold\":[4000000000,\"\",\"\"]}", "more than a day"),
        ("]\n}", "", "EOF"),
    ];
    for (old, new, cause) in cases {
        let run = replay(file.replace(old, new));
        assert!(
            run.code == Some(1) && run.err.contains("game.json: ") && run.err.contains(cause),
            "{}",
            run.err
        );
    }
}

#[test]
fn bad_usage_exits_2_and_bad_input_1() {
    for bad in [
        "--mode=chess",
        "--seconds=-1",
        "--seconds=nan",
        "--seconds=inf",
        "--bullets=0",
        "--seed=x",
    ] {
        assert_eq!(duel(&["--headless", bad]).code, Some(2), "{bad}");
    }
    for bad in [
        "missing.png",
        "--replay=missing.json",
        "--picture=missing/frame.png",
        "--record=missing/game.json",
    ] {
        let run = duel(&["--headless", "--seconds=0", bad]);
        assert!(run.code == Some(1) && run.err.contains("missing"), "{bad}: {}", run.err);
    }
    assert!(
        duel(&["--help"]).out.contains("Examples:")
            && duel(&["--version"]).out.starts_with("duel 0.")
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = command(&["--headless", "--seconds=86400"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = fs::File::create("/dev/full").unwrap();
    let output = command(&["--headless"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: standard output: "));
}

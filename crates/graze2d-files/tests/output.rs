//! The rule for outputs, and the lock.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use graze2d_files::{Kind, Lock, Output, OutputError};

const GREYS: [u8; 2] = [200, 0];

fn png() -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 2, 1).write_header().unwrap().write_image_data(&GREYS).unwrap();
    bytes
}

#[track_caller]
fn assert_refused(result: Result<(), OutputError>, words: &[&str]) {
    let message = result.expect_err("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

/// Each kind, with bytes of that kind.
fn kinds() -> [(Kind<'static>, Vec<u8>); 5] {
    [
        (Kind::Preview, png()),
        (Kind::Screenshot, png()),
        (Kind::Drawing, "<svg>\n<g/>\n</svg>\n".into()),
        (Kind::Replay, "{\n  \"steps\": []\n}\n".into()),
        (Kind::Colliders(&|old| old == b"fitted"), "fitted".into()),
    ]
}

#[track_caller]
fn assert_kept(output: &Output, bytes: &[u8]) {
    let before = fs::read(output.path()).unwrap();
    assert_refused(output.check(), &["out: ", "unedited", "--force"]);
    assert_refused(output.write(bytes), &["out: ", "unedited", "--force"]);
    assert_eq!(fs::read(output.path()).unwrap(), before);
}

#[test]
fn only_an_empty_file_or_an_output_of_the_same_kind_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    for (old_index, (old_kind, old)) in kinds().into_iter().enumerate() {
        for (index, (kind, bytes)) in kinds().into_iter().enumerate() {
            fs::write(&path, "").unwrap();
            Output::new(&path, old_kind, false).write(&old).unwrap();
            let output = Output::new(&path, kind, false);
            if index == old_index {
                output.write(&bytes).unwrap();
            } else {
                assert_kept(&output, &bytes);
                Output::new(&path, kind, true).write(&bytes).unwrap();
                output.check().unwrap();
            }
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_output_with_any_byte_changed_added_or_lost_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    for (kind, bytes) in kinds() {
        Output::new(&path, kind, true).write(&bytes).unwrap();
        let written = fs::read(&path).unwrap();
        for at in 0..written.len() {
            let mut changed = written.clone();
            changed[at] ^= 1;
            let added = [&written[..=at], b"x", &written[at + 1..]].concat();
            let lost = [&written[..at], &written[at + 1..]].concat();
            for edited in [changed, added, lost] {
                fs::write(&path, edited).unwrap();
                assert_kept(&Output::new(&path, kind, false), &bytes);
            }
        }
    }
}

#[test]
fn a_sealed_file_is_still_of_its_format_and_survives_new_line_endings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let [preview, _, drawing, replay, _] = kinds().map(|(kind, bytes)| {
        Output::new(&path, kind, true).write(&bytes).unwrap();
        fs::read(&path).unwrap()
    });
    let (mut reader, mut greys) =
        (png::Decoder::new(Cursor::new(preview)).read_info().unwrap(), [0; 2]);
    reader.next_frame(&mut greys).unwrap();
    reader.finish().unwrap();
    assert_eq!(greys, GREYS);
    let [drawing, replay] = [drawing, replay].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(roxmltree::Document::parse(&drawing).unwrap().root_element().has_tag_name("svg"));
    assert!(serde_json::from_str::<serde_json::Value>(&replay).unwrap()["steps"].is_array());
    for (kind, text) in [(Kind::Drawing, drawing), (Kind::Replay, replay)] {
        fs::write(&path, text.replace('\n', "\r\n")).unwrap();
        Output::new(&path, kind, false).check().unwrap();
    }
}

#[test]
fn a_folder_and_a_path_with_no_folder_are_refused_beforehand() {
    let folder = tempfile::tempdir().unwrap();
    let check = |path: &Path| Output::new(path, Kind::Preview, true).check();
    assert_refused(check(folder.path()), &["it is a folder"]);
    assert_refused(check(&folder.path().join("none/out")), &["none/out", "does not exist"]);
}

#[cfg(unix)]
#[test]
fn an_input_is_known_under_any_name_and_a_device_is_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let [art, soft, hard, twin, absent] =
        ["art", "soft", "hard", "twin", "absent"].map(|name| folder.path().join(name));
    fs::write(&art, "art").unwrap();
    fs::write(&twin, "art").unwrap();
    std::os::unix::fs::symlink("art", &soft).unwrap();
    fs::hard_link(&art, &hard).unwrap();
    let output = |path: &Path| Output::new(path, Kind::Preview, true);
    for (path, input) in [(&art, &art), (&soft, &art), (&art, &soft), (&hard, &art)] {
        assert_refused(output(path).spare([&absent, input]), &["an input"]);
    }
    output(&twin).spare([&art, &absent]).unwrap();
    Output::new("/dev/null", Kind::Preview, false).write(&png()).unwrap();
}

#[cfg(unix)]
#[test]
fn a_link_into_a_missing_folder_is_refused_beforehand() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("none/out", &link).unwrap();
    assert_refused(Output::new(link, Kind::Replay, true).check(), &["link: cannot write"]);
}

#[cfg(unix)]
#[test]
fn two_outputs_share_a_device_but_no_file() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("out", folder.path().join("link")).unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    let both = |picture: &str, replay: &str| {
        let output = |name, kind| Output::new(folder.path().join(name), kind, true);
        output(picture, Kind::Screenshot).avoid(&output(replay, Kind::Replay))
    };
    for name in ["out", "link", "inner/../out"] {
        assert_refused(both("out", name), &["out: the screenshot and the replay"]);
    }
    both("out", "inner/out").unwrap();
    both("/dev/null", "/dev/null").unwrap();
}

#[test]
fn updates_at_once_lose_none_even_if_the_file_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let add_a_byte = || {
        let _lock = Lock::take(&path, || {}).unwrap();
        let mut bytes = fs::read(&path).unwrap_or_default();
        thread::yield_now();
        bytes.push(b'x');
        Output::new(&path, Kind::Colliders(&|_| true), false).write(&bytes).unwrap();
    };
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..10).for_each(|_| add_a_byte()));
        }
    });
    assert_eq!(fs::read(&path).unwrap().len(), 80);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn whoever_has_to_wait_is_told_and_other_files_are_not_held_up() {
    let folder = tempfile::tempdir().unwrap();
    let [path, other] = ["out", "other"].map(|name| folder.path().join(name));
    fs::write(&path, "").unwrap();
    let first = Lock::take(&path, || panic!("nobody holds it")).unwrap();
    drop(Lock::take(&other, || panic!("nobody holds it")).unwrap());
    let (tell, told) = mpsc::channel();
    let second = thread::spawn(move || Lock::take(&path, move || tell.send(()).unwrap()).is_ok());
    told.recv().unwrap();
    drop(first);
    assert!(second.join().unwrap());
}

//! `graze fit --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::project::{Project, extent, names};

struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(project: &Project, line: &str) -> Self {
        let mut child = project.command(line).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let watch = Self(child, receiver);
        watch.wait_for("watching");
        watch
    }

    /// The time limit only turns a hang into a failure.
    #[track_caller]
    fn wait_for(&self, words: &str) {
        let next = || self.1.recv_timeout(Duration::from_secs(60)).expect(words);
        while !next().replace(std::path::MAIN_SEPARATOR, "/").contains(words) {}
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn saved_art_updates_the_file_and_its_preview_and_keeps_edits() {
    let project = Project::new();
    project.draw("art/ship.png", &["#...", "...."]);
    let watch = Watch::start(
        &project,
        "fit art --exact --out art/all.json --preview art/preview.png --watch",
    );
    let preview = project.read("art/preview.png");
    project.edit("art/all.json", |file| file["frames"][0]["parts"][0]["name"] = "hull".into());
    watch.wait_for("nothing to update");
    assert_ne!(project.read("art/preview.png"), preview);

    project.write("art/ship.png", b"\x89PNG\r\n\x1a\n");
    watch.wait_for("error: art/ship.png");
    project.draw("art/ship.png", &["###.", "...."]);
    watch.wait_for("refitted 1 of 1");
    project.draw("art/new/boat.png", &["#."]);
    watch.wait_for("refitted 1 of 2");
    let file = project.json("art/all.json");
    assert_eq!(names(&file, "frames"), ["ship", "boat"]);
    assert_eq!(extent(&file["frames"][0]), [-2.0, -1.0, 1.0, 0.0]);
    assert_eq!(file["frames"][0]["parts"][0]["name"], "hull");
}

#[test]
fn the_image_of_a_sheet_is_watched_through_the_files_record() {
    let project = Project::new();
    project.draw("pixels/sheet.png", &["#...", "...."]);
    project.write("a.atlas", "pixels/sheet.png\nship\nbounds: 0, 0, 4, 2\n");
    project.run(0, "fit a.atlas --exact --out all.json");
    let watch = Watch::start(&project, "fit --update all.json --watch");
    project.draw("pixels/sheet.png", &["##..", "##.."]);
    watch.wait_for("refitted 1 of 1");
    assert_eq!(extent(&project.json("all.json")["frames"][0]), [-2.0, -1.0, 0.0, 1.0]);
}

#[test]
fn a_mistake_that_no_art_can_mend_ends_it() {
    let project = Project::new();
    project.draw("ship.png", &["#."]);
    project.write("mine.json", "{}");
    project.run(1, "fit ship.png --out mine.json --watch").says(&["--force"]);
    project.run(1, "fit boat.png --out all.json --watch").says(&["boat.png"]);
}

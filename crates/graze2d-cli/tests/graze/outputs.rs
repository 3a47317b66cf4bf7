//! No command destroys a user's file.

use std::process::Stdio;

use serde_json::json;

use crate::project::{Project, names};

fn sprites() -> Project {
    let project = Project::new();
    project.draw("a.png", &["#.", ".."]);
    project.draw("b.png", &["##", ".."]);
    project
}

#[test]
fn only_an_empty_file_or_our_own_unedited_output_is_replaced() {
    let project = sprites();
    project.write("map.tmj", r#"{"layers": []}"#);
    project.write("empty.json", "");
    project.run(0, "fit a.png --out edited.json");
    project.edit("edited.json", |file| file["frames"][0]["parts"][0]["name"] = json!("hull"));
    project.run(0, "fit --update edited.json");
    for _ in 0..2 {
        project.run(0, "fit a.png --out empty.json --preview preview.png");
        project.run(0, "show empty.json --out preview.png");
    }
    for (line, file) in [
        ("fit a.png --out", "map.tmj"),
        ("fit a.png --out", "edited.json"),
        ("fit a.png --preview", "b.png"),
        ("fit a.png --preview", "empty.json"),
        ("show edited.json --out", "map.tmj"),
    ] {
        let before = project.read(file);
        project.run(1, &format!("{line} {file}")).says(&[file, "--force"]);
        assert_eq!(project.read(file), before);
        project.run(0, &format!("{line} {file} --force"));
        assert_ne!(project.read(file), before);
    }
    project.run(1, "fit a.png --preview a.png --force").says(&["an input"]);
}

#[test]
fn updates_at_once_lose_nothing() {
    let project = sprites();
    let sprites = ["p", "q", "r", "s"];
    sprites.iter().for_each(|name| project.draw(&format!("{name}.png"), &["#.#", "###"]));
    for _ in 0..10 {
        project.run(0, "fit a.png --out all.json");
        let start = |name| {
            let mut command = project.command(&format!("fit --update all.json {name}.png"));
            command.stderr(Stdio::null()).spawn().unwrap()
        };
        assert!(sprites.map(start).iter_mut().all(|update| update.wait().unwrap().success()));
        let file = project.json("all.json");
        let mut found = names(&file, "frames");
        found.sort();
        assert_eq!(found, ["a", "p", "q", "r", "s"]);
    }
}

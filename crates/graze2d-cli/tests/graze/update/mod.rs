mod sequences;
mod studio;

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, extent, names};

const SMALL: [&str; 2] = ["#.", ".."];
const WIDE: [&str; 2] = ["##", ".."];

/// Three sprites in `art`, fitted into `out/all.json`.
fn fitted() -> Project {
    let project = Project::new();
    ["a", "b", "c"].iter().for_each(|name| project.draw(&format!("art/{name}.png"), &SMALL));
    fs::create_dir(project.path("out")).unwrap();
    project.run(0, "fit art --exact --out out/all.json");
    project
}

/// Checks that the file is stale, updates it, and checks that it then is not.
#[track_caller]
fn update(project: &Project, words: &[&str]) -> Value {
    let before = project.read("out/all.json");
    project.run(1, "fit --check out/all.json").says(&["stale", "--update"]);
    assert_eq!(project.read("out/all.json"), before);
    project.run(0, "fit --update out/all.json").says(words);
    assert_eq!(project.run(0, "fit --check out/all.json").messages, "");
    project.json("out/all.json")
}

/// Writes a sheet of frames that all look alike, with these durations, and one tag.
fn sheet(project: &Project, durations: &[(&str, u32)], tag: (&str, u32, u32)) {
    let frames = durations.iter().map(|(name, duration)| {
        json!({"filename": name, "frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": duration})
    });
    let meta =
        json!({"image": "sheet.png", "frameTags": [{"name": tag.0, "from": tag.1, "to": tag.2}]});
    project
        .write("sheet.json", json!({"frames": Vec::from_iter(frames), "meta": meta}).to_string());
}

fn animated() -> Project {
    let project = Project::new();
    project.draw("sheet.png", &SMALL);
    sheet(&project, &[("p", 10), ("q", 20), ("r", 30)], ("run", 1, 2));
    fs::create_dir(project.path("out")).unwrap();
    project.run(0, "fit sheet.json --exact --out out/all.json");
    project
}

#[test]
fn reformatting_and_recolouring_change_nothing() {
    let project = fitted();
    project.edit("out/all.json", |_| {});
    project.draw("art/a.png", &["o.", ".."]);
    let before = project.read("out/all.json");
    for inputs in ["", "art", "art/b.png"] {
        project.run(0, &format!("fit {inputs} --check out/all.json"));
    }
    project.run(0, "fit --update out/all.json").says(&["nothing to update"]);
    assert_eq!(project.read("out/all.json"), before);
}

#[test]
fn changed_art_is_refitted_by_its_own_settings() {
    let project = fitted();
    project.run(0, "fit --update out/all.json --refit b --circles 1");
    let before = project.json("out/all.json");
    project.draw("art/a.png", &WIDE);
    project.draw("art/b.png", &WIDE);
    let file = update(&project, &["refitted 2 of 3"]);
    assert_eq!(extent(&file["frames"][0]), [-1.0, -1.0, 1.0, 0.0]);
    assert_eq!(file["frames"][1]["parts"][0]["type"], "circle");
    assert_ne!(file["frames"][1]["parts"], before["frames"][1]["parts"]);
    assert_eq!(file["frames"][2], before["frames"][2]);

    project.edit("out/all.json", |file| file["frames"][2]["fit"] = json!({"circles": 1}));
    assert_eq!(update(&project, &["refitted 1 of 3"])["frames"][2]["parts"][0]["type"], "circle");
}

#[test]
fn an_edited_outline_is_a_conflict_until_it_is_settled() {
    let edits: [fn(&mut Value); 2] = [
        |frame| frame["parts"][0]["outline"][0][0] = json!(-1.25),
        |frame| frame["parts"] = json!([]),
    ];
    for edit in edits {
        let project = fitted();
        project.edit("out/all.json", |file| edit(&mut file["frames"][0]));
        project.run(0, "fit --check out/all.json");
        let parts = || project.json("out/all.json")["frames"][0]["parts"].clone();
        let edited = parts();
        project.draw("art/a.png", &WIDE);
        for _ in 0..2 {
            project.run(0, "fit --update out/all.json").says(&[
                "frame \"a\"",
                "hand edit",
                "--refit",
            ]);
            project.run(1, "fit --check out/all.json").says(&["frame \"a\"", "outline"]);
        }
        project.run(0, "fit --update out/all.json --keep a");
        project.run(0, "fit --check out/all.json");
        assert_eq!(parts(), edited);
        project.run(0, "fit --update out/all.json --refit a");
        assert_eq!(extent(&project.json("out/all.json")["frames"][0]), [-1.0, -1.0, 1.0, 0.0]);
    }
}

#[test]
fn names_flags_added_parts_and_a_pivot_survive_a_refit() {
    let project = fitted();
    let sword = json!({"type": "circle", "center": [3, 0], "radius": 1, "name": "sword"});
    project.edit("out/all.json", |file| {
        file["frames"][0]["parts"][0]["name"] = json!("hull");
        file["frames"][0]["parts"][0]["sensor"] = json!(true);
        file["frames"][0]["parts"][0]["conveyor"] = json!([1.5, 0]);
        file["frames"][0]["parts"].as_array_mut().unwrap().push(sword.clone());
        file["frames"][1]["pivot"] = json!([0, 0]);
    });
    ["a", "b"].iter().for_each(|name| project.draw(&format!("art/{name}.png"), &WIDE));
    let file = update(&project, &["refitted 2 of 3"]);
    let [a, b] = [0, 1].map(|index| &file["frames"][index]);
    assert_eq!([extent(a), extent(b)], [[-1.0, -1.0, 1.0, 0.0], [0.0, 0.0, 2.0, 1.0]]);
    let kept = [&a["parts"][0]["name"], &a["parts"][0]["sensor"], &a["parts"][1], &b["pivot"]];
    assert_eq!(kept, [&json!("hull"), &json!(true), &sword, &json!([0, 0])]);
    assert_eq!(a["parts"][0]["conveyor"], json!([1.5, 0]));
}

#[test]
fn a_conveyor_alone_is_an_edit_that_survives_a_refit() {
    let project = fitted();
    let belt = json!([-2, 0]);
    project.edit("out/all.json", |file| file["frames"][0]["parts"][0]["conveyor"] = belt.clone());
    project.draw("art/a.png", &WIDE);
    let frame = &update(&project, &["refitted 1 of 3"])["frames"][0];
    assert_eq!((extent(frame), &frame["parts"][0]["conveyor"]), ([-1.0, -1.0, 1.0, 0.0], &belt));
}

#[test]
fn fitted_tiles_go_on_following_their_pixels_when_another_gets_a_shape() {
    let (project, shape) =
        (Project::new(), r#"<objectgroup><object width="2" height="2"/></objectgroup>"#);
    let tileset = |shape| {
        let tiles = format!(r#"<image source="t.png"/><tile id="0">{shape}</tile>"#);
        project
            .write("t.tsx", format!(r#"<tileset tilewidth="2" tileheight="2">{tiles}</tileset>"#));
    };
    tileset("");
    project.draw("t.png", &["#.#.", "...."]);
    fs::create_dir(project.path("out")).unwrap();
    project.run(0, "fit t.tsx --exact --out out/all.json");
    tileset(shape);
    assert_eq!(update(&project, &[])["frames"][0]["parts"][0]["type"], "rect");
    project.draw("t.png", &["#.##", "...."]);
    assert_eq!(
        extent(&update(&project, &["refitted 1 of 2"])["frames"][1]),
        [-1.0, -1.0, 1.0, 0.0]
    );
}

#[test]
fn renaming_deleting_adding_and_annotating_survive_a_refit() {
    let project = fitted();
    project.edit("out/all.json", |file| {
        file["comment"] = json!("ours");
        let frames = file["frames"].as_array_mut().unwrap();
        frames[0]["name"] = json!("hero");
        frames[0]["properties"] = json!({"lives": 3});
        frames[0]["todo"] = json!("check the nose");
        frames[1] = json!({"name": "own", "size": [1, 1], "pivot": [0, 0], "parts": []});
        frames.swap(0, 2);
    });
    project.draw("art/a.png", &WIDE);
    project.draw("art/d.png", &WIDE);
    let file = update(&project, &["refitted 2 of 4"]);
    assert_eq!(
        (names(&file, "frames"), &file["comment"]),
        (vec!["c", "own", "hero", "d"], &json!("ours"))
    );
    let hero = &file["frames"][2];
    assert_eq!(
        (extent(hero)[2], &hero["properties"]["lives"], &hero["todo"]),
        (1.0, &json!(3), &json!("check the nose"))
    );
    assert_eq!(file["frames"][3]["fit"]["exact"], true);

    project.run(0, "fit --update out/all.json --refit b");
    assert_eq!(names(&project.json("out/all.json"), "frames")[4], "b");
}

#[test]
fn a_frame_outlives_its_art_only_if_it_was_edited() {
    let project = fitted();
    project.edit("out/all.json", |file| file["frames"][1]["parts"][0]["name"] = json!("hull"));
    ["a", "b"]
        .iter()
        .for_each(|name| fs::remove_file(project.path(&format!("art/{name}.png"))).unwrap());
    let file = update(
        &project,
        &["\"a\": its art is gone; it is removed", "\"b\": its art is gone; it is kept"],
    );
    assert_eq!(
        (names(&file, "frames"), &file["frames"][0]["parts"][0]["name"]),
        (vec!["b", "c"], &json!("hull"))
    );
}

#[test]
fn sources_are_found_from_any_folder_and_after_a_move() {
    let project = fitted();
    assert_eq!(project.json("out/all.json")["frames"][0]["source"]["file"], "../art/a.png");
    assert!(
        project
            .command("fit --check all.json")
            .current_dir(project.path("out"))
            .status()
            .unwrap()
            .success()
    );

    fs::rename(project.path("art"), project.path("sprites")).unwrap();
    let before = project.read("out/all.json");
    project.run(1, "fit --update out/all.json").says(&["a.png", "not found"]);
    assert_eq!(project.read("out/all.json"), before);
    project.run(0, "fit sprites --update out/all.json").says(&["refitted 0 of 3"]);
    project.run(0, "fit --check out/all.json");
}

#[test]
fn a_grid_and_a_pivot_are_remembered() {
    let project = Project::new();
    project.draw("strip.png", &["#.#."]);
    fs::create_dir(project.path("out")).unwrap();
    project.run(0, "fit strip.png --grid 2x1 --pivot 0,0 --exact --update out/all.json");
    project.draw("strip.png", &["#..#.#"]);
    let file = update(&project, &["refitted 2 of 3"]);
    assert_eq!([1, 2].map(|index| extent(&file["frames"][index])), [[1.0, 0.0, 2.0, 1.0]; 2]);
}

#[test]
fn timing_and_tags_follow_the_sheet() {
    let project = animated();
    sheet(&project, &[("q", 25), ("r", 30)], ("run", 0, 1));
    update(&project, &["\"p\": its art is gone"]);
    sheet(&project, &[("q", 25), ("s", 40), ("r", 30)], ("run", 0, 2));
    let file = update(&project, &["refitted 1 of 3"]);
    assert_eq!(
        (names(&file, "frames"), &file["frames"][0]["duration"]),
        (vec!["q", "r", "s"], &json!(25))
    );
    assert_eq!(file["animations"][0]["frames"], json!([0, 2, 1]));
}

#[test]
fn edited_timing_and_animations_stay_and_keep_their_frames() {
    let project = animated();
    project.edit("out/all.json", |file| {
        file["frames"][1]["duration"] = json!(99);
        file["animations"][0]["direction"] = json!("reverse");
        file["animations"].as_array_mut().unwrap().push(json!({"name": "own", "frames": [2]}));
    });
    sheet(&project, &[("q", 25)], ("run", 0, 0));
    project.run(0, "fit --update out/all.json").says(&["its duration; the hand edit is kept"]);
    project.run(1, "fit --check out/all.json");
    project.run(0, "fit --update out/all.json --keep q");
    project.run(0, "fit --check out/all.json");
    let file = project.json("out/all.json");
    assert_eq!(
        (names(&file, "frames"), &file["frames"][0]["duration"]),
        (vec!["q", "r"], &json!(99))
    );
    let [run, own] = [0, 1].map(|index| &file["animations"][index]);
    assert_eq!(
        [&run["frames"], &run["direction"], &own["frames"]],
        [&json!([0]), &json!("reverse"), &json!([1])]
    );

    project.edit("out/all.json", |file| file["animations"] = json!([]));
    project.run(0, "fit --update out/all.json").says(&["nothing to update"]);
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone() {
    let project = fitted();
    project.edit("out/all.json", |file| file["frames"][0]["fit"] = json!({"cirles": 3}));
    project.run(1, "fit --update out/all.json").says(&["all.json", "frame \"a\"", "cirles"]);
    project.write("out/all.json", "{\"format\": \"graze2d\",\n");
    project.run(1, "fit art --update out/all.json").says(&["all.json: line 2"]);
    assert_eq!(project.read("out/all.json"), b"{\"format\": \"graze2d\",\n");
    project.run(1, "fit art --check gone.json").says(&["gone.json"]);
}

/// The file was written by the first release, and must never be made again.
#[test]
fn a_canvas_whose_grid_the_first_release_ignored_stays_whole() {
    let project = Project::new();
    // The header of a blank 4x2 Aseprite canvas, and its one frame.
    let mut words = vec![0, 0, 0xA5E0, 1, 4, 2, 32];
    words.resize(64, 0);
    words.extend([16, 0, 0xF1FA, 0, 100, 0, 0, 0]);
    project.write("a.ase", Vec::from_iter(words.into_iter().flat_map(u16::to_le_bytes)));
    project.write("all.json", include_str!("../../data/ignored-grid.json"));
    for line in ["fit --check all.json", "fit --update all.json", "fit --check all.json"] {
        project.run(0, line);
    }
    assert_eq!(names(&project.json("all.json"), "frames"), ["a"]);
    assert_eq!(names(&project.run(0, "fit a.ase --grid 2").json(), "frames"), ["a_0", "a_1"]);
}

#[test]
fn the_stamps_of_an_earlier_release_keep_their_meaning() {
    let project = animated();
    project.write("out/all.json", include_str!("../../data/stamped.json"));
    project.run(0, "fit --check out/all.json");
    project.draw("sheet.png", &WIDE);
    sheet(&project, &[("p", 11), ("q", 20), ("r", 30)], ("run", 0, 2));
    let file = update(&project, &["refitted 3 of 3"]);
    assert_eq!(
        [&file["frames"][0]["duration"], &file["animations"][0]["frames"]],
        [&json!(11), &json!([0, 1, 2])]
    );
}

#[cfg(unix)]
#[test]
fn art_that_is_deleted_from_a_linked_folder_is_gone() {
    let project = Project::new();
    project.draw("elsewhere/a.png", &["#."]);
    project.draw("elsewhere/b.png", &["##", "#."]);
    std::os::unix::fs::symlink("elsewhere", project.path("art")).unwrap();
    project.run(0, "fit art --exact --out all.json");
    fs::remove_file(project.path("art/a.png")).unwrap();
    project.run(0, "fit --update all.json").says(&["\"a\": its art is gone; it is removed"]);
    assert_eq!(names(&project.json("all.json"), "frames"), ["b"]);
}

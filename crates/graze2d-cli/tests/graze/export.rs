//! `graze export`. The engines themselves read its files in `tests/engines`.

use serde_json::{Value, json};

use crate::project::{Project, names};

const SHIP: [&str; 4] = ["#..#", "####", "#..#", "####"];
const EXPORTS: [(&str, &str); 5] = [
    ("convex", "a.json"),
    ("box2d", "b.json"),
    ("phaser", "c.json"),
    ("tiled", "d.tsx"),
    ("tiled", "e.tsj"),
];

fn fitted() -> Project {
    let project = Project::new();
    project.draw("art/ship.png", &SHIP);
    project.run(0, "fit art --exact --out all.json");
    project
}

fn by_hand() -> Project {
    let project = Project::new();
    project.write("all.json", include_str!("../data/every-part.json"));
    project
}

fn text(project: &Project, name: &str) -> String {
    String::from_utf8(project.read(name)).unwrap()
}

#[test]
fn an_export_replaces_only_its_own_unedited_output() {
    let project = fitted();
    for (format, out, file) in EXPORTS
        .map(|(format, out)| (format, out, out))
        .into_iter()
        .chain([("godot", "scenes", "scenes/ship.tscn")])
    {
        let export = format!("export all.json --to {format} --out {out}");
        project.run(0, &export);
        let first = text(&project, file);
        project.write(file, first.replace('\n', "\r\n"));
        project.run(0, &export);
        let edited = first.replacen("ship", "boat", 1);
        project.write(file, &edited);
        project.run(1, &export).says(&[file, "--force"]);
        assert_eq!(text(&project, file), edited);
        project.run(0, &format!("{export} --force"));
        assert_eq!(text(&project, file), first);
    }
    project.run(1, "export all.json --to box2d --out c.json").says(&["not an unedited export"]);
    project.run(1, "export all.json --to convex --out all.json --force").says(&["is an input"]);
    project
        .run(1, "export all.json --to phaser --out art/ship.png --force")
        .says(&["picture's name"]);
    project.run(1, "fit art --out a.json").says(&["--force"]);
}

#[test]
fn one_file_in_the_way_stops_a_whole_export() {
    let project = fitted();
    project.write("scenes/ship.tscn", "mine");
    project.run(1, "export all.json --to godot --out scenes").says(&["ship.tscn"]);
    assert!(!project.path("scenes/pictures").exists());
}

#[test]
fn mistakes_in_the_command_are_named() {
    let project = fitted();
    for (line, cause) in [
        ("export all.json --to godot", "a folder"),
        ("export all.json --to godot --out ship.tscn", "not a scene"),
        ("export all.json --to tiled --out tiles", ".tsx"),
        ("export all.json --to box2d --max-vertices 9", "at most 8"),
        ("export all.json --to convex --max-vertices 2", "3.."),
        ("export all.json --to box2d --pixels-per-meter NaN", "expected a number"),
        ("export all.json --to phaser --pixels-per-meter 8", "is for box2d"),
        ("fit art --frame ship", "--to"),
        ("fit art --watch", "--out"),
    ] {
        project.run(2, line).says(&[cause]);
    }
    project.run(1, "export all.json --to phaser --frame boat").says(&["no frame \"boat\""]);
}

#[test]
fn fitting_and_exporting_in_one_step_is_the_same_as_in_two() {
    let project = fitted();
    for format in ["box2d", "phaser"] {
        let two = project.run(0, &format!("export all.json --to {format}")).out;
        assert_eq!(project.run(0, &format!("fit art --exact --to {format}")).out, two);
    }
    project.draw("art/boat.png", &SHIP);
    project.run(0, "fit --update all.json --to phaser --out shapes.json");
    assert_eq!(names(&project.json("all.json"), "frames"), ["ship", "boat"]);
    assert_eq!(project.json("shapes.json")["boat"]["type"], "fromPhysicsEditor");
}

#[test]
fn a_convex_file_is_a_collider_file_that_still_finds_its_art() {
    let project = fitted();
    project.write("game/keep", "");
    project.run(0, "export all.json --to convex --max-vertices 3 --out game/convex.json");
    let parts = project.json("game/convex.json")["frames"][0]["parts"].take();
    assert!(
        parts.as_array().unwrap().iter().all(|part| part["outline"].as_array().unwrap().len() == 3)
    );
    assert_eq!(project.run(0, "show game/convex.json --out preview.png").messages, "");
    project.run(0, "export game/convex.json --to convex --out again.json");
    assert_eq!(text(&project, "again.json").matches("generator_info").count(), 1);
}

#[test]
fn a_scene_shows_the_art_itself_if_that_is_in_its_project() {
    let project = Project::new();
    project.draw("game/art/strip.png", &["#..##.", "##.##."]);
    project.run(0, "fit game/art --grid 3x2 --pivot 0,2 --exact --out all.json");
    project.run(0, "export all.json --to godot --out game/art/scenes");
    assert!(
        text(&project, "game/art/scenes/strip_1.tscn").contains("path=\"pictures/strip_1.png\"")
    );
    // The copies are no new art.
    project.run(0, "fit --check all.json");

    project.write("game/project.godot", "");
    project.run(0, "export all.json --to godot --body static --out game/art/scenes");
    let scene = text(&project, "game/art/scenes/strip_1.tscn");
    for line in [
        "path=\"../strip.png\"",
        "offset = Vector2(1.5, -1)",
        "Rect2(3, 0, 3, 2)",
        "\"StaticBody2D\"",
    ] {
        assert!(scene.contains(line), "{scene}");
    }
}

#[test]
fn names_stay_text_and_files_stay_in_their_folder() {
    let project = by_hand();
    project.run(0, "export all.json --to godot --out scenes").says(&[
        "ignores one-way",
        "conveyor",
        "pulse",
    ]);
    let files =
        std::fs::read_dir(project.path("scenes")).unwrap().map(|file| file.unwrap().file_name());
    let mut files =
        Vec::from_iter(files.map(|name| name.into_string().unwrap().replace(".tscn", "")));
    files.sort();
    assert_eq!(
        files,
        ["RING_2", "___a _b_ _c_ _ d_ é_", "con_", "ledges", "off-centre box", "ring", "wire"]
    );
    let scene = text(&project, "scenes/___a _b_ _c_ _ d_ é_.tscn");
    assert!(
        scene.contains(r#"[node name="arm_left__x_ <y>" "#)
            && scene.contains(r#"= "arm.left/\"x\" <y>""#),
        "{scene}"
    );
    assert!(scene.contains("collision_layer = 2147483648\ncollision_mask = 6"), "{scene}");
}

#[test]
fn a_tileset_reads_back_with_its_traits_properties_and_animation() {
    let project = by_hand();
    let wanted = project.json("all.json");
    for name in ["set.tsx", "set.tsj"] {
        project
            .run(0, &format!("export all.json --to tiled --out {name}"))
            .says(&["pivot", "JSON text"]);
        let back = project.run(0, &format!("fit {name} --pivot 0,0")).json();
        let frame = |index: usize| &back["frames"][index];
        assert_eq!(frame(0)["parts"], json!([{"type": "rect", "min": [2, 28], "max": [22, 44]}]));
        for key in ["health", "speed", "note"] {
            assert_eq!(frame(0)["properties"][key], wanted["frames"][0]["properties"][key]);
        }
        assert_eq!(
            (&frame(0)["class"], &frame(1)["properties"]["name"]),
            (&json!("crate"), &wanted["frames"][1]["name"])
        );
        let traits = |frame: &Value| {
            let keys = ["name", "layers", "mask", "sensor", "one_way", "conveyor"];
            Vec::from_iter(
                frame["parts"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|part| keys.map(|key| part[key].clone())),
            )
        };
        for index in [1, 4, 5] {
            assert_eq!(traits(frame(index)), traits(&wanted["frames"][index]));
        }
        assert_eq!(back["animations"][0]["frames"], json!([2, 3, 4, 3]));
    }
}

#[test]
fn frames_of_a_grid_become_tiles_with_their_own_numbers() {
    let project = Project::new();
    project.draw(
        "art/tiles.png",
        &[".......", ".##.#..", ".##.##.", ".......", ".#..##.", "....#..", "......."],
    );
    project.run(0, "fit art --grid 2x2 --margin 1 --spacing 1 --exact --out all.json");
    project.run(0, "export all.json --to tiled --frame tiles_3 --frame tiles_1 --out art/set.tsj");
    let set = project.json("art/set.tsj");
    let keys = ["image", "margin", "spacing", "columns", "tilecount"].map(|key| set[key].clone());
    assert_eq!(
        json!([keys, set["tiles"][0]["id"], set["tiles"][1]["id"]]),
        json!([["tiles.png", 1, 1, 2, 4], 1, 3])
    );
    // The export does not take the place of the art beside it.
    project.run(0, "fit --check all.json");
}

#[test]
fn box2d_gets_a_capsule_for_a_piece_that_it_would_weld_away() {
    let project = Project::new();
    let needle = json!({"type": "polygon", "outline": [[0, 0], [64, 0], [64, 0.25], [0, 0.25]]});
    project.write(
        "all.json",
        json!({"format": "graze2d", "version": 1, "frames": [{"name": "a", "parts": [needle]}]})
            .to_string(),
    );
    let run = project.run(0, "export all.json --to box2d");
    run.says(&["frame \"a\"", "up to 100%", "0.64 pixels"]);
    let shape = &run.json()["frames"][0]["shapes"][0];
    assert_eq!(shape["type"], "capsule");
    assert!((shape["radius"].as_f64().unwrap() * 32.0 - 0.125).abs() < 1e-3, "{shape}");
    assert_eq!(project.run(0, "export all.json --to box2d --pixels-per-meter 8").json()["frames"][0]["shapes"][0]["vertices"].as_array().unwrap().len(), 4);
}

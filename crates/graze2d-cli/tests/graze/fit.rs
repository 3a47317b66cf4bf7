use std::process::Stdio;

use serde_json::json;

use crate::project::{Project, extent, names};

const BLOCK: [&str; 4] = ["....", ".##.", ".##.", "...."];

#[test]
fn a_lone_image_gives_one_frame_about_its_centre() {
    let project = Project::new();
    project.draw("ship.png", &["##..", "##..", "....", "...."]);
    let run = project.run(0, "fit ship.png --exact");
    let (file, frame) = (run.json(), &run.json()["frames"][0]);
    assert_eq!(
        (&file["format"], &file["version"], run.messages.as_str()),
        (&json!("graze2d"), &json!(1), "")
    );
    assert_eq!(
        [&frame["name"], &frame["size"], &frame["pivot"]],
        [&json!("ship"), &json!([4, 4]), &json!([2, 2])]
    );
    assert_eq!((extent(frame), &frame["match"]), ([-2.0, -2.0, 0.0, 0.0], &json!(1.0)));

    assert_eq!(project.run(0, "fit ship.png --exact --out ship.json").out, "");
    assert_eq!(project.read("ship.json"), run.out.as_bytes());
    let moved = project.run(0, "fit ship.png --exact --pivot -1,0.5").json();
    assert_eq!(extent(&moved["frames"][0]), [1.0, -0.5, 3.0, 1.5]);
}

#[test]
fn the_flags_reach_the_fit_and_are_recorded() {
    let project = Project::new();
    project.draw("a.png", &BLOCK);
    let frame = &project.run(0, "fit a.png --circles 1 --cover --symmetry off --alpha 9").json()["frames"]
        [0];
    assert_eq!(frame["fit"], json!({"circles": 1, "cover": true, "symmetry": "off", "alpha": 9}));
    assert!(frame["parts"][0]["radius"].as_f64().unwrap() >= 2_f64.sqrt());
    assert_eq!(project.run(0, "fit a.png").json()["frames"][0]["fit"]["match"], 0.95);
}

#[test]
fn a_folder_gives_its_art_once_in_natural_order_with_distinct_names() {
    let project = Project::new();
    for name in ["walk10", "walk2", "foe/ship", "hero/ship", "atlas", ".cache/thumb"] {
        project.draw(&format!("art/{name}.png"), &BLOCK);
    }
    let atlas = r#"<TextureAtlas imagePath="atlas.png"><SubTexture name="gem" x="0" y="0" width="2" height="2"/></TextureAtlas>"#;
    project.write("art/atlas.xml", atlas);
    project.write("art/package.json", "{\"name\": \"game\"}");
    project.write("art/notes.txt", "to do");
    project.write("art/redirected.json", "");
    // The second run must not take the first one's outputs for art.
    for _ in 0..2 {
        project.run(0, "fit art art/walk2.png --out art/all.json --preview art/preview.png");
        assert_eq!(
            names(&project.json("art/all.json"), "frames"),
            ["gem", "foe/ship", "hero/ship", "walk10", "walk2"]
        );
    }
    assert_eq!(names(&project.run(0, "fit art").json(), "frames")[3..], ["walk2", "walk10"]);

    project.write("art/other.xml", atlas);
    assert_eq!(
        names(&project.run(0, "fit art/atlas.xml art/other.xml").json(), "frames"),
        ["atlas/gem", "other/gem"]
    );
}

#[test]
fn an_animation_plays_across_pages_and_an_unread_sheet_is_named() {
    let project = Project::new();
    for (page, other) in [(0, 1), (1, 0)] {
        project.draw(&format!("art/s-{page}.png"), &BLOCK);
        let mut sheet = json!({
            "frames": {format!("run{page}"): {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}},
            "meta": {"related_multi_packs": [format!("s-{other}.json")]},
        });
        sheet["animations"] = json!({format!("from{page}"): [format!("run{other}"), "run0"]});
        project.write(&format!("art/s-{page}.json"), sheet.to_string());
    }
    project.draw("art/t.png", &BLOCK);
    project.write("art/easel.json", r#"{"images": ["t.png"], "frames": [[0, 0, 2, 2]]}"#);
    let file = project.run(0, "fit art").says(&["easel.json: skipped", "t.png"]).json();
    assert_eq!(names(&file, "frames"), ["run0", "run1", "t"]);
    assert_eq!(
        [0, 1].map(|at| &file["animations"][at]["frames"]),
        [&json!([1, 0]), &json!([0, 0])]
    );
}

#[test]
fn a_colour_key_is_judged_from_the_whole_sheet() {
    let project = Project::new();
    project.draw("strip.png", &["mmm##mmmm", "m#m###mmm", "mmm###mmm"]);
    for colour in ["auto", "#FF00FF", "f0f", "magenta", "255,0,255"] {
        let file = project
            .run(0, &format!("fit strip.png --grid 3x3 --exact --background {colour}"))
            .json();
        assert_eq!(names(&file, "frames"), ["strip_0", "strip_1", "strip_2"]);
        assert_eq!(extent(&file["frames"][0]), [-0.5, -0.5, 0.5, 0.5]);
        assert_eq!(extent(&file["frames"][1]), [-1.5, -1.5, 1.5, 1.5]);
        assert_eq!(file["frames"][2]["parts"], json!([]));
    }
}

#[test]
fn an_unlikely_result_gets_a_warning_that_names_the_flag() {
    let project = Project::new();
    project.draw("shield.png", &[".+."]);
    project.draw("photo.png", &["m#m"]);
    project.draw("blank.png", &["..."]);
    project.draw("ghost.png", &["++#++."]);
    let run = project.run(0, "fit shield.png");
    assert_eq!((extent(&run.json()["frames"][0]), &run.messages[..]), ([-0.5, -0.5, 0.5, 0.5], ""));
    project.run(0, "fit ghost.png").says(&["warning: ghost.png", "most of", "--alpha 39"]);
    let run = project.run(0, "fit shield.png --alpha 128");
    assert_eq!(
        run.says(&["warning: shield.png", "77", "--alpha 39"]).json()["frames"][0]["parts"],
        json!([])
    );
    assert_eq!(project.run(0, "fit shield.png --alpha 39").messages, "");
    project.run(0, "fit photo.png").says(&["no transparency", "--background"]);
    project.run(0, "fit photo.png --background green").says(&["no pixel has the --background"]);
    project.run(0, "fit blank.png --grid 1x1").says(&["3 frames", "--alpha"]);
}

#[test]
fn bad_usage_is_status_2() {
    let project = Project::new();
    project.draw("a.png", &BLOCK);
    let flags = [
        "--exact --hull",
        "--cover --inside",
        "--vertices 2",
        "--circles 0",
        "--match 1.5",
        "--match NaN",
        "--alpha 0",
        "--alpha 256",
        "--grid 0x4",
        "--pivot 1",
        "--pivot inf,0",
        "--background nope",
        "--symmetry on",
        "--check a.json --update a.json",
        "--refit a",
        "--out x --preview x",
    ];
    for flags in flags {
        assert_eq!(project.run(2, &format!("fit a.png {flags}")).says(&["error: "]).out, "");
    }
    project.run(2, "fit");
    for command in ["", "fit", "show"] {
        assert!(project.run(0, &format!("{command} --help")).out.contains("Examples:"));
        assert!(
            project.run(0, &format!("{command} --version")).out.contains(env!("CARGO_PKG_VERSION"))
        );
    }
}

#[test]
fn bad_input_is_status_1_and_leaves_the_output_whole() {
    let project = Project::new();
    project.draw("a.png", &BLOCK);
    let whole = project.read("a.png");
    project.write("art/cut.png", &whole[..50]);
    project.write("empty/notes.txt", "");
    project.write("out.json", "old");
    for (line, words) in [
        ("a.png gone.png", &["gone.png: "][..]),
        ("a.png art", &["cut.png: ", "PNG"]),
        ("empty", &["empty: no frames"]),
        ("a.png --layer hit", &["no layer \"hit\""]),
        ("a.png --grid 9x9", &["a.png: ", "9x9"]),
        ("a.png --preview nowhere/p.png", &["nowhere/p.png: "]),
        ("a.png --preview a.png", &["an input"]),
    ] {
        project.run(1, &format!("fit {line} --out out.json")).says(words);
    }
    project.draw("b.png", &["#."]);
    project.run(1, "fit --out a.png b.png").says(&["a.png: ", "--preview"]);
    project.run(1, "fit a.png --out a.png").says(&["a.png: ", "--preview"]);
    let cell = r#"<SubTexture name="b" x="0" y="0" width="2" height="1"/>"#;
    project.write("b.xml", format!(r#"<TextureAtlas imagePath="b.png">{cell}</TextureAtlas>"#));
    project.run(1, "fit b.xml --out b.xml").says(&["an input"]);
    assert_eq!((project.read("out.json"), project.read("a.png")), (b"old".into(), whole));
}

#[test]
fn closed_pipes_are_no_fault() {
    let project = Project::new();
    project.draw("shield.png", &[".+."]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = project.command("fit shield.png");
    assert!(
        command
            .stdout(Stdio::from(writer.try_clone().unwrap()))
            .stderr(writer)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let project = Project::new();
    project.draw("a.png", &["#..#.##.#...", "##.####..##.", ".#.#..#.####"]);
    let [one, many] = ["1", "4"].map(|threads| {
        project
            .command("fit a.png --grid 3x3 --circles 2")
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
    });
    assert!(one.status.success() && one.stdout == many.stdout);
}

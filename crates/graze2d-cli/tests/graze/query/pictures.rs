use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::{ball, cases, check_case, command, docs, run, with};

/// The first answer, and the picture.
fn draw(questions: &str) -> (Value, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut outcome =
        run(command().current_dir(&folder).args(["--draw", "picture.svg"]), questions);
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.output, outcome.messages);
    (outcome.answers.remove(0), fs::read_to_string(folder.path().join("picture.svg")).unwrap())
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let page = fs::read_to_string(docs().join("semantics.md")).unwrap();
    for case in cases(&docs().join("semantics/pictures.jsonl")) {
        let (answer, picture) = draw(&case["ask"].to_string());
        check_case(&case, &answer);
        let name = format!("semantics/{}.svg", case["name"].as_str().unwrap());
        if std::env::var_os("GRAZE_REDRAW").is_some() {
            fs::write(docs().join(&name), &picture).unwrap();
        }
        let kept = fs::read_to_string(docs().join(&name)).unwrap_or_default();
        assert!(
            kept.lines().eq(picture.lines()),
            "docs/{name} is stale: run this test with GRAZE_REDRAW=1"
        );
        assert!(page.contains(&name), "semantics.md does not show {name}");
    }
}

#[test]
fn only_the_first_question_is_drawn_and_names_stay_text() {
    let a = json!({"parts": [{"type": "circle", "center": [0, 0], "radius": 1, "name": "<b>&\u{0}]]>"}]});
    let (first, second) =
        (json!({"op": "contains", "a": a, "point": [0, 0]}), json!({"op": "pairs", "bodies": []}));
    let (_, picture) = draw(&format!("\n{first}\n{second}\n"));
    assert!(
        picture.contains("<title>contains: (0, 0) is in a’s &lt;b&gt;&amp;\u{fffd}]]&gt;</title>"),
        "{picture}"
    );
    assert!(!picture.contains("<b>") && !picture.contains("pairs"));
}

#[test]
fn scenes_of_no_size_and_of_extreme_size_can_be_drawn() {
    let point = json!({"parts": [{"type": "circle", "center": [0, 0], "radius": 0}]});
    let questions = [
        json!({"op": "pairs", "bodies": []}),
        json!({"op": "push", "a": {"parts": []}, "b": {"parts": [], "one_way": [0, 1]}}),
        json!({"op": "distance", "a": point, "b": point}),
        json!({"op": "contains", "a": with(ball(16e6, 0.0), json!({"scale": 1e-30})), "point": [16e6, 0]}),
        json!({"op": "sweep", "a": with(ball(16e6, 0.0), json!({"move": [16e6, 0], "turn": 200})), "b": ball(-16e6, 0.0)}),
        json!({"op": "ray", "bodies": [ball(-95.0, 5.0)], "from": [1e6, 0], "to": [1.0001e6, 150], "wrap": [10, 10]}),
        json!({"op": "slide", "a": point, "bodies": []}),
    ];
    for question in questions {
        let (_, picture) = draw(&question.to_string());
        assert!(
            !picture.contains("NaN") && !picture.contains("inf") && picture.len() < 200_000,
            "{question}: {picture}"
        );
    }
}

#[test]
fn a_picture_that_cannot_be_drawn_costs_no_file_and_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let good = json!({"op": "pairs", "bodies": []}).to_string();
    fs::write(folder.path().join("kept"), &good).unwrap();
    let attempts = [
        (vec!["--draw", "kept", "--force"], format!("bad\n{good}"), 2),
        (vec!["--draw", "kept", "--force"], String::new(), 0),
        (vec!["./kept", "--draw", "kept", "--force"], String::new(), 0),
        (vec!["--draw", "kept"], good.clone(), 1),
        (vec!["--draw", "kept/picture.svg"], good.clone(), 1),
    ];
    for (arguments, questions, answers) in attempts {
        let outcome = run(command().current_dir(&folder).args(&arguments), questions);
        assert_eq!((outcome.status, outcome.answers.len()), (Some(1), answers), "{arguments:?}");
        assert!(outcome.messages.contains("kept"), "{}", outcome.messages);
        assert_eq!(fs::read_to_string(folder.path().join("kept")).unwrap(), good);
    }
}

#[test]
fn only_an_unedited_picture_is_replaced_without_force() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    let draw = |x, flags: &[&str]| {
        let question = json!({"op": "contains", "a": ball(0.0, 0.0), "point": [x, 0]});
        let outcome = run(command().arg("--draw").arg(&path).args(flags), question.to_string());
        (outcome, fs::read_to_string(&path).unwrap())
    };
    fs::write(&path, "").unwrap();
    let [(_, first), (outcome, second)] = [1, 2].map(|x| draw(x, &[]));
    assert!(outcome.status == Some(0) && first.contains("(1, 0)") && second.contains("(2, 0)"));

    let edited = second.replace("(2, 0)", "my point");
    fs::write(&path, &edited).unwrap();
    let (refused, kept) = draw(1, &[]);
    assert_eq!((refused.status, kept), (Some(1), edited));
    assert!(refused.messages.contains("picture.svg: ") && refused.messages.contains("--force"));
    let (forced, replaced) = draw(1, &["--force"]);
    assert_eq!((forced.status, replaced), (Some(0), first));
}

#[test]
fn not_even_force_replaces_a_file_that_any_question_names() {
    let folder = tempfile::tempdir().unwrap();
    let [ship, questions] = ["ship.json", "questions"].map(|name| folder.path().join(name));
    let colliders =
        r#"{"format": "graze2d", "version": 1, "frames": [{"name": "a", "parts": []}]}"#;
    fs::write(&ship, colliders).unwrap();
    let plain = json!({"op": "pairs", "bodies": []});
    let naming = json!({"op": "pairs", "bodies": [{"file": "ship.json"}]});
    let mistaken = json!({"op": "overlap", "a": {"file": "./ship.json", "colour": 1}});
    for [first, second] in [[&naming, &plain], [&plain, &naming], [&plain, &mistaken]] {
        fs::write(&questions, format!("{first}\n{second}\n")).unwrap();
        let flags = ["--force".as_ref(), "--draw".as_ref(), ship.as_path()];
        let piped = run(command().current_dir(&folder).args(flags), fs::read(&questions).unwrap());
        for outcome in [piped, run(command().arg(&questions).args(flags), "")] {
            assert_eq!((outcome.status, outcome.answers.len()), (Some(1), 2));
            assert!(outcome.messages.contains("ship.json: this is an input"), "{first} {second}");
            assert_eq!(fs::read_to_string(&ship).unwrap(), colliders);
        }
    }
}

#[test]
fn not_even_force_replaces_the_file_on_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    let (path, question) = (folder.path().join("questions"), r#"{"op": "pairs", "bodies": []}"#);
    fs::write(&path, question).unwrap();
    let input = fs::File::open(&path).unwrap();
    let finished = command().args(["--force", "--draw"]).arg(&path).stdin(input).output().unwrap();
    assert_eq!(finished.status.code(), Some(1));
    assert_eq!(fs::read_to_string(&path).unwrap(), question);
}

#[test]
fn a_script_has_the_picture_as_soon_as_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = command().current_dir(&folder).args(["--draw", "picture.svg"]).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    writeln!(questions, r#"{{"op": "pairs", "bodies": []}}"#).unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(fs::read_to_string(folder.path().join("picture.svg")).unwrap().contains("pairs"));
    drop(questions);
    assert!(child.wait().unwrap().success());
}

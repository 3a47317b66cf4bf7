use std::fs;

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
        (vec!["--draw", "kept"], format!("bad\n{good}"), 2),
        (vec!["--draw", "kept"], String::new(), 0),
        (vec!["./kept", "--draw", "kept"], String::new(), 0),
        (vec!["--draw", "kept/picture.svg"], good.clone(), 1),
    ];
    for (arguments, questions, answers) in attempts {
        let outcome = run(command().current_dir(&folder).args(&arguments), questions);
        assert_eq!((outcome.status, outcome.answers.len()), (Some(1), answers), "{arguments:?}");
        assert!(outcome.messages.contains("kept"), "{}", outcome.messages);
        assert_eq!(fs::read_to_string(folder.path().join("kept")).unwrap(), good);
    }
}

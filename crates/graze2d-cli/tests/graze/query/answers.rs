use std::path::Path;

use serde_json::{Value, json};

use super::{ask, ball, cases, check_case, command, docs, matches, run, with};

#[track_caller]
fn assert_answer(question: Value, want: Value) {
    let got = ask(&question);
    assert!(matches(&want, &got, 0.02), "want {want}, got {got}");
}

/// Its part 1, the wall, spans x = 4..6.
fn fort() -> Value {
    json!({"parts": [
        {"type": "circle", "center": [30, 30], "radius": 1},
        {"type": "rect", "min": [4, -5], "max": [6, 5], "name": "wall"},
    ]})
}

#[test]
fn the_cases_from_reports_get_their_answers() {
    for name in ["overlap", "queries", "world"] {
        let cases = cases(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(format!("tests/cases/reports-{name}.jsonl")),
        );
        let outcome = run(
            &mut command(),
            cases.iter().map(|case| format!("{}\n", case["ask"])).collect::<String>(),
        );
        assert_eq!(outcome.answers.len(), cases.len());
        cases.iter().zip(&outcome.answers).for_each(|(case, got)| check_case(case, got));
    }
}

#[test]
fn the_examples_in_the_reference_print_what_it_shows() {
    let page = std::fs::read_to_string(docs().join("query.md")).unwrap();
    let pairs = page.lines().zip(page.lines().skip(1));
    let examples: Vec<_> = pairs
        .filter_map(|(line, next)| Some((line.strip_prefix("$ echo '")?.split('\'').next()?, next)))
        .collect();
    assert!(!examples.is_empty());
    for (question, answer) in examples {
        assert_eq!(run(&mut command(), question).output.trim_end(), answer);
    }
}

#[test]
fn answers_about_two_bodies_name_the_parts_and_the_place() {
    let named =
        |want| with(json!({"part_a": 0, "part_b": 1, "name_a": "ball", "name_b": "wall"}), want);
    let two = |op: &str, a| json!({"op": op, "a": a, "b": fort()});
    assert_answer(two("overlap", ball(3.0, 0.0)), named(json!({"hit": true, "parts": [[0, 1]]})));
    assert_answer(
        two("distance", ball(0.0, 2.0)),
        named(json!({"distance": 3, "point_a": [1, 2], "point_b": [4, 2]})),
    );
    let contact = json!({"push": [-0.5, 0], "depth": 0.5, "normal": [-1, 0], "point": [4, 2], "shortest": true});
    assert_answer(two("push", ball(3.5, 2.0)), named(contact));
    let moving = with(ball(0.0, 2.0), json!({"move": [12, 0]}));
    assert_answer(
        two("sweep", moving),
        named(json!({"t": 0.25, "normal": [-1, 0], "point": [4, 2]})),
    );
    assert_answer(
        json!({"op": "contains", "a": fort(), "point": [5, 0]}),
        json!({"hit": true, "part": 1, "name": "wall"}),
    );
    assert_answer(two("distance", json!({"parts": []})), json!({"distance": null, "part_a": null}));
}

#[test]
fn a_one_way_body_blocks_from_one_side() {
    for (direction, t) in [([-1, 0], json!(0.25)), ([1, 0], Value::Null)] {
        let (a, b) = (
            with(ball(0.0, 0.0), json!({"move": [12, 0]})),
            with(fort(), json!({"one_way": direction})),
        );
        assert_answer(json!({"op": "sweep", "blocking": true, "a": a, "b": b}), json!({"t": t}));
        assert_answer(json!({"op": "sweep", "a": a, "b": b}), json!({"t": 0.25}));
    }
}

#[test]
fn rays_bullets_and_slides_cross_the_seam() {
    let scene = |question| {
        with(json!({"bodies": [ball(50.0, 50.0), fort()], "wrap": [100, null]}), question)
    };
    let detail = json!({"body": 1, "part": 1, "name": "wall", "point": [4, 2], "normal": [-1, 0], "sensor": false});
    assert_answer(
        scene(json!({"op": "ray", "from": [94, 2], "to": [114, 2]})),
        json!({"t": 0.5, "body": 1, "name": "wall"}),
    );
    let bullets = json!([{"at": [93, 20]}, {"at": [93, 2], "move": [20, 0], "radius": 1}]);
    let mut anywhere = detail.clone();
    anywhere.as_object_mut().unwrap().remove("point");
    assert_answer(
        scene(json!({"op": "bullets", "bullets": bullets})),
        json!({"hits": [[1, 1, 0.5]], "details": [anywhere]}),
    );
    let a = with(ball(93.0, 2.0), json!({"move": [20, 0]}));
    assert_answer(
        scene(json!({"op": "slide", "a": a})),
        json!({"at": [3, 2], "stuck": false, "touched": [anywhere]}),
    );
    assert_answer(
        json!({"op": "ray", "bodies": [ball(50.0, 50.0), fort()], "from": [0, 2], "to": [9, 2]}),
        detail,
    );
}

#[test]
fn bullets_meet_moving_bodies_and_static_questions_ask_at_the_start() {
    let bodies = json!([with(ball(0.0, -11.0), json!({"move": [0, 20]})), ball(0.0, 9.0)]);
    assert_answer(
        json!({"op": "bullets", "bodies": bodies, "bullets": [{"at": [0, 0]}]}),
        json!({"hits": [[0, 0, 0.5]]}),
    );
    assert_answer(json!({"op": "pairs", "bodies": bodies}), json!({"pairs": []}));
    assert_answer(
        json!({"op": "ray", "bodies": bodies, "from": [0, 0], "to": [0, 16]}),
        json!({"t": 0.5, "body": 1}),
    );
}

#[test]
fn layers_sensors_and_piercing_reach_the_world() {
    let bodies = json!([
        with(ball(3.0, 0.0), json!({"sensor": true, "layers": 1})),
        with(ball(4.0, 0.0), json!({"layers": 2, "mask": 4})),
        with(ball(5.0, 0.0), json!({"layers": 4})),
    ]);
    let scene = |question| with(json!({"bodies": bodies}), question);
    assert_answer(
        scene(json!({"op": "pairs"})),
        json!({"pairs": [[0, 2], [1, 2]], "parts": [[0, 0], [0, 0]]}),
    );
    assert_answer(
        scene(json!({"op": "ray", "from": [0, 0], "to": [10, 0], "mask": 4})),
        json!({"body": 2}),
    );
    let shot = scene(json!({"op": "bullets", "bullets": [{"at": [0, 0], "move": [10, 0]}]}));
    assert_answer(
        shot.clone(),
        json!({"hits": [[0, 0, 0.2], [0, 1, 0.3]], "details": [{"sensor": true}, {"sensor": false}]}),
    );
    assert_answer(
        with(shot, json!({"piercing": true})),
        json!({"hits": [[0, 0, 0.2], [0, 1, 0.3], [0, 2, 0.4]]}),
    );
}

#[test]
fn a_character_knows_its_floor() {
    let a = with(ball(0.0, 0.0), json!({"move": [12, 1]}));
    let question = json!({"op": "slide", "a": a, "bodies": [fort()], "up": [-1, 0]});
    assert_answer(
        question,
        json!({"at": [3, 1], "floor": 0, "wall": null, "ceiling": null, "crushed": false}),
    );
}

#[test]
fn a_bad_bullet_spoils_no_other() {
    let bullets = json!([{"at": [0, 0], "radius": -1}, {"at": [0, 0]}, {"at": [1e30, 0]}]);
    let outcome = run(
        &mut command(),
        json!({"op": "bullets", "bodies": [ball(0.0, 0.0)], "bullets": bullets}).to_string(),
    );
    let answer = &outcome.answers[0];
    assert_eq!(
        (outcome.status, &answer["hits"], &answer["rejected"]),
        (Some(1), &json!([[1, 0, 0]]), &json!([0, 2]))
    );
    assert!(answer["error"].as_str().unwrap().starts_with("line 1: bullets[0]: "), "{answer}");
}

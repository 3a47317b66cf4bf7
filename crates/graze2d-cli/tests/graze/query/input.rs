use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::{ball, command, run, with};

const GOOD: &str = r#"{"op":"contains","a":{"parts":[{"type":"circle","center":[0,0],"radius":1,"name":"Ä"}]},"point":[0,1]}"#;
const ANSWER: &str = "{\"hit\":true,\"part\":0,\"name\":\"Ä\"}\n";

fn collider_file(radii: &[u32]) -> String {
    let frame = |radius| {
        let parts = json!([{"type": "circle", "center": [0, 0], "radius": radius}]);
        json!({"name": format!("r{radius}"), "size": [8, 8], "pivot": [4, 4], "parts": parts})
    };
    json!({"format": "graze2d", "version": 1, "frames": radii.iter().map(frame).collect::<Vec<_>>()}).to_string()
}

/// Answers with the body's radius.
fn measure(body: Value) -> String {
    let point = json!({"parts": [{"type": "circle", "center": [0, 0], "radius": 0}]});
    format!("{}\n", json!({"op": "distance", "a": body, "b": with(point, json!({"at": [100, 0]}))}))
}

#[test]
fn a_bad_line_gets_its_number_place_and_cause_and_spoils_no_other() {
    let overlap =
        |a| json!({"op": "overlap", "a": with(ball(0.0, 0.0), a), "b": ball(0.0, 0.0)}).to_string();
    let turning = with(ball(0.0, 0.0), json!({"turn": 1}));
    let bad: Vec<(String, &str)> = vec![
        ("hello".into(), "a JSON object"),
        (r#"["overlap"]"#.into(), "a JSON object"),
        ("{".into(), "one line"),
        ("{}".into(), "missing key `op`"),
        (r#"{"op":"overlaps"}"#.into(), "`overlap`"),
        (r#"{"op":0}"#.into(), "op: "),
        (r#"{"op":"pairs","bodies":[],"bodies":[]}"#.into(), "duplicate key `bodies`"),
        (r#"{"op":"pairs","bodies":[]} {}"#.into(), "column 28"),
        (r#"{"op":"pairs","bodies":[],"blocking":true}"#.into(), "unknown key `blocking`"),
        (r#"{"op":"pairs","bodies":[],"wrap":[0,5]}"#.into(), "wrap: "),
        (r#"{"op":"pairs","bodies":[{"parts":[]},{}]}"#.into(), "bodies[1]: a body needs"),
        (r#"{"op":"pairs","bodies":[{"parts":[],"at":[NaN,0]}]}"#.into(), "column 43"),
        (r#"{"op":"pairs","bodies":[{"parts":[],"at":[1e999,0]}]}"#.into(), "out of range"),
        (
            format!(r#"{{"op":"pairs","bodies":[{{"parts":[{{"type":{}"#, "[".repeat(200_000)),
            "column",
        ),
        (
            format!(r#"{{"op":"pairs","bodies":{}{}}}"#, "[".repeat(200_000), "]".repeat(200_000)),
            "column",
        ),
        (format!(r#"{{"op":"pairs","{}":0}}"#, "é".repeat(100_000)), "unknown key"),
        (overlap(json!({"angel": 1})), "unknown key `angel`"),
        (overlap(json!({"at": [1, 2, 3]})), "a.at"),
        (overlap(json!({"at": [1e39, 0]})), "a.at[0]"),
        (overlap(json!({"angle": 1e39})), "a.angle"),
        (overlap(json!({"scale": 0})), "a: "),
        (overlap(json!({"move": [2e7, 0]})), "a.move: "),
        (overlap(json!({"turn": 360})), "radians"),
        (overlap(json!({"flip": 1})), "a.flip: "),
        (overlap(json!({"one_way": [0, 0]})), "a: "),
        (overlap(json!({"sensor": true})), "only in pairs"),
        (overlap(json!({"conveyor": [1, 0]})), "only in pairs"),
        (overlap(json!({"character": true})), "only in pairs"),
        (
            json!({"op": "pairs", "bodies": [{"parts": [], "character": true, "conveyor": [1e9, 0]}]}).to_string(),
            "bodies[0]: the conveyor's move",
        ),
        (overlap(json!({"file": "ship.json"})), "not both"),
        (
            overlap(
                json!({"parts": [{"type": "circle", "center": [0, 0], "radius": 1, "holes": []}]}),
            ),
            "a.parts[0]",
        ),
        (
            json!({"op": "sweep", "blocking": true, "a": ball(0.0, 0.0), "b": turning}).to_string(),
            "b.turn: ",
        ),
        (json!({"op": "slide", "a": turning, "bodies": []}).to_string(), "a.turn: "),
        (
            json!({"op": "slide", "a": ball(0.0, 0.0), "bodies": [], "snap": 1}).to_string(),
            "need `up`",
        ),
    ];
    let outcome = run(
        &mut command(),
        bad.iter().map(|(line, _)| format!("\n{line}\n{GOOD}\n")).collect::<String>(),
    );
    assert_eq!((outcome.status, outcome.answers.len()), (Some(1), 2 * bad.len()));
    for (index, ((_, words), answers)) in bad.iter().zip(outcome.answers.chunks(2)).enumerate() {
        let message =
            answers[0]["error"].as_str().unwrap_or_else(|| panic!("no error about {words}"));
        assert!(
            message.starts_with(&format!("line {}: ", 3 * index + 2)) && message.contains(words),
            "{message} lacks {words}"
        );
        assert!(message.len() < 1500 && answers[1]["hit"] == true, "{message}");
    }
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let text = format!("{GOOD}\r\n\r\n{GOOD}");
    let marked = format!("\u{feff}{text}");
    let saved: [Vec<u8>; 5] = [
        marked.clone().into(),
        format!("\u{feff}{GOOD}\n\u{feff}{GOOD}\n\u{1a}").into(),
        text.replace("\r\n", "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in saved {
        let outcome = run(&mut command(), &bytes);
        assert_eq!(
            (outcome.status, outcome.output),
            (Some(0), ANSWER.repeat(2)),
            "{:?}",
            &bytes[..8]
        );
    }
    let outcome =
        run(&mut command(), [GOOD.as_bytes(), b"\n\xc3\x28\x00\xff\n", GOOD.as_bytes()].concat());
    assert!(
        outcome.answers[1]["error"].is_string() && outcome.answers[2]["hit"] == true,
        "{}",
        outcome.output
    );
    let empty = run(&mut command(), "");
    assert_eq!((empty.status, empty.output.as_str()), (Some(0), ""));
}

#[test]
fn text_in_an_encoding_that_it_does_not_state_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let latin_1: Vec<_> = GOOD.chars().map(|letter| letter as u8).collect();
    for bytes in [latin_1, GOOD.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        fs::write(folder.path().join("asked"), &bytes).unwrap();
        for (argument, name) in [("asked", "asked"), ("-", "standard input")] {
            let outcome = run(command().current_dir(&folder).arg(argument), &bytes);
            let error = format!("line 1: {name}: the text is not valid UTF-8; save it as UTF-8");
            assert_eq!((outcome.status, outcome.answers), (Some(1), vec![json!({"error": error})]));
        }
    }
}

#[test]
fn bodies_come_from_collider_files_by_name_or_index() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("two.json"), collider_file(&[2, 3])).unwrap();
    fs::write(folder.path().join("one.json"), collider_file(&[5])).unwrap();
    let bodies = [
        json!({"file": "two.json", "frame": "r3"}),
        json!({"file": "two.json", "frame": 1}),
        json!({"file": "two.json", "frame": "0"}),
        json!({"file": "one.json", "scale": 2}),
        json!({"file": "two.json"}),
        json!({"file": "two.json", "frame": 2}),
        json!({"file": "two.json", "frame": "r9"}),
        json!({"file": "none.json"}),
        json!({"file": folder.path()}),
    ];
    let questions = folder.path().join("questions.jsonl");
    fs::write(&questions, bodies.map(measure).concat()).unwrap();
    let answers = run(command().arg(&questions), "").answers;
    assert_eq!(
        answers[..4].iter().map(|answer| &answer["distance"]).collect::<Vec<_>>(),
        [97, 97, 98, 90]
    );
    for (answer, words) in answers[4..].iter().zip([
        "needs a `frame`",
        "no frame 2",
        "r9",
        "none.json",
        "not a regular file",
    ]) {
        assert!(answer["error"].as_str().unwrap().contains(words), "{answer} lacks {words}");
    }
    assert_eq!(answers.len(), 9);
}

#[test]
fn a_script_can_converse_and_change_a_file_between_questions() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = command().current_dir(&folder).spawn().unwrap();
    let (mut questions, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for radius in [1, 20] {
        fs::write(folder.path().join("ship.json"), collider_file(&[radius])).unwrap();
        questions.write_all(measure(json!({"file": "ship.json"})).as_bytes()).unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["distance"], 100 - radius);
    }
    // The reader goes away while questions may still come.
    drop(answers);
    writeln!(questions, "{GOOD}").unwrap();
    drop(questions);
    let finished = child.wait_with_output().unwrap();
    assert_eq!((finished.status.code(), finished.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_missing_file_and_bad_usage_have_their_own_status() {
    let missing = run(command().arg("no such questions.jsonl"), "");
    assert!(
        missing.status == Some(1) && missing.messages.contains("no such questions.jsonl"),
        "{}",
        missing.messages
    );
    assert_eq!(run(command().arg("--drew"), "").status, Some(2));
    assert_eq!(run(command().arg("-"), GOOD).output, ANSWER);
}

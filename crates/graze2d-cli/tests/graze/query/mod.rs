//! `graze query`, run as a script would run it.

mod answers;
mod input;
mod pictures;
mod terrain;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

struct Outcome {
    status: Option<i32>,
    answers: Vec<Value>,
    output: String,
    messages: String,
}

fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_graze"));
    command.arg("query").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let finished = std::thread::scope(|scope| {
        // A command that reads a file may exit without reading this.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let [output, messages] =
        [finished.stdout, finished.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let answers = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    Outcome { status: finished.status.code(), answers, output, messages }
}

fn ask(question: &Value) -> Value {
    run(&mut command(), question.to_string()).answers.remove(0)
}

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

/// Lines of `name`, `ask`, `want` and an optional `tolerance`.
fn cases(path: &Path) -> Vec<Value> {
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Whether `got` has all that `want` has.
fn matches(want: &Value, got: &Value, tolerance: f64) -> bool {
    match (want, got) {
        (Value::Number(want), Value::Number(got)) => {
            (want.as_f64().unwrap() - got.as_f64().unwrap()).abs() <= tolerance
        }
        (Value::Array(want), Value::Array(got)) => {
            want.len() == got.len()
                && want.iter().zip(got).all(|(want, got)| matches(want, got, tolerance))
        }
        (Value::Object(want), Value::Object(got)) => want.iter().all(|(key, want)| {
            got.get(key).is_some_and(|got| {
                (key == "error" && want == true) || matches(want, got, tolerance)
            })
        }),
        _ => want == got,
    }
}

fn check_case(case: &Value, got: &Value) {
    let tolerance = case["tolerance"].as_f64().unwrap_or(0.002);
    assert!(
        matches(&case["want"], got, tolerance),
        "{}: want {}, got {got}",
        case["name"],
        case["want"]
    );
}

fn ball(x: f64, y: f64) -> Value {
    json!({"parts": [{"type": "circle", "center": [0, 0], "radius": 1, "name": "ball"}], "at": [x, y]})
}

/// A copy of an object with more keys.
fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

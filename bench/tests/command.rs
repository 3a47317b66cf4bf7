//! The benchmark as a user runs it. No test here looks at a time.

use std::process::{Command, Output, Stdio};

use serde_json::Value;

fn bench(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bench"));
    command.args(args.split_whitespace());
    command
}

fn json_lines(args: &str) -> Vec<Value> {
    json_lines_of(&mut bench(args))
}

fn json_lines_of(command: &mut Command) -> Vec<Value> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    serde_json::Deserializer::from_slice(&stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
#[cfg(feature = "peers")]
fn every_contender_agrees_on_small_scenes() {
    let lines = json_lines("--small --json --frames 12");
    assert_eq!(lines.iter().filter(|line| line["must_reach"].is_number()).count(), 27);
    for line in lines {
        assert_eq!(line["agree"], true, "{line}");
    }
}

#[test]
#[cfg(feature = "peers")]
fn ships_are_fitted_to_the_pictures_of_a_folder() {
    let args = "compounds sprite-bullets --small --json --frames 1";
    let own = json_lines(args);
    // A whole strip is a thin ship, which far less meets at the same reach.
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/strip");
    std::fs::create_dir_all(folder).unwrap();
    std::fs::copy("../duel/art/explosion.png", format!("{folder}/strip.png")).unwrap();
    let given = json_lines_of(bench(args).args(["--sprites", folder]));
    assert_eq!(given.len(), 2);
    for (own, given) in own.iter().zip(given) {
        let share = given["hits"].as_f64().unwrap() / own["hits"].as_f64().unwrap();
        assert!(given["agree"] == true && (0.2..0.7).contains(&share), "{given} beside {own}");
    }
}

#[test]
fn every_study_runs() {
    let lines = json_lines("studies --small --json --frames 1");
    assert_eq!(lines.len(), 15);
    for line in lines {
        assert!(line["rows"][1].is_object(), "{line}");
    }
}

#[test]
fn alone_it_claims_no_agreement() {
    let line = &json_lines("swarm --alone --small --json --frames 1")[0];
    assert!(line["agree"].is_null() && line["ratio"].is_null(), "{line}");
}

#[test]
fn mistakes_are_named_and_set_the_exit_status() {
    for (args, status, message) in [
        ("swarn", 2, "swarm"),
        ("--frames 0", 2, "--frames"),
        ("--page x.md --quick", 2, "--quick"),
        ("compounds --sprites missing", 1, "missing: "),
        ("compounds --sprites src", 1, "src: no PNG file here has a solid pixel"),
        ("--page missing.md", 1, "missing.md: "),
        ("--page Cargo.toml", 1, "Cargo.toml: the marker <!-- bench: results --> is missing"),
    ] {
        let output = bench(args).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{args}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = bench("swarm --alone --small --frames 1");
    assert!(command.stdout(writer).stderr(Stdio::null()).status().unwrap().success());
}

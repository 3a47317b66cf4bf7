//! `graze`: fits colliders to sprites, draws and exports them, and answers collision questions.

mod art;
mod export;
mod fit;
mod lookup;
mod png;
mod preview;
mod progress;
mod query;
mod report;
mod show;

use std::process::ExitCode;

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  graze fit ship.png --circles 3 --out ship.json
  graze show ship.json --out preview.png
  graze export ship.json --to godot --out scenes
  graze query questions.jsonl --draw first.svg

The exit status is 0 for success, 1 for bad input and 2 for bad usage.";

/// Fits colliders to sprites, draws and exports them, and answers collision questions
#[derive(Parser)]
#[command(name = "graze", version, propagate_version = true, after_help = EXAMPLES)]
enum Command {
    Fit(Box<fit::Args>),
    Show(show::Args),
    Export(export::Args),
    Query(query::Args),
}

fn main() -> ExitCode {
    match Command::parse() {
        Command::Fit(args) => report::exit(fit::run(&args)),
        Command::Show(args) => report::exit(show::run(&args)),
        Command::Export(args) => report::exit(export::run(&args)),
        Command::Query(args) => query::run(args),
    }
}

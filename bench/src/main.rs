//! graze2d beside its peers, in one run. `README.md` gives the method.

mod cli;
mod clock;
mod ours;
mod race;
mod report;
mod sprites;
mod studies;
mod workloads;

use std::alloc::System;
use std::error::Error;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use cli::Options;
use report::Page;
use sprites::Sprites;
use studies::Study;

/// Counts live bytes for the memory study, at the cost of one atomic addition an allocation.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    let options = Options::parse();
    // Once a block this large has been freed, glibc keeps smaller ones for reuse. Peers that
    // allocate in every frame are then spared the page faults.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
    clock::pool(1).install(|| match run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    })
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let page = options.page.as_deref().map(Page::open).transpose()?;
    let given = options.sprites.as_deref().map(Sprites::open).transpose()?;
    let sprites = given.as_ref().unwrap_or_else(|| Sprites::own());
    if let Some(flaw) = unfairness(options) {
        if page.is_some() {
            return Err(flaw.into());
        }
        note(format_args!("warning: {flaw}"));
    }
    let mut out = io::stdout();

    let mut results = Vec::new();
    for workload in &options.workloads {
        progress(workload.name);
        let outcome = workload.run(sprites, options.settings)?;
        if options.json {
            writeln!(out, "{}", report::json(workload, &outcome))?;
        }
        for disagreement in &outcome.disagreements {
            note(format_args!("{}: {disagreement}", workload.name));
        }
        results.push((*workload, outcome));
    }
    if !options.json && !results.is_empty() {
        if options.verbose {
            writeln!(out, "{}", report::usages(&results).text())?;
        }
        writeln!(out, "{}", report::summary(&results).text())?;
    }

    let mut findings = Vec::new();
    let is_shown = |study: &&&Study| page.as_ref().is_none_or(|page| page.shows(study));
    for study in options.studies.iter().filter(is_shown) {
        progress(study.name);
        let table = (study.run)(options.settings);
        if options.json {
            writeln!(out, "{}", serde_json::json!({"study": study.name, "rows": table.json()}))?;
        } else {
            writeln!(out, "{}: {}\n{}", study.name, study.title, table.text())?;
        }
        findings.push((*study, table));
    }

    if results.iter().any(|(_, outcome)| !outcome.disagreements.is_empty()) {
        return Err("the contenders' hits do not agree".into());
    }
    Ok(page.map_or(Ok(()), |page| page.rewrite(&results, &findings))?)
}

/// What is wrong with this build as a measure of speed.
fn unfairness(options: &Options) -> Option<&'static str> {
    if cfg!(debug_assertions) {
        Some("this is a debug build: use --release")
    } else if !cfg!(feature = "peers") && options.settings.lineup != race::Lineup::Alone {
        Some("this build has no peers: build it with the default features")
    } else {
        None
    }
}

fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

fn progress(name: &str) {
    if io::stderr().is_terminal() {
        note(format_args!("running {name}"));
    }
}

/// Unlike `eprintln!`, survives a closed standard error.
fn note(message: std::fmt::Arguments) {
    let _ = writeln!(io::stderr(), "{message}");
}

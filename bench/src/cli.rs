//! The command line.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Command, arg, value_parser};

use crate::race::{Lineup, Settings};
use crate::studies::{STUDIES, Study};
use crate::workloads::{WORKLOADS, Workload};

const EXAMPLES: &str = "\
Examples:
  bench                              every workload and study
  bench --quick --json               a line for each workload, in under 50 seconds
  bench swarm bullets --verbose      two workloads, with every usage of every peer
  bench compounds --sprites art      ships fitted to your own pictures
  bench rays --alone --frames 500    graze2d only, for a profiler
  bench --page docs/performance.md   renew the figures and the chart

Exits with 1 if the contenders' hits disagree or a file cannot be used, and 2 on bad usage.";

/// The name that stands for all the studies.
const ALL_STUDIES: &str = "studies";

pub struct Options {
    pub workloads: Vec<&'static Workload>,
    pub studies: Vec<&'static Study>,
    pub settings: Settings,
    pub json: bool,
    pub verbose: bool,
    pub page: Option<PathBuf>,
    pub sprites: Option<PathBuf>,
}

impl Options {
    /// Exits on bad usage, `--help` or `--version`.
    pub fn parse() -> Self {
        let matches = command().get_matches();
        let flag = |name| matches.get_flag(name);
        let names: Vec<&String> = matches.get_many("WORKLOAD").unwrap_or_default().collect();
        let is_named = |name: &str| names.iter().any(|given| *given == name);
        let everything = names.is_empty() && !flag("quick");
        let lineup = match (flag("alone"), flag("quick")) {
            (true, _) => Lineup::Alone,
            (false, true) => Lineup::Fastest,
            (false, false) => Lineup::All,
        };
        let wants_workload = |workload: &&Workload| {
            everything || is_named(workload.name) || names.is_empty() && workload.target.is_some()
        };
        let wants_study = |study: &&Study| {
            everything && !flag("json") || is_named(study.name) || is_named(ALL_STUDIES)
        };
        let frames = matches.get_one("frames").copied().unwrap_or(60);
        let hurry = flag("quick") && !matches.contains_id("frames");
        Self {
            workloads: WORKLOADS.iter().filter(wants_workload).collect(),
            studies: STUDIES.iter().filter(wants_study).collect(),
            settings: Settings { lineup, frames, small: flag("small"), hurry },
            json: flag("json"),
            verbose: flag("verbose"),
            sprites: matches.get_one("sprites").cloned(),
            page: matches.get_one("page").cloned(),
        }
    }
}

fn command() -> Command {
    let workloads = WORKLOADS.iter().map(|workload| (workload.name, workload.scene));
    let studies = STUDIES.iter().map(|study| (study.name, study.title));
    let names: Vec<_> =
        workloads.chain([(ALL_STUDIES, "All of the studies below")]).chain(studies).collect();
    let list: String = names.iter().map(|(name, about)| format!("  {name:16}{about}\n")).collect();
    Command::new("bench")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Times graze2d beside other collision libraries, and checks that their hits agree")
        .after_help(format!("Workloads and studies:\n{list}\n{EXAMPLES}"))
        .args([
            arg!([WORKLOAD]... "What to run [default: everything; with --json, no studies]")
                .value_parser(PossibleValuesParser::new(names.iter().map(|(name, _)| *name)))
                .hide_possible_values(true),
            arg!(--quick "Leave out the slow peers, the extra sizes, the studies and some frames"),
            arg!(--json "Print a line of JSON for each workload instead of a table"),
            arg!(-v --verbose "Also list every usage of every library").conflicts_with("json"),
            arg!(--alone "Run graze2d without its peers"),
            arg!(--frames <N> "How many frames to time after warming up [default: 60]")
                .value_parser(value_parser!(u32).range(1..)),
            arg!(--small "Shrink the scenes, to check agreement; the times then mean little"),
            arg!(--sprites <FOLDER> "Fit the ships to the PNG files here [default: the project's own]")
                .value_parser(value_parser!(PathBuf)),
            arg!(--page <FILE> "Run all that this Markdown page shows, and rewrite its figures")
                .value_parser(value_parser!(PathBuf))
                .conflicts_with_all(["WORKLOAD", "quick", "json", "alone", "frames", "small", "sprites"]),
        ])
}

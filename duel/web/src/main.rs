//! Builds the duel for the browser, and serves it on localhost.

mod build;
mod serve;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  cargo run --bin duel-web -- build               Write the static site to dist/
  cargo run --bin duel-web -- serve --port 9000   Serve it at http://127.0.0.1:9000/";

/// Builds the duel for the browser, and serves it on localhost.
#[derive(Parser)]
#[command(name = "duel-web", version, after_help = EXAMPLES)]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// The site's folder [default: dist/ in the checkout]
    #[arg(long, global = true, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a static folder that any web server can host
    Build,
    /// Serve that folder to this machine only, building it first if it is missing
    Serve {
        /// 0 takes any free port
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
}

/// The files of the site, with their media types.
const FILES: [(&str, &str); 8] = [
    ("index.html", "text/html; charset=utf-8"),
    ("page.css", "text/css"),
    ("page.js", "text/javascript"),
    ("keyboard.js", "text/javascript"),
    ("lettering.js", "text/javascript"),
    ("touch.js", "text/javascript"),
    ("gl.js", "text/javascript"),
    ("duel.wasm", "application/wasm"),
];

fn main() -> ExitCode {
    let Options { command, dir } = Options::parse();
    let site = dir.unwrap_or_else(|| checkout().join("dist"));
    let done = match command {
        Command::Build => build::run(&site),
        Command::Serve { port } if FILES.iter().all(|(name, _)| site.join(name).exists()) => {
            serve::run(&site, port)
        }
        Command::Serve { port } => build::run(&site).and_then(|()| serve::run(&site, port)),
    };
    let Err(error) = done else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this package is two folders into the checkout")
}

/// Prints a line. A closed pipe is no reason to stop.
fn print_line(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

//! Prints the table of matches in `docs/fitting.md` for a folder of PNG sprites.
//!
//! `cargo run --release -p graze2d-fit --example quality -- FOLDER`

use std::{error::Error, process::ExitCode};

use cpu_time::ThreadTime;
use graze2d_fit::{Mode, Settings, Symmetry, fit};

#[path = "../tests/fit/folder.rs"]
mod folder;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else {
        eprintln!("usage: quality FOLDER");
        return ExitCode::from(2);
    };
    print_table(path.as_ref()).map_or_else(
        |error| {
            eprintln!("{}: {error}", path.display());
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn print_table(path: &std::path::Path) -> Result<(), Box<dyn Error>> {
    let sprites = folder::sprites(path, &Settings::default())?;
    println!("{} sprites with solid pixels\n", sprites.len());
    println!(
        "| Mode | Median match | 10th percentile | Median vertices | Median CPU | Longest CPU |"
    );
    println!("|---|---|---|---|---|---|");
    let circles = [3, 8, 16].map(Mode::Circles);
    let capsules = [3, 8, 16].map(Mode::Capsules);
    let vertices = [8, 16, 32].map(Mode::Vertices);
    for mode in [circles, capsules, vertices, [Mode::default(), Mode::Hull, Mode::Exact]].concat() {
        let settings = Settings::new(mode).with_symmetry(Symmetry::Off);
        let (mut scores, mut counts, mut times) = (Vec::new(), Vec::new(), Vec::new());
        for (_, mask) in &sprites {
            let start = ThreadTime::now();
            let fitted = fit(mask, &settings)?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            scores.push(fitted.score());
            counts.push(fitted.vertex_count() as f64);
        }
        println!(
            "| {mode:?} | {:.3} | {:.3} | {:.0} | {:.0} ms | {:.0} ms |",
            folder::quantile(&scores, 0.5),
            folder::quantile(&scores, 0.1),
            folder::quantile(&counts, 0.5),
            folder::quantile(&times, 0.5),
            folder::quantile(&times, 1.0),
        );
    }
    Ok(())
}

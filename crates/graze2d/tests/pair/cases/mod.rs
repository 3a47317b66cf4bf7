//! Seeded questions, and the loop that asks them.

mod body;
mod free;
pub mod grid;
pub mod large;
mod scene;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use body::{Body, Model, part};
pub use fastrand::Rng;
pub use scene::{Case, Cast, Family};

use crate::oracle::Point;

/// Building two shapes costs more than a query, so each seed asks this many questions of them.
const CASES_A_SEED: u64 = 16;

/// Fails the enclosing property, with a message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use ensure;

/// Whether the case was a hit, or what is wrong with the answer.
pub type Verdict = Result<bool, String>;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number"))
    })
}

/// Runs a property. `ask` gets each seed's generator and what `prepare` made with it.
pub fn for_seeds<T>(prepare: impl Fn(&mut Rng) -> T, ask: impl Fn(&mut Rng, &T) -> Verdict) {
    let (first, seeds) =
        (setting("GRAZE_SEED", 0), setting("GRAZE_CASES", 8_000).div_ceil(CASES_A_SEED));
    let (mut hits, mut failures) = (0, Vec::new());
    for seed in first..first + seeds {
        let outcome = guarded(|| {
            let mut rng = Rng::with_seed(seed);
            let prepared = prepare(&mut rng);
            (0..CASES_A_SEED)
                .map(|_| ask(&mut rng, &prepared).map(u64::from))
                .sum::<Result<u64, _>>()
        });
        match outcome {
            Ok(count) => hits += count,
            Err(why) => failures.push(format!("GRAZE_SEED={seed} GRAZE_CASES=1: {why}")),
        }
    }
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} seeds failed; the shortest:\n{}",
        failures.len(),
        failures[..failures.len().min(5)].join("\n")
    );
    let cases = seeds * CASES_A_SEED;
    println!("{cases} cases, {hits} hits");
    assert!(
        seeds < 100 || (cases / 20..cases - cases / 20).contains(&hits),
        "{hits} hits in {cases} cases test too little"
    );
}

/// Runs a property of two bodies. `adapt` turns each case into a question for the `op` of `graze query`.
pub fn for_cases(
    op: &str,
    adapt: impl Fn(&mut Rng, &mut Case),
    property: impl Fn(&Case) -> Verdict,
) {
    for_seeds(Cast::new, |rng, cast| {
        let mut case = cast.case(rng);
        adapt(rng, &mut case);
        guarded(|| property(&case)).map_err(|why| {
            format!(
                "{why} ({:?}, ε = {:e})\necho '{}' | graze query",
                case.family,
                case.epsilon(),
                case.question(op)
            )
        })
    });
}

/// For questions that need no adapting.
pub fn at_rest(_: &mut Rng, _: &mut Case) {}

fn guarded<T>(run: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("panicked".into()))
}

pub trait Random {
    fn one_in(&mut self, count: u32) -> bool;
    fn between(&mut self, low: f64, high: f64) -> f64;
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T;

    /// Even on a logarithmic scale.
    fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    fn direction(&mut self) -> Point {
        Point::polar(1.0, self.between(0.0, std::f64::consts::TAU))
    }

    fn within(&mut self, radius: f64) -> Point {
        self.direction() * (radius * self.between(0.0, 1.0).sqrt())
    }
}

impl Random for Rng {
    fn one_in(&mut self, count: u32) -> bool {
        self.u32(..count) == 0
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.u32(..)) / f64::from(u32::MAX)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.u32(..choices.len() as u32) as usize]
    }
}

/// One shape, in general position or on the grid.
pub fn any_shape(rng: &mut Rng) -> Vec<crate::oracle::Outline> {
    let size = rng.magnitude(0.05, 500.0);
    if rng.one_in(3) { grid::shape(rng) } else { free::shape(rng, size) }
}

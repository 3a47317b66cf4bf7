//! Holds shapes and pair queries to `docs/semantics.md`.
//!
//! `oracle` knows the right answers, `cases` makes seeded questions, and each other module checks
//! one query. `GRAZE_CASES` sets the number of cases a property, and `GRAZE_SEED` the first seed.

mod cases;
mod oracle;

mod agreement;
mod blocking;
mod bounds;
mod compounds;
mod distance;
mod examples;
mod impact;
mod limits;
mod long_outlines;
mod one_way;
mod outlines;
mod overlap;
mod push;
mod sweep;
mod validation;

//! The `graze` command, run as a user runs it.

mod fit;
mod outputs;
mod project;
mod query;
mod show;
mod update;

//! The `graze` command, run as a user runs it.

mod export;
mod fit;
mod outputs;
mod project;
mod query;
mod show;
mod update;
mod watch;

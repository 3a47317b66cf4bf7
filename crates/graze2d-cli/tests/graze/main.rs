//! The `graze` command, run as a user runs it.

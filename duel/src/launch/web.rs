//! Starts the game in a page whose address stands for the command line.

use std::process::ExitCode;

use anyhow::Result;
use miniquad::EventHandler;
use serde_json::json;

use super::address;
use crate::host::{ask, fail, post};
use crate::{headless, window};

/// An idle event handler, for after a headless game has run or a start has failed.
struct Finished;

impl EventHandler for Finished {
    fn update(&mut self) {}
    fn draw(&mut self) {}
}

pub fn main() -> ExitCode {
    miniquad::start(window::conf(), || {
        run().unwrap_or_else(|error| {
            fail(&error);
            Box::new(Finished)
        })
    });
    ExitCode::SUCCESS
}

fn run() -> Result<Box<dyn EventHandler>> {
    let query: Vec<(String, String)> = serde_json::from_value(ask(&json!({"query": true})))?;
    let options = address::options(&query)?;
    if options.headless || options.picture.is_some() {
        headless::run(&options)?;
        post(&json!({"finished": true}));
        return Ok(Box::new(Finished));
    }
    Ok(window::Window::open(window::App::new(options)?))
}

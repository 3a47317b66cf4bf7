//! Starts the game in a page, which passes the command line as a JSON list in miniquad's clipboard.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;
use miniquad::EventHandler;
use serde_json::json;

use crate::host::{fail, post};
use crate::options::Options;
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
    let arguments: Vec<String> =
        serde_json::from_str(&miniquad::window::clipboard_get().unwrap_or_default())?;
    let options =
        Options::try_parse_from(arguments).map_err(|error| anyhow!("{}", error.render()))?;
    if options.headless || options.picture.is_some() {
        headless::run(&options)?;
        post(&json!({"finished": true}));
        return Ok(Box::new(Finished));
    }
    Ok(window::Window::open(window::App::new(options)?))
}

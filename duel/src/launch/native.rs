//! Starts the desktop program: in a window if there is a display, and otherwise headless.

use std::any::Any;
use std::panic;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use clap::Parser;
use miniquad::conf::LinuxBackend;

use crate::host::{fail, warn};
use crate::options::Options;
use crate::{headless, window};

static WINDOW_OPENED: AtomicBool = AtomicBool::new(false);

pub fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        fail(&error);
    }
    ExitCode::SUCCESS
}

fn run(options: &Options) -> Result<()> {
    check_outputs(options)?;
    if options.headless || options.picture.is_some() {
        return headless::run(options);
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        warn("No display was found, so the computer plays itself headless.");
        return headless::run(options);
    }
    let mut conf = window::conf();
    conf.platform.linux_backend =
        if is_set("DISPLAY") { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly };
    let app = window::App::new(options.clone())?;

    // miniquad panics when it finds no display server or no OpenGL.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if WINDOW_OPENED.load(Relaxed) {
            report(info);
        }
    }));
    let open = move || {
        let handler = window::Window::open(app);
        WINDOW_OPENED.store(true, Relaxed);
        handler
    };
    match panic::catch_unwind(panic::AssertUnwindSafe(|| miniquad::start(conf, open))) {
        Ok(()) => Ok(()),
        Err(panic) if WINDOW_OPENED.load(Relaxed) => panic::resume_unwind(panic),
        Err(panic) => {
            drop(panic::take_hook());
            warn(&format!("{}, so the computer plays itself headless.", why_no_window(&*panic)));
            headless::run(options)
        }
    }
}

/// Puts the panic with which miniquad gave up into a player's words.
fn why_no_window(panic: &dyn Any) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    let unreachable = |kind: &str, variable: &str| {
        let name = std::env::var(variable).unwrap_or_default();
        format!("The {kind} display could not be opened ({variable} is {name:?})")
    };
    if let Some((_, rest)) = message.split_once("DlOpenError(\"") {
        // This is the last of the names that were tried, whose version is the least likely.
        let library = rest.split(['"', '.']).next().unwrap_or(rest);
        format!("The system library {library} could not be loaded")
    } else if message.contains("XOpenDisplay") {
        unreachable("X", "DISPLAY")
    } else if message.contains("Wayland backend") {
        unreachable("Wayland", "WAYLAND_DISPLAY") + ", or a library for it is missing"
    } else {
        "The display gave no window with OpenGL, whose driver may be missing".to_owned()
    }
}

/// Checks the output files before the game starts, since a refusal afterwards would lose the game.
fn check_outputs(options: &Options) -> Result<()> {
    let outputs = [options.picture_file(), options.record_file()];
    if let [Some(picture), Some(record)] = &outputs {
        picture.avoid(record)?;
    }
    for output in outputs.iter().flatten() {
        output.spare(options.image.iter().chain(&options.replay))?;
        output.check()?;
    }
    Ok(())
}

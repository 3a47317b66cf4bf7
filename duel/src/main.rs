//! A space shooter that shows what graze2d does.
//!
//! `rules` plays the game, `draw` turns it into pixels, and `window` or `headless` runs the two.
//! `launch` and `host` are all that differs between a desktop and a browser.

mod art;
mod draw;
mod headless;
mod host;
mod launch;
mod options;
mod playthrough;
mod replay;
mod rules;
mod window;

fn main() -> std::process::ExitCode {
    launch::main()
}

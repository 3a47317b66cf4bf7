//! What the game needs from outside: a clock, a console, files and fonts.

#[cfg(not(target_arch = "wasm32"))]
mod chooser;
#[cfg(not(target_arch = "wasm32"))]
mod fonts;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
pub use {chooser::Chooser, fonts::lettering, native::*};

#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(target_arch = "wasm32")]
pub use web::*;

/// A line of text as pixels. It is 1.5 font sizes tall, with the baseline one size from the top.
pub struct Lettering {
    pub width: i32,
    /// Rows of ink, from 0 to 255.
    pub coverage: Vec<u8>,
}

//! The entry point: reads the options, then opens a window or runs headless.

#[cfg(any(target_arch = "wasm32", test))]
mod address;

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
pub use native::main;

#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(target_arch = "wasm32")]
pub use web::main;

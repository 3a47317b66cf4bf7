#![doc = include_str!("../README.md")]

mod disk;
#[cfg(feature = "output")]
mod output;
mod text;

pub use disk::{MAX_FILE_BYTES, check_size, read, write_atomic};
#[cfg(feature = "output")]
pub use output::{Kind, Lock, Output, OutputError};
pub use text::{decode_declared, decode_text};

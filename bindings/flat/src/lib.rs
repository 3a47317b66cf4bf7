//! graze2d for bindings to other languages: no generics, no callbacks and no panics.
//!
//! A [`Context`] owns the shapes and worlds, which the other language knows by [`Handle`]. Each of
//! its methods is the library's function of that name, whose documentation gives the rules.
//! Arguments are plain values and slices. Results are [records] of 32-bit words, and a list of them
//! lies in the context until the next call. A call that fails changes nothing, and its [`Error`] is
//! the library's message.
//!
//! Every world is a `World<u64>`. The number is a body's *key*, by which a game finds its own object
//! again in a world that it loads.

#![allow(missing_docs, reason = "the library documents the items of the same names")]

mod bodies;
mod bulk;
mod bullets;
mod characters;
mod context;
mod error;
#[cfg(feature = "files")]
pub mod files;
mod filter;
#[cfg(feature = "fit")]
pub mod fit;
mod handles;
mod names;
mod pairs;
mod parts;
mod queries;
pub mod records;
mod shapes;
mod terrain;
mod tiles;
mod worlds;

pub use bodies::{BodyDef, Setting};
pub use bullets::{Bullets, Each, Pool};
pub use characters::{Crowd, Slid, Slide};
pub use context::Context;
pub use error::{Error, Result};
pub use filter::Filter;
pub use handles::Handle;
pub use parts::{Part, PartKey};
pub use shapes::Posed;
pub use terrain::{Brush, Ground, Picture};

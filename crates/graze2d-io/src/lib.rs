//! Files for [`graze2d`]: collider files, the art that they are fitted to, and levels.
//!
//! | Feature | Start at | Reads |
//! |---|---|---|
//! | always | [`Colliders`] | Collider files: a shape for each frame, and animations |
//! | `fit` | `Frame::fit` | Pixels in memory, into a frame |
//! | `art` | `Art` | Images, JSON, XML and `.atlas` sheets, `.aseprite` files |
//! | `tiled` | `Level` | Tiled maps, into a world |
//! | `ldtk` | `Level` | LDtk projects, into a world |
//! | `convex` | `convex_pieces` | A polygon, into the convex ones that other engines need |
//!
//! ```
//! use graze2d_io::Colliders;
//!
//! let colliders: Colliders = r#"{
//!     "format": "graze2d", "version": 1,
//!     "frames": [{"name": "ship", "size": [32, 32], "pivot": [16, 16],
//!                 "parts": [{"type": "circle", "center": [0, 0], "radius": 8, "name": "hull"}]}]
//! }"#.parse()?;
//! assert_eq!(colliders.frame("ship")?.shape().part_index("hull"), Some(0));
//! # Ok::<(), graze2d_io::Error>(())
//! ```

#[cfg(feature = "art")]
mod art;
mod colliders;
#[cfg(feature = "convex")]
mod convex;
mod error;
#[cfg(feature = "fit")]
mod fitting;
#[cfg(any(feature = "art", feature = "tiled"))]
// Each feature alone leaves some of the shared code unused.
#[cfg_attr(not(all(feature = "ldtk", feature = "tiled")), allow(dead_code))]
mod import;
mod json;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
#[cfg_attr(not(all(feature = "ldtk", feature = "tiled")), allow(dead_code))]
mod level;
#[cfg(feature = "tiled")]
#[cfg_attr(not(feature = "art"), allow(dead_code))]
mod tiled;

#[cfg(feature = "art")]
pub use art::{Art, FitCache, Image, Sprite};
pub use colliders::{Animation, Colliders, Direction, Frame, JsonPart, Place, Properties, Value};
#[cfg(feature = "convex")]
pub use convex::convex_pieces;
pub use error::{Error, Result};
pub use graze2d_files::MAX_FILE_BYTES;
#[cfg(any(feature = "art", feature = "tiled"))]
pub use import::ReadOptions;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub use level::{Label, Level, Piece};

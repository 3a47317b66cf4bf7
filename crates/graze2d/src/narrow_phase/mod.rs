//! Questions about two shapes.
//!
//! Each has one general routine, in `f64`, over the edges of [`pair`]. The fast routines
//! ([`lanes`], [`convex`], [`shot`], [`bullet`]) are chosen by the shapes and motions alone.

pub mod api;
pub mod blocking_sweep;
pub mod distance;
pub mod general;
pub mod kernels;
pub mod overlap;
pub mod placed;
pub mod push;
pub mod results;
pub mod route;
pub mod sweep;

pub use results::{Contact, Distance, Impact, Overlap};

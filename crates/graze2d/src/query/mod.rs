//! Questions about two shapes.
//!
//! Each has one general routine, in `f64`, over the edges of [`pair`]. The fast routines
//! ([`lanes`], [`convex`], [`shot`], [`bullet`]) are chosen by the shapes and motions alone.

mod answers;
mod ask;
pub(crate) mod blocking;
mod bullet;
pub(crate) mod cast;
mod convex;
pub(crate) mod corner;
pub(crate) mod curve;
pub(crate) mod distance;
pub(crate) mod edge;
mod frame;
pub(crate) mod lanes;
pub(crate) mod overlap;
pub(crate) mod pair;
mod path;
pub(crate) mod placed;
pub(crate) mod push;
pub(crate) mod shot;
pub(crate) mod sweep;
mod turning;

pub use answers::{Contact, Distance, Impact, Overlap};
pub(crate) use ask::checked_ray;
pub use ask::{
    blocking_sweep, contact, contains, distance, overlap, overlapping_parts, ray, sweep,
};

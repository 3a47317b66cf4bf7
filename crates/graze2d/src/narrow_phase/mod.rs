//! The narrow phase: exact questions about two shapes.
//!
//! There is a file for each query. It asks [`route`] which routine suits the two shapes, runs that
//! one of the [`kernels`], and leaves whatever is undecided to the [`general`] routine in `f64`.

pub mod api;
pub mod blocking_sweep;
pub mod distance;
pub mod general;
pub mod kernels;
pub mod overlap;
mod placed;
pub mod push;
pub mod results;
pub mod route;
pub mod sweep;

pub use general::shape_pair::{Limit, STOP};
pub use placed::{DMotion, PartFilter, Placed};
pub use results::{Contact, Distance, Impact, Overlap, TimeOfImpact, rank, tied_with};

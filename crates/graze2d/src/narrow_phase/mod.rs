//! The narrow phase: exact queries about two shapes.
//!
//! Each query has a file. It asks [`route`] which of the fast [`kernels`] suits the two shapes, and
//! leaves whatever that kernel cannot decide to the [`general`] routine in `f64`. A pair's *size*
//! is both shapes' reaches plus their moves, and results are accurate to [ε](crate#accuracy), which
//! is 1e-5 of the size.

pub mod api;
pub mod blocking_sweep;
pub mod distance;
pub mod general;
pub mod kernels;
pub mod overlap;
mod placed;
pub mod proximity;
pub mod push;
pub mod results;
pub mod route;
pub mod sweep;

pub use general::shape_pair::{Limit, STOP};
pub use placed::{DMotion, PartFilter, Placed};
pub use results::{Contact, Distance, Overlap, ShapeHit, TimeOfImpact, rank, tied_with};

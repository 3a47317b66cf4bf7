//! The general routines: any two shapes, in `f64`, and never undecided.
//!
//! Every part is a set of edges with a radius, which may be filled. So each routine walks two BVHs
//! ([`shape_pair`]) down to tests of one vertex against one edge ([`segment`]).

mod blocked;
pub mod corner_normal;
pub mod curve_walk;
mod deep_vertex;
pub mod intersection;
pub mod minkowski;
pub mod penetration;
pub mod segment;
pub mod shape_pair;
pub mod tree_walk;
pub mod turning_sweep;
pub mod vertex_cast;

//! The general routines.
pub mod corner_normal;
pub mod curve_walk;
pub mod intersection;
pub mod minkowski;
pub mod penetration;
pub mod segment;
pub mod shape_pair;
pub mod turning_sweep;
pub mod vertex_cast;

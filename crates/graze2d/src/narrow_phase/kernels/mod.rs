//! Fast routines for common kinds of shape, most of them in `f32` and eight edges at a time.
//!
//! [`route`](super::route) chooses among them. Each answers with a [`Verdict`]. An overlap kernel
//! is undecided within a margin that is well above its rounding, so it agrees exactly with the
//! general routine. A sweep or push kernel agrees with it to ε.

pub mod basis;
mod capsules;
pub mod cast_edges;
mod cast_primitives;
mod cast_turning;
mod circle_part;
mod compound;
pub mod convex_push;
mod edge_entry;
mod nearest_vertex;
mod operand;
mod outlines;
mod part_overlap;
mod part_pairs;
mod small_polygons;
mod upright_boxes;
mod verdict;
mod vertex_paths;
mod wide_walk;

pub use cast_primitives::{CircleCast, circle_of};
pub use circle_part::circle_overlap;
pub use compound::{Compound, CompoundPair};
pub use nearest_vertex::nearest_vertex;
pub use operand::Operand;
pub use part_overlap::{part_overlap, whole_overlap, wholes_apart};
pub use upright_boxes::UprightBox;
pub use verdict::Verdict;
pub use vertex_paths::VertexPaths;
pub use wide_walk::Around;

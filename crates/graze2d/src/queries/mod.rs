//! The queries on a world: each walks the shapes in its way, and runs a narrow-phase test on them.
mod first_or_all;
mod nearest;
pub mod push_out;
mod rays;

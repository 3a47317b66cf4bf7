//! The queries on a world. Each walks the shapes in its way, and runs a narrow-phase test on them.
//! They are methods of [`QueryContext`](crate::scene::QueryContext), and take checked arguments.

mod contacts;
mod first_or_all;
mod leaving_ray;
mod nearest;
pub mod push_out;
mod rays;

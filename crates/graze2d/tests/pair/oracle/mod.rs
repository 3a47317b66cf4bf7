//! Slow, plain geometry in `f64` that uses nothing of the library.
//!
//! The library works on edges and never decomposes a shape. The oracle does the opposite: it cuts
//! every shape into convex pieces, and answers from separating axes and Minkowski differences.

mod convex;
mod figure;
mod obstacles;
mod point;
mod tests;
mod turning;
pub mod whole;

pub use convex::{Convex, hull};
pub use figure::{Figure, Kind, Outline, Placement};
pub use obstacles::Obstacles;
pub use point::Point;
pub use turning::{Path, first_deep_time};

/// On small whole-number grids, a gap or depth is either 0 or far above this.
pub const NOISE: f64 = 1e-9;

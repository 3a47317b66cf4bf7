//! Vectors, poses, AABBs, trigonometry, wrap-around, the SIMD level and the tolerances.
//!
//! Everything here is built from `+ - * /`, `sqrt` and `libm`, which give the same bits on every
//! machine. The public types are `f32`; `DVec2`, `Aabb` and `Affine` are the `f64` working types.

mod aabb;
mod affine;
mod dvec2;
mod hash;
mod pose;
mod rect;
mod scalar;
pub(crate) mod simd;
pub(crate) mod tolerance;
pub mod trig;
mod vec2;
mod winding;
mod wrap;

pub use pose::{Motion, Pose, add_angles, shorter_turn};
pub use rect::{Circle, Rect};
pub use vec2::Vec2;
pub use winding::Winding;

pub(crate) use aabb::Aabb;
pub(crate) use affine::Affine;
pub(crate) use dvec2::{DCircle, DVec2};
pub(crate) use hash::{Hasher, LazyHash};
pub(crate) use scalar::{Ordered, floor, round_down, round_up, sqrt, sqrt_f32};
pub(crate) use winding::{orientation, quadrant_winding};
pub(crate) use wrap::Wrap;

//! Numbers, points, poses and vector instructions.
//!
//! Everything here is built from `+ - * /` and `sqrt`, which give the same bits on every machine.

pub(crate) mod check;
mod hash;
mod pose;
mod real;
mod rect;
pub(crate) mod simd;
pub mod trig;
mod vec2;
mod wide;
mod winding;

pub use pose::{Motion, Pose};
pub use rect::{Circle, Rect};
pub use vec2::Vec2;
pub use winding::{Winding, winding_number};

pub(crate) use hash::Hasher;
pub(crate) use real::{Ordered, floor, round_down, round_up, sqrt};
pub(crate) use wide::{Affine, Bounds, Wide};
pub(crate) use winding::{orientation, quadrant_winding};

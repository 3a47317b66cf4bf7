//! The swept AABB by which a query finds its candidates: a box around the mover, and its move.
//!
//! The box is padded and covers any turn, so it touches all that the narrow phase could hit.

use crate::math::tolerance::{SWEPT_AABB_PADDING, TURNING_GAP};
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::{DMotion, Placed};

/// A mover's AABB at the start of its move, and the move.
#[derive(Clone, Copy)]
pub struct SweptAabb {
    pub aabb: Aabb,
    pub by: DVec2,
}

impl SweptAabb {
    #[inline]
    pub fn still(aabb: Aabb) -> Self {
        Self { aabb, by: DVec2::ZERO }
    }

    #[inline]
    pub fn of(mover: &Placed<'_>, DMotion { by, turn }: DMotion) -> Self {
        let reach = mover.reach();
        let aabb = match turn {
            0.0 => mover.aabb().grown(SWEPT_AABB_PADDING * (reach + by.largest())),
            _ => Aabb::around(mover.origin(), reach + turning_margin(reach, by, turn)),
        };
        Self { aabb, by }
    }
}

/// A bound on one shape's share of the gap at which a turning sweep reports a hit, in world units.
/// The factor 1.5 is above √2, so that term bounds the length of the move.
#[inline]
pub fn turning_margin(reach: f64, by: DVec2, turn: f64) -> f64 {
    TURNING_GAP * (reach * (1.0 + turn.abs()) + 1.5 * by.largest())
}

//! The moving box by which a query finds the shapes in its way.

use crate::math::tolerance::{SWEPT_AABB_PADDING, TURNING_GAP};
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::{DMotion, Placed};

/// A box that holds a mover, and its move.
#[derive(Clone, Copy)]
pub struct SweptAabb {
    pub bounds: Aabb,
    pub by: DVec2,
}

impl SweptAabb {
    #[inline]
    pub fn still(bounds: Aabb) -> Self {
        Self { bounds, by: DVec2::ZERO }
    }

    #[inline]
    pub fn of(mover: &Placed<'_>, DMotion { by, turn }: DMotion) -> Self {
        let bounds = match turn {
            0.0 => mover.bounds().grown(SWEPT_AABB_PADDING * (mover.reach() + by.largest())),
            _ => Aabb::around(
                mover.origin(),
                mover.reach() + turning_margin(mover.reach(), by, turn),
            ),
        };
        Self { bounds, by }
    }
}

/// More than the gap at which a turning sweep may report a hit, for one shape's share of ε.
#[inline]
pub fn turning_margin(reach: f64, by: DVec2, turn: f64) -> f64 {
    TURNING_GAP * (reach * (1.0 + turn.abs()) + 1.5 * by.largest())
}

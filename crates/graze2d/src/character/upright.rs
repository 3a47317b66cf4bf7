//! What an up direction adds to a surface: whether it is a floor, and how it turns a move.

use super::Slide;
use crate::math::tolerance::SLOPE_ROUNDING;
use crate::math::{DVec2, Ordered};

#[derive(Clone, Copy)]
pub struct Upright {
    pub up: DVec2,
    /// The least dot product of a floor's normal with `up`: the cosine of the steepest slope.
    min_floor_cos: f64,
}

impl Upright {
    pub fn new(slide: &Slide<'_>) -> Option<Self> {
        let up = slide.up?.to_f64().unit();
        Some(Self { up, min_floor_cos: DVec2::polar(slide.max_slope.into()).x - SLOPE_ROUNDING })
    }

    pub fn is_floor(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.min_floor_cos && normal.dot(self.up) > 0.0
    }

    /// The part of `vector` that is perpendicular to `up`.
    pub fn across(&self, vector: DVec2) -> DVec2 {
        vector - self.up * vector.dot(self.up)
    }

    /// `vector`, rising by no more than `rise`.
    pub fn capped(&self, vector: DVec2, rise: f64) -> DVec2 {
        vector - self.up * (vector.dot(self.up) - rise).at_least(0.0)
    }

    /// Turns the `wanted` move along a surface. On a floor it keeps its horizontal speed. A surface
    /// that is no floor but `supports` the mover is the corner of a ledge.
    pub fn redirect(&self, wanted: DVec2, normal: DVec2, supports: bool) -> DVec2 {
        let along = |by: DVec2| by - normal * by.dot(normal).at_most(0.0);
        let (across, rise) = (self.across(wanted), wanted.dot(self.up));
        if wanted.dot(normal) >= 0.0 {
            wanted
        } else if self.is_floor(normal) {
            across - self.up * (across.dot(normal) / normal.dot(self.up))
        } else if supports {
            along(across)
        } else if along(wanted).dot(self.up) > rise && normal.dot(self.up) > 0.0 {
            // Walking into a steep slope neither climbs it nor slows a fall.
            along(self.up * rise)
        } else {
            along(wanted)
        }
    }
}

//! The working state of one slide, which the sibling files share, and the rule by which a surface
//! redirects a character's move. Positions are `f64` until the slide ends.

use super::solids::Solids;
use super::{Slid, Slide};
use crate::math::tolerance::SLOPE_ROUNDING;
use crate::math::{DVec2, Ordered};

pub struct Slider<'a> {
    pub solids: Solids<'a>,
    pub slide: &'a Slide<'a>,
    /// `None` for a slide with no up direction.
    pub character: Option<Character>,
    /// The mover's current position.
    pub at: DVec2,
    /// ε for this slide, in world units. A shorter move counts as no move.
    pub epsilon: f64,
    /// The normals of the last two surfaces that the mover rests on, latest first; zero for none.
    pub resting: [DVec2; 2],
    pub out: &'a mut Slid,
}

#[derive(Clone, Copy)]
pub struct Character {
    pub up: DVec2,
    /// The least dot product of a floor's normal with `up`: the cosine of the steepest slope.
    pub min_floor_cos: f64,
    /// Whether the character started on a floor.
    pub grounded: bool,
    /// Whether it has met a floor during this slide.
    pub met_floor: bool,
    /// The height, along `up`, of the last contact point that supported the character.
    pub footing: f64,
}

impl Character {
    pub fn new(slide: &Slide<'_>) -> Option<Self> {
        let min_floor_cos = DVec2::polar(slide.max_slope.into()).x - SLOPE_ROUNDING;
        let up = slide.up?.to_f64().unit();
        Some(Self { up, min_floor_cos, grounded: false, met_floor: false, footing: f64::MIN })
    }

    pub fn is_floor(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.min_floor_cos
    }

    /// The part of `vector` that is perpendicular to `up`.
    pub fn across(&self, vector: DVec2) -> DVec2 {
        vector - self.up * vector.dot(self.up)
    }

    /// Turns the `wanted` move along a surface. On a floor it keeps its horizontal speed.
    pub fn redirect(&self, wanted: DVec2, normal: DVec2, is_ledge: bool) -> DVec2 {
        let along = |by: DVec2| by - normal * by.dot(normal).at_most(0.0);
        let (across, rise) = (self.across(wanted), wanted.dot(self.up));
        if wanted.dot(normal) >= 0.0 {
            wanted
        } else if self.is_floor(normal) {
            across - self.up * (across.dot(normal) / normal.dot(self.up))
        } else if is_ledge {
            along(across)
        } else if along(wanted).dot(self.up) > rise && normal.dot(self.up) > 0.0 {
            // Walking into a steep slope neither climbs it nor slows a fall.
            along(self.up * rise)
        } else {
            along(wanted)
        }
    }
}

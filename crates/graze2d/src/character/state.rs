//! The state of a slide while it is being worked out.

use super::solids::Solids;
use super::{Slid, Slide};
use crate::math::tolerance::SLOPE_ROUNDING;
use crate::math::{DVec2, Ordered};

pub struct Slider<'a> {
    pub solids: Solids<'a>,
    pub slide: &'a Slide<'a>,
    pub character: Option<Character>,
    pub at: DVec2,
    /// A length below which the mover has not moved.
    pub tiny: f64,
    /// The normals of the last two surfaces that it is resting on; zero for none.
    pub resting: [DVec2; 2],
    pub out: &'a mut Slid,
}

#[derive(Clone, Copy)]
pub struct Character {
    pub up: DVec2,
    /// The least share of up in a floor's normal.
    pub level: f64,
    /// Whether it started on a floor, and whether it has met one since.
    pub grounded: bool,
    pub met_floor: bool,
    /// The height of the last point that held it up.
    pub footing: f64,
}

impl Character {
    pub fn new(slide: &Slide<'_>) -> Option<Self> {
        let level = DVec2::polar(slide.max_slope.into()).x - SLOPE_ROUNDING;
        slide.up.map(|up| Self {
            up: up.to_f64().unit(),
            level,
            grounded: false,
            met_floor: false,
            footing: f64::MIN,
        })
    }

    pub fn is_floor(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.level
    }

    pub fn across(&self, vector: DVec2) -> DVec2 {
        vector - self.up * vector.dot(self.up)
    }

    /// The move along a surface.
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

//! Ghost collisions. Bodies that abut are out of line by the rounding of their positions, so a
//! corner may jut out by less than the rest gap, and such a *ghost corner* must not catch a slide.
//! Given a stop, short casts from just beside the mover tell whether it is one, and how to pass it.

use super::solids::{Solids, Stop};
use super::state::Slider;
use crate::math::tolerance::{
    GHOST_CORNER, GHOST_CORNER_SPACINGS, GRAZING, IN_LINE, ROUND_A_CORNER, SAME_PLANE,
};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::blocking_sweep::f32_spacing;

/// How to get past a ghost corner.
pub enum GhostCorner {
    /// By this step to the side.
    Aside(DVec2),
    /// By first turning along the surface that it juts from.
    Floor(Stop),
}

impl Slider<'_> {
    /// The way past `stop`, if it is only a ghost corner. `leg` is the move still to make.
    pub fn ghost_corner(&self, stop: &Stop, leg: DVec2) -> Option<GhostCorner> {
        let (heading, normal) = (leg.unit(), stop.toi.normal);
        let on_tile_face = stop.hit.cell.is_some() && !stop.toi.at_corner;
        if on_tile_face || leg.length() <= self.epsilon || normal.dot(heading) > -GRAZING {
            return None;
        }
        let size = (GHOST_CORNER * self.solids.rest_gap)
            .at_least(GHOST_CORNER_SPACINGS * f32_spacing(self.at));
        // Look far enough ahead that a real surface is hit again, even at a grazing angle.
        let ahead = heading * (2.0 * size / GRAZING);
        let next_stop = |aside: DVec2| self.solids.first_stop(self.at + aside, ahead, 0.0);
        let is_same_part = |next: &Stop| {
            (next.hit.body, next.hit.cell, next.hit.part)
                == (stop.hit.body, stop.hit.cell, stop.hit.part)
        };
        let is_past = |next: &Stop| {
            let is_same_plane = next.toi.normal.dot(normal) >= SAME_PLANE
                && normal.dot(next.toi.point - stop.toi.point).abs() <= 2.0 * size;
            next.toi.t > 2.0 * GRAZING && !is_same_plane && !is_same_part(next)
        };

        let sidesteps = [size, -size].map(|size| heading.left() * size);
        for aside in sidesteps.into_iter().filter(|aside| aside.dot(normal) > -GRAZING * size) {
            match next_stop(aside).filter(|next| !is_past(next)) {
                None if self.solids.first_stop(self.at, aside, 0.0).is_none() => {
                    // Take the smallest sidestep that passes, so that the mover stays on its line.
                    let passes = |&less: &DVec2| next_stop(less).as_ref().is_none_or(is_past);
                    let less = [aside * (1.0 / 64.0), aside * 0.125].into_iter().find(passes);
                    return Some(GhostCorner::Aside(less.unwrap_or(aside)));
                }
                // The cast hit another face of the same part. The corner is a ghost if a
                // neighbouring body's surface is in line with that face.
                Some(next)
                    if self.solids.except.is_none()
                        && is_same_part(&next)
                        && next.toi.normal.dot(normal) < ROUND_A_CORNER =>
                {
                    let (up, except) = (next.toi.normal, Some(stop.hit.body.slot));
                    let others = Solids { except, ..self.solids };
                    let floor = others.first_stop(self.at, up * -size, 0.0);
                    if let Some(floor) = floor.filter(|floor| floor.toi.normal.dot(up) > IN_LINE) {
                        return Some(GhostCorner::Floor(floor));
                    }
                }
                _ => {}
            }
        }
        None
    }
}

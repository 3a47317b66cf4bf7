//! Corners that jut out by less than the rest gap: bodies that abut are out of line by the rounding
//! of their positions, and that must not catch a slide.

use super::solids::{Solids, Stop};
use super::state::Slider;
use crate::math::tolerance::{GRAZING, IN_LINE, ROUND_A_CORNER, SAME_PLANE};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::blocking_sweep::spacing;

/// How to get past such a corner.
pub enum GhostCorner {
    /// By this step to the side.
    Aside(DVec2),
    /// By first turning along the surface that it juts from.
    Floor(Stop),
}

impl Slider<'_> {
    /// The way past a stop with `leg` still to go, if it is only a lip.
    pub fn ghost_corner(&self, stop: &Stop, leg: DVec2) -> Option<GhostCorner> {
        let (heading, normal) = (leg.unit(), stop.toi.normal);
        let in_line = stop.hit.cell.is_some() && !stop.toi.at_corner;
        if in_line || leg.length() <= self.tiny || normal.dot(heading) > -GRAZING {
            return None;
        }
        let size = (0.4 * self.solids.rest).at_least(1.5 * spacing(self.at));
        // So far ahead that a surface which goes on is met again.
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

        let ways = [size, -size].map(|size| heading.left() * size);
        for aside in ways.into_iter().filter(|aside| aside.dot(normal) > -GRAZING * size) {
            match next_stop(aside).filter(|next| !is_past(next)) {
                None if self.solids.first_stop(self.at, aside, 0.0).is_none() => {
                    // As little as will do, so that the mover stays on its line.
                    let passes = |&less: &DVec2| next_stop(less).as_ref().is_none_or(is_past);
                    let less = [aside * (1.0 / 64.0), aside * 0.125].into_iter().find(passes);
                    return Some(GhostCorner::Aside(less.unwrap_or(aside)));
                }
                // Round the corner is another side. It is a lip if a neighbour is in line with that.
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

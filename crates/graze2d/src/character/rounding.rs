//! The end of a slide: rounds the `f64` position to an `f32` one that penetrates no solid.
//! It tries the four `f32` neighbours, then points just clear of the surfaces, then earlier corners
//! of the path, and last rings around the start. If none is free, the mover is stuck.

use super::solids::Select;
use super::state::Slider;
use crate::bodies::Waypoint;
use crate::limits;
use crate::math::tolerance::SLIDE_NOISE;
use crate::math::{DVec2, Ordered, Vec2};
use crate::narrow_phase::blocking_sweep::f32_spacing;
use crate::narrow_phase::general::shape_pair::Skin;
use core::{f64::consts::PI, iter::successors};

impl Slider<'_> {
    /// Sets the final position, and ends the path there. Returns that position if it was found only
    /// by searching around `start`, in which case the slide should be run again from there.
    pub fn finish(&mut self, start: DVec2) -> Option<Vec2> {
        let wrap = self.solids.context.bodies.wrap();
        let bound = DVec2::splat(if wrap.is_on() { f64::MAX } else { limits::COORDINATE.into() });
        let denoise =
            |start: f64, end: f64| if (end - start).abs() <= self.noise() { start } else { end };
        let end = DVec2::new(denoise(start.x, self.at.x), denoise(start.y, self.at.y));
        let end = end.at_most(bound).at_least(-bound);
        // Rounding happens where the position is stored, which is within a wrapped world's span.
        let offset = wrap.nearest_periods(end - wrap.wrap_f64(end).to_f64());

        // The corners before the mover came to its end, where it may have waited.
        let path = &self.out.waypoints;
        let waits = path[1..].iter().rev().take_while(|at| at.position == self.at.to_f32());
        let last = path.len() - waits.count();
        let back = (path[last - 1].position.to_f64() - end).unit();
        let mut rounded = self.rounded(end - offset, back);
        // Characters may overlap, so one that leaves no room is no reason to go far.
        if rounded.is_none_or(|at| (at.to_f64() + offset - end).length() > self.solids.rest_gap) {
            self.solids.select = Select::NoCharacters;
            rounded = self.rounded(end - offset, back);
        }
        let path = &self.out.waypoints;
        let retreat = || {
            // The earlier corners are free only if no surface has moved the mover from them.
            if self.has_met_motion {
                return Some((last, self.squeezed(end - offset)));
            }
            let corners = if self.is_thin(end) { 1 } else { last };
            (0..corners).rev().find_map(|corner| {
                Some((corner + 1, self.free_near(path[corner].position.to_f64() - offset)?))
            })
        };
        let found = rounded.map(|end| (last, end)).or_else(retreat);
        let elsewhere = found.is_none().then(|| self.free_around(start - offset)).flatten();
        let found = found.or(elsewhere.map(|end| (0, end)));
        self.out.stuck |= found.is_none();
        let (kept, end) = found.unwrap_or((0, (start - offset).to_f32()));

        let (out, position) = (&mut *self.out, (end.to_f64() + offset).to_f32());
        // The rounding of a mover that made no move is a part of its freeing.
        let kept = if last == 1 && self.at == self.start { 0 } else { kept };
        let arrival = out.waypoints.get(kept).map_or(1.0, |corner| corner.t);
        out.waypoints.truncate(kept);
        [arrival, 1.0].into_iter().for_each(|t| out.extend_path(Waypoint { t, position }));
        out.path.clear();
        out.path.extend(out.waypoints.iter().map(|corner| corner.position));
        out.path.dedup();
        out.position = wrap.wrap(end);
        elsewhere.map(|_| out.position)
    }

    /// A direction away from all that the mover rests on.
    fn away(&self) -> DVec2 {
        self.resting[0] + self.resting[1]
    }

    /// The distance below which two positions differ only by `f64` rounding.
    fn noise(&self) -> f64 {
        SLIDE_NOISE * self.epsilon
    }

    /// Whether rounding could take the mover, or a part of it, right through a line.
    fn is_thin(&self, at: DVec2) -> bool {
        let (mover, width) = (&self.solids.mover, 2.0 * f32_spacing(at));
        let mut unfilled = mover.compiled.parts.iter().filter(|part| !part.filled);
        mover.reach() < 2.0 * width
            || unfilled.any(|part| f64::from(part.radius) * mover.scale < width)
    }

    /// Whether the mover can go straight from `from` to `to`.
    fn reaches(&self, from: DVec2, to: DVec2) -> bool {
        self.solids.is_clear(from, to - from)
    }

    /// A free position close to `end`. The mover came from the direction `back`.
    fn rounded(&self, end: DVec2, back: DVec2) -> Option<Vec2> {
        if end.to_f32().to_f64() == end {
            return Some(end.to_f32());
        } else if self.out.stuck {
            return self.free_near(end).or_else(|| Some(self.squeezed(end)));
        }
        // A move that nothing blocks may still end within a skin's depth of a solid.
        let freed = || {
            let gap = self.solids.rest_gap;
            let by = self.solids.way_out(end, gap, gap, &|_| true)?;
            let is_safe = by != DVec2::ZERO && (!self.is_thin(end) || self.reaches(end, end + by));
            is_safe.then(|| self.free_near(end + by))?
        };
        // The tip of a wedge may have no free position.
        let out_of_wedge = || {
            let directions = [self.away().unit(), back];
            let distances = (0..12).map(|doubling| f32_spacing(end) * f64::from(1 << doubling));
            let mut points = distances
                .flat_map(|distance| directions.map(|direction| end + direction * distance));
            points.find_map(|point| self.free_near(point).filter(|_| self.reaches(end, point)))
        };
        // A mover that has been stopped dead is not rounded past what stopped it, if it need not be.
        let is_held = self.upright.is_none() && self.next == DVec2::ZERO;
        let near = self.free_near(end);
        let before =
            || out_of_wedge().filter(|at| (at.to_f64() - end).length() <= self.solids.rest_gap);
        match near {
            Some(at) if is_held && !self.reaches(end, at.to_f64()) => before().or(near),
            _ => near.or_else(freed).or_else(out_of_wedge),
        }
    }

    /// Searches growing rings around `start` for a free position. It is for a mover that was freed
    /// into a gap too tight to hold an `f32` position.
    fn free_around(&self, start: DVec2) -> Option<Vec2> {
        let smallest = f32_spacing(start).at_least(self.solids.rest_gap);
        let radii = successors(Some(smallest), |radius| Some(radius * 1.125));
        let ring = |radius: f64| {
            (0..32).map(move |direction| {
                start + DVec2::polar(PI / 16.0 * f64::from(direction)) * radius
            })
        };
        let radii = radii.take(96).take_while(|&radius| radius <= self.slide.max_recovery.into());
        let anchor = self.anchor(start);
        let mut places = radii.flat_map(ring).filter_map(|point| self.free_near(point));
        places.find(|place| self.is_in_sight(anchor, place.to_f64() - start))
    }

    /// The position of a mover that has no free one near. It is in what moves rather than in what
    /// stays, since what moves may go away again.
    fn squeezed(&self, point: DVec2) -> Vec2 {
        let still = self.solids.selecting(Select::Abutting(DVec2::ZERO, false));
        let mut corners = self.corners(point).into_iter();
        corners
            .find(|corner| !still.is_penetrating(corner.to_f64(), Skin::PUSH))
            .unwrap_or(point.to_f32())
    }

    /// A free one of the four `f32` positions around `point`.
    fn free_near(&self, point: DVec2) -> Option<Vec2> {
        self.corners(point).into_iter().find(|corner| {
            !self.solids.is_penetrating(corner.to_f64(), Skin::PUSH)
                && (!self.is_thin(point) || self.reaches(point, corner.to_f64()))
        })
    }

    /// The four `f32` positions around `point`, first those away from the surfaces that the mover
    /// rests on.
    fn corners(&self, point: DVec2) -> [Vec2; 4] {
        let options = |value: f64, clear: f64| {
            let nearest = value as f32;
            let error = f64::from(nearest) - value;
            let other = if error > 0.0 { nearest.next_down() } else { nearest.next_up() };
            let rounds_inward = error.abs() > self.noise() && error * clear < 0.0;
            if rounds_inward { [other, nearest] } else { [nearest, other] }
        };
        let (xs, ys) = (options(point.x, self.away().x), options(point.y, self.away().y));
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| Vec2::new(xs[x], ys[y]))
    }
}

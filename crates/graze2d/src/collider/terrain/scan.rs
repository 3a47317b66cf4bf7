//! Scan conversion of a shape, at rest or swept: a placed shape goes in, and its crossings with the
//! lattice come out.
//!
//! A part is its rings, a disc at each vertex and a band along each edge. A sweep adds the
//! quadrilateral that each edge passes over. Coordinates here are in samples. A line belongs to a
//! polygon that starts on it but not to one that ends on it, so polygons that abut leave no gap.

use super::lattice::{CLEARANCE, Lattice, UNIT};
use super::spans::{Crossings, Spans};
use crate::error::Result;
use crate::math::tolerance::{F64_ROUNDING, terrain};
use crate::math::{Affine, DCircle, DVec2, Ordered, floor, sqrt};
use crate::narrow_phase::{DMotion, Placed};
use alloc::vec::Vec;
use core::ops::Range;

/// A point as its coordinates along an axis and across it.
#[inline(always)]
fn seen_along(axis: usize, point: DVec2) -> DVec2 {
    if axis == 0 { point } else { DVec2::new(point.y, point.x) }
}

/// Where an edge crosses a line. It does not depend on which end comes first.
#[inline(always)]
fn crossing(a: DVec2, b: DVec2, line: f64) -> f64 {
    let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
    a.x + (b.x - a.x) * ((line - a.y) / (b.y - a.y))
}

/// Half the chord of a circle at a height above its centre.
#[inline(always)]
fn half_chord(radius: f64, rise: f64) -> f64 {
    sqrt(((radius - rise) * (radius + rise)).at_least(0.0))
}

/// A disc's radius, less a hair. With round numbers it would often just touch a sample, and leave a
/// speck there whose edges face any way.
fn inset(radius: f64) -> f64 {
    (radius - f64::from(CLEARANCE) / f64::from(UNIT)).at_least(0.0)
}

impl Spans {
    /// A crater, whose crossings need not be sorted or united; `None` if it is near a border.
    pub fn of_disc(DCircle { center, radius }: DCircle, lattice: Lattice) -> Option<Self> {
        let radius = inset(radius);
        let ends = [center.x, center.y].map(|at| [at - radius, at + radius]);
        let is_inner = |axis: usize| ends[axis][0] > 1.0 && ends[axis][1] < lattice.0[axis].into();
        // A place is positive, and so has its whole part in the low bits of its sum with 2⁵².
        let place = |at: f64| (at * f64::from(UNIT) + (1u64 << 52) as f64).to_bits() as i32;
        let lines = |axis: usize| {
            let ([low, high], DVec2 { x, y }) = (ends[1 - axis], seen_along(axis, center));
            let (first, end) = (low as i32 + 1, -floor(-high) as i32);
            let runs = (first..end).map(|line| half_chord(radius, f64::from(line) - y));
            (first, Vec::from_iter(runs.map(|run| [place(x - run), place(x + run)])))
        };
        (is_inner(0) && is_inner(1))
            .then(|| Self::convex([0, 1].map(lines), ends.map(|ends| ends.map(place))))
    }
}

impl Crossings {
    /// Adds all that a shape passes over. Its frame, its scale and its move are in samples.
    pub fn add_shape(&mut self, shape: &Placed<'_>, DMotion { by, turn }: DMotion) -> Result<()> {
        let step = sqrt(8.0 * terrain::SWEEP_SAG / shape.reach()).at_most(terrain::SWEEP_ANGLE);
        let is_still = by == DVec2::ZERO && turn == 0.0;
        let slices = if is_still { 0 } else { (turn.abs() / step).at_most(1e9) as u32 + 1 };
        let frame_at = |slice: u32| {
            let t = f64::from(slice) / f64::from(slices);
            let frame =
                if turn == 0.0 { shape.frame } else { shape.frame.turned(DVec2::polar(turn * t)) };
            Affine { origin: shape.origin() + by * t, ..frame }
        };
        let parts = shape.compiled.parts.iter().enumerate();
        for (_, part) in parts.filter(|(index, _)| !shape.is_disabled(*index)) {
            let radius = f64::from(part.radius) * shape.scale;
            let edges = || shape.compiled.edges_of(part).map(|(a, b)| [a.to_f64(), b.to_f64()]);
            for edge in edges() {
                let [a, b] = edge.map(|end| shape.frame.point(end));
                if part.filled {
                    self.add_edge(if shape.frame.determinant() > 0.0 { [a, b] } else { [b, a] })?;
                }
                self.add_rim([a, b], radius)?;
            }
            let mut from = shape.frame;
            for to in (1..=slices).map(frame_at) {
                for edge in edges() {
                    let [[a, b], [c, d]] = [from, to].map(|frame| edge.map(|end| frame.point(end)));
                    self.add_rim([c, d], radius)?;
                    self.add_band([a, c], radius)?;
                    if a != b {
                        self.add_quadrilateral([a, b, d, c])?;
                    }
                }
                from = to;
            }
        }
        Ok(())
    }

    /// The disc at the start of an edge, and the band along it.
    fn add_rim(&mut self, edge @ [center, _]: [DVec2; 2], radius: f64) -> Result<()> {
        for axis in 0..2 {
            let (DVec2 { x, y }, radius) = (seen_along(axis, center), inset(radius));
            for line in self.lines(axis, [y - radius, y + radius], 2)? {
                let run = half_chord(radius, self.position(axis, line) - y);
                self.add_at(axis, line, x - run, false);
                self.add_at(axis, line, x + run, true);
            }
        }
        self.add_band(edge, radius)
    }

    fn add_band(&mut self, [a, b]: [DVec2; 2], radius: f64) -> Result<()> {
        if radius == 0.0 || a == b {
            return Ok(());
        }
        let side = (b - a).unit().left() * radius;
        self.add_quadrilateral([a - side, b - side, b + side, a + side])
    }

    /// An edge of a ring, with the solid on its left.
    fn add_edge(&mut self, edge: [DVec2; 2]) -> Result<()> {
        for axis in 0..2 {
            let [a, b] = edge.map(|end| seen_along(axis, end));
            for line in self.lines(axis, [a.y.at_most(b.y), a.y.at_least(b.y)], 1)? {
                let at = crossing(a, b, self.position(axis, line));
                self.add_at(axis, line, at, (a.y < b.y) == (axis == 0));
            }
        }
        Ok(())
    }

    /// Fills by the even-odd rule, since an edge that turns about a point of its own sweeps a bow tie.
    pub fn add_quadrilateral(&mut self, corners: [DVec2; 4]) -> Result<()> {
        for axis in 0..2 {
            let corners = corners.map(|corner| seen_along(axis, corner));
            let ends = corners.iter().fold([f64::MAX, f64::MIN], |[low, high], corner| {
                [low.at_most(corner.y), high.at_least(corner.y)]
            });
            for line in self.lines(axis, ends, 2)? {
                let (y, mut xs, mut count) = (self.position(axis, line), [0.0; 4], 0);
                for (a, b) in
                    [(0, 1), (1, 2), (2, 3), (3, 0)].map(|(a, b)| (corners[a], corners[b]))
                {
                    if (a.y <= y) != (b.y <= y) {
                        (xs[count], count) = (crossing(a, b, y), count + 1);
                    }
                }
                for index in 0..count {
                    let lower = (0..count).filter(|&other| (xs[other], other) < (xs[index], index));
                    self.add_at(axis, line, xs[index], lower.count() % 2 == 1);
                }
            }
        }
        Ok(())
    }

    /// Where a line along an axis lies. One on a border is just inside it.
    #[inline(always)]
    fn position(&self, axis: usize, line: i32) -> f64 {
        let far = f64::from(self.lattice.last(1 - axis)) - 0.5;
        f64::from(line).at_least(0.5 + F64_ROUNDING).at_most(far - F64_ROUNDING)
    }

    /// The lines from `low` up to, but without, `high`. It makes room for some crossings on `each`.
    fn lines(&mut self, axis: usize, ends: [f64; 2], each: usize) -> Result<Range<i32>> {
        let last = self.lattice.last(1 - axis);
        let [start, end] = ends.map(|at| match at {
            _ if at <= self.position(axis, 0) => 0,
            _ if at > self.position(axis, last) => last + 1,
            _ => -floor(-at) as i32,
        });
        self.reserve(axis, (end - start) as usize * each)?;
        Ok(start..end)
    }

    #[inline(always)]
    fn add_at(&mut self, axis: usize, line: i32, at: f64, leaves: bool) {
        self.add(axis, line, (at * f64::from(UNIT) + 0.5) as i32, leaves);
    }
}

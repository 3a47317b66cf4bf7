//! Scores an outline against the sprite, edge by edge. By Green's theorem an area is a sum over its
//! edges, so an edit is scored by visiting only the edges that it changes.

use std::ops::{Add, Sub};

use super::{corridor::Corridor, memo::Memo, sample_counter::SampleCounter};
use crate::{
    Bound,
    pixels::{Mirrors, SAMPLES, Sprite},
    rings::Segment,
};

/// What a sample on the wrong side of the corridor costs, in samples of mismatch.
const VIOLATION_WEIGHT: f64 = 4.0;

/// The terms of the score, summed over some edges and their mirror images.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Samples enclosed.
    pub area: i64,
    /// Solid samples enclosed.
    pub solid: i64,
    /// The sum of [`Corridor::share`].
    pub shares: i64,
    /// Vertices in the finished collider.
    pub vertices: i32,
}

impl Add for Tally {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            solid: self.solid + other.solid,
            shares: self.shares + other.shares,
            vertices: self.vertices + other.vertices,
        }
    }
}

impl Sub for Tally {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        let Self { area, solid, shares, vertices } = other;
        self + Self { area: -area, solid: -solid, shares: -shares, vertices: -vertices }
    }
}

/// What an outline is scored against: the sprite, its mirror lines and any goal.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub sprite: &'a Sprite<'a>,
    pub counter: &'a SampleCounter<'a>,
    pub memo: &'a Memo,
    pub mirrors: Mirrors,
    /// `None` when the search is for the best match within a budget of vertices.
    pub goal: Option<Goal<'a>>,
}

/// The match that an outline has to reach, and the corridor that it has to stay in.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub score: f64,
    pub corridor: &'a Corridor,
}

impl Target<'_> {
    pub fn union(&self, tally: Tally) -> i64 {
        tally.area + self.sprite.sums.solid_samples() - tally.solid
    }

    /// Intersection over union. An outline that leaves the corridor scores less, and always below
    /// the goal.
    pub fn score(&self, tally: Tally) -> f64 {
        let (union, penalty) = (self.union(tally) as f64, self.penalty(tally));
        let score = tally.solid as f64 / union;
        match self.goal {
            Some(goal) if penalty > 0.0 => score.min(goal.score) * union / (union + penalty),
            _ => score,
        }
    }

    /// The cost of leaving the corridor, in samples of mismatch.
    pub fn penalty(&self, tally: Tally) -> f64 {
        self.goal
            .map_or(0.0, |goal| VIOLATION_WEIGHT * goal.corridor.violation(tally.shares) as f64)
    }

    /// Whether the samples keep to the bound. If [`Self::is_clear`] also holds for each edge, whole
    /// pixels keep to it, since a pixel that no edge enters is all inside or all outside.
    pub fn keeps_bound(&self, tally: Tally) -> bool {
        let Tally { area, solid, .. } = tally;
        match self.sprite.bound {
            Bound::Free => area >= solid && solid > 0,
            Bound::Cover => area >= solid && solid == self.sprite.sums.solid_samples(),
            Bound::Inside => area == solid && solid > 0,
        }
    }

    pub fn tally(&self, segment: Segment) -> Tally {
        self.memo.get(segment, || Tally { shares: self.share(segment), ..self.coverage(segment) })
    }

    /// An edge's [`Tally::shares`].
    #[inline]
    pub fn share(&self, segment: Segment) -> i64 {
        let Some(goal) = self.goal.filter(|_| !self.mirrors.is_seam(segment)) else { return 0 };
        let of_image = |image: Mirrors| {
            let (share, work) = goal.corridor.share(image.reflect_edge(segment));
            self.sprite.effort.spend(work);
            share
        };
        self.mirrors.images().map(of_image).sum()
    }

    /// The rest of an edge's tally, which is enough to turn most edits down.
    #[inline]
    pub fn coverage(&self, segment: Segment) -> Tally {
        if self.mirrors.0 == [None; 2] {
            self.tally_one(segment)
        } else {
            self.tally_images(segment)
        }
    }

    fn tally_images(&self, segment @ [a, b]: Segment) -> Tally {
        if self.mirrors.is_seam(segment) {
            return Tally::default();
        }
        let images = self.mirrors.images().map(|image| self.tally_one(image.reflect_edge(segment)));
        let mut tally = images.fold(Tally::default(), Tally::add);
        // An edge that meets a mirror line at a right angle merges with its image into one edge.
        let square = |(axis, line): (usize, i32)| {
            a[1 - axis] == b[1 - axis] && (a[axis] == line || b[axis] == line)
        };
        if self.mirrors.lines().any(square) {
            tally.vertices /= 2;
        }
        tally
    }

    /// Counts the samples to the left of an edge. They are added if the edge
    /// runs down, and subtracted if it runs up.
    fn tally_one(&self, [a, b]: Segment) -> Tally {
        let (top, bottom, sign) = if a[1] <= b[1] { (a, b, 1) } else { (b, a, -1) };
        let [area, solid] = self.counter.left_of([top, bottom]);
        Tally { area: sign * area, solid: sign * solid, shares: 0, vertices: 1 }
    }

    /// Whether the edge and its images stay out of the pixels that the bound forbids.
    pub fn is_clear(&self, segment: Segment) -> bool {
        self.sprite.bound == Bound::Free
            || self.mirrors.is_seam(segment)
            || self.mirrors.images().all(|image| self.is_clear_one(image.reflect_edge(segment)))
    }

    fn is_clear_one(&self, [a, b]: Segment) -> bool {
        let (top, bottom) = if a[1] <= b[1] { (a, b) } else { (b, a) };
        let (dx, dy) = (i64::from(bottom[0] - top[0]), i64::from(bottom[1] - top[1]));
        self.sprite.effort.spend(2 * dy as usize + 8);
        // `x_at(y) / pixel` is the edge's x in pixels, as an exact fraction.
        let pixel = dy.max(1) * i64::from(SAMPLES);
        let x_at = |y: i32| i64::from(top[0]) * dy + i64::from(y - top[1]) * dx;
        (top[1].div_euclid(SAMPLES)..=(bottom[1] - 1).div_euclid(SAMPLES)).all(|y| {
            let (from, to) = if dy == 0 {
                (top[0].into(), bottom[0].into())
            } else {
                (x_at(top[1].max(y * SAMPLES)), x_at(bottom[1].min((y + 1) * SAMPLES)))
            };
            let left = from.min(to).div_euclid(pixel) as i32;
            let right = (from.max(to) - 1).div_euclid(pixel) as i32 + 1;
            let solid = self.sprite.sums.row(y).solid_pixels(left, right);
            solid == if self.sprite.bound == Bound::Inside { right - left } else { 0 }
        })
    }
}

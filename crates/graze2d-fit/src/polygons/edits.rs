//! The moves of the polygon search: each proposes an [`Edit`] that moves, adds or removes vertices.
//! A proposal need not be valid, since [`Outline::allows`] checks it.

use arrayvec::ArrayVec;

use super::outline::{Edit, Id, Outline};
use crate::{
    Bound,
    pixels::{Aabb, Point, SAMPLES, round_to_i32},
    random::Random,
    rings::{Segment, edges, extent, orient2d},
};

type Vector = [f64; 2];

fn between(a: Point, b: Point) -> Vector {
    [f64::from(b[0] - a[0]), f64::from(b[1] - a[1])]
}

fn cross(a: Vector, b: Vector) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

fn along(from: Point, direction: Vector, amount: f64) -> Vector {
    [0, 1].map(|axis| f64::from(from[axis]) + direction[axis] * amount)
}

fn length(segment: Segment) -> f64 {
    extent(segment).into()
}

impl Outline<'_> {
    /// Replaces `count` edges from `first` on by a path through `via`.
    fn reroute(&self, first: Id, count: usize, via: &[Point]) -> Edit {
        let mut edit = Edit::default();
        let (mut id, mut from) = (first, self.segment(first)[0]);
        for _ in 0..count {
            edit.remove.push(id);
            id = self.next(id);
        }
        for &to in via.iter().chain([&self.segment(id)[0]]) {
            edit.add.push([std::mem::replace(&mut from, to), to]);
        }
        edit
    }

    /// Rounds `to` to quarter pixels, for a vertex that replaces the vertices `old`. The result is
    /// on the mirror lines that any of `old` is on, off the other lines, and no further from the
    /// sprite than a fit can need.
    fn snap(&self, to: Vector, old: &[Point]) -> Point {
        let bounds = self.target.sprite.bounds;
        let Aabb { min, max } = bounds.grown(bounds.longest_side() + 2 * SAMPLES);
        let mut point = [0, 1].map(|i| round_to_i32(to[i].max(min[i].into()).min(max[i].into())));
        for (axis, line) in self.target.mirrors.lines() {
            let on_line = old.iter().any(|old| old[axis] == line);
            point[axis] = if on_line { line } else { point[axis].min(line - 1) };
        }
        point
    }

    /// A random move of the vertex that ends edge `first`, and perhaps of the next one.
    pub fn move_vertex(&self, first: Id, random: &mut Random) -> Option<Edit> {
        let second = self.next(first);
        let ([a, b], [c, d]) = (self.segment(first), self.segment(self.next(second)));
        let step = random.scale(1.2, (length([a, b]) + length([b, c])) / 6.0);
        let slide = |from: Point, at: Point, by: f64| {
            self.snap(along(at, between(from, at), by / length([from, at])), &[at])
        };
        let [u, v] = [step * random.signed(), step * random.signed()];
        let forth = if u < 0.0 { -step } else { step };
        let (new_b, new_c) = match random.below(8) {
            0 => (self.snap(along(b, [u, v], 1.0), &[b]), c),
            1 | 2 => (slide(a, b, forth), c),
            3 | 4 => (slide(c, b, forth), c),
            _ => (slide(a, b, u), slide(d, c, v)),
        };
        if new_c == c {
            return (new_b != b).then(|| self.reroute(first, 2, &[new_b]));
        }
        let flips_triangle = a == d && (orient2d(a, b, c) > 0) != (orient2d(a, new_b, new_c) > 0);
        (!flips_triangle).then(|| self.reroute(first, 3, &[new_b, new_c]))
    }

    /// A random way to add vertices: a bend, a bump or a cut corner.
    pub fn add_vertices(&self, random: &mut Random) -> Edit {
        let id = self.pick(random);
        let [a, b] = self.segment(id);
        let [dx, dy] = between(a, b);
        let own = length([a, b]);
        let out = random.scale(1.0, 2.0 * own) * random.signed() / own;
        let beside = |t: f64, out: f64| {
            self.snap(along(a, [dx * t + dy * out, dy * t - dx * out], 1.0), &[])
        };
        let (s, t) = (random.unit(), random.unit());
        let next = self.next(id);
        let c = self.segment(next)[1];
        match random.below(4) {
            0 => self.reroute(id, 1, &[beside(s.min(t), out), beside(s.max(t), out)]),
            // Cuts the corner at `b`.
            1 => {
                let on = |far: Point, t: f64| self.snap(along(b, between(b, far), t * t), &[]);
                self.reroute(id, 2, &[on(a, s), on(c, t)])
            }
            _ => self.reroute(id, 1, &[beside(t, out)]),
        }
    }

    /// A random new triangle or rectangle: an island on solid pixels that the outline misses, or a
    /// hole on clear pixels that it encloses.
    pub fn add_ring(&self, random: &mut Random) -> Option<Edit> {
        let sprite = self.target.sprite;
        let is_hole = self.len() > 0 && random.one_in(2);
        let pixel = if is_hole {
            let Aabb { min, max } = sprite.bounds;
            [0, 1].map(|i| (min[i] + random.below((max[i] - min[i]) as usize) as i32) / SAMPLES)
        } else {
            sprite.sums.solid_pixel(random.below(sprite.sums.solid_pixels()))
        };
        let center = pixel.map(|v| v * SAMPLES + SAMPLES / 2);
        if sprite.mask.at(pixel) == is_hole || self.contains(center) != is_hole {
            return None;
        }
        // The smallest ring is the pixel or half of it, so some ring always fits.
        let [u, v] = sprite.bounds.size().map(|side| {
            let half = random.scale(1.0, f64::from(side) / 2.0).max(2.0);
            if random.one_in(2) { half } else { -half }
        });
        let corners = [[-u, -v], [u, -v], [u, v], [-u, v]].map(|to| along(center, to, 1.0));
        let mut ring = corners.map(|corner| self.snap(corner, &[]));
        let ring = &mut ring[..3 + random.below(2)];
        if (orient2d(ring[0], ring[1], ring[2]) < 0) != self.contains(ring[0]) {
            ring.reverse();
        }
        Some(Edit { remove: ArrayVec::new(), add: edges(ring).collect() })
    }

    /// The edges of the ring that has edge `id`, if that is a triangle or a quadrilateral.
    pub fn small_ring(&self, id: Id) -> Option<ArrayVec<Id, 4>> {
        let ring = [self.previous(id), id, self.next(id), self.next(self.next(id))];
        let last = (2..4).find(|&last| self.next(ring[last]) == ring[0])?;
        Some(ring[..=last].iter().copied().collect())
    }

    /// Offers the edits that remove edge `id`, its first vertex or its whole small ring.
    pub fn collapses(&self, id: Id, mut offer: impl FnMut(Edit)) {
        let (before, after) = (self.previous(id), self.next(id));
        let ([a, b], [c, d]) = (self.segment(before), self.segment(after));
        if let Some(remove) = self.small_ring(id) {
            offer(Edit { remove, add: ArrayVec::new() });
        }
        for (axis, line) in self.target.mirrors.lines() {
            // An edge that meets a mirror line at a right angle needs no vertex on the line.
            let foot = |mut of: Point| {
                of[axis] = line;
                of
            };
            match (b[axis] == line, c[axis] == line) {
                (true, false) if foot(c) != b => offer(self.reroute(before, 2, &[foot(c)])),
                (false, true) if foot(b) != c => offer(self.reroute(id, 2, &[foot(b)])),
                _ => {}
            }
        }
        if a == d {
            return;
        }
        offer(self.reroute(before, 2, &[]));
        let mut merge_at = |to: Vector| offer(self.reroute(before, 3, &[self.snap(to, &[b, c])]));
        let (ab, cd, ad) = (between(a, b), between(c, d), between(a, d));
        // Collapse the edge to where its two neighbours would meet. Under a bound, also try about a
        // sample further out, since the rounded point may break the bound.
        let reach = cross(between(a, c), cd) / cross(ab, cd);
        if reach.is_finite() && reach > 0.0 {
            let [x, y] = along(a, ab, reach);
            merge_at([x, y]);
            if self.target.sprite.bound != Bound::Free {
                let away = [0, 1].map(|i| ab[i] / length([a, b]) - cd[i] / length([c, d]));
                let size = away[0].abs().max(away[1].abs()).max(0.1);
                merge_at([x + away[0] / size, y + away[1] / size]);
            }
        }
        if self.target.sprite.bound == Bound::Free {
            // Collapse the edge to a point beside its middle, offset so that the area stays the
            // same.
            let middle = along(b, between(b, c), 0.5);
            let from_a = [0, 1].map(|i| middle[i] - f64::from(a[i]));
            let area = (orient2d(a, b, c) + orient2d(a, c, d)) as f64;
            let out = (area - cross(from_a, ad)) / (ad[0] * ad[0] + ad[1] * ad[1]);
            merge_at([middle[0] + ad[1] * out, middle[1] - ad[0] * out]);
        }
    }

    /// Offers the edits that save vertices by swapping ends with the nearest edge that runs
    /// opposite to `id`. Such a bridge joins two rings, opens a hole or cuts a neck.
    pub fn bridges(&self, id: Id, mut offer: impl FnMut(Edit)) {
        self.target.sprite.effort.spend(4 * self.slots());
        let [a, b] = self.segment(id);
        let own = [self.previous(id), id, self.next(id), self.next(self.next(id))];
        let gap = |&other: &Id| {
            let [c, d] = self.segment(other);
            extent([a, d]) + extent([c, b]) - extent([c, d])
        };
        let apart = |other: &Id| !own.contains(other) && !own.contains(&self.next(*other));
        let Some(other) = self.ids().filter(apart).min_by_key(gap) else { return };
        let (before, after) = (self.previous(id), self.next(other));
        let runs: [[&[Id]; 2]; 4] = [
            [&[before, id], &[other]],
            [&[id, self.next(id)], &[other]],
            [&[before, id], &[other, after]],
            [&[id, self.next(id)], &[other, after]],
        ];
        for [one, two] in runs {
            let ends = |run: &[Id]| (self.segment(run[0])[0], self.segment(run[run.len() - 1])[1]);
            let ((a, b), (c, d)) = (ends(one), ends(two));
            let remove = one.iter().chain(two).copied().collect();
            offer(Edit { remove, add: [[a, d], [c, b]].into_iter().collect() });
        }
    }
}

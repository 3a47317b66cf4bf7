//! A capsule in integer units. A circle is a capsule whose ends coincide.

use crate::pixels::{Aabb, Mirrors, Point};

/// Capsule units to a pixel. Ends and radii are whole units, so they print with at most two
/// decimals.
pub const UNITS: i32 = 20;

/// The points within `radius` of the segment between `ends`.
///
/// In a symmetric fit both ends are in the sector. If one is on a mirror line, that is the second,
/// and the capsule lies along the line or at a right angle to it: either way, it and its image are
/// one capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub ends: [Point; 2],
    pub radius: i32,
}

impl Capsule {
    pub fn circle(center: Point, radius: i32) -> Self {
        Self { ends: [center; 2], radius }
    }

    pub fn bounds(self) -> Aabb {
        Aabb::of(self.ends).grown(self.radius)
    }

    pub fn length(self) -> f64 {
        Self::circle(self.ends[0], 0).axis_distance(self.ends[1].map(f64::from))
    }

    /// The distance from a point to the segment between the ends.
    pub fn axis_distance(self, [x, y]: [f64; 2]) -> f64 {
        let [[ax, ay], [bx, by]] = self.ends.map(|end| end.map(f64::from));
        let ([x, y], [dx, dy]) = ([x - ax, y - ay], [bx - ax, by - ay]);
        let t = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
        let [x, y] = [x - t * dx, y - t * dy];
        (x * x + y * y).sqrt()
    }

    /// Whether an end of either is near enough to the other for the two to meet.
    pub fn touches(self, other: Self) -> bool {
        let reach = f64::from(self.radius + other.radius);
        let meets = |one: Self, other: Self| {
            other.ends.iter().any(|end| one.axis_distance(end.map(f64::from)) <= reach)
        };
        self.bounds().touches(other.bounds()) && (meets(self, other) || meets(other, self))
    }

    /// How many capsules this one becomes in the collider: 1, 2 or 4.
    pub fn copies(self, lines: Mirrors) -> u32 {
        1 << lines.lines().filter(|&(axis, line)| self.ends[1][axis] != line).count()
    }

    /// The nearest capsule that keeps to the mirror lines as `before` does: with its second end on
    /// the same lines, and off the others.
    pub fn constrained(self, before: Self, lines: Mirrors) -> Self {
        let [mut a, mut b] = self.ends;
        for (axis, line) in lines.lines() {
            if before.ends[1][axis] != line {
                (a[axis], b[axis]) = (a[axis].min(line - 1), b[axis].min(line - 1));
            } else {
                (a[axis], b[axis]) = (a[axis].min(line), line);
            }
        }
        for (axis, line) in lines.lines().filter(|&(axis, line)| b[axis] == line) {
            let is_circle = self.ends[0] == self.ends[1];
            if is_circle || line - a[axis] <= (a[1 - axis] - b[1 - axis]).abs() {
                a[axis] = line;
            } else {
                a[1 - axis] = b[1 - axis];
            }
        }
        Self { ends: [a, b], ..self }
    }

    /// The capsules that this one becomes in the collider, some of them more than once.
    pub fn unfolded(self, lines: Mirrors) -> impl Iterator<Item = Self> {
        let [a, mut b] = self.ends;
        for (axis, line) in lines.lines().filter(|&(axis, line)| self.ends[1][axis] == line) {
            b[axis] = 2 * line - a[axis];
        }
        lines.images().map(move |image| {
            let [a, b] = [a, b].map(|end| image.reflect(end));
            Self { ends: [a.min(b), a.max(b)], ..self }
        })
    }
}

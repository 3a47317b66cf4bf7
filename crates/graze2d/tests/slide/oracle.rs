//! Gaps and depths between convex pieces, in `f64` and by brute force.

use graze2d::{Part, Pose};

pub type Point = [f64; 2];

pub fn wide(point: impl Into<[f32; 2]>) -> Point {
    point.into().map(f64::from)
}

pub fn plus(a: Point, b: Point, times: f64) -> Point {
    [a[0] + b[0] * times, a[1] + b[1] * times]
}

pub fn minus(a: Point, b: Point) -> Point {
    plus(a, b, -1.0)
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}

fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// The distance between `f32` positions at a point.
pub fn spacing(point: Point) -> f64 {
    let largest = point[0].abs().max(point[1].abs()) as f32;
    f64::from(largest.next_up() - largest)
}

/// All that is within a radius of the hull of some points.
#[derive(Clone, Debug)]
pub struct Convex {
    points: Vec<Point>,
    radius: f64,
}

impl Convex {
    pub fn new(points: &[[f32; 2]], radius: f32) -> Self {
        Self { points: points.iter().copied().map(wide).collect(), radius: radius.into() }
    }

    pub fn rect([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> Self {
        Self::new(&[[left, bottom], [right, bottom], [right, top], [left, top]], 0.0)
    }

    pub fn part(&self) -> Part {
        let points: Vec<_> = self.points.iter().map(|point| point.map(|x| x as f32)).collect();
        match points[..] {
            [center] => Part::circle(center, self.radius as f32),
            [a, b] => Part::capsule(a, b, self.radius as f32),
            _ => Part::polygon(points).rounded(self.radius as f32),
        }
    }

    pub fn at(&self, pose: impl Into<Pose>) -> Self {
        let pose = pose.into();
        let (sin, cos) = f64::from(pose.angle()).sin_cos();
        let place = |&[x, y]: &Point| {
            let x = if pose.is_flipped() { -x } else { x };
            plus(wide(pose.position()), [x * cos - y * sin, x * sin + y * cos], 1.0)
        };
        Self { points: self.points.iter().map(place).collect(), ..*self }
    }

    /// Turned about the origin, and then moved.
    pub fn placed(&self, position: Point, angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        let place = |&[x, y]: &Point| plus(position, [x * cos - y * sin, x * sin + y * cos], 1.0);
        Self { points: self.points.iter().map(place).collect(), ..*self }
    }

    /// The middle of the bounds of some pieces.
    pub fn center(pieces: &[Self]) -> Point {
        [0, 1].map(|axis| {
            let ends = pieces.iter().flat_map(|piece| piece.span(axis));
            0.5 * (ends.clone().fold(f64::MAX, f64::min) + ends.fold(f64::MIN, f64::max))
        })
    }

    /// Mirrored about `middle` on each axis that is chosen.
    pub fn mirrored(&self, axes: [bool; 2], middle: f64) -> Self {
        let mirror = |point: &Point| {
            [0, 1].map(|i| if axes[i] { 2.0 * middle - point[i] } else { point[i] })
        };
        Self { points: self.points.iter().map(mirror).collect(), ..*self }
    }

    pub fn reach(&self) -> f64 {
        self.points.iter().copied().map(length).fold(0.0, f64::max) + self.radius
    }

    /// The angle of the normal where its round side, on a floor, meets a bump of this height.
    pub fn tilt_on(&self, bump: f64) -> f64 {
        if self.radius > 0.0 { (1.0 - bump / self.radius).acos() } else { 0.0 }
    }

    fn span(&self, axis: usize) -> [f64; 2] {
        let values = self.points.iter().map(|point| point[axis]);
        let (least, most) =
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        [least - self.radius, most + self.radius]
    }

    /// The positions at which `mover` overlaps this, with the hull's corners in order.
    fn grown_by(&self, mover: &Self) -> Self {
        let differences = |&a: &Point| mover.points.iter().map(move |&b| minus(a, b));
        let mut points: Vec<_> = self.points.iter().flat_map(differences).collect();
        points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let mut hull = Vec::new();
        for _ in ["lower", "upper"] {
            let mut chain = Vec::new();
            for &point in &points {
                while matches!(chain[..], [.., a, b] if cross(minus(b, a), minus(point, a)) <= 1e-7)
                {
                    chain.pop();
                }
                chain.push(point);
            }
            hull.extend(&chain[..chain.len().max(2) - 1]);
            points.reverse();
        }
        Self { points: hull, radius: self.radius + mover.radius }
    }

    /// Negative inside. The points must be the hull's corners in order.
    fn signed_distance(&self, point: Point) -> f64 {
        let (mut nearest, mut inside) = (f64::MAX, self.points.len() > 2);
        for (&a, &b) in self.points.iter().zip(self.points.iter().cycle().skip(1)) {
            let (along, from_a) = (minus(b, a), minus(point, a));
            let share = (dot(from_a, along) / dot(along, along).max(1e-30)).clamp(0.0, 1.0);
            nearest = nearest.min(length(plus(from_a, along, -share)));
            inside &= cross(along, from_a) > 0.0;
        }
        (if inside { -nearest } else { nearest }) - self.radius
    }
}

/// The positions that a mover cannot take.
pub struct Forbidden(Vec<(Convex, [[f64; 2]; 2])>);

impl Forbidden {
    /// Gaps wider than this are not measured.
    const FAR: f64 = 2.0;

    pub fn new(mover: &[Convex], solids: &[Convex]) -> Self {
        let grown = solids.iter().flat_map(|solid| mover.iter().map(|piece| solid.grown_by(piece)));
        Self(grown.map(|region| (region.clone(), [region.span(0), region.span(1)])).collect())
    }

    /// The gap to the nearest solid, or minus the greatest depth in one.
    pub fn gap(&self, at: Point) -> f64 {
        self.near(at, at).map(|region| region.signed_distance(at)).fold(Self::FAR, f64::min)
    }

    /// The least gap on a straight move. The signed distance to a convex set has one minimum.
    pub fn least_gap(&self, from: Point, to: Point) -> f64 {
        let least = |region: &Convex| {
            let gap = |t: f64| region.signed_distance(plus(from, minus(to, from), t));
            let (mut early, mut late) = (0.0, 1.0);
            for _ in 0..24 {
                let middle = 0.5 * (early + late);
                *(if gap(middle) < gap(middle + 1e-6) { &mut late } else { &mut early }) = middle;
            }
            gap(early)
        };
        self.near(from, to).map(least).fold(Self::FAR, f64::min)
    }

    fn near(&self, a: Point, b: Point) -> impl Iterator<Item = &Convex> {
        let meets = move |spans: &[[f64; 2]; 2], axis: usize| {
            let [least, most] = spans[axis];
            a[axis].max(b[axis]) > least - Self::FAR && a[axis].min(b[axis]) < most + Self::FAR
        };
        self.0
            .iter()
            .filter(move |(_, spans)| meets(spans, 0) && meets(spans, 1))
            .map(|near| &near.0)
    }
}

//! The bounding volumes of a shape, computed once.

use super::compiled::{BoundingCapsule, CompiledShape};
use super::rings::order;
use crate::math::tolerance::{ENCLOSING_CIRCLE_ERROR, INNER_CIRCLE_MARGIN};
use crate::math::{Circle, DCircle, DVec2, Ordered, Pose, Rect, Vec2, orientation, round_up, sqrt};
use alloc::vec::Vec;
use core::f64::consts::PI;

impl DCircle {
    /// The distance from `point` to the disc's far side.
    fn reach_from(&self, point: DVec2) -> f64 {
        (self.center - point).length() + self.radius
    }
}

/// Sets the mesh's bounding volumes from its hull.
pub fn measure(compiled: &mut CompiledShape) {
    let hull = &compiled.hull;
    let about = |center: DVec2| {
        let center = center.to_f32();
        Circle { center, radius: round_up(farthest(hull, center.to_f64()).1) }
    };
    let largest =
        |circle: &Circle| (circle.center.to_f64().largest() as f32).at_least(circle.radius);
    compiled.largest = hull.iter().map(largest).fold(0.0, f32::at_least);
    compiled.reach = about(DVec2::ZERO).radius;
    compiled.about_centroid = about(centroid(compiled));
    compiled.enclosing = about(enclosing_center(hull));
    compiled.bounding_capsule = bounding_capsule(hull, compiled.enclosing.center.to_f64());
    compiled.inner_radius = inner_radius(compiled) as f32;
}

/// The least rectangle around some circles of a posed shape, relative to its position.
#[inline]
pub fn extent_of(circles: impl Iterator<Item = Circle>, pose: &Pose) -> Rect {
    let (x, scale) = (pose.heading * pose.scale, pose.scale);
    let y = Vec2::new(-x.y, x.x);
    let x = if pose.flip { -x } else { x };
    // The two maxima and the two negated minima, which fit one vector.
    let (along_x, along_y) = ([x.x, x.y, -x.x, -x.y], [y.x, y.y, -y.x, -y.y]);
    let mut far = [f32::NEG_INFINITY; 4];
    for Circle { center, radius } in circles {
        far = core::array::from_fn(|side| {
            let reach = along_x[side] * center.x + along_y[side] * center.y + radius * scale;
            far[side].at_least(reach)
        });
    }
    Rect::new([-far[2], -far[3]], [far[0], far[1]])
}

/// The smallest circle around the centres of one part's hull.
pub fn enclosing(hull: &[Circle]) -> Circle {
    let center = enclosing_center(hull).to_f32();
    let distances = hull.iter().map(|circle| (circle.center.to_f64() - center.to_f64()).length());
    Circle { center, radius: round_up(distances.fold(0.0, f64::at_least)) }
}

/// The distance from the origin to the edges of a lone polygon that it is in, less a margin.
fn inner_radius(compiled: &CompiledShape) -> f64 {
    let [piece] = &compiled.parts[..] else { return 0.0 };
    let (mut nearest, mut inside) = (f64::INFINITY, false);
    for (a, b) in
        compiled.edges_of(piece).filter(|_| piece.filled).map(|(a, b)| (a.to_f64(), b.to_f64()))
    {
        let t = (-a.dot(b - a) / (b - a).squared()).at_least(0.0).at_most(1.0);
        nearest = nearest.at_most((a + (b - a) * t).squared());
        inside ^= (a.y > 0.0) != (b.y > 0.0) && (b.y > 0.0) == (a.cross(b) > 0.0);
    }
    if inside {
        (sqrt(nearest) - INNER_CIRCLE_MARGIN * f64::from(compiled.reach)).at_least(0.0)
    } else {
        0.0
    }
}

/// The corners of the convex hull of `points`, which it sorts.
pub fn convex_hull(points: &mut [[f32; 2]]) -> Vec<[f32; 2]> {
    points.sort_by(|&a, &b| order(a, b));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &*points {
            while matches!(hull[start..], [.., a, b] if orientation(a, b, point).is_le()) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// The disc that reaches farthest from `point`, and how far.
fn farthest(hull: &[Circle], point: DVec2) -> (DCircle, f64) {
    let reaches = hull.iter().map(DCircle::from).map(|disc| (disc, disc.reach_from(point)));
    let none = (DCircle { center: point, radius: 0.0 }, 0.0);
    reaches.fold(none, |best, next| if next.1 >= best.1 { next } else { best })
}

/// The mean of the parts' centroids, weighted by area; by length, or equally, if there is none.
fn centroid(compiled: &CompiledShape) -> DVec2 {
    #[derive(Clone, Copy, Default)]
    struct Mean(DVec2, f64);
    let add = |mean: &mut Mean, at: DVec2, weight: f64| {
        *mean = Mean(mean.0 + at * weight, mean.1 + weight)
    };

    let [mut areas, mut lengths, mut points] = [Mean::default(); 3];
    for piece in &compiled.parts {
        let (origin, radius) = (piece.core_aabb.min.to_f64(), f64::from(piece.radius));
        // The rounded corners add up to one disc, taken to be at the middle.
        add(&mut areas, piece.core_aabb.to_f64().center, PI * radius * radius);
        add(&mut points, origin, 1.0);
        for (a, b) in compiled.edges_of(piece).map(|(a, b)| (a.to_f64(), b.to_f64())) {
            let (middle, length) = ((a + b) * 0.5, (b - a).length());
            add(&mut lengths, middle, length);
            add(&mut areas, middle, length * radius * if piece.filled { 1.0 } else { 2.0 });
            if piece.filled {
                add(
                    &mut areas,
                    (origin + a + b) * (1.0 / 3.0),
                    (a - origin).cross(b - origin) * 0.5,
                );
            }
        }
    }
    let mean = [areas, lengths, points].into_iter().find(|mean| mean.1 > 0.0);
    mean.map_or(DVec2::ZERO, |Mean(sum, weight)| DVec2::new(sum.x / weight, sum.y / weight))
}

/// The centre of the smallest circle around the discs. At most three of them define it: each round
/// swaps the farthest outsider into those three, which makes the circle grow.
fn enclosing_center(hull: &[Circle]) -> DVec2 {
    let Some(mut circle) = hull.first().map(DCircle::from) else { return DVec2::ZERO };
    let mut basis = [circle; 3];
    for _ in 0..100 {
        let (outsider, reach) = farthest(hull, circle.center);
        if reach <= circle.radius * (1.0 + ENCLOSING_CIRCLE_ERROR) {
            break;
        }
        let all = [basis[0], basis[1], basis[2], outsider];
        circle.radius = f64::INFINITY;
        for [a, b] in [[0, 1], [1, 2], [2, 0]].map(|pair| pair.map(|index| all[index])) {
            let [first, second] = tangent_centers(outsider, a, b);
            for center in [center_of_two(outsider, a), first, second] {
                let radius =
                    all.iter().map(|disc| disc.reach_from(center)).fold(0.0, f64::at_least);
                if radius < circle.radius && (center.x + center.y).is_finite() {
                    circle = DCircle { center, radius };
                    basis = [outsider, a, b];
                }
            }
        }
    }
    circle.center
}

fn center_of_two(a: DCircle, b: DCircle) -> DVec2 {
    let apart = b.center - a.center;
    let along = (apart.length() + b.radius - a.radius) * 0.5;
    a.center + apart.unit() * along.at_least(0.0).at_most(apart.length())
}

/// The centres of the circles that touch three discs from outside; not finite if there are none.
fn tangent_centers(a: DCircle, b: DCircle, c: DCircle) -> [DVec2; 2] {
    // With `a` at the origin and shrunk to a point, the centre is `base + slope * radius`.
    let (u, v) = (b.center - a.center, c.center - a.center);
    let (p, q) = (b.radius - a.radius, c.radius - a.radius);
    let solve = |on_u: f64, on_v: f64| (u.left() * on_v - v.left() * on_u) * (1.0 / u.cross(v));
    let base = solve((u.squared() - p * p) * 0.5, (v.squared() - q * q) * 0.5);
    let slope = solve(p, q);
    let (square, linear) = (slope.squared() - 1.0, base.dot(slope));
    let root = -linear - sqrt(linear * linear - square * base.squared()).copysign(linear);
    [root / square, base.squared() / root].map(|radius| a.center + base + slope * radius)
}

/// A capsule around the shape, if that is at least eight times as long as it is wide.
fn bounding_capsule(hull: &[Circle], center: DVec2) -> Option<BoundingCapsule> {
    let start = farthest(hull, center).0.center;
    let end = farthest(hull, start).0.center;
    let (length, along) = ((end - start).length(), (end - start).unit());
    let nearest =
        |point: DVec2| start + along * along.dot(point - start).at_least(0.0).at_most(length);
    let widths = hull.iter().map(DCircle::from).map(|disc| disc.reach_from(nearest(disc.center)));
    let radius = widths.fold(0.0, f64::at_least);
    let ends = [start.to_f32(), end.to_f32()];
    (length > 16.0 * radius).then(|| BoundingCapsule { ends, radius: round_up(radius) })
}

//! Bounding volumes: the convex hull (Andrew's monotone chain), the smallest enclosing circle (by
//! pivoting on the farthest circle), the centroid, a bounding capsule and an inner circle.
//!
//! Most are computed from the shape's *hull*, a list of circles with the same convex hull as the
//! shape. Outer radii are rounded up and the inner one has a margin, so each is conservative.

use super::compiled::{BoundingCapsule, CompiledPart, CompiledShape};
use super::rings::sort;
use crate::math::tolerance::{ENCLOSING_CIRCLE_ERROR, INNER_CIRCLE_MARGIN};
use crate::math::{Circle, DCircle, DVec2, Ordered, Pose, Rect, Vec2, orientation, round_up, sqrt};
use alloc::vec::Vec;
use core::f64::consts::PI;

impl DCircle {
    /// The distance from `point` to the far side of the circle.
    fn reach_from(&self, point: DVec2) -> f64 {
        (self.center - point).length() + self.radius
    }
}

/// Sets the shape's bounding volumes from its hull and its edges.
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
    let parts = compiled.parts.iter().filter(|part| !(part.sensor && part.is_circle()));
    compiled.widest_part =
        parts.map(|part| 2.0 * (part.circle.radius + part.radius)).fold(0.0, f32::at_least);
    compiled.inner_radius = inner_radius(compiled) as f32;
}

/// Sets the bounding volumes that a shape needs to be hit, from its AABB alone.
pub fn measure_roughly(compiled: &mut CompiledShape) {
    let farthest = compiled.aabb.min.to_f64().abs().at_least(compiled.aabb.max.to_f64().abs());
    (compiled.largest, compiled.reach) = (farthest.largest() as f32, round_up(farthest.length()));
    compiled.enclosing = around(&compiled.aabb);
}

/// A circle around an AABB.
pub fn around(aabb: &Rect) -> Circle {
    let center = aabb.to_f64().center.to_f32();
    let half = (aabb.max.to_f64() - center.to_f64()).at_least(center.to_f64() - aabb.min.to_f64());
    Circle { center, radius: round_up(half.length()) }
}

/// The AABB of some circles of a posed shape, relative to the pose's position.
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

/// The distance from the origin to the nearest edge, less a margin, if the shape is one filled part
/// that contains the origin. Otherwise 0.
fn inner_radius(compiled: &CompiledShape) -> f64 {
    let [part @ CompiledPart { filled: true, .. }] = &compiled.parts[..] else { return 0.0 };
    let (mut nearest, mut inside) = (f64::INFINITY, false);
    for (a, b) in compiled.edges_of(part).map(|(a, b)| (a.to_f64(), b.to_f64())) {
        let t = (-a.dot(b - a) / (b - a).length_squared()).at_least(0.0).at_most(1.0);
        nearest = nearest.at_most((a + (b - a) * t).length_squared());
        inside ^= (a.y > 0.0) != (b.y > 0.0) && (b.y > 0.0) == (a.cross(b) > 0.0);
    }
    let margin = INNER_CIRCLE_MARGIN * f64::from(compiled.reach);
    if inside { (sqrt(nearest) - margin).at_least(0.0) } else { 0.0 }
}

/// The corners of the convex hull of `points`, which it sorts.
pub fn convex_hull(points: &mut [[f32; 2]]) -> Vec<[f32; 2]> {
    sort(points);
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

/// The circle that reaches farthest from `point`, and how far.
fn farthest(hull: &[Circle], point: DVec2) -> (DCircle, f64) {
    let reaches = hull.iter().map(DCircle::from).map(|circle| (circle, circle.reach_from(point)));
    let none = (DCircle { center: point, radius: 0.0 }, 0.0);
    reaches.fold(none, |best, next| if next.1 >= best.1 { next } else { best })
}

/// The mean of the parts' centroids, weighted by area. A shape with no area is weighted by length,
/// and one with no length counts its parts equally.
fn centroid(compiled: &CompiledShape) -> DVec2 {
    // Each mean is a weighted sum of points, and the sum of the weights.
    let add = |(sum, total): &mut (DVec2, f64), at: DVec2, weight: f64| {
        *sum += at * weight;
        *total += weight;
    };
    let [mut areas, mut lengths, mut points] = [(DVec2::ZERO, 0.0); 3];
    for part in &compiled.parts {
        let (origin, radius) = (part.core_aabb.min.to_f64(), f64::from(part.radius));
        // The rounded corners add up to one circle, taken to be at the middle.
        add(&mut areas, part.core_aabb.to_f64().center, PI * radius * radius);
        add(&mut points, origin, 1.0);
        for (a, b) in compiled.edges_of(part).map(|(a, b)| (a.to_f64(), b.to_f64())) {
            let (middle, length) = ((a + b) * 0.5, (b - a).length());
            add(&mut lengths, middle, length);
            add(&mut areas, middle, length * radius * if part.filled { 1.0 } else { 2.0 });
            if part.filled {
                let triangle_area = (a - origin).cross(b - origin) * 0.5;
                add(&mut areas, (origin + a + b) * (1.0 / 3.0), triangle_area);
            }
        }
    }
    let mean = [areas, lengths, points].into_iter().find(|mean| mean.1 > 0.0);
    mean.map_or(DVec2::ZERO, |(sum, weight)| DVec2::new(sum.x / weight, sum.y / weight))
}

/// The centre of the smallest circle around the hull. At most three of the hull's circles, the
/// *support*, define it. Each round swaps the farthest outlier into the support, so the radius
/// grows until no circle is outside.
fn enclosing_center(hull: &[Circle]) -> DVec2 {
    let Some(mut circle) = hull.first().map(DCircle::from) else { return DVec2::ZERO };
    let mut support = [circle; 3];
    for _ in 0..100 {
        let (outlier, reach) = farthest(hull, circle.center);
        if reach <= circle.radius * (1.0 + ENCLOSING_CIRCLE_ERROR) {
            break;
        }
        let all = [support[0], support[1], support[2], outlier];
        circle.radius = f64::INFINITY;
        for [a, b] in [[0, 1], [1, 2], [2, 0]].map(|pair| pair.map(|index| all[index])) {
            let [first, second] = tangent_centers(outlier, a, b);
            for center in [center_of_two(outlier, a), first, second] {
                let radius = all.iter().map(|one| one.reach_from(center)).fold(0.0, f64::at_least);
                if radius < circle.radius && (center.x + center.y).is_finite() {
                    circle = DCircle { center, radius };
                    support = [outlier, a, b];
                }
            }
        }
    }
    circle.center
}

/// The centre of the smallest circle around two circles.
fn center_of_two(a: DCircle, b: DCircle) -> DVec2 {
    let apart = b.center - a.center;
    let along = (apart.length() + b.radius - a.radius) * 0.5;
    a.center + apart.unit() * along.at_least(0.0).at_most(apart.length())
}

/// Apollonius' problem: the centres of the circles that enclose and touch three circles. They are
/// not finite if there are none.
fn tangent_centers(a: DCircle, b: DCircle, c: DCircle) -> [DVec2; 2] {
    // With `a` at the origin and shrunk to a point, the centre is `base + slope * radius`.
    let (u, v) = (b.center - a.center, c.center - a.center);
    let (p, q) = (b.radius - a.radius, c.radius - a.radius);
    let solve = |on_u: f64, on_v: f64| (u.left() * on_v - v.left() * on_u) * (1.0 / u.cross(v));
    let base = solve((u.length_squared() - p * p) * 0.5, (v.length_squared() - q * q) * 0.5);
    let slope = solve(p, q);
    let (square, linear) = (slope.length_squared() - 1.0, base.dot(slope));
    let root = -linear - sqrt(linear * linear - square * base.length_squared()).copysign(linear);
    [root / square, base.length_squared() / root].map(|radius| a.center + base + slope * radius)
}

/// A capsule around the shape, if that is at least eight times as long as it is wide.
fn bounding_capsule(hull: &[Circle], center: DVec2) -> Option<BoundingCapsule> {
    let start = farthest(hull, center).0.center;
    let end = farthest(hull, start).0.center;
    let (length, along) = ((end - start).length(), (end - start).unit());
    let nearest =
        |point: DVec2| start + along * along.dot(point - start).at_least(0.0).at_most(length);
    let width = |circle: DCircle| circle.reach_from(nearest(circle.center));
    let radius = hull.iter().map(DCircle::from).map(width).fold(0.0, f64::at_least);
    let ends = [start.to_f32(), end.to_f32()];
    (length > 16.0 * radius).then(|| BoundingCapsule { ends, radius: round_up(radius) })
}

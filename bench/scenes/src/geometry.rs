//! Slow, plain `f64` distances, used only to judge the hits on which contenders differ.
//! A negative distance is a depth.

use glam::DVec2;

pub fn to_segment(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let along = (point - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

pub fn between_segments(p: [DVec2; 2], q: [DVec2; 2]) -> f64 {
    let splits = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    if splits(p, q) && splits(q, p) {
        return 0.0;
    }
    least([to_segment(p[0], q), to_segment(p[1], q), to_segment(q[0], p), to_segment(q[1], p)])
}

pub fn to_box(point: DVec2, center: DVec2, half: DVec2) -> f64 {
    let excess = (point - center).abs() - half;
    excess.max(DVec2::ZERO).length() + excess.max_element().min(0.0)
}

/// The least distance from any point of a path. It is convex along the path, so thirds find it.
pub fn path_to_box([from, to]: [DVec2; 2], center: DVec2, half: DVec2) -> f64 {
    let at = |t| to_box(from.lerp(to, t), center, half);
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..50 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { high -= third } else { low += third }
    }
    at(low)
}

/// To what is inside an odd number of the rings.
pub fn to_area(point: DVec2, rings: &[Vec<DVec2>]) -> f64 {
    let passes_right = |&[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    let distance = least(edges(rings).map(|edge| to_segment(point, edge)));
    if edges(rings).filter(passes_right).count() % 2 == 1 { -distance } else { distance }
}

/// Exact when the path stays outside; otherwise the deepest of its points, a fifth of a unit apart.
pub fn path_to_area(path @ [from, to]: [DVec2; 2], rings: &[Vec<DVec2>]) -> f64 {
    let gap = least(edges(rings).map(|edge| between_segments(path, edge)));
    if gap > 0.0 && to_area(from, rings) > 0.0 {
        return gap;
    }
    let steps = (5.0 * from.distance(to)) as u32 + 1;
    let points = (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps)));
    least(points.map(|point| to_area(point, rings))).min(0.0)
}

/// Exact when the areas are apart; otherwise the deepest of many points along their edges.
pub fn between_areas(p: &[Vec<DVec2>], q: &[Vec<DVec2>]) -> f64 {
    let one_way = |from, to| least(edges(from).map(|edge| path_to_area(edge, to)));
    one_way(p, q).min(one_way(q, p))
}

/// The part of a straight move that lies between two times.
pub fn span(from: DVec2, step: DVec2, times: [f64; 2]) -> [DVec2; 2] {
    times.map(|t| from + step * t)
}

pub fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

fn edges(rings: &[Vec<DVec2>]) -> impl Iterator<Item = [DVec2; 2]> {
    rings.iter().flat_map(|ring| (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]]))
}

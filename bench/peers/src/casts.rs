//! Inlined casts of a point. Each gives the first time at which it touches, which is past 1 if it
//! does not within its step.

use scenes::Vec2;

/// Against a circle about the origin.
#[inline]
pub fn circle_time(from: Vec2, step: Vec2, radius: f32) -> f32 {
    let (excess, closing) = (from.length_squared() - radius * radius, -from.dot(step));
    let discriminant = closing * closing - step.length_squared() * excess;
    if excess <= 0.0 {
        0.0
    } else if step != Vec2::ZERO && closing > 0.0 && discriminant >= 0.0 {
        excess / (closing + discriminant.sqrt())
    } else {
        f32::INFINITY
    }
}

/// Against a capsule from the origin along the unit vector `axis`.
#[inline]
pub fn capsule_time(from: Vec2, step: Vec2, axis: Vec2, length: f32, radius: f32) -> f32 {
    let height = axis.perp_dot(from);
    let (gap, closing) = (height.abs() - radius, -axis.perp_dot(step) * height.signum());
    if gap > closing.max(0.0) {
        return f32::INFINITY;
    }
    let t = if gap > 0.0 { gap / closing } else { 0.0 };
    let along = axis.dot(from + step * t);
    let end = along.clamp(0.0, length);
    if end == along { t } else { circle_time(from - axis * end, step, radius) }
}

/// Against a rounded square from the origin to (`side`, `side`).
#[inline]
pub fn square_time(from: Vec2, step: Vec2, side: f32, radius: f32) -> f32 {
    if from.distance_squared(from.clamp(Vec2::ZERO, Vec2::splat(side))) <= radius * radius {
        return 0.0;
    }
    // Only the two sides that face the move can be met first, and their ends.
    let near = Vec2::select(step.cmplt(Vec2::ZERO), Vec2::splat(side), Vec2::ZERO);
    let along = |axis: Vec2| capsule_time(from - near * (1.0 - axis), step, axis, side, radius);
    along(Vec2::X).min(along(Vec2::Y))
}

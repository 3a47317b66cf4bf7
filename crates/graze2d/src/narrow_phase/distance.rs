//! The distance query: the gap between two placed shapes, and their closest points.
//!
//! It is a branch and bound over both shapes' BVHs. Between edges that do not cross, one of the
//! closest points is a vertex, so only vertices are tested against edges. The gap is 0 only if the
//! shapes overlap.

use super::general::shape_pair::{Limit, ShapePair, Skin};
use super::overlap::{common_point, overlap};
use super::placed::Placed;
use super::results::rank;
use crate::math::tolerance::TIE;
use crate::math::{DVec2, Ordered, sqrt};

#[derive(Clone, Copy)]
pub struct Gap {
    pub length: f64,
    /// The nearest point of each shape, in the world.
    pub points: [DVec2; 2],
    pub parts: [usize; 2],
}

/// `None` if the gap exceeds `within`, or no two parts can meet.
pub fn gap(a: &Placed<'_>, b: &Placed<'_>, within: f64) -> Option<Gap> {
    if let Some(parts) = overlap(a, b) {
        let point = common_point(a, b, parts).unwrap_or(a.origin());
        return Some(Gap { length: 0.0, points: [point; 2], parts });
    }
    if a.sorts_after(b) {
        let Gap { length, points: [p, q], parts: [i, j] } = gap(b, a, within)?;
        return Some(Gap { length, points: [q, p], parts: [j, i] });
    }

    let pair = ShapePair::new(a, b);
    let mut best: Option<Gap> = None;
    // Ties are judged in `f32`, so the search keeps a little more than the best.
    let allowed = |best: &Option<Gap>| best.map_or(within, |best| best.length * (1.0 + TIE));
    let limit = Limit::new(within * within);
    pair.parts(Skin::Exact, pair.gap(), &limit, |a, b| {
        let reach = a.radius + b.radius;
        let edge_limit = Limit::new((allowed(&best) + reach) * (allowed(&best) + reach));
        let mut nearest = None;
        a.blocks(b, a.gap(b, 0.0), &edge_limit, |ours, theirs| {
            let mut offer = |points: [DVec2; 2]| {
                let squared = (points[0] - points[1]).length_squared();
                if squared <= edge_limit.get() {
                    edge_limit.set(squared);
                    nearest = Some(points);
                }
            };
            for first in ours.iter() {
                for second in theirs.iter() {
                    offer([first.a, second.nearest(first.a)]);
                    offer([first.nearest(second.a), second.a]);
                }
            }
        });
        let Some([p, q]) = nearest else { return };
        let towards = (q - p).unit();
        // The shapes do not overlap, so the length must not round to 0.
        let length = (sqrt(edge_limit.get()) - reach).at_least(f32::MIN_POSITIVE.into());
        let points = [p + towards * a.radius, q - towards * b.radius].map(|at| pair.origin + at);
        let found = Gap { length, points, parts: [a.index, b.index] };
        let key = |gap: Gap| (gap.length as f32, rank(gap.parts));
        if best.is_none_or(|best| key(found) < key(best)) {
            best = Some(found);
            limit.set(allowed(&best) * allowed(&best));
        }
    });
    best
}

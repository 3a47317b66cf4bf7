//! The general intersection test: takes two parts, and returns a witness that they share a point.
//!
//! Parts overlap only if two edges cross, a vertex is within both radii of an edge, or one part is
//! inside the other, which the even-odd rule decides. Touching counts.

use super::segment::Segment;
use super::shape_pair::{EdgeId, Limit, PartView, STOP, ShapePair, Skin};
use crate::math::{DVec2, Ordered, Rect};

/// Why two parts overlap.
#[derive(Clone, Copy)]
pub enum Witness {
    /// An edge of the first part crosses one of the second, at this point.
    Crossing([Segment; 2], DVec2),
    /// A vertex of one part is within reach of an edge of the other.
    Near { vertex: DVec2, edge: Segment, of_first: bool },
    /// A vertex of one part is inside the other.
    Inside { vertex: DVec2, of_first: bool },
}

impl Witness {
    /// A point of both parts.
    pub fn point(&self, a: &PartView<'_>, b: &PartView<'_>) -> DVec2 {
        match *self {
            Self::Crossing(_, point) | Self::Inside { vertex: point, .. } => point,
            Self::Near { vertex, edge, of_first } => {
                let [own, other] = if of_first { [a, b] } else { [b, a] }.map(|view| view.radius);
                point_of_both(vertex, own, edge.nearest(vertex), other)
            }
        }
    }
}

/// A point that two overlapping circles share.
#[inline]
pub fn point_of_both(a: DVec2, radius_a: f64, b: DVec2, radius_b: f64) -> DVec2 {
    if radius_a > 0.0 { a + (b - a) * (radius_a / (radius_a + radius_b)) } else { a }
}

/// Whether the shapes' interiors meet, by more than their skins.
pub fn penetrates(pair: &ShapePair<'_>, skin: Skin) -> bool {
    let limit = Limit::new(0.0);
    pair.parts(skin, pair.gap(), &limit, |a, b| {
        if witness(a, b, &mut 0).is_some() {
            limit.set(STOP);
        }
    });
    limit.get() == STOP
}

/// Why two parts overlap, if they do. Adds the number of edge pairs tried to `work`.
pub fn witness(a: &PartView<'_>, b: &PartView<'_>, work: &mut usize) -> Option<Witness> {
    // With no reach at all, rounding could put a vertex just outside with no edge seen to cross.
    let reach = (a.radius + b.radius).at_least(a.slop);
    let (limit, mut found) = (Limit::new(0.0), None);
    a.blocks(b, a.gap(b, reach), &limit, |ours, theirs| {
        *work += ours.len() * theirs.len();
        found = ours.iter().find_map(|first| {
            let aabb = first.aabb().grown(reach + a.slop);
            let mut near = theirs.iter().filter(|second| aabb.overlaps(second.aabb()));
            near.find_map(|second| edge_witness(*first, *second, reach))
        });
        if found.is_some() {
            limit.set(STOP);
        }
    });
    // With no edges in reach, each ring lies wholly inside or outside the other part.
    let inside = |inner: &PartView<'_>, outer: &PartView<'_>, of_first| {
        let vertex = inner.edge(EdgeId { block: inner.part.blocks.start, lane: 0 }).a;
        encloses(outer, vertex).then_some(Witness::Inside { vertex, of_first })
    };
    found.or_else(|| inside(a, b, true)).or_else(|| inside(b, a, false))
}

fn edge_witness(first: Segment, second: Segment, reach: f64) -> Option<Witness> {
    // Only the starts are tested, because every vertex starts some edge.
    if let Some(point) = first.crossing(&second) {
        Some(Witness::Crossing([first, second], point))
    } else if second.is_within(reach, first.a) {
        Some(Witness::Near { vertex: first.a, edge: second, of_first: true })
    } else {
        let near = Witness::Near { vertex: second.a, edge: first, of_first: false };
        first.is_within(reach, second.a).then_some(near)
    }
}

/// Whether a filled part contains a point that is on none of its edges, by the parity of the edges
/// that a ray towards +x crosses.
fn encloses(view: &PartView<'_>, point: DVec2) -> bool {
    let mut inside = false;
    let on_ray = |local: &Rect| {
        let aabb = view.aabb(local);
        (aabb.center.y - point.y).abs() <= aabb.half.y && aabb.max().x >= point.x
    };
    if view.part.filled && view.aabb(&view.part.core_aabb).min().x <= point.x {
        view.tree().any(&on_ray, &mut |block| {
            for edge in view.edges(block).iter() {
                let rises = edge.b.y > point.y;
                let is_left = edge.along().cross(point - edge.a) > 0.0;
                inside ^= (rises != (edge.a.y > point.y)) & (rises == is_left);
            }
            false
        });
    }
    inside
}

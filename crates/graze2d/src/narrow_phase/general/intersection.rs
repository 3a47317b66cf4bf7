//! Whether two parts share a point.

use super::segment::Segment;
use super::shape_pair::{Limit, PartView, STOP, ShapePair, Skin};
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
                let [own, other] = if of_first { [a, b] } else { [b, a] }.map(|side| side.radius);
                point_of_both(vertex, own, edge.nearest(vertex), other)
            }
        }
    }
}

/// A point of two overlapping discs.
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

/// The general test. Adds the pairs of edges that it tried to `work`.
pub fn witness(a: &PartView<'_>, b: &PartView<'_>, work: &mut usize) -> Option<Witness> {
    // Or rounding could put a vertex just outside, with no edge seen to cross.
    let reach = (a.radius + b.radius).at_least(a.slop);
    let (limit, mut found) = (Limit::new(0.0), None);
    a.blocks(b, a.gap(b, reach), &limit, |ours, theirs| {
        *work += ours.len() * theirs.len();
        found = ours.iter().find_map(|first| {
            let bounds = first.bounds().grown(reach + a.slop);
            let mut near = theirs.iter().filter(|second| bounds.overlaps(second.bounds()));
            near.find_map(|second| edge_witness(*first, *second, reach))
        });
        if found.is_some() {
            limit.set(STOP);
        }
    });
    // With no edges in reach, each ring lies wholly inside or outside the other part.
    let inside = |inner: &PartView<'_>, outer: &PartView<'_>, of_first| {
        let vertex = inner.edge(inner.compiled_part.blocks.start, 0).a;
        encloses(outer, vertex).then_some(Witness::Inside { vertex, of_first })
    };
    found.or_else(|| inside(a, b, true)).or_else(|| inside(b, a, false))
}

#[inline]
fn edge_witness(first: Segment, second: Segment, reach: f64) -> Option<Witness> {
    // Every vertex starts an edge, so the ends get their turn.
    if let Some(point) = first.crossing(&second) {
        Some(Witness::Crossing([first, second], point))
    } else if second.is_within(reach, first.a) {
        Some(Witness::Near { vertex: first.a, edge: second, of_first: true })
    } else {
        let near = Witness::Near { vertex: second.a, edge: first, of_first: false };
        first.is_within(reach, second.a).then_some(near)
    }
}

/// Whether a filled part's rings go round a point that is on none of them.
fn encloses(side: &PartView<'_>, point: DVec2) -> bool {
    let mut inside = false;
    let ahead = |rect: &Rect| {
        let bounds = side.bounds(rect);
        (bounds.center.y - point.y).abs() <= bounds.half.y && bounds.max().x >= point.x
    };
    if side.compiled_part.filled && side.bounds(&side.compiled_part.core_aabb).min().x <= point.x {
        side.tree().any(&ahead, &mut |block| {
            for edge in side.edges(block).iter() {
                let rises = edge.b.y > point.y;
                let is_left = edge.along().cross(point - edge.a) > 0.0;
                inside ^= (rises != (edge.a.y > point.y)) & (rises == is_left);
            }
            false
        });
    }
    inside
}

//! The general intersection test: takes two parts, and returns a witness that they share a point.
//!
//! Parts overlap only if two edges cross, a vertex is within both radii of an edge, or one part is
//! inside the other, which the even-odd rule decides. Touching counts.

use super::segment::Segment;
use super::shape_pair::{EdgeId, Limit, PartView, STOP, ShapePair, Skin};
use super::tree_walk::Region;
use crate::math::simd::set_lanes;
use crate::math::{Aabb, Affine, DCircle, DVec2, Ordered};
use crate::shape::Link;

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
    pair.parts_in(Some(Region::along(DVec2::ZERO, 0.0)), skin, pair.gap(), &limit, |a, b| {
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
    let region = Some(Region::along(DVec2::ZERO, reach));
    a.block_pairs(b, region, a.gap(b, reach), &limit, |ours, theirs| {
        let (ours, theirs) = (a.edges(ours), b.edges(theirs));
        *work += ours.len() * theirs.len();
        let DCircle { center, radius } = b.block_circle(theirs.block);
        let mut near = ours.iter().filter(|first| first.is_within(radius + reach, center));
        found = near.find_map(|first| {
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
pub fn encloses(view: &PartView<'_>, point: DVec2) -> bool {
    if !view.part.filled {
        return false;
    }
    let Some(root) = view.part.wide_root else {
        let aabb = view.aabb(&view.part.core_aabb);
        let is_odd = |block| view.edges(block).iter().fold(false, |odd, e| odd ^ crosses(e, point));
        return aabb.overlaps(Aabb::around(point, 0.0))
            && view.part.blocks.clone().fold(false, |odd, block| odd ^ is_odd(block));
    };
    // The runs of the wide BVH have their ends in the shape's own frame, so the ray is cast there.
    let Affine { x, y, origin } = view.shape.frame;
    let local = DVec2::new((point - origin).cross(y), x.cross(point - origin)) * (1.0 / x.cross(y));
    crosses_under(view, root, local)
}

fn crosses(edge: &Segment, point: DVec2) -> bool {
    let (rises, is_left) = (edge.b.y > point.y, edge.along().cross(point - edge.a) > 0.0);
    (rises != (edge.a.y > point.y)) & (rises == is_left)
}

/// The parity of the crossings with the edges under a wide node, in the shape's own frame.
fn crosses_under(view: &PartView<'_>, node: u32, point: DVec2) -> bool {
    let compiled = view.shape.compiled;
    let (node, reach) = (&compiled.wide_nodes[node as usize], 2.0 * view.local_inset());
    set_lanes(node.lanes.into()).fold(false, |odd, lane| {
        let min = DVec2::from([node.min_x[lane], node.min_y[lane]]);
        let max = DVec2::from([node.max_x[lane], node.max_y[lane]]);
        let gap = (min - point).at_least(point - max);
        if gap.x.at_least(gap.y) > reach {
            let [start, end] = node.end_ys.each_ref().map(|ys| f64::from(ys[lane]) > point.y);
            return odd ^ ((start != end) & (min.x > point.x));
        }
        odd ^ match node.link(lane) {
            Link::Node(child) => crosses_under(view, child, point),
            Link::Item(block) => crosses_block(view, block, point),
        }
    })
}

/// The runs that are passed by keep their skins, so a segment joins each end of a block that has
/// shed its own to where that end was. Where two such blocks meet, those segments cancel.
fn crosses_block(view: &PartView<'_>, block: usize, point: DVec2) -> bool {
    let edges = &view.shape.compiled.blocks[block];
    let (edge, last) = (|lane| view.local_edge(EdgeId { block, lane }), edges.len - 1);
    let joins = [(edges.start(0), edge(0).a), (edges.end(last), edge(last).b)];
    let joins = joins.map(|(end, b)| Segment { a: end.to_f64(), b });
    (0..=last).map(edge).chain(joins).fold(false, |odd, edge| odd ^ crosses(&edge, point))
}

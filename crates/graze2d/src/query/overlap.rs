//! Whether two shapes share a point.

use super::edge::Edge;
use super::lanes::{self, Compounds};
use super::pair::{Limit, Pair, STOP, Side, Skin, rank};
use super::placed::Placed;
use crate::math::{Ordered, Rect, Wide};
use crate::shape::{Form, Posed};

/// Why two parts overlap.
#[derive(Clone, Copy)]
pub enum Witness {
    /// An edge of the first part crosses one of the second, at this point.
    Crossing([Edge; 2], Wide),
    /// A vertex of one part is within reach of an edge of the other.
    Near { vertex: Wide, edge: Edge, of_first: bool },
    /// A vertex of one part is inside the other.
    Inside { vertex: Wide, of_first: bool },
}

impl Witness {
    /// A point of both parts.
    pub fn point(&self, a: &Side<'_>, b: &Side<'_>) -> Wide {
        match *self {
            Self::Crossing(_, point) | Self::Inside { vertex: point, .. } => point,
            Self::Near { vertex, edge, of_first } => {
                let [own, other] = if of_first { [a, b] } else { [b, a] }.map(|side| side.radius);
                between(vertex, own, edge.nearest(vertex), other)
            }
        }
    }
}

/// A point of two overlapping discs.
#[inline]
pub fn between(a: Wide, radius_a: f64, b: Wide, radius_b: f64) -> Wide {
    if radius_a > 0.0 { a + (b - a) * (radius_a / (radius_a + radius_b)) } else { a }
}

/// [`overlap`] for two posed shapes, which can mostly do without `f64`.
#[inline(always)]
pub fn posed_overlap(a: Posed<'_>, b: Posed<'_>) -> Option<[usize; 2]> {
    let apart = a.pose.position - b.pose.position;
    match lanes::quick_overlap(a.shape.mesh(), &a.pose, apart, b.shape.mesh(), &b.pose) {
        Some(hit) if a.off.is_empty() & b.off.is_empty() => hit.then_some([0, 0]),
        _ => placed_overlap(a, b),
    }
}

/// It takes copies, so that a caller's quick path can keep the poses in registers.
#[inline(never)]
fn placed_overlap(a: Posed<'_>, b: Posed<'_>) -> Option<[usize; 2]> {
    overlap(&a.into(), &b.into())
}

/// The lowest pair of parts that overlap.
#[inline]
pub fn overlap(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    if let Some(compounds) = Compounds::at_rest(a, b) {
        return lowest_of_compounds(a, b, &compounds);
    }
    if let (Some(first), Some(second)) = (a.simple(), b.simple()) {
        let hit = first.overlaps(a.origin() - b.origin(), &second) && a.meets(0, b, 0);
        return hit.then_some([0, 0]);
    }
    if circles_apart(a, b) {
        None
    } else if a.mesh.pieces.len() == 1 && b.mesh.pieces.len() == 1 {
        (a.meets(0, b, 0) && parts_overlap(a, b, [0, 0])).then_some([0, 0])
    } else {
        lowest_parts(a, b)
    }
}

/// Whether the bounding circles are clear of each other.
#[inline(always)]
pub fn circles_apart(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    let center = |shape: &Placed<'_>| shape.frame.vector(shape.mesh.enclosing.center.wide());
    let radius = |shape: &Placed<'_>| f64::from(shape.mesh.enclosing.radius) * shape.scale;
    let reach = radius(a) + radius(b) + 1e-6 * (a.reach() + b.reach());
    ((a.origin() - b.origin()) + (center(a) - center(b))).squared() > reach * reach
        || a.mesh.form == Form::Empty
        || b.mesh.form == Form::Empty
}

#[inline]
fn lowest_of_compounds(
    a: &Placed<'_>,
    b: &Placed<'_>,
    compounds: &Compounds<'_>,
) -> Option<[usize; 2]> {
    let (mut best, swapped) = (None::<[usize; 2]>, a.follows(b));
    let rank = |[i, j]: [usize; 2]| rank(if swapped { [j, i] } else { [i, j] });
    compounds.each_block(|mut pairs| {
        while pairs.near != 0 {
            let bit = pairs.lowest(swapped);
            let parts = pairs.at(bit);
            if best.is_some_and(|best| rank(best) < rank(parts)) {
                break;
            }
            pairs.near &= !(1 << bit);
            if near_parts_overlap(a, b, compounds, parts) {
                best = Some(parts);
                break;
            }
        }
    });
    best
}

/// For two parts whose circles are near.
#[inline(always)]
fn near_parts_overlap(
    a: &Placed<'_>,
    b: &Placed<'_>,
    compounds: &Compounds<'_>,
    parts: [usize; 2],
) -> bool {
    a.meets(parts[0], b, parts[1])
        && (compounds.surely_overlap(parts) || parts_overlap(a, b, parts))
}

/// For shapes of very many parts, by their trees.
fn lowest_parts(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    if a.follows(b) {
        return lowest_parts(b, a).map(|[b, a]| [a, b]);
    }
    let mut best = None;
    near_parts(a, b, |parts| {
        if best.is_none_or(|best| rank(parts) < rank(best)) && parts_overlap(a, b, parts) {
            best = Some(parts);
        }
    });
    best
}

/// Visits every pair of parts that overlap, in no set order.
pub fn each_overlap(a: &Placed<'_>, b: &Placed<'_>, mut visit: impl FnMut([usize; 2])) {
    if a.mesh.pieces.len() == 1 && b.mesh.pieces.len() == 1 {
        return overlap(a, b).into_iter().for_each(visit);
    }
    if let Some(compounds) = Compounds::at_rest(a, b) {
        return compounds.each_pair(|parts| {
            if near_parts_overlap(a, b, &compounds, parts) {
                visit(parts);
            }
        });
    }
    near_parts(a, b, |parts| {
        if parts_overlap(a, b, parts) {
            visit(parts);
        }
    });
}

fn near_parts(a: &Placed<'_>, b: &Placed<'_>, mut visit: impl FnMut([usize; 2])) {
    let pair = Pair::new(a, b);
    pair.parts(Skin::Exact, pair.gap(), &Limit::new(0.0), |a, b| visit([a.part, b.part]));
}

/// Vector code decides the clear cases, and `f64` the near ones.
#[inline]
fn parts_overlap(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> bool {
    lanes::clear_overlap(a, b, parts).unwrap_or_else(|| point_within(a, b, parts, 0.0).is_some())
}

/// A world point that the two parts share, if they overlap. A fast routine rounds differently, so
/// parts that it finds to touch may be up to a skin apart here.
pub fn common_point(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> Option<Wide> {
    if let (Some(ours), Some(theirs)) = (a.ball_radius(), b.ball_radius()) {
        return Some(a.origin() + between(Wide::ZERO, ours, b.origin() - a.origin(), theirs));
    }
    if let (Some(ours), Some(theirs)) = (a.disc(parts[0]), b.disc(parts[1])) {
        let [(from, (center, radius)), (to, (other_center, other_radius))] =
            if a.follows(b) { [(b, theirs), (a, ours)] } else { [(a, ours), (b, theirs)] };
        let other_center = other_center + (to.origin() - from.origin());
        return Some(from.origin() + between(center, radius, other_center, other_radius));
    }
    point_within(a, b, parts, 0.0).or_else(|| point_within(a, b, parts, 1.0))
}

/// A world point of one part that is within so many `skins` of the other.
#[inline(never)]
fn point_within(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2], skins: f64) -> Option<Wide> {
    if a.follows(b) {
        return point_within(b, a, [parts[1], parts[0]], skins);
    }
    let pair = Pair::new(a, b);
    let [mut a, b] = pair.sides(parts, Skin::Exact);
    a.radius += skins * pair.skin();
    witness(&a, &b, &mut 0).map(|witness| pair.origin + witness.point(&a, &b))
}

/// Whether the shapes' interiors meet, by more than their skins.
pub fn penetrates(pair: &Pair<'_>, skin: Skin) -> bool {
    let limit = Limit::new(0.0);
    pair.parts(skin, pair.gap(), &limit, |a, b| {
        if witness(a, b, &mut 0).is_some() {
            limit.set(STOP);
        }
    });
    limit.get() == STOP
}

/// The general test. Adds the pairs of edges that it tried to `work`.
pub fn witness(a: &Side<'_>, b: &Side<'_>, work: &mut usize) -> Option<Witness> {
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
    let inside = |inner: &Side<'_>, outer: &Side<'_>, of_first| {
        let vertex = inner.edge(inner.piece.blocks.start, 0).a;
        encloses(outer, vertex).then_some(Witness::Inside { vertex, of_first })
    };
    found.or_else(|| inside(a, b, true)).or_else(|| inside(b, a, false))
}

#[inline]
fn edge_witness(first: Edge, second: Edge, reach: f64) -> Option<Witness> {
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
fn encloses(side: &Side<'_>, point: Wide) -> bool {
    let mut inside = false;
    let ahead = |rect: &Rect| {
        let bounds = side.bounds(rect);
        (bounds.center.y - point.y).abs() <= bounds.half.y && bounds.max().x >= point.x
    };
    if side.piece.filled && side.bounds(&side.piece.core).min().x <= point.x {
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

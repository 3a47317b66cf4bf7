//! Overlaps and sweeps with a margin: shapes that are no farther apart than that count as touching.
//!
//! The first shape's radius grows by the margin, and the general routines run on the result. Turns
//! use conservative advancement by distance. A margin of zero gives the exact query, bit for bit.

use super::distance::gap;
use super::general::intersection::witness;
use super::general::shape_pair::{Limit, PartView, STOP, ShapePair, Skin};
use super::general::vertex_cast::{each_vertex_hit, entry_time, impact_of};
use super::kernels::CompoundPair;
use super::overlap::{common_point, each_overlap, overlap};
use super::placed::{DMotion, Placed};
use super::results::{TimeOfImpact, tied_with};
use super::sweep::sweep;
use crate::math::tolerance::{EPSILON, TURNING_GAP, UNDERSHOOT, skins};
use crate::math::{DVec2, Ordered, Rect};

/// The margin, and the width that a line or a point is lent when it comes to rest on a surface.
fn widened(pair: &ShapePair<'_>, margin: f64) -> f64 {
    margin + skins::LENT_WIDTH * pair.skin()
}

fn grown<'a>(part: &PartView<'a>, by: f64) -> PartView<'a> {
    let mut part = *part;
    part.radius += by;
    part
}

/// Visits the pairs of parts within a margin, each with a point, until `visit` returns false.
fn search(
    a: &Placed<'_>,
    b: &Placed<'_>,
    margin: f64,
    mut visit: impl FnMut([usize; 2], DVec2) -> bool,
) {
    let (pair, limit) = (ShapePair::new(a, b), Limit::new(0.0));
    let (margin, gap) = (widened(&pair, margin), pair.gap());
    let cost = |a: &Rect, b: &Rect, slop: f64| gap(a, b, slop + margin);
    pair.parts(Skin::Exact, cost, &limit, |a, b| {
        let a = &grown(a, margin);
        if let Some(found) = witness(a, b, &mut 0)
            && !visit([a.index, b.index], pair.origin + found.point(a, b))
        {
            limit.set(STOP);
        }
    });
}

/// Two parts that touch, and a point of the second that is within the margin of the first.
pub fn touch(a: &Placed<'_>, b: &Placed<'_>, margin: f64) -> Option<([usize; 2], DVec2)> {
    if margin == 0.0 {
        return overlap(a, b).map(|parts| (parts, common_point(a, b, parts).unwrap_or(a.origin())));
    }
    let mut found = None;
    search(a, b, margin, |parts, point| {
        found = Some((parts, point));
        false
    });
    found
}

/// Visits every such [`touch`], in no set order.
pub fn each_touch(
    a: &Placed<'_>,
    b: &Placed<'_>,
    margin: f64,
    mut visit: impl FnMut([usize; 2], DVec2),
) {
    if margin == 0.0 {
        let point = |parts| common_point(a, b, parts).unwrap_or(a.origin());
        return each_overlap(a, b, |parts| visit(parts, point(parts)));
    }
    search(a, b, margin, |parts, point| {
        visit(parts, point);
        true
    });
}

/// Visits the pairs of parts that can meet, and may come within the margin during the motions.
pub fn each_part_pair(
    [a, b]: [&Placed<'_>; 2],
    motions @ [move_a, move_b]: [DMotion; 2],
    margin: f64,
    mut visit: impl FnMut([usize; 2]),
) {
    if margin == 0.0
        && let Some(compounds) = CompoundPair::moving(a, move_a, b, move_b)
    {
        return compounds.each_pair(|[i, j]| {
            if a.can_meet(i, b, j) {
                visit([i, j]);
            }
        });
    }
    let pair = ShapePair::new(a, b);
    let size = pair.size + travel(a, move_a) + travel(b, move_b);
    let turns = motions.iter().any(|motion| motion.turn != 0.0);
    let margin = margin + size * if turns { TURNING_GAP } else { EPSILON };
    // A turn moves no point farther than its arc, nor than the diameter of its orbit.
    let bound = |shape: &Placed<'_>, motion: DMotion, local: &Rect| {
        let aabb = shape.frame.aabb(local);
        let orbit = ((aabb.center - shape.origin()).abs() + aabb.half).length();
        aabb.grown(orbit * motion.turn.abs().at_most(2.0))
    };
    let cost = |ours: &Rect, theirs: &Rect, slop: f64| {
        let ours = bound(&pair.a, move_a, ours).grown(margin + slop);
        ours.time_of_entry(move_a.by - move_b.by, bound(&pair.b, move_b, theirs))
    };
    pair.parts(Skin::Exact, cost, &Limit::new(1.0), |a, b| visit([a.index, b.index]));
}

/// The farthest that a motion takes any point of a shape along its path.
fn travel(shape: &Placed<'_>, motion: DMotion) -> f64 {
    motion.by.length() + motion.turn.abs() * shape.reach()
}

/// The first time at which two moving shapes touch. The point is on the second.
pub fn first_touch(
    shapes @ [a, b]: [&Placed<'_>; 2],
    motions @ [move_a, move_b]: [DMotion; 2],
    margin: f64,
) -> Option<TimeOfImpact> {
    if margin == 0.0 {
        return sweep(a, move_a, b, move_b);
    }
    if let Some((parts, point)) = touch(a, b, margin) {
        return Some(TimeOfImpact::at_start(point, parts));
    }
    let turns = |shape: &Placed<'_>, turn: f64| turn != 0.0 && shape.circle_radius().is_none();
    if turns(a, move_a.turn) || turns(b, move_b.turn) {
        return advance(shapes, motions, margin);
    }
    let (pair, by) = (ShapePair::new(a, b), move_a.by - move_b.by);
    let (margin, entry) = (widened(&pair, margin), entry_time(&pair, by));
    let (limit, mut best) = (Limit::new(1.0), None);
    let cost = |a: &Rect, b: &Rect, slop: f64| entry(a, b, slop + margin);
    pair.parts(Skin::Exact, cost, &limit, |a, b| {
        let a = &grown(a, margin);
        each_vertex_hit(a, b, by, &limit, |hit, of_first| {
            let toi = impact_of(&pair, [a, b], by, &hit, of_first, 0.0);
            if toi.beats(&best) {
                limit.set(tied_with(toi.t));
                best = Some(toi);
            }
        });
    });
    best.map(|toi| TimeOfImpact { point: toi.point + move_b.by * toi.t, ..toi })
}

/// [`first_touch`] for shapes that turn. No step is shorter than the accuracy of a turning sweep,
/// which bounds their number. The exact sweep sees to it that no overlap is stepped over.
fn advance(
    [a, b]: [&Placed<'_>; 2],
    [move_a, move_b]: [DMotion; 2],
    margin: f64,
) -> Option<TimeOfImpact> {
    let exact = sweep(a, move_a, b, move_b);
    let end = exact.map_or(1.0, |toi| toi.t);
    let swing = move_a.turn.abs() * a.reach() + move_b.turn.abs() * b.reach();
    let speed = (move_a.by - move_b.by).length() + swing;
    let mut t = 0.0;
    loop {
        let [ours, theirs] = [(a, move_a), (b, move_b)].map(|(shape, DMotion { by, turn })| {
            let frame = shape.frame.turned(DVec2::polar(turn * t));
            Placed { frame, ..*shape }.at(shape.origin() + by * t)
        });
        let Some(gap) = gap(&ours, &theirs, margin + speed * (end - t)) else { return exact };
        let ([own, point], parts) = (gap.points, gap.parts);
        // At the exact contact, the nearest points are too close to give a direction.
        if gap.length <= margin && own != point && (t < end || exact.is_none()) {
            let normal = (own - point).unit();
            return Some(TimeOfImpact { t, point, normal, parts, at_corner: false });
        }
        if t >= end {
            return exact;
        }
        let step = (gap.length - UNDERSHOOT * margin) / speed;
        t = (t + step.at_least(TURNING_GAP)).at_most(end);
    }
}

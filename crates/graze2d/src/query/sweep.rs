//! The first time at which two moving shapes overlap.

use super::cast::{Landing, Shift, Strike, land, tied_with};

use super::lanes::Compounds;
use super::overlap::{common_point, overlap};
use super::pair::{Limit, Pair, Side, Skin};
use super::placed::{Move, Placed};
use super::{bullet, corner, shot, turning};
use crate::math::{Bounds, Rect, Wide};
use crate::shape::Form;

/// Finds the routine for the two shapes and their motions.
pub fn sweep(a: &Placed<'_>, move_a: Move, b: &Placed<'_>, move_b: Move) -> Option<Strike> {
    if let Some(radius) = a.ball_radius().filter(|_| shot::suits(a, b, move_b)) {
        return shot::cast(a, radius, move_a.by, b, move_b);
    }
    if let Some(radius) = b.ball_radius().filter(|_| shot::suits(b, a, move_a)) {
        return shot::cast(b, radius, move_b.by, a, move_a).map(Strike::swapped);
    }
    let quick = match (a.mesh.form, b.mesh.form) {
        (Form::Ball, _) if move_b.turn == 0.0 => bullet::cast(a, move_a.by, b, move_b.by),
        (_, Form::Ball) if move_a.turn == 0.0 => {
            bullet::cast(b, move_b.by, a, move_a.by).map(|found| found.map(Strike::swapped))
        }
        _ => None,
    };
    if let Some(found) = quick {
        return found;
    }

    general(a, move_a, b, move_b)
}

#[inline(never)]
pub fn general(a: &Placed<'_>, move_a: Move, b: &Placed<'_>, move_b: Move) -> Option<Strike> {
    if a.follows(b) {
        return general(b, move_b, a, move_a).map(Strike::swapped);
    }
    if let Some(parts) = overlap(a, b) {
        return Some(Strike::at_start(common_point(a, b, parts).unwrap_or(a.origin()), parts));
    }
    // Turning leaves a centred circle as it is.
    let [move_a, move_b] = [(a, move_a), (b, move_b)].map(|(shape, motion)| {
        if shape.mesh.form == Form::Ball { Move::straight(motion.by) } else { motion }
    });
    let by = move_a.by - move_b.by;
    let [a, b] = [(a, move_a), (b, move_b)].map(|(shape, motion)| Placed {
        travel: motion.by.length() + motion.turn.abs() * shape.reach(),
        ..*shape
    });
    let (pair, compounds) = (Pair::new(&a, &b), Compounds::moving(&a, move_a, &b, move_b));
    if move_a.turn != 0.0 || move_b.turn != 0.0 {
        let mut may_meet = compounds.is_none();
        compounds.inspect(|compounds| compounds.each_block(|pairs| may_meet |= pairs.near != 0));
        return may_meet.then(|| turning::sweep(&pair, move_a, move_b))?;
    }
    if by == Wide::ZERO {
        return None;
    }

    let (limit, mut best) = (Limit::new(1.0), None);
    let mut sweep_parts = |a: &Side<'_>, b: &Side<'_>| {
        each_landing(a, b, by, &limit, |landing, of_first| {
            let strike = strike_of(&pair, [a, b], by, &landing, of_first, 1e3 * a.slop);
            limit.set(tied_with(strike.or_earlier(best).t));
            best = Some(strike.or_earlier(best));
        });
    };
    match compounds {
        Some(compounds) => compounds.each_pair(|parts| {
            if a.meets(parts[0], &b, parts[1]) {
                let [a, b] = pair.sides(parts, Skin::Exact);
                sweep_parts(&a, &b);
            }
        }),
        None => pair.parts(Skin::Exact, entry(&pair, by), &limit, sweep_parts),
    }
    let mut strike = best?;
    corner::settle(&mut strike, &a, by, &b);
    Some(Strike { point: strike.point + move_b.by * strike.t, ..strike })
}

/// The cost for a search by time, with the first shape moving `by`.
pub fn entry(pair: &Pair<'_>, by: Wide) -> impl Fn(&Rect, &Rect, f64) -> f64 {
    move |a, b, margin| {
        Bounds::entry(pair.a.frame.bounds(a).grown(margin), by, pair.b.frame.bounds(b))
    }
}

/// Visits the landings of each part's vertices on the other, saying whether the vertex is the
/// first part's. Each is seen from the part that has the edge.
#[inline]
pub fn each_landing(
    a: &Side<'_>,
    b: &Side<'_>,
    by: Wide,
    limit: &Limit,
    mut visit: impl FnMut(Landing, bool),
) {
    // Vertices against a disc are the disc against the ends of edges, which the other pass covers.
    for (mover, target, by, of_first, needed) in [
        (a, b, by, true, a.piece.is_disc || !b.piece.is_disc),
        (b, a, -by, false, !a.piece.is_disc),
    ] {
        if needed {
            land(mover, &Shift::uniform(by), target, None, limit, |landing| {
                visit(landing, of_first)
            });
        }
    }
}

/// A landing as a contact, with the second shape at rest. Within `sharp` of the end of an edge,
/// it is at the corner.
pub fn strike_of(
    pair: &Pair<'_>,
    [a, b]: [&Side<'_>; 2],
    by: Wide,
    landing: &Landing,
    of_first: bool,
    sharp: f64,
) -> Strike {
    let Landing { arrival, at, .. } = *landing;
    let pointed = a.radius + b.radius <= sharp;
    let away = arrival.away.unit() * if of_first { 1.0 } else { -1.0 };
    let normal = if pointed && arrival.lip.is_none() { -by.unit() } else { away };
    let point = if of_first { at - away * a.radius } else { at + by * arrival.t + away * b.radius };
    let cornered = pointed && arrival.lip.is_none_or(|lip| lip <= sharp);
    Strike { t: arrival.t, point: pair.origin + point, normal, parts: [a.part, b.part], cornered }
}

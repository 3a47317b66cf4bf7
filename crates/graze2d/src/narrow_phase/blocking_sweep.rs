//! The first time after which two shapes would penetrate: a sweep of the shapes without their
//! skins, taken back to where the whole shapes touch.

use super::general::intersection::witness;
use super::general::segment::{PointHit, cast_circle};
use super::general::shape_pair::{Limit, PartView, ShapePair, Skin};
use super::general::vertex_cast::{VertexHit, each_vertex_hit, entry, impact_of};
use super::general::{corner_normal, penetration};
use super::placed::Placed;
use super::results::TimeOfImpact;
use crate::math::tolerance::{FLAT, JUST_PAST, MIN_REST_GAP, REST_GAP, skins};
use crate::math::{DVec2, Ordered};

/// The blocking sweep of two moving shapes.
pub fn blocking_sweep(
    a: &Placed<'_>,
    by_a: DVec2,
    b: &Placed<'_>,
    by_b: DVec2,
) -> Option<TimeOfImpact> {
    let rest = rest_gap(a, by_a.length() + b.reach());
    if a.sorts_after(b) {
        ordered(b, by_b, a, by_a, rest).map(TimeOfImpact::swapped)
    } else {
        ordered(a, by_a, b, by_b, rest)
    }
}

fn ordered(
    a: &Placed<'_>,
    by_a: DVec2,
    b: &Placed<'_>,
    by_b: DVec2,
    rest: f64,
) -> Option<TimeOfImpact> {
    let (a, b) = (Placed { travel: by_a.length(), ..*a }, Placed { travel: by_b.length(), ..*b });
    let mut toi = block(&a, by_a - by_b, &b, rest)?;
    let lift = lift_off(&a, &b, &toi);
    if let Some(lift) = lift {
        toi = block(&a.moved(lift), by_a - by_b, &b, rest)?;
    }
    // Where rings touch they shed no skin, so two such places block even in passing.
    if a.compiled.parts[toi.parts[0]].has_touching_rings
        && b.compiled.parts[toi.parts[1]].has_touching_rings
    {
        let (by, skin) = (by_a - by_b, ShapePair::new(&a, &b).skin());
        for side in [0.5, -0.5] {
            let aside = lift.unwrap_or(DVec2::ZERO) + by.unit().left() * (side * skin);
            let other = block(&a.moved(aside), by, &b, rest)?;
            if (other.t - toi.t) * by.length() > skins::OTHER_BLOCK * skin {
                toi = other;
            }
        }
    }
    corner_normal::resolve(&mut toi, &a, by_a - by_b, &b);
    Some(TimeOfImpact { point: toi.point + by_b * toi.t, ..toi })
}

/// Parts that have no skin to shed seem to penetrate when they only touch. This is the hair's
/// breadth that parts them, unless both have no width, and so no side to be on.
fn lift_off(a: &Placed<'_>, b: &Placed<'_>, toi: &TimeOfImpact) -> Option<DVec2> {
    if toi.normal != DVec2::ZERO {
        return None;
    }
    let pair = ShapePair::new(a, b);
    let sides = pair.part_views(toi.parts, Skin::Exact);
    let thin = sides.map(|side| side.is_thin(pair.skin()));
    if thin[0] == thin[1] && !sides.iter().all(|side| side.compiled_part.has_touching_rings) {
        return None;
    }
    let budget = penetration::budget(a.compiled.edges + b.compiled.edges);
    penetration::escape(a, b, pair.size, skins::LENT_WIDTH * pair.skin(), budget)
        .map(|push| push.by)
}

/// The farthest that a mover may rest from a surface: the largest of 0.5% of its bounding
/// diameter, 4 ε and two `f32` spacings. `more` is what ε counts besides the mover's reach.
pub fn rest_gap(mover: &Placed<'_>, more: f64) -> f64 {
    let diameter = 2.0 * f64::from(mover.compiled.enclosing.radius) * mover.scale;
    (REST_GAP * diameter)
        .at_least(MIN_REST_GAP * (mover.reach() + more))
        .at_least(2.0 * spacing(mover.origin()))
}

/// The distance between `f32` positions at `point`.
pub fn spacing(point: DVec2) -> f64 {
    let largest = point.largest() as f32;
    f64::from(largest.next_up() - largest)
}

/// Where `b`, at rest, blocks `a`. A normal at a corner is not yet settled. A mover that starts
/// more than `rest` deep in a one-way part passes through it.
pub fn block(a: &Placed<'_>, by: DVec2, b: &Placed<'_>, rest: f64) -> Option<TimeOfImpact> {
    let pair = ShapePair::new(a, b);
    let (limit, mut best) = (Limit::new(1.0), None);
    pair.parts(Skin::BLOCK, entry(&pair, by), &limit, |a, b| {
        let facing = [(b, 1.0), (a, -1.0)].map(|(side, sign)| {
            side.shape.frame.vector(side.shape.one_way_of(side.compiled_part).to_f64()).unit()
                * sign
        });
        let toi = match witness(a, b, &mut 0) {
            None => first_block(&pair, [a, b], by, facing),
            Some(why) if facing == [DVec2::ZERO; 2] => {
                Some(TimeOfImpact::at_start(pair.origin + why.point(a, b), [a.part, b.part]))
            }
            Some(_) => shallow_block(&pair, [a.part, b.part], by, facing, rest),
        };
        // The limit stays: a later landing without skins may be an earlier touch with them.
        let Some(toi) = toi else { return };
        if facing == [DVec2::ZERO; 2] {
            best = Some(toi.or_earlier_by(skins::SAME_PLACE * pair.skin() / by.length(), best));
        } else if toi.beats(&best) {
            // One-way parts make no corner, whose normal might face the wrong way.
            best = Some(toi);
        }
    });
    best
}

/// A one-way part that the mover starts in blocks it only if a move by `rest` frees it.
fn shallow_block(
    pair: &ShapePair<'_>,
    parts: [usize; 2],
    by: DVec2,
    facing: [DVec2; 2],
    rest: f64,
) -> Option<TimeOfImpact> {
    let block_from = |offset: DVec2| {
        let freed = ShapePair { a: pair.a.moved(offset), ..*pair };
        let [a, b] = freed.part_views(parts, Skin::BLOCK);
        first_block(&freed, [&a, &b], by, facing)
    };
    // It may be against a side, from where it can still meet a surface that faces it.
    let aside = || {
        let (mover, solid) = (pair.a.only(parts[0]), pair.b.only(parts[1]));
        penetration::escape(&mover, &solid, pair.size, rest, penetration::budget(0))
            .map(|push| push.by)
    };
    let lift = (facing[0] + facing[1]).unit() * rest;
    let lifted = ShapePair { a: pair.a.moved(lift), ..*pair };
    let [a, b] = lifted.part_views(parts, Skin::BLOCK);
    if witness(&a, &b, &mut 0).is_some() {
        return block_from(aside()?);
    }
    // A little past where it was, or rounding would decide whether a mere touch is found.
    match first_block(&lifted, [&a, &b], lift * -JUST_PAST, facing) {
        Some(under) if under.normal.dot(by) < -FLAT * by.length() => {
            Some(TimeOfImpact { t: 0.0, at_corner: false, ..under })
        }
        // From where it would rest, so that what it meets later is met no deeper.
        Some(under) => block_from(lift * (1.0 - under.t * JUST_PAST)),
        None => block_from(aside().unwrap_or(lift)),
    }
}

/// The first block between two parts that start apart. Each `facing` that is not zero is a
/// direction that the normal must have a share of.
fn first_block(
    pair: &ShapePair<'_>,
    [a, b]: [&PartView<'_>; 2],
    by: DVec2,
    facing: [DVec2; 2],
) -> Option<TimeOfImpact> {
    let one_way = facing != [DVec2::ZERO; 2];
    let whole = pair.part_views([a.part, b.part], Skin::WHOLE);
    let (limit, mut best) = (Limit::new(1.0), None);
    each_vertex_hit(a, b, by, &limit, |landing, of_first| {
        let ([mover, target], moves) = match of_first {
            true => ([&whole[0], &whole[1]], by),
            false => ([&whole[1], &whole[0]], -by),
        };
        let touch = first_touch(mover, moves, target, &landing, pair.skin());
        let mut toi = impact_of(
            pair,
            [&whole[0], &whole[1]],
            by,
            &touch,
            of_first,
            skins::CORNER * pair.skin(),
        );
        if one_way {
            let faces = |normal: DVec2| {
                facing.iter().all(|&way| way == DVec2::ZERO || way.dot(normal) > FLAT)
            };
            // Having passed through other surfaces, a vertex can land where the shapes cannot rest.
            let away = if of_first { toi.normal } else { -toi.normal };
            let rests =
                |side: &PartView<'_>, (block, lane), on| side.wedge(block, lane).rests_on(on);
            let is_sharp =
                |side: &PartView<'_>| side.compiled_part.filled && side.compiled_part.radius == 0.0;
            let is_held = faces(toi.normal)
                && rests(mover, touch.vertex, away)
                && (touch.arrival.from_end.is_some()
                    || (rests(target, touch.edge, -away) && !(is_sharp(a) && is_sharp(b))));
            if !is_held {
                // At a corner, which may be a seam, another of its surfaces may face the right way.
                let (mover, solid) = (pair.a.only(a.part), pair.b.only(b.part));
                let other =
                    toi.at_corner.then(|| corner_normal::surface(&mover, by, toi.t, &solid, faces));
                let Some(normal) = other.flatten() else { return };
                toi.normal = normal;
            }
        }
        // Surfaces that the whole shapes meet at once are met a little apart without skins.
        limit.set(
            limit.get().at_most(landing.arrival.t + skins::CONTACT * pair.skin() / by.length()),
        );
        let toi = toi.or_earlier_by(skins::SAME_PLACE * pair.skin() / by.length(), best);
        best = Some(TimeOfImpact { at_corner: toi.at_corner && !one_way, ..toi });
    });
    best
}

/// Takes a landing without skins back to when the same vertex and edge touch with them.
fn first_touch(
    mover: &PartView<'_>,
    by: DVec2,
    target: &PartView<'_>,
    landing: &VertexHit,
    skin: f64,
) -> VertexHit {
    let point = mover.edge(landing.vertex.0, landing.vertex.1).a;
    let edge = target.edge(landing.edge.0, landing.edge.1);
    let (reach, late) = (mover.radius + target.radius, landing.arrival);
    let arrival = if late.from_end.is_some() {
        let (along, length) = (edge.along().unit(), edge.along().length());
        let away = along.left() * 1f64.copysign(along.left().dot(late.away));
        let (height, closing) = (away.dot(point - edge.a) - reach, -away.dot(by));
        let level = if closing > 0.0 { height / closing } else { late.t };
        // On a grazing approach, the vertex may be level with the edge long before it is near.
        let ahead = |t: f64| along.dot(point + by * t - edge.a);
        let beyond = (-ahead(level)).at_least(ahead(level) - length) - skins::PAST_EDGE * skin;
        let t = if beyond > 0.0 { level + beyond / along.dot(by).abs() } else { level };
        let t = t.at_least(0.0).at_most(late.t);
        let from_end = late.from_end.unwrap_or(0.0).at_most(ahead(t)).at_most(length - ahead(t));
        PointHit { t, away, from_end: Some(from_end) }
    } else {
        cast_circle(point - edge.a, by, reach, late.t).unwrap_or(late)
    };
    VertexHit { arrival, at: point + by * arrival.t, ..*landing }
}

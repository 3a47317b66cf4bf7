//! The first time after which two shapes would penetrate: a sweep of the shapes without their
//! skins, taken back to where the whole shapes touch.

use super::general::intersection::witness;
use super::general::segment::{Arrival, cast_circle};
use super::general::shape_pair::{Limit, ShapePair, Side, Skin, Wedge};
use super::general::vertex_cast::{Landing, each_landing, entry, strike_of};
use super::general::{corner_normal, penetration};
use super::placed::Placed;
use super::results::Strike;
use crate::math::{Ordered, Wide};

/// The blocking sweep of two moving shapes.
pub fn blocking_sweep(a: &Placed<'_>, by_a: Wide, b: &Placed<'_>, by_b: Wide) -> Option<Strike> {
    let rest = rest_gap(a, by_a.length() + b.reach());
    if a.follows(b) {
        ordered(b, by_b, a, by_a, rest).map(Strike::swapped)
    } else {
        ordered(a, by_a, b, by_b, rest)
    }
}

fn ordered(a: &Placed<'_>, by_a: Wide, b: &Placed<'_>, by_b: Wide, rest: f64) -> Option<Strike> {
    let (a, b) = (Placed { travel: by_a.length(), ..*a }, Placed { travel: by_b.length(), ..*b });
    let mut strike = block(&a, by_a - by_b, &b, rest)?;
    let lift = lift_off(&a, &b, &strike);
    if let Some(lift) = lift {
        strike = block(&a.moved(lift), by_a - by_b, &b, rest)?;
    }
    // Where rings touch they shed no skin, so two such places block even in passing.
    if a.mesh.pieces[strike.parts[0]].pinched && b.mesh.pieces[strike.parts[1]].pinched {
        let (by, skin) = (by_a - by_b, ShapePair::new(&a, &b).skin());
        for side in [0.5, -0.5] {
            let aside = lift.unwrap_or(Wide::ZERO) + by.unit().left() * (side * skin);
            let other = block(&a.moved(aside), by, &b, rest)?;
            if (other.t - strike.t) * by.length() > 100.0 * skin {
                strike = other;
            }
        }
    }
    corner_normal::settle(&mut strike, &a, by_a - by_b, &b);
    Some(Strike { point: strike.point + by_b * strike.t, ..strike })
}

/// Parts that have no skin to shed seem to penetrate when they only touch. This is the hair's
/// breadth that parts them, unless both have no width, and so no side to be on.
fn lift_off(a: &Placed<'_>, b: &Placed<'_>, strike: &Strike) -> Option<Wide> {
    if strike.normal != Wide::ZERO {
        return None;
    }
    let pair = ShapePair::new(a, b);
    let sides = pair.sides(strike.parts, Skin::Exact);
    let thin = sides.map(|side| side.is_thin(pair.skin()));
    if thin[0] == thin[1] && !sides.iter().all(|side| side.piece.pinched) {
        return None;
    }
    let budget = penetration::budget(a.mesh.edges + b.mesh.edges);
    penetration::escape(a, b, pair.size, 6.0 * pair.skin(), budget).map(|push| push.by)
}

/// The farthest that a mover may rest from a surface: the largest of 0.5% of its bounding
/// diameter, 4 ε and two `f32` spacings. `more` is what ε counts besides the mover's reach.
pub fn rest_gap(mover: &Placed<'_>, more: f64) -> f64 {
    let diameter = 2.0 * f64::from(mover.mesh.enclosing.radius) * mover.scale;
    (0.005 * diameter)
        .at_least(4e-5 * (mover.reach() + more))
        .at_least(2.0 * spacing(mover.origin()))
}

/// The distance between `f32` positions at `point`.
pub fn spacing(point: Wide) -> f64 {
    let largest = point.largest() as f32;
    f64::from(largest.next_up() - largest)
}

/// Where `b`, at rest, blocks `a`. A normal at a corner is not yet settled. A mover that starts
/// more than `rest` deep in a one-way part passes through it.
pub fn block(a: &Placed<'_>, by: Wide, b: &Placed<'_>, rest: f64) -> Option<Strike> {
    let pair = ShapePair::new(a, b);
    let (limit, mut best) = (Limit::new(1.0), None);
    pair.parts(Skin::BLOCK, entry(&pair, by), &limit, |a, b| {
        let facing = [(b, 1.0), (a, -1.0)].map(|(side, sign)| {
            side.shape.frame.vector(side.shape.one_way_of(side.piece).wide()).unit() * sign
        });
        let strike = match witness(a, b, &mut 0) {
            None => first_block(&pair, [a, b], by, facing),
            Some(why) if facing == [Wide::ZERO; 2] => {
                Some(Strike::at_start(pair.origin + why.point(a, b), [a.part, b.part]))
            }
            Some(_) => shallow_block(&pair, [a.part, b.part], by, facing, rest),
        };
        // The limit stays: a later landing without skins may be an earlier touch with them.
        let Some(strike) = strike else { return };
        if facing == [Wide::ZERO; 2] {
            best = Some(strike.or_earlier_by(8.0 * pair.skin() / by.length(), best));
        } else if strike.beats(&best) {
            // One-way parts make no corner, whose normal might face the wrong way.
            best = Some(strike);
        }
    });
    best
}

/// A one-way part that the mover starts in blocks it only if a move by `rest` frees it.
fn shallow_block(
    pair: &ShapePair<'_>,
    parts: [usize; 2],
    by: Wide,
    facing: [Wide; 2],
    rest: f64,
) -> Option<Strike> {
    let block_from = |offset: Wide| {
        let freed = ShapePair { a: pair.a.moved(offset), ..*pair };
        let [a, b] = freed.sides(parts, Skin::BLOCK);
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
    let [a, b] = lifted.sides(parts, Skin::BLOCK);
    if witness(&a, &b, &mut 0).is_some() {
        return block_from(aside()?);
    }
    // A little past where it was, or rounding would decide whether a mere touch is found.
    const PAST: f64 = 1.001;
    match first_block(&lifted, [&a, &b], lift * -PAST, facing) {
        Some(under) if under.normal.dot(by) < -Wedge::FLAT * by.length() => {
            Some(Strike { t: 0.0, cornered: false, ..under })
        }
        // From where it would rest, so that what it meets later is met no deeper.
        Some(under) => block_from(lift * (1.0 - under.t * PAST)),
        None => block_from(aside().unwrap_or(lift)),
    }
}

/// The first block between two parts that start apart. Each `facing` that is not zero is a
/// direction that the normal must have a share of.
fn first_block(
    pair: &ShapePair<'_>,
    [a, b]: [&Side<'_>; 2],
    by: Wide,
    facing: [Wide; 2],
) -> Option<Strike> {
    let one_way = facing != [Wide::ZERO; 2];
    let whole = pair.sides([a.part, b.part], Skin::WHOLE);
    let (limit, mut best) = (Limit::new(1.0), None);
    each_landing(a, b, by, &limit, |landing, of_first| {
        let ([mover, target], moves) = match of_first {
            true => ([&whole[0], &whole[1]], by),
            false => ([&whole[1], &whole[0]], -by),
        };
        let touch = first_touch(mover, moves, target, &landing, pair.skin());
        let mut strike =
            strike_of(pair, [&whole[0], &whole[1]], by, &touch, of_first, 64.0 * pair.skin());
        if one_way {
            let faces = |normal: Wide| {
                facing.iter().all(|&way| way == Wide::ZERO || way.dot(normal) > Wedge::FLAT)
            };
            // Having passed through other surfaces, a vertex can land where the shapes cannot rest.
            let away = if of_first { strike.normal } else { -strike.normal };
            let rests = |side: &Side<'_>, (block, lane), on| side.wedge(block, lane).rests_on(on);
            let is_sharp = |side: &Side<'_>| side.piece.filled && side.piece.radius == 0.0;
            let is_held = faces(strike.normal)
                && rests(mover, touch.vertex, away)
                && (touch.arrival.lip.is_some()
                    || (rests(target, touch.edge, -away) && !(is_sharp(a) && is_sharp(b))));
            if !is_held {
                // At a corner, which may be a seam, another of its surfaces may face the right way.
                let (mover, solid) = (pair.a.only(a.part), pair.b.only(b.part));
                let other = strike
                    .cornered
                    .then(|| corner_normal::surface(&mover, by, strike.t, &solid, faces));
                let Some(normal) = other.flatten() else { return };
                strike.normal = normal;
            }
        }
        // Surfaces that the whole shapes meet at once are met a little apart without skins.
        limit.set(limit.get().at_most(landing.arrival.t + 16.0 * pair.skin() / by.length()));
        let strike = strike.or_earlier_by(8.0 * pair.skin() / by.length(), best);
        best = Some(Strike { cornered: strike.cornered && !one_way, ..strike });
    });
    best
}

/// Takes a landing without skins back to when the same vertex and edge touch with them.
fn first_touch(
    mover: &Side<'_>,
    by: Wide,
    target: &Side<'_>,
    landing: &Landing,
    skin: f64,
) -> Landing {
    let point = mover.edge(landing.vertex.0, landing.vertex.1).a;
    let edge = target.edge(landing.edge.0, landing.edge.1);
    let (reach, late) = (mover.radius + target.radius, landing.arrival);
    let arrival = if late.lip.is_some() {
        let (along, length) = (edge.along().unit(), edge.along().length());
        let away = along.left() * 1f64.copysign(along.left().dot(late.away));
        let (height, closing) = (away.dot(point - edge.a) - reach, -away.dot(by));
        let level = if closing > 0.0 { height / closing } else { late.t };
        // On a grazing approach, the vertex may be level with the edge long before it is near.
        let ahead = |t: f64| along.dot(point + by * t - edge.a);
        let beyond = (-ahead(level)).at_least(ahead(level) - length) - 4.0 * skin;
        let t = if beyond > 0.0 { level + beyond / along.dot(by).abs() } else { level };
        let t = t.at_least(0.0).at_most(late.t);
        let lip = late.lip.unwrap_or(0.0).at_most(ahead(t)).at_most(length - ahead(t));
        Arrival { t, away, lip: Some(lip) }
    } else {
        cast_circle(point - edge.a, by, reach, late.t).unwrap_or(late)
    };
    Landing { arrival, at: point + by * arrival.t, ..*landing }
}

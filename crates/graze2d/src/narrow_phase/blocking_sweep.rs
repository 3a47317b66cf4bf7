//! The blocking shape cast: the first time after which two shapes that move straight would
//! penetrate, so that sliding along a surface is no hit.
//!
//! Each part sheds a skin of ε / 25, and its vertices are cast against the other's edges. A hit is
//! then rewound to when the whole parts touch. One-way parts block only on their facing surfaces.

use super::general::intersection::witness;
use super::general::segment::{PointHit, cast_circle};
use super::general::shape_pair::{Limit, PartView, ShapePair, Skin, Wedge};
use super::general::vertex_cast::{VertexHit, each_vertex_hit, entry_time, impact_of};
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

/// The sweep, with the shapes in their canonical order. `rest` is the rest gap.
fn ordered(
    a: &Placed<'_>,
    by_a: DVec2,
    b: &Placed<'_>,
    by_b: DVec2,
    rest: f64,
) -> Option<TimeOfImpact> {
    let (a, b) = (Placed { travel: by_a.length(), ..*a }, Placed { travel: by_b.length(), ..*b });
    let by = by_a - by_b;
    let mut toi = blocking_impact(&a, by, &b, rest)?;
    let lift = lift_off(&a, &b, &toi);
    if let Some(lift) = lift {
        toi = blocking_impact(&a.moved(lift), by, &b, rest)?;
    }
    // A vertex where rings touch sheds no skin, so two such vertices block even in passing. The
    // hit stands only if paths half a skin to either side are blocked at about the same place.
    let parts = [&a.compiled.parts[toi.parts[0]], &b.compiled.parts[toi.parts[1]]];
    if parts.iter().all(|part| part.has_touching_rings) {
        let skin = ShapePair::new(&a, &b).skin();
        for side in [0.5, -0.5] {
            let aside = lift.unwrap_or(DVec2::ZERO) + by.unit().left() * (side * skin);
            let other = blocking_impact(&a.moved(aside), by, &b, rest)?;
            if (other.t - toi.t) * by.length() > skins::OTHER_HIT * skin {
                toi = other;
            }
        }
    }
    corner_normal::resolve(&mut toi, &a, by, &b);
    Some(TimeOfImpact { point: toi.point + by_b * toi.t, ..toi })
}

/// The move of a few skins that separates two parts which start in contact. A part that cannot shed
/// a skin, such as a line, seems to penetrate when it only touches. Two thin parts get no such
/// move, as neither has a side for the other to be on.
fn lift_off(a: &Placed<'_>, b: &Placed<'_>, toi: &TimeOfImpact) -> Option<DVec2> {
    if toi.normal != DVec2::ZERO {
        return None;
    }
    let pair = ShapePair::new(a, b);
    let views = pair.part_views(toi.parts, Skin::Exact);
    let thin = views.map(|view| view.is_thin(pair.skin()));
    if thin[0] == thin[1] && !views.iter().all(|view| view.part.has_touching_rings) {
        return None;
    }
    let budget = penetration::budget(a.compiled.edges + b.compiled.edges);
    Some(penetration::escape(a, b, pair.size, skins::LENT_WIDTH * pair.skin(), budget)?.by)
}

/// The rest gap: the farthest that a mover may rest from a surface. It is the largest of 0.5% of
/// the mover's bounding diameter, 4 ε and two `f32` spacings. ε is taken of the mover's reach plus
/// `extra_size`.
pub fn rest_gap(mover: &Placed<'_>, extra_size: f64) -> f64 {
    let radius = f64::from(mover.compiled.enclosing.radius) * mover.scale;
    rest_gap_of(radius, mover.reach() + extra_size, mover.origin())
}

/// [`rest_gap`] for a mover of this bounding radius and size, `at` a position.
#[inline]
pub fn rest_gap_of(radius: f64, size: f64, at: DVec2) -> f64 {
    (REST_GAP * (2.0 * radius)).at_least(MIN_REST_GAP * size).at_least(2.0 * f32_spacing(at))
}

/// The distance between `f32` positions at `point`.
#[inline]
pub fn f32_spacing(point: DVec2) -> f64 {
    let largest = point.largest() as f32;
    f64::from(largest.next_up() - largest)
}

/// Where `b`, at rest, blocks `a`. The caller must resolve a normal that is at a corner. A mover
/// that starts more than the rest gap, `rest`, deep in a one-way part passes through that part.
pub fn blocking_impact(
    a: &Placed<'_>,
    by: DVec2,
    b: &Placed<'_>,
    rest: f64,
) -> Option<TimeOfImpact> {
    let pair = ShapePair::new(a, b);
    let (limit, mut best) = (Limit::new(1.0), None);
    pair.parts(Skin::BLOCK, entry_time(&pair, by), &limit, |a, b| {
        let parts = [a.index, b.index];
        let facing = [b.one_way(), -a.one_way()];
        let is_two_way = facing == [DVec2::ZERO; 2];
        let toi = match witness(a, b, &mut 0) {
            None => cast_parts(&pair, [a, b], by, facing),
            Some(found) if is_two_way => {
                Some(TimeOfImpact::at_start(pair.origin + found.point(a, b), parts))
            }
            Some(_) => cast_from_inside(&pair, parts, by, facing, rest),
        };
        // The limit is not lowered: a later hit without skins may rewind to an earlier touch.
        let Some(toi) = toi else { return };
        if is_two_way {
            best = Some(toi.or_earlier_by(skins::SAME_PLACE * pair.skin() / by.length(), best));
        } else if toi.beats(&best) {
            // A one-way part never makes a corner, because its normal might face the wrong way.
            best = Some(toi);
        }
    });
    best
}

/// The hit on a one-way part that the mover starts inside. The part blocks only if a move of at
/// most the rest gap, `rest`, frees the mover.
fn cast_from_inside(
    pair: &ShapePair<'_>,
    parts: [usize; 2],
    by: DVec2,
    facing: [DVec2; 2],
    rest: f64,
) -> Option<TimeOfImpact> {
    let cast_from = |offset: DVec2| {
        let freed = ShapePair { a: pair.a.moved(offset), ..*pair };
        let [a, b] = freed.part_views(parts, Skin::BLOCK);
        cast_parts(&freed, [&a, &b], by, facing)
    };
    // The mover may be against a side of the part, and still meet a facing surface from there.
    let aside = || {
        let (mover, solid) = (pair.a.only(parts[0]), pair.b.only(parts[1]));
        Some(penetration::escape(&mover, &solid, pair.size, rest, penetration::budget(0))?.by)
    };
    let lift = (facing[0] + facing[1]).unit() * rest;
    let lifted = ShapePair { a: pair.a.moved(lift), ..*pair };
    let [a, b] = lifted.part_views(parts, Skin::BLOCK);
    if witness(&a, &b, &mut 0).is_some() {
        return cast_from(aside()?);
    }
    // Cast back down to just past the start, or rounding would decide whether a touch is found.
    match cast_parts(&lifted, [&a, &b], lift * -JUST_PAST, facing) {
        Some(floor) if floor.normal.dot(by) < -FLAT * by.length() => {
            Some(TimeOfImpact { t: 0.0, at_corner: false, ..floor })
        }
        // Sweep from where the mover would rest, so that it meets later surfaces no deeper.
        Some(floor) => cast_from(lift * (1.0 - floor.t * JUST_PAST)),
        None => cast_from(aside().unwrap_or(lift)),
    }
}

/// The first blocking hit between two parts that start apart. The normal must have a positive
/// component along each `facing`, a one-way direction, that is not zero.
fn cast_parts(
    pair: &ShapePair<'_>,
    [a, b]: [&PartView<'_>; 2],
    by: DVec2,
    facing: [DVec2; 2],
) -> Option<TimeOfImpact> {
    let (one_way, skin) = (facing != [DVec2::ZERO; 2], pair.skin());
    let [whole_a, whole_b] = &pair.part_views([a.index, b.index], Skin::WHOLE);
    let (limit, mut best) = (Limit::new(1.0), None);
    each_vertex_hit(a, b, by, &limit, |hit, of_first| {
        let (mover, target, vertex_by) =
            if of_first { (whole_a, whole_b, by) } else { (whole_b, whole_a, -by) };
        let touch = rewind_to_touch(mover, vertex_by, target, &hit, skin);
        let mut toi =
            impact_of(pair, [whole_a, whole_b], by, &touch, of_first, skins::CORNER * skin);
        if touch.point_hit.from_end.is_none() && !a.is_sharp_with(b) {
            let wedges = [mover.wedge(touch.vertex), target.wedge(touch.edge)];
            let wedges = if of_first { wedges } else { [wedges[1], wedges[0]] };
            toi.normal = within_wedges(toi.normal, wedges, whole_a.radius + whole_b.radius, skin);
        }
        if one_way {
            let faces =
                |normal: DVec2| facing.iter().all(|&up| up == DVec2::ZERO || up.dot(normal) > FLAT);
            // A vertex that has passed through other surfaces can hit where the shapes cannot rest.
            let away = if of_first { toi.normal } else { -toi.normal };
            let is_sharp = |view: &PartView<'_>| view.part.filled && view.part.radius == 0.0;
            let is_held = faces(toi.normal)
                && mover.wedge(touch.vertex).rests_on(away)
                && (touch.point_hit.from_end.is_some()
                    || (target.wedge(touch.edge).rests_on(-away) && !(is_sharp(a) && is_sharp(b))));
            if !is_held {
                // At a corner, which may be a seam, another surface may face the right way.
                let (mover, solid) = (pair.a.only(a.index), pair.b.only(b.index));
                let other =
                    toi.at_corner.then(|| corner_normal::surface(&mover, by, toi.t, &solid, faces));
                let Some(normal) = other.flatten() else { return };
                toi.normal = normal;
            }
        }
        // Without skins, surfaces that the whole shapes meet at once are met a few skins apart.
        limit.set(limit.get().at_most(hit.point_hit.t + skins::CONTACT * skin / by.length()));
        let toi = toi.or_earlier_by(skins::SAME_PLACE * skin / by.length(), best);
        best = Some(TimeOfImpact { at_corner: toi.at_corner && !one_way, ..toi });
    });
    best
}

/// The normal between two rounded vertices, turned to that of an adjoining face if it lies just past
/// it. A mover that is a skin deep in a face meets the vertex at its end at such an angle.
fn within_wedges(normal: DVec2, [ours, theirs]: [Wedge; 2], radii: f64, skin: f64) -> DVec2 {
    let edges = [ours.0[0], ours.0[1], -theirs.0[0], -theirs.0[1]];
    let turn =
        |normal: DVec2, edge: &DVec2| (normal - *edge * edge.dot(normal).at_most(0.0)).unit();
    let turned = edges.iter().filter(|edge| edge.dot(normal) < -FLAT).fold(normal, turn);
    if radii * (1.0 - turned.dot(normal)) <= skins::CONTACT * skin && turned != DVec2::ZERO {
        turned
    } else {
        normal
    }
}

/// Rewinds a hit between parts without skins to when the same vertex and edge touch with skins.
fn rewind_to_touch(
    mover: &PartView<'_>,
    by: DVec2,
    target: &PartView<'_>,
    hit: &VertexHit,
    skin: f64,
) -> VertexHit {
    let point = mover.edge(hit.vertex).a;
    let edge = target.edge(hit.edge);
    let (reach, late) = (mover.radius + target.radius, hit.point_hit);
    let point_hit = if late.from_end.is_some() {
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
    VertexHit { point_hit, at: point + by * point_hit.t, ..*hit }
}

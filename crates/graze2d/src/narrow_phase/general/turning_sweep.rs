//! Conservative advancement: the time of impact of two shapes that start apart, when either turns.
//!
//! Over a short time each vertex stays near the chord of its path. A straight cast along the
//! chords, padded by that error, proves the time before its hit to be clear, and only the rest is
//! split further. So a hit is never late, and is reported at a gap of at most 100 ε.

use super::corner_normal;
use super::segment::{PointHit, cast_circle};
use super::shape_pair::{Limit, ShapePair, Skin};
use super::tree_walk::Region;
use super::vertex_cast::{VertexHit, VertexMotion, cast_vertices};
use crate::math::tolerance::{
    CHORD_ERROR, CIRCLE_CHORD_ERROR, OVERSHOOT, RELAXED_CHORD_ERROR, UNDERSHOOT,
};
use crate::math::{Affine, DVec2, Ordered, Rect, sqrt};
use crate::narrow_phase::placed::{DMotion, Placed};
use crate::narrow_phase::results::{TimeOfImpact, tied_with};
use crate::shape::ShapeKind;

/// Bounds on the vertices' paths, and the sizes that set the accuracy.
struct Chords {
    /// A chord over a time h is within `bend` h² of its path.
    bend: f64,
    /// The fastest that the gap can close, in world units per unit of t.
    speed: f64,
    /// The chord error at which a hit is reported, in world units.
    tolerance: f64,
    /// The part of the pair's size that comes from shapes that turn. Only their AABBs are padded enough for
    /// a hit that is reported at a gap of more than ε.
    turning_size: f64,
}

impl Chords {
    /// The first hit from `start` to `end`, within the tolerance. `cast` takes two times
    /// and a padding, and returns the share of that interval before its hit.
    #[inline(always)]
    fn first<T>(
        &self,
        start: f64,
        end: f64,
        mut cast: impl FnMut(f64, f64, f64) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let (mut from, mut step, mut casts) = (start, end - start, 0u32);
        loop {
            // Shapes that spin very near each other for long are allowed a chord error of 40 ε,
            // which saves most of the casts.
            let relaxed = if casts < 256 { 0.0 } else { RELAXED_CHORD_ERROR * self.turning_size };
            let tolerance = relaxed.at_least(self.tolerance);
            casts += 1;
            let to = (from + step).at_most(end);
            let error = self.bend * (to - from) * (to - from);
            match cast(from, to, error) {
                None if to >= end => return None,
                None => (from, step) = (to, step * 2.0),
                Some((share, hit)) => {
                    let t = from + (to - from) * share;
                    if error <= tolerance {
                        return Some((t, hit));
                    }
                    let finest = UNDERSHOOT * sqrt(tolerance / self.bend);
                    step = ((to - from) * 0.5).at_most(8.0 * error / self.speed).at_least(finest);
                    from = t;
                }
            }
        }
    }
}

/// When a point at `from`, moving `by`, comes within `reach` of a centre that turns about the
/// origin, and the offset from that centre then. The point must start out of reach.
#[inline]
pub fn cast_orbiting(
    from: DVec2,
    by: DVec2,
    center: DVec2,
    turn: f64,
    reach: f64,
) -> Option<(f64, DVec2)> {
    let orbit = center.length();
    let speed = by.length() + orbit * turn.abs();
    let chords = Chords {
        bend: orbit * turn * turn / 8.0,
        speed,
        tolerance: CHORD_ERROR * (orbit + reach + speed),
        turning_size: orbit * (1.0 + turn.abs()),
    };
    let offset = |t: f64| from + by * t - center.turned(DVec2::polar(turn * t));
    chords.first(0.0, 1.0, |start, end, padding| {
        let near = if start == 0.0 { from - center } else { offset(start) };
        let reach = reach + padding;
        if near.length_squared() <= reach * reach {
            return Some((0.0, near));
        }
        cast_circle(near, offset(end) - near, reach, 1.0).map(|hit| (hit.t, hit.away))
    })
}

/// The first and last times at which a point at `apart`, moving `by`, is within `reach` of the
/// origin. Shapes can touch only while the circles of their reaches overlap.
#[inline]
fn times_within(apart: DVec2, by: DVec2, reach: f64) -> Option<[f64; 2]> {
    let entry_time = |apart: DVec2, by: DVec2| match apart.length_squared() <= reach * reach {
        true => Some(0.0),
        false => cast_circle(apart, by, reach, 1.0).map(|hit| hit.t),
    };
    let start = entry_time(apart, by)?;
    Some([start, (1.0 - entry_time(apart + by, -by)?).at_least(start)])
}

/// The first hit of a circle at `apart` from a turning target, as the circle moves `by`. `cast`
/// takes the start of a chord, the chord and a padding, with the target held as it starts. It
/// returns the share of the chord before its hit.
#[inline(always)]
pub fn cast_in_turning_frame<T>(
    apart: DVec2,
    by: DVec2,
    radius: f64,
    target_reach: f64,
    motion: DMotion,
    cast: impl Fn(DVec2, DVec2, f64) -> Option<(f64, T)>,
) -> Option<(f64, T)> {
    let (relative, turn, reach) = (by - motion.by, motion.turn.abs(), radius + target_reach);
    let speed = relative.length();
    // Only a long move is worth clipping to the target's reach.
    let [start, end] =
        if speed > reach { times_within(apart, relative, OVERSHOOT * reach)? } else { [0.0, 1.0] };
    let squared = |t: f64| (apart + relative * t).length_squared();
    let farthest = sqrt(squared(start).at_least(squared(end)));
    let turning_size = target_reach * (1.0 + turn) + motion.by.largest();
    let own_size = radius + by.largest();
    let unseen = (CIRCLE_CHORD_ERROR * own_size).at_most(RELAXED_CHORD_ERROR * turning_size);
    let chords = Chords {
        bend: (turn * turn * farthest + 2.0 * turn * speed) / 8.0,
        speed: turn * farthest + speed,
        tolerance: unseen.at_least(0.5 * CHORD_ERROR * (turning_size + own_size)),
        turning_size,
    };
    let at = |t: f64| (apart + relative * t).turned(DVec2::polar(-motion.turn * t));
    chords.first(start, end, |from, to, padding| {
        let from = if from == 0.0 { apart } else { at(from) };
        cast(from, at(to) - from, padding)
    })
}

/// The time of impact of two shapes that start apart.
pub fn first_impact(
    pair: &ShapePair<'_>,
    move_a: DMotion,
    move_b: DMotion,
) -> Option<TimeOfImpact> {
    let (apart, by) = (-pair.b.origin(), move_a.by - move_b.by);
    let [start, end] = times_within(apart, by, pair.a.reach() + pair.b.reach() + pair.skin())?;

    let spin = move_a.turn - move_b.turn;
    let farthest = (apart + by * start).length().at_least((apart + by * end).length());
    // Each shape's vertices are cast in the frame of the other, whose own motion is `base`.
    let roles = [(&pair.a, move_a, &pair.b, move_b, 1.0), (&pair.b, move_b, &pair.a, move_a, -1.0)];
    let share = |shape: &Placed<'_>, motion: DMotion| match motion.turn {
        0.0 => 0.0,
        _ => shape.reach() + shape.travel,
    };
    let turning_size = share(&pair.a, move_a) + share(&pair.b, move_b);
    let (mut best, mut end) = (None, end);
    for (mover, motion, target, base, sign) in roles {
        if target.compiled.kind == ShapeKind::CenteredCircle {
            continue;
        }
        // The mover's frame at time t, relative to the target, which is then at rest.
        let frame = |t: f64| Affine {
            origin: ((apart + by * t) * sign).turned(DVec2::polar(-base.turn * t)),
            ..mover.frame.turned(DVec2::polar((motion.turn - base.turn) * t))
        };
        let arm = if mover.circle_radius().is_some() { 0.0 } else { mover.reach() };
        let turn = base.turn.abs();
        let chords = Chords {
            bend: (spin * spin * arm + turn * turn * farthest + 2.0 * turn * by.length()) / 8.0,
            speed: spin.abs() * arm + turn * farthest + by.length(),
            tolerance: CHORD_ERROR * pair.size,
            turning_size,
        };
        let hit = chords.first(start, end, |from, to, padding| {
            let a = Placed { frame: frame(from), ..*mover };
            let pair = ShapePair { a, b: target.at(DVec2::ZERO), ..*pair };
            first_vertex_hit(&pair, &frame(to), padding).map(|toi| (toi.t, toi))
        });
        let Some((t, local)) = hit else { continue };
        let heading = DVec2::polar(base.turn * t);
        let point = pair.origin + target.origin() + base.by * t + local.point.turned(heading);
        let toi = TimeOfImpact { t, point, normal: local.normal.turned(heading), ..local };
        let toi = if sign < 0.0 { toi.swapped() } else { toi };
        if toi.beats(&best) {
            (best, end) = (Some(toi), tied_with(t).at_most(end));
        }
    }
    best
}

/// The first hit of the first shape's vertices, as they move straight to the frame `to`.
fn first_vertex_hit(pair: &ShapePair<'_>, to: &Affine, padding: f64) -> Option<TimeOfImpact> {
    let from = &pair.a.frame;
    let origin = to.origin - from.origin;
    let motion = VertexMotion(Affine { x: to.x - from.x, y: to.y - from.y, origin });
    let cost = |a: &Rect, b: &Rect, margin: f64| {
        // A part's AABB includes its radius, which a chord shortens by no more than the padding.
        motion.entry_time(a, from.aabb(a).grown(margin + padding), pair.b.frame.aabb(b))
    };
    let (limit, mut best) = (Limit::new(1.0), None);
    pair.parts_in(
        Some(Region { motion: motion.0, gap: 2.0 * padding }),
        Skin::Exact,
        cost,
        &limit,
        |a, b| {
            cast_vertices(a, &motion, b, Some(padding), &limit, |hit| {
                let VertexHit { point_hit: PointHit { t, away, from_end }, vertex, edge, at } = hit;
                let mut normal = if away == DVec2::ZERO { DVec2::X } else { away.unit() };
                // The padding rounds a sharp vertex, but that curve is no surface of the shape.
                if from_end.is_none() && a.is_sharp_with(b) {
                    let local = a.shape.compiled.blocks[vertex.block].start(vertex.lane);
                    let by = motion.0.point(local.to_f64());
                    let wedges = [a.wedge(vertex), b.wedge(edge)];
                    normal = corner_normal::between_wedges(wedges, by).unwrap_or(normal);
                }
                let (point, parts) = (at - normal * a.radius, [a.index, b.index]);
                let toi = TimeOfImpact { t, point, normal, parts, at_corner: false };
                if toi.beats(&best) {
                    limit.set(tied_with(toi.t));
                    best = Some(toi);
                }
            });
        },
    );
    best
}

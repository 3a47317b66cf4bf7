//! The exact cast of one bullet at one image of a body: along the body's motion, or along each leg
//! of its path in turn. A part that is new in this step is met only where it ends.

use super::batch::BulletCast;
use super::{BulletHit, BulletSettings};
use crate::bodies::Leg;
use crate::collider::{Patch, SweptAabb};
use crate::math::tolerance::F64_ROUNDING;
use crate::math::{Aabb, DVec2, Ordered};
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, TimeOfImpact, tied_with};
use crate::scene::{Approach, Found, Hit, QueryContext, Seeker, Target, When};
use alloc::vec::Vec;
use core::cell::Cell;

/// Adds a bullet's hits on one image of a body, and may lower `limit` to the first that stops it.
#[inline]
pub fn cast_at_body(
    hits: &mut Vec<BulletHit>,
    context: &QueryContext<'_>,
    bullet: &BulletCast<'_>,
    slot: u32,
    offset: DVec2,
    limit: &Limit,
) {
    if context.bodies.has_switched_parts(slot) {
        cast_at_new_and_old(hits, context, bullet, slot, offset);
    } else {
        cast_at_motion(hits, context, bullet, slot, offset, limit);
    }
}

/// Adds the hit on each of a body's old parts as they move, and on each new one where it ends.
#[cold]
fn cast_at_new_and_old(
    hits: &mut Vec<BulletHit>,
    context: &QueryContext<'_>,
    bullet: &BulletCast<'_>,
    slot: u32,
    offset: DVec2,
) {
    let settings = &BulletSettings { piercing: true, ..*bullet.settings };
    let is_new = |hit: &Hit| {
        let shape =
            context.bodies.collider_at(slot).and_then(|collider| collider.shape_in(hit.cell));
        shape.is_some_and(|shape| {
            context.bodies.is_switched(slot, shape.compiled().parts[hit.part].key)
        })
    };
    for when in [When::Moving, When::Now] {
        let (context, start) = (QueryContext { when, ..*context }, hits.len());
        cast_at_motion(
            hits,
            &context,
            &BulletCast { settings, ..*bullet },
            slot,
            offset,
            &Limit::new(1.0),
        );
        hits.extract_if(start.., |found| is_new(&found.hit) != (when == When::Now)).for_each(drop);
    }
}

/// [`cast_at_body`] with all the body's parts along its motion.
#[inline(never)]
fn cast_at_motion(
    hits: &mut Vec<BulletHit>,
    context: &QueryContext<'_>,
    bullet: &BulletCast<'_>,
    slot: u32,
    offset: DVec2,
    limit: &Limit,
) {
    let BulletCast { index, cast, settings } = *bullet;
    let mut add = |hit: Hit| {
        if !hit.sensor && !settings.piercing {
            limit.set(tied_with(hit.t.into()).at_most(limit.get()));
        }
        hits.push(BulletHit { bullet: index, hit });
    };
    match context.cast_at_slot(&cast, slot, offset) {
        Verdict::Hit(toi) if settings.part_mask != 0 => {
            return add(context.plain_hit(slot, offset, toi));
        }
        Verdict::Hit(_) | Verdict::Miss => return,
        Verdict::Undecided if context.when == When::Moving && context.bodies.is_bent(slot) => {
            return cast_at_path(hits, context, bullet, slot, offset, limit);
        }
        Verdict::Undecided => {}
    }
    let mover = Placed::circle(cast.at, settings.radius);
    let approach = Approach::whole(&mover, DMotion::straight(cast.by));
    each_hit_on(context, &approach, bullet, (slot, offset), None, limit, &mut add);
}

/// [`cast_at_motion`] for a body whose path has corners. Each leg meets the
/// share of the bullet's move that is made in its time, and a part keeps its hit of the first.
#[inline(never)]
fn cast_at_path(
    hits: &mut Vec<BulletHit>,
    context: &QueryContext<'_>,
    bullet: &BulletCast<'_>,
    slot: u32,
    offset: DVec2,
    limit: &Limit,
) {
    let (&BulletCast { index, cast, settings }, start) = (bullet, hits.len());
    for leg in context.bodies.legs(slot).take_while(|leg| leg.times[0] <= limit.get()) {
        // A leg runs on a hair, or a hit at its very end could round into the next leg's start,
        // and lose its normal.
        let (first, stretch) = (leg.times[0], 1.0 + F64_ROUNDING);
        let duration = (leg.times[1] - first) * stretch;
        let leg = Leg { times: [first, first + duration], by: leg.by * stretch, ..leg };
        let (gone, by) = (cast.by * first, cast.by * duration);
        let mover = Placed::circle(cast.at + gone, settings.radius);
        let approach = Approach { mover: &mover, motion: DMotion::straight(by), times: leg.times };

        let (known, on_leg, mut is_stopped) = (hits.len(), Limit::new(1.0), false);
        let mut add = |hit: Hit| {
            let earlier = &hits[start..known];
            if earlier.binary_search_by_key(&hit.place(), |old| old.hit.place()).is_err() {
                hits.push(BulletHit { bullet: index, hit });
            }
            if !hit.sensor && !settings.piercing {
                limit.set(tied_with(hit.t.into()).at_most(limit.get()));
                on_leg.set(
                    ((tied_with(hit.t.into()) - first) / duration * stretch).at_most(on_leg.get()),
                );
                is_stopped = true;
            }
        };
        each_hit_on(context, &approach, bullet, (slot, offset), Some(&leg), &on_leg, &mut add);
        if is_stopped {
            break;
        }
        hits[start..].sort_unstable_by_key(|found| found.hit.place());
    }
}

/// Visits a bullet's hits on one image of a body. Once a tile has stopped the bullet at its start,
/// only sensors and lower cells can matter.
#[inline(always)]
fn each_hit_on(
    context: &QueryContext<'_>,
    approach: &Approach<'_>,
    bullet: &BulletCast<'_>,
    image: (u32, DVec2),
    leg: Option<&Leg>,
    limit: &Limit,
    visit: &mut impl FnMut(Hit),
) {
    let (Approach { mover, motion, .. }, piercing) = (*approach, bullet.settings.piercing);
    let last = Cell::new([u32::MAX; 2]);
    let wanted = |patch: &Patch<'_>| patch.first_cell() <= last.get() || patch.may_have_sensors();
    let seeker = Seeker { wanted: &wanted, ..Seeker::new(mover, motion) };
    let aabb = Aabb { center: mover.origin(), ..bullet.swept_aabb().aabb };
    context.targets_met(
        image,
        leg,
        &seeker,
        SweptAabb { aabb, by: motion.by },
        limit,
        &mut |target| {
            each_hit(context, approach, piercing, target, &mut |hit: Hit| {
                if let Some([x, y]) = target.source.cell.filter(|_| !piercing && !hit.sensor)
                    && hit.t == approach.times[0] as f32
                {
                    last.set(last.get().min([y, x]));
                }
                visit(hit);
            })
        },
    );
}

/// Visits a bullet's hit on each part of a target that it passes through, and its first on the rest.
#[inline(always)]
fn each_hit(
    context: &QueryContext<'_>,
    approach: &Approach<'_>,
    piercing: bool,
    target: &Target<'_>,
    visit: &mut impl FnMut(Hit),
) {
    let Approach { mover, motion, .. } = *approach;
    let mut report = |toi: TimeOfImpact| {
        let toi = context.mended(toi, approach, target);
        visit(target.hit(TimeOfImpact { t: approach.time(toi.t), ..toi }));
    };
    let passes_through = piercing || target.source.sensor;
    if passes_through || target.shape.compiled.has_sensors {
        target.each_part_impact(mover, motion, !passes_through, &mut report);
    }
    if !passes_through {
        let part_filter = PartFilter { sensors: false, ..target.shape.part_filter };
        let solid = Placed { part_filter, ..target.shape };
        sweep(mover, motion, &solid, target.motion).into_iter().for_each(report);
    }
}

//! Penetration depth for any shapes: the shortest displacement that frees a mover from obstacles.
//!
//! That displacement lies on a contact curve of the Minkowski difference. Each curve within the
//! best distance so far is walked outwards from its nearest point. Wherever the shapes penetrate,
//! the witness gives a region of displacements that also penetrate, and the walk jumps to its far
//! side. For long outlines, deep vertices give regions that rule out whole runs of curves. Nothing
//! is allocated.

use super::blocked::Blocked;
use super::curve_walk::{HalfCurve, Region};
use super::intersection::{Witness, witness};
use super::minkowski::{ContactCurve, Obstacles, each_curve, each_open_curve};
use super::shape_pair::{Limit, PartView, STOP, ShapePair, Skin};
use crate::math::tolerance::{MIN_SEARCH_RADIUS, MIN_WALK_STEP, TIE, skins};
use crate::math::{Aabb, DCircle, DVec2, Ordered, Rect, sqrt};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::Push;
use core::cell::Cell;
use core::f64::consts::TAU;

/// The jumps on one curve after which a walk takes longer steps. Collinear edges give regions of no
/// width, through which the walk would otherwise crawl.
const MAX_SHORT_JUMPS: usize = 4096;

/// A part of more blocks than this is a long outline, and worth a search for deep vertices.
const LONG_OUTLINE: usize = 16;

/// The number of edge pairs that a search may try before it settles for any free displacement.
pub fn budget(edges: usize) -> usize {
    4_000_000 + 200 * edges
}

/// The contact at the point of any curve that is nearest to zero displacement, free or not.
pub fn nearest_curve(pair: &ShapePair<'_>, within: f64) -> Option<Push> {
    let (limit, mut best) = (Limit::new(within * within), None::<Push>);
    each_curve(pair, Skin::WHOLE, &limit, drop, |curve| {
        let halves = HalfCurve::halves(&curve.kind);
        for (half, from, _) in halves.into_iter().filter(|(_, from, to)| from <= to) {
            let found = push_on(curve, half.at(from), pair.origin);
            if found.by.length_squared() <= limit.get() && found.beats(&best) {
                limit.set(found.by.length_squared());
                best = Some(found);
            }
        }
    });
    best
}

fn push_on(curve: &ContactCurve, by: DVec2, origin: DVec2) -> Push {
    let (normal, point) = (curve.normal(by), origin + curve.touch(by));
    Push { by, normal, point, parts: curve.parts, shortest: true }
}

/// Frees a penetrating mover by a displacement of at most `farthest`, searching within a radius
/// that grows from a small share of `size`. The normal is along the push, so in a corner it is no
/// single surface's.
pub fn escape(
    mover: &Placed<'_>,
    obstacles: &dyn Obstacles,
    size: f64,
    farthest: f64,
    budget: usize,
) -> Option<Push> {
    escape_if(mover, obstacles, size, farthest, budget, &|_| true)
}

/// The least displacement along a unit `direction`, of at most `farthest`, that frees a mover.
pub fn first_free(
    mover: &Placed<'_>,
    obstacles: &dyn Obstacles,
    direction: DVec2,
    farthest: f64,
) -> Option<DVec2> {
    let (budget, known) = (budget(mover.compiled.edges).into(), Default::default());
    let line = HalfCurve::Line { start: DVec2::ZERO, along: direction };
    let search = Search { mover, obstacles, allowed: &|_| true, budget, known };
    search.walk(&line, [0.0, farthest], &Limit::new(farthest * farthest), None)
}

/// [`escape`], among the displacements that are `allowed`.
pub fn escape_if(
    mover: &Placed<'_>,
    obstacles: &dyn Obstacles,
    size: f64,
    farthest: f64,
    budget: usize,
    allowed: &dyn Fn(DVec2) -> bool,
) -> Option<Push> {
    let search =
        Search { mover, obstacles, allowed, budget: budget.into(), known: Default::default() };
    let mut excess = mover.reach().at_least(size / 64.0).at_least(MIN_SEARCH_RADIUS)
        / (16 + mover.compiled.edges / 8) as f64;
    let mut least = 0.0;
    if mover.compiled.blocks.len() > LONG_OUTLINE || mover.compiled.edges == 1 {
        // The first radius past a deep vertex's depth mostly holds the push, and few other curves.
        // A circle's centre is such a vertex, if the obstacle is a long outline.
        search.is_free(DVec2::ZERO);
        least = search.known.least_push();
        excess = if least > 0.0 { excess.at_most(least / 16.0) } else { excess };
    }
    loop {
        let radius = (least + excess).at_most(farthest);
        let best = search.within(radius);
        let found = match search.budget.get() {
            0 => Push { shortest: false, ..best.or_else(|| search.any(radius / 4.0, farthest))? },
            _ if best.is_none() && radius < farthest => {
                excess *= 4.0;
                continue;
            }
            _ => best?,
        };
        let normal = if found.by == DVec2::ZERO { found.normal } else { found.by.unit() };
        return Some(Push { normal, ..found }).filter(|found| found.shortest || allowed(found.by));
    }
}

struct Search<'a> {
    mover: &'a Placed<'a>,
    obstacles: &'a dyn Obstacles,
    allowed: &'a dyn Fn(DVec2) -> bool,
    /// The number of edge pairs that may still be tried.
    budget: Cell<usize>,
    known: Blocked,
}

impl Search<'_> {
    fn spend(&self, work: usize) {
        self.budget.set(self.budget.get().saturating_sub(work));
    }

    /// The shortest push of at most `radius`.
    fn within(&self, radius: f64) -> Option<Push> {
        let (limit, mut best) = (Limit::new(radius * radius), None::<Push>);
        self.obstacles.each_exposed(self.mover, &limit, &mut |obstacle| {
            let pair = ShapePair::new(self.mover, obstacle);
            let count = |work| {
                self.spend(work);
                if self.budget.get() == 0 {
                    limit.set(STOP);
                }
            };
            count(8);
            let is_long =
                [self.mover, obstacle].iter().any(|it| it.compiled.blocks.len() > LONG_OUTLINE);
            let is_blocked = |moves| is_long && self.known.covers(moves);
            each_open_curve(&pair, Skin::WHOLE, &limit, count, is_blocked, |curve| {
                for (half, from, to) in HalfCurve::halves(&curve.kind) {
                    // Outlines that fit together rest on many curves at once, and one test will do.
                    let settled = best
                        .filter(|_| is_long)
                        .map(|best| DCircle { center: best.by, radius: pair.skin() });
                    let Some(by) = self.walk(&half, [from, to], &limit, settled) else { continue };
                    let found = push_on(curve, by, pair.origin);
                    if found.beats(&best) && (self.allowed)(by) {
                        limit.set(by.length_squared() * (1.0 + TIE));
                        best = Some(found);
                        if obstacle.buried != [false; 4] {
                            self.try_straight_out(&found, pair.skin(), &limit);
                        }
                    }
                }
            });
        });
        best
    }

    /// Lowers the limit to the push along the normal of a `found` one, if that is free too. The
    /// search would otherwise get there along a flat of tiles, with a test for each.
    fn try_straight_out(&self, found: &Push, skin: f64, limit: &Limit) {
        let depth = found.by.dot(found.normal);
        let (by, farthest) = (found.normal * depth, depth + skins::CONTACT * skin);
        if depth > 0.0
            && farthest * farthest < limit.get()
            && self.is_free(by)
            && (self.allowed)(by)
        {
            limit.set(farthest * farthest);
        }
    }

    /// The first free point of a half curve that is within the limit. The walk gives up at a point
    /// in the `settled` circle.
    fn walk(
        &self,
        half: &HalfCurve,
        [from, to]: [f64; 2],
        limit: &Limit,
        settled: Option<DCircle>,
    ) -> Option<DVec2> {
        let (mut s, mut jumps) = (from, 0);
        while s <= to && self.budget.get() > 0 {
            let at = half.at(s);
            let is_settled =
                |it: DCircle| (at - it.center).length_squared() <= it.radius * it.radius;
            if at.length_squared() > limit.get() || settled.is_some_and(is_settled) {
                break;
            }
            let Some(next) = self.blocked_until(half, s, sqrt(limit.get())) else {
                return Some(at);
            };
            jumps += 1;
            s = if jumps < MAX_SHORT_JUMPS { next } else { next.at_least(s + (s - from) / 128.0) };
        }
        None
    }

    fn is_free(&self, by: DVec2) -> bool {
        self.blocked_until(&HalfCurve::Line { start: by, along: DVec2::X }, 0.0, 0.0).is_none()
    }

    /// If the mover penetrates at `s`, a later parameter up to which it still penetrates. Only
    /// displacements up to `radius` matter.
    fn blocked_until(&self, half: &HalfCurve, s: f64, radius: f64) -> Option<f64> {
        let at = half.at(s);
        let past = |exit: &dyn Fn(f64) -> f64, stride: f64| {
            let step = half.step(s, stride).at_least(s * MIN_WALK_STEP);
            exit(s - 0.5 * step).at_least(s) + step
        };
        self.spend(4);
        if let Some((region, stride)) = self.known.region_at(at) {
            return Some(past(&|after| region.exit(half, after), stride));
        }

        let mut next = None;
        self.obstacles.each_touching(&self.mover.moved(at), &mut |obstacle| {
            let mut pair = ShapePair::new(self.mover, obstacle);
            pair.a = pair.a.moved(at);
            let stride = skins::WALK_STEP * pair.skin();
            let past_region = |region: Region| {
                self.known.add(region, stride);
                past(&|after| region.exit(half, after), stride)
            };
            let past_part = |vertex, sign, part: &PartView<'_>, radius| {
                past(&|after| vertex_exit(half, vertex, sign, part, radius, after), stride)
            };
            let (limit, mut work) = (Limit::new(0.0), 32);
            pair.parts(Skin::PUSH, pair.gap(), &limit, |a, b| {
                let is_long = a.part.blocks.len().max(b.part.blocks.len()) > LONG_OUTLINE;
                if is_long
                    && let Some(circle) = self.known.try_vertices([a, b], at, stride, &mut work)
                {
                    next = Some(past(&|after| circle.exit(half, after), stride));
                    return limit.set(STOP);
                }
                let Some(found) = witness(a, b, &mut work) else { return };
                limit.set(STOP);
                if is_long {
                    self.known.seek_vertex([a, b], found.point(a, b), at, stride, &mut work);
                }
                next = Some(match found {
                    Witness::Crossing([ours, theirs], _) => {
                        let sides = [theirs.along(), -ours.along()];
                        past_region(Region::Parallelogram { corner: at + theirs.a - ours.a, sides })
                    }
                    Witness::Near { vertex, edge, of_first } => {
                        let sign = if of_first { 1.0 } else { -1.0 };
                        let core = edge.map(|end| at + (end - vertex) * sign);
                        past_region(Region::of_capsule(core, a.radius + b.radius, at))
                    }
                    Witness::Inside { vertex, of_first: true } => {
                        past_part(vertex - at, 1.0, b, radius)
                    }
                    Witness::Inside { vertex, of_first: false } => {
                        past_part(vertex + at, -1.0, a, radius + at.length())
                    }
                });
            });
            self.spend(work);
            next.is_none()
        });
        next
    }

    /// Some free displacement, for a search that is out of budget. It tries directions on ever
    /// wider circles, and then bisects towards zero until the mover touches.
    fn any(&self, mut radius: f64, farthest: f64) -> Option<Push> {
        const DIRECTIONS: u32 = 32;
        let is_free = |by: DVec2| self.is_free(by);
        let angles = (0..DIRECTIONS).map(|index| TAU * f64::from(index) / f64::from(DIRECTIONS));
        let free = loop {
            radius = (radius * 1.25).at_most(farthest);
            match angles.clone().map(|angle| DVec2::polar(angle) * radius).find(|&by| is_free(by)) {
                None if radius < farthest => {}
                found => break found?,
            }
        };
        let (mut inside, mut by) = (DVec2::ZERO, free);
        for _ in 0..26 {
            let middle = (inside + by) * 0.5;
            *(if is_free(middle) { &mut by } else { &mut inside }) = middle;
        }
        let mut touch = None;
        self.obstacles.each_touching(&self.mover.moved(by), &mut |obstacle| {
            let pair = ShapePair::new(&self.mover.moved(by), obstacle);
            touch = nearest_curve(&pair, skins::CONTACT * pair.skin());
            touch.is_none()
        });
        let (point, parts) =
            touch.map_or((self.mover.origin() + by, [0; 2]), |push| (push.point, push.parts));
        Some(Push { by, normal: by.unit(), point, parts, shortest: false })
    }
}

/// The first parameter past `after` at which a vertex at `vertex + sign * displacement` crosses an
/// edge of the `part` that contains it. Only edges within `radius` of `vertex` are tried.
fn vertex_exit(
    half: &HalfCurve,
    vertex: DVec2,
    sign: f64,
    part: &PartView<'_>,
    radius: f64,
    after: f64,
) -> f64 {
    let mut first = f64::INFINITY;
    let near = |local: &Rect| part.aabb(local).overlaps(Aabb::around(vertex, radius));
    part.tree().any(&near, &mut |block| {
        for edge in part.edges(block).iter() {
            let edge = edge.map(|end| (end - vertex) * sign);
            first = first.at_most(half.next_crossing(&edge, after));
        }
        false
    });
    first
}

//! The shortest displacement that ends penetration.
//!
//! It lies on a contact curve. Each curve within the best distance so far is walked outwards from
//! its nearest point: wherever the shapes penetrate, the reason marks out a convex region of
//! displacements, and the walk jumps to its far side. Nothing is allocated.

use super::curve_walk::{HalfCurve, Region};
use super::intersection::{Witness, witness};
use super::minkowski::{ContactCurve, Obstacles, each_curve};
use super::segment::Segment;
use super::shape_pair::{Limit, PartView, STOP, ShapePair, Skin};
use crate::math::tolerance::{EPSILON, MIN_SEARCH_RADIUS, MIN_WALK_STEP, TIE, skins};
use crate::math::{Aabb, DVec2, Ordered, Rect, sqrt};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::Push;
use core::cell::Cell;
use core::f64::consts::TAU;

/// Edges that lie along each other mark out regions of no width. After so many jumps on one curve,
/// a walk is crawling through those, and speeds up.
const CRAWL: usize = 4096;

/// The pairs of edges that a search may try before it settles for any way out.
pub fn budget(edges: usize) -> usize {
    4_000_000 + 200 * edges
}

/// The contact on the curve nearest to no displacement, free or not.
pub fn nearest_curve(pair: &ShapePair<'_>, within: f64) -> Option<Push> {
    let (limit, mut best) = (Limit::new(within * within), None::<Push>);
    each_curve(pair, Skin::WHOLE, &limit, drop, |curve| {
        for (path, from, _) in
            HalfCurve::halves(&curve.track).into_iter().filter(|half| half.1 <= half.2)
        {
            let found = push_on(curve, path.at(from), pair.origin);
            if found.by.squared() <= limit.get() && found.beats(&best) {
                limit.set(found.by.squared());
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

/// Frees a penetrating mover by a displacement of at most `farthest`; `size` is the scale of the
/// problem. The normal is along the push, which in a corner is no single surface's.
pub fn escape(
    mover: &Placed<'_>,
    obstacles: &dyn Obstacles,
    size: f64,
    farthest: f64,
    budget: usize,
) -> Option<Push> {
    let search = Search { mover, obstacles, left: Cell::new(budget), known: Default::default() };
    let mut radius = mover.reach().at_least(size / 64.0).at_least(MIN_SEARCH_RADIUS)
        / (16 + mover.compiled.edges / 8) as f64;
    loop {
        radius = radius.at_most(farthest);
        let best = search.within(radius);
        let found = match search.left.get() {
            0 => best
                .or_else(|| search.any(radius / 4.0, farthest))
                .map(|push| Push { shortest: false, ..push }),
            _ if best.is_none() && radius < farthest => {
                radius *= 4.0;
                continue;
            }
            _ => best,
        };
        return found.map(|push| {
            if push.by == DVec2::ZERO { push } else { Push { normal: push.by.unit(), ..push } }
        });
    }
}

struct Search<'a> {
    mover: &'a Placed<'a>,
    obstacles: &'a dyn Obstacles,
    /// What remains of the budget.
    left: Cell<usize>,
    /// The latest regions found, each with the stride that leaves it; neighbouring curves mostly
    /// lie in the same ones.
    known: [Cell<Option<(Region, f64)>>; 12],
}

impl Search<'_> {
    fn spend(&self, work: usize) {
        self.left.set(self.left.get().saturating_sub(work));
    }

    /// The shortest push of at most `radius`.
    fn within(&self, radius: f64) -> Option<Push> {
        let (limit, mut best) = (Limit::new(radius * radius), None);
        self.obstacles.each(self.region(DVec2::ZERO).grown(radius), &mut |obstacle| {
            let pair = ShapePair::new(self.mover, obstacle);
            let count = |work| {
                self.spend(work);
                if self.left.get() == 0 {
                    limit.set(STOP);
                }
            };
            count(8);
            each_curve(&pair, Skin::WHOLE, &limit, count, |curve| {
                for (path, from, to) in HalfCurve::halves(&curve.track) {
                    let Some(by) = self.walk(&path, from, to, &limit) else { continue };
                    let found = push_on(curve, by, pair.origin);
                    if found.beats(&best) {
                        limit.set(by.squared() * (1.0 + TIE));
                        best = Some(found);
                    }
                }
            });
            self.left.get() > 0
        });
        best
    }

    /// The first free point of a path that is within the limit.
    fn walk(&self, path: &HalfCurve, from: f64, to: f64, limit: &Limit) -> Option<DVec2> {
        let (mut s, mut jumps) = (from, 0);
        while s <= to && self.left.get() > 0 {
            let at = path.at(s);
            if at.squared() > limit.get() {
                break;
            }
            let Some(next) = self.blocked_until(path, s, sqrt(limit.get())) else {
                return Some(at);
            };
            jumps += 1;
            s = if jumps < CRAWL { next } else { next.at_least(s + (s - from) / 128.0) };
        }
        None
    }

    fn region(&self, by: DVec2) -> Aabb {
        self.mover.bounds().moved(by).grown(EPSILON * (self.mover.reach() + self.mover.travel))
    }

    /// If the mover penetrates at `s`, a later parameter up to which it goes on doing so. Only
    /// displacements up to `radius` matter.
    fn blocked_until(&self, path: &HalfCurve, s: f64, radius: f64) -> Option<f64> {
        let at = path.at(s);
        let past = |exit: &dyn Fn(f64) -> f64, stride: f64| {
            let step = path.step(s, stride).at_least(s * MIN_WALK_STEP);
            exit(s - 0.5 * step).at_least(s) + step
        };
        self.spend(4);
        let mut known = self.known.iter().map_while(Cell::get);
        if let Some((region, stride)) = known.find(|(region, _)| region.contains(at)) {
            return Some(past(&|after| region.exit(path, after), stride));
        }

        let mut next = None;
        self.obstacles.each(self.region(at), &mut |obstacle| {
            let mut pair = ShapePair::new(self.mover, obstacle);
            pair.a = pair.a.moved(at);
            let (limit, stride, mut work) = (Limit::new(0.0), skins::WALK_STEP * pair.skin(), 32);
            pair.parts(Skin::PUSH, pair.gap(), &limit, |a, b| {
                let Some(why) = witness(a, b, &mut work) else { return };
                limit.set(STOP);
                next = Some(match region_of(why, at, a.radius + b.radius) {
                    Ok(region) => {
                        self.known
                            .iter()
                            .try_fold((region, stride), |newer, slot| slot.replace(Some(newer)));
                        past(&|after| region.exit(path, after), stride)
                    }
                    Err((vertex, true)) => {
                        past(&|after| leaves(path, vertex - at, 1.0, b, radius, after), stride)
                    }
                    Err((vertex, false)) => past(
                        &|after| leaves(path, vertex + at, -1.0, a, radius + at.length(), after),
                        stride,
                    ),
                });
            });
            self.spend(work);
            next.is_none()
        });
        next
    }

    /// Some free displacement, found by trying ever wider rings, and then drawn in until it touches.
    fn any(&self, mut radius: f64, farthest: f64) -> Option<Push> {
        const WAYS: u32 = 32;
        let is_free = |by: DVec2| {
            self.blocked_until(&HalfCurve::Line { start: by, along: DVec2::X }, 0.0, 0.0).is_none()
        };
        let ways = (0..WAYS).map(|way| DVec2::polar(TAU * f64::from(way) / f64::from(WAYS)));
        let free = loop {
            radius = (radius * 1.25).at_most(farthest);
            match ways.clone().map(|way| way * radius).find(|&by| is_free(by)) {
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
        self.obstacles.each(self.region(by), &mut |obstacle| {
            let pair = ShapePair::new(&self.mover.moved(by), obstacle);
            touch = nearest_curve(&pair, skins::CONTACT * pair.skin());
            touch.is_none()
        });
        let (point, parts) =
            touch.map_or((self.mover.origin() + by, [0; 2]), |push| (push.point, push.parts));
        Some(Push { by, normal: by.unit(), point, parts, shortest: false })
    }
}

/// The displacements that a witness found at `at` holds for; or else the vertex that is inside the
/// other part, and whether it is the mover's.
fn region_of(why: Witness, at: DVec2, reach: f64) -> Result<Region, (DVec2, bool)> {
    match why {
        Witness::Inside { vertex, of_first } => Err((vertex, of_first)),
        Witness::Crossing([ours, theirs], _) => {
            let sides = [theirs.along(), -ours.along()];
            Ok(Region::Parallelogram { corner: at + theirs.a - ours.a, sides })
        }
        Witness::Near { vertex, edge, of_first } => {
            let sign = if of_first { 1.0 } else { -1.0 };
            let [a, b] = [edge.a, edge.b].map(|end| at + (end - vertex) * sign);
            let center = Segment { a, b }.nearest(at);
            let across = (b - a).unit().left() * reach;
            Ok(if center == a || center == b {
                Region::Circle { center, radius: reach }
            } else {
                Region::Parallelogram { corner: a - across, sides: [b - a, across * 2.0] }
            })
        }
    }
}

/// When a vertex at `vertex + sign * displacement` next crosses an edge of the part that it is in,
/// looking no farther than `radius` from `vertex`.
fn leaves(
    path: &HalfCurve,
    vertex: DVec2,
    sign: f64,
    part: &PartView<'_>,
    radius: f64,
    after: f64,
) -> f64 {
    let mut first = f64::INFINITY;
    let near = |rect: &Rect| part.bounds(rect).overlaps(Aabb::around(vertex, radius));
    part.tree().any(&near, &mut |block| {
        for edge in part.edges(block).iter() {
            let edge = Segment { a: (edge.a - vertex) * sign, b: (edge.b - vertex) * sign };
            first = first.at_most(path.next_crossing(&edge, after));
        }
        false
    });
    first
}

//! Continuous collision detection for bullets in bulk: circles with straight moves go in, and hits
//! come out, sorted by bullet and then by time. Bullets are not bodies and are never indexed.
//! For a large cast, `targets` puts the bodies that are near them in a spatial hash, and `worker`
//! streams the bullets past it one batch at a time. The hits depend neither on that choice nor on the thread count.

mod batch;
mod body_cast;
mod candidates;
mod near;
mod plan;
mod pool;
mod target;
mod targets;
mod worker;

#[cfg(test)]
mod path_tests;

use crate::bodies::Bodies;
use crate::body_id::BodyId;
use crate::check;
use crate::error::{Error, Result};
use crate::math::Vec2;
use crate::scene::{CheckedFilter, Filter, Hit, QueryContext, When};
use crate::support::short_list::ShortList;
use crate::support::threads;
use alloc::vec::Vec;
use batch::{BATCH, Batch};
use core::fmt;
use pool::Pool;
use targets::Targets;
use worker::BulletWorker;

/// The number of bullets that a thread takes at a time.
const TASK: usize = 16 * BATCH;

/// Bullets of one radius, in plain slices, for [`View::cast_bullets`](crate::View::cast_bullets).
#[doc(alias("projectile", "CCD"))]
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Bullets<'a> {
    positions: &'a [[f32; 2]],
    moves: Option<&'a [[f32; 2]]>,
    radius: f32,
    filter: Filter<'a>,
    piercing: bool,
}

impl<'a> Bullets<'a> {
    /// Bullets that start the step at `positions` and make `moves` during it.
    pub fn new(positions: &'a [[f32; 2]], moves: &'a [[f32; 2]], radius: f32) -> Self {
        Self { moves: Some(moves), ..Self::still(positions, radius) }
    }

    /// Bullets that stay at `positions`. The bodies' motions still count.
    pub fn still(positions: &'a [[f32; 2]], radius: f32) -> Self {
        Self { positions, moves: None, radius, filter: Filter::ALL, piercing: false }
    }

    /// Sets what they may hit.
    pub fn with_filter(self, filter: Filter<'a>) -> Self {
        Self { filter, ..self }
    }

    /// Sets whether they go on through solid parts, with one hit for each part.
    pub fn piercing(self, piercing: bool) -> Self {
        Self { piercing, ..self }
    }
}

/// One bullet of the game's own pool, for [`View::cast_pool`](crate::View::cast_pool).
#[doc(alias("projectile", "CCD"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bullet {
    at: [f32; 2],
    by: [f32; 2],
    settings: BulletSettings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct BulletSettings {
    radius: f32,
    mask: u32,
    part_mask: u32,
    ignored: ShortList<BodyId, 4>,
    piercing: bool,
}

impl BulletSettings {
    const ALL: Self = Self {
        radius: 0.0,
        mask: u32::MAX,
        part_mask: u32::MAX,
        ignored: ShortList::new(BodyId::UNUSED),
        piercing: false,
    };

    /// `None` if the radius is negative or NaN, or the bullet ignores too many bodies.
    #[inline(always)]
    fn radius_if_sound(&self) -> Option<f32> {
        ((self.radius >= 0.0) & self.ignored.fits()).then_some(self.radius)
    }
}

impl Bullet {
    /// A bullet that starts the step `at` a point and moves `by` so much during it.
    #[inline]
    pub fn new(at: impl Into<[f32; 2]>, by: impl Into<[f32; 2]>, radius: f32) -> Self {
        let settings = BulletSettings { radius, ..BulletSettings::ALL };
        Self { at: at.into(), by: by.into(), settings }
    }

    /// A bullet that goes from one point to another, as a ray does, for a game that keeps each
    /// bullet's last position and not its move.
    ///
    /// ```
    /// use graze2d::Bullet;
    ///
    /// let bullet = Bullet::between([10.0, 0.0], [18.0, 6.0], 2.0);
    /// assert_eq!(bullet, Bullet::new([10.0, 0.0], [8.0, 6.0], 2.0));
    /// ```
    #[inline]
    pub fn between(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Self {
        let [from, to] = [from.into(), to.into()].map(Vec2::from);
        Self::new(from, to - from, radius)
    }

    /// Hits only bodies on one of these layers.
    #[inline]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.settings.mask = mask;
        self
    }

    /// Hits only parts on one of these layers.
    #[inline]
    pub fn with_part_mask(mut self, mask: u32) -> Self {
        self.settings.part_mask = mask;
        self
    }

    /// Passes through this body, such as its shooter, which need not still exist. Calls add up, to
    /// 4 bodies; a bullet with more is [rejected](BulletHits::rejected).
    #[inline]
    pub fn ignoring(mut self, body: BodyId) -> Self {
        self.settings.ignored = self.settings.ignored.with(body);
        self
    }

    /// Sets whether it goes on through solid parts, with one hit for each part.
    #[inline]
    pub fn piercing(mut self, piercing: bool) -> Self {
        self.settings.piercing = piercing;
        self
    }
}

/// A bullet, and what it struck or grazed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletHit {
    /// The bullet's place in the slices or the pool, idle slots counted.
    pub bullet: usize,
    /// The time, the point, the normal, the body and the part.
    pub hit: Hit,
}

/// The results of a cast, and the memory that it works in. Use one for every frame.
#[derive(Default)]
pub struct BulletHits {
    /// One for each thread. The first ends up with all the results.
    workers: Vec<BulletWorker>,
    targets: Targets,
    pool: Pool,
}

impl BulletHits {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hits, in order of bullet and then of time. A bullet has one for each sensor part that
    /// it meets up to its first solid hit, and then that one. Several may name one body, so expect
    /// a stale handle if the first removes it.
    pub fn hits(&self) -> &[BulletHit] {
        self.workers.first().map_or(&[], |worker| &worker.hits)
    }

    /// The bullets that had bad numbers, and why. They do not affect the others.
    pub fn rejected(&self) -> &[(usize, Error)] {
        self.workers.first().map_or(&[], |worker| &worker.rejected)
    }

    pub(crate) fn cast_slices(&mut self, bodies: &Bodies, bullets: &Bullets<'_>) -> Result<()> {
        check::length("bullets' radius", bullets.radius)?;
        bodies.wrap().check_radius(bullets.radius)?;
        let count = bullets.moves.map_or(bullets.positions.len(), <[_]>::len);
        let is_matched = count == bullets.positions.len();
        check::that(is_matched, "number of moves", count as f32, "that of the positions")?;
        let context = &QueryContext::new(bodies, bullets.filter.checked()?, When::Moving);

        let Bullets { positions, moves, radius, piercing, .. } = *bullets;
        let CheckedFilter { mask, part_mask, .. } = context.filter;
        let shared = BulletSettings { radius, mask, part_mask, piercing, ..BulletSettings::ALL };
        let by = moves.unwrap_or(&[]);
        let all = Batch { first: 0, at: positions, by, own: &[], styles: &[], shared };
        cast(&mut self.workers, &mut self.targets, context, &all);
        Ok(())
    }

    pub(crate) fn cast_pool(
        &mut self,
        bodies: &Bodies,
        pool: impl Iterator<Item = Option<Bullet>>,
    ) {
        let context = QueryContext::new(bodies, CheckedFilter::ALL, When::Moving);
        cast(&mut self.workers, &mut self.targets, &context, &self.pool.copy(pool));
    }
}

/// Casts `all` the bullets, and leaves the results in the first worker.
#[inline]
fn cast(
    workers: &mut Vec<BulletWorker>,
    targets: &mut Targets,
    context: &QueryContext<'_>,
    all: &Batch<'_>,
) {
    let targets = targets.prepare(context, all).then_some(&*targets);
    match threads::workers(workers, threads::shares(all.at.len(), TASK)) {
        [only] => {
            only.clear();
            only.cast_range(context, targets, all, 0..all.at.len());
        }
        workers => cast_on_threads(workers, context, targets, all),
    }
}

/// Shares the bullets among the workers, and then gathers all results, in order, in the first.
#[inline(never)]
fn cast_on_threads(
    workers: &mut [BulletWorker],
    context: &QueryContext<'_>,
    targets: Option<&Targets>,
    all: &Batch<'_>,
) {
    let tasks = threads::Tasks::new(all.at.len().div_ceil(TASK));
    threads::each(workers, |index, worker| {
        worker.clear();
        for task in tasks.of(index) {
            worker.begin(task);
            let end = all.at.len().min((task + 1) * TASK);
            worker.cast_range(context, targets, all, task * TASK..end);
        }
    });
    let Some((first, others)) = workers.split_first_mut() else { return };
    for task in tasks.of_others() {
        others.iter_mut().for_each(|other| other.hand_over(task, first));
    }
}

impl fmt::Debug for BulletHits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BulletHits")
            .field("hits", &self.hits())
            .field("rejected", &self.rejected())
            .finish()
    }
}

//! The bodies as shapes in a query's way. Wrapping, tile maps, layers and motions are dealt with
//! here, so that each query sees only one placed shape after another.

pub mod body_pair;
pub mod filter;
pub mod hits;
mod obstacles;

use crate::bodies::Bodies;
use crate::bodies::aabbs::turning_margin;
use crate::bodies::slot::{Kind, Slot};
use crate::math::{Bounds, Ordered, Vec2, Wide};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::shape_pair::{Limit, STOP};
use crate::narrow_phase::kernels::cast_primitives::{Disc, Shot};
use crate::narrow_phase::placed::{Move, Placed, Selection};
use crate::narrow_phase::results::{Strike, tied_with};
use crate::narrow_phase::sweep::sweep;
use filter::Criteria;
use hits::{Hit, Site};

/// Where the bodies are during a query.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// At rest in their current poses.
    Now,
    /// On their motions, from the start.
    Moving,
    /// On this last share of their moves, in their current orientations.
    Finishing(f64),
}

/// A box that holds a mover, and its move.
#[derive(Clone, Copy)]
pub struct Probe {
    pub bounds: Bounds,
    pub by: Wide,
}

impl Probe {
    #[inline]
    pub fn still(bounds: Bounds) -> Self {
        Self { bounds, by: Wide::ZERO }
    }

    #[inline]
    pub fn of(mover: &Placed<'_>, Move { by, turn }: Move) -> Self {
        let bounds = match turn {
            0.0 => mover.bounds().grown(2e-6 * (mover.reach() + by.largest())),
            _ => Bounds::around(
                mover.origin(),
                mover.reach() + turning_margin(mover.reach(), by, turn),
            ),
        };
        Self { bounds, by }
    }
}

/// One shape of one image of a body.
pub struct Target<'a> {
    pub shape: Placed<'a>,
    pub motion: Move,
    pub site: Site,
}

impl Target<'_> {
    #[inline]
    pub fn hit(&self, strike: Strike) -> Hit {
        Hit::new(self.site.touch(&self.shape, strike.parts[1]), strike)
    }

    /// Sweeps a mover against each part that is `wanted`, by whether it is a sensor, on its own.
    pub fn each_part(
        &self,
        mover: &Placed<'_>,
        motion: Move,
        wanted: impl Fn(bool) -> bool,
        mut visit: impl FnMut(Hit),
    ) {
        let Probe { bounds, by } = Probe::of(mover, motion);
        let bounds = bounds.grown(1e-6 * (self.shape.reach() + self.motion.by.largest()));
        let near = |rect: &_| {
            self.motion.turn != 0.0
                || bounds.entry(by - self.motion.by, self.shape.frame.bounds(rect)) <= 1.0
        };
        let Some(tree) = self.shape.mesh.part_tree() else { return };
        tree.any(&near, &mut |part| {
            if wanted(self.site.sensor || self.shape.mesh.pieces[part].sensor) {
                sweep(mover, motion, &self.shape.only(part), self.motion)
                    .into_iter()
                    .for_each(|strike| visit(self.hit(strike)));
            }
            false
        });
    }
}

pub type Visit<'v> = &'v mut dyn FnMut(&Target<'_>);

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub bodies: &'a Bodies,
    pub filter: Criteria<'a>,
    pub when: When,
    /// The slot of the body that asks, which must be in each target's mask.
    pub asker: Option<u32>,
    /// One body alone, at one offset.
    pub only: Option<(u32, Wide)>,
    /// Whether the query blocks, and so needs to know what is one-way; and then whether it meets
    /// such shapes.
    pub one_way: Option<bool>,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn new(bodies: &'a Bodies, filter: Criteria<'a>, when: When) -> Self {
        Self { bodies, filter, when, asker: None, only: None, one_way: None }
    }

    /// What the body in `slot` interacts with.
    pub fn around(bodies: &'a Bodies, slot: u32, filter: Criteria<'a>) -> Self {
        let filter = Criteria { mask: filter.mask & bodies.state(slot).mask, ..filter };
        Self { asker: Some(slot), ..Self::new(bodies, filter, When::Now) }
    }

    #[inline]
    pub fn admits(&self, slot: u32) -> bool {
        let state = self.bodies.state(slot);
        self.filter.admits(self.bodies.id(slot), state.layers, state.sensor)
            && self.asker.is_none_or(|asker| {
                asker != slot && self.bodies.state(asker).layers & state.mask != 0
            })
    }

    #[inline]
    pub fn site(&self, slot: u32, offset: Wide) -> Site {
        Site {
            body: self.bodies.id(slot),
            cell: None,
            offset,
            sensor: self.bodies.state(slot).sensor,
        }
    }

    /// Visits the slot and the offset of each image that the probe may touch by the time `limit`,
    /// some more than once.
    #[inline]
    pub fn candidates(&self, probe: Probe, limit: &Limit, visit: &mut impl FnMut(u32, Wide)) {
        let Bodies { grid, wrap, .. } = self.bodies;
        if let Some((slot, offset)) = self.only {
            return visit(slot, offset);
        }

        let mut search = |offset: Wide| {
            let (bounds, by) = (probe.bounds.moved(-offset), probe.by);
            let mut visit = |slot: u32| {
                if limit.get() != STOP && self.admits(slot) {
                    visit(slot, offset);
                }
            };
            // A box that moves little would be offered the same bodies from several cells.
            if by.largest() <= 4.0 * bounds.half.largest() {
                grid.overlapping(&bounds.swept(by).outward(), self.filter.mask, &mut visit);
            } else {
                grid.along(bounds, by, self.filter.mask, limit, &mut visit);
            }
        };
        if !wrap.is_on() {
            search(Wide::ZERO);
        } else if grid.len() > 0 {
            wrap.images(probe.bounds.swept(probe.by), grid.bounds().wide()).for_each(search);
        }
    }

    /// Visits the shapes that the probe may touch by the time `limit`, some more than once.
    pub fn each(&self, probe: Probe, limit: &Limit, visit: Visit<'_>) {
        self.candidates(probe, limit, &mut |slot, offset| {
            self.targets(slot, offset, probe, limit, visit)
        });
    }

    /// Where a body starts, how it is turned there, and how it moves.
    #[inline]
    fn course(&self, slot: u32) -> (Wide, crate::Pose, Move) {
        let state = self.bodies.state(slot);
        let (position, pose) = (state.position.wide(), state.pose());
        if !state.moving {
            return (position, pose, Move::NONE);
        }
        let track = &self.bodies.tracks[slot as usize];
        match self.when {
            When::Now => (position, pose, Move::NONE),
            When::Moving if track.start_angle == pose.angle => {
                (self.bodies.start(slot), pose, track.motion.into())
            }
            When::Moving => {
                (self.bodies.start(slot), pose.with_angle(track.start_angle), track.motion.into())
            }
            When::Finishing(share) => {
                let by = track.motion.displacement.wide() * share;
                (position - by, pose, Move::straight(by))
            }
        }
    }

    #[inline]
    fn dress<'s>(&self, slot: u32, shape: Placed<'s>) -> Placed<'s>
    where
        'a: 's,
    {
        let (Criteria { part_mask: mask, sensors, .. }, off) =
            (self.filter, self.bodies.switches.of(slot));
        let parts = Selection {
            mask,
            sensors,
            off,
            one_way: self.one_way != Some(false),
            ..Selection::ALL
        };
        let one_way = self.one_way.map_or(Vec2::ZERO, |_| self.bodies.one_way(slot));
        Placed { parts, one_way, ..shape }
    }

    /// An image of a body; `None` for a tile map.
    #[inline]
    pub fn target(&self, slot: u32, offset: Wide) -> Option<Target<'a>> {
        let Slot { shape, .. } = &self.bodies.slots[slot as usize];
        let (origin, pose, motion) = self.course(slot);
        let shape = self.dress(slot, Placed::new(shape.as_ref()?, &pose, origin + offset));
        Some(Target { shape, motion, site: self.site(slot, offset) })
    }

    /// Visits an image of a body, or those of its tiles that the probe may touch.
    pub fn targets(&self, slot: u32, offset: Wide, probe: Probe, limit: &Limit, visit: Visit<'_>) {
        if let Some(target) = self.target(slot, offset) {
            return visit(&target);
        }
        let Ok(map) = self.bodies.map_index(slot) else { return };
        let ((origin, _, motion), site) = (self.course(slot), self.site(slot, offset));
        self.bodies.maps[map].along(
            origin + offset,
            probe.bounds,
            probe.by - motion.by,
            limit,
            |tile, cell| {
                // The body's own direction is not mirrored along with the tile.
                let tile = self.dress(slot, tile);
                let way = tile.one_way.wide();
                let one_way = Wide::new(tile.frame.x.dot(way), tile.frame.y.dot(way)).narrow();
                visit(&Target {
                    shape: Placed { one_way, ..tile },
                    motion,
                    site: Site { cell: Some(cell), ..site },
                });
            },
        );
    }

    /// The seams between a map's tiles are no surfaces, so the normal at a tile's corner is the
    /// whole map's.
    #[inline]
    pub fn settle(&self, strike: &mut Strike, mover: &Placed<'_>, by: Wide, target: &Target<'_>) {
        let Site { body, cell, offset, .. } = target.site;
        if strike.cornered && cell.is_some() {
            // Nor does water on a floor change the floor's normal.
            let is_sensor = target.site.touch(&target.shape, strike.parts[1]).sensor;
            let filter = if is_sensor { self.filter } else { self.filter.solid_only() };
            let map = Self { only: Some((body.slot, offset)), filter, ..*self };
            corner_normal::settle(
                strike,
                &Placed { travel: by.length(), ..*mover },
                by - target.motion.by,
                &map,
            );
        }
    }

    /// The sweep of a mover against one target.
    pub fn strike(&self, mover: &Placed<'_>, motion: Move, target: &Target<'_>) -> Option<Hit> {
        let mut strike = sweep(mover, motion, &target.shape, target.motion)?;
        self.settle(&mut strike, mover, motion.by, target);
        Some(target.hit(strike))
    }

    /// A hit from [`Target::each_part`], with the whole map's normal if it is on a tile.
    pub fn settled(&self, hit: Hit, mover: &Placed<'_>, motion: Move, target: &Target<'_>) -> Hit {
        let part = Target { shape: target.shape.only(hit.part), ..*target };
        hit.cell.and_then(|_| self.strike(mover, motion, &part)).unwrap_or(hit)
    }

    /// The hit of a bullet or a ray on a body whose slot says all about it; `None` for any other.
    #[inline(always)]
    pub fn quick_hit(&self, shot: &Shot, slot: u32, offset: Wide) -> Option<Option<Hit>> {
        Some(
            self.quick_strike(shot, slot, offset)?
                .map(|strike| self.plain_hit(slot, offset, strike)),
        )
    }

    #[inline(always)]
    pub fn plain_hit(&self, slot: u32, offset: Wide, strike: Strike) -> Hit {
        Hit::new(self.site(slot, offset).plain_touch(0, false), strike)
    }

    #[inline(always)]
    pub fn quick_strike(&self, shot: &Shot, slot: u32, offset: Wide) -> Option<Option<Strike>> {
        let state = self.bodies.state(slot);
        let solid = state.simple().filter(|_| state.kind == Kind::Ball || shot.radius == 0.0)?;
        let (origin, motion) = match self.when {
            When::Moving if state.moving => {
                (self.bodies.start(slot), self.bodies.motion(slot).into())
            }
            _ => (state.position.wide(), Move::NONE),
        };
        if state.kind == Kind::Ball {
            let disc = Disc { center: Wide::ZERO, radius: solid.radius };
            Some(shot.against_disc(origin + offset, disc, motion, 0))
        } else if !state.moving || self.when == When::Now {
            Some(shot.against_box(origin + offset, &solid, Wide::ZERO))
        } else {
            None
        }
    }
}

/// The first of the hits offered.
#[derive(Default)]
pub struct Earliest(pub Option<Hit>);

impl Earliest {
    /// Lowers `limit` to the times that could still win.
    #[inline]
    pub fn offer(&mut self, hit: Hit, limit: &Limit) {
        if self.0.as_ref().is_none_or(|best| hit.by_time(best).is_lt()) {
            limit.set(tied_with(hit.t.into()).at_most(limit.get()));
            self.0 = Some(hit);
        }
    }
}

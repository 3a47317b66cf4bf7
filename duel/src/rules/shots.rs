//! The ships' shots: a fixed pool that the library reads in place.

use anyhow::Result;
use graze2d::{BodyId, Bullet, BulletHits, Vec2};

use super::arena::{Arena, layer};
use super::numbers::StateHasher;
use super::{Actor, EXPLOSION_TICKS, TICKS_PER_SECOND};

pub const SHOT_RADIUS: f32 = 4.0;
/// 360 pixels a second.
pub const SHOT_SPEED: f32 = 360.0 / TICKS_PER_SECOND as f32;
const LIFE_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// A ship has at most nine shots in flight or exploding, and two ships can fire.
const POOL_SIZE: usize = 20;

#[derive(Clone, Copy)]
pub struct Shot {
    pub shooter: Actor,
    pub position: Vec2,
    pub velocity: Vec2,
    pub exploding: bool,
    /// Ticks since the shot was fired, or since it hit.
    pub age: u32,
    ship: BodyId,
}

#[derive(Default)]
pub struct Shots {
    pool: [Option<Shot>; POOL_SIZE],
    hits: BulletHits,
}

impl Shots {
    pub fn iter(&self) -> impl Iterator<Item = &Shot> {
        self.pool.iter().flatten()
    }

    pub fn fire(&mut self, shooter: Actor, ship: BodyId, position: Vec2, direction: Vec2) {
        if let Some(slot) = self.pool.iter_mut().find(|slot| slot.is_none()) {
            let velocity = direction * SHOT_SPEED;
            *slot = Some(Shot { shooter, position, velocity, exploding: false, age: 0, ship });
        }
    }

    /// Sweeps every shot against the bodies' motions, reports the hits, and moves the rest on.
    pub fn advance(&mut self, arena: &mut Arena) -> Result<()> {
        let bullets = self.pool.iter().map(|slot| {
            let shot = slot.filter(|shot| !shot.exploding)?;
            Some(
                Bullet::new(shot.position, shot.velocity, SHOT_RADIUS)
                    .with_mask(layer::TARGET)
                    .ignoring(shot.ship),
            )
        });
        arena.world.view().cast_pool(bullets, &mut self.hits);

        for (index, slot) in self.pool.iter_mut().enumerate() {
            let Some(shot) = slot else { continue };
            let struck =
                self.hits.hits().iter().find(|found| found.bullet == index && !found.hit.sensor);
            let travelled = struck.map_or(1.0, |found| found.hit.t);
            shot.position = arena.field.wrap(shot.position + shot.velocity * travelled);
            shot.age += 1;
            if let Some(hit) = struck.map(|found| found.hit) {
                (shot.exploding, shot.age, shot.velocity) = (true, 0, Vec2::ZERO);
                arena.report_hit(shot.shooter, (hit.body, hit.part), hit.point, hit.normal)?;
            } else if shot.age == if shot.exploding { EXPLOSION_TICKS } else { LIFE_TICKS } {
                *slot = None;
            }
        }
        Ok(())
    }

    pub fn hash_into(&self, hasher: &mut StateHasher) {
        for shot in self.iter() {
            hasher.add_point(shot.position);
            hasher.add_point(shot.velocity);
            hasher.add(shot.age);
        }
    }
}

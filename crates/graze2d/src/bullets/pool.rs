//! The game's pool of bullets, copied to arrays, so that it is sampled, looked up and shared among
//! threads as slices are.

use super::batch::Batch;
use super::{Bullet, BulletSettings};
use crate::math::Ordered;
use crate::support::buffers::{push, scratch};
use alloc::vec::Vec;

/// What a bullet of a pool has besides its position and its move.
#[derive(Clone, Copy, Default)]
pub struct Own {
    /// The bullet's slot in the pool, less the `first_slot` of its style.
    pub slot: u32,
    /// Infinite if the bullet's settings are bad.
    pub radius: f32,
    pub mask: u32,
    pub style: u32,
}

/// The settings that neighbours in a pool mostly share. The mask and a sound radius do not count.
#[derive(Clone, Copy)]
pub struct Style {
    pub first_slot: usize,
    pub settings: BulletSettings,
}

#[derive(Default)]
pub struct Pool {
    /// The first three have one length, which may be more than the bullets.
    at: Vec<[f32; 2]>,
    by: Vec<[f32; 2]>,
    own: Vec<Own>,
    styles: Vec<Style>,
}

impl Pool {
    /// Copies the live bullets, and returns them as one batch.
    #[inline]
    pub fn copy(&mut self, pool: impl Iterator<Item = Option<Bullet>>) -> Batch<'_> {
        let (mut bounds, mut len) =
            (BulletSettings { mask: 0, part_mask: 0, ..BulletSettings::ALL }, 0);
        let Self { at, by, own, styles } = self;
        styles.clear();
        styles.push(Style { first_slot: 0, settings: BulletSettings::ALL });
        let mut live = pool.enumerate().filter_map(|(slot, bullet)| Some((slot, bullet?)));
        // The arrays grow between runs of the inner loop, which so has no bounds to check.
        'bullets: loop {
            let room = if len == at.len() { len + len / 4 + 64 } else { at.len() };
            let (at, by, own) = (scratch(at, room), scratch(by, room), scratch(own, room));
            for ((at, by), own) in at[len..].iter_mut().zip(&mut by[len..]).zip(&mut own[len..]) {
                let Some((slot, bullet @ Bullet { settings, .. })) = live.next() else {
                    break 'bullets;
                };
                let (mut radius, mask) = (settings.radius, settings.mask);
                // A short loop lets the cache misses of several of the game's bullets overlap.
                let is_plain = (settings.part_mask == u32::MAX)
                    && (settings.ignored.count() == 0 && !settings.piercing)
                    && ((0.0..f32::INFINITY).contains(&radius) && slot <= u32::MAX as usize);
                let (style, slot) = match is_plain {
                    true => {
                        bounds.part_mask = u32::MAX;
                        (0, slot as u32)
                    }
                    false => {
                        radius = settings.radius_if_sound().unwrap_or(f32::INFINITY);
                        bounds.part_mask |= settings.part_mask;
                        style_of(styles, slot, settings)
                    }
                };
                (*at, *by, *own) = (bullet.at, bullet.by, Own { slot, radius, mask, style });
                (bounds.radius, len) = (bounds.radius.at_least(radius), len + 1);
                bounds.mask |= mask;
            }
        }
        Batch { first: 0, at: &at[..len], by: &by[..len], own: &own[..len], styles, shared: bounds }
    }
}

impl Style {
    #[inline(always)]
    fn suits(&self, slot: usize, settings: &BulletSettings) -> bool {
        let own = &self.settings;
        (settings.part_mask == own.part_mask)
            & (settings.piercing == own.piercing)
            & settings.radius_if_sound().is_some_and(|radius| radius < f32::INFINITY)
            & (slot - self.first_slot <= u32::MAX as usize)
            & (settings.ignored == own.ignored)
    }
}

/// The index of the last style, which is added unless it suits the bullet, and the bullet's slot
/// within it.
#[inline(never)]
fn style_of(styles: &mut Vec<Style>, slot: usize, settings: BulletSettings) -> (u32, u32) {
    let last = styles.last().filter(|last| last.suits(slot, &settings)).map(|last| last.first_slot);
    if last.is_none() {
        push(styles, Style { first_slot: slot, settings });
    }
    (styles.len() as u32 - 1, (slot - last.unwrap_or(slot)) as u32)
}

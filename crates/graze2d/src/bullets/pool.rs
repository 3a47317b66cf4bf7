//! The game's pool of bullets, copied to arrays, so that it is sampled, looked up and shared among
//! threads as slices are.

use super::batch::Batch;
use super::{Bullet, BulletSettings};
use crate::math::Ordered;
use alloc::vec::Vec;

/// What a bullet of a pool has besides its position and its move.
#[derive(Clone, Copy)]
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
    at: Vec<[f32; 2]>,
    by: Vec<[f32; 2]>,
    own: Vec<Own>,
    styles: Vec<Style>,
}

impl Pool {
    /// Copies the live bullets, and returns them as one batch.
    #[inline]
    pub fn copy(&mut self, pool: impl Iterator<Item = Option<Bullet>>) -> Batch<'_> {
        let Self { at, by, own, styles } = self;
        at.clear();
        by.clear();
        own.clear();
        styles.clear();
        let mut bounds = BulletSettings { mask: 0, ..BulletSettings::ALL };
        let mut style = Style { first_slot: 0, settings: BulletSettings::ALL };
        styles.push(style);
        pool.enumerate().for_each(|(slot, bullet)| {
            let Some(bullet @ Bullet { settings, .. }) = bullet else { return };
            let radius = settings.radius_if_sound().unwrap_or(f32::INFINITY);
            let is_alike = (settings.part_mask == style.settings.part_mask)
                & (settings.piercing == style.settings.piercing)
                & (radius < f32::INFINITY)
                & (slot - style.first_slot <= u32::MAX as usize)
                & style.settings.ignored.fits()
                && settings.ignored.as_slice() == style.settings.ignored.as_slice();
            if !is_alike {
                style = Style { first_slot: slot, settings };
                styles.push(style);
            }
            let (slot, mask) = ((slot - style.first_slot) as u32, settings.mask);
            at.push(bullet.at);
            by.push(bullet.by);
            own.push(Own { slot, radius, mask, style: styles.len() as u32 - 1 });
            (bounds.radius, bounds.mask) = (bounds.radius.at_least(radius), bounds.mask | mask);
        });
        bounds.part_mask = styles[usize::from(own.first().is_some_and(|first| first.style > 0))..]
            .iter()
            .fold(0, |all, style| all | style.settings.part_mask);
        Batch { first: 0, at, by, own, styles, shared: bounds }
    }
}

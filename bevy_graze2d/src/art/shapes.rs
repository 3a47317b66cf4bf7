//! Shapes that were made from others, kept so that entities share them and an animation makes each
//! of its frames once.

use super::{Lack, warp};
use bevy_math::{Affine2, Vec2};
use graze2d::Shape;
use std::collections::HashMap;

/// When this many shapes have been used, those that were not among them are dropped.
const GENERATION: usize = 2048;

/// Where each source's parts are in memory, and the bits of the numbers that it was changed by.
type Key = (Vec<usize>, Vec<u32>);

/// The sources stay with the result, so that no other shape can come to have their addresses.
type Entry = (Vec<Shape>, Shape);

#[derive(Default)]
pub struct Shapes {
    young: HashMap<Key, Entry>,
    old: HashMap<Key, Entry>,
}

impl Shapes {
    /// What `make` gives, which must depend on nothing but the `sources` and the `numbers`.
    pub fn get<'a>(
        &mut self,
        sources: impl Iterator<Item = &'a Shape> + Clone,
        numbers: impl Iterator<Item = Vec2>,
        make: impl FnOnce() -> Result<Shape, Lack>,
    ) -> Result<Shape, Lack> {
        let addresses = sources.clone().map(|shape| shape.parts().as_ptr().addr());
        let key = (
            addresses.collect(),
            numbers.flat_map(|number| number.to_array().map(f32::to_bits)).collect(),
        );
        if let Some((_, shape)) = self.young.get(&key) {
            return Ok(shape.clone());
        }
        let entry = match self.old.remove(&key) {
            Some(entry) => entry,
            None => (sources.cloned().collect(), make()?),
        };
        if self.young.len() >= GENERATION {
            self.old = std::mem::take(&mut self.young);
        }
        Ok(self.young.entry(key).or_insert(entry).1.clone())
    }

    pub fn warped(&mut self, shape: &Shape, map: Affine2) -> Result<Shape, Lack> {
        if map == Affine2::IDENTITY {
            return Ok(shape.clone());
        }
        let numbers = [map.matrix2.x_axis, map.matrix2.y_axis, map.translation];
        self.get([shape].into_iter(), numbers.into_iter(), || warp::apply(shape, map))
    }
}

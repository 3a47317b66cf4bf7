//! The few bodies around one place, for a run of queries there that would each search the index.

use super::scene::{Probe, Scene};
use super::slot::Kind;
use crate::math::{Bounds, Wide};
use crate::query::pair::{Limit, STOP};

const MOST: usize = 8;

pub struct Nearby {
    region: Bounds,
    /// The slot, the offset and the box of each image.
    images: [(u32, Wide, Bounds); MOST],
    len: usize,
}

impl Nearby {
    /// All that `scene` has in `region`, at any time of the step; `None` if that is too much.
    #[inline]
    pub fn gather(scene: &Scene<'_>, region: Bounds) -> Option<Self> {
        let mut nearby = Self { region, images: [(0, Wide::ZERO, region); MOST], len: 0 };
        let (probe, limit) = (Probe::still(region.grown(rounding(region))), Limit::new(1.0));
        scene.candidates(probe, &limit, &mut |slot, offset| {
            let state = scene.bodies.state(slot);
            let mut is_there = state.kind != Kind::Tiles || state.moving;
            if !is_there {
                let limit = Limit::new(1.0);
                scene.targets(slot, offset, probe, &limit, &mut |_| limit.set(STOP));
                is_there = limit.get() == STOP;
            }
            let rect = scene.bodies.rect(slot, true);
            if is_there && !rect.is_empty() {
                nearby.images[nearby.len % MOST] = (slot, offset, rect.wide().moved(offset));
                nearby.len += 1;
            }
            if nearby.len > MOST {
                limit.set(STOP);
            }
        });
        (nearby.len <= MOST).then_some(nearby)
    }

    /// The slot and the offset of each image that may reach into `bounds`; `None` if that is not
    /// within the region.
    #[inline]
    pub fn within(&self, bounds: Bounds) -> Option<impl Iterator<Item = (u32, Wide)>> {
        let spare = self.region.half - bounds.half - (bounds.center - self.region.center).abs();
        let bounds = bounds.grown(rounding(bounds));
        let near = self.images[..self.len].iter().filter(move |image| image.2.overlaps(bounds));
        (spare.x >= 0.0 && spare.y >= 0.0).then(|| near.map(|image| (image.0, image.1)))
    }
}

/// More than the index widens a box by, when it rounds it to `f32`.
#[inline]
fn rounding(bounds: Bounds) -> f64 {
    2.4e-7 * (bounds.center.largest() + bounds.half.largest())
}

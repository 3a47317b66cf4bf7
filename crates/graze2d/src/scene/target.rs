//! One placed shape of a body, as a query meets it.

use super::hits::{Hit, HitSource};
use crate::collider::SweptAabb;
use crate::math::tolerance::F32_ERROR;
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Placed, TimeOfImpact};

/// One shape of one image of a body.
pub struct Target<'a> {
    pub shape: Placed<'a>,
    pub motion: DMotion,
    pub source: HitSource,
}

impl Target<'_> {
    #[inline]
    pub fn hit(&self, toi: TimeOfImpact) -> Hit {
        Hit::new(self.source.touch(&self.shape, toi.parts[1]), toi)
    }

    /// Sweeps a mover against each part that is `wanted`, by whether it is a sensor, on its own.
    pub fn each_part(
        &self,
        mover: &Placed<'_>,
        motion: DMotion,
        wanted: impl Fn(bool) -> bool,
        mut visit: impl FnMut(Hit),
    ) {
        let SweptAabb { bounds, by } = SweptAabb::of(mover, motion);
        let bounds =
            bounds.grown(f64::from(F32_ERROR) * (self.shape.reach() + self.motion.by.largest()));
        let near = |rect: &_| {
            self.motion.turn != 0.0
                || bounds.entry(by - self.motion.by, self.shape.frame.bounds(rect)) <= 1.0
        };
        let Some(tree) = self.shape.compiled.part_tree() else { return };
        tree.any(&near, &mut |part| {
            if wanted(self.source.sensor || self.shape.compiled.parts[part].sensor) {
                sweep(mover, motion, &self.shape.only(part), self.motion)
                    .into_iter()
                    .for_each(|toi| visit(self.hit(toi)));
            }
            false
        });
    }
}

pub type Visit<'v> = &'v mut dyn FnMut(&Target<'_>);

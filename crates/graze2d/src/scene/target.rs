//! A target is one placed shape of a body, as a query meets it: a whole shape or a single tile,
//! with its motion and with the source that a hit on it will name.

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

    /// Sweeps a mover against each part, or each sensor part, on its own, and visits every hit.
    pub fn sweep_each_part(
        &self,
        mover: &Placed<'_>,
        motion: DMotion,
        sensors_only: bool,
        mut visit: impl FnMut(Hit),
    ) {
        self.each_part_impact(mover, motion, sensors_only, |toi| visit(self.hit(toi)));
    }

    /// As [`sweep_each_part`](Self::sweep_each_part), for the times of impact.
    pub fn each_part_impact(
        &self,
        mover: &Placed<'_>,
        motion: DMotion,
        sensors_only: bool,
        mut visit: impl FnMut(TimeOfImpact),
    ) {
        let Self { shape, source, .. } = self;
        let swept = SweptAabb::of(mover, motion);
        let padding = f64::from(F32_ERROR) * (shape.reach() + self.motion.by.largest());
        let (aabb, by) = (swept.aabb.grown(padding), swept.by - self.motion.by);
        let near = |node: &_| {
            self.motion.turn != 0.0 || aabb.time_of_entry(by, shape.frame.aabb(node)) <= 1.0
        };
        let Some(tree) = shape.compiled.part_tree() else { return };
        tree.any(&near, &mut |part| {
            if (!sensors_only || source.sensor || shape.compiled.parts[part].sensor)
                && let Some(toi) = sweep(mover, motion, &shape.only(part), self.motion)
            {
                visit(toi);
            }
            false
        });
    }
}

pub type Visit<'v> = &'v mut dyn FnMut(&Target<'_>);

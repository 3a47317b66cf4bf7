//! The bodies around a short slide, found once, so that its many casts need not each ask the grid.
//! The list may hold too much but never too little, so it changes no result.

use crate::bodies::BodyKind;
use crate::collider::{SweptAabb, TileMap};
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::{Limit, STOP};
use crate::scene::QueryContext;
use crate::support::short_list::ShortList;

pub struct Nearby {
    region: Aabb,
    /// The slot and the offset of each image that may have a solid part in the region.
    images: ShortList<(u32, DVec2), 12>,
    has_sensors: bool,
}

impl Nearby {
    /// `None` if there are too many bodies to list.
    pub fn gather(context: &QueryContext<'_>, region: Aabb) -> Option<Self> {
        let (swept, limit) = (SweptAabb::still(region), Limit::new(1.0));
        let (mut images, mut has_sensors) = (ShortList::new((0, DVec2::ZERO)), false);
        context.candidates(swept, &limit, &mut |slot, offset| {
            let body = &context.bodies.slots()[slot as usize];
            let mut is_near = true;
            match body.compiled() {
                Some(shape) => has_sensors |= shape.has_sensors,
                None if body.state.kind == BodyKind::Tiles && !body.state.moving => {
                    is_near = false;
                    let limit = Limit::new(1.0);
                    let may_have_sensors = context
                        .bodies
                        .tiles(context.bodies.id(slot))
                        .is_ok_and(TileMap::has_sensors);
                    context.targets(slot, offset, swept, &limit, &mut |tile| {
                        (is_near, has_sensors) =
                            (true, has_sensors | tile.shape.compiled.has_sensors);
                        if has_sensors || !may_have_sensors {
                            limit.set(STOP);
                        }
                    });
                }
                None => has_sensors = true,
            }
            has_sensors |= body.state.sensor;
            if is_near && !body.state.sensor && !images.as_slice().contains(&(slot, offset)) {
                images.push((slot, offset));
            }
        });
        images.fits().then_some(Self { region, images, has_sensors })
    }

    fn holds(&self, SweptAabb { aabb, by }: SweptAabb) -> bool {
        let swept = aabb.swept(by);
        let beyond = (swept.center - self.region.center).abs() + swept.half - self.region.half;
        beyond.x <= 0.0 && beyond.y <= 0.0
    }

    /// The images with solid parts that `swept` may touch; `None` if it leaves the region.
    pub fn solids_along(&self, swept: SweptAabb) -> Option<&[(u32, DVec2)]> {
        self.holds(swept).then(|| self.images.as_slice())
    }

    pub fn has_no_sensor_along(&self, swept: SweptAabb) -> bool {
        !self.has_sensors && self.holds(swept)
    }
}

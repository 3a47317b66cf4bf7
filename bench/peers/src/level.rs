//! Circles and rays against an index of resting boxes that is built once.

use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::shape::SharedShape;
use scenes::level::{Block, CIRCLE_RADIUS, Level, Rays};
use scenes::{Entry, Pair, Strike, Vec2};

use crate::index::{Index, Layout, Method, around};
use crate::rapier::Sensors;
use crate::{Peers, RAPIER};

const TREES: [Method; 2] = [Method::parry(0.0), Method::Box2d { margin: 0.0 }];

fn index_blocks(blocks: &[Block], method: Method) -> Index {
    let bounds = |block: usize| Aabb::from_half_extents(blocks[block].center, blocks[block].half);
    Index::new(method, blocks.len(), bounds)
}

#[inline]
fn touches(block: &Block, center: Vec2) -> bool {
    let excess = ((center - block.center).abs() - block.half).max(Vec2::ZERO);
    excess.length_squared() <= CIRCLE_RADIUS * CIRCLE_RADIUS
}

impl Peers for Level {
    fn peers(&self) -> Vec<Entry<Self>> {
        let methods = [Method::packed(Layout::SimdF32), Method::packed(Layout::Simd)];
        let queried = methods.into_iter().chain(TREES).map(|method| query_each(self, method));
        queried.chain(TREES.map(|method| cache_pairs(self, method))).collect()
    }

    fn popular_peer(&self) -> Option<Entry<Self>> {
        let mut sensors = Sensors::default();
        for &at in &self.circles.at {
            sensors.add(SharedShape::ball(CIRCLE_RADIUS), at.into(), Some(true));
        }
        for block in &self.blocks {
            sensors.add(SharedShape::cuboid(block.half.x, block.half.y), block.center, Some(false));
        }
        Some(Entry::collecting(RAPIER, Sensors::USAGE, move |level: &Level, hits| {
            sensors.place(0, &level.circles);
            let circles = level.circles.count() as u32;
            hits.extend(sensors.step().map(|Pair(circle, block)| Pair(circle, block - circles)));
        }))
    }
}

fn query_each(level: &Level, method: Method) -> Entry<Level> {
    let mut index = index_blocks(&level.blocks, method);
    Entry::collecting(method.library(), method, move |level: &Level, hits| {
        for circle in 0..level.circles.count() {
            let center = level.circles.position(circle);
            index.query(around(center, CIRCLE_RADIUS), |block| {
                if touches(&level.blocks[block], center) {
                    hits.push(Pair(circle as u32, block as u32));
                }
            });
        }
    })
}

/// Fat boxes and cached pairs, as the dynamic trees' own engines use them.
fn cache_pairs(level: &Level, method: Method) -> Entry<Level> {
    const MARGIN: f32 = 16.0;
    let mut index = index_blocks(&level.blocks, method);
    let mut fat = vec![Aabb::new_invalid(); level.circles.count()];
    let mut escaped = vec![false; fat.len()];
    let (mut cached, mut fresh) = (Vec::new(), Vec::new());
    let usage = format!("tree of the boxes, pairs cached with margin {MARGIN}");
    Entry::collecting(method.library(), usage, move |level: &Level, hits| {
        for circle in 0..fat.len() {
            let tight = around(level.circles.position(circle), CIRCLE_RADIUS);
            escaped[circle] = !fat[circle].contains(&tight);
            if escaped[circle] {
                fat[circle] = tight.loosened(MARGIN);
                index.query(fat[circle], |block| fresh.push(Pair(circle as u32, block as u32)));
            }
        }
        cached.retain(|&Pair(circle, _)| !escaped[circle as usize]);
        cached.append(&mut fresh);
        hits.extend(cached.iter().filter(|&&Pair(circle, block)| {
            touches(&level.blocks[block as usize], level.circles.position(circle as usize))
        }));
    })
}

impl Peers for Rays {
    fn peers(&self) -> Vec<Entry<Self>> {
        let methods = [16, 24].map(|node_size| Method::Packed { layout: Layout::Simd, node_size });
        let entry = |method: Method| {
            let mut index = index_blocks(&self.blocks, method);
            Entry::collecting(method.library(), method, move |rays: &Rays, hits| {
                for (&[from, to], mover) in rays.segments.iter().zip(0..) {
                    let hit = index.ray(from.into(), Vec2::from(to) - Vec2::from(from));
                    hits.extend(hit.map(|(block, t)| Strike { mover, target: block as u32, t }));
                }
            })
        };
        methods.into_iter().chain(TREES).map(entry).collect()
    }
}

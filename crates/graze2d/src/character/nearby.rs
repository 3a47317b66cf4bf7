//! The bodies around a short slide, found once, so that its many casts need not each ask the grid.
//!
//! The list of images may hold too much but never too little, so it changes no result. For a ball,
//! the solids that are blocks, and a terrain's surface, are also listed for the kernels. Those lists
//! depend on the bodies alone.

use super::blocks::{Ball, Block, Strike, is_plain};
use super::surface::Surface;
use crate::bodies::BodyKind;
use crate::collider::{SweptAabb, TileMap};
use crate::math::{Aabb, DVec2, Vec2};
use crate::narrow_phase::general::shape_pair::Skin;
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::{Limit, STOP};
use crate::scene::{OneWay, QueryContext, When};
use crate::support::short_list::ShortList;

pub struct Nearby {
    region: Aabb,
    /// The slot and the offset of each image that may have a solid part in the region.
    images: ShortList<(u32, DVec2), 12>,
    has_sensors: bool,
    ball: Option<Ball>,
    /// All that is in the region of the images that are only blocks there.
    blocks: ShortList<Block, 8>,
    /// Whether any block is a character.
    pub has_characters: bool,
    /// The surface of the terrain in the region, if there is only one and it suits the kernel.
    surface: Option<Surface>,
    /// Whether a terrain in the region is left to the general routines.
    has_general_terrain: bool,
    /// Whether any other image is listed.
    has_others: bool,
}

/// The blocks along a ball's move.
#[derive(Clone, Copy)]
pub struct Blocks<'a> {
    pub ball: Ball,
    pub blocks: &'a [Block],
    surface: Option<&'a Surface>,
    /// Whether other solids may be in the way too.
    pub has_others: bool,
}

impl<'a> Blocks<'a> {
    /// Whether the kernels answer for an image.
    #[inline]
    pub fn settle(&self, image: (u32, DVec2)) -> bool {
        has_image(self.blocks, self.surface, image)
    }

    #[inline(always)]
    pub fn cast(&self, at: DVec2, by: DVec2) -> Verdict<Strike<'a>> {
        let on_blocks = self.ball.cast(self.blocks, at, by);
        let Some(surface) = self.surface else { return on_blocks };
        let key = |strike: &Strike<'_>| (strike.t as f32, strike.block.slot);
        match (on_blocks, surface.cast(&self.ball, at, by)) {
            (Verdict::Hit(a), Verdict::Hit(b)) => {
                Verdict::Hit(if key(&a) < key(&b) { a } else { b })
            }
            (Verdict::Miss, other) | (other, Verdict::Miss) => other,
            _ => Verdict::Undecided,
        }
    }

    #[inline(always)]
    pub fn is_in(&self, at: DVec2, skin: Skin) -> Verdict {
        match (self.ball.is_in(self.blocks, at, skin), self.surface) {
            (Verdict::Miss, Some(surface)) => surface.is_in(&self.ball, at, skin),
            (verdict, _) => verdict,
        }
    }
}

/// Whether an image is among some blocks, or is that of a surface.
#[inline]
fn has_image(blocks: &[Block], surface: Option<&Surface>, image: (u32, DVec2)) -> bool {
    blocks
        .iter()
        .chain(surface.map(|it| &it.source))
        .any(|block| (block.slot, block.offset) == image)
}

impl Nearby {
    #[inline(always)]
    pub fn new(region: Aabb, ball: Option<Ball>) -> Self {
        let (images, blocks) = (ShortList::new((0, DVec2::ZERO)), ShortList::new(Block::default()));
        Self {
            region,
            images,
            has_sensors: false,
            ball,
            blocks,
            has_characters: false,
            surface: None,
            has_general_terrain: false,
            has_others: false,
        }
    }

    /// Lists the bodies of a context that are in the region.
    pub fn gather(&mut self, context: &QueryContext<'_>) {
        let (bodies, swept) = (context.bodies, SweptAabb::still(self.region));
        context.candidates(swept, &Limit::new(1.0), &mut |slot, offset| {
            let (body, traits) = (&bodies.slots()[slot as usize], bodies.traits(slot));
            if self.images.as_slice().contains(&(slot, offset))
                || has_image(self.blocks.as_slice(), self.surface.as_ref(), (slot, offset))
            {
                return;
            }
            // A slide meets a character where it ends.
            let is_still = !body.state.moving || traits.character || context.when == When::Now;
            let is_plain = traits.one_way.is_none() && traits.conveyor == Vec2::ZERO;
            let ball = self.ball.filter(|_| is_still && is_plain);
            let is_near = match body.compiled() {
                _ if body.state.sensor => false,
                Some(shape) => {
                    self.has_sensors |= shape.has_sensors;
                    let reach = f64::from(shape.reach) * f64::from(body.state.scale);
                    let ball = ball.filter(|_| {
                        shape.parts.first().is_some_and(|part| part.conveyor == Vec2::ZERO)
                    });
                    let block =
                        ball.and_then(|ball| ball.block_in(&body.state, (slot, offset), reach));
                    let is_near = self.add(block);
                    self.has_characters |= is_near & block.is_some() & traits.character;
                    is_near
                }
                None if body.state.kind == BodyKind::Map && !body.state.moving => {
                    let ball = ball.filter(|_| !traits.character);
                    match bodies.map(slot).filter(|map| map.is_terrain()) {
                        Some(map) => self.add_terrain(context, (slot, offset), map, ball),
                        None => self.add_tiles(context, (slot, offset), ball),
                    }
                }
                None => {
                    self.has_sensors = true;
                    self.add(None)
                }
            };
            self.has_sensors |= body.state.sensor;
            if is_near {
                self.images.push((slot, offset));
            }
        });
    }

    /// Adds a body that is a block, or one that is not. Returns whether it may be in the region.
    #[inline(always)]
    fn add(&mut self, block: Option<Block>) -> bool {
        let Aabb { center, half } = self.region;
        match block {
            Some(block) if !block.is_near(0.0, center, half) => return false,
            Some(block) => self.blocks.push(block),
            None => self.has_others = true,
        }
        true
    }

    /// Adds a map's tiles, if those in the region are all blocks. Returns whether there are any.
    fn add_tiles(
        &mut self,
        context: &QueryContext<'_>,
        (slot, offset): (u32, DVec2),
        mut ball: Option<Ball>,
    ) -> bool {
        let context = QueryContext { when: When::Now, one_way: OneWay::Solid, ..*context };
        let (limit, start, mut count) = (Limit::new(1.0), self.blocks.count(), 0);
        context.targets(slot, offset, SweptAabb::still(self.region), &limit, &mut |tile| {
            (count, self.has_sensors) =
                (count + 1, self.has_sensors | tile.shape.compiled.has_sensors);
            match ball
                .filter(|_| count <= self.blocks.capacity())
                .and_then(|ball| ball.block_of(tile))
            {
                Some(block) => self.blocks.push(block),
                None => {
                    (ball, self.has_others) = (None, true);
                    self.blocks.truncate(start);
                    let map = context.bodies.map(slot);
                    if self.has_sensors || !map.is_some_and(TileMap::has_sensors) {
                        limit.set(STOP);
                    }
                }
            }
        });
        count > 0
    }

    /// Adds a terrain's surface, if it is the only one and suits the kernel. Returns whether any
    /// tile is in the region.
    #[inline(never)]
    fn add_terrain(
        &mut self,
        context: &QueryContext<'_>,
        image @ (slot, offset): (u32, DVec2),
        map: &TileMap,
        ball: Option<Ball>,
    ) -> bool {
        let context = QueryContext { when: When::Now, one_way: OneWay::Solid, ..*context };
        let (limit, mut is_near) = (Limit::new(1.0), false);
        let ball = ball.filter(|_| self.surface.is_none() && !self.has_general_terrain);
        context.targets(slot, offset, SweptAabb::still(self.region), &limit, &mut |tile| {
            is_near = true;
            let is_added = ball.filter(|_| is_plain(&tile.shape)).is_some_and(|ball| {
                let surface = self.surface.get_or_insert_with(|| Surface::new(image, self.region));
                surface.add(&ball, &tile.shape, map.cell_size().x.into())
            });
            if !is_added {
                self.has_general_terrain = true;
                limit.set(STOP);
            }
        });
        if self.has_general_terrain {
            (self.surface, self.has_others) = (None, true);
        }
        is_near
    }

    #[inline]
    fn holds(&self, SweptAabb { aabb, by }: SweptAabb) -> bool {
        let swept = aabb.swept(by);
        let beyond = (swept.center - self.region.center).abs() + swept.half - self.region.half;
        beyond.x <= 0.0 && beyond.y <= 0.0
    }

    /// The images with solid parts that `swept` may touch; `None` if they are not all listed.
    pub fn solids_along(&self, swept: SweptAabb) -> Option<&[(u32, DVec2)]> {
        (self.images.fits() && self.holds(swept)).then(|| self.images.as_slice())
    }

    /// The blocks that the ball may touch on a move; `None` if they are not all listed.
    #[inline]
    pub fn blocks_along(&self, at: DVec2, by: DVec2) -> Option<Blocks<'_>> {
        let ball = self.ball?;
        let is_listed =
            self.blocks.fits() && self.holds(SweptAabb { aabb: Aabb::around(at, ball.radius), by });
        is_listed.then(|| Blocks {
            ball,
            blocks: self.blocks.as_slice(),
            surface: self.surface.as_ref(),
            has_others: self.has_others,
        })
    }

    /// Where a ball ends if it meets nothing, as most do; `None` if it may meet something. That is
    /// where the solver would put it. A move of up to `noise` along an axis is none.
    #[inline]
    pub fn unhindered_end(&self, at: DVec2, by: DVec2, noise: f64) -> Option<Vec2> {
        let near =
            self.blocks_along(at, by).filter(|near| !(near.has_others | self.has_sensors))?;
        let denoise = |by: f64| if by.abs() <= noise { 0.0 } else { by };
        let end = (at + DVec2::new(denoise(by.x), denoise(by.y))).to_f32();
        let is_free = |at: DVec2| near.is_in(at, Skin::PUSH) == Verdict::Miss;
        let is_clear = matches!(near.cast(at, by), Verdict::Miss);
        (is_clear && is_free(at) && is_free(end.to_f64())).then_some(end)
    }

    #[inline]
    pub fn has_no_sensor_along(&self, swept: SweptAabb) -> bool {
        !self.has_sensors && self.holds(swept)
    }
}

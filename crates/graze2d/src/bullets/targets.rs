//! The broad phase for bullets, built for each cast where its bullets are. A spatial hash maps the
//! midpoint of a bullet's move to nearby targets. A small body covers the cells of its AABB, and a
//! large one only those that it touches. It is conservative for the [`Plan`]'s usual bullets.

use super::batch::Batch;
use super::plan::Plan;
use super::target::{Image, TargetCircles, TargetInfo};
use crate::bodies::BodyKind;
use crate::broad_phase::{PAGE_SIDE, Page, SpatialHash, Stamp, Window};
use crate::collider::{Figure, Footprint, RASTER_SIDE, Raster, SweptAabb};
use crate::limits;
use crate::math::simd::vectorized;
use crate::math::tolerance::F32_ROUNDING;
use crate::math::{Aabb, DVec2, Vec2};
use crate::narrow_phase::{Limit, STOP};
use crate::scene::{CheckedFilter, QueryContext};
use alloc::vec::Vec;
use fearless_simd::Simd;

/// With fewer bullets, a plan costs more than it saves.
const MIN_BULLETS: usize = 128;
/// A target costs as much as this many bullets do in the world's grid.
const BULLETS_PER_TARGET: usize = 4;
/// A body that spans more cells than this is rasterised, as any tile map is.
const MAX_AABB_CELLS: f64 = 14.0;
/// A raster may open this many nodes for each bullet, whose exact test would cost as much.
const NODES_PER_BULLET: usize = 4;
/// A page is left closed if the world's grid has more cells under it than this for each bullet.
const MAX_GRID_CELLS: usize = 2;

const _: () = assert!(PAGE_SIDE == RASTER_SIDE);

#[derive(Default)]
pub struct Targets {
    pub plan: Plan,
    pub spatial_hash: SpatialHash,
    /// `circles` and `infos` each have one entry for each target in the spatial hash.
    pub circles: Vec<TargetCircles>,
    pub infos: Vec<TargetInfo>,
    /// Whether no target moves.
    pub is_still: bool,
    /// Scratch space: the page of each sampled bullet, and the large and the small images that are
    /// near the open pages.
    pages: Vec<Page>,
    images: [Vec<Image>; 2],
}

impl Targets {
    /// Builds the targets for `all` the bullets of a cast. Returns false if it is cheaper to query
    /// the world's grid for each bullet.
    #[inline]
    pub fn prepare(&mut self, context: &QueryContext<'_>, all: &Batch<'_>) -> bool {
        all.at.len() >= MIN_BULLETS && self.build(context, all)
    }

    fn build(&mut self, context: &QueryContext<'_>, all: &Batch<'_>) -> bool {
        let plan = Plan::new(context.bodies, all, &mut self.spatial_hash.pages, &mut self.pages);
        let Some(plan) = plan else { return false };
        (self.plan, self.is_still) = (plan, true);
        self.circles.clear();
        self.infos.clear();

        let (mask, part_mask) = (plan.mask, all.shared.part_mask);
        let filter = CheckedFilter { mask, part_mask, ..context.filter };
        let (context, pages) =
            (&QueryContext { filter, ..*context }, core::mem::take(&mut self.pages));
        // A page that one sample alone is in may hold only that stray bullet.
        self.spatial_hash.reset(pages.chunk_by(Page::eq).map(|run| (run[0], run.len() > 1)));
        let window = self.spatial_hash.pages.window;
        let mut is_any_open = window.is_some_and(|window| self.add(context, window, all.at.len()));
        if !is_any_open {
            for samples in pages.chunk_by(Page::eq) {
                is_any_open |= self.add(context, samples[0].into(), samples.len() * plan.stride);
            }
        }
        self.pages = pages;
        is_any_open
    }

    /// Opens pages for about so many `bullets`, unless they have more bodies than those pay for.
    fn add(&mut self, context: &QueryContext<'_>, pages: Window, bullets: usize) -> bool {
        let (bodies, side) = (context.bodies, 1.0 / self.spatial_hash.pages.density());
        let corner = self.spatial_hash.pages.corner(pages);
        let [width, height] = pages.size.map(|pages| f64::from(pages) * PAGE_SIDE as f64 * side);
        let cells = Aabb::spanning(corner, corner + DVec2::new(width, height));
        // A bullet's midpoint and its cell are both rounded.
        let rounding = f64::from(F32_ROUNDING) * (cells.center.largest() + cells.half.largest());
        let padding = self.plan.padding() + rounding;
        let region = cells.grown(padding);
        // A bullet in an open page is not checked, so each that could be there must be in range.
        let farthest = region.center.largest() + region.half.largest();
        if farthest > limits::COORDINATE.into()
            || bodies.grid().cells_under(region) > MAX_GRID_CELLS * bullets
        {
            return false;
        }

        let ([mut large, mut small], limit) = (core::mem::take(&mut self.images), Limit::new(1.0));
        large.clear();
        small.clear();
        context.candidates(SweptAabb::still(region), &limit, &mut |slot, offset| {
            let Some(image) = Image::of(bodies, slot, offset) else { return };
            let is_large = image.aabb.half.largest() > 0.5 * MAX_AABB_CELLS * side
                || bodies.state(slot).kind == BodyKind::Map;
            if is_large { &mut large } else { &mut small }.push(image);
            if large.len() + small.len() > bullets / BULLETS_PER_TARGET + 1 {
                limit.set(STOP);
            }
        });
        let is_open = limit.get() != STOP && self.spatial_hash.open(pages);
        if is_open {
            // A body that has pieces may have been offered many times.
            let key =
                |image: &Image| (image.slot, image.offset.x.to_bits(), image.offset.y.to_bits());
            large.sort_unstable_by_key(key);
            large.dedup_by_key(|image| key(image));
            // These come first, and so end each list, where a bullet that cannot hit them stops.
            for image in &large {
                self.add_large(context, image, (pages, bullets), padding);
            }
            vectorized!(simd => for image in &small {
                self.add_records(simd, context, image, #[inline(always)] |hash, stamp, circles| {
                    let (around, min, max) = (circles.aabb(simd), image.aabb.min(), image.aabb.max());
                    let aabb = Aabb::spanning(around.min().at_least(min), around.max().at_most(max));
                    hash.cover_aabb(aabb.moved(-corner).grown(padding), stamp);
                });
            });
        }
        self.images = [large, small];
        is_open
    }

    #[inline(never)]
    fn add_large(
        &mut self,
        context: &QueryContext<'_>,
        image: &Image,
        (pages, bullets): (Window, usize),
        padding: f64,
    ) {
        let Some(mut footprint) = context.bodies.footprint(image.slot, image.offset, true) else {
            return;
        };
        match &mut footprint.figure {
            Figure::Shape(shape) => {
                shape.part_filter.mask = context.filter.part_mask;
                shape.part_filter.sensors = context.filter.sensors;
            }
            Figure::Tiles(_, _, filter) => *filter = context.filter.for_tiles(),
        }
        let footprint = Footprint { margin: footprint.margin + padding, ..footprint };
        let side = 1.0 / self.spatial_hash.pages.density();
        let (corner, span) = (self.spatial_hash.pages.corner(pages), PAGE_SIDE as f64 * side);
        let per_page = bullets / (pages.size[0] * pages.size[1]) as usize;
        let budget = (NODES_PER_BULLET * per_page.clamp(256, 4096)) as u32;
        let aabb = image.aabb.moved(-corner).grown(padding);
        let along = |low: f64, high: f64, count: u32| {
            (low / span) as u32..((high / span) as u32).min(count - 1) + 1
        };
        let cover: &mut dyn FnMut(&mut SpatialHash, Stamp) = &mut |hash, stamp| {
            for y in along(aabb.min().y, aabb.max().y, pages.size[1]) {
                for x in along(aabb.min().x, aabb.max().x, pages.size[0]) {
                    let corner = corner + DVec2::new(x.into(), y.into()) * span;
                    hash.cover_rows(
                        [x, y],
                        &Raster::of(&footprint, corner, side, budget).rows,
                        stamp,
                    );
                }
            }
        };
        vectorized!(simd => self.add_records(simd, context, image, |hash, stamp, _| cover(hash, stamp)));
    }

    /// Adds the targets of one image of a body. `cover` gets each, to put it in the spatial hash.
    #[inline(always)]
    fn add_records<S: Simd>(
        &mut self,
        simd: S,
        context: &QueryContext<'_>,
        image: &Image,
        mut cover: impl FnMut(&mut SpatialHash, Stamp, &TargetCircles),
    ) {
        let layers = context.bodies.state(image.slot).layers;
        image.each_target(
            simd,
            context,
            self.plan.padding(),
            #[inline(always)]
            |circles, info| {
                let stamp = self.spatial_hash.start(self.circles.len() as u32, layers);
                self.is_still &= circles.by == Vec2::ZERO;
                self.circles.push(circles);
                self.infos.push(info);
                cover(&mut self.spatial_hash, stamp, &circles);
            },
        );
    }
}

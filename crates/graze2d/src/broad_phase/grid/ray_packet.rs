//! A DDA over the grid's cells for a packet of up to 64 rays, eight to a vector. Rays go in, and
//! each step gives every ray's next cell.
//!
//! Positions are in cells. A ray crosses a grid line within 2⁻²⁴ × (8 × its start + 4 × the line)
//! of where it should. The limits here keep that under the grid's `CELL_MARGIN`, so no
//! proxy is missed.

use super::node::{Axis, SlabRay};
use crate::broad_phase::cells::Cells;
use crate::math::simd::{LANES, OrderedLanes, load, splat};
use crate::math::tolerance::{MAX_RAY_DENSITY, MIN_DIVISOR, ROUND_UP};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

/// The most rays in a packet: one for each bit of a `u64`.
pub const PACKET_RAYS: usize = 64;

/// The limits, in cells, on a ray's start and on the grid's side that bound the rounding error.
const MAX_START: f32 = 8000.0;
const MAX_CELLS: u32 = 16_000;

/// A value for each ray, by groups of eight.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Column<T>([[T; LANES]; PACKET_RAYS / LANES]);

impl<T> core::ops::Index<usize> for Column<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, ray: usize) -> &T {
        &self.0.as_flattened()[ray % PACKET_RAYS]
    }
}

impl<T> core::ops::IndexMut<usize> for Column<T> {
    #[inline(always)]
    fn index_mut(&mut self, ray: usize) -> &mut T {
        &mut self.0.as_flattened_mut()[ray % PACKET_RAYS]
    }
}

/// The rays' DDA state on one axis.
#[derive(Default)]
struct Crossings {
    /// The rays as the slab test needs them, in world units.
    slabs: Axis<Column<f32>>,
    starts: Column<f32>,
    /// The next grid line that each ray crosses.
    lines: Column<f32>,
    /// One over the move, in cells.
    inverses: Column<f32>,
}

#[derive(Default)]
pub struct RayPacket {
    axes: [Crossings; 2],
    /// The root node of each ray's current cell.
    nodes: Column<i32>,
    /// The time up to which each ray's cells have been searched.
    pub searched: Column<f32>,
    /// The time past which each ray need not walk.
    pub limits: Column<f32>,
}

impl RayPacket {
    /// Whether the cells are few and large enough to walk in `f32`.
    pub fn can_walk(cells: &Cells) -> bool {
        cells.count[0].max(cells.count[1]) <= MAX_CELLS && cells.density.x < MAX_RAY_DENSITY
    }

    /// Puts the rays in their first cells. Returns a bit for each ray that starts within
    /// [`MAX_START`] cells of the grid's origin; the others cannot be walked.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, cells: &Cells, rays: &[[[f32; 2]; 2]]) -> u64 {
        let [origin, density] = [cells.origin, cells.density].map(|pair| pair.to_f32().to_array());
        let mut walking = 0;
        for (group, rays) in (0..PACKET_RAYS / LANES).zip(rays.chunks(LANES)) {
            let [from, to] = coordinates(simd, rays);
            let by = [to[0] - from[0], to[1] - from[1]];
            let (mut cell, mut lanes) = (from, 0xff >> (LANES - rays.len()));
            for (axis, crossings) in self.axes.iter_mut().enumerate() {
                let Crossings { slabs, starts, lines, inverses } = crossings;
                let slab = Axis::of_rays(simd, from[axis], by[axis], by[0].abs() + by[1].abs());
                slabs.from.0[group] = slab.from.to_array();
                slabs.half.0[group] = slab.half.to_array();
                slabs.inverse.0[group] = slab.inverse.to_array();
                let start = (from[axis] - origin[axis]) * density[axis];
                cell[axis] = start.at_least(0.0).at_most((cells.count[axis] - 1) as f32).floor();
                starts.0[group] = start.to_array();
                lines.0[group] =
                    slab.inverse.simd_gt(0.0).select(cell[axis] + 1.0, cell[axis]).to_array();
                // The clamp keeps times finite. A move that it affects is too short to cross a
                // line, except one that it starts on.
                let inverse = (slab.inverse * (1.0 / density[axis])).at_least(-1.0 / MIN_DIVISOR);
                inverses.0[group] = inverse.at_most(1.0 / MIN_DIVISOR).to_array();
                lanes &= start.abs().simd_le(MAX_START).to_bitmask();
            }
            let (column, row): (i32x8<S>, i32x8<S>) = (cell[0].to_int(), cell[1].to_int());
            self.nodes.0[group] = (row * cells.count[0] as i32 + column + 1).to_array();
            walking |= lanes << (group * LANES);
        }
        walking
    }

    /// The index of the root node of the cell that a ray is in.
    #[inline(always)]
    pub fn node(&self, ray: usize) -> usize {
        self.nodes[ray] as u32 as usize
    }

    #[inline(always)]
    pub fn slab_ray(&self, ray: usize) -> SlabRay {
        let axis = |Axis { from, half, inverse }: &Axis<Column<f32>>| Axis {
            from: from[ray],
            half: half[ray],
            inverse: inverse[ray],
        };
        SlabRay { axes: [axis(&self.axes[0].slabs), axis(&self.axes[1].slabs)] }
    }

    /// Moves each `walking` ray to its next cell, unless it gets there after its limit or its end.
    /// Returns a bit for each ray that moved.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, cells: &Cells, walking: u64) -> u64 {
        let [x, y] = &mut self.axes;
        let [columns, rows] = cells.count.map(|count| count as f32);
        let mut going = 0;
        for group in 0..PACKET_RAYS / LANES {
            let is_walking = mask32x8::from_bitmask(simd, walking >> (group * LANES));
            let (time_x, time_y) = (x.next(simd, group, columns), y.next(simd, group, rows));
            let (time, crosses_x) = (time_x.at_most(time_y), time_x.simd_le(time_y));
            let searched = &mut self.searched.0[group];
            *searched = is_walking.select(time, load(simd, searched)).to_array();
            let goes =
                is_walking & time.simd_le(load(simd, &self.limits.0[group]).at_most(ROUND_UP));
            let steps = x.cross(simd, group, goes & crosses_x)
                + y.cross(simd, group, goes & !crosses_x) * columns;
            let nodes = &mut self.nodes.0[group];
            *nodes = (i32x8::simd_from(simd, *nodes) + steps.to_int::<i32x8<S>>()).to_array();
            going |= goes.to_bitmask() << (group * LANES);
        }
        going
    }
}

/// Transposes up to eight rays into vectors, as `[[from x, from y], [to x, to y]]`.
#[inline(always)]
fn coordinates<S: Simd>(simd: S, rays: &[[[f32; 2]; 2]]) -> [[f32x8<S>; 2]; 2] {
    let mut spare = [[[0.0; 2]; 2]; LANES];
    let rays = rays.first_chunk().unwrap_or_else(|| {
        spare[..rays.len()].copy_from_slice(rays);
        &spare
    });
    let (numbers, _) = rays.as_flattened().as_flattened().as_chunks();
    let first = load(simd, &numbers[0]).deinterleave(load(simd, &numbers[1]));
    let second = load(simd, &numbers[2]).deinterleave(load(simd, &numbers[3]));
    let (x, y) = (first.0.deinterleave(second.0), first.1.deinterleave(second.1));
    [[x.0, y.0], [x.1, y.1]]
}

impl Crossings {
    /// When each ray of a group next changes cell. A ray never leaves the grid's border cells
    /// outwards, since they extend without end.
    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, group: usize, cells: f32) -> f32x8<S> {
        let line = load(simd, &self.lines.0[group]);
        let time = (line - load(simd, &self.starts.0[group])) * load(simd, &self.inverses.0[group]);
        (line.simd_gt(0.0) & line.simd_lt(cells)).select(time, splat(simd, f32::INFINITY))
    }

    /// Moves some rays of a group over their next lines. Returns each ray's step: -1, 0 or 1.
    #[inline(always)]
    fn cross<S: Simd>(&mut self, simd: S, group: usize, lanes: mask32x8<S>) -> f32x8<S> {
        let sign = splat(simd, 1.0).copysign(load(simd, &self.inverses.0[group]));
        let (step, lines) = (lanes.select(sign, splat(simd, 0.0)), &mut self.lines.0[group]);
        *lines = (load(simd, lines) + step).to_array();
        step
    }
}

//! The lattice on which a terrain is sampled, and the step of marching squares over it.
//!
//! On each axis, sample k is the middle of pixel k - 1. One more sample lies on each border, half a
//! pixel from its neighbour, so that the surface meets the border at its true slope. A *place* is a
//! coordinate in which sample k is at k × [`UNIT`]. A *crack* is a pair of neighbouring samples of
//! which one is solid; the surface crosses the line between them.

use crate::math::DVec2;

/// The places in a pixel.
pub const UNIT: i32 = 1 << 12;
/// The least distance from a sample to the surface, in places. So no two rings touch, and no part
/// is thinner than a few ε. The surface is stored to a whole number of these.
pub const CLEARANCE: i32 = 16;
/// A brush covers the samples within this many places of it, so that rounding leaves no pinhole
/// between brushes that abut.
pub const SLACK: i32 = CLEARANCE / 2;
/// The pixels along a side of a tile. Its samples are one more: it shares those on its sides.
pub const TILE: usize = 32;

/// A sample or a place, as a vector.
#[inline(always)]
pub fn point([x, y]: [i32; 2]) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

/// The samples of a terrain of this many pixels.
#[derive(Clone, Copy)]
pub struct Lattice(pub [u32; 2]);

impl Lattice {
    /// The index of the sample on the far border.
    pub fn last(self, axis: usize) -> i32 {
        self.0[axis] as i32 + 1
    }

    /// The places of the two borders.
    pub fn borders(self, axis: usize) -> [i32; 2] {
        [UNIT / 2, self.last(axis) * UNIT - UNIT / 2]
    }

    /// The tiles across and down.
    pub fn tiles(self) -> [u32; 2] {
        self.0.map(|pixels| (pixels + 1).div_ceil(TILE as u32))
    }

    pub fn window(self, cell: [u32; 2]) -> Window {
        let first = cell.map(|at| at as i32 * TILE as i32);
        let last = [0, 1].map(|axis| (self.last(axis) - first[axis]).min(TILE as i32));
        let bounds = [0, 1].map(|axis| {
            self.borders(axis).map(|at| (at - first[axis] * UNIT).clamp(0, TILE as i32 * UNIT))
        });
        Window { first, last, bounds }
    }
}

/// One tile's share of the lattice.
#[derive(Clone, Copy)]
pub struct Window {
    /// The index of its first sample in the terrain. The other fields count from that sample.
    pub first: [i32; 2],
    pub last: [i32; 2],
    /// On each axis, the places of its two sides.
    pub bounds: [[i32; 2]; 2],
}

impl Window {
    /// A bit for each sample of a row.
    pub fn row(&self) -> u64 {
        (2 << self.last[0]) - 1
    }

    /// Whether no side is a border of the terrain.
    pub fn is_inner(&self) -> bool {
        self.bounds == [[0, TILE as i32 * UNIT]; 2]
    }

    pub fn has(&self, [x, y]: [i32; 2]) -> bool {
        (0..=self.last[0]).contains(&x) && (0..=self.last[1]).contains(&y)
    }

    /// Where a sample is, in places.
    #[inline(always)]
    pub fn place(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        let [[left, right], [top, bottom]] = self.bounds;
        [(x * UNIT).max(left).min(right), (y * UNIT).max(top).min(bottom)]
    }
}

/// A solid sample, and the quarter turns from +x to its empty neighbour.
#[derive(Clone, Copy, PartialEq)]
pub struct Crack {
    pub solid: [i32; 2],
    pub facing: u8,
}

/// The quarter turns from a crack's facing to the way that has the solid on its left, or its right.
pub const FORWARDS: u8 = 1;
pub const BACKWARDS: u8 = 3;

/// The sample so many steps from another, in a direction that is given in quarter turns.
#[inline(always)]
pub fn stepped([x, y]: [i32; 2], direction: u8, steps: i32) -> [i32; 2] {
    let [dx, dy] = [[1, 0], [0, 1], [-1, 0], [0, -1]][usize::from(direction & 3)];
    [x + dx * steps, y + dy * steps]
}

impl Crack {
    #[inline(always)]
    pub fn empty(self) -> [i32; 2] {
        stepped(self.solid, self.facing, 1)
    }

    /// The axis along which the two samples lie.
    #[inline(always)]
    pub fn axis(self) -> usize {
        usize::from(self.facing & 1)
    }

    /// The next crack of the contour. Solid samples that meet at a corner are joined, so a slanted
    /// line of single pixels is a wall.
    #[inline(always)]
    pub fn next(self, way: u8, is_solid: impl Fn([i32; 2]) -> bool) -> Self {
        let along = (self.facing + way) & 3;
        let (ahead, across) = (stepped(self.solid, along, 1), stepped(self.empty(), along, 1));
        if is_solid(across) {
            Self { solid: across, facing: (along + 2) & 3 }
        } else if is_solid(ahead) {
            Self { solid: ahead, ..self }
        } else {
            Self { facing: along, ..self }
        }
    }
}

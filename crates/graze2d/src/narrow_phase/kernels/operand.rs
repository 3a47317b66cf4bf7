//! One part of a shape, as the overlap kernels read it.

use super::basis::Basis;
use crate::math::{Pose, Vec2};
use crate::narrow_phase::placed::Placed;
use crate::shape::{BlockAabbs, CompiledShape, EdgeBlock, FEW_BLOCKS};

/// A part, and the basis of its shape.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub shape: &'a CompiledShape,
    pub basis: Basis,
    /// Whether the basis is known to be the world's own, which saves the map between the two.
    pub is_unturned: bool,
    pub blocks: &'a [EdgeBlock],
    pub block_aabbs: &'a [BlockAabbs],
    /// The centre of the part's bounding circle, in the shape's frame.
    pub center: Vec2,
    pub radius: f32,
    pub filled: bool,
    /// The number of vertices of a small polygon.
    pub vertices: u8,
}

impl<'a> Operand<'a> {
    /// A shape that is one part; `None` for any other, and for a part that can meet nothing. It reads
    /// only the shape's first cache line.
    #[inline(always)]
    pub fn whole(shape: &'a CompiledShape, pose: &Pose) -> Option<Self> {
        let (radius, filled) = shape.single_part?;
        Some(Self {
            shape,
            basis: pose.into(),
            is_unturned: (pose.angle == 0.0) & (pose.scale == 1.0) & !pose.flip,
            blocks: &shape.blocks,
            block_aabbs: if shape.blocks.len() > FEW_BLOCKS { &shape.block_aabbs } else { &[] },
            center: shape.enclosing.center,
            radius,
            filled,
            vertices: shape.vertices,
        })
    }

    /// One part of any shape; `None` if the shape is stretched more on one axis.
    #[inline(always)]
    pub fn part(placed: &Placed<'a>, index: usize) -> Option<Self> {
        let (shape, part) = (placed.compiled, &placed.compiled.parts[index]);
        Some(Self {
            shape,
            basis: Basis::of(placed)?,
            is_unturned: false,
            blocks: shape.blocks_of(part),
            block_aabbs: &shape.block_aabbs[part.block_aabbs.clone()],
            center: part.circle.center,
            radius: part.radius,
            filled: part.filled,
            vertices: part.vertices,
        })
    }

    /// The reach of the whole shape, in world units. The kernels' margins are shares of it.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.shape.reach * self.basis.scale
    }
}

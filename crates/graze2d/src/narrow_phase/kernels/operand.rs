//! The input of the overlap kernels: one compiled part, and the `f32` basis of its shape. For a
//! shape that is one part, the methods read copies that the shape keeps at its start, which saves a
//! cache miss on the part.

use super::basis::Basis;
use crate::math::{Circle, Pose, Rect, Vec2};
use crate::narrow_phase::placed::Placed;
use crate::shape::{CompiledPart, CompiledShape, DistanceField, EdgeBlock, EdgeSet, FEW_BLOCKS};

/// A part, and the basis of its shape.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub shape: &'a CompiledShape,
    /// `None` for the whole of a shape that is one part.
    part: Option<&'a CompiledPart>,
    index: usize,
    pub basis: Basis,
    /// Whether the basis is known to be the identity, so that no vector needs mapping.
    pub is_unturned: bool,
    pub radius: f32,
    pub filled: bool,
}

impl<'a> Operand<'a> {
    /// A shape that is one part; `None` for any other, and for a part that can meet nothing.
    #[inline(always)]
    pub fn whole(shape: &'a CompiledShape, pose: &Pose) -> Option<Self> {
        let (radius, filled) = shape.single_part?;
        let is_unturned = (pose.angle == 0.0) & (pose.scale == 1.0) & !pose.flip;
        Some(Self { shape, part: None, index: 0, basis: pose.into(), is_unturned, radius, filled })
    }

    /// One part of any shape; `None` if the shape is stretched more on one axis.
    #[inline(always)]
    pub fn part(placed: &Placed<'a>, index: usize) -> Option<Self> {
        let (shape, basis) = (placed.compiled, Basis::of(placed)?);
        let part @ &CompiledPart { radius, filled, .. } = &shape.parts[index];
        Some(Self { shape, part: Some(part), index, basis, is_unturned: false, radius, filled })
    }

    #[inline(always)]
    pub fn blocks(&self) -> &'a [EdgeBlock] {
        self.part.map_or(&self.shape.blocks, |part| self.shape.blocks_of(part))
    }

    #[inline(always)]
    pub fn edge_set(&self) -> EdgeSet<'a> {
        match self.part {
            None if self.shape.blocks.len() <= FEW_BLOCKS => EdgeSet::Few(&self.shape.blocks),
            _ => self.shape.edge_set(&self.shape.parts[self.index]),
        }
    }

    #[inline(always)]
    pub fn distance_field(&self) -> Option<&'a DistanceField> {
        self.shape.distance_fields.get(self.index)
    }

    /// The centre of the part's bounding circle, in the shape's frame.
    #[inline(always)]
    pub fn center(&self) -> Vec2 {
        self.part.map_or(self.shape.enclosing.center, |part| part.circle.center)
    }

    /// The bounding circle of the part's edges, in the shape's frame.
    #[inline(always)]
    pub fn circle(&self) -> Circle {
        self.shape.parts[self.index].circle
    }

    /// The AABB of the part's edges, in the shape's frame.
    #[inline(always)]
    pub fn aabb(&self) -> Rect {
        self.shape.parts[self.index].core_aabb
    }

    /// The number of vertices of a small polygon.
    #[inline(always)]
    pub fn vertices(&self) -> u8 {
        self.part.map_or(self.shape.vertices, |part| part.vertices)
    }

    /// The reach of the whole shape, in world units. The kernels' margins are shares of it.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.shape.reach * self.basis.scale
    }
}

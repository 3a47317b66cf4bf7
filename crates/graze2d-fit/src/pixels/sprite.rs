//! The input that the circle and polygon searches share.

use super::{Aabb, Mask, RowSums, SAMPLES};
use crate::{Bound, effort::Effort};

/// A mask with its row sums, the bound to keep to, and the work that a search may spend.
pub struct Sprite<'a> {
    pub mask: &'a Mask,
    pub sums: RowSums,
    /// The box round the solid pixels, in quarter pixels.
    pub bounds: Aabb,
    pub bound: Bound,
    pub effort: Effort,
}

impl<'a> Sprite<'a> {
    pub fn new(mask: &'a Mask, bound: Bound) -> Self {
        let bounds = mask.bounds();
        Self {
            mask,
            sums: RowSums::new(mask),
            bounds: bounds.scaled(SAMPLES),
            bound,
            effort: Effort::new(bounds.size()),
        }
    }
}

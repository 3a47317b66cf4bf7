use super::{Aabb, Mask, RowSums, SAMPLES};
use crate::{Bound, effort::Effort};

/// What a search fits to, and how hard it may try.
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

use super::{Bounds, Mask, SAMPLES, Sums};
use crate::{Bound, effort::Effort};

/// What a search fits to, and how hard it may try.
pub struct Sprite<'a> {
    pub mask: &'a Mask,
    pub sums: Sums,
    /// The box round the solid pixels, in quarter pixels.
    pub bounds: Bounds,
    pub bound: Bound,
    pub effort: Effort,
}

impl<'a> Sprite<'a> {
    pub fn new(mask: &'a Mask, bound: Bound) -> Self {
        let (sums, bounds) = (Sums::new(mask), mask.bounds());
        Self {
            mask,
            sums,
            bounds: bounds.scaled(SAMPLES),
            bound,
            effort: Effort::new(bounds.size()),
        }
    }
}

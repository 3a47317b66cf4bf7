//! Scalar operations that `core` lacks, or that differ between machines there.

/// `min` and `max` that treat 0 and -0 alike on every machine, in one instruction.
pub trait Ordered: PartialOrd + Copy {
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        if self < limit { self } else { limit }
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        if self > limit { self } else { limit }
    }
}

impl Ordered for f32 {}
impl Ordered for f64 {}

#[inline(always)]
pub fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrt(value)
}

/// Saturates at the ends of `i64`.
#[inline]
pub fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated.saturating_sub(i64::from(truncated as f64 > value))
}

/// The greatest `f32` that is not above `value`.
#[inline]
pub fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    // One step towards minus infinity, by bits, because whether it is needed is a coin's toss.
    let step = if nearest.is_sign_negative() { 1 } else { -1 };
    f32::from_bits(
        nearest.to_bits().wrapping_add_signed(step * i32::from(f64::from(nearest) > value)),
    )
}

/// The least `f32` that is not below `value`.
#[inline]
pub fn round_up(value: f64) -> f32 {
    -round_down(-value)
}

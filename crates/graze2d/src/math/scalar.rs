//! Scalar operations that `core` lacks, or whose results there differ between machines: min and
//! max, square root, floor, and directed rounding from `f64` to `f32`.

/// `min` and `max` in one instruction. They return `limit` for a tie or a NaN, so the choice
/// between 0 and -0 is the same on every machine.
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

#[inline(always)]
pub fn sqrt_f32(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrtf(value)
}

/// The greatest whole number that is not above `value`. It saturates at the ends of `i64`.
#[inline]
pub fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated.saturating_sub(i64::from(truncated as f64 > value))
}

/// The greatest `f32` that is not above `value`.
#[inline]
pub fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    // Steps towards minus infinity without a branch, because the need to is hard to predict.
    let direction = if nearest.is_sign_negative() { 1 } else { -1 };
    let step = direction * i32::from(f64::from(nearest) > value);
    f32::from_bits(nearest.to_bits().wrapping_add_signed(step))
}

/// The least `f32` that is not below `value`.
#[inline]
pub fn round_up(value: f64) -> f32 {
    -round_down(-value)
}

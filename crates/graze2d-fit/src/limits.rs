//! The limits on input, which the checks and the error messages share.

/// The longest side of an image, in pixels.
pub const MAX_SIDE: u32 = 16_384;

/// Keeps every coordinate small enough for `f32` to hold it to 1/128 of a pixel.
pub(crate) const MAX_PIVOT: f32 = 32_768.0;

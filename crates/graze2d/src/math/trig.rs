//! Trigonometry that gives the same bits on every machine, which `f32::sin` does not.
//!
//! A game that must stay in step across machines should use these in its own rules too.
//!
//! ```
//! let (sin, cos) = graze2d::trig::sin_cos(0.5);
//! assert!((graze2d::trig::atan2(sin, cos) - 0.5).abs() < 1e-6);
//! ```

use core::f64::consts::FRAC_2_PI;

/// The sine and cosine of `angle`, in radians, each within 3.1e-8 of the true value.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let (sin, cos) = wide_sin_cos(angle.into());
    (sin as f32, cos as f32)
}

/// The angle from +x to the vector (x, y), in radians from -π to π.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2(y.into(), x.into()) as f32
}

/// Within 1e-10: Taylor series about the nearest quarter turn.
#[inline]
pub(crate) fn wide_sin_cos(angle: f64) -> (f64, f64) {
    if angle.abs() > 1e5 {
        return libm::sincos(angle);
    }
    // Adding this leaves a number rounded to a whole one, which is then in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let x = angle - (shifted - ROUNDER) * core::f64::consts::FRAC_PI_2;
    let x2 = x * x;
    let x4 = x2 * x2;
    let series =
        |[a, b, c, d, e, f]: [f64; 6]| (a + b * x2) + x4 * ((c + d * x2) + x4 * (e + f * x2));
    let sin = x * series([1.0, -1. / 6., 1. / 120., -1. / 5040., 1. / 362_880., -1. / 39_916_800.]);
    let cos = 1.0
        - x2 * series([
            0.5,
            -1. / 24.,
            1. / 720.,
            -1. / 40_320.,
            1. / 3_628_800.,
            -1. / 479_001_600.,
        ]);

    // Bit operations, because the quadrant of a turning body is hard to predict.
    let quadrant = shifted.to_bits();
    let swap = (sin.to_bits() ^ cos.to_bits()) & (quadrant & 1).wrapping_neg();
    let signed =
        |value: f64, sign: u64| f64::from_bits(value.to_bits() ^ swap ^ ((sign & 2) << 62));
    (signed(sin, quadrant), signed(cos, quadrant.wrapping_add(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_libm_at_every_size() {
        for step in -20_000..20_000 {
            for angle in [0.001, 0.37, 4.9, 1e9].map(|unit| f64::from(step) * unit) {
                let (sin, cos) = wide_sin_cos(angle);
                assert!((sin - libm::sin(angle)).abs() < 1e-10, "sin {angle}");
                assert!((cos - libm::cos(angle)).abs() < 1e-10, "cos {angle}");
            }
        }
    }

    #[test]
    fn no_angle_is_exactly_no_rotation() {
        assert_eq!(sin_cos(0.0), (0.0, 1.0));
    }
}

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
#[inline(always)]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let ([sin, cos], quarters) = reduced_sin_cos(angle.into());
    // Bit operations, because the quadrant of a turning body is hard to predict.
    const SIGNS: [u64; 4] = [0, 1 << 63, 1 << 63 | 1 << 31, 1 << 31];
    let both = u64::from((sin as f32).to_bits()) | u64::from((cos as f32).to_bits()) << 32;
    let both = both.rotate_left(32 * quarters as u32) ^ SIGNS[quarters];
    (f32::from_bits(both as u32), f32::from_bits((both >> 32) as u32))
}

/// The angle from +x to the vector (x, y), in radians from -π to π.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2(y.into(), x.into()) as f32
}

/// The sine and cosine of `angle`, each within 1e-10 of the true value.
#[inline]
pub(crate) fn sin_cos_f64(angle: f64) -> (f64, f64) {
    let ([sin, cos], quarters) = reduced_sin_cos(angle);
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][quarters]
}

/// Range reduction and minimax polynomials. Splits `angle` into whole quarter turns and a
/// remainder, and returns the sine and cosine of the remainder and the quarter turns modulo 4.
#[inline(always)]
fn reduced_sin_cos(angle: f64) -> ([f64; 2], usize) {
    if angle.abs() > 1e5 {
        return (libm::sincos(angle).into(), 0);
    }
    // Adding this rounds to a whole number, which is then in the low bits of the sum.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // The factors of x², x⁴, x⁶ and x⁸ in sin x / x and in cos x. The errors are 3e-12 and 6e-11.
    const COEFFICIENTS: [[f64; 2]; 4] = [
        [-0.166_666_666_279_682_24, -0.499_999_997_248_889_94],
        [0.008_333_328_235_665_533, 0.041_666_623_298_440_61],
        [-0.000_198_390_428_827_953_32, -0.001_388_676_294_878_857],
        [2.716_006_116_366_713_7e-6, 2.439_036_911_963_093_3e-5],
    ];
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let x = angle - (shifted - ROUNDER) * core::f64::consts::FRAC_PI_2;
    let (x2, x4) = (x * x, (x * x) * (x * x));
    let series = |of: usize, first: f64| {
        let pair = |at: usize| COEFFICIENTS[at][of] + COEFFICIENTS[at + 1][of] * x2;
        (first + (first * x2) * pair(0)) + (first * x2 * x4) * pair(2)
    };
    ([series(0, x), series(1, 1.0)], shifted.to_bits() as usize % 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_libm_at_every_size() {
        for step in -20_000..20_000 {
            for angle in [0.001, 0.37, 4.9, 1e9].map(|unit| f64::from(step) * unit) {
                let (sin, cos) = sin_cos_f64(angle);
                assert!((sin - libm::sin(angle)).abs() < 1e-10, "sin {angle}");
                assert!((cos - libm::cos(angle)).abs() < 1e-10, "cos {angle}");
                let (sin, cos) = sin_cos_f64(f64::from(angle as f32));
                assert_eq!(sin_cos(angle as f32), (sin as f32, cos as f32), "{angle}");
            }
        }
    }

    #[test]
    fn no_angle_is_exactly_no_rotation() {
        assert_eq!(sin_cos(0.0), (0.0, 1.0));
    }
}

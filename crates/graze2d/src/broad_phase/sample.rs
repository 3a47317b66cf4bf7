//! Estimates from a sample of up to 64: the spread and the usual size of a set of AABBs, and the
//! distance between points. Outliers are trimmed off. The indexes choose their cell sizes from the
//! estimates, so those affect speed but no result.

use crate::math::simd::vectorized;
use crate::math::{Ordered, Rect, Vec2, sqrt};

pub const SAMPLES: usize = 64;
/// The size of the second sample of points that lie in many clusters.
const MORE_SAMPLES: usize = 1024;
/// Points are clustered if the loneliest eighth are this many times as far from a neighbour as the
/// closest sixteenth. For points strewn at random it is six.
const CLUSTERED: f32 = 24.0;

/// Up to `samples` indices below `count`, in order. One comes from each equal range, at a hashed
/// offset, so that periodic data cannot bias the sample.
#[inline]
pub fn sample_indices(count: usize, samples: usize) -> impl Iterator<Item = usize> + Clone {
    let samples = samples.min(count);
    // The width of a range, with 24 bits of fraction.
    let width = ((count as u64) << 24) / samples.max(1) as u64;
    (0..samples as u64).map(move |step| {
        let scrambled = u64::from((step as u32).wrapping_mul(0x9e37_79b9) >> 8);
        (((step * width) >> 24) + ((scrambled * (width >> 24)) >> 24)) as usize
    })
}

/// Up to so many `samples` of `count` items that can only be read in order.
#[inline]
pub fn spread_out<T>(
    mut items: impl Iterator<Item = T>,
    count: usize,
    samples: usize,
) -> impl Iterator<Item = T> {
    sample_indices(count, samples)
        .scan(0, move |next, index| items.nth(index - core::mem::replace(next, index + 1)))
}

/// The side of the square that each of `count` points has to itself, where all but the loneliest
/// eighth lie. It is infinite if there are too few to tell. `sample` is up to 64 of the points, and
/// `resample` gives another sample of some size.
pub fn spacing<I: Iterator<Item = Vec2>>(
    sample: &[Vec2],
    count: usize,
    resample: impl FnOnce(usize) -> I,
) -> f32 {
    let len = sample.len();
    if len < 8 {
        return f32::INFINITY;
    }
    // The squared distance from each point of the sample to the nearest other.
    let (mut xs, mut ys, mut nearest) = ([0.0; SAMPLES], [0.0; SAMPLES], [f32::INFINITY; SAMPLES]);
    for (index, point) in sample.iter().enumerate() {
        (xs[index], ys[index]) = (point.x, point.y);
    }
    let squared =
        |at: usize, Vec2 { x, y }| (xs[at] - x) * (xs[at] - x) + (ys[at] - y) * (ys[at] - y);
    vectorized!(_ => for (own, &point) in sample.iter().enumerate() {
        let before = nearest[own];
        (0..SAMPLES).for_each(|at| nearest[at] = nearest[at].at_most(squared(at, point)));
        nearest[own] = before;
    });
    let loneliest = |mut nearest: [f32; SAMPLES]| {
        *nearest[..len].select_nth_unstable_by(len - 1 - len / 8, f32::total_cmp).1
    };
    let (mut far, mut others) = (loneliest(nearest), len);
    let close = nearest[..len].iter().filter(|&&near| near * (CLUSTERED * CLUSTERED) < far);
    if count > SAMPLES && close.count() > len / 16 {
        // A cluster that has one point of the sample would seem to be one lonely point.
        vectorized!(_ => for point in resample(MORE_SAMPLES) {
            for (at, least) in nearest.iter_mut().enumerate() {
                let squared = squared(at, point);
                *least = if squared > 0.0 { least.at_most(squared) } else { *least };
            }
            others += 1;
        });
        far = loneliest(nearest);
    }
    // Among points strewn at random, seven in eight have a neighbour within √(ln 8 / π) spacings.
    sqrt(f64::from(far) / 0.66 * others.min(count) as f64 / count as f64) as f32
}

/// What most of a set of AABBs are like, ignoring a few that are very large or far away.
#[derive(Clone, Copy, Default)]
pub struct TypicalBoxes {
    /// Holds nearly all of the AABBs.
    pub bounds: Rect,
    /// The mean width and height.
    pub size: [f32; 2],
}

impl TypicalBoxes {
    /// `aabb_at` gives the AABB at an index below `count`.
    pub fn of(count: usize, aabb_at: impl Fn(usize) -> Rect) -> Self {
        Self::among(sample_indices(count, SAMPLES).map(aabb_at))
    }

    /// Empty AABBs of the sample are skipped.
    pub fn among(sample: impl Iterator<Item = Rect>) -> Self {
        let (mut values, mut len) = ([[0.0; SAMPLES]; 6], 0);
        for Rect { min, max } in sample.filter(|aabb| !aabb.is_empty()) {
            // The signs make the outliers of every column its lowest values.
            let row = [min.x, min.y, -max.x, -max.y, min.x - max.x, min.y - max.y];
            values.iter_mut().zip(row).for_each(|(column, value)| column[len] = value);
            len += 1;
        }
        if len == 0 {
            return Self::default();
        }
        let outliers = len / 20;
        // Each column gives its least value and its mean, without the outliers.
        let [left, bottom, right, top, width, height] = values.each_mut().map(|column| {
            let (_, &mut least, rest) =
                column[..len].select_nth_unstable_by(outliers, f32::total_cmp);
            (least, (least + rest.iter().sum::<f32>()) / (len - outliers) as f32)
        });
        let margin = |low: f32, high: f32| (-high - low).at_least(0.0) * 0.08;
        let (x, y) = (margin(left.0, right.0), margin(bottom.0, top.0));
        let bounds = Rect::new([left.0 - x, bottom.0 - y], [x - right.0, y - top.0]);
        Self { bounds, size: [-width.1, -height.1] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn the_spacing_is_that_within_the_rooms_however_many_they_are() {
        const COUNT: usize = 40_000;
        for across in [1u8, 4, 7, 14] {
            let (mut rng, room) = (fastrand::Rng::with_seed(1), 2000.0 / f32::from(across));
            let mut place = || f32::from(rng.u8(..across)) * 1e5 + rng.f32() * room;
            let points = Vec::from_iter((0..COUNT).map(|_| Vec2::new(place(), place())));
            let sample = |size| sample_indices(COUNT, size).map(|index| points[index]);
            let found = spacing(&Vec::from_iter(sample(SAMPLES)), COUNT, sample);
            assert!((7.0..15.0).contains(&found), "{found}, not 10, in {across}² rooms");
        }
    }
}

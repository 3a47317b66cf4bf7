//! Estimates the spread and the usual size of a set of AABBs from a sample of up to 64, with the
//! extreme 5% of each measure trimmed off. The indexes choose their cell sizes from the estimate,
//! so it affects speed but no result.

use crate::math::{Ordered, Rect};

/// What most of a set of AABBs are like, ignoring a few that are very large or far away.
#[derive(Clone, Copy, Default)]
pub struct TypicalBoxes {
    /// Holds nearly all of the AABBs.
    pub bounds: Rect,
    /// The mean width and height.
    pub size: [f32; 2],
}

impl TypicalBoxes {
    const SAMPLES: usize = 64;

    /// `sample` gives the AABB at an index below `count`. Empty AABBs are skipped.
    pub fn of(count: usize, sample: impl Fn(usize) -> Rect) -> Self {
        let mut values = [[0.0; Self::SAMPLES]; 6];
        let (mut len, samples) = (0, count.min(Self::SAMPLES));
        for step in 0..samples {
            // Takes one from each equal range, at a hashed offset, so that periodic data cannot
            // bias the sample.
            let scrambled = (step as u32).wrapping_mul(0x9e37_79b9) as usize >> 8;
            let aabb = sample(step * count / samples + scrambled % (count / samples));
            if !aabb.is_empty() {
                // The signs make the outliers of every column its lowest values.
                let Rect { min, max } = aabb;
                let row = [min.x, min.y, -max.x, -max.y, min.x - max.x, min.y - max.y];
                values.iter_mut().zip(row).for_each(|(column, value)| column[len] = value);
                len += 1;
            }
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

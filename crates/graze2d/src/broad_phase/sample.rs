//! Sizes an index from a sample of its boxes.

use crate::math::{Ordered, Rect};

/// What most of a set of boxes are like, whatever a few giants and strays do.
#[derive(Clone, Copy, Default)]
pub struct TypicalBoxes {
    /// Holds nearly all of them.
    pub bounds: Rect,
    /// Their mean width and height.
    pub size: [f32; 2],
}

impl TypicalBoxes {
    const SAMPLES: usize = 64;

    /// `sample` gives the box at an index below `count`, or an empty one.
    pub fn of(count: usize, sample: impl Fn(usize) -> Rect) -> Self {
        let mut values = [[0.0; Self::SAMPLES]; 6];
        let (mut len, samples) = (0, count.min(Self::SAMPLES));
        for step in 0..samples {
            // One from each stretch, at a scrambled place, so that no period in the data fools it.
            let scrambled = (step as u32).wrapping_mul(0x9e37_79b9) as usize >> 8;
            let rect @ Rect { min, max } =
                sample(step * count / samples + scrambled % (count / samples));
            if !rect.is_empty() {
                let row = [min.x, min.y, -max.x, -max.y, min.x - max.x, min.y - max.y];
                values.iter_mut().zip(row).for_each(|(column, value)| column[len] = value);
                len += 1;
            }
        }
        if len == 0 {
            return Self::default();
        }
        let strays = len / 20;
        let [left, bottom, right, top, width, height] = values.each_mut().map(|column| {
            let (_, &mut least, rest) =
                column[..len].select_nth_unstable_by(strays, f32::total_cmp);
            (least, (least + rest.iter().sum::<f32>()) / (len - strays) as f32)
        });
        let margin = |low: f32, high: f32| (-high - low).at_least(0.0) * 0.08;
        let (x, y) = (margin(left.0, right.0), margin(bottom.0, top.0));
        let bounds = Rect::new([left.0 - x, bottom.0 - y], [x - right.0, y - top.0]);
        Self { bounds, size: [-width.1, -height.1] }
    }
}

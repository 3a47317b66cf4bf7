//! The exact signed distance from any point to a mask's solid pixels, by a nearest-first descent of
//! a mip pyramid.

use super::{Mask, Point};

/// A mask at every halving of its size: a quadtree that finds the nearest solid or clear pixel.
pub struct Pyramid {
    /// For each level, the blocks that have a solid pixel.
    any: Vec<Mask>,
    /// For each level, the blocks that are all solid.
    all: Vec<Mask>,
}

impl Pyramid {
    pub fn new(mask: Mask) -> Self {
        let levels = |mask: Mask, min_solid| {
            let halved = |mask: &Mask| {
                (mask.width().max(mask.height()) > 1).then(|| mask.downsampled(min_solid))
            };
            std::iter::successors(Some(mask), halved).collect()
        };
        Self { any: levels(mask.clone(), 1), all: levels(mask, 4) }
    }

    /// The distance in pixels from a point to the nearest solid pixel. Inside one, it is minus the
    /// distance to the nearest clear pixel.
    pub fn signed_distance(&self, point @ [x, y]: [f64; 2]) -> f64 {
        let top = self.any.len() - 1;
        if self.any[0].at(point.map(|v| v.floor() as i32)) {
            let side = f64::from(1 << top);
            let to_border = x.min(y).min(side - x).min(side - y);
            let has_clear = |level: usize, block| !self.all[level].at(block);
            -nearest_squared(point, top, [0, 0], to_border * to_border, &has_clear).sqrt()
        } else {
            let has_solid = |level: usize, block| self.any[level].at(block);
            nearest_squared(point, top, [0, 0], f64::INFINITY, &has_solid).sqrt()
        }
    }
}

/// The squared distance to the nearest wanted pixel of a block, or `best` if that is less.
fn nearest_squared(
    point: [f64; 2],
    level: usize,
    block: Point,
    best: f64,
    is_wanted: &impl Fn(usize, Point) -> bool,
) -> f64 {
    if !is_wanted(level, block) {
        return best;
    }
    let half = f64::from(1 << level) / 2.0;
    let offset = [0, 1].map(|i| point[i] - f64::from(2 * block[i] + 1) * half);
    let [dx, dy] = offset.map(|v| (v.abs() - half).max(0.0));
    let squared = dx * dx + dy * dy;
    if level == 0 || squared >= best {
        return squared.min(best);
    }
    // The quarter that faces the point comes first, and usually rules out the others.
    let [x, y] = [0, 1].map(|i| 2 * block[i] + i32::from(offset[i] > 0.0));
    let quarters = [[x, y], [x ^ 1, y], [x, y ^ 1], [x ^ 1, y ^ 1]];
    quarters
        .into_iter()
        .fold(best, |best, at| nearest_squared(point, level - 1, at, best, is_wanted))
}

//! The outlines that a search starts from: traced contours, the convex hull and a bounding
//! triangle. Each keeps to the bound.

use std::borrow::Cow;

use super::{MAX_TRACED, outline::Outline, target::Target};
use crate::{
    Bound, Mask,
    pixels::{Aabb, Mirrors, Point, SAMPLES},
    rings::{Pinch, convex_hull, corner_count, trace_contours},
};

impl<'a> Target<'a> {
    /// The contours of the pixels, then of ever coarser blocks of pixels, down to a single block.
    /// Levels with too many vertices to simplify are left out. `bound` says which blocks are solid.
    pub fn tracings(self, bound: Bound) -> impl Iterator<Item = Outline<'a>> {
        let (mask, origin) = self.folded();
        let levels = std::iter::successors(Some((mask, 0)), move |(mask, level)| {
            let min_solid = match bound {
                Bound::Cover => 1,
                // Alternating between 2 and 3 keeps half-solid blocks from fattening or thinning
                // the shape.
                Bound::Free => 2 + level % 2,
                Bound::Inside => 4,
            };
            (mask.width().max(mask.height()) > 1)
                .then(|| (Cow::Owned(mask.downsampled(min_solid)), level + 1))
        });
        levels.filter(|(mask, _)| corner_count(mask) <= MAX_TRACED).map(move |(mask, level)| {
            let pinch = if bound == Bound::Inside { Pinch::Separate } else { Pinch::Join };
            let mut rings = trace_contours(&mask, SAMPLES << level, pinch);
            for point in rings.iter_mut().flatten() {
                *point = self.mirrors.clamp([point[0] + origin[0], point[1] + origin[1]]);
            }
            Outline::new(self, &rings)
        })
    }

    /// The sector's pixels merged with their mirror images, and where that mask's corner lies.
    fn folded(self) -> (Cow<'a, Mask>, Point) {
        let mask = self.sprite.mask;
        if self.mirrors.copies() == 1 {
            return (Cow::Borrowed(mask), [0, 0]);
        }
        let sector = self.mirrors.sector(self.sprite.bounds);
        let size = sector.size().map(|size| (size + SAMPLES - 1) / SAMPLES);
        let [left, top] = sector.min.map(|v| v / SAMPLES);
        let in_sector = |image: Mirrors| {
            let runs = mask.runs().map(|run| image.reflect_run(run));
            Mask::from_runs(size, runs.map(|(y, run)| (y - top, run.start - left..run.end - left)))
        };
        let merge = |a, b| if self.sprite.bound == Bound::Inside { a & b } else { a | b };
        let own = in_sector(Mirrors::default());
        let folded = self
            .mirrors
            .images()
            .skip(1)
            .fold(own, |all, image| all.merged(&in_sector(image), merge));
        (Cow::Owned(folded), sector.min)
    }

    /// The convex hull, then a bounding triangle, which fits any budget. Under [`Bound::Inside`],
    /// only the empty outline.
    pub fn envelopes(self) -> impl Iterator<Item = Outline<'a>> {
        let mirrors = self.mirrors;
        let rings = if self.sprite.bound == Bound::Inside {
            vec![vec![]]
        } else {
            let corners =
                convex_hull(self.sprite.mask.row_corners().map(|p| p.map(|v| v * SAMPLES)));
            let images =
                mirrors.images().flat_map(|image| corners.iter().map(move |&p| image.reflect(p)));
            let Aabb { min, max } = mirrors.sector(self.sprite.bounds);
            let triangle = vec![max, [2 * min[0] - max[0], max[1]], [max[0], 2 * min[1] - max[1]]];
            vec![vec![convex_hull(images.map(|point| mirrors.clamp(point)))], vec![triangle]]
        };
        rings.into_iter().map(move |rings| Outline::new(self, &rings))
    }
}

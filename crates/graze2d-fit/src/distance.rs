//! The Hausdorff distance between a collider and the solid pixels, by branch and bound.
//!
//! A distance changes no faster than the point moves, so its value at a square's centre bounds it
//! over the square. The square with the highest bound is split into four, until no bound beats the
//! best distance found by more than the allowed error.

use std::collections::BinaryHeap;

use graze2d::{Part, Pose, Shape};

use crate::{Mask, pixels::Pyramid};

type Point = [f64; 2];

/// Half of the error that is allowed, in pixels.
const FINEST: f64 = 0.025;

/// Half of the error that is allowed, as a share of the longer side of the box round the pixels and
/// the parts. It applies where it exceeds [`FINEST`].
const FINEST_SHARE: f64 = 1.0 / 4000.0;

/// The worst distance between parts and a mask's solid pixels, in pixels: how far a solid pixel
/// lies from the parts, or a point of the parts from the solid pixels, at most.
///
/// `pivot` is where the parts' origin lies in the image. Pixels are whole squares, and specks of up
/// to 4 pixels that the parts miss do not count. The result may be short by 0.05 pixels, or by
/// 0.05% of the extent of the pixels and parts if that is more. It is infinite if only one side has
/// anything to measure, or the parts are not a valid shape.
///
/// ```
/// use graze2d::Part;
/// use graze2d_fit::{Mask, worst_distance};
///
/// let square = Mask::from_fn(8, 8, |_, _| true)?;
/// let left_half = Part::rect([-4.0, -4.0], [0.0, 4.0]);
/// assert!((worst_distance(&square, &[left_half], [4.0, 4.0]) - 4.0).abs() <= 0.05);
/// # Ok::<(), graze2d_fit::Error>(())
/// ```
pub fn worst_distance(mask: &Mask, parts: &[Part], pivot: impl Into<[f32; 2]>) -> f64 {
    let kept = mask.without_specks();
    if parts.is_empty() {
        return if kept.solid_count() == 0 { 0.0 } else { f64::INFINITY };
    }
    let collider = Collider::new(parts, pivot.into()).filter(|_| mask.solid_count() > 0);
    let Some(collider) = collider else { return f64::INFINITY };

    let pixels = mask.bounds();
    let min = [0, 1].map(|i| collider.min[i].min(pixels.min[i].into()));
    let max = [0, 1].map(|i| collider.max[i].max(pixels.max[i].into()));
    let side = (max[0] - min[0]).max(max[1] - min[1]);
    let (all, kept) = (Pyramid::new(mask.clone()), Pyramid::new(kept));
    let missed =
        directed_hausdorff(min, side, |p| kept.signed_distance(p), |p| collider.signed_distance(p));
    let added =
        directed_hausdorff(min, side, |p| collider.signed_distance(p), |p| all.signed_distance(p));
    missed.max(added)
}

/// The greatest distance from a point of the region `from` to the region `to`. Both are signed
/// distance functions, and both regions lie in the square with this corner and side.
fn directed_hausdorff(
    corner: Point,
    side: f64,
    from: impl Fn(Point) -> f64,
    to: impl Fn(Point) -> f64,
) -> f64 {
    let finest = FINEST.max(side * FINEST_SHARE);
    let mut found = 0.0f64;
    // Each entry is a square's bound, side and corner. They are kept as bits because `f64` is not
    // `Ord`, and a bound is never negative, so its bits sort as it does.
    let mut queue =
        BinaryHeap::from([(f64::INFINITY.to_bits(), side.to_bits(), corner.map(f64::to_bits))]);
    while let Some((bound, side, corner)) = queue.pop()
        && f64::from_bits(bound) > found + 2.0 * finest
    {
        let half = f64::from_bits(side) / 2.0;
        let [left, top] = corner.map(f64::from_bits);
        let radius = half * std::f64::consts::FRAC_1_SQRT_2;
        let quarters =
            [[left, top], [left + half, top], [left, top + half], [left + half, top + half]];
        for corner in quarters {
            let center = corner.map(|v| v + half / 2.0);
            let outside = from(center).max(0.0);
            if outside <= radius {
                let gap = to(center);
                found = found.max(gap - outside);
                let bound = (gap + radius).max(0.0);
                queue.push((bound.to_bits(), half.to_bits(), corner.map(f64::to_bits)));
            }
        }
    }
    found
}

/// Parts, ready to be measured from points of the image.
struct Collider {
    solid: Shape,
    /// The outline of each part, for the depth of a point inside.
    outline: Shape,
    probe: Shape,
    pivot: Point,
    min: Point,
    max: Point,
}

impl Collider {
    fn new(parts: &[Part], pivot: [f32; 2]) -> Option<Self> {
        let unfiltered = |part: &Part| part.clone().with_layers(u32::MAX).with_mask(u32::MAX);
        let solid = Shape::new(parts.iter().map(unfiltered)).ok()?;
        let bounds = solid.at(pivot).ok()?.bounds()?;
        let mut lines: Vec<Vec<_>> = Vec::new();
        solid.at(Pose::IDENTITY).ok()?.outline(FINEST as f32, |_, from, to| {
            match lines.last_mut() {
                Some(line) if line.last() == Some(&from) => line.push(to),
                _ => lines.push(vec![from, to]),
            }
        });
        Some(Self {
            solid,
            // Without an outline every depth is 0, which makes the search slower but no less exact.
            outline: Shape::new(lines.into_iter().map(Part::polyline)).unwrap_or_default(),
            probe: Shape::new([Part::circle([0.0, 0.0], 0.0)]).ok()?,
            pivot: pivot.map(f64::from),
            min: [bounds.min.x, bounds.min.y].map(f64::from),
            max: [bounds.max.x, bounds.max.y].map(f64::from),
        })
    }

    /// The distance in pixels to the parts. It is negative inside, where it may understate the
    /// depth.
    fn signed_distance(&self, point: Point) -> f64 {
        let local = [0, 1].map(|i| (point[i] - self.pivot[i]) as f32);
        let gap = |shape: &Shape| {
            let gap = graze2d::distance(self.probe.at(local).ok()?, shape.at(Pose::IDENTITY).ok()?);
            Some(f64::from(gap?.distance))
        };
        match gap(&self.solid) {
            Some(0.0) => -gap(&self.outline).unwrap_or(0.0),
            gap => gap.unwrap_or(f64::INFINITY),
        }
    }
}

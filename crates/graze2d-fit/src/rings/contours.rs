//! Contour tracing along pixel borders. In: a mask. Out: its outlines and holes, with a vertex at
//! each corner.
//!
//! As in marching squares, each 2×2 block of pixels says whether its middle is a corner. Bit
//! operations classify 64 blocks at a time.

use super::Ring;
use crate::{Mask, pixels::Point};

/// What to do at a pinch, where two solid pixels meet only at a corner: marching squares' saddle
/// case.
#[derive(Clone, Copy, PartialEq)]
pub enum Pinch {
    /// Stay exact: two rings touch there.
    Touch,
    /// Join the pixels by a neck, adding a sliver.
    Join,
    /// Leave a gap between the pixels, losing a sliver.
    Separate,
}

/// The number of vertices in the exact outline.
pub fn corner_count(mask: &Mask) -> u64 {
    let count = |CornerBits { plain, pinched, .. }| plain.count_ones() + 2 * pinched.count_ones();
    corner_words(mask).map(|corners| u64::from(count(corners))).sum()
}

/// The outlines and holes of the solid pixels, with `scale` units to a pixel (at least 4).
pub fn trace_contours(mask: &Mask, scale: i32, pinch: Pinch) -> Vec<Ring> {
    let mut corners = link_corners(mask, scale, pinch);
    // For a pinch, the place in `ring` where the walk passed its other corner.
    let mut passed = vec![usize::MAX; corners.len()];
    let mut rings = Vec::new();
    for start in 0..corners.len() {
        let (mut ring, mut at) = (Ring::new(), start);
        while let Some(next) = corners[at].next.take() {
            let Corner { point, twin, .. } = corners[at];
            if ring.get(passed[at]) == Some(&point) {
                // Many programs refuse a ring that touches itself, so the loop becomes a ring of
                // its own.
                rings.push(ring.split_off(passed[at]));
            } else if let Some(twin) = twin {
                passed[twin as usize] = ring.len();
            }
            ring.push(point);
            at = next as usize;
        }
        if !ring.is_empty() {
            rings.push(ring);
        }
    }
    rings
}

#[derive(Clone, Copy)]
struct Corner {
    point: Point,
    next: Option<u32>,
    /// The other corner of a pinch.
    twin: Option<u32>,
}

/// Every corner has one horizontal and one vertical edge. In reading order, horizontal edges join
/// corners 2n and 2n + 1, and vertical ones join successive corners of a column.
fn link_corners(mask: &Mask, scale: i32, pinch: Pinch) -> Vec<Corner> {
    let mut corners: Vec<Corner> = Vec::new();
    let mut last_in_column = vec![0; mask.width() as usize + 1];
    for CornerBits { first: [left, y], plain, pinched } in corner_words(mask) {
        let mut bits = plain | pinched;
        while bits != 0 {
            let x = left + bits.trailing_zeros() as i32;
            let is_pinch = pinched >> (x - left) & 1 == 1;
            bits &= bits - 1;
            let [nw, ne, se] = [[x - 1, y - 1], [x, y - 1], [x, y]].map(|pixel| mask.at(pixel));
            // Each corner's edges leave it towards (dx, 0) and (0, dy).
            let sign = |positive| if positive { 1 } else { -1 };
            let arms: &[[i32; 2]] = if is_pinch {
                let dy = sign(nw == (pinch == Pinch::Join));
                &[[-1, dy], [1, -dy]]
            } else {
                &[[sign(ne != se), sign(nw == ne)]]
            };
            let above = last_in_column[x as usize];
            for &[dx, dy] in arms {
                let index = corners.len() as u32;
                let leaves_sideways = if dx > 0 { se } else { nw };
                if dy > 0 {
                    last_in_column[x as usize] = index;
                } else if leaves_sideways {
                    corners[above as usize].next = Some(index);
                }
                let nudge = i32::from(is_pinch && pinch != Pinch::Touch);
                corners.push(Corner {
                    point: [x * scale + dx * nudge, y * scale + dy * nudge],
                    // A downward edge is linked when its lower end is reached.
                    next: if leaves_sideways { Some(index ^ 1) } else { (dy < 0).then_some(above) },
                    twin: is_pinch.then(|| index.wrapping_add_signed(-dx)),
                });
            }
        }
    }
    corners
}

/// Which of 64 pixel corners in a row are vertices of the outline: `plain` ones once, and `pinched`
/// ones twice.
struct CornerBits {
    first: Point,
    plain: u64,
    pinched: u64,
}

fn corner_words(mask: &Mask) -> impl Iterator<Item = CornerBits> {
    (0..=mask.height() as i32).flat_map(move |y| {
        (0..mask.row(0).len()).map(move |word| {
            let west_and_east = |row: &[u64]| {
                let bits = |word: usize| row.get(word).copied().unwrap_or(0);
                (bits(word) << 1 | bits(word.wrapping_sub(1)) >> 63, bits(word))
            };
            let ((nw, ne), (sw, se)) = (west_and_east(mask.row(y - 1)), west_and_east(mask.row(y)));
            CornerBits {
                first: [word as i32 * 64, y],
                plain: nw ^ ne ^ sw ^ se,
                pinched: (nw ^ ne) & (nw ^ sw) & !(nw ^ se),
            }
        })
    })
}

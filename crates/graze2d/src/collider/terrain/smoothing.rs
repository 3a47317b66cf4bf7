//! Where a picture's edge crosses a crack, from what was measured at the cracks around it.
//!
//! As measured, a hard edge is a staircase and a soft one has noise. So the stretch of contour around
//! a crack that is a digital straight segment gets a line by least squares, or a parabola if it is
//! soft. No such stretch goes round a corner, so corners and thin walls stay.

use super::lattice::{Crack, point, stepped};
use crate::math::DVec2;

/// The most cracks each way that a fit looks at, on a hard edge and on a soft one. A step of one
/// pixel is spread over the first, and so tilts a flat by 5° at most.
pub const HARD_REACH: usize = 13;
const SOFT_REACH: usize = 7;
/// Alphas this close are alike: they differ by noise, and say nothing of a slope.
pub const ALIKE: u8 = 8;

/// What a picture says at one crack.
#[derive(Clone, Copy)]
pub struct Reading {
    pub crack: Crack,
    /// Those of its solid pixel and its empty one; `None` on the picture's border.
    pub alphas: Option<[u8; 2]>,
    /// How far the edge is from the solid pixel, by the alphas on their line alone.
    pub offset: f64,
    pub weight: f64,
}

/// How far the edge is from the solid pixel of the crack at [`HARD_REACH`], which has as many `near`
/// it on each side.
#[inline(always)]
pub fn fitted<'a>(near: impl Fn(usize) -> &'a Reading) -> f64 {
    let &Reading { crack, alphas: Some(own), .. } = near(HARD_REACH) else { return 0.5 };
    let (mut segment, mut is_open, mut counts) = (Segment::new(crack), [true; 2], [0; 2]);
    let mut is_soft = false;
    for step in 1..=HARD_REACH {
        for (side, next) in
            [near(HARD_REACH - step), near(HARD_REACH + step)].into_iter().enumerate()
        {
            let is_alike = next
                .alphas
                .is_some_and(|alphas| (0..2).all(|at| alphas[at].abs_diff(own[at]) <= ALIKE));
            is_open[side] = is_open[side]
                && next.alphas.is_some()
                && (is_alike || step <= SOFT_REACH)
                && segment.extend(side, next.crack);
            if is_open[side] {
                // The last crack is left out, since the first round a corner looks like a stair.
                (counts[side], is_soft) = (step - 1, is_soft | !is_alike);
            }
        }
        if is_open == [false; 2] {
            break;
        }
    }
    // Each point is relative to the solid pixel: towards the empty one, and along the contour.
    let (facing, mut points) =
        (point(stepped([0; 2], crack.facing, 1)), [(DVec2::ZERO, 0.0); 2 * HARD_REACH]);
    let points = &mut points[..=counts[0] + counts[1]];
    for (slot, index) in points.iter_mut().zip(HARD_REACH - counts[0]..) {
        let &Reading { crack: other, offset, weight, .. } = near(index);
        let at = point(other.solid) - point(crack.solid)
            + point(stepped([0; 2], other.facing, 1)) * offset;
        *slot = (DVec2::new(facing.dot(at), facing.cross(at)), weight);
    }
    fitted_crossing(points, counts[0], is_soft)
}

/// The x at which a line through some points has y = 0, or a parabola if it `may_bend`. Their own
/// weights fall away from the `middle` one.
fn fitted_crossing(points: &[(DVec2, f64)], middle: usize, may_bend: bool) -> f64 {
    let reach = middle.max(points.len() - 1 - middle) as f64 + 1.0;
    let weighted = || {
        (0..).zip(points).map(|(index, &(point, weight))| {
            let index = f64::from(index) - middle as f64;
            (index, weight * (reach - index.abs()), point)
        })
    };
    let (mut sums, mut total, mut moment) = ([0.0; 2], DVec2::ZERO, DVec2::ZERO);
    for (index, weight, point) in weighted() {
        sums = [sums[0] + weight, sums[1] + weight * index];
        (total, moment) = (total + point * weight, moment + point * (weight * index));
    }
    let (mean, along) = (total * (1.0 / sums[0]), (moment * sums[0] - total * sums[1]).unit());
    if along.y <= 0.0 || (may_bend && points.len() < 5) {
        return points[middle].0.x;
    }
    let on_line = DVec2::new(mean.x - along.x * (mean.y / along.y), 0.0);
    if !may_bend {
        return on_line.x;
    }
    // The normal equations for the height above the line, as a parabola in the distance along it.
    let (mut s, mut h) = ([0.0; 5], [0.0; 3]);
    for (_, weight, point) in weighted() {
        let (run, height) = (along.dot(point - on_line), along.cross(point - on_line));
        let powers = [1.0, run, run * run, run * run * run, run * run * run * run];
        s.iter_mut().zip(powers).for_each(|(sum, power)| *sum += weight * power);
        h.iter_mut().zip(powers).for_each(|(sum, power)| *sum += weight * power * height);
    }
    let minors = [s[2] * s[4] - s[3] * s[3], s[2] * s[3] - s[1] * s[4], s[1] * s[3] - s[2] * s[2]];
    let expand =
        |column: &[f64]| column[0] * minors[0] + column[1] * minors[1] + column[2] * minors[2];
    // Where the contour runs nearly along the line of samples, the parabola may miss that.
    let shift = expand(&h) / expand(&s) / along.y;
    if shift.abs() < 1.0 { on_line.x - shift } else { points[middle].0.x }
}

/// A digital straight segment, which grows at both ends by Debled-Rennesson's algorithm. Its cracks
/// face two ways at most. Each is a step of 1 along x, and along y too if it faces the second way.
struct Segment {
    facings: [u8; 2],
    /// The first point and the last.
    ends: [[i32; 2]; 2],
    /// The run and the rise of its line.
    slope: [i32; 2],
    /// Of the points that are highest above the line, and of the lowest, the first and the last.
    leaning: [[[i32; 2]; 2]; 2],
}

impl Segment {
    fn new(crack: Crack) -> Self {
        let ends = [[0, 0], [1, 0]];
        Self { facings: [crack.facing; 2], ends, slope: [1, 0], leaning: [ends; 2] }
    }

    /// Adds a crack before the first or after the last, if the segment stays straight.
    #[inline(always)]
    fn extend(&mut self, side: usize, crack: Crack) -> bool {
        let ([first, second], is_second) = (self.facings, crack.facing != self.facings[0]);
        if is_second && crack.facing != second && (first != second || crack.facing ^ first == 2) {
            return false;
        }
        let (way, [x, y], [run, rise]) = (2 * side as i32 - 1, self.ends[side], self.slope);
        let point @ [x, y] = [x + way, y + way * i32::from(is_second)];
        // How far it is below the highest points, and above the lowest, in 1 / `run`.
        let [highest_x, highest_y] = self.leaning[0][0];
        let depth = rise * (x - highest_x) - run * (y - highest_y);
        if !(-1..=run).contains(&depth) {
            return false;
        }
        for (bound, room) in [(0, depth), (1, run - 1 - depth)] {
            if room <= 0 {
                self.leaning[bound][side] = point;
            }
            if room < 0 {
                let [far_x, far_y] = self.leaning[bound][1 - side];
                self.slope = [way * (x - far_x), way * (y - far_y)];
                self.leaning[1 - bound][1 - side] = self.leaning[1 - bound][side];
            }
        }
        (self.ends[side], self.facings[1]) = (point, if is_second { crack.facing } else { second });
        true
    }
}

#[test]
fn a_segment_is_straight_while_runs_of_one_length_differ_by_one_crack_at_most() {
    let is_balanced = |word: &[u8]| {
        (1..=word.len()).all(|len| {
            let sums = || word.windows(len).map(|run| run.iter().sum::<u8>());
            sums().max() <= sums().min().map(|least| least + 1)
        })
    };
    for choices in 0..1 << 16 {
        let crack = |facing| Crack { solid: [0; 2], facing };
        let (mut segment, mut word) = (Segment::new(crack(0)), alloc::vec![0]);
        for step in 0..16 {
            let (side, facing) =
                (usize::from(step % 3 != choices % 3), (choices >> step & 1) as u8);
            let mut longer = word.clone();
            longer.insert(side * word.len(), facing);
            assert_eq!(segment.extend(side, crack(facing)), is_balanced(&longer), "{longer:?}");
            word = if is_balanced(&longer) { longer } else { word };
        }
    }
}

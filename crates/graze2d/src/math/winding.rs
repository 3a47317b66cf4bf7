//! The winding number of a ring about a point, by counting the quadrants that it passes through.
//!
//! The result is exact for all finite `f32` points: it needs only comparisons and Shewchuk's
//! adaptive orientation test.

use core::cmp::Ordering;

/// How a ring lies around a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winding {
    /// The point is on the ring.
    OnRing,
    /// The ring goes round the point this many times: 0 outside, and positive for a ring that
    /// turns from +x towards +y.
    Turns(i32),
}

pub(crate) fn quadrant_winding(ring: &[[f32; 2]], point: [f32; 2]) -> Winding {
    // Each quadrant owns the half axis at which it starts, so an edge through the point always
    // jumps diagonally.
    let quadrant = |[x, y]: [f32; 2]| -> i64 {
        let [px, py] = point;
        let lower = y < py || (y == py && x < px);
        2 * i64::from(lower) + i64::from(if lower { x >= px } else { x <= px })
    };
    let Some(mut from) = ring.last().copied() else { return Winding::Turns(0) };
    let (mut from_quadrant, mut quarter_turns) = (quadrant(from), 0);
    for &to in ring {
        if to == point {
            return Winding::OnRing;
        }
        let to_quadrant = quadrant(to);
        quarter_turns += match (to_quadrant - from_quadrant) & 3 {
            2 => match orientation(from, to, point) {
                Ordering::Equal => return Winding::OnRing,
                side => 2 * side as i64,
            },
            3 => -1,
            step => step,
        };
        (from, from_quadrant) = (to, to_quadrant);
    }
    Winding::Turns((quarter_turns / 4) as i32)
}

/// The exact side of the line from `a` to `b` on which `c` lies; `Greater` is the left.
pub(crate) fn orientation(a: [f32; 2], b: [f32; 2], c: [f32; 2]) -> Ordering {
    let coord = |[x, y]: [f32; 2]| robust::Coord { x, y };
    robust::orient2d(coord(a), coord(b), coord(c)).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

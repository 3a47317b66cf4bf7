//! Joins the surface of a picture at opposite borders, where it nearly meets itself.
//!
//! A picture says nothing of its outer half pixel, so a slope that goes round a wrapped world would
//! have a step at the edge. Both ends are led to their mean instead. In a picture that does not
//! wrap, that at most moves the last pixels of a surface by half of one.

use super::lattice::UNIT;
use super::spans::Crossings;
use crate::error::Result;
use crate::math::DVec2;

/// The line from which an end is led to the mean. It is within 4 pixels of the border.
const INNER_LINE: i32 = 3;
/// No other surface may be this near an end, in places.
const ROOM: i32 = 4 * UNIT;

/// The one crossing of a line that is near a place, if it `leaves` the solid as that does.
fn only_near(line: &[(i32, bool)], (place, leaves): (i32, bool)) -> Option<i32> {
    let [from, to] = [place - ROOM, place + ROOM].map(|end| line.partition_point(|it| it.0 < end));
    (to == from + 1 && line[from].1 == leaves).then(|| line[from].0)
}

/// What to carve from a picture's terrain, and what to fill.
pub fn patches(picture: &Crossings) -> Result<[Crossings; 2]> {
    let lattice = picture.lattice;
    let mut patches = [0; 2].map(|_| Crossings::new(lattice));
    for axis in (0..2).filter(|&axis| lattice.last(1 - axis) > 2 * INNER_LINE) {
        let last = lattice.last(1 - axis);
        let lines =
            [1, INNER_LINE, last - 1, last - INNER_LINE].map(|line| picture.on_line(axis, line));
        for &crossing @ (_, leaves) in &lines[0] {
            let [Some(a), Some(inner_a), Some(b), Some(inner_b)] =
                lines.each_ref().map(|line| only_near(line, crossing))
            else {
                continue;
            };
            // Where each end would meet its border, if it kept its slope.
            let ends = [(a, inner_a), (b, inner_b)]
                .map(|(end, inner)| end + (end - inner) / (2 * (INNER_LINE - 1)));
            if a == b || (ends[0] - ends[1]).abs() > UNIT {
                continue;
            }
            // A patch ends just past the inner line, so that it has that line.
            let ([low, high], inset) = (lattice.borders(1 - axis), INNER_LINE * UNIT + 1);
            for (border, line, inner) in
                [(low, inset, inner_a), (high, last * UNIT - inset, inner_b)]
            {
                for (patch, fills) in patches.iter_mut().zip([false, true]) {
                    let (mean, depth) =
                        ((ends[0] + ends[1]) / 2, if fills == leaves { -UNIT } else { UNIT });
                    let corners = [
                        (mean, border),
                        (inner, line),
                        (inner + depth, line),
                        (mean + 2 * depth, border),
                    ];
                    patch.add_quadrilateral(corners.map(|(along, across)| {
                        let [x, y] = if axis == 0 { [along, across] } else { [across, along] };
                        DVec2::new(x.into(), y.into()) * (1.0 / f64::from(UNIT))
                    }))?;
                }
            }
        }
    }
    Ok(patches)
}

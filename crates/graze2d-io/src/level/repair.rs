//! Repairs hand-drawn polygons that cross themselves, by the non-zero winding rule on an integer
//! grid.

use graze2d::{Part, Shape};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::IntOverlayOptions;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;

use crate::import::Import;
use crate::{Error, Result};

/// Returns a valid polygon unchanged. An invalid one becomes, with a warning, the area that it
/// winds around, or a polyline if it has no area.
pub(crate) fn polygon(ring: Vec<[f32; 2]>, place: &str, import: &mut Import) -> Result<Vec<Part>> {
    let part = Part::polygon(ring.iter().copied());
    let Err(fault) = Shape::new([part.clone()]) else { return Ok(vec![part]) };
    let reach = ring.iter().flatten().fold(1.0, |reach: f32, value| reach.max(value.abs()));
    if !ring.iter().flatten().all(|value| value.abs() <= graze2d::limits::COORDINATE) {
        return Err(Error::new(fault));
    }
    // Every pair of edges may cross, so charge a byte for each pair tested and 1 KiB for each
    // possible crossing.
    import.spend(ring.len(), ring.len())?;
    import.spend(possible_crossings(&ring), 1024)?;

    // The result is valid on a grid, so the grid must be one that `f32` holds exactly.
    let scale = (16_777_216 / (reach.ceil() as u32).next_power_of_two()).min(1024) as f32;
    let snap = |value: f32| (value * scale).round() as i32;
    let contour: Vec<_> = ring.iter().map(|&[x, y]| IntPoint::new(snap(x), snap(y))).collect();
    let areas = contour.simplify(FillRule::NonZero, IntOverlayOptions::default());
    let unsnap = |ring: &Vec<IntPoint<i32>>| -> Vec<[f32; 2]> {
        ring.iter().map(|point| [point.x as f32 / scale, point.y as f32 / scale]).collect()
    };
    let parts = areas.iter().filter_map(|rings| {
        let (outline, holes) = rings.split_first()?;
        Some(holes.iter().map(unsnap).fold(Part::polygon(unsnap(outline)), Part::with_hole))
    });
    let parts: Vec<_> = parts.collect();
    if parts.is_empty() {
        import.warn(format!("{place}: the polygon has no area; it is kept as a line"));
        return Ok(vec![Part::polyline(ring)]);
    }
    import.warn(format!("{place}: the polygon crosses itself; it was repaired"));
    Ok(parts)
}

/// The pairs of edges whose bounding rectangles meet.
fn possible_crossings(ring: &[[f32; 2]]) -> usize {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    let boxes: Vec<_> =
        edges.map(|(a, b)| [0, 1].map(|i| (a[i].min(b[i]), a[i].max(b[i])))).collect();
    let meet = |a: &[(f32, f32); 2], b: &[(f32, f32); 2]| {
        (0..2).all(|i| a[i].0 <= b[i].1 && b[i].0 <= a[i].1)
    };
    boxes.iter().enumerate().map(|(i, a)| boxes[..i].iter().filter(|b| meet(a, b)).count()).sum()
}

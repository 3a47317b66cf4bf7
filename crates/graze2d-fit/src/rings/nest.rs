//! Groups rings into polygons with holes, by a scanline through the top of each hole.

use super::{Ring, Scanline, Segment, edges, orient2d};
use crate::sort::{sort_by, sort_by_key};

/// An outline, then its holes.
pub type Polygon = Vec<Ring>;

/// Gives each hole to the outline that surrounds it. Rings may touch at points, but not cross.
///
/// Rings start at their top left vertex and come in reading order, so that a small change to a
/// sprite is a small change to its file.
pub fn nest(mut rings: Vec<Ring>) -> Vec<Polygon> {
    for ring in &mut rings {
        let first = (0..ring.len()).min_by_key(|&i| (ring[i][1], ring[i][0])).unwrap_or(0);
        ring.rotate_left(first);
    }
    sort_by_key(&mut rings, |ring| (ring[0][1], ring[0][0]));
    let is_hole = |ring: &Ring| edges(ring).map(|[a, b]| orient2d(ring[0], a, b)).sum::<i64>() < 0;
    let mut owners: Vec<Option<usize>> =
        rings.iter().enumerate().map(|(i, ring)| (!is_hole(ring)).then_some(i)).collect();

    let mut tops: Vec<i32> =
        (0..rings.len()).filter(|&i| owners[i].is_none()).map(|i| rings[i][0][1]).collect();
    tops.dedup();
    let sloped: Vec<(Segment, usize)> = (rings.iter().enumerate())
        .flat_map(|(i, ring)| edges(ring).filter(|[a, b]| a[1] != b[1]).map(move |edge| (edge, i)))
        .collect();
    let mut scanline =
        Scanline::new(sloped, |([a, b], _)| [a[1].min(b[1]), a[1].max(b[1])].map(f64::from));
    for top in tops {
        // Just below a hole's top, the nearest ring to its left bounds the same solid region, and
        // so has the same owner.
        let y = f64::from(top) + 0.5;
        let crossing = |&(edge, ring): &(Segment, usize)| {
            let [a, b] = edge.map(|point| point.map(f64::from));
            (a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]), ring)
        };
        let mut crossings: Vec<(f64, usize)> = scanline.advance(y).iter().map(crossing).collect();
        sort_by(&mut crossings, |a, b| a.0.total_cmp(&b.0));
        for &[(_, left), (_, right)] in crossings.as_chunks().0 {
            owners[right] = owners[right].or(owners[left]);
        }
    }

    let mut polygons = vec![Polygon::new(); rings.len()];
    for (i, ring) in rings.into_iter().enumerate() {
        let owner = owners[i].unwrap_or(i);
        let place = if owner == i { 0 } else { polygons[owner].len() };
        polygons[owner].insert(place, ring);
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}

//! Cuts a polygon into convex pieces, by merging the triangles of its Delaunay triangulation.

use graze2d::{Geometry, Part, limits};
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use crate::{Error, Result};

/// Cuts a polygon into convex ones with no holes and at most `max_vertices` each, as rapier, avian
/// and Box2D need. Any other part is its own one piece.
///
/// The pieces cover the polygon and do not overlap. Each has its radius, name, layers and flags,
/// and turns from +x towards +y. Vertices move by at most one part in 2²³ of the largest coordinate,
/// and those on quarter pixels not at all.
///
/// ```
/// use graze2d::Part;
///
/// let ell = Part::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 4.0], [3.0, 4.0], [3.0, 5.0], [0.0, 5.0]]);
/// let pieces = graze2d_io::convex_pieces(&ell.named("leg"), 8)?;
/// assert!(pieces.len() >= 2 && pieces.iter().all(|piece| piece.name() == Some("leg")));
/// # Ok::<(), graze2d_io::Error>(())
/// ```
///
/// # Errors
/// `max_vertices` is under 3, or a coordinate is past the library's limit.
pub fn convex_pieces(part: &Part, max_vertices: usize) -> Result<Vec<Part>> {
    if max_vertices < 3 {
        return Err(Error::new(format!("a piece needs at least 3 vertices, not {max_vertices}")));
    }
    let Geometry::Polygon { outline, holes } = part.geometry() else {
        return Ok(vec![part.clone()]);
    };
    let rings = || [outline].into_iter().chain(holes);
    let values = || rings().flatten().flatten().map(|value| value.abs());
    if !values().all(|value| value <= limits::COORDINATE) {
        return Err(Error::new(format!(
            "a coordinate is not a number up to {}",
            limits::COORDINATE
        )));
    }
    // The pieces are convex on a grid, so the grid must be one that `f32` holds exactly: its step
    // is the spacing of floats at the largest coordinate.
    let reach = values().fold(1e-20, f32::max);
    let step = reach.next_up() - reach;
    let snapped = rings().enumerate().map(|(index, ring)| {
        let snap = |&[x, y]: &[f32; 2]| {
            IntPoint::new((x / step).round() as i32, (y / step).round() as i32)
        };
        let mut ring = Vec::from_iter(ring.iter().map(snap));
        let edges = ring.iter().zip(ring.iter().cycle().skip(1));
        let area: i128 = edges
            .map(|(a, b)| i128::from(a.x) * i128::from(b.y) - i128::from(a.y) * i128::from(b.x))
            .sum();
        if (area > 0) != (index == 0) {
            ring.reverse();
        }
        ring
    });
    let mesh = Vec::from_iter(snapped).triangulate().into_delaunay();
    let pieces = mesh.to_convex_polygons_with_max_vertices(max_vertices, Default::default());
    let piece = |ring: &Vec<IntPoint<i32>>| {
        let outline = ring.iter().map(|at| [at.x as f32 * step, at.y as f32 * step]).collect();
        part.with_geometry(Geometry::Polygon { outline, holes: Vec::new() })
    };
    Ok(pieces.iter().map(piece).collect())
}

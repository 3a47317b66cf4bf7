//! Convex pieces, held to the pixels that their polygon was traced from.

use graze2d::{Geometry, Part, Pose, Shape};
use graze2d_fit::{Mask, Mode, Settings, fit, score};
use graze2d_io::convex_pieces;

use crate::assert_refused;

/// The area of a piece, which must be convex.
fn area(piece: &Part, most: usize) -> f64 {
    let Geometry::Polygon { outline, holes } = piece.geometry() else { panic!("{piece:?}") };
    assert!(holes.is_empty() && (3..=most).contains(&outline.len()), "{piece:?}");
    let at = |index: usize| outline[index % outline.len()].map(f64::from);
    let turn =
        |[a, b, c]: [[f64; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    assert!((0..outline.len()).all(|i| turn([i, i + 1, i + 2].map(at)) > 0.0), "{piece:?}");
    (0..outline.len()).map(|i| turn([0, i, i + 1].map(at)) / 2.0).sum()
}

#[test]
fn pieces_of_exact_outlines_cover_each_pixel_once() {
    for seed in 0..60_u32 {
        let noise = |x: u32, y: u32| {
            (x * 31 + y * 977 + seed * 7919).wrapping_mul(0x9e37_79b1).rotate_left(x + y) % 10
        };
        let mask = Mask::from_fn(17, 13, |x, y| noise(x, y) < 5 + seed % 5).unwrap();
        let (pivot, most) = ([[0.0, 0.0], [8.3, -100.7]][seed as usize % 2], 3 + seed as usize % 7);
        let exact = fit(&mask, &Settings::new(Mode::Exact).with_pivot(pivot)).unwrap();
        let pieces =
            exact.shape().parts().iter().flat_map(|part| convex_pieces(part, most).unwrap());
        let pieces = Shape::new(pieces).unwrap();
        let total: f64 = pieces.parts().iter().map(|piece| area(piece, most)).sum();
        assert!((total - mask.solid_count() as f64).abs() < 1e-2, "seed {seed}: {total}");
        assert_eq!(score(&mask, pieces.parts(), pivot), 1.0, "seed {seed}");
    }
}

#[test]
fn pieces_keep_a_parts_traits_and_holes_of_either_winding() {
    let square = |side: f32| [[-side, -side], [side, -side], [side, side], [-side, side]];
    let part = Part::polygon(square(9.0))
        .with_hole(square(4.0))
        .rounded(1.0)
        .named("rim")
        .with_layers(6)
        .sensor(true);
    let shape = Shape::new(convex_pieces(&part, 8).unwrap()).unwrap();
    for piece in shape.parts() {
        assert_eq!(
            (piece.radius(), piece.name(), piece.layers(), piece.is_sensor()),
            (1.0, Some("rim"), 6, true)
        );
    }
    let holds =
        |x: f32| graze2d::contains(shape.at(Pose::IDENTITY).unwrap(), [x, 0.0]).unwrap().is_some();
    assert_eq!([2.9, 3.1, 9.9, 10.1].map(holds), [false, true, true, false]);

    let circle = Part::circle([1.0, 2.0], 3.0);
    assert_eq!(convex_pieces(&circle, 8).unwrap(), [circle]);
    assert_refused(convex_pieces(&part, 2), &["at least 3"]);
    assert_refused(convex_pieces(&Part::polygon(square(f32::NAN)), 8), &["not a number"]);
}

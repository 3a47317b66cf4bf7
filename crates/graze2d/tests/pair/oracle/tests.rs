//! The oracle must be able to object: these are faults that it has to see.

use super::{Figure, Kind, Obstacles, Outline, Path, Placement, Point, first_deep_time};

fn figure(kind: Kind, parts: &[&[[f32; 2]]], radius: f32) -> Figure {
    Figure::new(
        &parts.iter().map(|points| Outline::new(kind, points.to_vec(), radius)).collect::<Vec<_>>(),
    )
}

#[test]
fn it_finds_a_way_out_into_a_tiny_pocket() {
    // Four discs leave a pocket of radius 0.0012 about (1, 1).
    let discs =
        figure(Kind::Circle, &[&[[0.0, 0.0]], &[[2.0, 0.0]], &[[0.0, 2.0]], &[[2.0, 2.0]]], 1.413);
    let start = Point(0.3, 0.4);
    let obstacles = Obstacles::near(&Figure::point(start), &discs, [Point::ZERO; 2], 2.0);
    assert_eq!(obstacles.free_move(Point::ZERO, 0.919, 1e-5), None);
    let found = obstacles.free_move(Point::ZERO, 0.923, 1e-5).unwrap();
    assert!((start + found - Point(1.0, 1.0)).length() < 0.002);
}

#[test]
fn it_tells_a_seam_from_a_surface() {
    let tiles = figure(Kind::Rect, &[&[[-2.0, 0.0], [0.0, 2.0]], &[[0.0, 0.0], [2.0, 2.0]]], 0.0);
    let obstacles = Obstacles::near(&Figure::point(Point::ZERO), &tiles, [Point::ZERO; 2], 3.0);
    assert_eq!(obstacles.flat_surfaces(Point::ZERO, |_| true), [Point(0.0, -1.0)]);
    assert_eq!(obstacles.flat_surfaces(Point(2.0, 0.0), |_| true).len(), 2);
    assert_eq!(obstacles.free_move(Point(0.0, 1.0), 0.5, 1e-7), None);
}

#[test]
fn it_sees_a_point_pass_through_a_line() {
    let (point, line) = (
        Figure::point(Point(10.0, 0.0)),
        figure(Kind::Polyline, &[&[[0.0, 9.0], [0.0, 11.0]]], 0.0),
    );
    let start = Placement { flip: false, scale: 1.0, heading: Point(1.0, 0.0), at: Point::ZERO };
    let [turning, still] =
        [std::f64::consts::PI, 0.0].map(|turn| Path { start, shift: Point::ZERO, turn });
    let deep = |until| first_deep_time((&point, turning), (&line, still), until, 5e-4);
    assert!(
        deep(0.5).is_none()
            && deep(0.5001).is_some()
            && deep(1.0).is_some_and(|t| (t - 0.5).abs() < 0.001)
    );

    let path = [Point::ZERO, Point(-20.0, 20.0)];
    assert!(Obstacles::near(&point, &line, path, 0.0).separation(&path) < -0.7);
}

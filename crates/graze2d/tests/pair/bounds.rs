//! Bounding rectangles and circles, outlines for drawing, and stretching.

use graze2d::{Circle, Geometry, Part, contains};

use crate::cases::{Model, Random, any_shape, at_rest, ensure, for_cases, for_seeds};
use crate::oracle::{Convex, Figure, Point, hull};

/// How far a figure sticks out of a circle.
fn excess(figure: &Figure, circle: Circle, origin: Point) -> f64 {
    figure.reach_from(Point::of(circle.center) - origin) - f64::from(circle.radius)
}

#[test]
fn posed_bounds_hold_the_shape_tightly() {
    for_cases("overlap", at_rest, |case| {
        let ([figure, _], posed) = (case.figures(0.0), case.a.posed());
        let (bounds, circle) = (posed.bounds().unwrap(), posed.enclosing_circle().unwrap());
        let ((min, rounding_min), (max, rounding_max)) =
            (case.locate(bounds.min), case.locate(bounds.max));
        let slack = 1e-5 * case.a.reach() + rounding_min.max(rounding_max) + 1e-12;
        for (corner, side) in [
            (min, Point(-1.0, 0.0)),
            (min, Point(0.0, -1.0)),
            (max, Point(1.0, 0.0)),
            (max, Point(0.0, 1.0)),
        ] {
            let spare = corner.dot(side) - figure.support(side);
            ensure!(
                (-slack..=2.0 * slack).contains(&spare),
                "{bounds:?} of a has {spare} to spare towards {side:?}"
            );
        }
        let excess = excess(&figure, circle, case.origin());
        ensure!((-2.0 * slack..=slack).contains(&excess), "a sticks out of {circle:?} by {excess}");
        Ok(case.a.angle == 0.0)
    });
}

#[test]
fn circles_hold_the_shape_and_the_enclosing_one_is_the_smallest() {
    for_seeds(
        |_| (),
        |rng, ()| {
            let model = Model::new(any_shape(rng));
            let (shape, parts, epsilon) = (&model.shape, &model.parts, 1e-5 * model.reach + 1e-12);
            ensure!(
                (f64::from(shape.reach()) - model.reach).abs() <= epsilon,
                "a reach of {} for {parts:?}",
                shape.reach()
            );
            let (about_centroid, smallest) =
                (shape.centroid_circle().unwrap(), shape.enclosing_circle().unwrap());
            for circle in [about_centroid, smallest] {
                let excess = excess(&model.figure, circle, Point::ZERO);
                ensure!(excess.abs() <= epsilon, "{parts:?} sticks out of {circle:?} by {excess}");
            }
            // A circle is the smallest when its centre lies among the points that it touches.
            let (center, radius) = (Point::of(smallest.center), f64::from(smallest.radius));
            let touching = model
                .figure
                .discs()
                .filter(|&(p, own)| (p - center).length() + own >= radius - 2.0 * epsilon);
            let among = Convex::new(hull(touching.map(|(p, _)| p).collect()), 0.0)
                .separation_from(&[center]);
            ensure!(
                among <= 0.005 * model.reach + epsilon,
                "{smallest:?} is not the smallest for {parts:?}"
            );

            let is_plain = parts.len() == 1 && parts[0].is_filled() && parts[0].radius == 0.0;
            if is_plain {
                let off = (centroid(&model.figure) - Point::of(about_centroid.center)).length();
                ensure!(
                    off <= epsilon,
                    "{about_centroid:?} is {off} from the centroid of {parts:?}"
                );
            }
            Ok(is_plain)
        },
    );
}

fn centroid(figure: &Figure) -> Point {
    let (mut moment, mut area) = (Point::ZERO, 0.0);
    for piece in figure.pieces() {
        for pair in piece.core[1..].windows(2) {
            let weight = (pair[0] - piece.core[0]).cross(pair[1] - piece.core[0]);
            (moment, area) = (moment + (piece.core[0] + pair[0] + pair[1]) * weight, area + weight);
        }
    }
    moment * (1.0 / (3.0 * area))
}

#[test]
fn a_stretched_shape_is_the_image_of_the_shape_within_the_tolerance() {
    let stretch = |rng: &mut crate::cases::Rng| {
        let model = Model::new(any_shape(rng));
        let [x, y] = [(); 2].map(|()| rng.magnitude(0.2, 5.0) as f32 * rng.pick(&[1.0, -1.0]));
        let scale = [x, rng.pick(&[y, y, x, -x])];
        let tolerance = (model.reach.max(0.01) * rng.magnitude(0.002, 0.05)) as f32;
        let stretched = model.shape.stretched(scale, tolerance);
        (model, scale, tolerance, stretched)
    };
    for_seeds(stretch, |rng, (model, scale, tolerance, stretched)| {
        let about = || format!("{:?} stretched by {scale:?} to {tolerance}", model.parts);
        let shape = stretched.as_ref().map_err(|error| format!("{error}: {}", about()))?;
        let corners: Vec<_> = model.figure.discs().collect();
        let (corner, radius) = rng.pick(&corners);
        let point = corner + rng.within(radius * 1.3 + model.reach * 0.1 + 1e-3);
        let image = Point(point.0 * f64::from(scale[0]), point.1 * f64::from(scale[1]));
        let inside = contains(shape.at([0.0, 0.0]).unwrap(), image.rounded()).unwrap().is_some();
        // Stretching multiplies a gap by at least the smaller factor.
        let gap =
            model.figure.separation_from(point) * f64::from(scale[0].abs().min(scale[1].abs()));
        let margin = f64::from(*tolerance) + 1e-5 * f64::from(shape.reach());
        ensure!(
            gap.abs() <= margin || inside == (gap < 0.0),
            "inside is {inside} at {image:?}, {gap} from {}",
            about()
        );
        Ok(inside)
    });
}

#[test]
fn an_even_stretch_keeps_circles_round_and_parts_named() {
    let shape = graze2d::Shape::new([Part::circle([1.0, 2.0], 3.0)
        .named("eye")
        .with_layers(4)
        .sensor(true)])
    .unwrap();
    let even = shape.stretched([-2.0, 2.0], 0.1).unwrap();
    assert_eq!(
        even.parts(),
        [Part::circle([-2.0, 4.0], 6.0).named("eye").with_layers(4).sensor(true)]
    );
    let belt = graze2d::Shape::new([Part::rect([0.0; 2], [4.0; 2]).conveyor([1.5, 0.5])]).unwrap();
    let belt = belt.stretched([-2.0, 4.0], 0.1).unwrap();
    assert_eq!(belt.parts()[0].conveyor_move(), [-3.0, 2.0].into());
    let oval = shape.stretched([1.0, 2.0], 0.1).unwrap();
    let part = &oval.parts()[0];
    assert!(matches!(part.geometry(), Geometry::Polygon { .. }));
    assert_eq!((part.name(), part.layers(), part.is_sensor()), (Some("eye"), 4, true));
}

#[test]
fn a_drawn_outline_stays_on_its_part() {
    for_cases("overlap", at_rest, |case| {
        let ([figure, _], tolerance) = (case.figures(0.0), case.a.reach().max(0.01) * 0.02);
        let mut lines = Vec::new();
        case.a.posed().outline(tolerance as f32, |part, from, to| {
            lines.push((part, case.locate(from), case.locate(to)))
        });
        let slack = tolerance + case.epsilon() + case.locate(case.a.at).1 * 2.0;
        for &(part, (from, _), (to, _)) in lines.iter().step_by(lines.len() / 4 + 1) {
            let off = figure.part(part).separation_from((from + to) * 0.5);
            ensure!(off <= slack, "a line of part {part} of a is {off} away");
        }
        // A point has no lines.
        let figure = Figure(figure.0.into_iter().filter(|(_, piece)| piece.extent > 0.0).collect());
        for side in [Point(1.0, 0.0), Point(-0.6, 0.8), Point(-0.6, -0.8)] {
            let drawn = lines
                .iter()
                .map(|(_, from, to)| from.0.dot(side).max(to.0.dot(side)))
                .fold(f64::MIN, f64::max);
            ensure!(
                (drawn - figure.support(side)).abs() <= slack,
                "the outline of a ends at {drawn} towards {side:?}"
            );
        }
        Ok(case.a.model.is_sharp())
    });
}

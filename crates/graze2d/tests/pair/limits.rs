//! Bad numbers are errors, and no number within the limits panics or hangs.

use std::f32::consts::PI;

use graze2d::{
    Motion, Part, Pose, Shape, blocking_sweep, contact, contains, distance, limits, overlap, ray,
    sweep,
};

use crate::cases::{Random, Rng, ensure, for_seeds};

const LIMIT: f32 = 16_777_216.0;

fn disc() -> Shape {
    Shape::new([Part::circle([0.0, 0.0], 1.0)]).unwrap()
}

#[test]
fn bad_numbers_are_errors_at_the_call() {
    let shape = disc();
    let here = shape.at([0.0, 0.0]).unwrap();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, LIMIT + 2.0, -LIMIT - 2.0] {
        let (zero, point) = ([0.0, 0.0], [1.0, bad]);
        let parts = [
            Part::circle(point, 1.0),
            Part::circle(zero, bad),
            Part::capsule(zero, point, 1.0),
            Part::rect([-1.0, -1.0], point),
            Part::polyline([zero, point]),
            Part::polygon([zero, [5.0, 0.0], point]),
        ];
        for part in parts {
            assert!(Shape::new([part.clone()]).is_err(), "{part:?}");
        }
        let refused = [
            shape.at(point).is_err(),
            shape.at(Pose::IDENTITY.with_scale(bad)).is_err(),
            Shape::new([Part::rect(zero, [1.0, 1.0])]).unwrap().stretched(point, 1.0).is_err(),
            contains(here, point).is_err(),
            graze2d::winding_number(&[zero, [1.0, 0.0], [1.0, 1.0]], point).is_err(),
            graze2d::winding_number(&[zero, [1.0, 0.0], point], zero).is_err(),
            ray(here, point, zero).is_err(),
            ray(here, zero, point).is_err(),
            sweep(here, point, here, zero).is_err(),
            sweep(here, zero, here, Motion::NONE.turning(bad)).is_err(),
            blocking_sweep(here, zero, here, point).is_err(),
        ];
        assert_eq!(refused, [true; 11], "{bad}");
    }
    for scale in [0.0, -1.0] {
        assert!(shape.at(Pose::IDENTITY.with_scale(scale)).is_err());
    }
    assert!(shape.at(Pose::IDENTITY.with_angle(f32::NAN)).is_err());
    assert!(
        shape.stretched([0.0, 1.0], 0.1).is_err() && shape.stretched([2.0, 1.0], f32::NAN).is_err()
    );
    assert!(here.one_way([0.0, 0.0]).is_err() && here.one_way([f32::NAN, 1.0]).is_err());
}

#[test]
fn the_limits_themselves_are_allowed() {
    assert_eq!((limits::COORDINATE, limits::TURN, limits::EDGES), (LIMIT, 64.0 * PI, 1 << 20));
    let shape = disc();
    let (a, b) = (shape.at([-LIMIT, 0.0]).unwrap(), shape.at([0.0, 0.0]).unwrap());
    assert!(
        sweep(a, Motion::new([LIMIT, 0.0]).turning(64.0 * PI), b, Motion::NONE).unwrap().is_some()
    );
    assert!(sweep(a, Motion::NONE.turning(64.1 * PI), b, Motion::NONE).is_err());
    assert!(shape.at(Pose::IDENTITY.with_scale(LIMIT)).is_ok());

    let zigzag = |edges: usize| {
        Shape::new([Part::polyline((0..=edges).map(|i| [i as f32, (i % 2) as f32]))])
    };
    assert_eq!(zigzag(limits::EDGES).unwrap().edge_count(), limits::EDGES);
    assert!(zigzag(limits::EDGES + 1).is_err());
}

fn extreme(rng: &mut Rng) -> f32 {
    let any = rng.magnitude(1e-30, 1.6e7) as f32;
    rng.pick(&[
        0.0,
        0.0,
        1.0,
        1.0,
        3.0,
        1e-45,
        f32::MIN_POSITIVE,
        1e-20,
        LIMIT,
        LIMIT - 1.0,
        any,
        any,
    ])
}

fn extreme_point(rng: &mut Rng) -> [f32; 2] {
    [(); 2].map(|()| extreme(rng) * rng.pick(&[1.0, -1.0]))
}

fn extreme_shape(rng: &mut Rng) -> Shape {
    loop {
        let parts = (0..rng.u32(1..3)).map(|_| {
            let ([p, q, r, s], radius) = ([(); 4].map(|()| extreme_point(rng)), extreme(rng));
            match rng.u32(..5) {
                0 => Part::circle(p, radius),
                1 => Part::capsule(p, q, radius),
                2 => Part::rect(p, q),
                3 => Part::polyline([p, q, r]),
                _ => Part::polygon([p, q, r, s]).rounded(rng.pick(&[0.0, radius])),
            }
        });
        if let Ok(shape) = Shape::new(parts) {
            return shape;
        }
    }
}

#[test]
fn extreme_numbers_get_finite_answers() {
    for_seeds(
        |rng| [extreme_shape(rng), extreme_shape(rng)],
        |rng, shapes| {
            let [a, b] = shapes.each_ref().map(|shape| {
                let pose =
                    Pose::new(extreme_point(rng)).with_angle(extreme(rng)).with_flip(rng.bool());
                shape.at(pose.with_scale(extreme(rng))).or_else(|_| shape.at(pose)).unwrap()
            });
            let [move_a, move_b] = [(); 2].map(|()| extreme_point(rng));
            let turning =
                Motion::new(move_a).turning(rng.pick(&[0.0, 1e-30, 1e-3, 1.0, -limits::TURN]));
            let statics =
                (overlap(a, b), distance(a, b), contact(a, b), contains(a, move_a), a.bounds());
            let sweeps = (
                sweep(a, turning, b, move_b),
                blocking_sweep(a, move_a, b, move_b),
                ray(a, move_a, move_b),
            );
            let text = format!("{statics:?} {sweeps:?}");
            ensure!(
                !text.contains("NaN") && !text.contains("inf"),
                "{text} for {a:?} {turning:?} {b:?} {move_b:?}"
            );
            Ok(statics.0.is_some())
        },
    );
}

#[test]
fn tiny_polygons_at_a_huge_scale_still_overlap() {
    let notched = [[-2.0, -2.0], [2.0, -2.0], [1.0, 0.0], [2.0, 2.0], [-2.0, 2.0]];
    let tiny = notched.map(|point: [f32; 2]| point.map(|value| value * 1e-33));
    let shape = Shape::new([Part::polygon(tiny)]).unwrap();
    let at = |x: f32| shape.at(Pose::new([x, 10.0 * x.signum()]).with_scale(1e37)).unwrap();
    assert!(graze2d::overlap(at(-1.0), at(35_000.0)).is_some());
    assert!(graze2d::overlap(at(-1.0), at(45_000.0)).is_none());
}

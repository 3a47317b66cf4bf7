//! Long outlines and shapes of many parts, which are searched through their trees, against circles,
//! points, small shapes and each other.

use graze2d::{Part, Pose, Shape, Winding, blocking_sweep, contains, overlap, winding_number};

use crate::cases::{Case, Cast, Random, Rng, Verdict, ensure, for_seeds, large};
use crate::overlap::check_lowest_and_all;
use crate::sweep::{check_straight, check_turning, judge, swept};

fn for_casts(cast: impl Fn(&mut Rng) -> Cast, property: impl Fn(&mut Rng, &mut Case) -> Verdict) {
    for_seeds(cast, |rng, cast| {
        let mut case = cast.case(rng);
        property(rng, &mut case).map_err(|why| format!("{why}\n{}", case.question("sweep")))
    });
}

#[test]
fn they_overlap_what_touches_them() {
    for_casts(Cast::of_large, |_, case| check_lowest_and_all(case));
}

#[test]
fn a_straight_sweep_at_them_never_tunnels() {
    for_casts(Cast::of_large, |rng, case| {
        case.set_moving(rng);
        judge(swept(case), |hit| check_straight(case, hit))
    });
}

#[test]
fn a_bullet_never_tunnels_into_what_turns() {
    for_casts(Cast::of_bullet, |rng, case| {
        case.set_turning(rng);
        judge(swept(case), |hit| check_turning(case, hit))
    });
}

/// Trees of four levels and more are too much for the oracle, but not for the winding number.
#[test]
fn the_inside_of_a_very_long_outline_is_where_it_winds() {
    let square = Shape::new([Part::rect([0.0; 2], [1e-3; 2])]).unwrap();
    let polygon = |rng: &mut Rng| {
        let edges = rng.magnitude(40.0, 6000.0) as u32;
        let rings = if rng.bool() { large::spiral(rng, edges) } else { large::sieve(rng, edges) };
        let rings: Vec<Vec<_>> = rings
            .iter()
            .map(|ring| ring.iter().map(|&p| (p * 100.0).rounded()).collect())
            .collect();
        let outline = Part::polygon(rings[0].clone());
        let part = rings[1..].iter().fold(outline, |part, hole| part.with_hole(hole.clone()));
        (Shape::new([part]).unwrap(), rings)
    };
    for_seeds(polygon, |rng, (shape, rings)| {
        // Level with a vertex, or anywhere.
        let (ring, [x, y]) = (rng.usize(..rings.len()), rng.within(120.0).rounded());
        let level = rng.pick(&rings[ring])[1];
        let point = [x, rng.pick(&[level, y])];
        let is_inside = |point: [f32; 2]| {
            let winds = |ring: &&Vec<_>| winding_number(ring, point) != Ok(Winding::Turns(0));
            rings.iter().filter(winds).count() == 1
        };
        let want = is_inside(point);
        let around = [[-0.01, -0.01], [0.01, -0.01], [0.01, 0.01], [-0.01, 0.01]];
        if around.iter().any(|by| is_inside([point[0] + by[0], point[1] + by[1]]) != want) {
            return Ok(want);
        }
        let (polygon, speck) = (shape.at(Pose::IDENTITY).unwrap(), square.at(point).unwrap());
        let got = [
            contains(polygon, point).unwrap().is_some(),
            overlap(speck, polygon).is_some(),
            // This one asks of shapes that have shed their skins.
            blocking_sweep(speck, [1e-4, 0.0], polygon, [0.0; 2]).unwrap().is_some(),
        ];
        ensure!(got == [want; 3], "{got:?} at {point:?}");
        Ok(want)
    });
}

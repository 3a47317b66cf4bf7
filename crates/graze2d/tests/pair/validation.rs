//! Which rings make a polygon, and what the errors say.

use graze2d::{Part, Shape, contains, overlap};

use crate::cases::{Random, ensure, for_seeds, grid, part};
use crate::oracle::{Point, whole};

#[test]
fn rings_are_accepted_exactly_when_they_make_a_polygon() {
    for_seeds(
        |rng| (rng.i64(2..=3), rng.pick(&[0, 0, 1, 1, 2, 3])),
        |rng, &(range, holes)| {
            let count = rng.u32(3..8);
            let frame = vec![[-range, -range], [range, -range], [range, range], [-range, range]];
            let mut rings = vec![if holes > 0 && !rng.one_in(3) {
                frame
            } else {
                grid::points(rng, count, range)
            }];
            for _ in 0..holes {
                let (center, count) = (grid::point(rng, range - 1), rng.u32(3..5));
                let spread = rng.pick(&[1, 1, 2]);
                rings.push(
                    grid::points(rng, count, spread)
                        .iter()
                        .map(|p| [p[0] + center[0], p[1] + center[1]])
                        .collect(),
                );
            }
            let outline = grid::polygon(rng, &rings, 0);
            let (got, want) = (Shape::new([part(&outline)]), whole::is_polygon(&rings));
            ensure!(got.is_ok() == want, "{:?} for {:?}", got.as_ref().err(), outline.points);
            if let Ok(shape) = got {
                let (truth, point) =
                    (whole::Part::new(&outline, |p: Point| p), grid::point(rng, range));
                let inside =
                    contains(shape.at([0.0, 0.0]).unwrap(), grid::floats(point)).unwrap().is_some();
                ensure!(
                    inside == truth.is_near(point, 0),
                    "inside is {inside} at {point:?} in {:?}",
                    outline.points
                );
            }
            Ok(want)
        },
    );
}

const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]];

#[test]
fn errors_name_the_part_the_place_and_the_cause() {
    let bad = [
        (Part::polygon([[0.0, 0.0], [14.0, 26.0], [14.0, 0.0], [0.0, 26.0]]), ["cross", "7", "13"]),
        (Part::polygon([[5.0, 6.0], [7.0, 8.0], [9.0, 10.0]]), ["area", "5", "6"]),
        (
            Part::polygon(SQUARE).with_hole([[21.0, 37.0], [22.0, 37.0], [21.0, 38.0]]),
            ["hole", "21", "37"],
        ),
        (Part::circle([21.0, 37.0], -2.5), ["radius", "21", "37"]),
        (Part::polygon(SQUARE).rounded(-2.5), ["radius", "negative", "0"]),
    ];
    for (part, words) in bad {
        let message = Shape::new([Part::circle([0.0, 0.0], 1.0), part]).unwrap_err().to_string();
        assert!(
            ["part 1"].iter().chain(&words).all(|word| message.contains(word)),
            "{message} lacks one of {words:?}"
        );
    }
}

#[test]
fn untidy_rings_and_rings_that_touch_are_accepted() {
    let untidy =
        [[0.0, 0.0], [0.0, 0.0], [0.0, 8.0], [4.0, 8.0], [8.0, 8.0], [8.0, 0.0], [0.0, 0.0]];
    let touching = Part::polygon(untidy)
        .with_hole([[0.0, 4.0], [4.0, 4.0], [2.0, 2.0]])
        .with_hole([[4.0, 4.0], [8.0, 8.0], [6.0, 4.0]]);
    let shape = Shape::new([touching]).unwrap();
    let inside =
        |point: [f32; 2]| contains(shape.at([0.0, 0.0]).unwrap(), point).unwrap().is_some();
    assert_eq!(
        [[2.0, 3.0], [4.0, 4.0], [6.0, 5.0], [2.0, 6.0]].map(inside),
        [false, true, false, true]
    );
}

#[test]
fn a_shape_with_no_parts_is_valid_and_hits_nothing() {
    let (nothing, square) = (Shape::new([]).unwrap(), Shape::new([Part::polygon(SQUARE)]).unwrap());
    let (a, b) = (nothing.at([4.0, 4.0]).unwrap(), square.at([0.0, 0.0]).unwrap());
    for (a, b) in [(a, b), (b, a), (a, a)] {
        assert_eq!(
            (overlap(a, b), graze2d::distance(a, b), graze2d::contact(a, b)),
            (None, None, None)
        );
        assert_eq!(
            graze2d::sweep(a, graze2d::Motion::new([1.0, 0.0]).turning(1.0), b, [0.0, 0.0]),
            Ok(None)
        );
        assert_eq!(graze2d::blocking_sweep(a, [1.0, 0.0], b, [0.0, 0.0]), Ok(None));
    }
    assert_eq!(
        (contains(a, [4.0, 4.0]), graze2d::ray(a, [0.0, 0.0], [8.0, 8.0])),
        (Ok(None), Ok(None))
    );
    assert_eq!((nothing.bounds(), nothing.enclosing_circle(), a.bounds()), (None, None, None));
}

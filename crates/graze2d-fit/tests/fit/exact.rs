use graze2d_fit::{Mode, Settings, fit};

use crate::{
    masks::{self, Dice, drawn},
    oracle::{check_overlaps, checked_fit, points, topology},
};

const EXACT: Settings = Settings::new(Mode::Exact);

#[test]
fn outlines_are_the_pixels() {
    let dice = &mut Dice(1);
    for _ in 0..150 {
        assert_eq!(checked_fit(&masks::any(16, dice), &EXACT).score(), 1.0);
    }
    // Rows of more than one machine word.
    for width in [63, 64, 65, 128, 129] {
        assert_eq!(checked_fit(&masks::noise(width, 4, 70, dice), &EXACT).score(), 1.0);
    }
}

#[test]
fn outlines_overlap_just_when_their_pixels_do() {
    let dice = &mut Dice(2);
    let mut touches = 0;
    for _ in 0..300 {
        let (a, b) = (masks::any(40, dice), masks::any(12, dice));
        let (fit_a, fit_b) = (fit(&a, &EXACT).unwrap(), fit(&b, &EXACT).unwrap());
        touches += check_overlaps((&a, &fit_a), (&b, &fit_b), 12, dice);
    }
    assert!(touches > 1000, "only {touches} contacts were tried");
}

#[test]
fn an_island_in_a_hole_is_a_part_of_its_own() {
    let rings = masks::painted(11, 11, |x, y| (x - 5.5).abs().max((y - 5.5).abs()) % 2.0 == 1.0);
    assert_eq!(topology(&checked_fit(&rings, &EXACT)), (3, 3));
}

#[test]
fn pixels_that_meet_at_a_corner_make_rings_that_touch() {
    assert_eq!(topology(&checked_fit(&drawn(&["#.", ".#"]), &EXACT)), (2, 0));
    assert_eq!(topology(&checked_fit(&drawn(&[".##", "#.#", "###"]), &EXACT)), (1, 1));
    assert_eq!(topology(&checked_fit(&drawn(&["####", "#.##", "##.#", "####"]), &EXACT)), (1, 2));
}

#[test]
fn vertices_start_at_the_top_left_and_are_relative_to_the_pivot() {
    let mask = drawn(&["....", ".##.", "...."]);
    let corners = |settings| {
        points(&fit(&mask, &settings).unwrap()).iter().map(|p| [p[0], p[1]]).collect::<Vec<_>>()
    };
    assert_eq!(corners(EXACT), [[-1.0, -0.5], [1.0, -0.5], [1.0, 0.5], [-1.0, 0.5]]);
    assert_eq!(
        corners(EXACT.with_pivot([1.1, 2.3])),
        [[-0.1, -1.3], [1.9, -1.3], [1.9, -0.3], [-0.1, -0.3]]
    );
}

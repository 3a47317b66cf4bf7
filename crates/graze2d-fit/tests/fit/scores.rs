use graze2d::Part;
use graze2d_fit::{Mask, score};

use crate::{
    masks::{self, Dice},
    oracle,
};

fn any_part(dice: &mut Dice) -> Part {
    let [a, b, c] = [(); 3].map(|()| [dice.between(-12, 12), dice.between(-12, 12) + 0.013]);
    let radius = dice.between(0, 5) + 0.017;
    let square = |half: f32| {
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
            .map(|[x, y]| [a[0] + x * half, a[1] + y * half])
    };
    let sharp = match dice.below(6) {
        0 => return Part::circle(a, radius),
        1 => return Part::capsule(a, b, radius),
        2 => Part::rect(a, [a[0] + 3.3, a[1] + 7.1]),
        3 => Part::polygon([a, [a[0] + 9.0, a[1] + 1.0], [b[0], a[1] + 5.0 + radius]]),
        4 => Part::polygon(square(8.0)).with_hole(square(5.0)),
        _ => Part::polyline([a, b, c]),
    };
    if dice.below(2) == 0 { sharp.rounded(radius) } else { sharp }
}

#[test]
fn every_kind_of_part_scores_as_sampling_does() {
    let dice = &mut Dice(8);
    for _ in 0..150 {
        let mask = masks::any(24, dice);
        let parts: Vec<Part> = (0..1 + dice.below(4)).map(|_| any_part(dice)).collect();
        let pivot = [dice.between(0, 20), dice.between(0, 20)];
        assert_eq!(score(&mask, &parts, pivot), oracle::score(&mask, &parts, pivot), "{parts:?}");
    }
}

#[test]
fn nothing_matches_only_nothing() {
    let [clear, solid] = [false, true].map(|solid| Mask::from_fn(4, 4, |_, _| solid).unwrap());
    assert_eq!(score(&clear, &[], [0.0, 0.0]), 1.0);
    assert_eq!(score(&solid, &[], [0.0, 0.0]), 0.0);
    assert_eq!(score(&clear, &[Part::circle([0.0, 0.0], 2.0)], [0.0, 0.0]), 0.0);
}

#[test]
fn huge_and_broken_parts_are_scored_at_once() {
    let mask = Mask::from_fn(4, 4, |_, _| true).unwrap();
    let huge = score(&mask, &[Part::circle([0.0, 0.0], 1.6e7)], [0.0, 0.0]);
    assert!((huge * std::f64::consts::PI * 1.6e7 * 1.6e7 / 16.0 - 1.0).abs() < 1e-3, "{huge}");
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        assert_eq!(score(&mask, &[Part::circle([0.0, bad], 2.0)], [0.0, 0.0]), 0.0);
        assert_eq!(score(&mask, &[Part::rect([0.0, 0.0], [4.0, 4.0])], [bad, 0.0]), 0.0);
    }
}

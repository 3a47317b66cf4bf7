use graze2d::Part;
use graze2d_fit::{Mask, score, worst_distance};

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
fn the_worst_distance_of_every_kind_of_part_is_that_of_sampling() {
    let dice = &mut Dice(12);
    for _ in 0..60 {
        let mask = masks::any(16, dice);
        let part = |_| any_part(dice).rounded(0.6).with_layers(0);
        let parts: Vec<Part> = (0..2).map(part).collect();
        let pivot = [dice.between(0, 16), dice.between(0, 16)];
        let (found, sampled) =
            (worst_distance(&mask, &parts, pivot), oracle::sampled_distance(&mask, &parts, pivot));
        assert!((found - sampled).abs() < 0.4, "{found} is not {sampled}: {parts:?}");
    }
}

#[test]
fn the_worst_distance_sees_lines_and_filled_holes_but_not_specks() {
    let near = |mask: &Mask, parts: &[Part], expected: f64| {
        let found = worst_distance(mask, parts, [0.0, 0.0]);
        assert!(
            found == expected || (expected - 0.05..expected + 1e-4).contains(&found),
            "{found}"
        );
    };
    let block = [Part::rect([0.0, 0.0], [9.0, 9.0])];
    let with = |more: fn(u32, u32) -> bool| Mask::from_fn(30, 9, |x, y| (x < 9) != more(x, y));
    near(&with(|_, _| false).unwrap(), &block, 0.0);
    near(&with(|x, y| x / 3 == 1 && y / 3 == 1).unwrap(), &block, 1.5);
    near(&with(|x, y| x == 20 + y && y < 4).unwrap(), &block, 0.0);
    near(&with(|x, y| x == 20 + y && y < 5).unwrap(), &block, 16.0);
    let spur = [block[0].clone(), Part::polyline([[4.0, 4.0], [4.0, -7.0]])];
    near(&with(|_, _| false).unwrap(), &spur, 7.0);
    near(&with(|_, _| false).unwrap(), &[], f64::INFINITY);
    near(&with(|_, _| false).unwrap(), &[Part::circle([0.0, f32::NAN], 1.0)], f64::INFINITY);
    near(&with(|x, _| x < 9).unwrap(), &block, f64::INFINITY);
    near(&with(|x, _| x < 9).unwrap(), &[], 0.0);
    let huge =
        worst_distance(&with(|_, _| false).unwrap(), &[Part::circle([0.0, 0.0], 1.6e7)], [0.0; 2]);
    assert!((huge / 1.6e7 - 1.0).abs() < 2e-3, "{huge}");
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

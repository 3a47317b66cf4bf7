use graze2d::Part;
use graze2d_fit::{Bound, Error, Mask, Mode, Settings, Symmetry, fit};

use crate::{
    masks::{self, Dice, in_disc, painted},
    oracle::{checked_fit, holds, points, topology},
};

const BOUNDS: [Bound; 3] = [Bound::Free, Bound::Cover, Bound::Inside];

/// `GRAZE_FIT_CASES` makes the run longer.
fn check_random_fits(seed: u64, mode: impl Fn(&mut Dice) -> Mode) {
    let cases = std::env::var("GRAZE_FIT_CASES").map_or(24, |cases| cases.parse().unwrap());
    for case in 0..cases {
        let dice = &mut Dice(seed << 32 | case as u64);
        let mask = masks::any(24, dice);
        let mut settings = Settings::new(mode(dice)).with_bound(BOUNDS[case % 3]);
        if dice.below(3) == 0 {
            settings = settings.with_pivot([dice.between(-40, 40), dice.between(-40, 40)]);
        }
        for value in points(&checked_fit(&mask, &settings)).as_flattened() {
            let decimals = value.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
            assert!(decimals <= 2, "{value} is not short: case {case}");
        }
    }
}

#[test]
fn vertex_budgets_keep_every_promise() {
    check_random_fits(1, |dice| Mode::Vertices(3 + dice.below(7) * dice.below(7)));
}

#[test]
fn circle_budgets_keep_every_promise() {
    check_random_fits(2, |dice| Mode::Circles(1 + dice.below(5) * dice.below(5)));
}

#[test]
fn capsule_budgets_keep_every_promise() {
    check_random_fits(7, |dice| Mode::Capsules(1 + dice.below(4) * dice.below(4)));
}

#[test]
fn drawn_limbs_are_found_again() {
    let limbs = [
        Part::capsule([12.0, 12.0], [60.0, 30.0], 8.0),
        Part::capsule([60.0, 30.0], [44.0, 70.0], 5.0),
    ];
    let mask = painted(80, 80, |x, y| limbs.iter().any(|limb| holds(limb, [x.into(), y.into()])));
    let settings = Settings::new(Mode::Capsules(2)).with_pivot([0.0, 0.0]);
    let found = points(&checked_fit(&mask, &settings));
    assert_eq!(found.len(), 4);
    // The thin limb's inner end is hidden in the thick one.
    for end in [[12.0, 12.0, 8.0], [60.0, 30.0, 8.0], [44.0, 70.0, 5.0]] {
        let is_near = |at: &[f32; 3]| (0..3).all(|i| (at[i] - end[i]).abs() < 0.7);
        assert!(found.iter().any(is_near), "{end:?} is not among {found:?}");
    }
}

#[test]
fn one_capsule_lies_across_a_mirror_line() {
    for [a, b] in [[[10.0, 40.0], [70.0, 40.0]], [[40.0, 10.0], [40.0, 70.0]]] {
        let laser = Part::capsule(a, b, 7.0);
        let mask = painted(80, 80, |x, y| holds(&laser, [x.into(), y.into()]));
        assert!(checked_fit(&mask, &Settings::new(Mode::Capsules(1))).score() > 0.98);
    }
}

#[test]
fn matches_keep_every_promise() {
    check_random_fits(3, |dice| Mode::Match([0.3, 0.8, 0.9, 0.95, 0.99][dice.below(5) as usize]));
}

#[test]
fn the_hull_is_convex_covers_and_uses_only_pixel_corners() {
    let dice = &mut Dice(4);
    for _ in 0..60 {
        let mask = masks::any(20, dice);
        let settings = Settings::new(Mode::Hull).with_bound(Bound::Cover).with_pivot([0.0, 0.0]);
        let ring = points(&checked_fit(&mask, &settings));
        for i in 0..ring.len() {
            let [a, b, c] = [0, 1, 2].map(|step| ring[(i + step) % ring.len()]);
            assert!((b[0] - a[0]) * (c[1] - b[1]) > (b[1] - a[1]) * (c[0] - b[0]));
            let beside =
                |i: i32| mask.is_solid((a[0] as i32 - i % 2) as u32, (a[1] as i32 - i / 2) as u32);
            assert!((0..4).any(beside));
        }
    }
}

#[test]
fn drawn_circles_are_found_again() {
    let discs = [[20.0, 22.0, 18.0], [46.0, 30.0, 12.0], [52.0, 7.0, 5.0]];
    let mask = painted(60, 44, |x, y| discs.iter().any(|&disc| in_disc(x, y, disc)));
    for (bound, within) in [(Bound::Free, 0.4), (Bound::Cover, 1.0), (Bound::Inside, 1.0)] {
        let settings = Settings::new(Mode::Circles(3)).with_bound(bound).with_pivot([0.0, 0.0]);
        let found = points(&checked_fit(&mask, &settings));
        let errors =
            found.as_flattened().iter().zip(discs.as_flattened()).map(|(a, b)| (a - b).abs());
        assert!(found.len() == 3 && errors.fold(0.0, f32::max) < within, "{bound:?} {found:?}");
    }
}

#[test]
fn a_match_takes_no_more_vertices_than_the_shape_has() {
    let triangle = painted(80, 60, |x, y| y < 58.0 && y > 2.5 * (26.0 - x) && y > 1.3 * (x - 25.0));
    let ell = painted(40, 50, |x, y| x < 12.0 || y > 40.0);
    assert_eq!(checked_fit(&triangle, &Settings::default()).vertex_count(), 3);
    assert_eq!(checked_fit(&ell, &Settings::default()).vertex_count(), 6);
}

#[test]
fn a_disc_gets_the_best_regular_polygon() {
    // The best pentagon matches a disc at 0.893, the best hexagon at 0.928 and the best octagon at 0.961.
    let disc = painted(80, 80, |x, y| in_disc(x, y, [40.0, 40.0, 39.0]));
    assert_eq!(checked_fit(&disc, &Settings::new(Mode::Match(0.91))).vertex_count(), 6);
    assert!(checked_fit(&disc, &Settings::new(Mode::Vertices(8))).score() > 0.955);
}

#[test]
fn holes_and_islands_stay_when_the_budget_allows() {
    let mask = painted(70, 44, |x, y| {
        in_disc(x, y, [22.0, 22.0, 21.0]) && !in_disc(x, y, [20.0, 19.0, 9.0])
            || in_disc(x, y, [60.0, 10.0, 7.0])
    });
    for bound in BOUNDS {
        let fitted = checked_fit(&mask, &Settings::new(Mode::Vertices(24)).with_bound(bound));
        assert_eq!(topology(&fitted), (2, 1), "{bound:?}");
    }
    assert_eq!(topology(&checked_fit(&mask, &Settings::default())), (2, 1));
}

#[test]
fn a_thin_line_keeps_an_area_along_its_length() {
    let line = Mask::from_fn(40, 40, |x, y| x == y).unwrap();
    for bound in [Bound::Free, Bound::Cover] {
        let settings = Settings::new(Mode::Vertices(4)).with_bound(bound).with_pivot([0.0, 0.0]);
        let fitted = checked_fit(&line, &settings);
        assert!(fitted.score() >= 0.49, "{}", fitted.score());
        assert!(
            (1..39).all(|i| holds(&fitted.shape().parts()[0], [f64::from(i) + 0.5; 2])),
            "{fitted:?}"
        );
    }
}

#[test]
fn a_budget_that_allows_the_exact_outline_gets_it() {
    let mask = masks::blobs(30, 30, &mut Dice(5));
    let exact = fit(&mask, &Settings::new(Mode::Exact)).unwrap();
    let enough = exact.vertex_count() as u32;
    for mode in [Mode::Vertices(enough), Mode::Vertices(u32::MAX), Mode::Match(1.0)] {
        assert_eq!(fit(&mask, &Settings::new(mode)).unwrap(), exact);
    }
}

/// The same value must come out on every platform. It may change when the search does.
#[test]
fn fits_are_the_same_everywhere() {
    let mask = masks::mirrored(&masks::blobs(31, 26, &mut Dice(6)), [true, false]);
    let mut hash = 0u32;
    for mode in [Mode::default(), Mode::Vertices(11), Mode::Circles(5), Mode::Capsules(3)] {
        for (bound, symmetry) in
            BOUNDS.into_iter().zip([Symmetry::Off, Symmetry::Auto, Symmetry::Off])
        {
            let settings = Settings::new(mode).with_bound(bound).with_symmetry(symmetry);
            for value in points(&fit(&mask, &settings).unwrap()).as_flattened() {
                hash = (hash.rotate_left(5) ^ value.to_bits()).wrapping_mul(0x9e37_79b1);
            }
        }
    }
    assert_eq!(hash, 3_521_323_269);
}

#[test]
fn bad_settings_are_errors_that_name_the_cause() {
    let mask = painted(4, 4, |_, _| true);
    let cases = [
        (Settings::new(Mode::Match(0.0)), "above 0"),
        (Settings::new(Mode::Match(95.0)), "at most 1, not 95"),
        (Settings::new(Mode::Match(f32::NAN)), "not NaN"),
        (Settings::new(Mode::Vertices(2)), "at least 3 vertices"),
        (Settings::new(Mode::Circles(0)), "circles"),
        (Settings::new(Mode::Hull).with_bound(Bound::Inside), "cannot stay inside"),
        (Settings::default().with_alpha(0), "alpha"),
        (Settings::default().with_pivot([0.0, f32::NAN]), "pivot"),
        (Settings::default().with_pivot([-1e9, 0.0]), "pivot"),
    ];
    for (settings, cause) in cases {
        let error: Error = fit(&mask, &settings).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

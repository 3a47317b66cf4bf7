use graze2d_fit::{Bound, Error, MAX_SIDE, Mask, Mode, Settings, fit};

use crate::{
    masks::{self, Dice},
    oracle::{checked_fit, fit_within_budget},
};

const MODES: [Mode; 6] = [
    Mode::Match(0.95),
    Mode::Exact,
    Mode::Vertices(3),
    Mode::Circles(2),
    Mode::Capsules(2),
    Mode::Hull,
];

#[test]
fn nothing_solid_gives_no_parts() {
    for (width, height) in [(0, 0), (0, 3), (5, 5)] {
        for mode in MODES {
            let mask = Mask::from_fn(width, height, |_, _| false).unwrap();
            let fitted = fit(&mask, &Settings::new(mode)).unwrap();
            assert_eq!((fitted.shape().parts().len(), fitted.score()), (0, 1.0));
        }
    }
}

#[test]
fn one_pixel_fits_in_every_mode() {
    let dot = Mask::from_fn(1, 1, |_, _| true).unwrap();
    for mode in MODES {
        for bound in [Bound::Free, Bound::Cover, Bound::Inside] {
            let settings = Settings::new(mode).with_bound(bound);
            assert!(settings.check().is_err() || checked_fit(&dot, &settings).score() > 0.4);
        }
    }
}

#[test]
fn the_widest_image_fits_with_the_furthest_pivot() {
    let strip = Mask::from_fn(MAX_SIDE, 3, |x, y| y == 1 || x % 1000 < 300).unwrap();
    for mode in MODES {
        fit_within_budget(&strip, &Settings::new(mode).with_pivot([-32_767.3, 0.1]));
    }
}

#[test]
fn huge_budgets_end() {
    let mask = masks::noise(40, 40, 50, &mut Dice(9));
    assert!(fit_within_budget(&mask, &Settings::new(Mode::Circles(u32::MAX))).score() > 0.9);
    assert!(fit_within_budget(&mask, &Settings::new(Mode::Vertices(1000))).score() > 0.9);
}

#[test]
fn an_outline_past_the_edge_limit_is_an_error_but_a_budget_still_fits() {
    let board = Mask::from_fn(800, 800, |x, y| (x + y) % 2 == 0).unwrap();
    for mode in [Mode::Exact, Mode::default()] {
        let error = fit(&board, &Settings::new(mode)).unwrap_err();
        assert!(matches!(error, Error::TooDetailed { vertices: 1_280_000, .. }), "{error}");
    }
    assert!(fit_within_budget(&board, &Settings::new(Mode::Vertices(4))).score() >= 0.5);
}

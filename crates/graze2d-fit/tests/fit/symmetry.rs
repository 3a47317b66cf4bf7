use graze2d_fit::{Bound, Fit, Mask, Mode, Settings, Symmetry};

use crate::{
    masks::{self, Dice, in_disc, painted},
    oracle::{checked_fit, fit_within_budget, points},
};

/// Whether the fit is its own mirror image through the pivot, along an axis.
fn is_symmetric(fitted: &Fit, axis: usize) -> bool {
    let points = points(fitted);
    points.iter().all(|&(mut point)| {
        point[axis] = -point[axis];
        points.contains(&point)
    })
}

fn ship(x: f32, y: f32) -> bool {
    in_disc(x.abs(), y, [0.0, 14.0, 11.0]) || in_disc(x.abs(), y, [12.0, 24.0, 7.0])
}

#[test]
fn symmetric_sprites_get_symmetric_colliders() {
    check_symmetry(&[Mode::Match(0.9), Mode::Vertices(13), Mode::Circles(5)], &mut Dice(7));
}

#[test]
fn symmetric_sprites_get_symmetric_capsules() {
    check_symmetry(&[Mode::Capsules(4)], &mut Dice(7));
}

fn check_symmetry(modes: &[Mode], dice: &mut Dice) {
    for axes in [[true, false], [false, true], [true, true]] {
        for &mode in modes {
            for bound in [Bound::Free, Bound::Cover, Bound::Inside] {
                let blobs = masks::blobs(20 + dice.below(8), 20 + dice.below(8), dice);
                let mask = masks::mirrored(&blobs, axes);
                let fitted = fit_within_budget(&mask, &Settings::new(mode).with_bound(bound));
                let kept = (0..2).all(|axis| !axes[axis] || is_symmetric(&fitted, axis));
                assert!(kept, "{axes:?} {mode:?} {bound:?} {:?}", fitted.shape().parts());
            }
        }
    }
}

#[test]
fn the_mirror_line_is_the_arts_own_and_forgives_a_stray_edge_pixel() {
    let mask = painted(60, 34, |x, y| ship(x - 22.5, y) || (x, y) == (24.5, 2.5));
    for bound in [Bound::Free, Bound::Cover] {
        let settings = Settings::new(Mode::Vertices(12)).with_bound(bound).with_pivot([22.5, 0.0]);
        assert!(is_symmetric(&checked_fit(&mask, &settings), 0));
    }
}

#[test]
fn a_small_feature_on_one_side_is_not_mirrored() {
    let antenna = |x: f32, y: f32| y == 10.5 && (30.0..36.0).contains(&x);
    let mask = painted(40, 34, |x, y| ship(x - 20.0, y) || antenna(x, y));
    let settings = Settings::new(Mode::Vertices(20)).with_bound(Bound::Cover);
    assert_eq!(
        checked_fit(&mask, &settings),
        checked_fit(&mask, &settings.with_symmetry(Symmetry::Off))
    );
}

#[test]
fn symmetry_can_be_switched_off() {
    let mask = painted(40, 12, |x, y| in_disc((x - 20.0).abs(), y, [14.0, 6.0, 6.0]));
    let one = Settings::new(Mode::Circles(1));
    assert!(is_symmetric(&checked_fit(&mask, &one), 0));
    assert!(checked_fit(&mask, &one.with_symmetry(Symmetry::Off)).score() > 0.45);
}

#[test]
fn symmetry_gives_way_when_no_collider_could_have_it() {
    let corners = Mask::from_fn(12, 12, |x, y| x / 4 != 1 && y / 4 != 1).unwrap();
    for mode in [Mode::Vertices(3), Mode::Circles(1)] {
        checked_fit(&corners, &Settings::new(mode).with_bound(Bound::Inside));
    }
}

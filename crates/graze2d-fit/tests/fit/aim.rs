//! The default fit loses and adds nothing that a player would aim at.

use graze2d_fit::{Bound, Mask, Mode, Settings, fit, worst_distance};

use crate::{
    douglas_peucker,
    folder::quantile,
    masks::{self, Dice, in_disc, painted},
    oracle::{holds, topology},
    reach::{Judge, rings, to_segment},
};

fn assert_kept(mask: &Mask, settings: &Settings) -> graze2d_fit::Fit {
    let fitted = fit(mask, settings).unwrap();
    let judge = Judge::new(mask);
    assert_eq!(judge.fault(&rings(&fitted)), None, "{mask:?} {settings:?}");
    let worst = worst_distance(mask, fitted.shape().parts(), fitted.pivot());
    assert!(worst <= judge.bound, "{worst} for {mask:?}");
    fitted
}

/// A body with antennae, orbs and notches, each too small for the match to notice.
fn creature(side: i32, dice: &mut Dice) -> Mask {
    let (middle, size) = (side as f32 / 2.0, side as f32);
    let anywhere = |dice: &mut Dice| [(); 2].map(|()| dice.between(0, side));
    let mut some = |most| Vec::from_iter((0..dice.below(most)).map(|_| anywhere(dice)));
    let (tips, orbs, notches) = (some(4), some(4), some(4));
    let mask = painted(side as u32, side as u32, |x, y| {
        let is_on = |tip: &[f32; 2]| {
            let [point, from, to] = [[x, y], [middle; 2], *tip].map(|p| p.map(f64::from));
            to_segment(point, [from, to]) < 0.6
        };
        let is_in = |&[cx, cy]: &[f32; 2], share: f32| in_disc(x, y, [cx, cy, 1.3 + share * size]);
        (is_in(&[middle; 2], 0.33) && !notches.iter().any(|at| is_in(at, 0.03)))
            || tips.iter().any(is_on)
            || orbs.iter().any(|at| is_in(at, 0.003))
    });
    masks::mirrored(&mask, [dice.below(3) == 0, false])
}

#[test]
fn random_sprites_keep_the_distance_under_every_bound() {
    for case in 0..std::env::var("GRAZE_FIT_CASES").map_or(24, |cases| cases.parse().unwrap()) {
        let dice = &mut Dice(12 << 32 | case as u64);
        let side = 30 + dice.below(200) as i32;
        let mask = if case % 4 == 0 { masks::any(50, dice) } else { creature(side, dice) };
        let bound = [Bound::Free, Bound::Free, Bound::Free, Bound::Cover, Bound::Inside][case % 5];
        let pivot = [dice.between(-40, 40), dice.between(-40, 40)];
        assert_kept(&mask, &Settings::default().with_bound(bound).with_pivot(pivot));
    }
}

#[test]
fn a_hair_on_a_large_sprite_is_kept_in_few_vertices() {
    let mask = painted(2600, 300, |x, y| in_disc(x, y, [150.0, 150.0, 140.0]) || y as u32 == 101);
    assert!(assert_kept(&mask, &Settings::default()).vertex_count() < 20);
}

#[test]
fn a_barrel_and_an_island_are_hit_and_a_doorway_and_a_speck_are_not() {
    let mask = Mask::from_fn(140, 100, |x, y| {
        let wall = x < 100 && !((40..50).contains(&x) && y > 85);
        wall || (30..33).contains(&y) || (x / 3, y / 3) == (42, 25) || (x / 2, y / 2) == (65, 45)
    });
    let fitted = assert_kept(&mask.unwrap(), &Settings::default().with_pivot([0.0, 0.0]));
    let is_hit = |point| fitted.shape().parts().iter().any(|part| holds(part, point));
    let points = [[120.0, 31.5], [127.5, 76.5], [45.0, 95.0], [131.0, 91.0]];
    assert_eq!((points.map(is_hit), topology(&fitted)), ([true, true, false, false], (2, 0)));
}

#[test]
fn a_lower_match_allows_a_greater_distance() {
    let mask = Mask::from_fn(100, 80, |x, y| x < 90 || y / 2 == 20).unwrap();
    let vertices = |target| fit(&mask, &Settings::new(Mode::Match(target))).unwrap().vertex_count();
    assert!(vertices(0.94) > 4 && vertices(0.8) <= 4);
}

#[test]
fn it_takes_a_fifth_fewer_vertices_than_douglas_peucker() {
    let dice = &mut Dice(13);
    let ratios = Vec::from_iter((0..9).map(|step| {
        let mask = creature(40 + 12 * step, dice);
        let ours = fit(&mask, &Settings::default()).unwrap().vertex_count();
        ours as f64 / douglas_peucker::vertices_needed(&mask) as f64
    }));
    assert!(quantile(&ratios, 0.5) <= 0.8, "{ratios:?}");
}

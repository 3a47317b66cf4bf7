//! Tests on real sprites, which are not in the repository: `GRAZE_SPRITES` names their folder.

use graze2d_fit::{Fit, Mask, Mode, Settings, Symmetry, fit, score};

use crate::{
    folder::{quantile, sprites},
    masks::Dice,
    oracle::{check_overlaps, fit_within_budget},
};

fn art() -> Vec<(String, Mask)> {
    let folder = std::env::var_os("GRAZE_SPRITES").expect("GRAZE_SPRITES names a folder of PNGs");
    sprites(folder.as_ref()).unwrap()
}

#[test]
#[ignore = "needs GRAZE_SPRITES"]
fn exact_outlines_score_one_and_overlap_as_their_pixels_do() {
    let art = art();
    let exact = |(name, mask): &(String, Mask)| {
        let fitted = fit(mask, &Settings::new(Mode::Exact)).unwrap();
        assert_eq!(score(mask, fitted.shape().parts(), fitted.pivot()), 1.0, "{name}");
        fitted
    };
    let fits: Vec<Fit> = art.iter().map(exact).collect();
    let (dice, mut touches) = (&mut Dice(10), 0);
    for a in 0..art.len() {
        for b in 0..art.len() {
            touches += check_overlaps((&art[a].1, &fits[a]), (&art[b].1, &fits[b]), 6, dice);
        }
    }
    println!("{touches} places of first contact agree");
    assert!(touches as usize > art.len() * art.len());
}

#[test]
#[ignore = "needs GRAZE_SPRITES"]
fn budgets_reach_their_median_and_tenth_percentile() {
    let art = art();
    for (mode, median, tenth) in [
        (Mode::Circles(3), 0.845, 0.61),
        (Mode::Circles(8), 0.94, 0.79),
        (Mode::Circles(16), 0.965, 0.865),
        (Mode::Vertices(8), 0.92, 0.78),
        (Mode::Vertices(16), 0.97, 0.905),
        (Mode::Vertices(32), 0.986, 0.94),
    ] {
        let settings = Settings::new(mode).with_symmetry(Symmetry::Off);
        let scores: Vec<f64> =
            art.iter().map(|(_, mask)| fit_within_budget(mask, &settings).score()).collect();
        let found = (quantile(&scores, 0.5), quantile(&scores, 0.1));
        assert!(found.0 >= median && found.1 >= tenth, "{mode:?} reached only {found:?}");
    }
}

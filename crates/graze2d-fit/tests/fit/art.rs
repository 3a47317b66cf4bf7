//! Tests on real sprites, which are not in the repository: `GRAZE_SPRITES` names their folder.

use graze2d::{Body, Part, Pose, Shape, World};
use graze2d_fit::{Fit, Mask, Mode, Settings, Symmetry, fit, score};

use crate::{
    douglas_peucker,
    folder::{quantile, sprites},
    masks::Dice,
    oracle::{check_overlaps, fit_within_budget},
    reach::{Judge, rings},
};

fn art() -> Vec<(String, Mask)> {
    art_with(&Settings::default())
}

fn art_with(settings: &Settings) -> Vec<(String, Mask)> {
    let folder = std::env::var_os("GRAZE_SPRITES").expect("GRAZE_SPRITES names a folder of PNGs");
    sprites(folder.as_ref(), settings).unwrap()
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
    // The floors are those of the masks at this alpha, which leaves the faint sprites out.
    let art = art_with(&Settings::default().with_alpha(128));
    for (mode, median, tenth) in [
        (Mode::Circles(3), 0.845, 0.61),
        (Mode::Circles(8), 0.94, 0.79),
        (Mode::Circles(16), 0.965, 0.865),
        (Mode::Capsules(3), 0.9, 0.75),
        (Mode::Capsules(8), 0.96, 0.88),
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

#[test]
#[ignore = "needs GRAZE_SPRITES"]
fn default_fits_keep_the_distance_in_a_fifth_fewer_vertices_than_douglas_peucker() {
    let mut ratios = Vec::new();
    for (name, mask) in art() {
        let fitted = fit(&mask, &Settings::default()).unwrap();
        assert_eq!(Judge::new(&mask).fault(&rings(&fitted)), None, "{name}");
        let (ours, theirs) = (fitted.vertex_count(), douglas_peucker::vertices_needed(&mask));
        println!("{name}: {ours} vertices, and {theirs} by Douglas-Peucker");
        ratios.push(ours as f64 / theirs as f64);
    }
    let median = quantile(&ratios, 0.5);
    println!("the median ratio is {median:.2}, and the worst {:.2}", quantile(&ratios, 1.0));
    assert!(median <= 0.8);
}

/// A shape of over 128 parts takes the general routine, so parts that meet nothing lead there.
#[test]
#[ignore = "needs GRAZE_SPRITES"]
fn fitted_ships_have_the_pairs_and_parts_of_the_general_routine() {
    let ships = Vec::from_iter(art().into_iter().filter(|(name, _)| name.contains("ship_")));
    for mode in [Mode::Circles(8), Mode::Circles(16), Mode::default()] {
        let shape =
            |(_, mask): &(String, Mask)| fit(mask, &Settings::new(mode)).unwrap().into_shape();
        let shapes = Vec::from_iter(ships.iter().map(shape));
        let unmet = || std::iter::repeat_n(Part::circle([0.0, 0.0], 0.0).with_layers(0), 128);
        let padded =
            |shape: &Shape| Shape::new(shape.parts().iter().cloned().chain(unmet())).unwrap();
        let [fast, general] = [shapes.clone(), shapes.iter().map(padded).collect()].map(|shapes| {
            let (dice, mut world, mut pairs) = (&mut Dice(11), World::new(), Vec::new());
            for shape in shapes.iter().cycle().take(2000) {
                let [x, y, angle] =
                    [2800.0, 2800.0, 7.0].map(|most| dice.below(1 << 16) as f32 / 65536.0 * most);
                let pose = Pose::new([x, y]).with_angle(angle).with_scale(20.0 / shape.reach());
                world.insert(Body::new(shape, ()).at(pose)).unwrap();
            }
            world.pairs(&mut pairs);
            let all_parts = |pair: &graze2d::Pair| {
                let ([a, b], mut parts) =
                    ([pair.a, pair.b].map(|id| world.posed(id).unwrap()), Vec::new());
                graze2d::overlapping_parts(a, b, &mut parts);
                assert!(
                    parts
                        .iter()
                        .any(|hit| (hit.part_a, hit.part_b) == (pair.part_a(), pair.part_b()))
                );
                (pair.a, pair.b, pair.part_a() + pair.part_b(), parts)
            };
            Vec::from_iter(pairs.iter().map(all_parts))
        });
        assert!(
            fast.len() > 400 && fast == general,
            "{mode:?}: {} and {}",
            fast.len(),
            general.len()
        );
    }
}

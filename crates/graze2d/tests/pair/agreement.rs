//! One answer, whatever the order of the arguments, the entry point, the routine or the vector width.

use std::rc::Rc;

use graze2d::{Posed, ShapeHit, contact, contains, distance, overlap, ray, simd_levels};

use crate::blocking::blocked;
use crate::cases::{Case, Family, Model, Random, Rng, ensure, for_cases};
use crate::compounds::padded;
use crate::oracle::Point;
use crate::sweep::{aim_ray, swept};

fn any_motion(rng: &mut Rng, case: &mut Case) {
    if rng.one_in(4) { case.set_turning(rng) } else { case.set_moving(rng) }
}

#[test]
fn argument_order_changes_no_bit() {
    for_cases("sweep", any_motion, |case| {
        let (a, b) = (case.a.posed(), case.b.posed());
        ensure!(overlap(a, b).is_some() == overlap(b, a).is_some(), "overlap differs");
        // With one set twice in one pose, however it is described, a push cannot be its own opposite.
        let drawn = |posed: Posed<'_>| {
            let mut lines = Vec::new();
            posed.outline(1e3, |part, from, to| lines.push((part, from, to)));
            (lines, posed.bounds())
        };
        if a.pose() == b.pose() && drawn(a) == drawn(b) {
            return Ok(false);
        }
        let (ab, ba) = (distance(a, b).unwrap(), distance(b, a).unwrap());
        ensure!(ab.distance == ba.distance, "{ab:?}, but swapped {ba:?}");
        let (ab, ba) = (contact(a, b), contact(b, a));
        let opposite = ba.map(|ba| (-ba.push, ba.depth, ba.shortest));
        ensure!(
            ab.map(|ab| (ab.push, ab.depth, ab.shortest)) == opposite,
            "{ab:?}, but swapped {ba:?}"
        );
        for query in [swept, blocked] {
            let (ab, ba) = (query(case), query(&case.swapped()));
            let opposite = ba.map(|ba| (ba.t, ba.normal.map(|normal| -normal)));
            ensure!(ab.map(|ab| (ab.t, ab.normal)) == opposite, "{ab:?}, but swapped {ba:?}");
        }
        Ok(ab.is_some())
    });
}

#[test]
fn a_ray_is_the_sweep_of_a_point() {
    for_cases("ray", aim_ray, |case| {
        let got = ray(case.b.posed(), case.a.at, case.ray_end()).unwrap();
        let is_same_segment =
            Point::of(case.ray_end()) - Point::of(case.a.at) == Point::of(case.a.shift);
        ensure!(!is_same_segment || got == swept(case), "{got:?}, but swept {:?}", swept(case));
        Ok(got.is_some())
    });
}

/// The only test that forces a level. The others may run meanwhile, since no answer depends on it.
#[test]
fn every_vector_level_gives_the_scalar_result() {
    let levels = simd_levels::available();
    assert_eq!(levels[0], "scalar");
    for_cases("sweep", any_motion, |case| {
        let (a, b) = (case.a.posed(), case.b.posed());
        let answers = |level| {
            simd_levels::force(level);
            let points =
                (contains(b, case.a.at).unwrap(), ray(b, case.a.at, case.ray_end()).unwrap());
            (overlap(a, b), distance(a, b), contact(a, b), swept(case), blocked(case), points)
        };
        let scalar = answers(levels[0]);
        for &level in &levels[1..] {
            ensure!(
                answers(level) == scalar,
                "{level} gives {:?}, but scalar {scalar:?}",
                answers(level)
            );
        }
        Ok(scalar.0.is_some())
    });
}

/// A second copy of a part changes neither the set nor ε, but makes the shape a compound. The fast
/// sweeps need a centred circle, which is then one no longer. The padding rules out the vectors that
/// compounds have.
fn as_compounds(case: &Case) -> Case {
    let mut general = case.clone();
    for body in [&mut general.a, &mut general.b] {
        body.model = Model::new([&body.model.parts[..], &body.model.parts[..1]].concat());
        let model = Rc::get_mut(&mut body.model).unwrap();
        model.shape = padded(&model.shape);
    }
    general
}

#[test]
fn fast_routines_agree_with_the_general_one() {
    let convex_and_moving = |rng: &mut Rng, case: &mut Case| {
        let may_fit_exactly = case.family != Family::Free && case.has_part_of_no_width();
        if may_fit_exactly || case.a.model.parts.len() > 1 || case.b.model.parts.len() > 1 {
            *case = crate::cases::Cast::of(Family::Convex, rng).case(rng);
        }
        case.set_moving(rng);
    };
    for_cases("sweep", convex_and_moving, |case| {
        let (general, epsilon) = (as_compounds(case), case.epsilon() + 1e-12);
        let lengths = |case: &Case| {
            let (a, b) = (case.a.posed(), case.b.posed());
            [distance(a, b).unwrap().distance, contact(a, b).map_or(0.0, |contact| contact.depth)]
                .map(f64::from)
        };
        let ([gap, depth], [general_gap, general_depth]) = (lengths(case), lengths(&general));
        ensure!(
            (gap - general_gap).abs() <= epsilon + gap * 2e-7,
            "gaps of {gap} and {general_gap}"
        );
        let slack = epsilon * if case.has_part_of_no_width() { 3.0 } else { 1.0 };
        let is_shortest =
            |case: &Case| contact(case.a.posed(), case.b.posed()).is_none_or(|push| push.shortest);
        ensure!(
            (depth - general_depth).abs() <= slack || !is_shortest(case) || !is_shortest(&general),
            "depths of {depth} and {general_depth}"
        );
        // Times may differ at a graze, but the shapes stay within ε of touching between the two.
        for query in [swept, blocked] {
            let (fast, slow): (Option<ShapeHit>, _) = (query(case), query(&general));
            let [early, late] = [fast, slow].map(|hit| hit.map_or(1.0, |hit| f64::from(hit.t)));
            if early != late {
                let [a, b] = case.figures((early + late) / 2.0);
                ensure!(a.separation(&b) >= -epsilon, "{fast:?}, but in general {slow:?}");
            }
        }
        Ok(gap == 0.0)
    });
}

//! The gap and the nearest points.

use graze2d::distance;

use crate::cases::{Case, Family, Random, Rng, ensure, for_cases};
use crate::oracle::Point;

fn sometimes_far_apart(rng: &mut Rng, case: &mut Case) {
    if case.family == Family::Free && rng.one_in(8) {
        case.a.at =
            (Point::of(case.a.at) + rng.direction() * rng.magnitude(1.0, 60_000.0)).rounded();
    }
}

#[test]
fn distance_is_the_gap_between_its_two_points() {
    for_cases("distance", sometimes_far_apart, |case| {
        let got = distance(case.a.posed(), case.b.posed()).ok_or("no answer")?;
        let [a, b] = case.figures(0.0);
        let (gap, length) = (a.separation(&b), f64::from(got.distance));
        // Far apart, the answer's own rounding to f32 is more than ε.
        let epsilon = case.epsilon() + length * f64::from(f32::EPSILON) + 1e-12;
        ensure!((length - gap.max(0.0)).abs() <= epsilon, "{got:?} at a gap of {gap}");
        let overlaps = graze2d::overlap(case.a.posed(), case.b.posed()).is_some();
        ensure!(!overlaps || length == 0.0, "{got:?} though they overlap");
        ensure!(!case.is_exact() || overlaps || length > 0.0, "{got:?} though they are apart");

        let ((on_a, rounding_a), (on_b, rounding_b)) =
            (case.locate(got.point_a), case.locate(got.point_b));
        ensure!(
            a.part(got.part_a).separation_from(on_a) <= epsilon + rounding_a,
            "{got:?}: point_a is off its part"
        );
        ensure!(
            b.part(got.part_b).separation_from(on_b) <= epsilon + rounding_b,
            "{got:?}: point_b is off its part"
        );
        let between = (on_a - on_b).length();
        ensure!(
            (between - length).abs() <= epsilon + rounding_a + rounding_b,
            "{got:?}: the points are {between} apart"
        );
        Ok(overlaps)
    });
}

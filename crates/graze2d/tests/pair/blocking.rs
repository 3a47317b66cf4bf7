//! Sweeps that only penetration stops.

use graze2d::{ShapeHit, blocking_sweep};

use crate::cases::{Case, Family, ensure, for_cases};
use crate::impact::{check_straight_normal, check_touch};
use crate::oracle::{NOISE, Obstacles, Point};
use crate::push::is_buried;
use crate::sweep::judge;

pub fn blocked(case: &Case) -> Option<ShapeHit> {
    blocking_sweep(case.a.posed(), case.a.shift, case.b.posed(), case.b.shift).unwrap()
}

fn check(case: &Case, hit: Option<ShapeHit>) -> Result<(), String> {
    let (epsilon, shift) = (case.epsilon() + 1e-12, case.shift());
    let is_exact = case.family == Family::Grid && case.is_exact() && !case.has_part_of_no_width();
    let [a, b] = case.figures(0.0);
    if let Some(hit) = &hit {
        // Each part of no width counts as having a radius of ε.
        check_touch(case, hit, epsilon * if case.has_part_of_no_width() { 3.0 } else { 1.0 })?;
        if hit.normal.is_none() {
            ensure!(
                !is_exact || a.separation(&b) < -NOISE,
                "they start by touching, not penetrating"
            );
            return Ok(());
        }
    }
    let until = hit.map_or(1.0, |hit| hit.t.into());
    let obstacles = Obstacles::near(&a, &b, [Point::ZERO, shift * until], epsilon + 0.02);
    let gap_until = |t: f64| obstacles.separation(&[Point::ZERO, shift * t]);
    ensure!(gap_until(until) >= -epsilon, "it tunnels, to a depth of {}", gap_until(until));
    for at in [shift * (until / 2.0), shift * until] {
        ensure!(
            !is_buried(&a, at, &b, epsilon) && !is_buried(&b, -at, &a, epsilon),
            "it runs into a seam"
        );
    }
    let Some(hit) = hit else { return Ok(()) };
    let closing = hit.normal.map_or(0.0, |normal| Point::of(normal).dot(shift));
    ensure!(
        closing < 1e-6 * shift.length(),
        "it is stopped by a surface that it does not move into"
    );
    if is_exact {
        ensure!(
            gap_until(until + 0.01 / shift.length()) < -NOISE,
            "it is stopped by a touch that would not penetrate"
        );
        check_straight_normal(case, &hit, &obstacles, -NOISE)?;
    }
    Ok(())
}

#[test]
fn a_blocking_sweep_stops_only_before_penetration() {
    for_cases(
        "blocking",
        |rng, case| case.set_moving(rng),
        |case| judge(blocked(case), |hit| check(case, hit)),
    );
}

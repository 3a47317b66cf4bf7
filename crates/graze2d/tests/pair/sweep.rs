//! Rays, straight sweeps and turning sweeps.

use graze2d::{ShapeHit, overlap, ray, sweep};

use crate::cases::{Case, Family, Rng, Verdict, ensure, for_cases};
use crate::impact::{check_straight_normal, check_touch};
use crate::oracle::{NOISE, Obstacles, Point, first_deep_time};

pub fn swept(case: &Case) -> Option<ShapeHit> {
    sweep(case.a.posed(), case.a.motion(), case.b.posed(), case.b.motion()).unwrap()
}

pub fn aim_ray(rng: &mut Rng, case: &mut Case) {
    case.shrink_a(rng);
    case.set_moving(rng);
    case.a.shift = (Point::of(case.ray_end()) - Point::of(case.a.at)).rounded();
}

fn check_start(case: &Case, hit: Option<ShapeHit>) -> Result<(), String> {
    let starts_so = overlap(case.a.posed(), case.b.posed()).is_some();
    let says_so = hit.is_some_and(|hit| hit.t == 0.0 && hit.normal.is_none());
    if starts_so != says_so {
        let [a, b] = case.figures(0.0);
        ensure!(
            !case.is_exact() && a.separation(&b).abs() <= case.epsilon(),
            "overlap at the start is {starts_so}"
        );
    }
    Ok(())
}

pub fn check_straight(case: &Case, hit: Option<ShapeHit>) -> Result<(), String> {
    let (epsilon, shift) = (case.epsilon() + 1e-12, case.shift());
    check_start(case, hit)?;
    if let Some(hit) = &hit {
        check_touch(case, hit, epsilon)?;
        if hit.normal.is_none() {
            return Ok(());
        }
    }
    let until = hit.map_or(1.0, |hit| hit.t.into());
    let [a, b] = case.figures(0.0);
    let obstacles = Obstacles::near(&a, &b, [Point::ZERO, shift * until], epsilon + 0.01);
    let gap_until = |t: f64| obstacles.separation(&[Point::ZERO, shift * t]);
    ensure!(gap_until(until) >= -epsilon, "it tunnels, to a depth of {}", gap_until(until));
    if case.family == Family::Grid && case.is_exact() {
        // Along an edge, through a vertex and at the very end are all hits.
        let before = hit.map_or(1.0, |_| (until - 0.01 / shift.length()).max(0.0));
        ensure!(gap_until(before) > NOISE, "it passes a touch on whole numbers");
    }
    hit.map_or(Ok(()), |hit| check_straight_normal(case, &hit, &obstacles, NOISE))
}

pub fn check_turning(case: &Case, hit: Option<ShapeHit>) -> Result<(), String> {
    let epsilon = case.epsilon() + 1e-12;
    check_start(case, hit)?;
    if let Some(hit) = &hit {
        check_touch(case, hit, 100.0 * epsilon)?;
        if hit.normal.is_none() {
            return Ok(());
        }
    }
    let ([path_a, path_b], until) = (case.paths(), hit.map_or(1.0, |hit| hit.t.into()));
    let deep = first_deep_time(
        (&case.a.model.figure, path_a),
        (&case.b.model.figure, path_b),
        until,
        epsilon,
    );
    ensure!(deep.is_none(), "it tunnels at t = {deep:?}");
    Ok(())
}

/// Puts the answer in front of a complaint, and counts the hits made on the way.
pub fn judge(
    hit: Option<ShapeHit>,
    check: impl Fn(Option<ShapeHit>) -> Result<(), String>,
) -> Verdict {
    check(hit).map_err(|why| format!("{hit:?}: {why}"))?;
    Ok(hit.is_some_and(|hit| hit.normal.is_some()))
}

#[test]
fn a_ray_stops_at_the_first_surface() {
    for_cases("ray", aim_ray, |case| {
        judge(ray(case.b.posed(), case.a.at, case.ray_end()).unwrap(), |hit| {
            check_straight(case, hit)
        })
    });
}

#[test]
fn a_straight_sweep_never_tunnels() {
    for_cases(
        "sweep",
        |rng, case| case.set_moving(rng),
        |case| judge(swept(case), |hit| check_straight(case, hit)),
    );
}

#[test]
fn a_turning_sweep_never_tunnels() {
    for_cases(
        "sweep",
        |rng, case| case.set_turning(rng),
        |case| judge(swept(case), |hit| check_turning(case, hit)),
    );
}

//! The shortest way out.

use graze2d::contact;

use crate::cases::{Case, Cast, Family, Rng, at_rest, ensure, for_cases};
use crate::oracle::{Figure, NOISE, Obstacles, Point};

/// Whether a part of no width, moved by `shift`, has a point well inside `solid`. A seam between
/// two pieces hides this from their depths.
pub fn is_buried(thin: &Figure, shift: Point, solid: &Figure, epsilon: f64) -> bool {
    let range = 2.0 * epsilon;
    thin.pieces().filter(|piece| piece.has_no_width() && epsilon > 0.0).any(|piece| {
        let probe = Figure::point(piece.middle);
        let around = Obstacles::near(&probe, solid, [shift; 2], range);
        around.separation(&[shift]) <= 0.0
            && around.free_move(shift, range, epsilon * 0.01).is_none()
    })
}

/// On a grid, a way out may be an exact fit, with no room to spare.
fn check_exact_fits(obstacles: &Obstacles, range: f64) -> Result<(), String> {
    let steps = || (-(range as i32)..=range as i32).map(f64::from);
    let mut moves = steps().flat_map(|x| steps().map(move |y| Point(x, y)));
    let fit = moves.find(|&step| step.length() < range && obstacles.separation(&[step]) > -NOISE);
    fit.map_or(Ok(()), |step| Err(format!("{step:?} is a shorter way out, into an exact fit")))
}

fn check(case: &Case) -> Result<bool, String> {
    let [a, b] = case.figures(0.0);
    let (gap, epsilon) = (a.separation(&b), case.epsilon() + 1e-12);
    let got = contact(case.a.posed(), case.b.posed());
    let overlaps = graze2d::overlap(case.a.posed(), case.b.posed()).is_some();
    ensure!(got.is_some() == overlaps, "{got:?}, but overlap says {overlaps}");
    let Some(got) = got else {
        ensure!(gap >= -epsilon, "no push at a gap of {gap}");
        return Ok(false);
    };
    let (push, normal, depth) = (Point::of(got.push), Point::of(got.normal), f64::from(got.depth));
    ensure!(gap <= epsilon, "{got:?} at a gap of {gap}");
    ensure!((normal.length() - 1.0).abs() < 1e-5, "{got:?}: the normal is not a unit vector");
    ensure!((normal * depth - push).length() <= epsilon, "{got:?}: the push is not depth × normal");
    // A push is a length, right to ε. On a small grid no depth is below that but 0.
    let is_exact = case.family == Family::Grid && case.is_exact() && !case.has_part_of_no_width();
    ensure!(
        !is_exact || (depth == 0.0) == (gap > -1e-11),
        "{got:?} on whole numbers at a gap of {gap}"
    );

    let obstacles = Obstacles::near(&a, &b, [Point::ZERO; 2], depth + 8.0 * epsilon);
    let after = obstacles.separation(&[push]);
    ensure!(after >= -epsilon, "{got:?} leaves a depth of {after}");
    ensure!(
        !is_buried(&a, push, &b, epsilon) && !is_buried(&b, -push, &a, epsilon),
        "{got:?} ends in a seam"
    );

    let edges = |case: &Case| case.a.model.shape.edge_count().max(case.b.model.shape.edge_count());
    ensure!(got.shortest || edges(case) > 64, "{got:?} is not sure to be the shortest");
    // Each part of no width counts as having a radius of ε.
    let clearance = epsilon * if case.has_part_of_no_width() { 3.0 } else { 1.0 };
    let range = (depth - clearance) / 1.01;
    if got.shortest && range > 0.0 {
        let shorter = obstacles.free_move(Point::ZERO, range, clearance);
        ensure!(shorter.is_none(), "{got:?}, but {shorter:?} is shorter");
        if is_exact {
            check_exact_fits(&obstacles, range).map_err(|why| format!("{got:?}, but {why}"))?;
        }
    }

    // The named parts and the point are where the shapes touch once the push is made.
    let (part_a, part_b) = (a.part(got.part_a), b.part(got.part_b));
    let (point, rounding) = case.locate(got.point);
    let slack = clearance + rounding;
    ensure!(part_b.separation_from(point) <= slack, "{got:?}: the point is off part_b");
    ensure!(part_a.separation_from(point - push) <= slack, "{got:?}: the point is off part_a");
    Ok(true)
}

#[test]
fn a_push_separates_and_none_shorter_does() {
    for_cases("push", at_rest, check);
}

#[test]
fn so_it_is_for_convex_polygons_of_many_edges() {
    let rings = |rng: &mut Rng, case: &mut Case| *case = Cast::of_rings(rng, true).case(rng);
    for_cases("push", rings, check);
}

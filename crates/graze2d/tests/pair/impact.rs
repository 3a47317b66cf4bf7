//! What every ray and sweep must get right about the place where it stops.

use graze2d::ShapeHit;

use crate::cases::{Case, Family, ensure};
use crate::oracle::{Figure, Obstacles, Point};

/// Checks the time, gap, point, parts and normal of a hit, to `tolerance`.
pub fn check_touch(case: &Case, hit: &ShapeHit, tolerance: f64) -> Result<(), String> {
    ensure!((0.0..=1.0).contains(&hit.t), "t is out of range");
    let [a, b] = case.figures(hit.t.into());
    let (part_a, part_b) = (a.part(hit.part_a), b.part(hit.part_b));
    let gap = part_a.separation(&part_b);
    ensure!(gap <= tolerance, "the named parts are {gap} apart");
    let (point, rounding) = case.locate(hit.point);
    let off = part_a.separation_from(point).max(part_b.separation_from(point));
    ensure!(off <= tolerance + rounding, "the point is {off} from a named part");
    let Some(normal) = hit.normal.map(Point::of) else {
        ensure!(hit.t == 0.0, "no normal");
        return Ok(());
    };
    ensure!((normal.length() - 1.0).abs() < 1e-5, "the normal is not a unit vector");
    ensure!(
        is_normal_of_a_surface(case, hit, [&a, &b], normal, tolerance),
        "no surface there has that normal"
    );
    Ok(())
}

/// Whether the normal is square to a side that the other shape touches, or runs between two corners
/// that touch. A direction is as uncertain as `tolerance` over the length that defines it.
fn is_normal_of_a_surface(
    case: &Case,
    hit: &ShapeHit,
    [a, b]: [&Figure; 2],
    normal: Point,
    tolerance: f64,
) -> bool {
    let [path_a, path_b] = case.paths();
    let sides = [(&case.a, path_a, b, -normal), (&case.b, path_b, a, normal)];
    // Where parts tie, the lowest is named, and the normal may be another's.
    let flat = sides.into_iter().any(|(body, path, other, outward)| {
        let (placement, parts) =
            (path.at(hit.t.into()), body.model.parts.iter().zip(&body.model.edges));
        let edges = parts.flat_map(|(part, edges)| {
            edges.iter().map(|&(p, q)| (p, q, f64::from(part.radius) * placement.scale))
        });
        edges.filter(|(p, q, _)| p != q).any(|(p, q, radius)| {
            let side = [p, q].map(|end| placement.apply(end) + outward * radius);
            (side[1] - side[0]).dot(outward).abs() <= 2.0 * tolerance
                && other.pieces().any(|piece| piece.separation_from(&side) <= 3.0 * tolerance)
        })
    });
    // A corner of no width is round, with a radius of ε; and rounding may blunt any corner.
    let is_blunt = case.has_part_of_no_width() || !case.is_exact();
    flat || a.discs().any(|(p, radius_a)| {
        b.discs().any(|(q, radius_b)| {
            let radius = radius_a + radius_b;
            (q + normal * radius - p).length() <= 3.0 * tolerance && (radius > 0.0 || is_blunt)
        })
    })
}

/// Checks the normal of a straight move. On a grid, it must belong to a surface and not a seam, and
/// at a vertex be the one most opposed to the motion. The move stops where the separation falls to `level`.
pub fn check_straight_normal(
    case: &Case,
    hit: &ShapeHit,
    obstacles: &Obstacles,
    level: f64,
) -> Result<(), String> {
    let (Some(normal), Some(heading)) = (hit.normal.map(Point::of), case.shift().unit()) else {
        return Ok(());
    };
    let is_sharp = case.a.model.is_sharp() && case.b.model.is_sharp();
    // A round surface that is only grazed turns its normal by much more than ε over its radius.
    ensure!(
        normal.dot(heading) <= if is_sharp { 1e-4 } else { 0.05 },
        "the normal points along the motion"
    );
    if case.family != Family::Grid || !case.is_exact() {
        return Ok(());
    }
    let has_met = |t: f64| obstacles.separation(&[Point::ZERO, case.shift() * t]) <= level;
    let window = case.epsilon() / case.shift().length();
    let (mut early, mut late) = ((f64::from(hit.t) - window).max(0.0), f64::from(hit.t) + window);
    if has_met(early) || !has_met(late) {
        return Ok(());
    }
    for _ in 0..14 {
        let middle = (early + late) / 2.0;
        *if has_met(middle) { &mut late } else { &mut early } = middle;
    }
    let at = case.shift() * early;
    let onward = [at, at + heading * 1e-3];
    let surfaces = obstacles.flat_surfaces(at, |region| region.separation_from(&onward) <= level);
    let opposed = surfaces.iter().any(|surface| surface.dot(heading) < -1e-6);
    ensure!(
        !opposed || obstacles.has_surface(at, normal),
        "the normal is a seam's; the surfaces are {surfaces:?}"
    );
    if is_sharp && surfaces.len() == 2 {
        let better =
            surfaces.iter().find(|surface| surface.dot(heading) < normal.dot(heading) - 1e-5);
        ensure!(better.is_none(), "{better:?} is more opposed to the motion");
    }
    Ok(())
}

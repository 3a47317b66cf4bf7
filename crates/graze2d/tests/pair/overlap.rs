//! Overlap, containment and winding numbers.

use graze2d::{Overlap, Winding, contains, overlap, overlapping_parts, winding_number};

use crate::cases::{Case, Cast, Model, Random, Rng, at_rest, ensure, for_cases, for_seeds, grid};
use crate::oracle::{Kind, Point, whole};

/// Holds a yes or no about each pair of parts, lowest first, to both oracles.
fn check_parts(case: &Case, answer: impl Fn(usize, usize) -> Option<bool>) -> Result<(), String> {
    let [a, b] = case.figures(0.0);
    let exact = case.is_exact().then(|| (case.a.whole_parts(), case.b.whole_parts()));
    let parts_b: Vec<_> = (0..case.b.model.parts.len()).map(|j| b.part(j)).collect();
    for i in 0..case.a.model.parts.len() {
        let part_a = a.part(i);
        for (j, part_b) in parts_b.iter().enumerate() {
            let Some(hit) = answer(i, j) else { continue };
            let gap = part_a.separation(part_b);
            ensure!(
                gap.abs() <= case.epsilon() || hit == (gap < 0.0),
                "parts {i} and {j}: {hit} at a gap of {gap}"
            );
            if let Some((whole_a, whole_b)) = &exact {
                let truth = whole_a[i].overlaps(&whole_b[j]);
                ensure!(
                    gap.abs() < 1e-9 || truth == (gap < 0.0),
                    "the oracles disagree on parts {i} and {j}"
                );
                ensure!(
                    hit == truth,
                    "parts {i} and {j}: {hit} on whole numbers at a gap of {gap}"
                );
            }
        }
    }
    Ok(())
}

pub fn check_lowest_and_all(case: &Case) -> Result<bool, String> {
    let mut all = Vec::new();
    overlapping_parts(case.a.posed(), case.b.posed(), &mut all);
    let first = overlap(case.a.posed(), case.b.posed());
    let rank = |hit: &Overlap| hit.part_a + hit.part_b;
    let is_lowest = first.as_ref().map(rank) == all.iter().map(rank).min();
    ensure!(
        is_lowest && first.is_none_or(|first| all.contains(&first)),
        "{first:?} is not the lowest of {all:?}"
    );
    let pairs: Vec<_> = all.iter().map(|hit| (hit.part_a, hit.part_b)).collect();
    ensure!(pairs.is_sorted_by(|p, q| p < q), "{pairs:?} are out of order");
    check_parts(case, |i, j| Some(pairs.contains(&(i, j))))?;
    Ok(first.is_some())
}

#[test]
fn overlap_names_the_parts_that_touch() {
    for_cases("overlap", at_rest, check_lowest_and_all);
}

#[test]
fn lone_polygons_overlap_when_they_touch() {
    let rings = |rng: &mut Rng, case: &mut Case| *case = Cast::of_rings(rng, false).case(rng);
    for_cases("overlap", rings, |case| {
        let hit = overlap(case.a.posed(), case.b.posed()).is_some();
        check_parts(case, |_, _| Some(hit)).map(|()| hit)
    });
}

#[test]
fn contains_names_the_lowest_part() {
    for_cases(
        "contains",
        |rng, case| case.shrink_a(rng),
        |case| {
            let found = contains(case.b.posed(), case.a.at).unwrap();
            check_parts(case, |_, part| {
                found.is_none_or(|lowest| part <= lowest).then_some(found == Some(part))
            })?;
            let as_shape = overlap(case.a.posed(), case.b.posed()).map(|hit| hit.part_b);
            ensure!(
                found == as_shape,
                "contains gives {found:?}, but a circle of radius 0 gives {as_shape:?}"
            );
            Ok(found.is_some())
        },
    );
}

#[test]
fn winding_number_counts_the_turns_of_any_ring() {
    for_seeds(
        |rng| (rng.u32(1..12), rng.pick(&[2, 4, 1024])),
        |rng, &(count, range)| {
            let ring = grid::points(rng, count, range);
            let near_an_edge = [0, 1].map(|axis| (ring[0][axis] + ring[ring.len() - 1][axis]) / 2);
            let anywhere = grid::point(rng, range / 2);
            let point = rng.pick(&[near_an_edge, anywhere]);
            let want = whole::winding(&ring, point).map_or(Winding::OnRing, Winding::Turns);
            let floats: Vec<_> = ring.iter().copied().map(grid::floats).collect();
            let got = winding_number(&floats, grid::floats(point)).unwrap();
            ensure!(got == want, "{got:?}, not {want:?}, for {point:?} in {ring:?}");
            Ok(got != Winding::Turns(0))
        },
    );
}

#[test]
fn the_inside_test_agrees_with_the_quadrant_method() {
    let polygon = |rng: &mut _| loop {
        let part = crate::cases::any_shape(rng)
            .into_iter()
            .find(|part| part.kind == Kind::Polygon && part.radius == 0.0);
        if let Some(part) = part {
            return Model::new(vec![part]);
        }
    };
    for_seeds(polygon, |rng, model| {
        let rings = &model.parts[0].points;
        // Level with a vertex, in line with one, or anywhere.
        let (vertex, [x, y]) = (rng.pick(&rings[0]), rng.within(model.reach).rounded());
        let point = rng.pick(&[[x, vertex[1]], [vertex[0], y], [x, y], [x.round(), y.round()]]);
        let windings: Vec<_> =
            rings.iter().map(|ring| winding_number(ring, point).unwrap()).collect();
        let want = windings.contains(&Winding::OnRing)
            || (windings[0] != Winding::Turns(0)
                && windings[1..].iter().all(|&hole| hole == Winding::Turns(0)));
        let got = contains(model.shape.at([0.0, 0.0]).unwrap(), point).unwrap().is_some();
        let point = Point::of(point);
        let on_edge = model.edges[0]
            .iter()
            .any(|&(p, q)| (point - point.onto(p, q)).length() <= 1e-5 * model.reach);
        ensure!(
            got == want || on_edge,
            "inside is {got} at {point:?} with {windings:?} in {rings:?}"
        );
        Ok(got)
    });
}

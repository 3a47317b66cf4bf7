//! Bodies and parts that block from one side.

use graze2d::{Shape, blocking_sweep, contact, distance, overlap};

use crate::blocking::blocked;
use crate::cases::{Case, Family, Random, Rng, ensure, for_cases, part};
use crate::impact::check_touch;
use crate::oracle::{Obstacles, Point};
use crate::sweep::swept;

fn make_one_way(rng: &mut Rng, case: &mut Case) {
    case.set_moving(rng);
    let any = (rng.direction() * rng.magnitude(0.1, 10.0)).rounded();
    case.b.one_way = Some(rng.pick(&[[0.0, -1.0], [1.0, 0.0], any]));
}

fn solid(case: &Case) -> Case {
    let mut solid = case.clone();
    solid.b.one_way = None;
    solid
}

/// No less than the depth at which a mover still counts as resting on a surface.
fn rest_gap(case: &Case) -> f64 {
    let spacing = (Point::of(case.a.at).length() + case.a.reach()) * f64::from(f32::EPSILON);
    (0.01 * case.a.reach()).max(4.0 * case.epsilon()).max(2.0 * spacing)
}

#[test]
fn one_way_blocks_only_at_surfaces_that_face_its_direction() {
    for_cases("blocking", make_one_way, |case| {
        let placement = case.paths()[1].start;
        let direction = placement.apply(Point::of(case.b.one_way.unwrap())).unit().unwrap();
        let facing = |normal| Point::of(normal).dot(direction);
        let (got, as_solid, epsilon) =
            (blocked(case), blocked(&solid(case)), case.epsilon() + 1e-12);
        let [a, b] = case.figures(0.0);
        // A mover that starts in a one-way part moves on from where it would rest on it.
        let lift = if a.separation(&b) <= epsilon { rest_gap(case) } else { 0.0 };
        if let Some(hit) = &got {
            let normal = hit.normal.ok_or(format!("{hit:?}: a one-way body frees no mover"))?;
            ensure!(facing(normal) > -1e-6, "{hit:?} faces away from {direction:?}");
            ensure!(
                Point::of(normal).dot(case.shift()) < 1e-6 * case.shift().length(),
                "{hit:?} is not moved into"
            );
            check_touch(case, hit, 3.0 * epsilon + lift)
                .map_err(|why| format!("{hit:?}: {why}"))?;
        }
        // What stops a mover that starts clear, at a surface that faces the right way, still does.
        if let Some(want) = as_solid
            .filter(|hit| hit.t > 0.0 && hit.normal.is_some_and(|normal| facing(normal) > 0.01))
        {
            let (touch, until) =
                (case.shift() * want.t.into(), case.shift() * got.map_or(1.0, |hit| hit.t.into()));
            let obstacles = Obstacles::near(&a, &b, [Point::ZERO, until], 200.0 * epsilon);
            // At a corner it may as well enter by the other side.
            let aside = Point::of(want.normal.unwrap()).left() * (100.0 * epsilon);
            let is_flat = [touch + aside, touch - aside]
                .iter()
                .all(|&at| obstacles.separation(&[at]).abs() < 0.5 * epsilon);
            ensure!(
                !is_flat || obstacles.separation(&[Point::ZERO, until]) >= -epsilon - lift,
                "{got:?} passes {want:?}"
            );
        }
        if case.family == Family::Convex {
            ensure!(
                got.is_none() || a.separation(&b) >= -rest_gap(case) - epsilon,
                "{got:?} blocks a mover that starts deep"
            );
        }
        Ok(got.is_some())
    });
}

#[test]
fn one_way_changes_no_other_query_and_means_the_same_on_parts() {
    for_cases("blocking", make_one_way, |case| {
        let answers = |case: &Case| {
            let (a, b) = (case.a.posed(), case.b.posed());
            (overlap(a, b), distance(a, b), swept(case))
        };
        ensure!(
            answers(case) == answers(&solid(case)),
            "{:?} differs from a solid's",
            answers(case)
        );
        let (a, b) = (case.a.posed(), case.b.posed());
        ensure!(
            contact(a, b) == contact(a, solid(case).b.posed()),
            "the contact differs from a solid's"
        );

        let direction = case.b.one_way.unwrap();
        let shape =
            Shape::new(case.b.model.parts.iter().map(|outline| part(outline).one_way(direction)))
                .unwrap();
        let by_parts =
            blocking_sweep(a, case.a.shift, shape.at(b.pose()).unwrap(), case.b.shift).unwrap();
        let [t, by_body] = [by_parts, blocked(case)].map(|hit| hit.map_or(-1.0, |hit| hit.t));
        ensure!((t - by_body).abs() < 1e-4, "t = {t} by parts, but {by_body} by body");
        Ok(by_parts.is_some())
    });
}

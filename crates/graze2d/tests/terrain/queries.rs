//! A terrain answers as one shape would that had its outline, and shows no seam.

use crate::one_shape::joined;
use crate::oracle::Edit;
use crate::*;
use graze2d::{Brush, BulletHits, Bullets, Crowd, Events, Motion, Phase, Pose, Rect, Slid, Slide};

fn movers() -> [Shape; 5] {
    let parts = [Part::rect([-5.0, -8.0], [5.0, 8.0]), Part::capsule([0.0, -5.0], [0.0, 5.0], 4.0)];
    let [square, capsule] = parts.map(shape);
    [ball(0.0), ball(6.0), square, capsule, rect([-150.0, -130.0], [150.0, 130.0])]
}

#[track_caller]
fn assert_same_hit(ours: Option<Hit>, theirs: Option<Hit>, by: Vec2) {
    assert_eq!(ours.is_some(), theirs.is_some(), "{ours:?} and {theirs:?}");
    let Some((ours, theirs)) = ours.zip(theirs) else { return };
    assert_eq!((ours.cell, ours.part), (None, 0));
    let closing = ours.normal.map_or(by.length(), |normal| by.dot(normal));
    assert!(((ours.t - theirs.t) * closing).abs() < 0.01, "{ours:?} and {theirs:?}");
    // Within the ε of the one shape, a round mover's normal may be that of the next face.
    let apart = ours.normal.zip(theirs.normal).map(|(a, b)| degrees_apart(a, b));
    assert!(
        apart.map_or(ours.normal == theirs.normal, |apart| apart < 3.0),
        "{ours:?} and {theirs:?}"
    );
}

#[test]
fn queries_agree_with_those_on_one_shape() {
    let (movers, all, mut hits) = (movers(), Filter::ALL, 0);
    let (mut touches, mut passes, mut contacts) = (Vec::new(), Vec::new(), Vec::new());
    for seed in seeds(16) {
        let (rng, mut terrain) = (&mut Rng::with_seed(seed), ground([200, 160], 50.0));
        (0..8).for_each(|_| _ = Edit::random(rng, [200, 160]).apply(&mut terrain));
        let (mut world, id) = world_of(&terrain);
        let mut other = World::new();
        other.insert(Body::new(&joined(&outline(&world, id)), ())).unwrap();
        let (ours, theirs) = (world.view(), other.view());
        for step in 0..150 {
            let (at, by) = (Vec2::new(100.0, 80.0) + vector(rng, 120.0), vector(rng, 90.0));
            let angle = if rng.bool() { 0.0 } else { rng.f32() };
            let mover = movers[if step % 30 == 0 { 4 } else { step % 4 }]
                .at(Pose::new(at).with_angle(angle))
                .unwrap();
            let swept = theirs.sweep(mover, by, all).unwrap();
            assert_same_hit(
                ours.ray(at, at + by, all).unwrap(),
                theirs.ray(at, at + by, all).unwrap(),
                by,
            );
            assert_same_hit(ours.sweep(mover, by, all).unwrap(), swept, by);
            assert_same_hit(
                ours.blocking_sweep(mover, by, all).unwrap(),
                theirs.blocking_sweep(mover, by, all).unwrap(),
                by,
            );
            ours.sweep_all(mover, by, all, &mut passes).unwrap();
            assert!(passes.len() <= 1);
            assert_same_hit(passes.pop(), swept, by);
            hits += u32::from(swept.is_some_and(|hit| hit.t > 0.0));

            let [near, wanted] =
                [&ours, &theirs].map(|view| view.nearest_to(mover, all).unwrap().unwrap());
            assert!(
                (near.distance - wanted.distance).abs() < 0.005 && near.cell.is_none(),
                "{near:?}"
            );
            ours.in_shape(mover, all, &mut touches).unwrap();
            assert_eq!(touches.len(), usize::from(wanted.distance == 0.0));
            let [push, wanted] =
                [&ours, &theirs].map(|view| view.push_out(mover, all).unwrap().unwrap());
            assert!(
                (push.length() - wanted.length()).abs() < 0.01,
                "seed {seed}: {push:?} for {wanted:?}"
            );
            ours.contacts(mover, all, &mut contacts).unwrap();
            assert_eq!(contacts.len(), touches.len());
            assert!(
                contacts.iter().all(|found| (found.contact.depth - push.length()).abs() < 0.01)
            );
        }

        let at = Vec::from_iter(
            (0..600).map(|_| (Vec2::new(100.0, 80.0) + vector(rng, 120.0)).to_array()),
        );
        let by = Vec::from_iter((0..600).map(|_| vector(rng, 20.0).to_array()));
        for piercing in [false, true] {
            let mut struck = BulletHits::new();
            ours.cast_bullets(Bullets::new(&at, &by, 6.0).piercing(piercing), &mut struck).unwrap();
            let mut struck = struck.hits().iter().peekable();
            for (bullet, (&at, &by)) in at.iter().zip(&by).enumerate() {
                let hit = struck.next_if(|hit| hit.bullet == bullet).map(|hit| hit.hit);
                assert_same_hit(
                    hit,
                    theirs.sweep(movers[1].at(at).unwrap(), by, all).unwrap(),
                    by.into(),
                );
            }
            assert_eq!(struck.next(), None);
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn a_hit_on_a_seam_has_the_normal_of_the_slope() {
    let slope = shape(Part::polygon([[0.0, 100.0], [200.0, 20.0], [200.0, 120.0], [0.0, 120.0]]));
    let (mut world, id) = world_of(&Terrain::from_shape([200, 120], 1.0, &slope).unwrap());
    let (normal, rng) = (Vec2::new(-0.4, -1.0) * (1.0 / 1.16f32.sqrt()), &mut Rng::with_seed(1));
    let is_on_slope = |at: &Vec2| (20.0..180.0).contains(&at.x) && at.y < 110.0;
    let vertices =
        Vec::from_iter(outline(&world, id).into_iter().map(|[a, _]| a).filter(is_on_slope));
    assert!(vertices.len() >= 6);
    for (&vertex, (mover, arm)) in vertices.iter().flat_map(|at| {
        movers()
            .into_iter()
            .zip([Vec2::ZERO, normal * 6.0, Vec2::new(-5.0, -8.0)])
            .map(move |it| (at, it))
    }) {
        let ways = [Vec2::new(9.0, 0.0), Vec2::new(0.0, 9.0)]
            .into_iter()
            .chain((0..50).map(|_| vector(rng, 9.0)));
        for by in ways.filter(|by| by.dot(normal) < -0.5) {
            let (view, mover) = (world.view(), mover.at(vertex + arm - by).unwrap());
            for hit in [
                view.sweep(mover, by * 2.0, Filter::ALL),
                view.blocking_sweep(mover, by * 2.0, Filter::ALL),
            ] {
                assert!(
                    degrees_apart(hit.clone().unwrap().unwrap().normal.unwrap(), normal) < 0.5,
                    "{hit:?}"
                );
            }
        }
    }
}

#[test]
fn a_walk_along_it_is_one_touch_and_an_edit_can_end_that() {
    let (mut world, id) = world_of(&ground([300, 100], 50.0));
    let (hero, mut events) =
        (world.insert(Body::new(&ball(6.0), ()).at([20.0, 30.0])).unwrap(), Events::new());
    world.set_part_events(true);
    let mut step = |world: &mut World| {
        world.step(&mut events);
        assert!(events.parts().iter().all(|it| it.cell.is_none()));
        let phases = events
            .bodies()
            .iter()
            .map(|it| it.phase)
            .chain(events.parts().iter().map(|it| it.phase));
        Vec::from_iter(phases)
    };
    world.move_by(hero, [0.0, 16.0]).unwrap();
    assert_eq!(step(&mut world), [Phase::Begin; 2]);
    for _ in 0..50 {
        world.move_by(hero, [5.0, 0.0]).unwrap();
        assert_eq!(step(&mut world), []);
    }
    let (mut pairs, mut touches) = (Vec::new(), Vec::new());
    world.pairs(&mut pairs);
    assert_eq!(
        Vec::from_iter(pairs.iter().map(|pair| (pair.a, pair.b, pair.cell()))),
        [(id, hero, None)]
    );
    for body in [id, hero] {
        world.view().overlaps_of(body, &mut touches).unwrap();
        assert!(
            matches!(touches[..], [touch] if touch.cell.is_none() && world.part(touch).is_ok())
        );
    }
    let blast = ball(12.0);
    world.carve(id, blast.at([270.0, 46.0]).unwrap()).unwrap();
    assert_eq!(step(&mut world), [Phase::End; 2]);
    world.fill(id, blast.at([270.0, 46.0]).unwrap()).unwrap();
    assert_eq!(step(&mut world), [Phase::Begin; 2]);
}

#[test]
fn it_moves_and_has_layers() {
    let mut world = World::new();
    let id = world.insert(Body::terrain(ground([100; 2], 50.0), ()).with_layers(2)).unwrap();
    let hero = world.insert(Body::new(&ball(5.0), ()).at([50.0, 45.0])).unwrap();
    assert_eq!(world.bounds(id), Ok(Some(Rect::new([0.0; 2], [100.0; 2]))));
    assert_eq!(world.view().ray([9.0, 0.0], [9.0, 99.0], Filter::ALL.with_mask(1)), Ok(None));

    world.move_by(id, [3.0, -20.0]).unwrap();
    let (mut slid, mut hits) = (Slid::new(), BulletHits::new());
    world.view().cast_bullets(Bullets::still(&[[20.0, 39.0]], 1.0), &mut hits).unwrap();
    assert_eq!(hits.hits()[0].hit.t, 0.5);
    world.view().slide(hero, Slide::new([0.0, 1.0]).with_up([0.0, -1.0]), &mut slid).unwrap();
    assert!((slid.position() - Vec2::new(53.0, 25.0)).length() < 0.05, "{slid:?}");
}

#[test]
fn in_a_wrapped_world_a_brush_reaches_across_the_edge() {
    let mut world = World::wrapping(Some(256.0), None).unwrap();
    assert!(world.insert(Body::terrain(ground([257, 9], 5.0), ())).is_err());
    let id = world.insert(Body::terrain(ground([256, 128], 64.0), ())).unwrap();
    for x in [255.9, 256.0, 0.0, 0.1] {
        assert_eq!(
            ray(&mut world, [x, 0.0], [x, 128.0]).map(|hit| (hit.t, hit.normal)),
            Some((0.5, Some(Vec2::new(0.0, -1.0))))
        );
    }
    let (blast, solid) = (ball(20.0), |_, _| 255);
    assert!(world.carve(id, blast.at([5.0, 64.0]).unwrap()).unwrap().area.abs_diff(628) < 9);
    for step in -150..150 {
        let (x, depth) = (5.0 + 0.1 * step as f32, (400.0 - (0.1 * step as f32).powi(2)).sqrt());
        let hit = ray(&mut world, [x, 0.0], [x, 128.0]).unwrap();
        assert!(
            (hit.point.y - 64.0 - depth).abs() < 0.25
                && degrees_apart(hit.normal.unwrap(), Vec2::new(5.0 - x, -depth)) < 5.0
        );
    }
    assert_eq!(world.fill(id, Brush::mask([-5.0, 9.0], [10; 2], &solid)).unwrap().area, 100);
    assert!(
        world
            .carve(id, Brush::swept(blast.at([0.0; 2]).unwrap(), Motion::new([1e4, 0.0])))
            .is_err()
    );
}

#[test]
fn a_character_is_freed_from_any_depth() {
    let (mut world, _) = world_of(&ground([16_384; 2], 100.0));
    for mover in &movers()[1..4] {
        let (hero, mut slid) =
            (world.insert(Body::new(mover, ()).at([8000.3, 7000.0])).unwrap(), Slid::new());
        world.view().slide(hero, Slide::new([0.0, 1.0]).with_up([0.0, -1.0]), &mut slid).unwrap();
        let feet = slid.position() + Vec2::new(0.0, mover.bounds().unwrap().max.y);
        // Pushes that end up to 4 pixels aside are as long, to the rounding of `f32`.
        assert!(
            (feet.x - 8000.3).abs() < 4.0 && (feet.y - 100.0).abs() < 0.1 && slid.floor().is_some(),
            "{slid:?}"
        );
        world.remove(hero).unwrap();
    }
    let near = world.view().nearest([8000.0; 2], Filter::ALL).unwrap().unwrap();
    assert_eq!((near.distance, near.point), (0.0, Vec2::new(8000.0, 8000.0)));
}

#[test]
fn a_crowd_is_not_pushed_into_it() {
    let mut terrain = ground([200; 2], 0.0);
    terrain.carve(ball(40.0).at([100.0; 2]).unwrap()).unwrap();
    let ((mut world, _), rng, member) = (world_of(&terrain), &mut Rng::with_seed(1), ball(6.0));
    let ids = Vec::from_iter((0..40).map(|_| {
        world
            .insert(Body::new(&member, ()).at(Vec2::new(100.0, 100.0) + vector(rng, 20.0)))
            .unwrap()
    }));
    (0..30).for_each(|_| world.separate(Crowd::new(&ids)).unwrap());
    let farthest = ids
        .iter()
        .map(|&id| (world.pose(id).unwrap().position() - Vec2::new(100.0, 100.0)).length());
    assert!((33.5..34.01).contains(&farthest.fold(0.0, f32::max)));
}

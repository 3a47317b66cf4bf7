//! Bad input to queries, the limits, and scenes that no index suits.

use crate::common::{add, ball, level, shape, step};
use graze2d::limits::{COORDINATE, TURN};
use graze2d::{
    Body, BodyId, BulletHits, Bullets, Filter, Motion, Part, Pose, Rect, TileMap, World,
};

#[test]
fn queries_refuse_bad_numbers() {
    let (mut world, ball) = (World::new(), ball(1.0));
    add(&mut world, "ball", &ball, [0.0, 0.0]);
    let (view, all, good, posed) =
        (world.view(), Filter::ALL, [0.0; 2], ball.at([0.0; 2]).unwrap());
    for value in [f32::NAN, f32::INFINITY, -COORDINATE.next_up()] {
        let bad = [0.0, value];
        let results = [
            view.at_point(bad, all, &mut Vec::new()),
            view.in_rect(Rect::new(good, bad), all, &mut Vec::new()),
            view.nearest(bad, all).map(drop),
            view.k_nearest(bad, 1, all, &mut Vec::new()),
            view.ray(bad, good, all).map(drop),
            view.ray_all(good, bad, all, &mut Vec::new()),
            view.rays(&[[good, good], [good, bad]], all, &mut Vec::new()),
            view.sweep(posed, bad, all).map(drop),
            view.sweep_all(posed, Motion::NONE.turning(value), all, &mut Vec::new()),
            view.blocking_sweep(posed, bad, all).map(drop),
            view.cast_bullets(Bullets::still(&[good], value), &mut BulletHits::new()),
            view.cast_bullets(Bullets::new(&[good], &[], 1.0), &mut BulletHits::new()),
            view.overlaps_of(BodyId::from_bits(u64::MAX), &mut Vec::new()),
            World::<()>::wrapping(Some(value), None).map(drop),
            TileMap::new([1, 1], [1.0, value], []).map(drop),
        ];
        assert!(results.iter().all(Result::is_err), "{results:?}");
    }
}

#[test]
fn the_limits_themselves_are_allowed() {
    let mut world = World::new();
    let id = add(&mut world, "a", &ball(2.0), [0.0, 0.0]);
    world.move_by(id, Motion::new([COORDINATE, 0.0]).turning(TURN)).unwrap();
    assert!(world.move_by(id, [2.0, 0.0]).is_err());
    assert!(world.move_by(id, Motion::NONE.turning(0.01)).is_err());
    assert!(world.set_scale(id, COORDINATE).is_err());
    world.set_scale(id, COORDINATE / 2.0).unwrap();
    add(&mut world, "b", &ball(COORDINATE), [-COORDINATE, 0.0]);
    assert_eq!(step(&mut world), ["+a b"]);
}

#[test]
fn a_wrapped_world_limits_width_and_moves() {
    let mut world = World::wrapping(Some(100.0), None).unwrap();
    let id =
        add(&mut world, "a", &shape(Part::capsule([0.0, 0.0], [40.0, 0.0], 1.0)), [-10.0, -10.0]);
    assert_eq!(world.pose(id).unwrap().position(), [90.0, -10.0].into());
    world.move_by(id, [1600.0, 5000.0]).unwrap();
    let (before, large) = (world.state_hash(), ball(50.5));
    let results = [
        world.insert(Body::new(&large, "b")).map(drop),
        world.insert(Body::tiles(level(&["#######"]), "b")).map(drop),
        world.set_shape(id, &large),
        world.set_scale(id, 2.5),
        world.reshape_line(id, 0, &[[0.0, 0.0], [99.0, 40.0]], 1.0),
        world.reshape_line(id, 0, &[[1601.0, 0.0]], 1.0),
        world.move_by(id, [1.0, 0.0]),
        world.view().ray([0.0, 0.0], [1601.0, 0.0], Filter::ALL).map(drop),
        world.view().in_shape(large.at([0.0, 0.0]).unwrap(), Filter::ALL, &mut Vec::new()),
    ];
    assert!(results.iter().all(Result::is_err), "{results:?}");
    assert_eq!(world.state_hash(), before);
}

/// Whatever the unit, a row of touching balls has one pair for each neighbour.
#[test]
fn tiny_and_huge_units_give_the_same_answers() {
    for exponent in [-120, -70, -30, 0, 15] {
        let (unit, mut world) = (2f32.powi(exponent), World::new());
        let shapes =
            [ball(1.0), shape(Part::polygon([[-1.0, 0.0], [0.0, -1.0], [1.0, 0.0], [0.0, 1.0]]))];
        for index in 0..100 {
            let pose = Pose::new([1.75 * index as f32 * unit, 0.0]).with_scale(unit);
            world.insert(Body::new(&shapes[index % 2], index).at(pose)).unwrap();
        }
        assert_eq!(step(&mut world).len(), 99, "{unit}");
        let (view, from) = (world.view(), [35.0 * unit, -5.0 * unit]);
        let hit = view.ray(from, [from[0], 3.0 * unit], Filter::ALL).unwrap().unwrap();
        let near = view.nearest(from, Filter::ALL).unwrap().unwrap();
        assert_eq!(
            (hit.body.slot(), hit.t, near.body, near.distance),
            (20, 0.5, hit.body, 4.0 * unit)
        );
        let (at, by, mut hits) = ([from; 500], [[0.0, 8.0 * unit]; 500], BulletHits::new());
        view.cast_bullets(Bullets::new(&at, &by, 0.0), &mut hits).unwrap();
        assert_eq!(Vec::from_iter(hits.hits().iter().map(|hit| hit.hit)), [hit; 500], "{unit}");
    }
}

#[test]
fn a_tiny_period_answers_far_and_wide_queries() {
    for period in [2f32.powi(-10), 2f32.powi(-20)] {
        let (mut world, mut found) =
            (World::wrapping(Some(period), Some(period)).unwrap(), Vec::new());
        let id = add(&mut world, "a", &ball(period / 4.0), [0.0, 0.0]);
        let view = world.view();
        view.in_rect(Rect::new([-1e7; 2], [1e7; 2]), Filter::ALL, &mut found).unwrap();
        assert_eq!(found.len(), 1, "{period}");
        view.at_point([1e7, -1e7], Filter::ALL, &mut found).unwrap();
        assert_eq!(found.len(), 1, "{period}");
        let near = view.nearest([-1e7, 1e7], Filter::ALL).unwrap();
        assert_eq!(near.map(|near| (near.body, near.distance)), Some((id, 0.0)));
    }
}

#[test]
fn a_pile_that_is_taken_apart_one_by_one_is_never_stale() {
    let (mut world, ball, mut found, mut pairs) = (World::new(), ball(1.0), Vec::new(), Vec::new());
    let body = Body::new(&ball, ()).with_layers(1).with_mask(2);
    let pile = Vec::from_iter((0..3000).map(|_| world.insert(body.clone()).unwrap()));
    let hunter = world.insert(body.with_layers(2).with_mask(1)).unwrap();
    for (index, &id) in pile.iter().enumerate() {
        let to = [10.0 + 3.0 * index as f32, 0.0];
        if index % 2 == 0 { world.place_at(id, to) } else { world.remove(id) }.unwrap();
        world.view().at_point(to, Filter::ALL, &mut found).unwrap();
        assert_eq!(found.first().map(|touch| touch.body), (index % 2 == 0).then_some(id));
        if index % 250 == 0 {
            world.view().overlaps_of(hunter, &mut found).unwrap();
            world.pairs(&mut pairs);
            assert_eq!([found.len(), pairs.len()], [pile.len() - index - 1; 2]);
        }
    }
}

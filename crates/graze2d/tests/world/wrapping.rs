//! Bodies as wide as a wrapped world, or taller.

use crate::common::{NOTHING, Named, add, ball, shape, step};
use graze2d::{
    Body, BulletHits, Bullets, Filter, Motion, Part, Pose, Shape, Slid, Slide, Tile, TileMap, World,
};
use std::f32::consts::{FRAC_PI_2, PI};

fn cylinder() -> Named {
    World::wrapping(Some(320.0), None).unwrap()
}

fn tower() -> Shape {
    shape(Part::rect([-4.0, -2000.0], [4.0, 2000.0]))
}

#[test]
fn a_floor_of_one_period_is_everywhere_and_has_no_seam() {
    for (left, x) in [(-160.0, 0.0), (0.0, 0.0), (0.0, 100.5), (1000.0, 7.0)] {
        let (mut world, mut slid, mut hits) = (cylinder(), Slid::new(), BulletHits::new());
        add(&mut world, "floor", &shape(Part::rect([left, -8.0], [left + 320.0, 0.0])), [x, 0.0]);
        let hero = add(&mut world, "hero", &shape(Part::rect([-4.0, 0.0], [4.0, 8.0])), [0.0; 2]);
        assert_eq!(step(&mut world), ["+floor hero"]);
        for frame in 1..=100u16 {
            let slide = Slide::new([7.0, -1.0]).with_up([0.0, 1.0]);
            world.view().slide(hero, slide, &mut slid).unwrap();
            world.apply_slide(hero, &slid).unwrap();
            assert_eq!(slid.position(), [f32::from(frame * 7 % 320), 0.0].into(), "{left}, {x}");
            assert_eq!(step(&mut world), NOTHING);
        }

        world.remove(hero).unwrap();
        let (view, at) = (world.view(), Vec::from_iter((0..320u16).map(|x| [x.into(), 5.0])));
        view.cast_bullets(Bullets::new(&at, &[[0.0, -8.0]; 320], 1.0), &mut hits).unwrap();
        assert!(hits.hits().iter().map(|hit| hit.hit.t).eq([0.5; 320]));
        for at in at {
            assert_eq!(view.nearest(at, Filter::ALL).unwrap().map(|near| near.distance), Some(5.0));
        }
    }
}

#[test]
fn a_tower_meets_bodies_across_the_seam_and_may_lean_until_it_is_a_period_wide() {
    let mut world = cylinder();
    let id = add(&mut world, "tower", &tower(), [1.0, 0.0]);
    add(&mut world, "bird", &ball(2.0), [316.0, 1900.0]);
    add(&mut world, "kite", &ball(2.0), [260.0, 1900.0]);
    assert_eq!(step(&mut world), ["+tower bird"]);
    world.move_by(id, Motion::NONE.turning(0.05)).unwrap();
    assert_eq!(step(&mut world), ["-tower bird", "+tower kite", "-tower kite"]);

    let before = world.state_hash();
    let results = [
        world.move_by(id, Motion::NONE.turning(0.05)),
        world.place(id, Pose::IDENTITY.with_angle(FRAC_PI_2)),
        world.set_scale(id, 2.0),
    ];
    for error in results.map(Result::unwrap_err) {
        assert!(error.to_string().contains("width of a body"), "{error}");
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_half_turn_sweeps_all_the_periods_that_it_passes() {
    let mut world = cylinder();
    let id = add(&mut world, "tower", &tower(), [0.0, 0.0]);
    add(&mut world, "bird", &ball(2.0), [160.0, 1900.0]);
    world.move_by(id, Motion::NONE.turning(PI)).unwrap();
    let mut copy: World<String> = serde_json::from_value(serde_json::json!(world)).unwrap();
    assert_eq!(step(&mut world), ["+tower bird", "-tower bird"]);
    assert_eq!(step(&mut copy), ["+tower bird", "-tower bird"]);

    world.set_scale(id, 3.0).unwrap();
    let error = world.move_by(id, Motion::NONE.turning(PI)).unwrap_err();
    assert!(error.to_string().contains("at most 16 periods"), "{error}");
}

#[test]
fn a_body_that_keeps_turning_is_checked_at_every_angle() {
    let (mut world, bar) = (cylinder(), shape(Part::rect([-100.0, -170.0], [100.0, 170.0])));
    let id = add(&mut world, "bar", &bar, [0.0, 0.0]);
    let mut turn = |angle| world.place(id, Pose::IDENTITY.with_angle(angle)).is_ok();
    assert_eq!([0.1, 0.2, 1.0, 0.3].map(&mut turn), [true, true, false, true]);
}

#[test]
fn lasers_tiles_and_questions_may_be_tall_too() {
    let (mut world, tower, mut found) = (cylinder(), tower(), Vec::new());
    let beam = [Part::capsule([0.0, 0.0], [0.0, 1.0], 1.0), Part::circle([-100.0, 0.0], 1.0)];
    let laser = add(&mut world, "laser", &Shape::new(beam).unwrap(), [50.0, 0.0]);
    world.reshape_line(laser, 0, &[[0.0, 0.0], [200.0, 9000.0]], 1.0).unwrap();
    assert!(world.reshape_line(laser, 0, &[[0.0, 0.0], [230.0, 9000.0]], 1.0).is_err());

    let mut map = TileMap::new([20, 1], [16.0; 2], [tower.clone()]).unwrap();
    map.set([0, 0], Some(Tile::new(0))).unwrap();
    let map = world.insert(Body::tiles(map, "map")).unwrap();
    world.view().in_shape(tower.at([315.0, 3900.0]).unwrap(), Filter::ALL, &mut found).unwrap();
    assert!(found.iter().map(|touch| touch.body).eq([map]));
}

//! Ordinary situations in which character controllers are known to go wrong.

use crate::{Stage, UP, assert_near, block, body, ground, heroes, shape, square, walk};
use graze2d::{BulletHits, Bullets, Events, Part, Phase, Slid, Slide, Vec2, World};

#[test]
fn a_dash_meets_an_oncoming_bullet_when_its_path_does() {
    let (mut stage, mut slid) =
        (Stage::new(square(), [0.0, 0.0], [block([14.0, 0.0], [30.0, 2.0])]), Slid::new());
    stage.world.view().slide(stage.mover, Slide::new([40.0, 0.0]), &mut slid).unwrap();
    stage.world.apply_slide(stage.mover, &slid).unwrap();
    // The hero reaches the kerb at t = 0.25, and waits there.
    let (mut hits, from) = (BulletHits::new(), [[10.0, 6.0], [24.0, 6.0]]);
    stage
        .world
        .view()
        .cast_bullets(Bullets::new(&from, &[[-20.0, 0.0]; 2], 0.0), &mut hits)
        .unwrap();
    let times = Vec::from_iter(hits.hits().iter().map(|hit| (hit.hit.t * 1000.0).round()));
    assert_eq!(times, [100.0, 500.0]);
}

#[test]
fn a_dash_over_a_hill_takes_every_coin_in_order() {
    let hill = body(Part::polygon([[0.0, 0.0], [200.0, 100.0], [400.0, 100.0], [400.0, 0.0]]));
    let coins = (0..100)
        .map(|at| 4.0 * at as f32)
        .map(|x| body(Part::circle([x, (x / 2.0).min(100.0) + 5.0], 0.5)).sensor(true));
    let mut stage = Stage::new(square(), [-10.0, 0.0], coins.chain([hill, ground()]));
    let (mut slid, mut events) = (Slid::new(), Events::new());
    stage.world.view().slide(stage.mover, walk([405.0, -0.3]).with_snap(1.0), &mut slid).unwrap();
    stage.world.apply_slide(stage.mover, &slid).unwrap();
    stage.world.step(&mut events);
    let begins = events
        .bodies()
        .iter()
        .filter(|event| event.phase == Phase::Begin && event.b == stage.mover);
    let coins = &stage.bodies[..100];
    assert!(begins.map(|event| event.a).filter(|id| coins.contains(id)).eq(coins.iter().copied()));
    assert!(slid.sensors().iter().map(|hit| hit.body).eq(coins.iter().copied()));
}

#[test]
fn a_hop_on_the_way_up_a_ramp_does_not_launch_it_from_the_top() {
    let ramp = body(Part::polygon([[-200.0, -200.0], [0.0, 0.0], [400.0, 0.0], [400.0, -200.0]]));
    for hero in heroes() {
        let (mut stage, mut rise) = (Stage::new(hero, [-154.0, -150.0], [ramp.clone()]), 0.0);
        for frame in 0..80 {
            let by = [4.0, if frame == 20 { 1.0 } else { rise - 0.25 }];
            let slid = stage.slide(walk(by).with_snap(4.0));
            rise = slid.next_move().y;
            assert!(slid.position().y < 0.01, "frame {frame}: {slid:?}");
        }
    }
}

#[test]
fn one_that_stands_up_in_a_tunnel_stays_and_is_told() {
    for (height, roof) in [(11.0, 2.0), (11.0, 8.0), (11.0, 500.0), (16.0, 8.0), (30.0, 8.0)] {
        let tunnel = [ground(), block([-99.0, 8.0], [99.0, 8.0 + roof])];
        let mut stage = Stage::new(Part::rect([-4.0, 0.0], [4.0, 6.0]), [0.0, 0.0], tunnel);
        stage.world.set_shape(stage.mover, &shape(Part::rect([-4.0, 0.0], [4.0, height]))).unwrap();
        let slid = stage.slide(walk([1.0, -0.3]));
        assert_eq!(
            (slid.position(), slid.is_stuck(), slid.is_crushed()),
            (Vec2::ZERO, true, false)
        );
    }
}

#[test]
fn one_that_stands_up_at_the_mouth_of_a_tunnel_steps_out() {
    let tunnel = [ground(), block([-99.0, 8.0], [0.0, 10.0])];
    let mut stage = Stage::new(Part::rect([-4.0, 0.0], [4.0, 12.0]), [-8.0, 0.0], tunnel);
    assert_near(stage.slide(walk([0.0, -0.3])).position(), [4.0, 0.0]);
}

#[test]
fn a_thin_fast_press_crushes_unless_it_or_the_floor_is_one_way() {
    let press = || block([-40.0, 17.0], [40.0, 17.5]);
    let cases = [
        (press(), ground(), true, 0.0),
        (press().one_way([0.0, -1.0]), ground(), false, 0.0),
        (press(), ground().one_way(UP), false, -51.0),
    ];
    for (press, floor, is_crushed, y) in cases {
        let mut stage = Stage::new(square(), [0.0, 0.0], [press, floor]);
        stage.world.move_by(stage.bodies[0], [0.0, -60.0]).unwrap();
        let slid = stage.slide(walk([0.0, -0.4]));
        assert_eq!(slid.is_crushed(), is_crushed);
        assert_near(slid.position(), [0.0, y]);
    }
}

#[test]
fn a_wall_pushes_a_character_with_no_up_and_does_not_fling_it() {
    let ball = || Part::circle([0.0; 2], 5.0);
    for (top, wanted) in [(50.0, [54.0, 0.0]), (-3.0, [2.0, 2.0])] {
        let mut stage = Stage::new(ball(), [0.0, 0.0], [block([-13.0, -50.0], [-11.0, top])]);
        stage.world.move_by(stage.bodies[0], [60.0, 0.0]).unwrap();
        let slid = stage.slide(Slide::new([0.0, 0.0]));
        assert!((slid.position() - wanted.into()).length() < 1.0, "{slid:?}");
        assert_eq!(slid.next_move(), Vec2::ZERO);
    }
}

#[test]
fn a_paddle_that_moves_into_a_ball_speeds_it_up() {
    let mut stage = Stage::new(Part::circle([0.0; 2], 1.0), [0.0, 4.0], [ground()]);
    stage.world.move_by(stage.bodies[0], [0.0, 2.0]).unwrap();
    let slid = stage.slide(Slide::new([0.0, -4.0]).bouncing(1.0));
    assert_near(slid.position(), [0.0, 6.0]);
    assert_near(slid.next_move(), [0.0, 8.0]);
}

/// Characters in a row on the ground, at these places, and a wall from x = 30 on.
fn row(places: [f32; 2]) -> (World, [graze2d::BodyId; 3]) {
    let mut world = World::new();
    for wall in [ground(), block([30.0, 0.0], [40.0, 50.0])] {
        world.insert(wall).unwrap();
    }
    let [a, b] = places.map(|x| body(square()).at([x, 0.0]).character(true));
    let ids = [block([-20.0, 0.0], [-10.0, 50.0]), a, b].map(|body| world.insert(body).unwrap());
    (world, ids)
}

#[test]
fn characters_stop_each_other_where_they_end() {
    let ((mut world, [_, left, right]), mut slid) = (row([0.0, 20.0]), Slid::new());
    for (id, by, end) in [(right, -8.0, 12.0), (left, 9.0, 4.0)] {
        world.view().slide(id, walk([by, -0.3]), &mut slid).unwrap();
        world.apply_slide(id, &slid).unwrap();
        assert_near(slid.position(), [end, 0.0]);
    }
}

#[test]
fn a_press_pushes_a_row_of_characters_and_only_solids_crush_them() {
    for order in [[1, 2], [2, 1]] {
        let ((mut world, ids), mut slid) = (row([-6.0, 2.0]), Slid::new());
        for frame in 1..=33 {
            world.move_by(ids[0], [1.0, 0.0]).unwrap();
            for index in order {
                world.view().slide(ids[index], walk([0.0, -0.3]), &mut slid).unwrap();
                world.apply_slide(ids[index], &slid).unwrap();
                assert_eq!(slid.is_stuck(), frame == 33, "frame {frame}: {slid:?}");
                assert_eq!(slid.position().y, 0.0, "frame {frame}: {slid:?}");
            }
            world.clear_motions();
            let lag = if order[0] == 2 { 1.0 } else { 0.0 };
            let x = (2.0 + frame as f32 - lag).min(26.0);
            assert_near(world.pose(ids[2]).unwrap().position(), [x, 0.0]);
        }
    }
}

#[test]
fn a_ramp_that_slides_along_the_floor_goes_under_a_character() {
    for (run, wall) in [(0.0, -4.0), (0.0, -50.0), (1.0, -50.0)] {
        let ramp = body(Part::polygon([[6.0, 0.0], [46.0, 0.0], [46.0, 20.0]]));
        let bodies = [ramp, ground(), block([-60.0, 0.0], [wall, 99.0])];
        let mut stage = Stage::new(square(), [0.0, 0.0], bodies);
        for _ in 0..3 {
            stage.world.move_by(stage.bodies[0], [-3.0, 0.0]).unwrap();
            let slid = stage.slide(walk([run, -0.3]));
            assert!(!slid.is_crushed() && slid.floor().is_some(), "{slid:?}");
        }
        assert!(stage.position().y > 0.0, "{run} {wall}: {:?}", stage.position());
    }
}

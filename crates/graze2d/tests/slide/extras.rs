//! Conveyors, the floor's velocity, corner correction, and the times of a path.

use crate::{Stage, assert_near, block, body, ground, heroes, shape, square, walk};
use graze2d::{Body, Motion, Part, Pose, Slide, Tile, TileMap, Vec2};

#[test]
fn a_conveyor_carries_as_a_body_a_part_or_a_tile() {
    let slab = || Part::rect([0.0, 0.0], [64.0, 64.0]);
    let map = |part: Part, tile: Tile| {
        let mut map = TileMap::new([1, 1], [64.0; 2], [shape(part)]).unwrap();
        map.set([0, 0], Some(tile)).unwrap();
        Body::tiles(map, ())
    };
    let (corner, flipped) = (Pose::new([-32.0, -64.0]), Tile::new(0).flip_x(true));
    let belts = [
        body(slab()).conveyor([1.5, 0.0]).at(corner),
        body(slab().conveyor([1.5, 0.0])).conveyor([9.0, 0.0]).at(corner),
        body(slab().conveyor([-1.5, 7.0]))
            .at(Pose::new([64.0, -128.0]).with_flip(true).with_scale(2.0)),
        map(slab(), flipped).conveyor([1.5, 0.0]).at(corner),
        map(slab().conveyor([-1.5, 0.0]), flipped).at(corner),
    ];
    for (hero, belt) in
        heroes().into_iter().flat_map(|hero| belts.clone().map(|belt| (hero.clone(), belt)))
    {
        let mut stage = Stage::new(hero, [0.0, 0.0], [belt]);
        for _ in 0..10 {
            let slid = stage.slide(walk([-0.5, -0.3]));
            assert_near(slid.floor_velocity(), [1.5, 0.0]);
            assert_near(slid.next_move(), [-0.5, 0.0]);
        }
        assert_near(stage.position(), [10.0, 0.0]);
        assert_near(stage.slide(Slide::new([0.0, -1.0])).position(), [10.0, 0.0]);
    }
}

#[test]
fn a_conveyor_carries_along_a_slope_and_stops_at_a_wall() {
    let belt = ground().conveyor([5.0, 0.0]).at(Pose::IDENTITY.with_angle(0.75f32.atan()));
    let mut stage = Stage::new(square(), [0.0, 3.0], [belt, block([16.0, 0.0], [30.0, 99.0])]);
    assert_near(stage.slide(walk([0.0, -0.3])).position(), [4.0, 6.0]);
    let slid = (0..9).map(|_| stage.slide(walk([0.0, -0.3]))).last().unwrap();
    assert_near(slid.position(), [12.0, 12.0]);
    assert!(!slid.is_stuck() && slid.next_move() == Vec2::ZERO, "{slid:?}");
}

#[test]
fn the_floors_velocity_is_that_under_the_foot() {
    let mut stage = Stage::new(square(), [20.0, 0.0], [ground().conveyor([1.0, 0.0])]);
    stage.world.move_by(stage.bodies[0], Motion::new([2.0, -3.0]).turning(0.01)).unwrap();
    let velocity = stage.slide(walk([0.0, -0.3])).floor_velocity();
    assert!((velocity - Vec2::new(3.0, -2.78)).length() < 0.01, "{velocity:?}");
    assert_eq!(stage.slide(walk([0.0, 3.0])).floor_velocity(), Vec2::ZERO);
}

#[test]
fn a_jump_goes_round_a_corner_that_it_clips() {
    for hero in heroes() {
        let jump = |x: f32, run: f32| {
            let mut stage = Stage::new(hero.clone(), [x, 0.0], [block([-50.0, 16.0], [0.0, 30.0])]);
            stage.slide(walk([run, 20.0]).with_corner_correction(3.0))
        };
        let past = jump(1.5, 0.0);
        assert_near(past.position(), [4.0, 20.0]);
        assert!(past.ceiling().is_none() && past.next_move() == Vec2::new(0.0, 20.0), "{past:?}");
        assert!(!jump(0.5, 0.0).touched().is_empty(), "it is too far in");
        assert!(!jump(1.5, -0.5).touched().is_empty(), "it is heading under the ceiling");
    }
}

#[test]
fn a_dash_goes_over_or_under_a_corner_and_into_a_gap_that_just_fits() {
    let walls = || [block([10.0, -40.0], [30.0, 0.0]), block([10.0, 8.0], [30.0, 40.0])];
    for dash in [walk([20.0, 0.0]), Slide::new([20.0, 0.0])] {
        for (y, end) in [(-2.5, [20.0, 0.0]), (2.5, [20.0, 0.0]), (3.5, [6.0, 3.5])] {
            let mut stage = Stage::new(square(), [0.0, y], walls());
            assert_near(stage.slide(dash.with_corner_correction(3.0)).position(), end);
        }
        assert_near(Stage::new(square(), [0.0, 0.5], walls()).slide(dash).position(), [6.0, 0.5]);
    }
}

#[test]
fn a_dash_that_gravity_pulls_at_still_gets_on_to_the_ledge() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [0.0, -1.0], [block([10.0, -40.0], [30.0, 0.0])]);
        let dash = walk([20.0, -2.0]).with_corner_correction(3.0);
        assert_near(stage.slide(dash).position(), [20.0, 0.0]);
    }
}

#[test]
fn a_landing_is_not_corrected_off_a_ledge() {
    let mut stage = Stage::new(square(), [3.0, 5.0], [block([-50.0, -9.0], [0.0, 0.0])]);
    assert_near(stage.slide(walk([0.0, -9.0]).with_corner_correction(3.0)).position(), [3.0, 0.0]);
}

#[test]
fn surfaces_and_sensors_have_times_of_the_step() {
    let coin = block([13.0, 0.0], [14.0, 1.0]).sensor(true);
    let bodies = [ground(), coin, block([19.0, 0.0], [30.0, 99.0])];
    let slid = Stage::new(square(), [0.0, 15.0], bodies).slide(Slide::new([20.0, -60.0]));
    let times = [slid.touched()[0].t, slid.sensors()[0].t, slid.touched()[1].t];
    assert!(
        times.iter().zip([0.25, 0.45, 0.75]).all(|(t, wanted)| (t - wanted).abs() < 1e-5),
        "{times:?}"
    );
}

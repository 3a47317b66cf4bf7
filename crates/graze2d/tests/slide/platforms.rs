//! Bodies that carry, turn, push and crush.

use crate::{Stage, assert_near, block, body, ground, heroes, square, walk};
use graze2d::{Body, Motion, Part, Slid, Slide, Tile, TileMap, World};

fn platform() -> Body {
    block([-30.0, -4.0], [30.0, 0.0])
}

impl Stage {
    /// Moves the first body, and then the character.
    fn ride(&mut self, motion: impl Into<Motion>, by: [f32; 2]) -> Slid {
        self.world.move_by(self.bodies[0], motion).unwrap();
        self.slide(walk(by))
    }
}

#[test]
fn a_platform_carries_in_every_direction_at_any_speed() {
    let mut map =
        TileMap::new([2, 1], [16.0; 2], [crate::shape(Part::rect([0.0; 2], [16.0; 2]))]).unwrap();
    (0..2).for_each(|x| map.set([x, 0], Some(Tile::new(0))).unwrap());
    for hero in heroes() {
        for carrier in [platform(), Body::tiles(map.clone(), ()).at([-16.0, -16.0])] {
            for by @ [x, y] in [[0.7, 0.0], [0.0, 0.7], [0.0, -0.7], [-25.0, 25.0], [3.0, -25.0]] {
                let mut stage = Stage::new(hero.clone(), [0.0, 0.0], [carrier.clone()]);
                for _ in 0..40 {
                    let slid = stage.ride(by, [0.1, -0.3]);
                    assert!(slid.floor().is_some() && !slid.is_stuck(), "{by:?}: {slid:?}");
                }
                assert_near(stage.position(), [40.0 * x + 4.0, 40.0 * y]);
            }
        }
    }
}

#[test]
fn a_plain_slide_is_not_carried() {
    let mut stage = Stage::new(square(), [0.0, 0.0], [platform()]);
    stage.world.move_by(stage.bodies[0], [5.0, 0.0]).unwrap();
    assert_near(stage.slide(Slide::new([0.0, -1.0])).position(), [0.0, 0.0]);
}

#[test]
fn a_rider_jumps_off_a_rising_lift() {
    let slid = Stage::new(square(), [0.0, 0.0], [platform()]).ride([0.0, 2.0], [0.0, 1.0]);
    assert_near(slid.position(), [0.0, 3.0]);
    assert!(slid.floor().is_none());
}

#[test]
fn a_wheel_and_a_seesaw_carry_as_they_turn() {
    for hero in heroes() {
        let mut wheel = Stage::new(
            hero.clone(),
            [0.0, 0.0],
            [body(Part::circle([0.0; 2], 100.0)).at([0.0, -100.0])],
        );
        let turn = Motion::NONE.turning(-0.01);
        assert!((0..20).all(|_| wheel.ride(turn, [0.0, -0.3]).floor().is_some()));
        assert!((wheel.position().x - 20.0).abs() < 1.0, "{:?}", wheel.position());

        for way in [0.01, -0.01] {
            let mut seesaw = Stage::new(hero.clone(), [20.0, 0.0], [platform()]);
            for _ in 0..40 {
                let slid = seesaw.ride(Motion::NONE.turning(way), [0.0, -0.3]);
                assert!(slid.floor().is_some() && !slid.is_stuck(), "{slid:?}");
            }
            let end = seesaw.position();
            assert!((end.x - 18.4).abs() < 2.0 && (end.y - way * 780.0).abs() < 2.5, "{end:?}");
        }
    }
}

#[test]
fn a_wall_scrapes_a_rider_off_without_crushing() {
    for hero in heroes() {
        let mut stage =
            Stage::new(hero, [0.0, 0.0], [platform(), block([10.0, 1.0], [20.0, 30.0])]);
        assert!((0..10).all(|_| !stage.ride([2.0, 0.0], [0.0, -0.3]).is_stuck()));
        assert_near(stage.position(), [6.0, 0.0]);
    }
}

#[test]
fn a_lift_picks_up_from_the_ground_and_sets_down_on_it() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [0.0, 0.0], [platform().at([0.0, -3.0]), ground()]);
        for (rise, height) in [(0.8, 5.0), (-0.8, 0.0)] {
            assert!((0..10).all(|_| stage.ride([0.0, rise], [0.0, -0.3]).floor().is_some()));
            assert_near(stage.position(), [0.0, height]);
        }
    }
}

#[test]
fn a_moving_wall_pushes_however_fast_and_thin() {
    for hero in heroes() {
        for speed in [1.0, 50.0] {
            let mut stage =
                Stage::new(hero.clone(), [5.0, 0.0], [block([-0.1, 0.0], [0.0, 30.0]), ground()]);
            let slid = (0..3).map(|_| stage.ride([speed, 0.0], [-0.5, -0.3])).last().unwrap();
            assert_near(slid.position(), [3.0 * speed + 4.0, 0.0]);
            assert_eq!(slid.wall().map(|wall| wall.body), Some(stage.bodies[0]));
        }
    }
}

#[test]
fn a_swinging_door_pushes() {
    for hero in heroes() {
        let door = block([-1.0, -40.0], [1.0, 0.0]).at([0.0, 41.0]);
        let mut stage = Stage::new(hero, [6.0, 0.0], [door, ground()]);
        assert!((0..4).all(|_| !stage.ride(Motion::NONE.turning(0.1), [0.0, -0.3]).is_stuck()));
        assert!(stage.position().x > 18.0, "{:?}", stage.position());
    }
}

#[test]
fn it_is_crushed_against_a_wall_a_floor_or_a_ceiling_and_stays_out_of_them() {
    let cases = [
        ([1.5, 0.0], block([-30.0, 0.0], [-5.0, 30.0]), block([8.0, 0.0], [9.0, 30.0]), [4.0, 0.0]),
        ([0.0, -1.5], platform().at([0.0, 20.0]), block([90.0, 0.0], [99.0, 9.0]), [0.0, 0.0]),
    ];
    for hero in heroes() {
        for (by, press, wall, end) in cases.clone() {
            let mut stage = Stage::new(hero.clone(), [0.0, 0.0], [press, wall, ground()]);
            assert!((0..9).any(|_| stage.ride(by, [0.0, -0.3]).is_crushed()));
            for _ in 0..3 {
                assert!(
                    stage.ride(by, [0.0, -0.3]).is_crushed(),
                    "it is crushed while the press goes on"
                );
                assert_near(stage.position(), end);
            }
        }
    }
    let mut stage =
        Stage::new(square(), [0.0, 0.0], [platform(), block([-50.0, 10.0], [50.0, 11.0])]);
    let crushed = [0; 3].map(|_| stage.ride([0.0, 1.0], [0.0, -0.3]).is_crushed());
    assert_eq!(crushed, [false, false, true]);
    assert_near(stage.position(), [0.0, 2.0]);
}

#[test]
fn a_press_that_only_clips_it_pushes_it_aside() {
    let mut stage = Stage::new(square(), [33.5, 0.0], [platform().at([0.0, 12.5]), ground()]);
    assert!(!stage.ride([0.0, -2.0], [0.0, -0.3]).is_stuck());
    assert_near(stage.position(), [34.0, 0.0]);
}

#[test]
fn a_platform_carries_across_the_edge_of_a_wrapped_world() {
    let world = World::wrapping(Some(100.0), None).unwrap();
    let mut stage =
        Stage::within(world, body(square()).at([90.0, 0.0]), [platform().at([80.0, 0.0])]);
    assert!((0..10).all(|_| stage.ride([3.0, 0.5], [0.0, -0.3]).floor().is_some()));
    assert_near(stage.position(), [20.0, 5.0]);
}

#[test]
fn a_thin_character_is_not_squeezed_through_a_thin_wall() {
    let wall = body(Part::polyline([[2.0, 0.0], [2.0, 90.0]]));
    let bodies = [block([-30.0, 0.0], [-1.0, 90.0]), wall, ground()];
    let mut stage = Stage::new(Part::rect([-1.0, 0.0], [1.0, 40.0]), [0.0, 0.0], bodies);
    assert!(stage.ride([2.9, 0.0], [0.0, -0.3]).is_crushed());
    assert_near(stage.position(), [1.0, 0.0]);
}

#[test]
fn one_that_starts_in_a_platform_or_in_a_wall_is_freed_and_not_crushed() {
    let mut sunk = Stage::new(square(), [0.0, -3.0], [platform()]);
    assert_near(sunk.ride([0.0, 0.1], [0.0, -0.3]).position(), [0.0, 0.1]);
    let mut walled =
        Stage::new(square(), [0.0, 0.0], [platform(), block([1.0, 0.0], [30.0, 30.0])]);
    assert_near(walled.ride([0.1, 0.0], [0.0, -0.3]).position(), [-3.0, 0.0]);
}

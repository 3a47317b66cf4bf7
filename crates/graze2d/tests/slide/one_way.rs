//! One-way bodies, parts and cells.

use crate::{Stage, UP, assert_near, block, body, heroes, shape, square, walk};
use graze2d::{Body, Part, Pose, Slide, Tile, TileMap};

/// A shelf at y = 0 from x = -32 to 32, in each way that it can be made.
fn shelves() -> [Vec<Body>; 5] {
    let plank = || Part::rect([0.0, -4.0], [16.0, 0.0]);
    let mut map = TileMap::new([4, 1], [16.0; 2], [shape(plank().one_way(UP))]).unwrap();
    (0..4).for_each(|x| map.set([x, 0], Some(Tile::new(0))).unwrap());
    let upside_down = Pose::IDENTITY.with_angle(std::f32::consts::PI);
    [
        [-32.0, -16.0, 0.0, 16.0].map(|x| body(plank()).at([x, 0.0]).one_way(UP)).into(),
        vec![body(Part::rect([-32.0, -4.0], [32.0, 0.0]).one_way(UP))],
        vec![body(Part::polyline([[-32.0, 0.0], [0.0, 0.0], [32.0, 0.0]])).one_way(UP)],
        vec![Body::tiles(map, ()).at([-32.0, 0.0])],
        vec![block([-32.0, 0.0], [32.0, 4.0]).one_way([0.0, -1.0]).at(upside_down)],
    ]
}

fn stages(at: [f32; 2]) -> impl Iterator<Item = Stage> {
    heroes()
        .into_iter()
        .flat_map(move |hero| shelves().map(|shelf| Stage::new(hero.clone(), at, shelf)))
}

#[test]
fn it_rises_through_stacked_tiles_and_lands_on_the_top_one() {
    let tiles = [-16.0, 0.0].map(|y| block([0.0, y], [16.0, y + 16.0]).one_way(UP));
    let mut stage = Stage::new(Part::rect([-2.0; 2], [2.0; 2]), [8.0, 8.0], tiles);
    assert_near(stage.slide(Slide::new([0.0, 20.0])).position(), [8.0, 28.0]);
    assert_near(stage.slide(Slide::new([0.0, -20.0])).position(), [8.0, 18.0]);
}

#[test]
fn it_jumps_through_lands_walks_and_drops() {
    for mut stage in stages([-20.0, -30.0]) {
        assert!(stage.slide(walk([0.0, 35.0])).touched().is_empty());
        assert!(stage.slide(walk([0.0, -9.0])).floor().is_some());
        for _ in 0..80 {
            assert!(stage.slide(walk([0.5, -0.3])).floor().is_some());
        }
        assert_near(stage.position(), [20.0, 0.0]);
        assert!(stage.slide(walk([0.0, -0.3]).with_snap(2.0).drop_through(true)).floor().is_none());
        assert_near(stage.slide(walk([0.0, -1.0]).with_snap(2.0)).position(), [20.0, -1.3]);
    }
}

#[test]
fn it_neither_frees_nor_holds_a_mover_that_is_part_way_through() {
    for mut stage in stages([0.0, -2.0]) {
        assert_near(stage.slide(walk([0.0, 0.0])).position(), [0.0, -2.0]);
        assert_near(stage.slide(walk([9.0, -1.0])).position(), [9.0, -3.0]);
        assert_near(stage.slide(walk([0.0, -20.0])).position(), [9.0, -23.0]);
    }
}

#[test]
fn it_holds_a_mover_that_is_in_it_by_less_than_the_rest_gap() {
    for mut stage in stages([3.0, -0.005]) {
        assert_near(stage.slide(walk([9.0, -5.0])).position(), [12.0, 0.0]);
    }
}

#[test]
fn its_ends_are_not_walls() {
    for mut stage in stages([-50.0, -5.0]) {
        assert_near(stage.slide(walk([100.0, 0.0]).with_step(2.0)).position(), [50.0, -5.0]);
    }
}

#[test]
fn a_round_foot_steps_on_to_the_end_of_a_shelf() {
    for mut stage in stages([-50.0, -3.0]).skip(shelves().len()) {
        stage.world.insert(block([-99.0, -9.0], [99.0, -3.0])).unwrap();
        for _ in 0..50 {
            stage.slide(walk([1.0, -0.3]).with_step(4.0));
        }
        assert_near(stage.position(), [0.0, 0.0]);
    }
}

#[test]
fn a_rising_shelf_catches_a_mover_that_it_overtakes() {
    for fall in [-1.0, 0.0, 1.0] {
        let mut stage = Stage::new(square(), [0.0, 2.0], shelves()[1].clone());
        stage.world.move_by(stage.bodies[0], [0.0, 6.0]).unwrap();
        assert_near(stage.slide(walk([0.0, fall])).position(), [0.0, 6.0]);
    }
}

#[test]
fn a_falling_shelf_passes_a_slower_mover() {
    let mut stage = Stage::new(square(), [0.0, -3.0], shelves()[1].clone());
    stage.world.move_by(stage.bodies[0], [0.0, -20.0]).unwrap();
    assert_near(stage.slide(walk([0.0, -1.0])).position(), [0.0, -4.0]);
}

#[test]
fn a_moving_shelf_carries_and_can_be_dropped_through() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [0.0, 0.0], shelves()[1].clone());
        for by in [[0.3, 0.7], [-0.1, -2.3], [0.0, 0.9]].into_iter().flat_map(|by| [by; 50]) {
            stage.world.move_by(stage.bodies[0], by).unwrap();
            assert!(stage.slide(walk([0.0, -0.3])).floor().is_some());
        }
        assert_near(stage.position(), [10.0, -35.0]);
        stage.world.move_by(stage.bodies[0], [0.0, 1.0]).unwrap();
        assert_near(stage.slide(walk([0.0, -1.0]).drop_through(true)).position(), [10.0, -36.0]);
    }
}

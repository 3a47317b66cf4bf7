//! Slides that know no up: seams, corners, slots, recovery, sensors, bounces and wrapping.

use crate::{Stage, assert_near, block, body, ground, heroes, shape, square};
use graze2d::{Body, Filter, Part, Shape, Slid, Slide, Vec2, World};

fn tiles() -> [Body; 3] {
    [0.0, 16.0, 32.0].map(|x| block([0.0, -16.0], [16.0, 0.0]).at([x, 0.0]))
}

fn ball() -> Part {
    Part::circle([0.0, 0.0], 1.0)
}

#[test]
fn a_free_move_is_exact() {
    let slid = Stage::new(square(), [0.5, 3.0], [ground()]).slide(Slide::new([7.25, 1.5]));
    assert_eq!(slid.path(), [Vec2::new(0.5, 3.0), Vec2::new(7.75, 4.5)]);
    assert_eq!((slid.next_move(), slid.touched()), (Vec2::new(7.25, 1.5), &[][..]));
}

#[test]
fn seams_do_not_catch() {
    let slid = Stage::new(square(), [8.0, 0.0], tiles()).slide(Slide::new([30.0, -2.0]));
    assert_eq!((slid.position(), slid.next_move()), (Vec2::new(38.0, 0.0), Vec2::new(30.0, 0.0)));
    assert!(slid.floor().is_none(), "only characters have floors");
}

#[test]
fn a_corner_stops_it_and_both_surfaces_are_reported() {
    let bodies = tiles().into_iter().chain([block([32.0, 0.0], [48.0, 16.0])]);
    let mut stage = Stage::new(square(), [8.0, 0.0], bodies);
    let slid = stage.slide(Slide::new([30.0, -2.0]));
    assert_eq!((slid.position(), slid.next_move()), (Vec2::new(28.0, 0.0), Vec2::ZERO));
    let [floor, wall, ..] = slid.touched() else { panic!("{slid:?}") };
    assert_eq!(
        (floor.body, floor.t, floor.normal),
        (stage.bodies[0], 0.0, Some(Vec2::new(0.0, 1.0)))
    );
    assert_eq!((wall.body, wall.normal), (stage.bodies[3], Some(Vec2::new(-1.0, 0.0))));
    assert!((wall.t - 2.0 / 3.0).abs() < 1e-5);
}

#[test]
fn no_speed_passes_through_a_line() {
    for hero in heroes().into_iter().chain([Part::circle([4.0, 0.0], 0.0)]) {
        let wall = body(Part::polyline([[50.0, -99.0], [50.0, 99.0]]));
        let end = Stage::new(hero, [0.0, 0.0], [wall]).slide(Slide::new([1e5, 0.0])).position();
        assert!((45.5..46.01).contains(&end.x) && end.y == 0.0, "{end:?}");
    }
}

#[test]
fn an_exact_fit_enters_a_slot_and_moves_along_it() {
    for hero in heroes() {
        let sides = || [-20.0, 4.0].map(|x| block([x, -40.0], [x + 16.0, 0.0]));
        let mut stage = Stage::new(hero, [0.0, 5.0], sides());
        assert_near(stage.slide(Slide::new([0.0, -25.0])).position(), [0.0, -20.0]);
        assert_near(stage.slide(Slide::new([3.0, -5.0])).position(), [0.0, -25.0]);
        assert_near(stage.slide(Slide::new([-3.0, 9.0])).position(), [0.0, -16.0]);
    }
}

#[test]
fn a_slot_that_is_too_narrow_is_not_entered() {
    let sides = [block([-20.0, -40.0], [-3.9, 0.0]), block([3.9, -40.0], [20.0, 0.0])];
    let slid = Stage::new(square(), [0.0, 5.0], sides).slide(Slide::new([0.0, -25.0]));
    assert_near(slid.position(), [0.0, 0.0]);
}

#[test]
fn a_wedge_holds_it_still() {
    let wedge = body(Part::polyline([[-10.0, 40.0], [0.0, 0.0], [10.0, 40.0]]));
    let mut stage = Stage::new(ball(), [3.0, 30.0], [wedge]);
    let rest = stage.slide(Slide::new([0.0, -50.0])).position();
    assert_near(rest, [0.0, 17f32.sqrt()]);
    assert_eq!(stage.slide(Slide::new([0.0, -50.0])).position(), rest);
}

#[test]
fn it_follows_a_curve_of_many_edges() {
    let bowl = (0..=600).map(|at| at as f32 / 10.0 - 30.0).map(|x| [x, x * x / 30.0]);
    let mut stage = Stage::new(ball(), [-25.0, 25.0], [body(Part::polyline(bowl))]);
    let end = stage.slide(Slide::new([0.0, -400.0])).position();
    assert!(end.x.abs() < 0.5 && (end.y - 1.0).abs() < 0.02, "{end:?}");
}

#[test]
fn it_is_freed_from_all_solids_at_once_and_then_moves() {
    for hero in heroes() {
        let slid = Stage::new(hero, [16.0, -3.0], tiles()).slide(Slide::new([5.0, 0.0]));
        assert_near(slid.path()[0], [16.0, 0.0]);
        assert_near(slid.position(), [21.0, 0.0]);
        assert!(!slid.is_stuck());
    }
}

#[test]
fn it_is_stuck_if_the_way_out_is_too_far() {
    let mut stage = Stage::new(square(), [0.0, -3.0], [ground()]);
    let slid = stage.slide(Slide::new([5.0, 0.0]).with_max_recovery(2.0));
    assert_eq!(
        (slid.position(), slid.is_stuck(), slid.is_crushed()),
        (Vec2::new(0.0, -3.0), true, false)
    );
    assert!(!stage.slide(Slide::new([5.0, 0.0]).with_max_recovery(3.5)).is_stuck());
}

#[test]
fn sensors_on_the_real_path_are_reported_and_do_not_block() {
    let coin = |at| body(ball()).at(at).sensor(true);
    let bodies = [ground(), coin([30.0, 4.0]), coin([15.0, 4.0]), coin([30.0, -20.0])];
    let mut stage = Stage::new(square(), [0.0, 10.0], bodies);
    let slid = stage.slide(Slide::new([40.0, -40.0]));
    assert_near(slid.position(), [40.0, 0.0]);
    let crossed: Vec<_> = slid.sensors().iter().map(|hit| hit.body).collect();
    assert_eq!(crossed, [stage.bodies[2], stage.bodies[1]]);
    let unseen = stage.slide(Slide::new([-40.0, 0.0]).with_filter(Filter::ALL.solid_only()));
    assert!(unseen.sensors().is_empty());
}

#[test]
fn sensor_parts_block_on_neither_side() {
    let with_aura = Shape::new([square(), Part::circle([0.0, 4.0], 12.0).sensor(true)]).unwrap();
    let [mover, post] = [0.0, 50.0].map(|x| Body::new(&with_aura, ()).at([x, 0.0]));
    let slid = Stage::within(World::new(), mover, [post]).slide(Slide::new([60.0, 0.0]));
    assert_near(slid.position(), [42.0, 0.0]);
    assert_eq!(slid.sensors().iter().map(|hit| hit.part).collect::<Vec<_>>(), [1]);

    let mut ghost = Stage::within(World::new(), body(square()).sensor(true), [ground()]);
    assert_near(ghost.slide(Slide::new([0.0, -9.0])).position(), [0.0, -9.0]);
}

#[test]
fn layers_and_filters_choose_what_blocks() {
    let wall = |x: f32| block([x, -9.0], [x + 1.0, 9.0]);
    let walls = [wall(10.0).with_layers(2), wall(20.0).with_mask(2), wall(30.0), wall(40.0)];
    let mut stage = Stage::within(World::new(), body(ball()).with_layers(1).with_mask(1), walls);
    let slide = Slide::new([50.0, 0.0]).with_filter(Filter::ALL.ignoring(stage.bodies[2]));
    assert_near(stage.slide(slide).position(), [39.0, 0.0]);
}

#[test]
fn a_shape_slides_as_a_body_does() {
    let (mut stage, mut slid) = (Stage::new(square(), [8.0, 3.0], tiles()), Slid::new());
    let slide = Slide::new([30.0, -7.0]).with_filter(Filter::ALL.ignoring(stage.mover));
    stage
        .world
        .view()
        .slide_shape(shape(square()).at([8.0, 3.0]).unwrap(), slide, &mut slid)
        .unwrap();
    assert_eq!(slid.path(), stage.slide(slide).path());
}

#[test]
fn a_ball_bounces() {
    let drop = |restitution| {
        Stage::new(ball(), [0.0, 5.0], [ground()])
            .slide(Slide::new([6.0, -8.0]).bouncing(restitution))
    };
    for (restitution, height, rise) in [(1.0, 5.0, 8.0), (0.5, 3.0, 4.0), (0.0, 1.0, 0.0)] {
        assert_near(drop(restitution).position(), [6.0, height]);
        assert_near(drop(restitution).next_move(), [6.0, rise]);
    }
}

#[test]
fn a_ball_keeps_its_speed_in_a_box_of_tiles() {
    let ring = (0..25).map(|at| [at % 5, at / 5]).filter(|cell| cell.iter().any(|at| at % 4 == 0));
    let ring = ring.map(|cell| block([0.0; 2], [8.0; 2]).at(cell.map(|at| at as f32 * 8.0)));
    for mover in [ball(), Part::rect([-1.0; 2], [1.0; 2]), Part::circle([0.0; 2], 0.0)] {
        for first in [[4.0, 4.0], [3.0, -7.0], [70.0, 31.0]] {
            let (mut stage, mut by) =
                (Stage::new(mover.clone(), [20.0; 2], ring.clone()), Vec2::from(first));
            for _ in 0..200 {
                by = stage.slide(Slide::new(by).bouncing(1.0)).next_move();
                assert_near(Vec2::new(by.x.abs(), by.y.abs()), first.map(f32::abs));
                assert!(
                    <[f32; 2]>::from(stage.position()).iter().all(|at| (7.99..32.01).contains(at))
                );
            }
        }
    }
}

#[test]
fn it_slides_across_the_edges_of_a_wrapped_world() {
    let world = World::wrapping(Some(48.0), Some(64.0)).unwrap();
    let floor = [8.0, 24.0, 40.0].map(|x| block([-8.0, -8.0], [8.0, 0.0]).at([x, 60.0]));
    let mut stage = Stage::within(world, body(square()).at([40.0, 5.0]), floor);
    assert_near(stage.slide(Slide::new([120.0, -20.0])).position(), [16.0, 60.0]);

    stage.world.insert(block([-1.0, -4.0], [1.0, 4.0]).at([2.0, 2.0])).unwrap();
    let slid = stage.slide(Slide::new([40.0, -1.0]));
    assert_near(slid.position(), [45.0, 60.0]);
    assert!(slid.touched().iter().any(|hit| hit.offset == Vec2::new(48.0, 64.0)), "{slid:?}");
}

#[test]
fn a_wrapped_world_with_no_room_leaves_it_stuck() {
    let world = World::wrapping(Some(32.0), Some(32.0)).unwrap();
    let quarters = [[8.0, 8.0], [8.0, 24.0], [24.0, 8.0], [24.0, 24.0]];
    let solid = quarters.map(|at| block([-8.0; 2], [8.0; 2]).at(at));
    let slid =
        Stage::within(world, body(ball()).at([3.0, 3.0]), solid).slide(Slide::new([1.0, 0.0]));
    assert_eq!((slid.is_stuck(), slid.position()), (true, Vec2::new(3.0, 3.0)));
}

#[test]
fn bad_numbers_are_errors_that_name_the_cause() {
    let (mut stage, fine) = (Stage::new(square(), [1e7, 0.0], []), Slide::new([1.0, 0.0]));
    for (slide, cause) in [
        (Slide::new([f32::NAN, 0.0]), "move"),
        (Slide::new([1e7, 0.0]), "end of the move"),
        (fine.with_up([0.0, 0.0]), "up direction"),
        (fine.with_max_slope(45.0), "steepest slope"),
        (fine.with_snap(-1.0), "snap distance"),
        (fine.with_step(f32::INFINITY), "step height"),
        (fine.with_max_recovery(f32::NAN), "recovery distance"),
        (fine.bouncing(1.5), "restitution"),
    ] {
        let error = stage.world.view().slide(stage.mover, slide, &mut Slid::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_point_in_a_sharp_corner_of_lines_stays_in_when_its_moves_grow() {
    let pen = body(Part::polyline([[0.0, 0.0], [40.0, 3.0], [0.0, 6.0], [0.0, 0.0]]));
    let mut stage = Stage::new(Part::circle([0.0; 2], 0.0), [39.0, 3.0], [pen]);
    for length in [2.0, 2.0, 200.0, 2000.0] {
        assert!(stage.slide(Slide::new([length, 0.0])).position().x < 40.0);
    }
    assert_near(stage.slide(Slide::new([-10.0, 0.0])).position(), [30.0, 3.0]);
}

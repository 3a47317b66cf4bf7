//! Named scenes with known outcomes, and bad input.

use super::oracle::{Point, length, minus};
use super::{X, at, stage};
use crate::common::{Named, add, ball, level, shape, step};
use graze2d::{Body, BodyId, Crowd, Error, Part, Pose, Shape, World};

#[track_caller]
fn assert_at<const N: usize>(world: &Named, ids: [BodyId; N], expected: [Point; N]) {
    let found = ids.map(|id| at(world, id));
    let is_near = |(&found, expected)| length(minus(found, expected)) < 0.01;
    assert!(found.iter().zip(expected).all(is_near), "{found:?}, not {expected:?}");
}

fn pushbox() -> Shape {
    shape(Part::rect([-10.0, -40.0], [10.0, 0.0]))
}

#[test]
fn a_cornered_fighter_stays_and_the_other_takes_the_whole_push() {
    let round = shape(Part::capsule([0.0, -30.0], [0.0, -10.0], 10.0));
    for body in [pushbox(), round] {
        for (wall, inward) in [(10.0, 1.0), (150.0, -1.0)] {
            for weights in [[1.0, 1.0], [1.0, 1e6], [f32::INFINITY, 1.0]] {
                for (start, share) in [(6.0, 1.0), (6.0, 0.5), (0.0, 1.0)] {
                    let mut world = stage();
                    let ids =
                        [0.0, start].map(|x| add(&mut world, "", &body, [wall + inward * x, 0.0]));
                    let crowd = Crowd::new(&ids).with_weights(&weights).with_share(share);
                    world.separate(crowd.along(X)).unwrap();
                    let mut ids = ids;
                    if start == 0.0 && at(&world, ids[0])[0] != f64::from(wall) {
                        assert!(weights[0].is_finite());
                        ids.reverse();
                    }
                    let end = wall + inward * (start + share * (20.0 - start));
                    assert_at(&world, ids, [[wall.into(), 0.0], [end.into(), 0.0]]);
                }
            }
        }
    }
}

#[test]
fn a_push_passes_along_a_row_from_a_wall() {
    let mut world = stage();
    let ids = [11.0, 26.0, 47.0].map(|x| add(&mut world, "", &pushbox(), [x, 0.0]));
    world.separate(Crowd::new(&ids).along(X).with_share(1.0)).unwrap();
    assert_at(&world, ids, [[10.0, 0.0], [30.0, 0.0], [50.0, 0.0]]);
}

#[test]
fn a_fighter_that_lands_on_a_head_slips_off_on_the_side_that_it_came_from() {
    for side in [-1.0, 1.0] {
        let mut world = stage();
        let ids =
            [[80.0, 0.0], [80.0 + 3.0 * side, -42.0]].map(|at| add(&mut world, "", &pushbox(), at));
        let moves = [[0.0, 1.0], [-3.0 * side, 3.0]];
        world.separate(Crowd::new(&ids).moving(&moves).along(X).with_share(1.0)).unwrap();
        let side = f64::from(side);
        assert_at(&world, ids, [[80.0 - 10.0 * side, 0.0], [80.0 + 10.0 * side, -39.0]]);
    }
}

#[test]
fn members_in_one_place_part_along_a_corridor_and_out_of_a_corner() {
    let wide = shape(Part::rect([-12.0, -8.0], [12.0, 8.0]));
    for (member, width) in [(wide, 24.0), (ball(8.0), 16.0)] {
        for (x, weight) in [(64.0, 1.0), (16.0 + width / 2.0, f32::INFINITY)] {
            let mut world = World::new();
            world.insert(Body::tiles(level(&["########", "#      #", "########"]), "")).unwrap();
            let ids = [0; 2].map(|_| add(&mut world, "", &member, [x, 24.0]));
            for _ in 0..16 {
                world.separate(Crowd::new(&ids).with_weights(&[1.0, weight])).unwrap();
            }
            let [a, b] = ids.map(|id| at(&world, id));
            assert!((length(minus(a, b)) - f64::from(width)).abs() < 0.1, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn only_solid_parts_that_interact_push() {
    let disc = || Part::circle([0.0, 0.0], 5.0).named("disc").with_layers(1);
    let body = |part: Part| Body::new(&shape(part), "");
    let moves = |second: Body<&'static str>, part_mask: u32, is_enabled: bool| {
        let mut world = World::new();
        let first = body(disc()).with_layers(1).with_group(7);
        let ids = [first, second.at([4.0, 0.0])].map(|body| world.insert(body).unwrap());
        world.set_part_enabled(ids[0], "disc", is_enabled).unwrap();
        world.separate(Crowd::new(&ids).with_part_mask(part_mask)).unwrap();
        ids.map(|id| world.motion(id).unwrap().displacement().x)
    };
    for part in [disc(), Part::circle([0.0, 0.0], 5.0)] {
        assert_eq!(moves(body(part.clone()), 1, true), [-1.5, 1.5]);
        assert_eq!(moves(body(part.clone()), 2, true), [0.0; 2]);
        assert_eq!(moves(body(part.clone()), 1, false), [0.0; 2]);
        let plain = || body(part.clone());
        let unmet = [
            plain().with_mask(2),
            plain().with_layers(0),
            plain().with_group(7),
            plain().sensor(true),
            plain().one_way(X),
            body(part.clone().with_mask(2)),
            body(part.clone().sensor(true)),
            body(part.clone().one_way(X)),
            Body::new(&Shape::new([]).unwrap(), ""),
        ];
        unmet.into_iter().for_each(|second| assert_eq!(moves(second, 1, true), [0.0; 2]));
    }
}

#[test]
fn only_solid_walls_that_face_a_push_stop_it() {
    let wall = || Body::new(&shape(Part::rect([-7.0, -20.0], [-5.0, 20.0])), "wall");
    for (wall, stops) in [
        (wall(), true),
        (wall().one_way(X), true),
        (wall().one_way([-1.0, 0.0]), false),
        (wall().sensor(true), false),
        (wall().with_mask(0), false),
    ] {
        let mut world = World::new();
        world.insert(wall).unwrap();
        let ids = [0.0, 4.0].map(|x| add(&mut world, "", &ball(5.0), [x, 0.0]));
        world.separate(Crowd::new(&ids).with_share(1.0)).unwrap();
        let x = if stops { 0.0 } else { -3.0 };
        assert_at(&world, ids, [[x, 0.0], [x + 10.0, 0.0]]);
    }
}

#[test]
fn a_wall_that_has_moved_into_a_member_frees_it_unless_it_is_immovable() {
    let mut world = World::new();
    let wall = add(&mut world, "wall", &pushbox(), [-16.0, 20.0]);
    let ids = [-10.0, 10.0].map(|y| add(&mut world, "", &ball(5.0), [0.0, y]));
    world.move_by(wall, [3.0, 0.0]).unwrap();
    world.separate(Crowd::new(&ids).with_weights(&[1.0, f32::INFINITY])).unwrap();
    assert_at(&world, ids, [[2.0, -10.0], [0.0, 10.0]]);
}

#[test]
fn pushes_cross_a_seam_and_extend_motions() {
    let mut world = World::wrapping(Some(100.0), None).unwrap();
    let ids = [("left", 79.0), ("right", 1.0)]
        .map(|(name, x)| add(&mut world, name, &ball(5.0), [x, 0.0]));
    add(&mut world, "bystander", &ball(1.0), [86.0, 0.0]);
    world.set_sensor(world.ids().last().unwrap(), true).unwrap();
    world.move_by(ids[0], [20.0, 0.0]).unwrap();
    world.separate(Crowd::new(&ids).with_weights(&[3.0, 1.0])).unwrap();
    assert_at(&world, ids, [[98.0, 0.0], [4.0, 0.0]]);
    assert_eq!(ids.map(|id| world.motion(id).unwrap().displacement().x), [19.0, 3.0]);
    assert!(step(&mut world).contains(&"+left bystander".into()));
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut world = stage();
    let map = world.ids().next().unwrap();
    let [a, b, gone] = [50.0, 52.0, 0.0].map(|x| add(&mut world, "", &ball(5.0), [x, -50.0]));
    world.remove(gone).unwrap();
    let far = add(&mut world, "", &ball(5.0), [-1e7, 500.0]);
    world.move_by(far, [1.6e7, 0.0]).unwrap();
    let (ids, hash) = ([a, b], world.state_hash());
    assert_eq!(world.separate(Crowd::new(&[a, b, gone])), Err(Error::StaleBody(gone)));
    let crowd = Crowd::new(&ids);
    for (crowd, cause) in [
        (Crowd::new(&[a, b, a]), "twice"),
        (Crowd::new(&[a, b, map]), "tile map"),
        (crowd.moving(&[[0.0; 2]]), "as many moves"),
        (crowd.moving(&[[0.0; 2], [f32::NAN, 0.0]]), "move"),
        (crowd.with_weights(&[]), "as many weights"),
        (crowd.with_weights(&[1.0, 0.0]), "weight"),
        (crowd.with_weights(&[f32::NAN, 1.0]), "weight"),
        (crowd.with_share(1.5), "share"),
        (crowd.with_share(f32::NAN), "share"),
        (crowd.along([0.0, 0.0]), "axis"),
        (Crowd::new(&[a, b, far]).moving(&[X, X, [1.6e7, 0.0]]), "end of the move"),
        (Crowd::new(&[a, b, far]).moving(&[X, X, [1e6, 0.0]]), "sum of a body's moves"),
    ] {
        let message = world.separate(crowd).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(world.state_hash(), hash, "{message}");
    }
    world.separate(Crowd::new(&[])).unwrap();
    world.separate(crowd.with_weights(&[f32::INFINITY; 2])).unwrap();
    world.separate(crowd.with_share(0.0)).unwrap();
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn extreme_members_are_no_error() {
    let dots = [ball(0.0), ball(1e-30), ball(1e6), shape(Part::polyline([[0.0, 0.0], [9.0, 0.0]]))];
    for weights in [[1e-45, f32::MAX, 1.0], [f32::INFINITY, 1.0, f32::INFINITY]] {
        for (first, second) in dots.iter().flat_map(|a| dots.iter().map(move |b| (a, b))) {
            let mut world = stage();
            let ids = [first, second, second].map(|dot| add(&mut world, "", dot, [50.0, -50.0]));
            let crowd = Crowd::new(&ids).with_weights(&weights);
            world.separate(crowd).unwrap();
            world.separate(crowd.along([1e-40, 1e30])).unwrap();
            world.validate();
        }
    }
}

#[test]
fn a_running_crowd_allocates_nothing() {
    let mut world = stage();
    let shapes = [ball(5.0), pushbox(), shape(Part::capsule([0.0, 0.0], [4.0, 0.0], 3.0))];
    let home = |index: usize| [12.0 + (index % 10) as f32 * 9.0, -6.0 - (index / 10) as f32 * 8.0];
    let ids =
        Vec::from_iter((0..80).map(|index| add(&mut world, "", &shapes[index % 3], home(index))));
    let moves = vec![[-1.0, 1.0]; ids.len()];
    let mut play = || {
        ids.iter().enumerate().for_each(|(i, &id)| world.place(id, Pose::new(home(i))).unwrap());
        for _ in 0..4 {
            world.separate(Crowd::new(&ids).moving(&moves)).unwrap();
            world.clear_motions();
        }
    };
    play();
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

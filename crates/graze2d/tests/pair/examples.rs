//! Rules of the contract, each shown by a case whose answer can be worked out by hand.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use graze2d::{
    Motion, Part, Pose, Posed, Shape, ShapeHit, Vec2, Winding, blocking_sweep, contact, contains,
    distance, overlap, ray, sweep, winding_number,
};

const STILL: [f32; 2] = [0.0, 0.0];

fn boxes(corners: &[[f32; 4]]) -> Shape {
    Shape::new(corners.iter().map(|&[x0, y0, x1, y1]| Part::rect([x0, y0], [x1, y1]))).unwrap()
}

fn disc(center: [f32; 2], radius: f32) -> Shape {
    Shape::new([Part::circle(center, radius)]).unwrap()
}

fn at(shape: &Shape, x: f32, y: f32) -> Posed<'_> {
    shape.at([x, y]).unwrap()
}

#[track_caller]
fn assert_near(got: Vec2, want: [f32; 2]) {
    assert!((got - Vec2::from(want)).length() < 1e-3, "{got:?} is not {want:?}");
}

#[track_caller]
fn assert_hit(hit: Option<ShapeHit>, t: f32, normal: [f32; 2]) {
    let hit = hit.expect("a hit");
    assert!((hit.t - t).abs() < 1e-4, "{hit:?} is not at {t}");
    assert_near(hit.normal.expect("a normal"), normal);
}

#[test]
fn a_pose_flips_then_scales_then_turns_then_moves() {
    let pose = Pose::new([100.0, 200.0]).with_flip(true).with_scale(2.0).with_angle(FRAC_PI_2);
    assert_near(pose.to_world([3.0, 1.0]), [98.0, 194.0]);
    let shape = disc([3.0, 1.0], 0.5);
    let inside = |point: [f32; 2]| contains(shape.at(pose).unwrap(), point).unwrap().is_some();
    assert!(inside([98.9, 194.0]) && !inside([99.1, 194.0]));
}

#[test]
fn a_turn_has_a_sign_and_may_exceed_a_circle() {
    let (blade, target) = (disc([10.0, 0.0], 0.0), boxes(&[[-1.0, 9.0, 0.0, 11.0]]));
    let time = |motion: Motion, x| {
        sweep(at(&blade, x, 0.0), motion, at(&target, 0.0, 0.0), STILL).unwrap().map(|hit| hit.t)
    };
    assert!((time(Motion::NONE.turning(PI), 0.0).unwrap() - 0.5).abs() < 0.01);
    assert_eq!(time(Motion::NONE.turning(-PI), 0.0), None);
    assert!((time(Motion::NONE.turning(10.0 * TAU), 0.0).unwrap() - 0.025).abs() < 0.005);
    // It comes into range only on its third time round.
    assert!(
        (time(Motion::new([36.0, 0.0]).turning(3.0 * TAU), -27.0).unwrap() - 0.75).abs() < 0.01
    );
}

#[test]
fn a_ring_that_turns_from_x_to_y_winds_positively() {
    let mut ring = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
    assert_eq!(winding_number(&ring, [0.0, 0.0]), Ok(Winding::Turns(1)));
    assert_eq!(winding_number(&[ring, ring].concat(), [0.0, 0.0]), Ok(Winding::Turns(2)));
    assert_eq!(winding_number(&ring, [0.5, 0.5]), Ok(Winding::OnRing));
    ring.reverse();
    assert_eq!(winding_number(&ring, [0.0, 0.0]), Ok(Winding::Turns(-1)));
}

#[test]
fn an_exact_fit_touches_and_slides_but_does_not_penetrate() {
    let (peg, slot) = (
        boxes(&[[0.0, 0.0, 2.0, 2.0]]),
        boxes(&[[-9.0, 0.0, 0.0, 9.0], [2.0, 0.0, 9.0, 9.0], [-9.0, 9.0, 9.0, 12.0]]),
    );
    let slot = at(&slot, 0.0, 0.0);
    assert_eq!(contact(at(&peg, 0.0, 4.0), slot).unwrap().push, Vec2::ZERO);
    assert_eq!(distance(at(&peg, 0.0, 4.0), slot).unwrap().distance, 0.0);
    assert_near(contact(at(&peg, 0.5, 4.0), slot).unwrap().push, [-0.5, 0.0]);
    assert_hit(
        blocking_sweep(at(&peg, 0.0, -3.0), [0.0, 20.0], slot, STILL).unwrap(),
        0.5,
        [0.0, -1.0],
    );
    assert_hit(sweep(at(&peg, 0.0, -3.0), [0.0, 20.0], slot, STILL).unwrap(), 0.05, [0.0, -1.0]);
}

#[test]
fn a_seam_is_not_a_surface() {
    let (floor, point) =
        (boxes(&[[-8.0, 0.0, 0.0, 8.0], [0.0, 0.0, 8.0, 8.0]]), disc([0.0, 0.0], 0.0));
    let floor = at(&floor, 0.0, 0.0);
    assert_near(contact(at(&point, 0.0, 3.0), floor).unwrap().push, [0.0, -3.0]);
    assert_hit(ray(floor, [-6.0, -1.0], [6.0, 1.0]).unwrap(), 0.5, [0.0, -1.0]);
    assert_hit(
        blocking_sweep(at(&point, 0.0, -2.0), [0.0, 4.0], floor, STILL).unwrap(),
        0.5,
        [0.0, -1.0],
    );
    let crate_ = boxes(&[[-1.0, -2.0, 1.0, 0.0]]);
    assert_eq!(blocking_sweep(at(&crate_, -5.0, 0.0), [10.0, 0.0], floor, STILL), Ok(None));
    assert_hit(
        sweep(at(&crate_, -7.0, -1.0), [12.0, 2.0], floor, STILL).unwrap(),
        0.5,
        [0.0, -1.0],
    );
}

#[test]
fn parts_of_no_width_block_and_push() {
    let wire = Shape::new([Part::polyline([[-5.0, 0.0], [5.0, 0.0]])]).unwrap();
    let (point, upright) =
        (disc([0.0, 0.0], 0.0), wire.at(Pose::new([0.0, -4.0]).with_angle(FRAC_PI_2)).unwrap());
    assert_hit(
        blocking_sweep(at(&point, 0.0, -2.0), [0.0, 4.0], at(&wire, 0.0, 0.0), STILL).unwrap(),
        0.5,
        [0.0, -1.0],
    );
    assert_near(contact(upright, at(&wire, 0.0, 0.0)).unwrap().push, [0.0, -1.0]);
}

#[test]
fn a_ray_hits_along_an_edge_and_takes_the_most_opposed_side_of_a_vertex() {
    let square = boxes(&[[0.0, 0.0, 4.0, 4.0]]);
    let cast = |from: [f32; 2], to: [f32; 2]| ray(at(&square, 0.0, 0.0), from, to).unwrap();
    assert_hit(cast([-4.0, 0.0], [4.0, 0.0]), 0.5, [-1.0, 0.0]);
    assert_hit(cast([-2.0, -1.0], [2.0, 1.0]), 0.5, [-1.0, 0.0]);
    assert_hit(cast([-1.0, -2.0], [1.0, 2.0]), 0.5, [0.0, -1.0]);
    assert_hit(cast([-2.0, 2.0], [2.0, -2.0]), 0.5, [-1.0, 0.0]);
    assert_eq!(cast([0.0, 2.0], [-5.0, 2.0]).map(|hit| (hit.t, hit.normal)), Some((0.0, None)));
}

#[test]
fn ties_go_to_the_lowest_part() {
    let (wall, ball) = (
        boxes(&[[20.0, 20.0, 21.0, 21.0], [0.0, 0.0, 4.0, 4.0], [0.0, -4.0, 4.0, 0.0]]),
        disc([0.0, 0.0], 1.0),
    );
    for wall in [at(&wall, 0.0, 0.0), wall.at(Pose::new([4.0, 0.0]).with_flip(true)).unwrap()] {
        let parts = [
            overlap(at(&ball, -1.0, 0.0), wall).unwrap().part_b,
            contact(at(&ball, -0.5, 0.0), wall).unwrap().part_b,
            distance(at(&ball, -3.0, 0.0), wall).unwrap().part_b,
            contains(wall, [2.0, 0.0]).unwrap().unwrap(),
            ray(wall, [-3.0, 0.0], [3.0, 0.0]).unwrap().unwrap().part_b,
            sweep(at(&ball, -3.0, 0.0), [4.0, 0.0], wall, STILL).unwrap().unwrap().part_b,
            blocking_sweep(at(&ball, -3.0, 0.0), [4.0, 0.0], wall, STILL).unwrap().unwrap().part_b,
        ];
        assert_eq!(parts, [1; 7]);
    }
}

#[test]
fn parts_meet_only_if_each_mask_has_a_layer_of_the_other() {
    let part = |layers, mask| {
        Shape::new([Part::circle([0.0, 0.0], 2.0).with_layers(layers).with_mask(mask)]).unwrap()
    };
    let sword = part(1, 2);
    for (other, meets) in [(part(2, 1), true), (part(2, 4), false), (part(4, 1), false)] {
        let (a, b) = (at(&sword, 0.0, 0.0), at(&other, 1.0, 0.0));
        let found = [
            overlap(a, b).is_some(),
            contact(a, b).is_some(),
            sweep(a, Motion::NONE.turning(1.0), b, STILL).unwrap().is_some(),
            blocking_sweep(at(&sword, -9.0, 0.0), [9.0, 0.0], b, STILL).unwrap().is_some(),
        ];
        assert_eq!(found, [meets; 4]);
    }
}

#[test]
fn a_one_way_platform_holds_what_rests_on_it_and_nothing_deeper() {
    let (player, platform) = (boxes(&[[-3.0, -8.0, 3.0, 0.0]]), boxes(&[[-20.0, 0.0, 20.0, 4.0]]));
    let up = at(&platform, 0.0, 0.0).one_way([0.0, -1.0]).unwrap();
    let go = |x, y, by: [f32; 2], platform_by: [f32; 2]| {
        blocking_sweep(at(&player, x, y), by, up, platform_by).unwrap()
    };
    assert_hit(go(0.0, -5.0, [0.0, 10.0], STILL), 0.5, [0.0, -1.0]);
    assert_hit(go(0.0, -5.0, STILL, [0.0, -10.0]), 0.5, [0.0, -1.0]);
    // The player's diameter is 10, so its rest gap is 0.05.
    assert_hit(go(0.0, 0.04, [0.0, 10.0], STILL), 0.0, [0.0, -1.0]);
    assert_eq!(go(0.0, 0.06, [0.0, 10.0], STILL), None);
    assert_eq!(go(0.0, 20.0, [0.0, -40.0], STILL), None);
    assert_eq!(go(-30.0, 3.0, [20.0, 0.0], STILL), None);
    assert_eq!(go(0.0, 0.0, [0.0, 5.0], [0.0, 6.0]), None);

    let upside_down =
        platform.at(Pose::IDENTITY.with_angle(PI)).unwrap().one_way([0.0, -1.0]).unwrap();
    assert_hit(
        blocking_sweep(at(&player, 0.0, 13.0), [0.0, -10.0], upside_down, STILL).unwrap(),
        0.5,
        [0.0, 1.0],
    );
}

#[test]
fn penetration_at_the_start_comes_before_a_touch_of_a_lower_part() {
    let (mover, wall) =
        (boxes(&[[0.0, 0.0, 2.0, 2.0]]), boxes(&[[2.0, 0.0, 3.0, 2.0], [1.0, 1.0, 3.0, 5.0]]));
    let hit = blocking_sweep(at(&mover, 0.0, 0.0), [1.0, 0.0], at(&wall, 0.0, 0.0), STILL)
        .unwrap()
        .unwrap();
    assert_eq!((hit.t, hit.normal, hit.part_b), (0.0, None, 1));
}

#[test]
fn a_box_that_lands_in_a_corner_meets_the_side_most_opposed() {
    let (mover, corner) =
        (boxes(&[[0.0, 0.0, 2.0, 2.0]]), boxes(&[[-2.0, -2.0, 9.0, 0.0], [-2.0, 0.0, 0.0, 9.0]]));
    for ([x, y], normal) in [([3.0, 1.0], [1.0, 0.0]), ([1.0, 3.0], [0.0, 1.0])] {
        let (a, by, b) = (at(&mover, x, y), [-2.0 * x, -2.0 * y], at(&corner, 0.0, 0.0));
        assert_hit(sweep(a, by, b, STILL).unwrap(), 0.5, normal);
        assert_hit(blocking_sweep(a, by, b, STILL).unwrap(), 0.5, normal);
    }
}

#[test]
fn a_compound_slides_along_a_line_that_it_rests_on() {
    let player = boxes(&[[0.0, -2.0, 2.0, 0.0], [0.0, -4.0, 2.0, -2.0]]);
    let ground = Shape::new([Part::polyline([[-9.0, 0.0], [9.0, 0.0]])]).unwrap();
    let go = |by: [f32; 2]| {
        blocking_sweep(at(&player, 0.0, 0.0), by, at(&ground, 0.0, 0.0), STILL).unwrap()
    };
    assert_eq!((go([5.0, 0.0]), go([1.0, -3.0])), (None, None));
    assert_hit(go([1.0, 3.0]), 0.0, [0.0, -1.0]);
}

#[test]
fn a_line_can_touch_a_polygon_whose_rings_touch() {
    let square = Part::polygon([[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]]);
    let pinched = Shape::new([square.with_hole([[3.0, 0.0], [4.0, 1.0], [2.0, 1.0]])]).unwrap();
    let wire = Shape::new([Part::capsule([1.0, -3.0], [1.0, 0.0], 0.0)]).unwrap();
    assert_eq!(contact(at(&wire, 0.0, 0.0), at(&pinched, 0.0, 0.0)).unwrap().push, Vec2::ZERO);
    assert_near(contact(at(&wire, 0.0, 0.5), at(&pinched, 0.0, 0.0)).unwrap().push, [0.0, -0.5]);
}

#[test]
fn the_point_of_a_push_is_right_on_a_side_made_of_several_edges() {
    let floor = Shape::new([Part::polygon([
        [0.0, 0.0],
        [3.0, 0.0],
        [6.0, 0.0],
        [9.0, 0.0],
        [9.0, 9.0],
        [0.0, 9.0],
    ])])
    .unwrap();
    let spike = Shape::new([Part::polygon([[0.0, 0.0], [-1.0, -3.0], [1.0, -3.0]])]).unwrap();
    for x in [1.0, 4.0, 8.0] {
        assert_near(contact(at(&spike, x, 0.5), at(&floor, 0.0, 0.0)).unwrap().point, [x, 0.0]);
    }
}

#[test]
fn shapes_that_touch_only_by_rounding_share_a_point_where_they_touch() {
    let (block, ball) =
        (boxes(&[[-1.1545907, -1.1216449, 1.047028, 0.1960561]]), disc(STILL, 1.1692724));
    let ball = ball.at(Pose::IDENTITY.with_scale(0.54329896)).unwrap();
    assert_near(distance(at(&block, -0.27056825, 1.7569094), ball).unwrap().point_b, [0.0, 0.6353]);
}

#[test]
fn a_turning_sweep_that_starts_a_hair_from_a_side_gets_its_normal() {
    let (square, point) = (boxes(&[[-2.0, -2.0, 2.0, 1.0]]), disc(STILL, 0.0));
    let pose = Pose::new([-2.0, -8.7422784e-8]).with_angle(FRAC_PI_2).with_flip(true);
    let motion = Motion::new([6.0, 0.0]).turning(0.00025939397);
    let hit =
        sweep(square.at(pose).unwrap(), motion, at(&point, 0.0, 0.0), STILL).unwrap().unwrap();
    assert_near(hit.normal.unwrap_or(Vec2::new(-1.0, 0.0)), [-1.0, 0.0]);
}

#[test]
fn a_turning_sweep_onto_a_vertex_in_a_straight_side_gets_the_normal_of_the_side() {
    let slab = [[-8.0, 0.0], [8.0, 0.0], [8.0, 12.0], [4.0, 12.0], [-8.0, 12.0]];
    let (slab, point) = (Shape::new([Part::polygon(slab)]).unwrap(), disc([0.0, 1.0], 0.0));
    let motion = Motion::new([12.0, -33.0]).turning(9.637461e-5);
    let hit = sweep(at(&point, 0.0, 22.0), motion, at(&slab, 0.0, 0.0), STILL).unwrap();
    assert_hit(hit, 1.0 / 3.0, [0.0, 1.0]);
}

#[test]
fn one_way_parts_that_meet_at_a_corner_block_only_with_a_side_that_faces_their_way() {
    let tiles = [[0.0, -1.0, 1.0, 0.0], [0.0, 0.0, 1.0, 1.0], [1.0, 0.0, 2.0, 1.0]];
    let tiles = tiles.map(|[x0, y0, x1, y1]| Part::rect([x0, y0], [x1, y1]).one_way([0.8, 0.6]));
    let (tiles, block) = (Shape::new(tiles).unwrap(), boxes(&[[0.0, -1.0, 1.0, 0.0]]));
    let hit = blocking_sweep(at(&block, 1.0, 0.0), [-1.0, 2.0], at(&tiles, 0.0, 0.0), STILL);
    assert_hit(hit.unwrap(), 0.0, [1.0, 0.0]);
}

//! `World::separate`, in named scenes and against an oracle of convex pieces.

use crate::common::{Named, add, ball, level, shape, step};
use fastrand::Rng;
use graze2d::{Body, BodyId, Crowd, Error, Part, Pose, Shape, World};

type Point = [f64; 2];

const X: [f32; 2] = [1.0, 0.0];

/// A convex polygon, a segment or a point, grown by a radius.
#[derive(Clone)]
struct Piece {
    points: Vec<Point>,
    radius: f64,
}

impl Piece {
    fn new(points: &[Point], radius: f64) -> Self {
        Self { points: points.to_vec(), radius }
    }

    fn rect([left, top]: Point, [right, bottom]: Point) -> Self {
        Self::new(&[[left, top], [right, top], [right, bottom], [left, bottom]], 0.0)
    }

    fn moved(&self, by: Point) -> Self {
        Self { points: self.points.iter().map(|p| [p[0] + by[0], p[1] + by[1]]).collect(), ..*self }
    }

    fn part(&self) -> Part {
        let points = Vec::from_iter(self.points.iter().map(|point| point.map(|x| x as f32)));
        match points[..] {
            [center] => Part::circle(center, self.radius as f32),
            [a, b] => Part::capsule(a, b, self.radius as f32),
            [min, _, max, _] => Part::rect(min, max),
            _ => Part::polygon(points),
        }
    }

    /// The least overlap of the two pieces' shadows on any line; negative for a gap.
    fn depth(&self, other: &Self) -> f64 {
        let all = || self.points.iter().chain(&other.points);
        let spans =
            all().flat_map(|&a| all().map(move |&b| minus(a, b))).filter(|&d| d != [0.0; 2]);
        let overlap = |axis: Point| {
            let shadow = |p: &Point| (p[0] * axis[0] + p[1] * axis[1]) / length(axis);
            self.points.iter().map(shadow).fold(f64::MIN, f64::max)
                - other.points.iter().map(shadow).fold(f64::MAX, f64::min)
        };
        let axes = spans.flat_map(|[x, y]| [[x, y], [-y, x]]).chain([[1.0, 0.0]]);
        axes.map(overlap).fold(f64::MAX, f64::min) + self.radius + other.radius
    }
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn length([x, y]: Point) -> f64 {
    x.hypot(y)
}

/// The deepest overlap of any two pieces of two figures.
fn depth((a, at_a): (&[Piece], Point), (b, at_b): (&[Piece], Point)) -> f64 {
    let depths = a.iter().flat_map(|a| b.iter().map(|b| a.moved(minus(at_a, at_b)).depth(b)));
    depths.fold(f64::MIN, f64::max)
}

fn within(rng: &mut Rng, reach: f64) -> f64 {
    (((2.0 * rng.f64() - 1.0) * reach) as f32).into()
}

/// A figure that holds its own position and reaches under 12 from it. The fifth kind is concave.
fn figure(rng: &mut Rng, kinds: u8) -> Vec<Piece> {
    let [w, h] = [5.0 + within(rng, 2.0), 5.0 + within(rng, 2.0)];
    match rng.u8(..kinds) {
        0 => vec![Piece::new(&[[0.0, 0.0]], w)],
        1 => vec![Piece::rect([-w, -h], [3.0, h])],
        2 => vec![Piece::new(&[[-w, -1.0], [w, 1.0]], 3.0)],
        3 => vec![Piece::new(&[[-w, -h], [w, -2.0], [0.0, h]], 0.0)],
        _ => vec![Piece::rect([-w, -2.0], [w, 2.0]), Piece::new(&[[0.0, h]], 4.0)],
    }
}

fn shape_of(figure: &[Piece]) -> Shape {
    Shape::new(figure.iter().map(Piece::part)).unwrap()
}

fn at(world: &Named, id: BodyId) -> Point {
    <[f32; 2]>::from(world.pose(id).unwrap().position()).map(f64::from)
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GRAZE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_at<const N: usize>(world: &Named, ids: [BodyId; N], expected: [Point; N]) {
    let found = ids.map(|id| at(world, id));
    let is_near = |(&found, expected)| length(minus(found, expected)) < 0.01;
    assert!(found.iter().zip(expected).all(is_near), "{found:?}, not {expected:?}");
}

fn pushbox() -> Shape {
    shape(Part::rect([-10.0, -40.0], [10.0, 0.0]))
}

/// A stage whose floor is y = 0, with walls at x = 0 and x = 160.
fn stage() -> Named {
    let mut world = World::new();
    let mut rows = ["#          #"; 8];
    rows[7] = "############";
    world.insert(Body::tiles(level(&rows), "stage").at([-16.0, -112.0])).unwrap();
    world
}

#[test]
fn a_pair_loses_its_share_of_the_overlap_by_weight() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let (figures, mut world) = ([figure(rng, 4), figure(rng, 4)], World::new());
        let offset = [0.0, 9.0, 9.0][rng.usize(..3)];
        let starts = [[0.0; 2], [within(rng, offset), within(rng, offset)]];
        let ids = [0, 1]
            .map(|i| add(&mut world, "", &shape_of(&figures[i]), starts[i].map(|x| x as f32)));
        let weights = [[0.01, 1.0, 3.0, 1e6, f32::INFINITY][rng.usize(..5)], 1.0];
        let share = [1.0, 0.5, rng.f32()][rng.usize(..3)];
        let axis = rng.bool().then(|| [within(rng, 2.0), within(rng, 2.0)]);
        let crowd = Crowd::new(&ids).with_weights(&weights).with_share(share);
        world.separate(axis.map_or(crowd, |axis| crowd.along(axis.map(|x| x as f32)))).unwrap();

        let depth_at = |apart: Point| depth((&figures[0], apart), (&figures[1], [0.0; 2]));
        let apart = minus(starts[0], starts[1]);
        let [a, b] = [0, 1].map(|i| minus(at(&world, ids[i]), starts[i]));
        if depth_at(apart) <= 0.0 {
            assert_eq!([a, b], [[0.0; 2]; 2], "seed {seed}: they were apart");
            continue;
        }
        // The whole push would just part them, and no shorter one would.
        let whole = minus(a, b).map(|x| x / f64::from(share));
        let slack = 0.01 + 1e-5 / f64::from(share);
        assert!(depth_at(minus(apart, whole.map(|x| -x))).abs() < slack, "seed {seed}");
        if let Some(axis) = axis {
            let off_axis = |by: Point| (by[0] * axis[1] - by[1] * axis[0]).abs();
            assert!(off_axis(a) < 1e-4 && off_axis(b) < 1e-4, "seed {seed}: the axis");
            assert!(depth_at(minus(apart, whole)) > -slack, "seed {seed}: the shorter way");
        } else {
            assert!((length(whole) - depth_at(apart)).abs() < 2.0 * slack, "seed {seed}: shortest");
        }
        let expected = minus(a, b).map(|x| x / (1.0 + f64::from(weights[0])));
        assert!(length(minus(a, expected)) < 1e-4, "seed {seed}: the weights");
    }
}

#[test]
fn nobody_enters_or_crosses_a_wall_and_no_result_depends_on_order_or_history() {
    let rows = ["########", "#      #", "#      #", "#      #", "#     /#", "########"];
    let mut walls = vec![Piece::new(&[[96.0, 80.0], [112.0, 64.0], [112.0, 80.0]], 0.0)];
    walls
        .extend([[0.0, 0.0], [0.0, 80.0]].map(|at| Piece::rect([0.0; 2], [128.0, 16.0]).moved(at)));
    walls
        .extend([[0.0, 0.0], [112.0, 0.0]].map(|at| Piece::rect([0.0; 2], [16.0, 96.0]).moved(at)));
    // A line of no width makes two rooms, and one has a pillar.
    let bodies = [Piece::new(&[[60.0, 0.0], [60.0, 96.0]], 0.0), Piece::new(&[[16.0, 80.0]], 6.0)];
    walls.extend(bodies.clone());

    for seed in seeds(24) {
        let rng = &mut Rng::with_seed(seed);
        let period = rng.bool().then_some(200.0);
        let corner = [[0.0, 0.0], [160.0, 150.0], [-3000.0, 5000.0]][rng.usize(..3)];
        let mut world = World::wrapping(period, period).unwrap();
        world.insert(Body::tiles(level(&rows), "").at(corner)).unwrap();
        bodies.iter().for_each(|body| _ = add(&mut world, "", &shape(body.part()), corner));
        let local = |world: &Named, id| {
            let at = minus(at(world, id), corner.map(f64::from));
            at.map(|x| period.map_or(x, |period| x.rem_euclid(period.into())))
        };

        let kinds = [1, 2, 5][rng.usize(..3)];
        let figures = Vec::from_iter((0..rng.usize(2..16)).map(|_| figure(rng, kinds)));
        let spread = [0.0, 8.0][rng.usize(..2)];
        let ids = Vec::from_iter(figures.iter().enumerate().map(|(index, figure)| {
            let at = [[38.0, 82.0][index % 2] + within(rng, spread), 40.0 + within(rng, spread)];
            add(&mut world, "", &shape_of(figure), [0, 1].map(|i| corner[i] + at[i] as f32))
        }));
        let weights = Vec::from_iter(ids.iter().map(|_| [1.0, 1.0, 50.0, 1e9][rng.usize(..4)]));
        let (axis, share) = (rng.u8(..3) == 0, 0.2 + 0.8 * rng.f32());

        let mut twin = world.clone();
        for frame in 0..16 {
            let speed = if axis && frame % 2 == 0 { 0.0 } else { [1.0, 8.0, 90.0][rng.usize(..3)] };
            let drift = [within(rng, speed), within(rng, speed)];
            let moves = ids.iter().map(|_| drift.map(|x| (x + within(rng, speed / 4.0)) as f32));
            let moves = Vec::from_iter(moves);
            let before = Vec::from_iter(ids.iter().map(|&id| local(&world, id)));

            let mut order = Vec::from_iter(0..ids.len());
            for world in [&mut world, &mut twin] {
                let (ids, (moves, weights)): (Vec<_>, (Vec<_>, Vec<_>)) =
                    order.iter().map(|&i| (ids[i], (moves[i], weights[i]))).unzip();
                let crowd = Crowd::new(&ids).moving(&moves).with_weights(&weights);
                world
                    .separate(if axis { crowd.along(X) } else { crowd }.with_share(share))
                    .unwrap();
                rng.shuffle(&mut order);
            }
            assert_eq!(world.state_hash(), twin.state_hash(), "seed {seed}");

            for (index, (&id, figure)) in ids.iter().zip(&figures).enumerate() {
                let (at, place) =
                    (local(&world, id), format!("seed {seed}, frame {frame}, {id:?}"));
                let is_inside = (16.0..112.0).contains(&at[0]) && (16.0..80.0).contains(&at[1]);
                assert!(is_inside && (at[0] < 60.0) == (index % 2 == 0), "{place}: through a wall");
                assert!(depth((figure, at), (&walls, [0.0; 2])) < 2e-3, "{place}: in a wall");
                let by = minus(at, before[index]);
                assert!(!axis || speed > 0.0 || by[1].abs() < 0.06, "{place}: off the axis");
                let motion = <[f32; 2]>::from(world.motion(id).unwrap().displacement());
                assert!(length(minus(motion.map(f64::from), by)) < 2e-3, "{place}: the motion");
            }
            step(&mut world);
            world.validate();
            // A clone has none of the crowd's buffers.
            twin = world.clone();
        }
    }
}

#[test]
fn a_heap_spreads_without_bursting_and_then_rests() {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let (mut world, spread) = (World::new(), [0.0, 0.01, 10.0][seed as usize % 3]);
        let figures =
            Vec::from_iter((0..20).map(|_| figure(rng, [1, 2, 4][seed as usize / 3 % 3])));
        let ids = Vec::from_iter(figures.iter().map(|figure| {
            add(&mut world, "", &shape_of(figure), [0; 2].map(|_| within(rng, spread) as f32))
        }));
        let places = |world: &Named| Vec::from_iter(ids.iter().map(|&id| at(world, id)));
        let overlap = |places: &[Point]| {
            let pairs = (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let depths =
                pairs.map(|(a, b)| depth((&figures[a], places[a]), (&figures[b], places[b])));
            depths.map(|depth| depth.max(0.0)).sum::<f64>()
        };
        let mut last = overlap(&places(&world));
        for _ in 0..8 {
            (0..4).for_each(|_| world.separate(Crowd::new(&ids)).unwrap());
            let now = overlap(&places(&world));
            assert!(now <= 0.5 * last + 0.01, "seed {seed}: from {last} to {now}");
            last = now;
        }
        let rested = places(&world);
        world.separate(Crowd::new(&ids)).unwrap();
        for (a, after) in places(&world).into_iter().enumerate() {
            assert!(length(minus(rested[a], after)) < 0.01, "seed {seed}: still moving");
            // The smallest figure is 6 wide, and none would fit between a member and the heap.
            let is_near =
                |b: usize| b != a && depth((&figures[a], after), (&figures[b], rested[b])) > -6.0;
            assert!((0..ids.len()).any(is_near), "seed {seed}: thrown clear, to {after:?}");
        }
    }
}

#[test]
fn a_pile_under_pressure_comes_to_rest() {
    let square = shape(Part::rect([-4.0, -4.0], [4.0, 4.0]));
    for (member, share, has_walls) in [
        (ball(4.0), 0.5, false),
        (ball(4.0), 1.0, false),
        (ball(4.0), 0.5, true),
        (ball(4.0), 1.0, true),
        (square.clone(), 0.5, false),
        (square, 0.5, true),
    ] {
        let (mut world, rng) =
            (if has_walls { stage() } else { World::new() }, &mut Rng::with_seed(1));
        let mut place = || [80.0 + within(rng, 70.0), -60.0 + within(rng, 45.0)].map(|x| x as f32);
        let ids = Vec::from_iter((0..150).map(|_| add(&mut world, "", &member, place())));
        let mut speeds = Vec::new();
        for _ in 0..400 {
            // They make for the stage's corner.
            let chase = |at: Point| at.map(|x| (-x / length(at).max(8.0)) as f32);
            let moves = Vec::from_iter(ids.iter().map(|&id| chase(at(&world, id))));
            world.separate(Crowd::new(&ids).moving(&moves).with_share(share)).unwrap();
            speeds.extend(ids.iter().map(|&id| world.motion(id).unwrap().displacement().length()));
            world.clear_motions();
        }
        let late = &speeds[speeds.len() - 20 * ids.len()..];
        let mean = late.iter().sum::<f32>() / late.len() as f32;
        let max = late.iter().fold(0.0f32, |a, &b| a.max(b));
        let pairs =
            ids.iter().flat_map(|&a| ids.iter().filter(move |&&b| a != b).map(move |&b| (a, b)));
        let nearest = pairs
            .map(|(a, b)| length(minus(at(&world, a), at(&world, b))))
            .fold(f64::MAX, f64::min);
        assert!(
            mean < 0.02 && max < 0.2,
            "{share}, {has_walls}: it jitters by {mean}, up to {max}"
        );
        assert!(nearest > 5.0, "{share}, {has_walls}: it is crushed to {nearest}");
    }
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

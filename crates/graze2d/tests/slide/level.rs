//! A character driven at random through a tiled level with slopes and lifts.

use crate::oracle::{Convex, Forbidden, Point, minus, plus, spacing, wide};
use crate::{Stage, UP, body, seeds, shape, walk};
use fastrand::Rng;
use graze2d::{Body, Hit, Slid, Tile, TileMap, Vec2, World};
use std::collections::HashSet;

/// `/` and `\` are slopes, `F` and `7` sloped ceilings, `a` and `b` a gentle slope, `_` a low
/// step and `-` a one-way shelf.
const LEVEL: [&str; 11] = [
    r"##############################",
    r"#F          7##F            7#",
    r"#                            #",
    r"#   ---          ##    --    #",
    r"#          /#\               #",
    r"#     #    7#F             ###",
    r"#--                 ---      #",
    r"#       /\                   #",
    r"#      /##\      ab#\     _  #",
    r"#  _  /####\   ab####\   _#  #",
    r"##############################",
];

/// Each lift's start, its move in a step, and the steps after which it turns back.
const LIFTS: [([f32; 2], [f32; 2], u32); 3] = [
    ([222.0, 8.0], [0.0, 0.7], 130),
    ([230.0, 84.0], [0.9, 0.0], 90),
    ([366.0, 10.0], [0.2, 0.5], 120),
];
const EPSILON: f64 = 4e-4;

fn tiles(origin: Vec2) -> (Body, Vec<Convex>) {
    let pieces = [
        Convex::rect([0.0, 0.0], [16.0, 16.0]),
        Convex::new(&[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0]], 0.0),
        Convex::new(&[[0.0, 0.0], [16.0, 0.0], [16.0, 8.0]], 0.0),
        Convex::new(&[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0], [0.0, 8.0]], 0.0),
        Convex::rect([0.0, 0.0], [16.0, 3.0]),
    ];
    let shelf = Convex::rect([0.0, 12.0], [16.0, 16.0]).part().one_way(UP);
    let shapes = pieces.iter().map(Convex::part).chain([shelf]).map(shape);
    let (mut map, mut solids) = (TileMap::new([30, 11], [16.0; 2], shapes).unwrap(), Vec::new());
    for (y, row) in (0..).zip(LEVEL.iter().rev()) {
        for (x, mark) in (0..).zip(row.chars()) {
            let Some(index) =
                ["#", r"/\F7", "a", "b", "_", "-"].iter().position(|marks| marks.contains(mark))
            else {
                continue;
            };
            let (flip_x, flip_y) = (r"\F".contains(mark), "F7".contains(mark));
            map.set([x, y], Some(Tile::new(index).flip_x(flip_x).flip_y(flip_y))).unwrap();
            let corner = origin + Vec2::new(x as f32, y as f32) * 16.0;
            solids.extend(
                pieces.get(index).map(|piece| piece.mirrored([flip_x, flip_y], 8.0).at(corner)),
            );
        }
    }
    (Body::tiles(map, ()).at(origin), solids)
}

/// The solids, as they are at the end of a step.
struct Solids<'a> {
    tiles: &'a Forbidden,
    lift: &'a Forbidden,
    lifts: [Point; 3],
    is_flat_footed: bool,
}

impl Solids<'_> {
    fn lift_gap(&self, at: Point) -> f64 {
        self.lifts.iter().map(|&lift| self.lift.gap(minus(at, lift))).fold(f64::MAX, f64::min)
    }

    fn fault(&self, from: Point, by: Vec2, slid: &Slid) -> Option<&'static str> {
        let (end, path) = (wide(slid.position()), slid.path().iter().copied().map(wide));
        let (rounding, ahead) = (spacing(end), f64::from(by.x));
        let passes = |(from, to)| self.tiles.least_gap(from, to) < -EPSILON - rounding;
        // A wall blocks the way ahead, both on the level and up the steepest floor.
        let is_at_wall = |at: Point| {
            let blocks = |rise, length| {
                self.tiles.gap(plus(at, [ahead.signum(), rise], length)) < 1.5 * rounding - 1e-5
            };
            // The longer look ahead would pass over the very top of a wall.
            [0.02, 0.002].into_iter().any(|length| blocks(0.0, length) && blocks(1.0, length))
        };
        let is_short = (end[0] - from[0] - ahead) * ahead.signum() < -0.01 - 2.0 * rounding;
        // The oracle knows no shelves, whose ends a round or pointed foot glances off.
        let is_shelf_end = |hit: &Hit| {
            hit.cell.is_some_and(|[x, y]| LEVEL[10 - y as usize].as_bytes()[x as usize] == b'-')
                && hit.normal.is_some_and(|normal| normal.y < 0.999)
                && !self.is_flat_footed
        };
        let excused = slid.touched().iter().any(is_shelf_end)
            || self.lift_gap(from) < 1.5
            || path.clone().any(|at| self.lift_gap(at) < 1.5);
        if self.tiles.gap(end) < -EPSILON {
            Some("ends in a wall")
        } else if path.clone().zip(path.clone().skip(1)).any(passes) {
            Some("passes through a wall")
        } else if path
            .clone()
            .next()
            .is_some_and(|start| minus(start, from).iter().any(|apart| apart.abs() > 0.01))
        {
            Some("jumps")
        } else if self.lift_gap(end) < -EPSILON && !slid.is_crushed() {
            Some("ends in a lift")
        } else if slid.is_stuck() && self.lift_gap(end) > EPSILON {
            Some("is stuck in nothing")
        } else if ahead != 0.0 && is_short && !excused && !path.clone().any(is_at_wall) {
            Some("stops at a seam")
        } else {
            None
        }
    }
}

/// Returns the cells visited, and the number of steps on a lift.
fn drive(seed: u64, steps: u32) -> (usize, u32) {
    let mut rng = Rng::with_seed(seed);
    let hero = [match seed % 4 {
        0 => Convex::rect([-4.0, 0.0], [4.0, 12.0]),
        1 => Convex::new(&[[0.0, 4.0], [0.0, 10.0]], 4.0),
        2 => Convex::new(&[[0.0, 5.0]], 5.0),
        _ => Convex::new(&[[0.0, 0.0], [4.0, 6.0], [0.0, 12.0], [-4.0, 6.0]], 0.0),
    }];
    let origin = Vec2::from(if seed % 3 == 2 { [60_000.0, -60_000.0] } else { [0.0; 2] });
    let ((map, solids), lift) = (tiles(origin), [Convex::rect([-14.0, -4.0], [14.0, 0.0])]);
    let lifts = LIFTS.map(|(at, ..)| body(lift[0].part()).at(origin + at.into()));
    let (tiles, lift) = (Forbidden::new(&hero, &solids), Forbidden::new(&hero, &lift));
    let home = origin + Vec2::new(200.0, 60.0);
    let mut stage =
        Stage::within(World::new(), body(hero[0].part()).at(home), lifts.into_iter().chain([map]));

    let (mut by, mut run, mut grounded) = (Vec2::ZERO, 0.0, false);
    let (mut visited, mut rides) = (HashSet::new(), 0);
    for step in 0..steps {
        for (&id, (_, by, period)) in stage.bodies.iter().zip(LIFTS) {
            let way = if step / period % 2 == 0 { 1.0 } else { -1.0 };
            stage.world.move_by(id, Vec2::from(by) * way).unwrap();
        }
        if rng.u8(..40) == 0 {
            run = [0.0, -1.0, 2.0, rng.f32() * 8.0 - 4.0, rng.f32() * 40.0 - 20.0][rng.usize(..5)];
        }
        let jumps = grounded && rng.u8(..30) == 0;
        by = Vec2::new(run, if jumps { 3.0 + rng.f32() * 5.0 } else { by.y - 0.25 });
        let from = wide(stage.position());
        let slid = stage
            .slide(walk(by.into()).with_snap(4.0).with_step(4.0).drop_through(rng.u8(..50) == 0));

        let lifts =
            [0, 1, 2].map(|at| wide(stage.world.pose(stage.bodies[at]).unwrap().position()));
        if let Some(fault) =
            (Solids { tiles: &tiles, lift: &lift, lifts, is_flat_footed: seed.is_multiple_of(4) })
                .fault(from, by, &slid)
        {
            panic!(
                "seed {seed}, step {step}: {fault}, from {from:?} by {by:?}, lifts {lifts:?}: {slid:?}"
            );
        }
        if slid.is_crushed() {
            stage.world.place_at(stage.mover, home).unwrap();
        }
        grounded = slid.floor().is_some();
        by.y = if grounded { 0.0 } else { slid.next_move().y.min(by.y) };
        visited.insert(from.map(|at| (at / 16.0).floor() as i32));
        rides += u32::from(slid.floor().is_some_and(|floor| floor.cell.is_none()));
    }
    (visited.len(), rides)
}

#[test]
fn a_box_takes_100_000_random_steps() {
    let (cells, rides) = drive(0, 100_000);
    assert!(cells > 180 && rides > 1000, "it saw {cells} cells and rode for {rides} steps");
}

#[test]
fn so_do_other_shapes_near_and_far_from_the_origin() {
    for seed in seeds(12) {
        let (cells, _) = drive(seed + 1, 8000);
        assert!(cells > 50, "it saw {cells} cells");
    }
}

//! Plain slides of every kind of mover, judged by the oracle.

use crate::oracle::{Convex, Forbidden, Point, dot, length, minus, plus, spacing, wide};
use crate::{Stage, seeds, shape};
use fastrand::Rng;
use graze2d::{Body, Hit, Part, Pose, Shape, Slid, Slide, Tile, TileMap, Vec2, World};

const CELL: f32 = 16.0;
/// The farthest that any obstacle reaches from its position.
const OBSTACLE_REACH: f64 = 23.0;

/// Seeds that reach rare cases: ghost corners, a vertex on a vertex, and gaps that hold no `f32`.
const RARE: [u64; 22] = [
    2210, 3231, 3562, 3643, 3696, 3791, 3922, 5656, 6306, 7297, 8740, 9392, 10805, 11647, 12101,
    13391, 14658, 14779, 16026, 16712, 18598, 19906,
];

/// A mover, as the library takes it and as convex pieces.
fn figure(kind: u64) -> (Shape, Vec<Convex>) {
    let convex =
        |pieces: Vec<Convex>| (Shape::new(pieces.iter().map(Convex::part)).unwrap(), pieces);
    match kind {
        0 => convex(vec![Convex::rect([-4.0, -4.0], [4.0, 4.0])]),
        1 => convex(vec![Convex::rect([-8.0, -8.0], [8.0, 8.0])]),
        2 => convex(vec![Convex::new(&[[0.0, 0.0]], 8.0)]),
        3 => convex(vec![Convex::new(&[[0.0, -3.0], [0.0, 3.0]], 3.0)]),
        4 => convex(vec![Convex::new(&[[0.0, -4.0], [4.0, 0.0], [0.0, 4.0], [-4.0, 0.0]], 0.0)]),
        5 => convex(vec![Convex::new(&[[0.0, 0.0]], 0.0)]),
        6 => convex(vec![
            Convex::rect([-4.0, -4.0], [0.0, 2.0]),
            Convex::rect([0.0, -4.0], [4.0, 0.0]),
            Convex::new(&[[2.0, 3.0]], 2.0),
        ]),
        7 => {
            let [left, notch, right, tip] = [[-6.0, -4.0], [0.0, 0.0], [6.0, -4.0], [0.0, 6.0]];
            let halves = [left, right].map(|wing| Convex::new(&[wing, notch, tip], 0.0));
            (shape(Part::polygon([left, notch, right, tip])), halves.into())
        }
        _ => {
            let points = [[-4.0, 4.0], [-4.0, -4.0], [2.0, -4.0], [6.0, 2.0]];
            let lines = points.windows(2).map(|ends| Convex::new(ends, 0.0));
            (shape(Part::polyline(points)), lines.collect())
        }
    }
}

/// One seed's choices.
struct Trial {
    rng: Rng,
    origin: Vec2,
    /// Whether positions and moves are whole numbers, which makes contacts exact.
    whole: bool,
    shape: Shape,
    pose: Pose,
    pieces: Vec<Convex>,
    bodies: Vec<Body>,
    solids: Vec<Convex>,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let origins = [[0.0, 0.0], [-64.0, -48.0], [60_000.0, -60_000.0], [-3e6, 2e6]];
        let (origin, whole) = (origins[rng.usize(..4)].into(), rng.bool());
        let angles = [0.0, 0.0, std::f32::consts::FRAC_PI_2, rng.f32() * 6.3];
        let pose = Pose::IDENTITY.with_angle(angles[rng.usize(..4)]).with_flip(rng.bool());
        let (shape, pieces) = figure(seed % 9);
        let pieces = pieces.iter().map(|piece| piece.at(pose)).collect();
        Self { rng, origin, whole, shape, pose, pieces, bodies: Vec::new(), solids: Vec::new() }
    }

    fn number(&mut self, least: f32, most: f32) -> f32 {
        let number = least + self.rng.f32() * (most - least);
        if self.whole { (number / 4.0).round() * 4.0 } else { number }
    }

    fn vector(&mut self, least: f32, most: f32) -> Vec2 {
        Vec2::new(self.number(least, most), self.number(least, most))
    }

    fn add(&mut self, piece: &Convex, pose: Pose) {
        self.bodies.push(Body::new(&shape(piece.part()), ()).at(pose));
        self.solids.push(piece.at(pose));
    }

    /// Fills cells with squares (0) and slopes (1 to 4), as one tile map or as a body each.
    fn tile(&mut self, cells: &[([u32; 2], usize)]) {
        let corners = [[0.0, 0.0], [CELL, 0.0], [CELL, CELL], [0.0, CELL]];
        let pieces = [4, 0, 1, 2, 3].map(|cut| {
            let kept: Vec<_> = (0..4).filter(|&at| at != cut).map(|at| corners[at]).collect();
            Convex::new(&kept, 0.0)
        });
        let shapes = pieces.iter().map(|piece| shape(piece.part()));
        let (mut map, as_map) =
            (TileMap::new([32, 32], [CELL; 2], shapes).unwrap(), self.rng.bool());
        for &(cell @ [x, y], kind) in cells {
            let corner = self.origin + Vec2::new(x as f32, y as f32) * CELL;
            if as_map {
                map.set(cell, Some(Tile::new(kind))).unwrap();
                self.solids.push(pieces[kind].at(corner));
            } else {
                self.add(&pieces[kind], corner.into());
            }
            // A mover of no width in a seam is deep in neither square, but is in their union.
            for (next, far) in [([x + 1, y], [2.0 * CELL, CELL]), ([x, y + 1], [CELL, 2.0 * CELL])]
            {
                if kind == 0 && cells.contains(&(next, 0)) {
                    self.solids.push(Convex::rect([0.0; 2], far).at(corner));
                }
            }
        }
        self.bodies.push(Body::tiles(map, ()).at(self.origin));
    }

    fn stage(&mut self, at: Vec2) -> (Stage, Judge) {
        let mover = Body::new(&self.shape, ()).at(self.pose.with_position(self.origin + at));
        let reach = self.pieces.iter().map(Convex::reach).fold(0.0, f64::max);
        let center = [Convex::new(&[Convex::center(&self.pieces).map(|at| at as f32)], 0.0)];
        let [forbidden, for_center] =
            [&self.pieces[..], &center].map(|mover| Forbidden::new(mover, &self.solids));
        let judge = Judge { forbidden, for_center, reach };
        (Stage::within(World::new(), mover, self.bodies.drain(..)), judge)
    }

    /// Starts anywhere, perhaps in a solid, and makes random moves.
    fn wander(mut self) -> Result<(), String> {
        let start = self.vector(16.0, 112.0);
        let (mut stage, judge) = self.stage(start);
        let mut by = Vec2::ZERO;
        for _ in 0..12 {
            by = match self.rng.u8(..6) {
                0 => by,
                1 => Vec2::new(self.number(-40.0, 40.0), 0.0),
                2 => Vec2::new(0.0, self.number(-40.0, 40.0)),
                3 => self.vector(-4.0, 4.0),
                _ => self.vector(-60.0, 60.0),
            };
            judge.slide(&mut stage, by)?;
        }
        Ok(())
    }

    /// Lands on a flat floor that leads `along` from the origin's side, and is dragged over it.
    fn skate(mut self, start: Vec2, along: Vec2, down: Vec2, bumps: f64) -> Result<(), String> {
        // A round mover rolls over bumps, whose corners are at up to this angle.
        let tilt = self.pieces.iter().map(|piece| piece.tilt_on(bumps)).fold(0.0, f64::max);
        let (mut stage, judge) = self.stage(start);
        judge.slide(&mut stage, down * 40.0)?;
        for _ in 0..12 {
            let (ahead, press) = (self.number(-8.0, 16.0), self.number(-4.0, 8.0).max(0.0));
            let (from, by) = (wide(stage.position()), along * ahead + down * press);
            let slid = judge.slide(&mut stage, by)?;
            let made = dot(minus(wide(slid.position()), from), wide(along));
            if (made - f64::from(ahead)).abs()
                > judge.rest(from, by).max(0.01) + tilt * length(wide(by))
            {
                return Err(format!("made {made} of {ahead} from {from:?} by {by:?}: {slid:?}"));
            }
        }
        Ok(())
    }
}

struct Judge {
    forbidden: Forbidden,
    /// The positions at which the centre of the mover's bounds is in a solid.
    for_center: Forbidden,
    reach: f64,
}

impl Judge {
    fn epsilon(&self, by: Vec2) -> f64 {
        1e-5 * (self.reach + OBSTACLE_REACH + length(wide(by)))
    }

    fn rest(&self, at: Point, by: Vec2) -> f64 {
        (0.01 * self.reach).max(4.0 * self.epsilon(by)).max(2.0 * spacing(at))
    }

    fn slide(&self, stage: &mut Stage, by: Vec2) -> Result<Slid, String> {
        let from = wide(stage.position());
        let slid = stage.slide(Slide::new(by));
        match self.fault(from, by, &slid) {
            Some(fault) => Err(format!("{fault}, from {from:?} by {by:?}: {slid:?}")),
            None => Ok(slid),
        }
    }

    /// Whether a mover's centre is free, and no place within two reaches that it can go straight to
    /// has room for the mover.
    fn is_shut_in(&self, at: Point, rest: f64) -> bool {
        let places =
            (0..41 * 41).map(|cell| [cell % 41, cell / 41].map(|at| f64::from(at) / 10.0 - 2.0));
        let mut places =
            places.filter(|&way| length(way) <= 2.0).map(|way| plus(at, way, self.reach));
        self.for_center.gap(at) > -rest
            && !places
                .any(|to| self.forbidden.gap(to) > rest && self.for_center.least_gap(at, to) > 1e-3)
    }

    fn fault(&self, from: Point, by: Vec2, slid: &Slid) -> Option<String> {
        let (end, epsilon) = (wide(slid.position()), self.epsilon(by));
        let (gap, rest) = (self.forbidden.gap(end), self.rest(end, by));
        let path: Vec<_> = slid.path().iter().copied().map(wide).collect();
        let legs = || path.windows(2).map(|leg| self.forbidden.least_gap(leg[0], leg[1]));
        let stopped = by != Vec2::ZERO && slid.next_move() == Vec2::ZERO;
        // At a corner, the surface most opposed to the move counts.
        let is_head_on =
            |hit: &Hit| hit.normal.is_some_and(|normal| normal.dot(by) < -0.9999 * by.length());
        let may_be_caught = stopped && !slid.touched().iter().any(is_head_on);
        let is_open = |way: &Point| {
            let ahead = plus(end, *way, 1.0 + 4.0 * rest);
            dot(*way, wide(by)) > 0.2 * length(wide(by))
                && self.forbidden.least_gap(end, ahead) > gap - 1e-9
                && self.forbidden.gap(plus(end, *way, 0.05)) > gap + 1e-3
                && self.forbidden.gap(ahead) > rest
        };
        let mut ways =
            (0..16).map(|way| (f64::from(way) * std::f64::consts::FRAC_PI_8).sin_cos().into());
        if slid.is_stuck() && end == from && self.is_shut_in(from, rest) {
            return None;
        }
        let freed_through = || self.for_center.least_gap(from, path[0]) < -epsilon - spacing(end);
        Some(if slid.is_stuck() {
            "stuck".into()
        } else if path[0] != from && self.for_center.gap(from) > epsilon && freed_through() {
            "freed through a solid".into()
        } else if gap < -epsilon {
            format!("ends {} deep", -gap)
        } else if let Some(gap) = legs().find(|&gap| gap < -epsilon - spacing(end)) {
            format!("passes {} deep", -gap)
        } else if self.forbidden.gap(from) > epsilon && path[0] != from {
            "freed from nothing".into()
        } else if slid.touched().is_empty()
            && length(minus(end, plus(path[0], wide(by), 1.0))) > 2.0 * rest
        {
            "turned by nothing".into()
        } else if stopped && gap > rest {
            format!("rests {gap} away")
        } else {
            format!("caught, though {:?} is open", ways.find(|way| may_be_caught && is_open(way))?)
        })
    }
}

fn check(count: u64, run: impl Fn(Trial) -> Result<(), String>) {
    let fault =
        |seed| Some(format!("seed {seed} (figure {}): {}", seed % 9, run(Trial::new(seed)).err()?));
    let faults: Vec<_> = seeds(count).chain(RARE).filter_map(fault).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn among_tiles() {
    check(1500, |mut trial| {
        let mut cells = Vec::new();
        for cell in (0..64).map(|at| [at % 8, at / 8]) {
            if cell.iter().any(|at| at % 7 == 0) || trial.rng.u8(..3) == 0 {
                cells.push((cell, trial.rng.usize(..12).saturating_sub(7)));
            }
        }
        trial.tile(&cells);
        trial.wander()
    });
}

#[test]
fn among_scattered_bodies() {
    check(1500, |mut trial| {
        let pieces = [
            Convex::rect([-16.0, -8.0], [16.0, 8.0]),
            Convex::new(&[[0.0, 0.0]], 12.0),
            Convex::new(&[[-16.0, 0.0], [16.0, 0.0]], 4.0),
            Convex::new(&[[-20.0, 0.0], [20.0, 0.0]], 0.0),
            Convex::new(&[[-16.0, -4.0], [16.0, 0.0], [-16.0, 4.0]], 0.0),
            Convex::new(&[[-8.0, -8.0], [8.0, -8.0], [0.0, 8.0]], 4.0),
        ];
        for piece in pieces.iter().cycle().take(24) {
            let angle = if trial.whole { 0.0 } else { trial.rng.f32() * 6.3 };
            let at = trial.origin + trial.vector(0.0, 128.0);
            trial.add(piece, Pose::new(at).with_angle(angle));
        }
        trial.wander()
    });
}

#[test]
fn over_the_seams_of_floors_walls_and_slopes() {
    check(1500, |mut trial| {
        let (row, half) = (0..32, std::f32::consts::FRAC_1_SQRT_2);
        let (cells, start, along, down): (Vec<_>, _, _, _) = match trial.rng.u8(..3) {
            0 => (row.map(|x| ([x, 0], 0)).collect(), [128.0, 40.0], [1.0, 0.0], [0.0, -1.0]),
            1 => (row.map(|y| ([2, y], 0)).collect(), [8.0, 128.0], [0.0, 1.0], [1.0, 0.0]),
            _ => {
                let cells = row.skip(1).flat_map(|x| [([x, x], 4), ([x, x - 1], 0)]);
                (cells.collect(), [128.0, 160.0], [half, half], [half, -half])
            }
        };
        trial.tile(&cells);
        trial.skate(start.into(), along.into(), down.into(), 0.0)
    });
}

/// The rounding of their positions puts such bodies out of line. Millions of units away that is by
/// a thirtieth of the mover's size, and the row is no longer flat.
#[test]
fn over_the_seams_of_a_turned_row_of_bodies() {
    check(1500, |mut trial| {
        trial.origin.x = trial.origin.x.max(-9000.0);
        trial.origin.y = trial.origin.y.min(9000.0);
        let angle = trial.rng.f32() * 6.3;
        let (along, down) =
            (Vec2::new(angle.cos(), angle.sin()), Vec2::new(angle.sin(), -angle.cos()));
        for index in -8..16 {
            let pose = Pose::new(trial.origin + along * (CELL * index as f32)).with_angle(angle);
            trial.add(&Convex::rect([-8.5, -16.0], [8.5, 0.0]), pose);
        }
        let bumps = 1.5 * spacing(wide(trial.origin + Vec2::new(256.0, 256.0)));
        trial.skate(down * -20.0, along, down, bumps)
    });
}

/// The oracle sees no depth where neither shape has any width.
#[test]
fn a_point_never_leaves_a_pen_of_lines() {
    let corners = [[0.0, 0.0], [40.0, 3.0], [7.0, 19.0]];
    check(300, |mut trial| {
        let pose = trial.pose.with_position(trial.origin);
        let pen =
            Body::new(&shape(Part::polyline([0, 1, 2, 0].map(|at| corners[at]))), ()).at(pose);
        let inside = Forbidden::new(&figure(5).1, &[Convex::new(&corners, 0.0).at(pose)]);
        let mut stage =
            Stage::new(Part::circle([0.0; 2], 0.0), pose.to_world([12.0, 8.0]).into(), [pen]);
        (0..12).try_for_each(|_| {
            let slid = stage.slide(Slide::new(trial.vector(-40.0, 40.0)));
            if inside.gap(wide(slid.position())) < 0.0 { Ok(()) } else { Err(format!("{slid:?}")) }
        })
    });
}

//! Bullets against paths with corners, waits and instant steps, held to an oracle that walks each
//! leg by the distance to circles and boxes. The paths are given with their times, as no slide can.

use super::{Bullet, BulletHit, BulletHits, Bullets};
use crate::bodies::{Bodies, Body, Waypoint};
use crate::math::{Motion, Vec2, Wrap};
use crate::shape::{Part, Shape};
use std::{vec, vec::Vec};

/// The oracle's answers are bounds, for shapes that are this much larger and smaller.
const MARGIN: f64 = 0.01;
const SIDE: f32 = 64.0;

/// A box with half sizes about a centre, rounded by a radius. It is a circle if they are zero.
#[derive(Clone, Copy, Debug)]
struct Piece {
    center: [f32; 2],
    half: [f32; 2],
    radius: f32,
    sensor: bool,
}

#[derive(Debug)]
struct Walker {
    pieces: Vec<Piece>,
    path: Vec<Waypoint>,
    /// The move and the turn that were added after the slide.
    extra: Motion,
}

impl Walker {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let ball = Piece { center: [0.0; 2], half: [0.0; 2], radius: 3.0, sensor: false };
        let block = Piece { half: [2.0, 4.0], radius: 0.0, ..ball };
        let aura = Piece { center: [5.0, 1.0], sensor: true, ..ball };
        let kinds = [vec![ball], vec![block], vec![ball, aura], vec![aura, block, ball]];
        let (mut position, mut t) = (Vec2::new(rng.f32(), rng.f32()) * SIDE, 0.0);
        let mut path = vec![Waypoint { t, position }];
        for left in (0..rng.u32(2..6)).rev() {
            let kind = rng.u32(..4);
            t = [t, t + (1.0 - t) * rng.f32() * 0.7, 1.0]
                [if left == 0 { 2 } else { (kind > 0).into() }];
            position +=
                Vec2::new(rng.f32() - 0.5, rng.f32() - 0.5) * if kind == 1 { 0.0 } else { 40.0 };
            path.push(Waypoint { t, position });
        }
        let extras =
            [Motion::NONE, Motion::NONE.turning(2.5), Motion::new([7.0, -3.0]).turning(-0.4)];
        Self { pieces: rng.choice(kinds).unwrap(), path, extra: rng.choice(extras).unwrap() }
    }

    fn insert(&self, bodies: &mut Bodies) {
        let parts = self.pieces.iter().map(|&Piece { center, half, radius, sensor }| {
            let (center, half) = (Vec2::from(center), Vec2::from(half));
            let rect = Part::rect(center - half, center + half);
            if radius > 0.0 { Part::circle(center, radius) } else { rect }.sensor(sensor)
        });
        let body = Body::new(&Shape::new(parts).unwrap(), ());
        let id = bodies.insert(body.collider, body.settings).unwrap();
        let end = self.path[self.path.len() - 1].position;
        bodies.follow_path(id, &self.path, end).unwrap();
        bodies
            .extend_motion(id, self.extra, end + self.extra.displacement(), self.extra.turn())
            .unwrap();
    }

    /// The first time at which a bullet's centre is within `reach` of the piece's unrounded box.
    fn first(&self, piece: Piece, [at, by]: [[f32; 2]; 2], reach: f64, wraps: bool) -> Option<f64> {
        let wide = |vector: [f32; 2]| vector.map(f64::from);
        let (turn, extra) = (f64::from(self.extra.turn()), wide(self.extra.displacement().into()));
        self.path.windows(2).find_map(|leg| {
            let [start, end] = [leg[0].t, leg[1].t].map(f64::from);
            let [from, to] = [leg[0], leg[1]].map(|corner| wide(corner.position.into()));
            let mut share = 0.0;
            while share <= 1.0 {
                let t = start + (end - start) * share;
                let [x, y] = [0, 1].map(|i| {
                    let body = from[i] + (to[i] - from[i]) * share + extra[i] * t;
                    let (apart, side) = (wide(at)[i] + wide(by)[i] * t - body, f64::from(SIDE));
                    if wraps { apart - (apart / side).round() * side } else { apart }
                });
                let (sin, cos) = (turn * t).sin_cos();
                let local = [x * cos + y * sin, y * cos - x * sin];
                let [x, y] =
                    [0, 1].map(|i| (local[i] - wide(piece.center)[i]).abs() - wide(piece.half)[i]);
                let gap = x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - reach;
                if gap < MARGIN / 10.0 {
                    return Some(t);
                }
                // No gap closes faster than this.
                share += gap / 120.0;
            }
            None
        })
    }
}

#[test]
fn bullets_meet_a_path_at_its_times_by_every_route() {
    let (mut out, mut met) = (BulletHits::new(), 0);
    for seed in 0..24 {
        let (mut rng, wraps) = (fastrand::Rng::with_seed(seed), seed % 2 == 1);
        let mut bodies = Bodies::new(Wrap([if wraps { SIDE } else { 0.0 }; 2]));
        let walkers =
            Vec::from_iter((0..[2, 2, 12][seed as usize % 3]).map(|_| Walker::random(&mut rng)));
        walkers.iter().for_each(|walker| walker.insert(&mut bodies));
        bodies.update_grid(false);
        let (radius, speed) =
            (rng.choice([0.0, 1.5]).unwrap(), rng.choice([0.0, 8.0, 30.0]).unwrap());
        let at = Vec::from_iter((0..200).map(|_| [(); 2].map(|()| rng.f32() * SIDE)));
        let by = Vec::from_iter((0..200).map(|_| [(); 2].map(|()| (rng.f32() - 0.5) * speed)));

        let [stopped, pierced] = [false, true].map(|piercing| {
            let bullets = Bullets::new(&at, &by, radius).piercing(piercing);
            out.cast_slices(&bodies, &bullets).unwrap();
            let all = out.hits().to_vec();
            let pool = at.iter().zip(&by).map(|(&at, &by)| Bullet::new(at, by, radius));
            out.cast_pool(&bodies, pool.map(|bullet| Some(bullet.piercing(piercing))));
            assert_eq!(out.hits(), all, "seed {seed}");
            // So few bullets ask the grid, or in a tiny world every body.
            let mut few = Vec::new();
            for first in (0..200).step_by(20) {
                let bullets = Bullets::new(&at[first..][..20], &by[first..][..20], radius);
                out.cast_slices(&bodies, &bullets.piercing(piercing)).unwrap();
                few.extend(
                    out.hits().iter().map(|&hit| BulletHit { bullet: first + hit.bullet, ..hit }),
                );
            }
            assert_eq!(few, all, "seed {seed}");
            all
        });

        for bullet in 0..200 {
            let of = |all: &[BulletHit]| {
                Vec::from_iter(all.iter().filter(|hit| hit.bullet == bullet).map(|hit| hit.hit))
            };
            let (stopped, pierced, shot) = (of(&stopped), of(&pierced), [at[bullet], by[bullet]]);
            for (slot, walker) in walkers.iter().enumerate() {
                for (part, &piece) in walker.pieces.iter().enumerate() {
                    let about = (seed, shot, radius, part, walker);
                    let [soonest, latest] = [MARGIN, -MARGIN].map(|margin| {
                        walker.first(piece, shot, f64::from(radius + piece.radius) + margin, wraps)
                    });
                    let found =
                        pierced.iter().find(|hit| (hit.body.slot(), hit.part) == (slot, part));
                    let Some(hit) = found else {
                        assert_eq!(latest, None, "{about:?}");
                        continue;
                    };
                    let times = soonest.unwrap_or(2.0) - 1e-6..latest.unwrap_or(1.0) + 1e-6;
                    assert!(times.contains(&hit.t.into()), "{hit:?} {times:?} {about:?}");
                    let center = Vec2::from(shot[0]) + Vec2::from(shot[1]) * hit.t;
                    let is_on_bullet =
                        |normal: Vec2| (hit.point + normal * radius - center).length() < 0.02;
                    assert!(hit.normal.map_or(hit.t == 0.0, is_on_bullet), "{hit:?} {about:?}");
                    met += 1;
                }
            }
            // A bullet that does not pierce has the same sensors, up to the first solid.
            let [stop, first] = [&stopped, &pierced]
                .map(|hits| hits.iter().find(|hit| !hit.sensor).map(|hit| hit.t));
            assert_eq!(stop.is_some(), first.is_some(), "seed {seed}, {shot:?}");
            let [stop, first] = [stop, first].map(|t| t.unwrap_or(2.0));
            assert!((stop - first).abs() < 1e-3, "seed {seed}, {shot:?}");
            let mut grazed = pierced.iter().filter(|hit| hit.sensor && hit.t < stop);
            assert!(grazed.all(|hit| stopped.contains(hit)), "seed {seed}, {shot:?}");
        }
    }
    assert!(met > 1000, "{met}");
}

#[test]
fn a_wait_and_a_step_up_have_exact_times() {
    let corners = [
        (0.0, 0.0, 0.0),
        (0.25, 16.0, 0.0),
        (0.5, 16.0, 0.0),
        (0.5, 16.0, 16.0),
        (1.0, 48.0, 16.0),
    ];
    let walker = Walker {
        pieces: vec![Piece { center: [0.0; 2], half: [0.0; 2], radius: 2.0, sensor: false }],
        path: corners.map(|(t, x, y)| Waypoint { t, position: Vec2::new(x, y) }).into(),
        extra: Motion::NONE,
    };
    let (mut bodies, mut out) = (Bodies::default(), BulletHits::new());
    walker.insert(&mut bodies);
    bodies.update_grid(false);
    // On the first leg, at its very end, in the wait, on the step, on the last leg, and on the chord.
    let at = [[10.0, 0.0], [18.0, 0.0], [16.0, -14.0], [16.0, 8.0], [34.0, 16.0], [24.0, 8.0]];
    let mut by = [[0.0; 2]; 6];
    by[2] = [0.0, 32.0];
    out.cast_slices(&bodies, &Bullets::new(&at, &by, 0.0)).unwrap();
    let hits = out.hits().iter().map(|BulletHit { hit, .. }| (hit.t, hit.normal.unwrap().into()));
    let [right, down, up] = [[1.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
    let expected: [(f32, [f32; 2]); 5] =
        [(0.125, right), (0.25, right), (0.375, down), (0.5, up), (0.75, right)];
    assert_eq!(Vec::from_iter(hits), expected);
}

//! Destructible ground as games make it with other libraries: chunks of segments, or parry2d's
//! voxels. Walkers are Box2D's mover or rapier2d's character controller.

mod chunks;
mod walkers;

use parry2d::math::{IVector, Pose};
use parry2d::query::{ShapeCastOptions, cast_shapes};
use parry2d::shape::{Ball, SharedShape, Voxels};
use scenes::terrain::{BULLET_RADIUS, Battlefield, Carve, Crater, Ground, Mover};
use scenes::{Contender, Entry, Strike, Vec2};

use crate::index::Method;
use crate::{BOX2D, PARRY, Peers, RAPIER};
use chunks::{Booleans, Chunks, Retraced};
use walkers::{Controller, Movers, Walkers};

const TREES: [Method; 2] = [Method::parry(0.0), Method::Box2d { margin: 0.0 }];

trait Level {
    fn carve(&mut self, crater: Crater);
    /// When a bullet first touches the ground.
    fn cast(&mut self, bullet: Mover) -> Option<f32>;
}

fn voxels(ground: &Ground) -> Voxels {
    let [width, height] = ground.size.map(|side| side as i32);
    let pixels = (0..width * height).map(|at| IVector::new(at % width, at / width));
    let solid = pixels.filter(|pixel| Ground::height_above_hills(pixel.as_vec2() + 0.5) < 0.0);
    Voxels::new(Vec2::ONE, &Vec::from_iter(solid))
}

impl Level for Voxels {
    fn carve(&mut self, Crater { center, radius }: Crater) {
        let pixels =
            |middle: f32, half: f32| (middle - half).round() as i32..(middle + half).round() as i32;
        for y in pixels(center.y, radius) {
            let rise = y as f32 + 0.5 - center.y;
            for x in pixels(center.x, (radius * radius - rise * rise).max(0.0).sqrt()) {
                self.set_voxel(IVector::new(x, y), false);
            }
        }
    }

    fn cast(&mut self, Mover { at, by }: Mover) -> Option<f32> {
        let (ball, options) =
            (Ball::new(BULLET_RADIUS), ShapeCastOptions::with_max_time_of_impact(1.0));
        let hit = cast_shapes(
            &Pose::IDENTITY,
            Vec2::ZERO,
            self,
            &Pose::from_translation(at),
            by,
            &ball,
            options,
        );
        hit.expect("parry2d casts a ball at voxels").map(|hit| hit.time_of_impact)
    }
}

impl Peers for Carve {
    fn peers(&self) -> Vec<Entry<Self>> {
        let mut entries = Vec::new();
        for method in TREES {
            let library =
                if method.library() == BOX2D { "i_overlay + Box2D" } else { "i_overlay + parry2d" };
            entries.extend([32, 64, 128, 256].map(|side| {
                let digger =
                    Digger::new(self, move |ground| Chunks::<Booleans>::new(ground, side, method));
                Entry::new(library, format!("booleans on chunks of {side}"), digger)
            }));
            entries.extend([8, 16, 32].map(|side| {
                let digger =
                    Digger::new(self, move |ground| Chunks::<Retraced>::new(ground, side, method));
                Entry::new(method.library(), format!("retraced chunks of {side}"), digger)
            }));
        }
        entries.push(Entry::new(PARRY, "voxels", Digger::new(self, voxels)).right_to_a_pixel());
        entries
    }
}

struct Digger<L, F> {
    level: L,
    /// Makes the bare hills.
    build: F,
    round: u32,
    hits: Vec<Strike>,
}

impl<L, F: Fn(&Ground) -> L> Digger<L, F> {
    fn new(scene: &Carve, build: F) -> Self {
        Self { level: build(&scene.ground), build, round: scene.round, hits: Vec::new() }
    }
}

impl<L: Level, F: Fn(&Ground) -> L> Contender<Carve> for Digger<L, F> {
    fn prepare(&mut self, scene: &Carve) {
        if scene.round != self.round {
            (self.level, self.round) = ((self.build)(&scene.ground), scene.round);
        }
    }

    fn frame(&mut self, Carve { ground, shots, .. }: &Carve) {
        let index = shots.len() - 1;
        self.level.carve(ground.craters[index]);
        self.hits.extend(self.level.cast(shots[index]).map(|t| Strike {
            mover: index as u32,
            target: 0,
            t,
        }));
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.drain(..).collect()
    }
}

fn with_craters<L: Level>(mut level: L, ground: &Ground) -> L {
    ground.craters.iter().for_each(|&crater| level.carve(crater));
    level
}

/// Booleans leave fewer segments than tracing does, so they are the faster to query.
impl Peers for Battlefield {
    fn peers(&self) -> Vec<Entry<Self>> {
        let (ground, mut entries) = (&self.ground, Vec::new());
        for (side, method) in
            [16, 32, 128].into_iter().flat_map(|side| TREES.map(|method| (side, method)))
        {
            let level = with_craters(Chunks::<Booleans>::new(ground, side, method), ground);
            let usage = |walker: &str| format!("{walker}, and bullets in chunks of {side}");
            entries.push(if method.library() == BOX2D {
                let walkers = Movers::new(self, level.surfaces().flatten().copied());
                Entry::new(BOX2D, usage("mover"), Battle { level, walkers, hits: Vec::new() })
            } else {
                let polyline = |segments: &[[Vec2; 2]]| {
                    let indices = (0..segments.len() as u32).map(|at| [2 * at, 2 * at + 1]);
                    SharedShape::polyline(segments.concat(), Some(indices.collect()))
                };
                let walkers = Controller::new(level.surfaces().map(polyline));
                Entry::new(
                    RAPIER,
                    usage("KinematicCharacterController"),
                    Battle { level, walkers, hits: Vec::new() },
                )
            });
        }
        entries
    }
}

struct Battle<L, W> {
    level: L,
    walkers: W,
    hits: Vec<Strike>,
}

impl<L: Level, W: Walkers> Contender<Battlefield> for Battle<L, W> {
    fn frame(&mut self, scene: &Battlefield) {
        let Self { level, walkers, hits } = self;
        hits.clear();
        let slides =
            scene.walkers.iter().enumerate().map(|(index, &walker)| walkers.walk(index, walker));
        let bullets = scene.positions.iter().zip(&scene.moves);
        let casts = bullets.map(|(&at, &by)| level.cast(Mover { at: at.into(), by: by.into() }));
        slides.chain(casts).enumerate().for_each(|(mover, t)| {
            hits.extend(t.map(|t| Strike { mover: mover as u32, target: 0, t }));
        });
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.clone()
    }
}

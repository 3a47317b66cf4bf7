//! Craters in a terrain, and walkers and bullets on it.

use graze2d::{Body, BodyId, BulletHits, Bullets, Filter, Pose, Slid, Slide, Terrain, World};
use scenes::terrain::{BULLET_RADIUS, Battlefield, Carve, Crater, Ground, SNAP, WALKER_RADIUS};
use scenes::{Contender, Entry, Strike};

use super::pairs::Bodies;
use super::{GRAZE2D, Ours, circle, polygon};

const GROUND: u32 = 1;
const WALKERS: u32 = 2;

/// The pose at which a circle of radius 1 is a crater.
pub fn pose_of(crater: &Crater) -> Pose {
    Pose::new(crater.center).with_scale(crater.radius)
}

pub fn hills(ground: &Ground) -> Terrain {
    Terrain::from_shape(ground.size, 1.0, &polygon(&ground.hills())).unwrap()
}

pub fn with_craters(ground: &Ground) -> Terrain {
    let (mut terrain, blast) = (hills(ground), circle(1.0));
    ground.craters.iter().for_each(|it| _ = terrain.carve(blast.at(pose_of(it)).unwrap()).unwrap());
    terrain
}

impl Ours for Carve {
    fn ours(&self) -> Vec<Entry<Self>> {
        vec![Entry::new(GRAZE2D, "carve, sweep", Digger::new(self))]
    }
}

pub struct Digger {
    pub world: World,
    pub ground: BodyId,
    round: u32,
    blast: graze2d::Shape,
    bullet: graze2d::Shape,
    hits: Vec<Strike>,
}

impl Digger {
    pub fn new(scene: &Carve) -> Self {
        let mut world = World::new();
        let ground = world.insert(Body::terrain(hills(&scene.ground), ())).unwrap();
        let (blast, bullet) = (circle(1.0), circle(BULLET_RADIUS));
        Self { world, ground, round: scene.round, blast, bullet, hits: Vec::new() }
    }
}

impl Contender<Carve> for Digger {
    fn prepare(&mut self, scene: &Carve) {
        if scene.round != self.round {
            *self = Self::new(scene);
        }
    }

    fn frame(&mut self, Carve { ground, shots, .. }: &Carve) {
        let index = shots.len() - 1;
        let blast = self.blast.at(pose_of(&ground.craters[index])).unwrap();
        self.world.carve(self.ground, blast).unwrap();
        let bullet = self.bullet.at(shots[index].at.to_array()).unwrap();
        let hit = self.world.view().sweep(bullet, shots[index].by.to_array(), Filter::ALL).unwrap();
        self.hits.extend(hit.map(|hit| Strike { mover: index as u32, target: 0, t: hit.t }));
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.drain(..).collect()
    }
}

impl Ours for Battlefield {
    fn ours(&self) -> Vec<Entry<Self>> {
        let shape = circle(WALKER_RADIUS);
        let walkers = self
            .walkers
            .iter()
            .map(|it| Body::new(&shape, ()).at(it.at.to_array()).with_layers(WALKERS));
        let ground = Body::terrain(with_craters(&self.ground), ()).with_layers(GROUND);
        let bodies = Bodies::new(walkers.chain([ground]));
        let battle =
            Battle { bodies, slid: Slid::new(), struck: BulletHits::new(), hits: Vec::new() };
        vec![Entry::new(GRAZE2D, "slide with a floor and a snap, cast_bullets", battle)]
    }
}

struct Battle {
    bodies: Bodies,
    slid: Slid,
    struck: BulletHits,
    hits: Vec<Strike>,
}

impl Contender<Battlefield> for Battle {
    fn prepare(&mut self, scene: &Battlefield) {
        self.bodies.place_at(&Vec::from_iter(scene.walkers.iter().map(|it| it.at.to_array())));
        // Brings the index up to date now, since this placing is no part of a game's frame.
        let _ = self.bodies.world.view();
    }

    fn frame(&mut self, scene: &Battlefield) {
        let Self { bodies: Bodies { world, ids, .. }, slid, struck, hits } = self;
        hits.clear();
        for (&id, walker) in ids.iter().zip(&scene.walkers) {
            let slide = Slide::new(walker.by).with_up([0.0, -1.0]).with_snap(SNAP);
            world.view().slide(id, slide, slid).unwrap();
            world.apply_slide(id, slid).unwrap();
            // What is touched at the very end was found by the snap.
            let first = slid.touched().first().filter(|hit| hit.t < 1.0);
            hits.extend(first.map(|hit| Strike { mover: id.slot() as u32, target: 0, t: hit.t }));
        }
        let bullets = Bullets::new(&scene.positions, &scene.moves, BULLET_RADIUS);
        world
            .view()
            .cast_bullets(bullets.with_filter(Filter::ALL.with_mask(GROUND)), struck)
            .unwrap();
        world.clear_motions();
        hits.extend(struck.hits().iter().map(|found| Strike {
            mover: (scene.walkers.len() + found.bullet) as u32,
            target: 0,
            t: found.hit.t,
        }));
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.clone()
    }
}

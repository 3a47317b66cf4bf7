//! The scene that the changes are made to, and the jobs that are timed on it.

use fastrand::Rng;
use graze2d::{
    Body, BodyId, Bullet, BulletHits, Bullets, Events, Filter, Hit, Motion, Pair, Shape, Slid,
    Slide, World,
};
use scenes::Vec2;

use crate::clock::thread_ms;
use crate::ours::circle;

/// The layer of all that the jobs can meet.
pub const SOLID: u32 = 1;
const BULLET_RADIUS: f32 = 1.0;
/// Bodies turn back after so many frames, so that the scene stays as it is.
const LAP: u32 = 20;

#[derive(Clone, Copy)]
pub enum Job {
    Pairs,
    Events,
    Bullets,
    Pool,
    Rays,
    Nearest,
    Slides,
}

impl Job {
    pub const ALL: [Self; 7] = [
        Self::Pairs,
        Self::Events,
        Self::Bullets,
        Self::Pool,
        Self::Rays,
        Self::Nearest,
        Self::Slides,
    ];

    pub fn name(self) -> &'static str {
        ["Pairs", "Events", "Bullets", "Pool", "Rays", "Nearest", "Slides"][self as usize]
    }
}

/// A body, and what it does in each frame.
#[derive(Clone)]
pub struct Actor {
    pub body: Body<()>,
    pub at: Vec2,
    pub motion: Motion,
    /// What the game does to it before it moves, given the number of the frame.
    pub edit: Option<fn(&mut World, BodyId, u32)>,
    pub is_off: bool,
}

impl Actor {
    pub fn resting(body: Body<()>, at: Vec2) -> Self {
        let body = body.with_layers(SOLID);
        Self { body, at, motion: Motion::NONE, edit: None, is_off: false }
    }
}

/// Where something starts, and its move.
pub type Path = [Vec2; 2];

#[derive(Clone)]
pub struct Plan {
    pub rng: Rng,
    /// The side of the square arena, whose corner is the origin.
    pub side: f32,
    pub wraps: bool,
    /// What all but the pool's bullets may meet.
    pub filter: Filter<'static>,
    /// The parts that every query and bullet may meet.
    pub part_mask: u32,
    /// The ships come first.
    pub actors: Vec<Actor>,
    /// The bodies that were inserted and removed before the game began.
    pub removed: usize,
    pub bullets: Vec<Path>,
    /// The radius and the mask of each bullet in the pool.
    pub shots: Vec<(f32, u32)>,
    /// How many calls cast the bullets.
    pub casts: usize,
    pub rays: Vec<Path>,
    /// The slides, whose starts are also the points that ask for their nearest body.
    pub walks: Vec<Path>,
    pub buried_walks: Vec<Path>,
}

impl Plan {
    /// Ships of radius 8 that move 1 a frame, one to 4,500 square units. For each there are twenty
    /// bullets that move 6, a ray of length 150, and half a slide.
    pub fn ordinary(ships: usize) -> Self {
        let (mut rng, side) = (Rng::with_seed(90), (4500.0 * ships as f32).sqrt());
        let mut paths = |count: usize, length: f32| {
            let mut path = || {
                let at = Vec2::new(rng.f32(), rng.f32()) * side;
                [at, Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * length]
            };
            Vec::from_iter((0..count).map(|_| path()))
        };
        let hull = circle(8.0);
        let ship = |[at, by]: Path| Actor {
            motion: Motion::new(by),
            ..Actor::resting(Body::new(&hull, ()), at)
        };
        let actors = paths(ships, 1.0).into_iter().map(ship).collect();
        let (bullets, rays) = (paths(20 * ships, 6.0), paths(ships, 150.0));
        let (walks, shots) = (paths(ships / 2, 6.0), vec![(BULLET_RADIUS, SOLID); bullets.len()]);
        Self {
            rng,
            side,
            wraps: false,
            filter: Filter::ALL.with_mask(SOLID),
            part_mask: u32::MAX,
            actors,
            removed: 0,
            bullets,
            shots,
            casts: 1,
            rays,
            walks,
            buried_walks: Vec::new(),
        }
    }
}

pub struct Game {
    plan: Plan,
    world: World,
    /// The bodies that move or are edited.
    active: Vec<(BodyId, Actor)>,
    frames: u32,
    walker: Shape,
    starts: Vec<[f32; 2]>,
    moves: Vec<[f32; 2]>,
    rays: Vec<[[f32; 2]; 2]>,
    walks: Vec<Path>,
    out: (Vec<Pair>, Events, BulletHits, Vec<Option<Hit>>, Slid),
}

impl Game {
    pub fn new(mut plan: Plan) -> Self {
        plan.filter = plan.filter.with_part_mask(plan.part_mask);
        let period = plan.wraps.then_some(plan.side);
        let (mut world, walker) = (World::wrapping(period, period).unwrap(), circle(6.0));
        let cell = |index: usize| [index % 400, index / 400].map(|number| number as f32 * 70.0);
        let insert = |index| world.insert(Body::new(&walker, ()).at(cell(index))).unwrap();
        let removed = Vec::from_iter((0..plan.removed).map(insert));
        let _ = world.view();
        removed.into_iter().for_each(|id| world.remove(id).unwrap());

        let mut active = Vec::new();
        for actor in &plan.actors {
            let id = world.insert(actor.body.clone()).unwrap();
            world.place_at(id, actor.at).unwrap();
            if actor.is_off {
                world.set_part_enabled(id, 0, false).unwrap();
            }
            if actor.motion != Motion::NONE || actor.edit.is_some() {
                active.push((id, actor.clone()));
            }
        }
        let (starts, moves) =
            plan.bullets.iter().map(|[at, by]| (at.to_array(), by.to_array())).unzip();
        let rays = plan.rays.iter().map(|&[at, by]| [at.into(), (at + by).into()]).collect();
        Self {
            plan,
            world,
            active,
            frames: 0,
            walker,
            starts,
            moves,
            rays,
            walks: Vec::new(),
            out: Default::default(),
        }
    }

    /// Plays a frame, and returns the job's milliseconds and hits. Pairs, events and bullets pay
    /// for the moves and the index, as the first job of a frame does.
    pub fn frame(&mut self, job: Job) -> (f64, usize) {
        let mut hits = 0;
        let ms = match job {
            Job::Pairs | Job::Events | Job::Bullets | Job::Pool => thread_ms(|| {
                self.move_bodies();
                hits = self.run(job);
            }),
            Job::Rays | Job::Nearest => {
                self.move_bodies();
                let _ = self.world.view();
                thread_ms(|| hits = self.run(job))
            }
            Job::Slides => {
                self.move_bodies();
                self.choose_walks();
                let share = self.walks.len() as f64 / self.plan.walks.len() as f64;
                thread_ms(|| hits = self.run(job)) / share
            }
        };
        self.world.clear_motions();
        (ms, hits)
    }

    /// A character starts where it fits, unless the plan buries it.
    fn choose_walks(&mut self) {
        let (view, filter) = (self.world.view(), self.plan.filter);
        let fits = |walk: &&Path| view.fits(self.walker.at(walk[0]).unwrap(), filter).unwrap();
        self.walks.clear();
        self.walks.extend(self.plan.walks.iter().filter(fits).chain(&self.plan.buried_walks));
    }

    fn move_bodies(&mut self) {
        self.frames += 1;
        let sign = if (self.frames / LAP).is_multiple_of(2) { 1.0 } else { -1.0 };
        for &(id, Actor { motion, edit, .. }) in &self.active {
            edit.inspect(|edit| edit(&mut self.world, id, self.frames));
            // What crosses the arena in a frame comes back in the next.
            let is_fast = motion.displacement().length() > 0.1 * self.plan.side;
            let sign = if is_fast { [-1.0, 1.0][self.frames as usize % 2] } else { sign };
            let motion = Motion::new(motion.displacement() * sign).turning(motion.turn());
            if motion != Motion::NONE {
                self.world.move_by(id, motion).unwrap();
            }
        }
    }

    /// Does a job, and returns its hits.
    fn run(&mut self, job: Job) -> usize {
        let Self { plan, world, out: (pairs, events, struck, ray_hits, slid), .. } = self;
        let (filter, share) = (plan.filter, plan.bullets.len() / plan.casts);
        let volleys = self.starts.chunks(share).zip(self.moves.chunks(share));
        match job {
            Job::Pairs => {
                world.pairs(pairs);
                pairs.len()
            }
            Job::Events => {
                world.step(events);
                events.bodies().len()
            }
            Job::Bullets => {
                let cast = |(starts, moves)| {
                    let bullets = Bullets::new(starts, moves, BULLET_RADIUS).with_filter(filter);
                    world.view().cast_bullets(bullets, struck).unwrap();
                    struck.hits().len()
                };
                volleys.map(cast).sum()
            }
            Job::Pool => {
                let cast = |(paths, shots): (&[Path], &[(f32, u32)])| {
                    let pool = paths.iter().zip(shots).map(|(&[at, by], &(radius, mask))| {
                        Some(
                            Bullet::new(at, by, radius)
                                .with_mask(mask)
                                .with_part_mask(plan.part_mask),
                        )
                    });
                    world.view().cast_pool(pool, struck);
                    struck.hits().len()
                };
                plan.bullets.chunks(share).zip(plan.shots.chunks(share)).map(cast).sum()
            }
            Job::Rays => {
                world.view().rays(&self.rays, filter, ray_hits).unwrap();
                ray_hits.iter().flatten().count()
            }
            Job::Nearest => {
                let view = world.view();
                plan.walks.iter().filter_map(|walk| view.nearest(walk[0], filter).unwrap()).count()
            }
            Job::Slides => {
                let view = world.view();
                let slide = |&[at, by]: &Path| {
                    let walker = self.walker.at(at).unwrap();
                    view.slide_shape(walker, Slide::new(by).with_filter(filter), slid).unwrap();
                    slid.touched().len()
                };
                self.walks.iter().map(slide).sum()
            }
        }
    }
}

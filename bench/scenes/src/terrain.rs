//! An artillery game's level: hills, and craters where shells land. Here y points down.

use fastrand::Rng;
use glam::{DVec2, Vec2};

use crate::agreement::{self, Strike};
use crate::movers::{direction, uniform};
use crate::{Scene, geometry};

/// The radius of a bullet.
pub const BULLET_RADIUS: f32 = 2.0;
/// The radius of a walker.
pub const WALKER_RADIUS: f32 = 8.0;
/// How far below it a walker finds a floor, and keeps to that.
pub const SNAP: f32 = 2.0;

/// Each contender has a surface of its own. A smooth one may be this far from the true one, where it
/// loses a sliver, and one of square pixels twice as far.
const SMOOTH: f64 = 0.5;
/// A walker starts each frame this far above the true surface, and so above every smooth one.
const CLEARANCE: f64 = 0.3;
/// Nothing comes this near to a side of the level.
const MARGIN: f32 = 64.0;
/// The height and the length of each wave of the hills.
const WAVES: [(f64, f64); 3] = [(90.0, 210.0), (30.0, 67.0), (5.0, 23.0)];

/// A round hole.
#[derive(Clone, Copy)]
pub struct Crater {
    /// Its centre.
    pub center: Vec2,
    /// Its radius.
    pub radius: f32,
}

/// Hills, less some craters.
#[derive(Clone)]
pub struct Ground {
    /// The width and the height, in pixels.
    pub size: [u32; 2],
    /// In the order that they were made.
    pub craters: Vec<Crater>,
}

/// The y of the hills, and their slope.
fn hills(x: f64) -> (f64, f64) {
    WAVES.iter().fold((400.0, 0.0), |(y, slope), &(height, length)| {
        let (sin, cos) = (x / length).sin_cos();
        (y + height * sin, slope + height / length * cos)
    })
}

/// The distance to the ground, which is negative inside. Near a cusp it may be too little.
fn gap(craters: &[Crater], point: DVec2) -> f64 {
    let mut x = point.x;
    for _ in 0..4 {
        let (y, slope) = hills(x);
        x += ((point.x - x + (point.y - y) * slope) / (1.0 + slope * slope)).clamp(-4.0, 4.0);
    }
    let above = point.distance(DVec2::new(x, hills(x).0)).copysign(hills(point.x).0 - point.y);
    let within = |it: &Crater| f64::from(it.radius) - point.distance(it.center.as_dvec2());
    craters.iter().map(within).fold(above, f64::max)
}

impl Ground {
    fn new(width: usize) -> Self {
        Self { size: [width.max(512) as u32, 1024], craters: Vec::new() }
    }

    /// The hills as a polygon.
    pub fn hills(&self) -> Vec<Vec2> {
        let [width, height] = self.size.map(|side| side as f32);
        let top = (0..=self.size[0] / 4).map(|step| 4.0 * step as f32);
        let top = top.map(|x| Vec2::new(x, hills(x.into()).0 as f32));
        top.chain([Vec2::new(width, height), Vec2::new(0.0, height)]).collect()
    }

    /// How far a point is above the hills, if it is near them. It leaves out the craters.
    pub fn height_above_hills(point: Vec2) -> f32 {
        let (y, slope) = hills(point.x.into());
        ((y - f64::from(point.y)) / slope.hypot(1.0)) as f32
    }

    fn gap(&self, point: Vec2) -> f64 {
        gap(&self.craters, point.as_dvec2())
    }

    fn is_within(&self, point: Vec2) -> bool {
        let far = Vec2::from(self.size.map(|side| side as f32)) - MARGIN;
        point.cmpge(Vec2::new(MARGIN, 0.0)).all() && point.cmple(far).all()
    }

    /// Where a point that goes from `at` along a unit `heading` first is this `near` to the ground.
    fn landing(&self, mut at: Vec2, heading: Vec2, near: f64) -> Vec2 {
        while self.gap(at) > near + 0.01 && self.is_within(at) {
            at += heading * (0.7 * (self.gap(at) - near)).min(8.0) as f32;
        }
        at
    }

    /// Makes a crater where a shell from the sky lands, and returns the shell's heading.
    fn shell(&mut self, rng: &mut Rng) -> Vec2 {
        loop {
            let from = Vec2::new(uniform(rng, 0.0..self.size[0] as f32), 200.0);
            let heading = Vec2::new(uniform(rng, -1.0..1.0), 1.0).normalize();
            let center = self.landing(from, heading, 0.0);
            if self.is_within(center) {
                self.craters.push(Crater { center, radius: uniform(rng, 20.0..50.0) });
                return heading;
            }
        }
    }
}

/// A circle and its move.
#[derive(Clone, Copy)]
pub struct Mover {
    /// Where it starts.
    pub at: Vec2,
    /// Its move.
    pub by: Vec2,
}

impl Mover {
    /// At one time, a gap to the ground that is not too much; between two, one that is not too little.
    fn gap(self, radius: f32, craters: &[Crater], times: [f64; 2]) -> f64 {
        let ([from, to], radius) =
            (geometry::span(self.at.as_dvec2(), self.by.as_dvec2(), times), f64::from(radius));
        if times[0] == times[1] {
            return gap(craters, from) - radius;
        }
        let is_near = |it: &Crater| from.distance(it.center.as_dvec2()) < 60.0 + from.distance(to);
        let craters = Vec::from_iter(craters.iter().copied().filter(is_near));
        let steps = from.distance(to) as u32 + 1;
        let centers = (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps)));
        let rim = |center: DVec2| {
            (0..24).map(move |step| center + DVec2::from_angle(0.2618 * f64::from(step)) * radius)
        };
        geometry::least(centers.flat_map(rim).map(|point| gap(&craters, point)))
    }
}

/// Each frame makes one crater, and then casts a bullet from its centre.
#[derive(Clone)]
pub struct Carve {
    /// The ground with this frame's crater, which is the last.
    pub ground: Ground,
    /// The bullet of each crater. A strike's mover is an index here.
    pub shots: Vec<Mover>,
    /// How often the level has begun again with bare hills, which it does before a batch.
    pub round: u32,
    rng: Rng,
}

impl Carve {
    /// A level this wide.
    pub fn new(width: usize) -> Self {
        Self { ground: Ground::new(width), shots: Vec::new(), round: 0, rng: Rng::with_seed(30) }
    }

    fn compare_within(&self, lists: [&[Strike]; 2], tolerance: f64) -> Result<(), String> {
        agreement::strikes(lists, tolerance, |Strike { mover, .. }, times| {
            let index = mover as usize;
            Some(self.shots.get(index)?.gap(BULLET_RADIUS, &self.ground.craters[..=index], times))
        })
    }
}

impl Scene for Carve {
    type Hit = Strike;

    fn advance(&mut self) {
        if self.shots.len() == self.ground.size[0] as usize / 64 * self.batch() {
            self.ground.craters.clear();
            self.shots.clear();
            self.round += 1;
        }
        let by = self.ground.shell(&mut self.rng) * 60.0;
        self.shots.extend(self.ground.craters.last().map(|crater| Mover { at: crater.center, by }));
    }

    fn compare(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        self.compare_within([first, second], SMOOTH)
    }

    fn compare_to_a_pixel(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        self.compare_within([first, second], 2.0 * SMOOTH)
    }

    fn batch(&self) -> usize {
        8
    }
}

/// Walkers and bullets on a level that has many craters. The first contact of each is wanted.
#[derive(Clone)]
pub struct Battlefield {
    /// The level.
    pub ground: Ground,
    /// They are movers from 0 up. Each walks and falls, and keeps to its own stretch of the level.
    pub walkers: Vec<Mover>,
    /// They are the movers after the walkers, and meet only the ground.
    pub positions: Vec<[f32; 2]>,
    /// The bullets' moves.
    pub moves: Vec<[f32; 2]>,
    rng: Rng,
}

impl Battlefield {
    /// This many bullets, on a level of about as many pixels across, with a walker for every 128.
    pub fn new(bullets: usize) -> Self {
        let (mut ground, mut rng) =
            (Ground::new(bullets.next_multiple_of(256)), Rng::with_seed(31));
        (0..ground.size[0] / 16).for_each(|_| _ = ground.shell(&mut rng));
        let count = ground.size[0] / 128;
        let walker = |index: u32| {
            let x = MARGIN
                + (ground.size[0] as f32 - 2.0 * MARGIN) * (index as f32 + 0.5) / count as f32;
            let at =
                ground.landing(Vec2::new(x, 200.0), Vec2::Y, f64::from(WALKER_RADIUS) + CLEARANCE);
            Mover { at, by: Vec2::new(1.5, 1.0) }
        };
        let walkers = (0..count).map(walker).collect();
        let [positions, moves] = [0; 2].map(|_| vec![[0.0; 2]; bullets]);
        let mut scene = Self { ground, walkers, positions, moves, rng };
        scene.advance();
        scene
    }

    fn compare_within(&self, lists: [&[Strike]; 2], tolerance: f64) -> Result<(), String> {
        agreement::strikes(lists, tolerance, |Strike { mover, .. }, times| {
            let (mover, radius) = match (mover as usize).checked_sub(self.walkers.len()) {
                None => (self.walkers[mover as usize], WALKER_RADIUS),
                Some(at) => (
                    Mover { at: self.positions[at].into(), by: self.moves[at].into() },
                    BULLET_RADIUS,
                ),
            };
            Some(mover.gap(radius, &self.ground.craters, times))
        })
    }
}

impl Scene for Battlefield {
    type Hit = Strike;

    /// A walker turns back from a wall, and a bullet that has landed or left starts again in the air.
    fn advance(&mut self) {
        let Self { ground, walkers, positions, moves, rng } = self;
        let (height, stretch) = (
            f64::from(WALKER_RADIUS) + CLEARANCE,
            (ground.size[0] as f32 - 2.0 * MARGIN) / walkers.len() as f32,
        );
        for (Mover { at, by }, index) in walkers.iter_mut().zip(0u8..) {
            let ahead = *at + Vec2::new(by.x, -2.0);
            let aside = ahead.x - MARGIN - stretch * (f32::from(index) + 0.5);
            match ground.gap(ahead) > height && aside.abs() < 0.5 * stretch - 2.0 * WALKER_RADIUS {
                true => *at = ground.landing(ahead, Vec2::Y, height),
                false => by.x = -by.x,
            }
        }
        for (position, step) in positions.iter_mut().zip(moves) {
            let mut at = Vec2::from(*position) + Vec2::from(*step);
            while !(ground.is_within(at)
                && ground.gap(at) > f64::from(BULLET_RADIUS) + 2.0 * SMOOTH)
            {
                at = ground.size.map(|side| uniform(rng, 0.0..side as f32)).into();
                *step = (direction(rng) * uniform(rng, 4.0..12.0)).into();
            }
            *position = at.into();
        }
    }

    fn compare(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        self.compare_within([first, second], SMOOTH)
    }

    fn compare_to_a_pixel(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        self.compare_within([first, second], 2.0 * SMOOTH)
    }
}

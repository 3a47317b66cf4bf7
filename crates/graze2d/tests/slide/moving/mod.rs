//! The rules for slides among moving bodies, as properties of random scenes. Each seed picks whether
//! y is up or down, where the scene lies, the speeds, and the order in which bodies are inserted.

mod ground;
mod machines;
mod riding;

use crate::oracle::{Convex, Point, wide};
use crate::seeds;
use fastrand::Rng;
use graze2d::{Body, BodyId, Shape, Slid, Slide, Vec2, World};

/// One seed's choices. Scenes are described with y up, about the origin.
struct Dice {
    rng: Rng,
    /// 1 if the world's y is up, and -1 if it is down.
    sign: f32,
    origin: Vec2,
}

impl Dice {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let origin = [[0.0, 0.0], [0.0, 0.0], [300.0, -700.0], [-9000.0, 5000.0]][rng.usize(..4)];
        Self { sign: if rng.bool() { 1.0 } else { -1.0 }, origin: origin.into(), rng }
    }

    fn number(&mut self, least: f32, most: f32) -> f32 {
        least + self.rng.f32() * (most - least)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    /// From a crawl to several body lengths a step, either way.
    fn speed(&mut self) -> f32 {
        let most = self.pick(&[0.02, 0.5, 3.0, 3.0, 12.0, 50.0]);
        self.number(0.2, 1.0) * most * self.pick(&[1.0, -1.0])
    }

    /// A scene's vector in the world, or the world's in the scene.
    fn vector(&self, vector: impl Into<[f32; 2]>) -> Vec2 {
        let [x, y] = vector.into();
        Vec2::new(x, y * self.sign)
    }

    fn position(&self, point: [f32; 2]) -> Vec2 {
        self.origin + self.vector(point)
    }

    fn piece(&self, piece: &Convex) -> Convex {
        piece.mirrored([false, self.sign < 0.0], 0.0)
    }

    fn body(&self, piece: &Convex, at: [f32; 2]) -> Body {
        Body::new(&Shape::new([self.piece(piece).part()]).unwrap(), ()).at(self.position(at))
    }

    fn walk(&self, by: [f32; 2]) -> Slide<'static> {
        Slide::new(self.vector(by)).with_up(self.vector([0.0, 1.0]))
    }

    /// A body's position in the scene.
    fn find(&self, world: &World, id: BodyId) -> Point {
        let [at, origin] = [world.pose(id).unwrap().position(), self.origin].map(wide);
        [at[0] - origin[0], (at[1] - origin[1]) * f64::from(self.sign)]
    }

    /// Inserts the bodies in a random order, and returns their handles in the order given.
    fn build(&mut self, bodies: &[Body]) -> (World, Vec<BodyId>) {
        let (mut world, mut order) = (World::new(), Vec::from_iter(0..bodies.len()));
        self.rng.shuffle(&mut order);
        let insert = |index: usize| (index, world.insert(bodies[index].clone()).unwrap());
        let mut ids = Vec::from_iter(order.into_iter().map(insert));
        ids.sort();
        (world, ids.into_iter().map(|entry| entry.1).collect())
    }

    /// A character that is 8 wide and 12 high, and stands on its position.
    fn hero(&mut self) -> Convex {
        self.pick(&[
            Convex::rect([-4.0, 0.0], [4.0, 12.0]),
            Convex::rect([-4.0, 0.0], [4.0, 12.0]),
            Convex::new(&[[0.0, 4.0], [0.0, 8.0]], 4.0),
            Convex::new(&[[-3.0, 1.0], [3.0, 1.0], [3.0, 11.0], [-3.0, 11.0]], 1.0),
            Convex::new(
                &[[-2.0, 0.0], [2.0, 0.0], [4.0, 1.5], [4.0, 12.0], [-4.0, 12.0], [-4.0, 1.5]],
                0.0,
            ),
        ])
    }
}

/// More than the rest gap of any of the heroes.
const REST_GAP: f64 = 0.073;

fn slide(world: &mut World, id: BodyId, slide: Slide<'_>) -> Slid {
    let mut slid = Slid::new();
    world.view().slide(id, slide, &mut slid).unwrap();
    world.apply_slide(id, &slid).unwrap();
    slid
}

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        if let false = $holds {
            return Err(format!($($message)*));
        }
    };
}
use ensure;

/// Seeds of rare cases, from longer runs.
const RARE: [u64; 3] = [9289, 15635, 19430];

fn check(count: u64, mut run: impl FnMut(Dice) -> Result<(), String>) {
    let fault = |seed| Some(format!("seed {seed}: {}", run(Dice::new(seed)).err()?));
    let faults = Vec::from_iter(seeds(count).chain(RARE).filter_map(fault));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

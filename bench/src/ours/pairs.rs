//! Scenes in which a world lists its pairs or its events.

use std::collections::HashMap;

use graze2d::{Body, BodyId, Events, Part, Phase, Pose, Shape, World};
use scenes::field::{Churn, Field, Idle, Touching};
use scenes::polygons::Stars;
use scenes::{Contender, Entry, Movers, Pair};

use super::{GRAZE2D, Ours, circle, polygon, pose};

/// A world whose slots are the scene's numbers.
pub struct Bodies {
    pub world: World,
    pub ids: Vec<BodyId>,
    pub pairs: Vec<graze2d::Pair>,
}

impl Bodies {
    pub fn new(bodies: impl Iterator<Item = Body<()>>) -> Self {
        let mut world = World::new();
        let ids = bodies.map(|body| world.insert(body).unwrap()).collect();
        Self { world, ids, pairs: Vec::new() }
    }

    /// Bodies of the same size share a shape.
    pub fn of_field(field: &Field) -> Self {
        let mut shapes = HashMap::new();
        Self::new(field.radius.iter().enumerate().map(|(body, &radius)| {
            let half = field.half_axis(body);
            let shape =
                shapes.entry([radius, half.x, half.y].map(f32::to_bits)).or_insert_with(|| {
                    if half == scenes::Vec2::ZERO {
                        circle(radius)
                    } else {
                        Shape::new([Part::capsule(-half, half, radius)]).unwrap()
                    }
                });
            Body::new(shape, ()).at(field.movers.at[body])
        }))
    }

    /// Places the first bodies.
    #[inline]
    pub fn place_at(&mut self, positions: &[[f32; 2]]) {
        for (&id, &at) in self.ids.iter().zip(positions) {
            self.world.place_at(id, at).unwrap();
        }
    }

    /// Places every body, and turns it.
    #[inline]
    pub fn place(&mut self, movers: &Movers) {
        for (body, &id) in self.ids.iter().enumerate() {
            self.world.place(id, pose(movers, body)).unwrap();
        }
    }

    fn place_moved(&mut self, idle: &Idle) {
        for &body in &idle.moved {
            self.world.place_at(self.ids[body], idle.field.movers.at[body]).unwrap();
        }
    }

    pub fn slot_pairs(&self) -> Vec<Pair> {
        self.pairs.iter().copied().map(slots).collect()
    }
}

#[inline]
fn slots(pair: graze2d::Pair) -> Pair {
    Pair(pair.a.slot() as u32, pair.b.slot() as u32)
}

impl Ours for Field {
    fn ours(&self) -> Vec<Entry<Self>> {
        vec![Entry::new(GRAZE2D, "place_at, pairs", Bodies::of_field(self))]
    }
}

impl Contender<Field> for Bodies {
    fn frame(&mut self, field: &Field) {
        self.place_at(&field.movers.at);
        self.world.pairs(&mut self.pairs);
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.slot_pairs()
    }
}

impl Ours for Idle {
    fn ours(&self) -> Vec<Entry<Self>> {
        vec![
            Entry::new(GRAZE2D, "place_at, pairs", Bodies::of_field(&self.field)),
            Entry::new(GRAZE2D, "place_at, iter_pairs", InPlace(Bodies::of_field(&self.field))),
        ]
    }
}

impl Contender<Idle> for Bodies {
    fn frame(&mut self, idle: &Idle) {
        self.place_moved(idle);
        self.world.pairs(&mut self.pairs);
        Idle::read(self.pairs.iter().copied().map(slots));
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.slot_pairs()
    }
}

/// Leaves the pairs in the list that it keeps between frames, as the peers do in this scene.
struct InPlace(Bodies);

impl Contender<Idle> for InPlace {
    fn frame(&mut self, idle: &Idle) {
        self.0.place_moved(idle);
        Idle::read(self.0.world.iter_pairs().map(slots));
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.0.pairs = self.0.world.iter_pairs().collect();
        self.0.slot_pairs()
    }
}

impl Ours for Stars {
    fn ours(&self) -> Vec<Entry<Self>> {
        let body = |star: usize| {
            Body::new(&polygon(&self.outlines[star]), ()).at(pose(&self.movers, star))
        };
        vec![Entry::new(GRAZE2D, "place, pairs", Bodies::new((0..self.outlines.len()).map(body)))]
    }
}

impl Contender<Stars> for Bodies {
    fn frame(&mut self, stars: &Stars) {
        self.place(&stars.movers);
        self.world.pairs(&mut self.pairs);
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.slot_pairs()
    }
}

impl Ours for Churn {
    fn ours(&self) -> Vec<Entry<Self>> {
        let (shape, mut world) = (circle(self.field.radius[0]), World::new());
        let insert =
            |(&name, &at)| world.insert(Body::new(&shape, name).at(Pose::new(at))).unwrap();
        let ids = self.names.iter().zip(&self.field.movers.at).map(insert).collect();
        let named =
            NamedBodies { world, ids, shape, events: Events::new(), touching: Touching::default() };
        vec![Entry::new(GRAZE2D, "place_at, remove, insert, step", named)]
    }
}

struct NamedBodies {
    world: World<u32>,
    ids: Vec<BodyId>,
    shape: Shape,
    events: Events<u32>,
    touching: Touching,
}

impl Contender<Churn> for NamedBodies {
    fn frame(&mut self, Churn { field, names, replaced, .. }: &Churn) {
        for (&id, &at) in self.ids.iter().zip(&field.movers.at) {
            self.world.place_at(id, at).unwrap();
        }
        for &place in replaced {
            self.world.remove(self.ids[place]).unwrap();
            let body = Body::new(&self.shape, names[place]).at(field.movers.at[place]);
            self.ids[place] = self.world.insert(body).unwrap();
        }
        self.world.step(&mut self.events);
    }

    fn hits(&mut self) -> Vec<Pair> {
        let events = self.events.bodies().iter();
        self.touching.after(events.map(|e| (Pair(e.data_a, e.data_b), e.phase == Phase::Begin)))
    }
}

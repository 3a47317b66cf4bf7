//! Circles and rays among resting boxes.

use graze2d::{Body, Filter, Hit, Part, Shape, World};
use scenes::level::{Block, CIRCLE_RADIUS, Level, Rays};
use scenes::{Contender, Entry, Pair, Strike};

use super::pairs::Bodies;
use super::{GRAZE2D, Ours, circle};

const CIRCLES: u32 = 1;
const BLOCKS: u32 = 2;

fn block(&Block { center, half }: &Block) -> Body<()> {
    let shape = Shape::new([Part::rect(-half, half)]).unwrap();
    Body::new(&shape, ()).at(center.to_array()).with_layers(BLOCKS).with_mask(CIRCLES)
}

impl Ours for Level {
    fn ours(&self) -> Vec<Entry<Self>> {
        let shape = circle(CIRCLE_RADIUS);
        let circle =
            |&at: &[f32; 2]| Body::new(&shape, ()).at(at).with_layers(CIRCLES).with_mask(BLOCKS);
        let bodies = self.circles.at.iter().map(circle).chain(self.blocks.iter().map(block));
        vec![Entry::new(
            GRAZE2D,
            "place_at, pairs",
            Roamers { bodies: Bodies::new(bodies), circles: self.circles.count() as u32 },
        )]
    }
}

struct Roamers {
    bodies: Bodies,
    circles: u32,
}

impl Contender<Level> for Roamers {
    fn frame(&mut self, level: &Level) {
        self.bodies.place_at(&level.circles.at);
        self.bodies.world.pairs(&mut self.bodies.pairs);
    }

    fn hits(&mut self) -> Vec<Pair> {
        let renumber = |Pair(circle, block)| Pair(circle, block - self.circles);
        self.bodies.slot_pairs().into_iter().map(renumber).collect()
    }
}

impl Ours for Rays {
    fn ours(&self) -> Vec<Entry<Self>> {
        vec![Entry::new(GRAZE2D, "rays", Caster::new(self))]
    }
}

pub struct Caster {
    world: World,
    hits: Vec<Option<Hit>>,
}

impl Caster {
    pub fn new(rays: &Rays) -> Self {
        Self { world: Bodies::new(rays.blocks.iter().map(block)).world, hits: Vec::new() }
    }
}

impl Contender<Rays> for Caster {
    fn frame(&mut self, rays: &Rays) {
        self.world.view().rays(&rays.segments, Filter::ALL, &mut self.hits).unwrap();
    }

    fn hits(&mut self) -> Vec<Strike> {
        let strike = |(hit, mover): (&Option<Hit>, u32)| {
            hit.map(|hit| Strike { mover, target: hit.body.slot() as u32, t: hit.t })
        };
        self.hits.iter().zip(0..).filter_map(strike).collect()
    }
}

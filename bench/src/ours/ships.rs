//! Scenes of ships that were fitted to pictures.

use graze2d::{Body, Part, Shape};
use scenes::ships::{Dogfight, Kinds, Polygon, Ship, SpriteStorm};
use scenes::{Contender, Entry, Movers, Pair, Strike};

use super::bullets::Fleet;
use super::pairs::Bodies;
use super::{GRAZE2D, Ours, pose};

/// A shape for each kind of ship.
pub fn shapes(kinds: &Kinds) -> Vec<Shape> {
    let polygon = |rings: &Polygon| {
        let outline = Part::polygon(rings[0].iter().copied());
        rings[1..].iter().fold(outline, |part, hole| part.with_hole(hole.iter().copied()))
    };
    let shape = |ship: &Ship| {
        let circles = ship.circles.iter().map(|&(center, radius)| Part::circle(center, radius));
        Shape::new(circles.chain(ship.polygons.iter().map(polygon))).unwrap()
    };
    kinds.0.iter().map(shape).collect()
}

pub fn bodies(kinds: &Kinds, movers: &Movers) -> Bodies {
    let shapes = shapes(kinds);
    let body = |ship| Body::new(&shapes[kinds.of(ship)], ()).at(pose(movers, ship));
    Bodies::new((0..movers.count()).map(body))
}

impl Ours for Dogfight {
    fn ours(&self) -> Vec<Entry<Self>> {
        vec![Entry::new(GRAZE2D, "place, pairs", bodies(&self.kinds, &self.movers))]
    }
}

impl Contender<Dogfight> for Bodies {
    fn frame(&mut self, scene: &Dogfight) {
        self.place(&scene.movers);
        self.world.pairs(&mut self.pairs);
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.slot_pairs()
    }
}

impl Ours for SpriteStorm {
    fn ours(&self) -> Vec<Entry<Self>> {
        let fleet = Fleet::with(bodies(&self.kinds, &self.storm.ships));
        vec![Entry::new(GRAZE2D, "cast_bullets", Fitted(fleet))]
    }
}

struct Fitted(Fleet);

impl Contender<SpriteStorm> for Fitted {
    fn frame(&mut self, scene: &SpriteStorm) {
        self.0.frame(&scene.storm);
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.0.hits()
    }
}

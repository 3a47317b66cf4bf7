//! A horde on a tile map.

use graze2d::{Body, Crowd};
use scenes::horde::{Horde, MEMBER_RADIUS, TILE};
use scenes::{Contender, Entry, Vec2};

use super::pairs::Bodies;
use super::{GRAZE2D, Ours, circle, square_tiles};

impl Ours for Horde {
    fn ours(&self) -> Vec<Entry<Self>> {
        let shape = circle(MEMBER_RADIUS);
        let mut bodies =
            Bodies::new(self.starts.iter().map(|at| Body::new(&shape, ()).at(at.to_array())));
        let cells = self.walls.iter().flat_map(|wall| wall.cells());
        bodies.world.insert(square_tiles(self.side, TILE, cells)).unwrap();
        let chasers = Chasers { bodies, at: self.starts.clone(), moves: Vec::new() };
        vec![Entry::new(GRAZE2D, "separate", chasers)]
    }
}

struct Chasers {
    bodies: Bodies,
    at: Vec<Vec2>,
    moves: Vec<[f32; 2]>,
}

impl Contender<Horde> for Chasers {
    fn frame(&mut self, horde: &Horde) {
        let Self { bodies: Bodies { world, ids, .. }, at, moves } = self;
        moves.clear();
        moves.extend(at.iter().enumerate().map(|(member, &at)| horde.chase(member, at).to_array()));
        world.separate(Crowd::new(ids).moving(moves).with_share(1.0)).unwrap();
        world.clear_motions();
        for (&id, at) in ids.iter().zip(at) {
            *at = Vec2::from_array(world.pose(id).unwrap().position().into());
        }
    }

    fn hits(&mut self) -> Vec<Vec2> {
        self.at.clone()
    }
}

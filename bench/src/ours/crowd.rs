//! Characters that slide over a tile map.

use graze2d::{Body, Slid, Slide};
use scenes::crowd::{CHARACTER_RADIUS, Crowd, TILE, TILES};
use scenes::{Contender, Entry, Strike};

use super::pairs::Bodies;
use super::{GRAZE2D, Ours, circle, square_tiles};

impl Ours for Crowd {
    fn ours(&self) -> Vec<Entry<Self>> {
        let map = square_tiles(self.side, TILE, self.tiles.iter().copied());
        let shape = circle(CHARACTER_RADIUS);
        let characters = self.characters.at.iter().map(|&at| Body::new(&shape, ()).at(at));
        let bodies = Bodies::new(characters.chain([map]));
        let walkers = Walkers { bodies, slid: Slid::new(), hits: Vec::new() };
        vec![Entry::new(GRAZE2D, "slide, apply_slide", walkers)]
    }
}

struct Walkers {
    bodies: Bodies,
    slid: Slid,
    hits: Vec<Strike>,
}

impl Contender<Crowd> for Walkers {
    fn prepare(&mut self, crowd: &Crowd) {
        self.bodies.place_at(&crowd.characters.at);
        // Brings the index up to date now, since this placing is no part of a game's frame.
        let _ = self.bodies.world.view();
    }

    fn frame(&mut self, crowd: &Crowd) {
        let Self { bodies: Bodies { world, ids, .. }, slid, hits } = self;
        hits.clear();
        for (&id, &step) in ids.iter().zip(&crowd.characters.step) {
            world.view().slide(id, Slide::new(step), slid).unwrap();
            world.apply_slide(id, slid).unwrap();
            hits.extend(slid.touched().first().map(|hit| Strike {
                mover: id.slot() as u32,
                target: if hit.cell.is_some() { TILES } else { hit.body.slot() as u32 },
                t: hit.t,
            }));
        }
        world.clear_motions();
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.clone()
    }
}

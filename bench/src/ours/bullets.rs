//! Bullets against ships.

use graze2d::{Body, Bullet, BulletHit, BulletHits, Bullets, Motion, Part, Shape};
use scenes::bullets::{BULLET_RADIUS, SHIP, Storm};
use scenes::{Contender, Entry, Strike};

use super::pairs::Bodies;
use super::{GRAZE2D, Ours, pose};

impl Ours for Storm {
    fn ours(&self) -> Vec<Entry<Self>> {
        vec![Entry::new(GRAZE2D, "cast_bullets", Fleet::new(self))]
    }
}

pub struct Fleet {
    pub ships: Bodies,
    pub hits: BulletHits,
    /// Whether swept ships also turn within the step, which no peer can answer.
    pub turning: bool,
    /// Whether the bullets go through `cast_pool`.
    pub pooled: bool,
}

impl Fleet {
    pub fn new(storm: &Storm) -> Self {
        Self::of(storm, &Shape::new(SHIP.map(|(at, radius)| Part::circle(at, radius))).unwrap())
    }

    /// Gives the scene's ships another shape.
    pub fn of(storm: &Storm, shape: &Shape) -> Self {
        let ship = |ship| Body::new(shape, ()).at(pose(&storm.ships, ship));
        Self::with(Bodies::new((0..storm.ships.count()).map(ship)))
    }

    pub fn with(ships: Bodies) -> Self {
        Self { ships, hits: BulletHits::new(), turning: false, pooled: false }
    }

    pub fn move_ships(&mut self, Storm { ships, swept, .. }: &Storm) {
        for (ship, &id) in self.ships.ids.iter().enumerate() {
            self.ships.world.place(id, pose(ships, ship)).unwrap();
            if *swept {
                let turn = if self.turning { ships.spin[ship] } else { 0.0 };
                self.ships.world.move_by(id, Motion::new(ships.step[ship]).turning(turn)).unwrap();
            }
        }
    }
}

impl Contender<Storm> for Fleet {
    fn frame(&mut self, storm: &Storm) {
        self.move_ships(storm);
        if self.pooled {
            let paths = storm.bullets.at.iter().zip(&storm.bullets.step);
            let pool = paths.map(|(&at, &by)| Some(Bullet::new(at, by, BULLET_RADIUS)));
            return self.ships.world.view().cast_pool(pool, &mut self.hits);
        }
        let bullets = if storm.swept {
            Bullets::new(&storm.bullets.at, &storm.bullets.step, BULLET_RADIUS)
        } else {
            Bullets::still(&storm.bullets.at, BULLET_RADIUS)
        };
        self.ships.world.view().cast_bullets(bullets, &mut self.hits).unwrap();
    }

    fn hits(&mut self) -> Vec<Strike> {
        strikes(&self.hits).collect()
    }
}

pub fn strikes(hits: &BulletHits) -> impl Iterator<Item = Strike> {
    hits.hits().iter().map(|&BulletHit { bullet, hit, .. }| Strike {
        mover: bullet as u32,
        target: hit.body.slot() as u32,
        t: hit.t,
    })
}

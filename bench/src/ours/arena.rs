//! A shooter's whole frame.

use graze2d::{Body, Bullet, BulletHits, Events, Part, Phase, Shape, Tile, TileMap};
use scenes::arena::{self, Arena, CELLS, Hit, LASER_RADIUS, LASER_REACH, Shot, TEAMS, TILE};
use scenes::field::Touching;
use scenes::{Contender, Entry, Pair};

use super::bullets::strikes;
use super::pairs::Bodies;
use super::{GRAZE2D, Ours, circle, pose, ships};

impl Ours for Arena {
    fn ours(&self) -> Vec<Entry<Self>> {
        let shape = |part| Shape::new([part]).unwrap();
        let ships = ships::shapes(&self.kinds);
        let laser = shape(Part::capsule([-LASER_REACH, 0.0], [LASER_REACH, 0.0], LASER_RADIUS));
        let block = shape(Part::rect([0.0; 2], [TILE; 2]));
        let body = |which: arena::Body| {
            let body = match which {
                arena::Body::Ship(ship) => Body::new(&ships[self.kinds.of(ship)], ()),
                arena::Body::Laser(_) => Body::new(&laser, ()),
                arena::Body::Zone(zone) => {
                    let (center, radius) = self.zones[zone];
                    Body::new(&circle(radius), ()).at(center).sensor(true)
                }
                arena::Body::Tiles(room) => {
                    let mut map = TileMap::new(CELLS, [TILE; 2], [block.clone()]).unwrap();
                    for &cell in &self.rooms[room].tiles {
                        map.set(cell, Some(Tile::new(0))).unwrap();
                    }
                    Body::tiles(map, ()).at(self.rooms[room].corner)
                }
                arena::Body::Border(room) => {
                    let line = Part::polyline(self.rooms[room].border.iter().copied());
                    Body::new(&shape(line), ()).at(self.rooms[room].corner)
                }
            };
            let is_ship = matches!(which, arena::Body::Ship(_));
            let mask = if is_ship { u32::MAX } else { TEAMS[0] | TEAMS[1] };
            body.with_layers(Arena::layer(which)).with_mask(mask)
        };
        let (hits, events, touching) = Default::default();
        let game = Game { bodies: Bodies::new(self.bodies().map(body)), hits, events, touching };
        vec![Entry::new(GRAZE2D, "place, move_by, cast_pool, step", game)]
    }
}

struct Game {
    bodies: Bodies,
    hits: BulletHits,
    events: Events,
    touching: Touching,
}

impl Contender<Arena> for Game {
    fn frame(&mut self, Arena { ships, lasers, bullets, shots, .. }: &Arena) {
        let Bodies { world, ids, .. } = &mut self.bodies;
        for (movers, ids) in [(ships, &ids[..]), (lasers, &ids[ships.count()..])] {
            for (index, (&id, &step)) in ids.iter().zip(&movers.step).enumerate() {
                world.place(id, pose(movers, index)).unwrap();
                world.move_by(id, step).unwrap();
            }
        }
        let pool = shots.iter().zip(&bullets.at).zip(&bullets.step).map(|((shot, &at), &by)| {
            shot.map(|Shot { radius, mask }| Bullet::new(at, by, radius).with_mask(mask))
        });
        world.view().cast_pool(pool, &mut self.hits);
        world.step(&mut self.events);
    }

    fn hits(&mut self) -> Vec<Hit> {
        let events = self.events.bodies().iter().map(|event| {
            (Pair(event.a.slot() as u32, event.b.slot() as u32), event.phase == Phase::Begin)
        });
        let touches = self.touching.after(events).into_iter().map(Hit::Touch);
        strikes(&self.hits).map(Hit::Strike).chain(touches).collect()
    }
}

//! A shooter's whole frame: pooled bullets, fitted ships, walls, lasers and zones in three rooms.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, Vec2};

use crate::agreement::{self, GRAZE, Pair, Strike};
use crate::movers::{Movers, direction, uniform};
use crate::ships::Kinds;
use crate::{Scene, geometry};

/// The layers of the two teams of ships.
pub const TEAMS: [u32; 2] = [1, 2];
/// The layer of tiles and borders.
pub const WALLS: u32 = 4;
/// The layer of lasers.
pub const LASERS: u32 = 8;
/// The layer of zones, which no bullet hits.
pub const ZONES: u32 = 16;

/// The side of a tile.
pub const TILE: f32 = 16.0;
/// The cells of a room's map, across and down.
pub const CELLS: [u32; 2] = [120, 68];
/// Half the length of a laser, which lies along its own x axis.
pub const LASER_REACH: f32 = 600.0;
/// Half its width.
pub const LASER_RADIUS: f32 = 2.0;

const SCREEN: Vec2 = Vec2::new(1920.0, 1080.0);
const CORNERS: [Vec2; 3] = [Vec2::ZERO, Vec2::new(24_000.0, 0.0), Vec2::new(8000.0, 20_000.0)];

/// The walls of a room, relative to its corner.
pub struct Room {
    /// Where it is.
    pub corner: Vec2,
    /// The solid cells.
    pub tiles: Vec<[u32; 2]>,
    /// A line of 200 edges around the room, which ends where it starts.
    pub border: Vec<Vec2>,
}

/// What a slot of the pool has besides a position and a move.
#[derive(Clone, Copy)]
pub struct Shot {
    /// The radius.
    pub radius: f32,
    /// The layers that it hits.
    pub mask: u32,
}

/// A body of the arena, by its index among those of its kind.
#[derive(Clone, Copy)]
pub enum Body {
    /// A ship.
    Ship(usize),
    /// A laser.
    Laser(usize),
    /// A zone.
    Zone(usize),
    /// The tile map of a room.
    Tiles(usize),
    /// The border of a room.
    Border(usize),
}

/// One item of the answer. Bodies are numbered as by [`Arena::number`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    /// A bullet's first hit.
    Strike(Strike),
    /// A ship and another body that the events so far leave touching, after the frame's moves.
    Touch(Pair),
}

/// Ships and lasers turn between frames, and move straight within one. Ships meet every body, and
/// the other bodies meet only ships.
#[derive(Clone)]
pub struct Arena {
    /// The ships' colliders.
    pub kinds: Kinds,
    /// The ships, which take the teams in turn.
    pub ships: Movers,
    /// The lasers.
    pub lasers: Movers,
    /// The centre and the radius of each zone.
    pub zones: Arc<[(Vec2, f32)]>,
    /// The rooms.
    pub rooms: Arc<[Room]>,
    /// A bullet for each slot of the pool.
    pub bullets: Movers,
    /// The same slots; `None` for an idle one.
    pub shots: Arc<[Option<Shot>]>,
    /// The ships, the lasers and the bullets of each room, which stay in it.
    by_room: [[Movers; 3]; 3],
}

impl Arena {
    /// This many live bullets, in a pool of which a fifth is idle, and a ship for every 50.
    pub fn new(bullets: usize, kinds: Kinds) -> Self {
        let rng = &mut Rng::with_seed(70);
        let slots = bullets + bullets / 4;
        let by_room = [bullets / 50, 12, slots].map(|count| {
            [0, 1, 2].map(|room| {
                let (count, corner) = ((count + room) / 3, CORNERS[room]);
                Movers::scattered(rng, count, corner, corner + SCREEN).turning(rng)
            })
        });
        let shot = |slot: usize| {
            let obstacles = [WALLS | LASERS, WALLS | LASERS, WALLS, 0][rng.usize(..4)];
            let (radius, mask) = (uniform(rng, 1.0..4.0), TEAMS[rng.usize(..2)] | obstacles);
            (slot % 5 != 4).then_some(Shot { radius, mask })
        };
        let shots = (0..slots).map(shot).collect();
        let zone = |zone: usize| (by_room[0][zone % 3].anywhere(rng), uniform(rng, 150.0..400.0));
        let zones = (0..20).map(zone).collect();
        let rooms = CORNERS.map(|corner| Room::new(rng, corner)).into();
        let (ships, lasers, bullets) = Default::default();
        let mut arena = Self { kinds, ships, lasers, zones, rooms, bullets, shots, by_room };
        for step in arena.by_room[2].iter_mut().flat_map(|bullets| &mut bullets.step) {
            *step = (direction(rng) * 2.0 * 12f32.powf(rng.f32())).into();
        }
        arena.advance();
        arena
    }

    /// A body's number: ships come first, and then the kinds in the order of [`Body`].
    #[inline]
    pub fn number(&self, body: Body) -> u32 {
        let zones = self.ships.count() + self.lasers.count();
        let walls = zones + self.zones.len();
        (match body {
            Body::Ship(index) => index,
            Body::Laser(index) => self.ships.count() + index,
            Body::Zone(index) => zones + index,
            Body::Tiles(room) => walls + room,
            Body::Border(room) => walls + self.rooms.len() + room,
        }) as u32
    }

    /// Every body, in the order of their numbers.
    pub fn bodies(&self) -> impl Iterator<Item = Body> + use<> {
        let rooms = 0..self.rooms.len();
        ((0..self.ships.count()).map(Body::Ship))
            .chain((0..self.lasers.count()).map(Body::Laser))
            .chain((0..self.zones.len()).map(Body::Zone))
            .chain(rooms.clone().map(Body::Tiles))
            .chain(rooms.map(Body::Border))
    }

    /// The layer that a body is on.
    #[inline]
    pub fn layer(body: Body) -> u32 {
        match body {
            Body::Ship(ship) => TEAMS[ship % 2],
            Body::Laser(_) => LASERS,
            Body::Zone(_) => ZONES,
            Body::Tiles(_) | Body::Border(_) => WALLS,
        }
    }

    fn figure(&self, body: Body) -> Figure {
        let (mut areas, mut lines, mut radius, mut step) = (vec![], vec![], 0.0, Vec2::ZERO);
        match body {
            Body::Ship(ship) => {
                areas = vec![self.kinds.posed(&self.ships, ship).rings];
                step = self.ships.velocity(ship);
            }
            Body::Laser(laser) => {
                let end = |x: f32| self.lasers.to_world(laser, Vec2::new(x, 0.0));
                lines = vec![[end(-LASER_REACH), end(LASER_REACH)]];
                (radius, step) = (LASER_RADIUS, self.lasers.velocity(laser));
            }
            Body::Zone(zone) => {
                (lines, radius) = (vec![[self.zones[zone].0.as_dvec2(); 2]], self.zones[zone].1);
            }
            Body::Tiles(room) => {
                let Room { corner, tiles, .. } = &self.rooms[room];
                let square = |&[x, y]: &[u32; 2]| {
                    let cells = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
                    let place = |cell: [u32; 2]| DVec2::from(cell.map(f64::from)) * f64::from(TILE);
                    vec![cells.map(|cell| corner.as_dvec2() + place(cell)).into()]
                };
                areas = tiles.iter().map(square).collect();
            }
            Body::Border(room) => {
                let Room { corner, border, .. } = &self.rooms[room];
                let place = |point: Vec2| corner.as_dvec2() + point.as_dvec2();
                lines = border.windows(2).map(|ends| [place(ends[0]), place(ends[1])]).collect();
            }
        }
        Figure { areas, lines, radius: radius.into(), step: step.as_dvec2() }
    }

    fn strike_gap(&self, strike: Strike, times: [f64; 2]) -> Option<f64> {
        let (bullet, body) = (strike.mover as usize, self.bodies().nth(strike.target as usize)?);
        let shot = self.shots[bullet].filter(|shot| shot.mask & Self::layer(body) != 0)?;
        let Figure { areas, lines, radius, step } = self.figure(body);
        let step = self.bullets.velocity(bullet).as_dvec2() - step;
        let path = geometry::span(self.bullets.position(bullet).as_dvec2(), step, times);
        let areas = areas.iter().map(|rings| geometry::path_to_area(path, rings));
        let lines = lines.iter().map(|&line| geometry::between_segments(path, line));
        Some(geometry::least(areas.chain(lines)) - radius - f64::from(shot.radius))
    }

    fn touch_gap(&self, ship: usize, other: usize) -> Option<f64> {
        let ship = self.figure(Body::Ship(Some(ship).filter(|&ship| ship < self.ships.count())?));
        let Figure { areas, lines, radius, step } = self.figure(self.bodies().nth(other)?);
        let moved = |ring: &Vec<DVec2>| ring.iter().map(|&at| at + (ship.step - step)).collect();
        let rings: Vec<_> = ship.areas[0].iter().map(moved).collect();
        let areas = areas.iter().map(|area| geometry::between_areas(&rings, area));
        let lines = lines.iter().map(|&line| geometry::path_to_area(line, &rings));
        Some(geometry::least(areas.chain(lines)) - radius)
    }
}

/// A body at the start of its move: all within a radius of some areas and lines.
struct Figure {
    areas: Vec<Vec<Vec<DVec2>>>,
    lines: Vec<[DVec2; 2]>,
    radius: f64,
    step: DVec2,
}

impl Room {
    /// Two dozen walls of tiles, inside a wavy oval.
    fn new(rng: &mut Rng, corner: Vec2) -> Self {
        let mut tiles = Vec::new();
        for _ in 0..24 {
            let (length, [x, y]) = (rng.u32(4..=12), CELLS.map(|cells| rng.u32(..cells - 12)));
            let [across, down] = if rng.bool() { [1, 0] } else { [0, 1] };
            tiles.extend((0..length).map(|step| [x + across * step, y + down * step]));
        }
        tiles.sort_unstable();
        tiles.dedup();
        let vertex = |index: u8| {
            let way = Vec2::from_angle(TAU * f32::from(index) / 200.0);
            SCREEN * 0.5 * (way * uniform(rng, 0.96..1.0) + 1.0)
        };
        let mut border: Vec<Vec2> = (0..200).map(vertex).collect();
        border.push(border[0]);
        Self { corner, tiles, border }
    }
}

impl Scene for Arena {
    type Hit = Hit;

    fn advance(&mut self) {
        self.by_room.iter_mut().flatten().for_each(Movers::advance);
        [self.ships, self.lasers, self.bullets] = self.by_room.each_ref().map(Movers::joined);
    }

    fn compare(&self, first: &[Hit], second: &[Hit]) -> Result<(), String> {
        let [first, second] = [first, second].map(|hits| {
            let (mut strikes, mut touches) = (Vec::new(), Vec::new());
            hits.iter().for_each(|hit| match *hit {
                Hit::Strike(strike) => strikes.push(strike),
                Hit::Touch(pair) => touches.push(pair),
            });
            (strikes, touches)
        });
        agreement::strikes([&first.0, &second.0], GRAZE, |strike, times| {
            Some(self.strike_gap(strike, times).unwrap_or(f64::INFINITY))
        })?;
        agreement::unordered_pairs([&first.1, &second.1], |ship, other| {
            self.touch_gap(ship, other).unwrap_or(f64::INFINITY)
        })
    }
}

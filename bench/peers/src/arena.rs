//! A shooter's whole frame. Walls lie in an index that is built once, and ships and stretches of
//! lasers in one that is kept up. Zones stay out of both, which they would spoil.

use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::math::{Pose, Rotation};
use parry2d::shape::{Capsule, Cuboid};
use scenes::arena::{Arena, Body, Hit, LASER_RADIUS, LASER_REACH, Shot, TILE, WALLS};
use scenes::{Contender, Entry, Pair, Strike, Vec2};

use crate::Peers;
use crate::bullets::Earliest;
use crate::casts::{capsule_time, square_time};
use crate::events::PairDiffer;
use crate::index::{Index, Layout, Method, around};
use crate::pieces::Pieces;

/// A laser is cut into so many stretches, each of which fills its box well enough.
const STRETCHES: usize = 16;

impl Peers for Arena {
    fn peers(&self) -> Vec<Entry<Self>> {
        let (packed, box2d) = (Method::packed(Layout::SimdF32), Method::Box2d { margin: 2.0 });
        let entry = |(method, of_bullets): (Method, bool)| {
            let indexed = if of_bullets { "bullets" } else { "bodies" };
            let usage = format!("{method}, of {indexed}, convex pieces");
            Entry::new(method.library_with(true), usage, Game::new(self, method, of_bullets))
        };
        let usages = [(packed, true), (packed, false), (Method::parry(0.0), false), (box2d, false)];
        usages.map(entry).into()
    }
}

#[derive(Clone, Copy)]
enum Form {
    Ship { kind: usize, turn: Rotation },
    Capsule { axis: Vec2, length: f32, radius: f32 },
    Tile,
}

/// A ship, a stretch of a laser, a tile or an edge of a border.
#[derive(Clone, Copy)]
struct Target {
    form: Form,
    at: Vec2,
    step: Vec2,
    /// Around its whole move.
    bounds: Aabb,
    body: u32,
    layer: u32,
}

impl Target {
    #[inline]
    fn new(arena: &Arena, body: Body, form: Form, at: Vec2, step: Vec2) -> Self {
        let start = match form {
            Form::Ship { kind, .. } => around(at, arena.kinds.0[kind].reach),
            Form::Capsule { axis, length, radius } => {
                around(at, radius).merged(&around(at + axis * length, radius))
            }
            Form::Tile => Aabb::new(at, at + TILE),
        };
        let (bounds, layer) = (start.merged(&start.translated(step)), Arena::layer(body));
        Self { form, at, step, bounds, body: arena.number(body), layer }
    }

    #[inline]
    fn struck_by(&self, arena: &Arena, ships: &[Pieces], bullet: usize) -> Option<Strike> {
        let Shot { radius, .. } = arena.shots[bullet].filter(|shot| shot.mask & self.layer != 0)?;
        let from = arena.bullets.position(bullet) - self.at;
        let step = arena.bullets.velocity(bullet) - self.step;
        let t = match self.form {
            Form::Ship { kind, turn } => {
                let back = turn.inverse();
                ships[kind].time(back * from, back * step, radius)
            }
            Form::Capsule { axis, length, radius: own } => {
                capsule_time(from, step, axis, length, own + radius)
            }
            Form::Tile => square_time(from, step, TILE, radius),
        };
        (t <= 1.0).then_some(Strike { mover: bullet as u32, target: self.body, t })
    }

    /// Whether this ship touches the other target, after their moves.
    #[inline]
    fn touches(&self, other: &Self, ships: &[Pieces]) -> bool {
        let Form::Ship { kind, turn } = self.form else { return false };
        let (ship, back) = (&ships[kind], turn.inverse());
        let at = back * ((other.at - self.at) + (other.step - self.step));
        match other.form {
            Form::Ship { kind, turn } => {
                ship.touches(&ships[kind], &Pose::from_parts(at, back * turn))
            }
            Form::Capsule { axis, length, radius } => {
                let axis = back * axis;
                let capsule = Capsule::new(at, at + axis * length, radius);
                ship.touches_convex(&capsule, &Pose::IDENTITY, |center, reach| {
                    capsule_time(center - at, Vec2::ZERO, axis, length, radius + reach) == 0.0
                })
            }
            Form::Tile => {
                let half = Vec2::splat(TILE / 2.0);
                let pose = Pose::from_parts(at + back * half, back);
                ship.touches_convex(&Cuboid::new(half), &pose, |center, reach| {
                    center.distance_squared(pose.translation) <= (reach + 0.71 * TILE).powi(2)
                })
            }
        }
    }

    /// Likewise for a zone.
    #[inline]
    fn is_in(&self, (center, radius): (Vec2, f32), ships: &[Pieces]) -> bool {
        let Form::Ship { kind, turn } = self.form else { return false };
        let (offset, ship) = (center - self.at - self.step, &ships[kind]);
        offset.length_squared() <= (radius + ship.reach).powi(2)
            && (offset.length_squared() <= (radius - ship.reach).powi(2)
                || ship.time(turn.inverse() * offset, Vec2::ZERO, radius) == 0.0)
    }
}

fn walls(arena: &Arena) -> Vec<Target> {
    let mut walls = Vec::new();
    for (index, room) in arena.rooms.iter().enumerate() {
        let mut add = |body, form, at| {
            walls.push(Target::new(arena, body, form, room.corner + at, Vec2::ZERO));
        };
        for &[x, y] in &room.tiles {
            add(Body::Tiles(index), Form::Tile, Vec2::new(x as f32, y as f32) * TILE);
        }
        for ends in room.border.windows(2) {
            let (axis, length) = (ends[1] - ends[0]).normalize_and_length();
            add(Body::Border(index), Form::Capsule { axis, length, radius: 0.0 }, ends[0]);
        }
    }
    walls
}

/// Replaces `out` with the ships, and then the lasers.
fn movers(arena @ Arena { ships, lasers, .. }: &Arena, out: &mut Vec<Target>) {
    out.clear();
    for ship in 0..ships.count() {
        let turn = Rotation::new(ships.angle[ship]);
        let form = Form::Ship { kind: arena.kinds.of(ship), turn };
        let (at, step) = (ships.position(ship), ships.velocity(ship));
        out.push(Target::new(arena, Body::Ship(ship), form, at, step));
    }
    for laser in 0..lasers.count() {
        let axis = Vec2::from_angle(lasers.angle[laser]);
        let length = 2.0 * LASER_REACH / STRETCHES as f32;
        let form = Form::Capsule { axis, length, radius: LASER_RADIUS };
        out.extend((0..STRETCHES).map(|stretch| {
            let at = lasers.position(laser) + axis * (length * stretch as f32 - LASER_REACH);
            Target::new(arena, Body::Laser(laser), form, at, lasers.velocity(laser))
        }));
    }
}

#[inline]
fn bullet_bounds(Arena { bullets, shots, .. }: &Arena, bullet: usize) -> Aabb {
    let start = around(bullets.position(bullet), shots[bullet].map_or(0.0, |shot| shot.radius));
    start.merged(&start.translated(bullets.velocity(bullet)))
}

struct Game {
    ships: Vec<Pieces>,
    walls: (Vec<Target>, Index),
    movers: (Vec<Target>, Index),
    /// The pool's live slots.
    live: Vec<usize>,
    /// An index of those, if the targets ask it and not the other way round.
    bullets: Option<Index>,
    earliest: Earliest,
    strikes: Vec<Strike>,
    events: PairDiffer,
}

impl Game {
    fn new(arena: &Arena, method: Method, of_bullets: bool) -> Self {
        let indexed = |targets: Vec<Target>| {
            let index = Index::new(method, targets.len(), |target| targets[target].bounds);
            (targets, index)
        };
        let mut moving = Vec::new();
        movers(arena, &mut moving);
        let live = Vec::from_iter((0..arena.shots.len()).filter(|&i| arena.shots[i].is_some()));
        let bounds = |index: usize| bullet_bounds(arena, live[index]);
        Self {
            ships: arena.kinds.0.iter().map(Pieces::new).collect(),
            walls: indexed(walls(arena)),
            movers: indexed(moving),
            bullets: of_bullets.then(|| Index::new(method, live.len(), bounds)),
            live,
            earliest: Earliest::new(arena.shots.len()),
            strikes: Vec::new(),
            events: PairDiffer::default(),
        }
    }

    fn cast(&mut self, arena: &Arena) {
        let Self { ships, walls, movers, live, bullets, earliest, strikes, .. } = self;
        strikes.clear();
        let mut test = |target: &Target, bullet: usize| {
            if let Some(strike) = target.struck_by(arena, ships, bullet) {
                earliest.offer(strikes, strike);
            }
        };
        if let Some(bullets) = bullets {
            bullets.update(|index| bullet_bounds(arena, live[index]));
            for target in movers.0.iter().chain(&walls.0) {
                bullets.query(target.bounds, |index| test(target, live[index]));
            }
            return;
        }
        for &bullet in live.iter() {
            let bounds = bullet_bounds(arena, bullet);
            movers.1.query(bounds, |target| test(&movers.0[target], bullet));
            if arena.shots[bullet].is_some_and(|shot| shot.mask & WALLS != 0) {
                walls.1.query(bounds, |target| test(&walls.0[target], bullet));
            }
        }
    }
}

impl Contender<Arena> for Game {
    fn frame(&mut self, arena: &Arena) {
        movers(arena, &mut self.movers.0);
        self.movers.1.update(|target| self.movers.0[target].bounds);
        self.cast(arena);

        let Self { ships, walls, movers, events, .. } = self;
        events.renew(|touching| {
            for number in 0..arena.ships.count() {
                let ship = movers.0[number];
                for (targets, index) in [&mut *movers, &mut *walls] {
                    index.query(ship.bounds, |other| {
                        let other = &targets[other];
                        if other.body > ship.body && ship.touches(other, ships) {
                            touching.add(Pair(ship.body, other.body));
                        }
                    });
                }
                for (index, &zone) in arena.zones.iter().enumerate() {
                    if ship.is_in(zone, ships) {
                        touching.add(Pair(ship.body, arena.number(Body::Zone(index))));
                    }
                }
            }
        });
    }

    fn hits(&mut self) -> Vec<Hit> {
        let touches = self.events.touching().into_iter().map(Hit::Touch);
        self.strikes.iter().copied().map(Hit::Strike).chain(touches).collect()
    }
}

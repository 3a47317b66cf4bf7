//! A world with no index and no memory: every answer tries every body, image and tile with the
//! public pair functions, which the world must match bit for bit.

mod art;
mod bullets;
mod contacts;
mod copies;
mod dice;
mod edits;
mod events;
mod queries;
mod sequences;

use art::{Art, CELL};
use graze2d::{BodyId, Motion, Part, Pose, Posed, Shape, Tile, Vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

type Cell = Option<[u32; 2]>;

#[derive(Clone)]
enum Collider {
    Shape(Rc<Art>),
    /// The tiles by row and column.
    Tiles(BTreeMap<[u32; 2], Tile>),
}

#[derive(Clone)]
struct Thing {
    id: BodyId,
    data: u32,
    collider: Collider,
    pose: Pose,
    /// The position and the angle that the motion starts from, and the motion.
    journey: Option<(Vec2, f32, Motion)>,
    layers: u32,
    mask: u32,
    sensor: bool,
    one_way: Option<Vec2>,
    off: BTreeSet<String>,
    /// The time of each corner of a slide's path, and the move from the start to it.
    corners: Vec<(f32, [f64; 2])>,
    /// What [`Thing::parts_in_play`] gave at the last step, or on insertion.
    parts_before: BTreeSet<String>,
    conveyor: Vec2,
    group: u32,
    character: bool,
    muted: bool,
}

#[derive(Clone)]
struct Model {
    periods: [Option<f32>; 2],
    tile_set: Vec<Rc<Art>>,
    /// By slot.
    things: Vec<Thing>,
    removed: Vec<BodyId>,
    ledger: events::Ledger,
    /// The numbers of each two layers that are muted, in both orders.
    muted_layers: BTreeSet<[u32; 2]>,
}

/// One image of a body or of one of its tiles.
#[derive(Clone)]
struct Piece<'a> {
    thing: &'a Thing,
    art: &'a Art,
    tile: Option<Tile>,
    cell: Cell,
    offset: Vec2,
    pose: Pose,
    motion: Motion,
}

/// A circle that holds a shape all through a move.
#[derive(Clone, Copy)]
struct Zone {
    center: Vec2,
    radius: f32,
    /// Whether the nearest image of each piece is wanted too, however far it is.
    has_nearest: bool,
}

impl Zone {
    fn new(start: Vec2, by: Vec2, reach: f32) -> Self {
        Self {
            center: start + by * 0.5,
            radius: (reach + 0.5 * by.length()) * 1.25 + 1.0,
            has_nearest: false,
        }
    }
}

/// What a part is known by across changes of shape.
fn key(name: Option<&str>, index: usize) -> String {
    name.map_or(index.to_string(), str::to_owned)
}

impl Thing {
    fn interacts(&self, other: &Self) -> bool {
        self.id != other.id
            && (self.layers & other.mask != 0 && other.layers & self.mask != 0)
            && (self.group == 0 || self.group != other.group)
    }

    /// The names of its parts that are on, and the indices of the unnamed ones that are off.
    fn parts_in_play(&self, tile_set: &[Rc<Art>]) -> BTreeSet<String> {
        let arts = self.art().map_or(tile_set.iter().map(|art| &**art).collect(), |art| vec![art]);
        let names = arts.iter().flat_map(|art| art.shape.parts()).filter_map(Part::name);
        let on = names.filter(|&name| !self.off.contains(name)).map(str::to_owned);
        on.chain(self.off.iter().filter(|key| key.parse::<usize>().is_ok()).cloned()).collect()
    }

    fn motion(&self) -> Motion {
        self.journey.map_or(Motion::NONE, |journey| journey.2)
    }

    fn art(&self) -> Option<&Art> {
        match &self.collider {
            Collider::Shape(art) => Some(art),
            Collider::Tiles(_) => None,
        }
    }
}

impl Piece<'_> {
    fn zone(&self) -> Zone {
        let reach = self.art.shape.reach() * self.pose.scale();
        Zone::new(self.pose.position(), self.motion.displacement(), reach)
    }

    fn part(&self, index: usize) -> &Part {
        &self.art.shape.parts()[index]
    }

    fn key(&self, index: usize) -> String {
        key(self.part(index).name(), index)
    }

    fn is_sensor(&self, index: usize) -> bool {
        self.thing.sensor || self.part(index).is_sensor()
    }

    /// The shape in which only the parts that are switched on and `wanted` can be met.
    fn shape(&self, wanted: impl Fn(usize) -> bool) -> Shape {
        let is_on = |index| self.thing.off.is_empty() || !self.thing.off.contains(&self.key(index));
        self.art.variant(self.tile, |index| wanted(index) && is_on(index))
    }

    fn posed<'s>(&self, shape: &'s Shape) -> Posed<'s> {
        shape.at(self.pose).unwrap()
    }
}

impl Model {
    fn home(&self, point: Vec2) -> Vec2 {
        let home = |value: f32, period: Option<f32>| period.map_or(value, |p| value.rem_euclid(p));
        Vec2::new(home(point.x, self.periods[0]), home(point.y, self.periods[1]))
    }

    /// The body itself, now or at the start of its motion. For a map, each tile.
    fn pieces<'a>(&'a self, thing: &'a Thing, moving: bool) -> Vec<Piece<'a>> {
        let (mut pose, mut motion) = (thing.pose, Motion::NONE);
        if let Some((start, angle, whole)) = thing.journey.filter(|_| moving) {
            let wraps = self.periods != [None; 2];
            let start = if wraps { pose.position() - whole.displacement() } else { start };
            (pose, motion) = (pose.with_position(start).with_angle(angle), whole);
        }
        let piece = |art, tile, cell, pose| Piece {
            thing,
            art,
            tile,
            cell,
            offset: Vec2::ZERO,
            pose,
            motion,
        };
        match &thing.collider {
            Collider::Shape(art) => vec![piece(art, None, None, pose)],
            Collider::Tiles(tiles) => Vec::from_iter(tiles.iter().map(|(&[y, x], &tile)| {
                let corner =
                    [x + u32::from(tile.is_flipped_x()), y + u32::from(tile.is_flipped_y())];
                let at = pose.position() + Vec2::from(corner.map(|cells| cells as f32 * CELL));
                piece(&self.tile_set[tile.index()], Some(tile), Some([x, y]), Pose::new(at))
            })),
        }
    }

    /// Every piece of every body, by slot.
    fn all_pieces(&self, moving: bool) -> Vec<Piece<'_>> {
        self.things.iter().flat_map(|thing| self.pieces(thing, moving)).collect()
    }

    /// The images of a piece that come near `zone`, by rows.
    fn images<'a>(&self, piece: &Piece<'a>, zone: Zone) -> impl Iterator<Item = Piece<'a>> {
        let own = piece.zone();
        let (apart, reach) = (zone.center - own.center, zone.radius + own.radius);
        let axis = move |apart: f32, period: Option<f32>| {
            let laps = match period {
                Some(p) => {
                    let reach = if zone.has_nearest { reach + p / 2.0 } else { reach };
                    ((apart - reach) / p).ceil() as i32..((apart + reach) / p).floor() as i32 + 1
                }
                None => 0..i32::from(zone.has_nearest || apart.abs() <= reach),
            };
            laps.map(move |laps| laps as f32 * period.unwrap_or(0.0))
        };
        let (xs, ys) = (axis(apart.x, self.periods[0]), axis(apart.y, self.periods[1]));
        ys.flat_map(move |y| xs.clone().map(move |x| Vec2::new(x, y))).map(|offset| {
            let pose = piece.pose.with_position(piece.pose.position() + offset);
            Piece { offset, pose, ..*piece }
        })
    }
}

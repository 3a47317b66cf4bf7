//! Results, and the items of long arguments, as plain data. Every field is a whole number of 32-bit
//! words, and a record's bodies come first. A flag is 0 or 1.

use bytemuck::{Pod, Zeroable};
use graze2d::{BodyId, Vec2, World};

use crate::names::Names;

pub type Point = [f32; 2];

/// A `u64`, low word first, which needs no more alignment than the other fields.
pub type Key = [u32; 2];

/// In place of an index, a name or a cell that there is not.
pub const NONE: u32 = u32::MAX;

macro_rules! records {
    ($($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $($(#[$note])* pub $field: $type),* }
    )*};
}

records! {
    /// A [`BodyId`].
    Id { slot: u32, generation: u32 }

    Pose { at: Point, angle: f32, scale: f32, flip: u32 }

    Motion { by: Point, turn: f32 }

    /// What a binding makes its own object for a body from.
    Entry {
        body: Id,
        key: Key,
        /// 0 for a shape, 1 for a tile map and 2 for a terrain.
        kind: u32,
    }

    /// A body's settings.
    Traits {
        layers: u32,
        mask: u32,
        group: u32,
        sensor: u32,
        muted: u32,
        character: u32,
        /// Zero if the body is not one-way.
        one_way: Point,
        conveyor: Point,
    }

    /// A cell's tile.
    Tile {
        /// [`NONE`] in an empty cell.
        index: u32,
        /// 1 flips x, 2 flips y and 4 transposes.
        flips: u32,
    }

    /// A part, with its number for [`Context::name`](crate::Context::name).
    PartRef { index: u32, name: u32 }

    Overlap { a: PartRef, b: PartRef }

    Distance { parts: Overlap, distance: f32, point_a: Point, point_b: Point }

    Push { by: Point, depth: f32, normal: Point, point: Point, shortest: u32 }

    Contact { parts: Overlap, push: Push }

    /// The normal of this and of other records is zero where the library has none.
    ShapeHit { parts: Overlap, t: f32, point: Point, normal: Point }

    BodyOverlap { body: Id, part: PartRef, cell: [u32; 2], offset: Point, sensor: u32 }

    Hit { found: BodyOverlap, t: f32, point: Point, normal: Point, own_part: u32 }

    /// The hit of one of many bullets or rays.
    IndexedHit { hit: Hit, index: u32 }

    Near { found: BodyOverlap, distance: f32, point: Point }

    BodyContact { found: BodyOverlap, own_part: u32, push: Push }

    Pair { a: Id, b: Id, parts: Overlap, cell: [u32; 2] }

    PartPair { pair: Pair, layers: [u32; 2], point: Point }

    /// The point of an end is zero.
    Event { a: Id, b: Id, begins: u32, t: f32, point: Point, normal: Point }

    PartEvent { event: Event, parts: Overlap, cell: [u32; 2], layers: [u32; 2] }

    /// A piece of an outline.
    Line { from: Point, to: Point }

    /// The game's answer about a body; see [`Filter::verdicts`](crate::Filter::verdicts).
    Verdict { body: Id, passes: u32 }
}

pub(crate) fn key(number: u64) -> Key {
    [number as u32, (number >> 32) as u32]
}

pub(crate) fn number([low, high]: Key) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

pub(crate) fn or_zero(vector: Option<Vec2>) -> Point {
    vector.unwrap_or(Vec2::ZERO).into()
}

pub(crate) fn or_no_cell(cell: Option<[u32; 2]>) -> [u32; 2] {
    cell.unwrap_or([NONE; 2])
}

impl Entry {
    pub(crate) fn new(world: &World<u64>, body: BodyId, data: u64) -> Self {
        let kind =
            u32::from(world.tiles(body).is_ok()) + 2 * u32::from(world.terrain(body).is_ok());
        Self { body: body.into(), key: key(data), kind }
    }
}

impl From<BodyId> for Id {
    fn from(id: BodyId) -> Self {
        let [slot, generation] = key(id.to_bits());
        Self { slot, generation }
    }
}

impl From<Id> for BodyId {
    fn from(id: Id) -> Self {
        Self::from_bits(number([id.slot, id.generation]))
    }
}

impl From<Pose> for graze2d::Pose {
    fn from(Pose { at, angle, scale, flip }: Pose) -> Self {
        Self::new(at).with_angle(angle).with_scale(scale).with_flip(flip != 0)
    }
}

impl From<graze2d::Pose> for Pose {
    fn from(pose: graze2d::Pose) -> Self {
        let (at, flip) = (pose.position().into(), pose.is_flipped().into());
        Self { at, angle: pose.angle(), scale: pose.scale(), flip }
    }
}

impl From<Motion> for graze2d::Motion {
    fn from(Motion { by, turn }: Motion) -> Self {
        Self::new(by).turning(turn)
    }
}

impl From<graze2d::Contact> for Push {
    fn from(contact: graze2d::Contact) -> Self {
        Self {
            by: contact.push.into(),
            depth: contact.depth,
            normal: contact.normal.into(),
            point: contact.point.into(),
            shortest: contact.shortest.into(),
        }
    }
}

impl Names {
    pub fn found(&mut self, world: &World<u64>, found: graze2d::BodyOverlap) -> BodyOverlap {
        BodyOverlap {
            body: found.body.into(),
            part: self.in_body(world, found.body, found.cell, found.part),
            cell: or_no_cell(found.cell),
            offset: found.offset.into(),
            sensor: found.sensor.into(),
        }
    }

    pub fn near(&mut self, world: &World<u64>, near: graze2d::Near) -> Near {
        let found = self.found(world, near.into());
        Near { found, distance: near.distance, point: near.point.into() }
    }

    pub fn hit(&mut self, world: &World<u64>, hit: graze2d::Hit) -> Hit {
        Hit {
            found: self.found(world, hit.into()),
            t: hit.t,
            point: hit.point.into(),
            normal: or_zero(hit.normal),
            own_part: hit.own_part as u32,
        }
    }
}

//! The stored form of a world: only what cannot be worked out again, checked as it is read.

use crate::bodies::body::Settings;
use crate::bodies::dirty_flags::Dirty;
use crate::bodies::slot::{BodyKind, StepMotion};
use crate::body_id::BodyId;
use crate::collider::{Collider, Tile, TileMap};
use crate::error::{Error, Result};
use crate::events::{PartPair, body_order};
use crate::math::{Motion, Vec2};
use crate::shape::{PartKey, Shape};
use crate::world::World;
use crate::{check, limits};
use alloc::{collections::BTreeMap, vec::Vec};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const DAMAGED: Error = Error::Unsupported("the stored world contradicts itself");

/// The first field, so that a newer form is refused before its other fields are misread.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = &'static str;

    fn try_from(version: u32) -> core::result::Result<Self, Self::Error> {
        if version == 1 { Ok(Self) } else { Err("this was stored by a newer version of graze2d") }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredWorld<D> {
    version: Version,
    periods: [Option<f32>; 2],
    /// Each shared shape once.
    shapes: Vec<Shape>,
    slots: Vec<(u32, Option<StoredBody<D>>)>,
    free: Vec<u32>,
    parts_off: Vec<(u32, PartKey)>,
    part_events: bool,
    overlaps: Vec<[BodyId; 2]>,
    part_overlaps: Vec<PartPair>,
    departed: Vec<(BodyId, D)>,
}

#[derive(Serialize, Deserialize)]
struct StoredBody<D> {
    collider: StoredCollider,
    settings: Settings,
    /// The position and the angle at the start of the motion, and the motion.
    motion: Option<(Vec2, f32, Motion)>,
    data: D,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredCollider {
    Shape(usize),
    Tiles(TileMap),
}

#[derive(Serialize, Deserialize)]
struct StoredMap {
    version: Version,
    size: [u32; 2],
    cell_size: Vec2,
    shapes: Vec<Shape>,
    /// Runs along x: the first cell, the length, and the tile.
    runs: Vec<([u32; 2], u8, u32)>,
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, to: S) -> core::result::Result<S::Ok, S::Error> {
        let mut runs: Vec<([u32; 2], u8, u32)> = Vec::new();
        for (cell, code) in self.filled() {
            match runs.last_mut() {
                Some(([x, y], len @ 0..=254, last))
                    if [*x + u32::from(*len), *y] == cell && *last == code =>
                {
                    *len += 1
                }
                _ => runs.push((cell, 1, code)),
            }
        }
        let (size, cell_size, shapes) = (self.size(), self.cell_size(), self.shapes().to_vec());
        StoredMap { version: Version, size, cell_size, shapes, runs }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(from: D) -> core::result::Result<Self, D::Error> {
        let StoredMap { size, cell_size, shapes, runs, .. } = StoredMap::deserialize(from)?;
        let mut map = Self::new(size, cell_size, shapes).map_err(D::Error::custom)?;
        for ([x, y], len, code) in runs {
            let mut cells = (0..len.into()).map(|step| [x.saturating_add(step), y]);
            cells
                .try_for_each(|cell| map.set(cell, Tile::decode(code)))
                .map_err(D::Error::custom)?;
        }
        Ok(map)
    }
}

/// The stored form has a version, and later releases read it. A world that is read continues
/// exactly as the one that was stored, within one version of the library.
impl<T: Serialize> Serialize for World<T> {
    fn serialize<S: Serializer>(&self, to: S) -> core::result::Result<S::Ok, S::Error> {
        let (bodies, tracker) = (&self.bodies, &self.tracker);
        let (mut shapes, mut known) = (Vec::new(), BTreeMap::new());
        let mut store = |slot: u32| {
            let body = &bodies.slots[slot as usize];
            let data = self.data[slot as usize].as_ref()?;
            let collider = match &body.shape {
                None => StoredCollider::Tiles(bodies.maps[bodies.map_index(slot).ok()?].clone()),
                Some(shape) => {
                    StoredCollider::Shape(*known.entry(shape.identity()).or_insert_with(|| {
                        shapes.push(shape.clone());
                        shapes.len() - 1
                    }))
                }
            };
            let (state, one_way) =
                (&body.state, Some(bodies.one_way(slot)).filter(|&way| way != Vec2::ZERO));
            let settings = Settings {
                pose: state.pose(),
                layers: state.layers,
                mask: state.mask,
                sensor: state.sensor,
                one_way,
            };
            let motion =
                bodies.track(slot).map(|track| (track.start, track.start_angle, track.motion));
            Some(StoredBody { collider, settings, motion, data })
        };
        let slots = (0..bodies.slots.len() as u32)
            .map(|slot| (bodies.state(slot).generation, store(slot)))
            .collect();
        StoredWorld {
            version: Version,
            periods: self.periods(),
            shapes,
            slots,
            free: bodies.free.clone(),
            parts_off: bodies.disabled_parts.all().to_vec(),
            part_events: tracker.part_events,
            overlaps: tracker.bodies.clone(),
            part_overlaps: tracker.parts.clone(),
            departed: tracker.departed.iter().map(|(id, data)| (*id, data)).collect(),
        }
        .serialize(to)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for World<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> core::result::Result<Self, D::Error> {
        StoredWorld::deserialize(from)?.restore().map_err(D::Error::custom)
    }
}

impl<T> StoredWorld<T> {
    fn restore(mut self) -> Result<World<T>> {
        if self.slots.len() > limits::BODIES {
            return Err(Error::TooManyBodies);
        }
        let mut world = World::wrapping(self.periods[0], self.periods[1])?;
        let bodies = &mut world.bodies;
        for (generation, body) in self.slots {
            let slot = bodies.add_slot();
            bodies.set_generation(slot, generation);
            let Some(StoredBody { collider, settings, motion, data }) = body else {
                world.data.push(None);
                continue;
            };
            let collider = match collider {
                StoredCollider::Shape(index) => {
                    Collider::Shape(self.shapes.get(index).ok_or(DAMAGED)?.clone())
                }
                StoredCollider::Tiles(map) => Collider::Tiles(map),
            };
            bodies.check(&collider, &settings)?;
            bodies.fill(slot, collider, settings);
            if let Some((start, start_angle, motion)) = motion {
                let body = &mut bodies.slots[slot as usize];
                let start_pose = settings.pose.with_position(start).with_angle(start_angle);
                check::that(
                    body.shape.is_some() || motion.turn == 0.0,
                    "turn of a tile map",
                    motion.turn,
                    "zero",
                )?;
                body.state.moving = true;
                bodies.wrap.check_move(motion.checked()?.displacement)?;
                let shape = bodies.slots[slot as usize].shape.as_ref();
                bodies.check_pose(shape, &settings.pose, motion.turn)?;
                // The shape may have come only after the start, so it need not have fitted there.
                match shape {
                    Some(_) => start_pose.check(0.0)?,
                    None => bodies.check_pose(None, &start_pose, 0.0)?,
                }
                *bodies.track_mut(slot) = StepMotion { start, start_angle, motion };
                bodies.dirty.set(Dirty::Moved, slot);
            }
            world.data.push(Some(data));
        }

        let mut free = self.free.clone();
        free.sort_unstable();
        self.departed.sort_unstable_by_key(|entry| entry.0);
        let vacant = (0..bodies.slots.len() as u32)
            .filter(|&slot| bodies.state(slot).kind == BodyKind::Vacant);
        let is_known = |id: &BodyId| {
            let has_departed = self.departed.binary_search_by_key(id, |entry| entry.0).is_ok();
            bodies.get(*id).is_ok() || (has_departed && id.slot() < bodies.slots.len())
        };
        let has_begun = |pair: &PartPair| {
            self.overlaps
                .binary_search_by_key(&body_order(pair.ids), |&ids| body_order(ids))
                .is_ok()
        };
        let sound = vacant.eq(free)
            && self.parts_off.is_sorted_by(|a, b| a < b)
            && self
                .parts_off
                .iter()
                .all(|entry| world.data.get(entry.0 as usize).is_some_and(Option::is_some))
            && self.overlaps.is_sorted_by(|&a, &b| body_order(a) < body_order(b))
            && self
                .overlaps
                .iter()
                .all(|ids| ids[0].slot < ids[1].slot && ids.iter().all(is_known))
            && self.part_overlaps.is_sorted_by(|a, b| a.order() < b.order())
            && self.part_overlaps.iter().all(has_begun);
        if !sound {
            return Err(DAMAGED);
        }
        bodies.free.extend(self.free);
        self.parts_off.iter().for_each(|&(slot, key)| bodies.switch_part(slot, key, false));
        for id in self.overlaps.iter().flatten() {
            if bodies.get(*id).is_ok() {
                bodies.dirty.announce(id.slot, true);
            }
        }
        let tracker = &mut world.tracker;
        (tracker.bodies, tracker.parts, tracker.departed) =
            (self.overlaps, self.part_overlaps, self.departed);
        tracker.part_events = self.part_events;
        Ok(world)
    }
}

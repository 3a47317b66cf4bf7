//! The stored form of a world: its bodies, its free list and the overlaps that have begun.
//!
//! Caches and the broad phase are left out, and rebuilt. Reading inserts each body through the
//! ordinary checks, so damaged data is an error and cannot break the store's invariants.

use super::body::{DAMAGED, StoredBody};
use super::colliders::ShapeTable;
use super::values::Version;
use crate::bodies::Bodies;
use crate::body_id::BodyId;
use crate::error::Error;
use crate::events::{EventTracker, PartLabel, TouchingParts};
use crate::limits;
use crate::math::{Vec2, Wrap};
use crate::shape::{PartKey, Shape};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// `D` is the bodies' data, or a reference to it.
#[derive(Serialize, Deserialize)]
pub struct StoredWorld<D> {
    version: Version<2>,
    periods: [Option<f32>; 2],
    /// Each shared shape once.
    shapes: Vec<Shape>,
    /// Each slot's generation, and its body.
    slots: Vec<(u32, Option<StoredBody<D>>)>,
    free: Vec<u32>,
    parts_off: Vec<(u32, PartKey)>,
    part_events: bool,
    overlaps: Vec<[BodyId; 2]>,
    part_overlaps: Vec<StoredPartPair>,
    /// The data of removed bodies whose overlaps may still have to be reported as ended.
    departed: Vec<(BodyId, D)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    since_2: Option<Since2>,
}

/// What version 2 adds. A world that needs none of it is written as version 1.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Since2 {
    /// Layers, and those that they are muted with.
    muted_layers: Vec<[u32; 2]>,
    /// The parts that have come or gone in this step.
    parts_switched: Vec<(u32, PartKey)>,
    /// The layers of each of `part_overlaps`; empty if all are what the bodies' shapes now say.
    part_layers: Vec<[u32; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "PartPair")]
struct StoredPartPair {
    ids: [BodyId; 2],
    cell: Option<[u32; 2]>,
    keys: [PartKey; 2],
    labels: [PartLabel; 2],
    point: Vec2,
}

impl StoredPartPair {
    /// The layers that the two parts have now; all layers for one that is gone.
    fn current_layers(&self, bodies: &Bodies) -> [u32; 2] {
        let layers = |side: usize| {
            let shape = bodies.collider(self.ids[side]).ok()?.shape_in(self.cell)?;
            let parts = &shape.compiled().parts;
            let mut likely = parts.get(self.labels[side].index).into_iter().chain(parts);
            likely.find(|part| part.key == self.keys[side]).map(|part| part.layers)
        };
        [0, 1].map(|side| layers(side).unwrap_or(u32::MAX))
    }
}

impl<'a, T> StoredWorld<&'a T> {
    pub fn new(bodies: &Bodies, data: &'a [Option<T>], tracker: &'a EventTracker<T>) -> Self {
        let mut table = ShapeTable::default();
        let slots = data.iter().zip(0..).map(|(data, slot)| {
            let store = |data| StoredBody::new(bodies, slot, data, &mut table);
            (bodies.state(slot).generation, data.as_ref().and_then(store))
        });
        let store_parts = |TouchingParts { ids, cell, keys, labels, point, layers: _ }| {
            StoredPartPair { ids, cell, keys, labels, point }
        };
        let part_overlaps = Vec::from_iter(tracker.parts.iter().cloned().map(store_parts));
        let layers = || tracker.parts.iter().map(|pair| pair.layers);
        let are_current = layers().eq(part_overlaps.iter().map(|it| it.current_layers(bodies)));
        let since_2 = Since2 {
            muted_layers: bodies.muted_layers().entries().collect(),
            parts_switched: bodies.switched_parts().to_vec(),
            part_layers: if are_current { Vec::new() } else { layers().collect() },
        };
        let since_2 = (since_2 != Since2::default()).then_some(since_2);
        Self {
            version: Version(if since_2.is_some() { 2 } else { 1 }),
            periods: bodies.wrap().periods(),
            slots: slots.collect(),
            shapes: table.shapes,
            free: bodies.free_slots().to_vec(),
            parts_off: bodies.disabled_parts().all().to_vec(),
            part_events: tracker.part_events,
            overlaps: tracker.bodies.clone(),
            part_overlaps,
            departed: tracker.departed.iter().map(|(id, data)| (*id, data)).collect(),
            since_2,
        }
    }
}

impl<T> StoredWorld<T> {
    /// The store, the bodies' data by slot, and the overlaps that have begun.
    pub fn restore(self) -> crate::error::Result<(Bodies, Vec<Option<T>>, EventTracker<T>)> {
        if self.slots.len() > limits::BODIES {
            return Err(Error::TooManyBodies);
        }
        if self.since_2.is_some() != (self.version.0 >= 2) {
            return Err(DAMAGED);
        }
        let Since2 { muted_layers, parts_switched, part_layers } = self.since_2.unwrap_or_default();
        let mut bodies = Bodies::new(Wrap::checked(self.periods)?);
        let mut data = Vec::new();
        for (generation, body) in self.slots {
            bodies.add_vacant_slot(generation);
            data.push(body.map(|body| body.insert_into(&mut bodies, &self.shapes)).transpose()?);
        }
        // Sorted entries are each appended to the list, which avoids quadratic time.
        if !self.parts_off.is_sorted_by(|a, b| a < b) {
            return Err(DAMAGED);
        }
        for &(slot, key) in &self.parts_off {
            let id = data.get(slot as usize).map(|_| bodies.id(slot)).ok_or(DAMAGED)?;
            bodies.set_part_enabled(id, key, false).map_err(|_| DAMAGED)?;
        }

        muted_layers.into_iter().for_each(|[a, b]| bodies.set_layers_muted(a, b, true));
        let has_all_layers = [0, self.part_overlaps.len()].contains(&part_layers.len());
        if !(has_all_layers && bodies.restore_switched_parts(parts_switched)) {
            return Err(DAMAGED);
        }

        let mut part_layers = part_layers.into_iter();
        let restore_parts = |pair: StoredPartPair| {
            let layers = part_layers.next().unwrap_or_else(|| pair.current_layers(&bodies));
            let StoredPartPair { ids, cell, keys, labels, point } = pair;
            TouchingParts { ids, cell, keys, labels, layers, point }
        };
        let mut tracker = EventTracker::default();
        tracker.bodies = self.overlaps;
        tracker.parts = self.part_overlaps.into_iter().map(restore_parts).collect();
        tracker.departed = self.departed;
        tracker.part_events = self.part_events;
        tracker.restore_begun(&bodies);
        let is_valid = bodies.reorder_free_slots(self.free) && tracker.is_consistent(&bodies);
        if is_valid { Ok((bodies, data, tracker)) } else { Err(DAMAGED) }
    }
}

impl<'de, T: Deserialize<'de>> StoredWorld<T> {
    /// Reads a world of any version. The derived reader would ask a binary format for the fields of
    /// the latest, and so take whatever follows an older world for them.
    pub fn read<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &[
            "version",
            "periods",
            "shapes",
            "slots",
            "free",
            "parts_off",
            "part_events",
            "overlaps",
            "part_overlaps",
            "departed",
            "since_2",
        ];
        from.deserialize_struct("StoredWorld", FIELDS, Reader(PhantomData))
    }
}

struct Reader<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<T> {
    type Value = StoredWorld<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a stored world")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        StoredWorld::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let version: Version<2> = next(&mut fields)?;
        Ok(StoredWorld {
            version,
            periods: next(&mut fields)?,
            shapes: next(&mut fields)?,
            slots: next(&mut fields)?,
            free: next(&mut fields)?,
            parts_off: next(&mut fields)?,
            part_events: next(&mut fields)?,
            overlaps: next(&mut fields)?,
            part_overlaps: next(&mut fields)?,
            departed: next(&mut fields)?,
            since_2: if version.0 >= 2 { next(&mut fields)? } else { None },
        })
    }
}

fn next<'de, F: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<F, A::Error> {
    fields.next_element()?.ok_or_else(|| de::Error::custom("the stored world ends too early"))
}

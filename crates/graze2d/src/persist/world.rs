//! The stored form of a world: its bodies, its free list and the overlaps that have begun.
//!
//! Caches and the broad phase are left out, and rebuilt. Reading inserts each body through the
//! ordinary checks, so damaged data is an error and cannot break the store's invariants.

use super::colliders::{ShapeTable, StoredCollider};
use super::values::Version;
use crate::bodies::{Bodies, Settings, State, StepMotion, Traits};
use crate::body_id::BodyId;
use crate::error::{Error, Result};
use crate::events::{EventTracker, PartLabel, PartPair};
use crate::limits;
use crate::math::{Motion, Pose, Vec2, Wrap};
use crate::shape::{PartKey, Shape};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

const DAMAGED: Error = Error::Unsupported("the stored world contradicts itself");

/// `D` is the bodies' data, or a reference to it.
#[derive(Serialize, Deserialize)]
pub struct StoredWorld<D> {
    version: Version,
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
}

#[derive(Serialize, Deserialize)]
struct StoredBody<D> {
    collider: StoredCollider,
    settings: StoredSettings,
    /// The position and the angle at the start of the motion, and the motion.
    motion: Option<(Vec2, f32, Motion)>,
    data: D,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Settings")]
struct StoredSettings {
    pose: Pose,
    layers: u32,
    mask: u32,
    sensor: bool,
    one_way: Option<Vec2>,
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

impl<'a, T> StoredWorld<&'a T> {
    pub fn new(bodies: &Bodies, data: &'a [Option<T>], tracker: &'a EventTracker<T>) -> Self {
        let mut table = ShapeTable::default();
        let mut store_body = |slot: u32| {
            let collider = StoredCollider::new(bodies.collider_at(slot)?, &mut table);
            let state @ &State { layers, mask, sensor, .. } = bodies.state(slot);
            let one_way = Some(bodies.one_way(slot)).filter(|&way| way != Vec2::ZERO);
            let settings = StoredSettings { pose: state.pose(), layers, mask, sensor, one_way };
            let motion =
                bodies.step_motion(slot).map(|step| (step.start, step.start_angle, step.motion));
            Some(StoredBody { collider, settings, motion, data: data[slot as usize].as_ref()? })
        };
        let slots = (0..bodies.slots().len() as u32)
            .map(|slot| (bodies.state(slot).generation, store_body(slot)));
        let store_parts = |PartPair { ids, cell, keys, labels, point, passing: _ }| {
            StoredPartPair { ids, cell, keys, labels, point }
        };
        Self {
            version: Version,
            periods: bodies.wrap().periods(),
            slots: slots.collect(),
            shapes: table.shapes,
            free: bodies.free_slots().to_vec(),
            parts_off: bodies.disabled_parts().all().to_vec(),
            part_events: tracker.part_events,
            overlaps: tracker.bodies.clone(),
            part_overlaps: tracker.parts.iter().cloned().map(store_parts).collect(),
            departed: tracker.departed.iter().map(|(id, data)| (*id, data)).collect(),
        }
    }
}

impl<T> StoredWorld<T> {
    /// The store, the bodies' data by slot, and the overlaps that have begun.
    pub fn restore(self) -> Result<(Bodies, Vec<Option<T>>, EventTracker<T>)> {
        if self.slots.len() > limits::BODIES {
            return Err(Error::TooManyBodies);
        }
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

        let restore_parts = |pair| {
            let StoredPartPair { ids, cell, keys, labels, point } = pair;
            PartPair { ids, cell, keys, labels, point, passing: false }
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

impl<T> StoredBody<T> {
    /// Puts the body in the slot that was last added, and returns its data.
    fn insert_into(self, bodies: &mut Bodies, shapes: &[Shape]) -> Result<T> {
        let collider = self.collider.restore(shapes).ok_or(DAMAGED)?;
        let StoredSettings { pose, layers, mask, sensor, one_way } = self.settings;
        let id = bodies.insert(
            collider,
            Settings { pose, layers, mask, sensor, traits: Traits { one_way, ..Traits::NONE } },
        )?;
        if let Some((start, start_angle, motion)) = self.motion {
            bodies.restore_motion(id, StepMotion { start, start_angle, motion })?;
        }
        Ok(self.data)
    }
}

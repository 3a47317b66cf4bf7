//! The stored form of a body: its collider, its settings, its motion and the game's data.
//!
//! Reading inserts the body through the ordinary checks, so damaged data is an error.

use super::colliders::{ShapeTable, StoredCollider};
use super::values::Never;
use crate::bodies::{Bodies, Settings, State, StepMotion, Traits, Waypoint};
use crate::error::{Error, Result};
use crate::math::{Motion, Pose, Vec2};
use crate::shape::Shape;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

pub const DAMAGED: Error = Error::Unsupported("the stored world contradicts itself");

/// `D` is the body's data, or a reference to it.
#[derive(Serialize, Deserialize)]
pub struct StoredBody<D> {
    collider: StoredCollider<Extended>,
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
struct Extended {
    collider: StoredCollider<Never>,
    extras: Extras,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Extras {
    conveyor: Vec2,
    group: u32,
    character: bool,
    muted: bool,
    /// The time and the position of each corner of the motion.
    corners: Vec<(f32, Vec2)>,
}

impl<D> StoredBody<D> {
    /// `None` for a vacant slot.
    pub fn new(bodies: &Bodies, slot: u32, data: D, table: &mut ShapeTable) -> Option<Self> {
        let Traits { one_way, conveyor, group, character, muted } = *bodies.traits(slot);
        let corners = bodies.corners(slot).map(|at| (at.t, at.position)).collect();
        let extras = Extras { conveyor, group, character, muted, corners };
        let collider = bodies.collider_at(slot)?;
        let collider = if extras == Extras::default() {
            StoredCollider::new(collider, table)
        } else {
            let collider = StoredCollider::new(collider, table);
            StoredCollider::Extended(Extended { collider, extras })
        };
        let state @ &State { layers, mask, sensor, .. } = bodies.state(slot);
        let settings = StoredSettings { pose: state.pose(), layers, mask, sensor, one_way };
        let motion =
            bodies.step_motion(slot).map(|step| (step.start, step.start_angle, step.motion));
        Some(Self { collider, settings, motion, data })
    }

    /// Puts the body in the slot that was last added, and returns its data.
    pub fn insert_into(self, bodies: &mut Bodies, shapes: &[Shape]) -> Result<D> {
        let mut extras = Extras::default();
        let collider = self.collider.restore(shapes, |extended| {
            extras = extended.extras;
            extended.collider.restore(shapes, |never| match never {})
        });
        let Extras { conveyor, group, character, muted, corners } = extras;
        let StoredSettings { pose, layers, mask, sensor, one_way } = self.settings;
        let traits = Traits { one_way, conveyor, group, character, muted };
        let settings = Settings { pose, layers, mask, sensor, traits };
        let id = bodies.insert(collider.ok_or(DAMAGED)?, settings)?;

        let corners = Vec::from_iter(corners.iter().map(|&(t, position)| Waypoint { t, position }));
        match self.motion {
            Some((start, start_angle, motion)) => {
                bodies.restore_motion(id, StepMotion { start, start_angle, motion }, &corners)?;
            }
            None if corners.is_empty() => {}
            None => return Err(DAMAGED),
        }
        Ok(self.data)
    }
}

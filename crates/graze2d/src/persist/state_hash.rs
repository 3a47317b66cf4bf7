//! The state hash: a checksum of all that decides a world's future results, for finding desyncs.
//!
//! The bodies and the event tracker go in. The bodies' user data and all caches are left out, so a
//! world that is stored and read back has the same hash.

use crate::bodies::{Bodies, BodyKind, StepMotion, Traits, Waypoint};
use crate::collider::ColliderRef;
use crate::events::{EventTracker, TouchingParts};
use crate::math::Hasher;

pub fn state_hash<T>(bodies: &Bodies, tracker: &EventTracker<T>) -> u64 {
    let mut hasher = Hasher::new();
    hasher.floats(&bodies.wrap().0).word(tracker.part_events).word(bodies.slots().len() as u64);
    for (body, slot) in bodies.slots().iter().zip(0..) {
        let state = &body.state;
        hasher.word(state.generation).word(state.kind == BodyKind::Vacant);
        match bodies.collider_at(slot) {
            None => continue,
            Some(ColliderRef::Shape(shape)) => hasher.word(shape.compiled().fingerprint),
            // Maps are hashed below, after all the slots.
            Some(ColliderRef::Tiles(_) | ColliderRef::Terrain(_)) => hasher.word(0u64),
        };
        hasher.floats(&state.position.to_array()).floats(&[state.angle, state.scale]);
        let Traits { one_way, conveyor, group, character, muted } = *bodies.traits(slot);
        hasher.floats(&one_way.unwrap_or_default().to_array()).floats(&conveyor.to_array());
        hasher.word(group).word(character).word(muted);
        hasher.word(state.layers).word(state.mask);
        hasher.word(state.flip).word(state.sensor).word(state.moving);
        if let Some(&StepMotion { start, start_angle, motion }) = bodies.step_motion(slot) {
            let by = motion.displacement;
            hasher.floats(&[start.x, start.y, start_angle, by.x, by.y, motion.turn]);
            hasher.word(bodies.corners(slot).len() as u64);
            for Waypoint { t, position } in bodies.corners(slot) {
                hasher.floats(&[t, position.x, position.y]);
            }
        }
    }
    // Each list ends with its length, which marks where the next list begins.
    let mut list = |words: &mut dyn Iterator<Item = u64>| {
        let count = words.map(|word| hasher.word(word).finish()).count();
        hasher.word(count as u64);
    };
    list(&mut bodies.free_slots().iter().map(|&slot| slot.into()));
    list(&mut bodies.maps().iter().map(|map| map.as_ref().hash()));
    for parts in [bodies.disabled_parts().all(), bodies.switched_parts()] {
        list(&mut parts.iter().flat_map(|&(slot, key)| [slot.into(), key.0]));
    }
    list(&mut bodies.muted_layers().entries().flatten().map(u64::from));
    list(&mut tracker.bodies.iter().flatten().map(|id| id.to_bits()));
    list(&mut tracker.parts.iter().map(TouchingParts::hash));
    hasher.finish()
}

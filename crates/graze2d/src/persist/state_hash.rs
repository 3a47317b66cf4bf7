//! The hash of all that decides a world's future results, apart from the bodies' data.

use crate::bodies::{Bodies, BodyKind, StepMotion};
use crate::collider::{ColliderRef, TileMap};
use crate::events::{EventTracker, PartPair};
use crate::math::Hasher;

pub fn state_hash<T>(bodies: &Bodies, tracker: &EventTracker<T>) -> u64 {
    let mut hasher = Hasher::new();
    hasher.floats(&bodies.wrap().0).word(tracker.part_events).word(bodies.slots().len() as u64);
    for (body, slot) in bodies.slots().iter().zip(0..) {
        let (state, way) = (&body.state, bodies.one_way(slot));
        hasher.word(state.generation).word(state.kind == BodyKind::Vacant);
        match bodies.collider_at(slot) {
            None => continue,
            Some(ColliderRef::Shape(shape)) => hasher.word(shape.compiled().fingerprint),
            // The maps come after the slots.
            Some(ColliderRef::Tiles(_)) => hasher.word(0u64),
        };
        hasher.floats(&[
            state.position.x,
            state.position.y,
            state.angle,
            state.scale,
            way.x,
            way.y,
        ]);
        hasher
            .word(state.layers)
            .word(state.mask)
            .word(state.flip)
            .word(state.sensor)
            .word(state.moving);
        if let Some(&StepMotion { start, start_angle, motion }) = bodies.step_motion(slot) {
            let by = motion.displacement;
            hasher.floats(&[start.x, start.y, start_angle, by.x, by.y, motion.turn]);
        }
    }
    let mut list = |words: &mut dyn Iterator<Item = u64>| {
        let count = words.map(|word| hasher.word(word).finish()).count();
        hasher.word(count as u64);
    };
    list(&mut bodies.free_slots().iter().map(|&slot| slot.into()));
    list(&mut bodies.maps().iter().map(TileMap::hash));
    list(&mut bodies.disabled_parts().all().iter().flat_map(|&(slot, key)| [slot.into(), key.0]));
    list(&mut tracker.bodies.iter().flatten().map(|id| id.to_bits()));
    list(&mut tracker.parts.iter().map(PartPair::hash));
    hasher.finish()
}

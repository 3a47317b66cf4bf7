//! Rollback: copying a world, and telling whether two are in step.

#[cfg(feature = "serde")]
mod world;

use crate::bodies::slot::{BodyKind, State};
use crate::collider::TileMap;
use crate::events::PartPair;
use crate::math::Hasher;
use crate::world::World;

/// A clone continues exactly as the original would, handles and order included. It shares the
/// shapes, and the tiles that neither changes.
///
/// `clone_from` allocates nothing once the target has held as large a world, and `T`'s own
/// `clone_from` does not.
impl<T: Clone> Clone for World<T> {
    fn clone(&self) -> Self {
        let mut world = Self::new();
        world.clone_from(self);
        world
    }

    fn clone_from(&mut self, other: &Self) {
        self.bodies.copy_from(&other.bodies);
        self.data.clone_from(&other.data);
        self.pair_finder.copy_from(&other.pair_finder);
        self.tracker.bodies.clone_from(&other.tracker.bodies);
        self.tracker.parts.clone_from(&other.tracker.parts);
        self.tracker.departed.clone_from(&other.tracker.departed);
        self.tracker.part_events = other.tracker.part_events;
    }
}

impl<T> World<T> {
    /// A hash of all that decides the world's future results, apart from the bodies' data.
    ///
    /// Peers in a networked game compare it to spot a desync. It is the same on every machine
    /// within one version of the library, and does not depend on which queries were asked.
    pub fn state_hash(&self) -> u64 {
        let (bodies, mut hasher) = (&self.bodies, Hasher::new());
        hasher
            .floats(&bodies.wrap.0)
            .word(self.tracker.part_events)
            .word(bodies.slots.len() as u64);
        for (body, slot) in bodies.slots.iter().zip(0..) {
            let State {
                position,
                angle,
                scale,
                layers,
                mask,
                generation,
                kind,
                flip,
                sensor,
                moving,
                ..
            } = body.state;
            hasher.word(generation).word(kind == BodyKind::Vacant);
            if kind == BodyKind::Vacant {
                continue;
            }
            hasher.word(body.shape.as_ref().map_or(0, |shape| shape.compiled().fingerprint));
            let way = bodies.one_way(slot);
            hasher.floats(&[position.x, position.y, angle, scale, way.x, way.y]);
            hasher.word(layers).word(mask).word(flip).word(sensor).word(moving);
            if let Some(track) = bodies.track(slot) {
                let (start, by) = (track.start, track.motion.displacement);
                hasher.floats(&[
                    start.x,
                    start.y,
                    track.start_angle,
                    by.x,
                    by.y,
                    track.motion.turn,
                ]);
            }
        }
        let mut list = |words: &mut dyn Iterator<Item = u64>| {
            let count = words.map(|word| hasher.word(word).finish()).count();
            hasher.word(count as u64);
        };
        list(&mut bodies.free.iter().map(|&slot| slot.into()));
        list(&mut bodies.maps.iter().map(TileMap::hash));
        list(&mut bodies.disabled_parts.all().iter().flat_map(|&(slot, key)| [slot.into(), key.0]));
        list(&mut self.tracker.bodies.iter().flatten().map(|id| id.to_bits()));
        list(&mut self.tracker.parts.iter().map(PartPair::hash));
        hasher.finish()
    }
}

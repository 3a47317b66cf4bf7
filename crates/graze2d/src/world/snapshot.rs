//! Rollback and saving: cloning a world, serializing it, and hashing its state to detect a desync.
//! A copy gives the same results as its original, whatever either has cached.

use super::World;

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
        self.tracker.copy_from(&other.tracker);
    }
}

impl<T> World<T> {
    /// A hash of all that decides the world's future results, apart from the bodies' data.
    ///
    /// Peers in a networked game compare it to spot a desync. It is the same on every machine
    /// within one version of the library, and does not depend on which queries were asked.
    #[doc(alias = "checksum")]
    pub fn state_hash(&self) -> u64 {
        crate::persist::state_hash(&self.bodies, &self.tracker)
    }

    /// Panics unless the store and each index keep their invariants. It changes no result.
    #[cfg(feature = "unstable-validate")]
    #[doc(hidden)]
    pub fn validate(&mut self) {
        self.bodies.validate();
        self.pair_finder.validate(&mut self.bodies);
        assert!(self.tracker.is_consistent(&self.bodies), "the overlaps that have begun");
        let kinds = self.bodies.slots().iter().map(|body| body.state.kind);
        let is_used = kinds.map(|kind| kind != crate::bodies::BodyKind::Vacant);
        assert!(is_used.eq(self.data.iter().map(Option::is_some)), "the bodies' data");
    }
}

/// The stored form has a version, and later releases read it. A world that is read continues
/// exactly as the one that was stored, within one version of the library.
#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for World<T> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        crate::persist::StoredWorld::new(&self.bodies, &self.data, &self.tracker).serialize(to)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for World<T> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let stored = crate::persist::StoredWorld::read(from)?;
        let (bodies, data, tracker) = stored.restore().map_err(serde::de::Error::custom)?;
        Ok(Self { bodies, data, tracker, ..Self::new() })
    }
}

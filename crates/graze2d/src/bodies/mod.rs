//! The body store: a generational arena of every body's collider, pose, motion and layers. It does
//! not depend on the game's data type.
//!
//! Its fields are private. Every change to a body goes through one function in `edit.rs`, which
//! sets the dirty flags. `validate.rs` states the invariants.

mod aabbs;
mod body;
mod colliders;
mod dirty_flags;
mod disabled_parts;
mod edit;
mod motion;
mod muting;
mod paths;
mod pieces;
mod proxies;
#[cfg(feature = "serde")]
mod restore;
mod scale;
mod slot;
mod switched_parts;
mod traits;
mod unindexed;
#[cfg(feature = "unstable-validate")]
mod validate;
mod watchers;

pub use body::Body;
#[cfg(feature = "serde")]
pub use body::Settings;
pub use colliders::NO_SHAPE;
pub use disabled_parts::DisabledParts;
pub use paths::{Leg, Waypoint};
pub use proxies::BodyProxies;
pub use slot::{BodyKind, Slot, State, StepMotion};
pub use traits::Traits;

use crate::body_id::BodyId;
use crate::broad_phase::{Grid, PairKey, Pieces};
use crate::error::{Error, Result};
use crate::math::simd::prefetch;
use crate::math::{Motion, Wrap};
use crate::support::bit_set::BitSet;
use alloc::vec::Vec;
use colliders::SideTables;
use dirty_flags::DirtyFlags;
use muting::MutedLayers;
use paths::Paths;
use scale::Scale;
use switched_parts::SwitchedParts;
use traits::Census;
use watchers::Watchers;

#[derive(Default)]
pub struct Bodies {
    slots: Vec<Slot>,
    /// A copy of each slot's generation, so that making the handles of many pairs reads a sixteenth
    /// of the memory. Slots past the end of this list have generation 0.
    generations: Vec<u32>,
    /// By slot, the motion in this step; valid only for moving bodies. Empty until a body moves.
    motions: Vec<StepMotion>,
    paths: Paths,
    /// By slot; slots past the end of this list have none.
    traits: Vec<Traits>,
    census: Census,
    muted_layers: MutedLayers,
    /// The vacant slots. The last is used first.
    free: Vec<u32>,
    /// The other slots.
    occupied: BitSet,
    side_tables: SideTables,
    disabled_parts: DisabledParts,
    switched_parts: SwitchedParts,
    wrap: Wrap,
    dirty: DirtyFlags,
    scale: Scale,
    watchers: Watchers,
    /// Each body is in the grid, or has pieces.
    grid: Grid,
    /// Those that may hold a solid, and those that hold only sensors.
    pieces: [Pieces; 2],
    /// The large bodies that have been indexed at this scale. One that is indexed again is likely to
    /// go on changing, and any other to be scenery.
    indexed_large: BitSet,
}

impl Bodies {
    pub fn new(wrap: Wrap) -> Self {
        Self { wrap, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Every slot, the vacant ones included.
    #[inline(always)]
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn free_slots(&self) -> &[u32] {
        &self.free
    }

    #[inline(always)]
    pub fn disabled_parts(&self) -> &DisabledParts {
        &self.disabled_parts
    }

    #[inline(always)]
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The grid as of the last [`update_grid`](Self::update_grid).
    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The indexes that had any pieces at the last [`update_grid`](Self::update_grid), with that of
    /// the `sensors` or without, and less any that has no part on a layer of `part_mask`.
    #[inline(always)]
    pub fn pieces(&self, sensors: bool, part_mask: u32) -> impl Iterator<Item = &Pieces> + Clone {
        self.pieces[..1 + usize::from(sensors)]
            .iter()
            .filter(move |pieces| pieces.has_any_of(part_mask))
    }

    /// The slot of a body, unless the handle is stale.
    #[inline(always)]
    pub fn get(&self, id: BodyId) -> Result<&Slot> {
        let is_current = |slot: &&Slot| {
            slot.state.generation == id.generation && slot.state.kind != BodyKind::Vacant
        };
        self.slots.get(id.slot()).filter(is_current).ok_or(Error::StaleBody(id))
    }

    #[inline]
    pub fn state(&self, slot: u32) -> &State {
        &self.slots[slot as usize].state
    }

    #[inline]
    pub fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.state(slot).generation }
    }

    /// The handles of a pair, without reading the slots.
    #[inline(always)]
    pub fn ids(&self, key: PairKey) -> [BodyId; 2] {
        let generation = |slot: u32| self.generations.get(slot as usize).copied().unwrap_or(0);
        key.ids().map(|slot| BodyId { slot, generation: generation(slot) })
    }

    /// `None` for a body that has not moved since it was placed, or since the last step.
    #[inline]
    pub fn step_motion(&self, slot: u32) -> Option<&StepMotion> {
        self.state(slot).moving.then(|| &self.motions[slot as usize])
    }

    #[inline]
    pub fn motion(&self, slot: u32) -> Motion {
        self.step_motion(slot).map_or(Motion::NONE, |step| step.motion)
    }

    /// Whether any body has moved in this step. It stays true if that body was then placed, so no
    /// result may depend on it.
    pub fn any_moved(&self) -> bool {
        !self.dirty.moved.ids().is_empty()
    }

    /// Prefetches a slot and its motion.
    #[inline(always)]
    pub fn prefetch_moving(&self, slot: u32) {
        prefetch(&self.slots[slot as usize]);
        self.motions.get(slot as usize).into_iter().for_each(prefetch);
    }
}

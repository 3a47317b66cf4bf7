//! Dirty flags: the slots that have changed, in one set for each structure that updates lazily.
//!
//! Every edit adds its slot to `pairs` and `grid`, and each set is cleared when its reader catches
//! up. `layers` is always a subset of `pairs`.

use crate::support::id_set::IdSet;

#[derive(Default)]
pub struct DirtyFlags {
    /// The bodies whose pairs must be found again.
    pub pairs: IdSet,
    /// The bodies in `pairs` that are new, or have new layers or a new mask.
    pub layers: IdSet,
    /// The bodies whose AABBs in the grid are missing or out of date.
    pub grid: IdSet,
    /// The bodies that have moved in this step.
    pub moved: IdSet,
}

impl DirtyFlags {
    pub fn copy_from(&mut self, other: &Self) {
        self.pairs.copy_from(&other.pairs);
        self.layers.copy_from(&other.layers);
        self.grid.copy_from(&other.grid);
        self.moved.copy_from(&other.moved);
    }

    /// Makes the sets cover `slots` slots. `pairs` and `grid` reserve their full size now, so that
    /// no edit allocates for them.
    pub fn grow(&mut self, slots: usize) {
        for set in [&mut self.pairs, &mut self.layers, &mut self.grid, &mut self.moved] {
            set.grow(slots);
        }
        self.pairs.reserve_all();
        self.grid.reserve_all();
    }
}

//! Dirty flags: which slots have changed, for each thing that catches up only when it is needed.

use crate::support::id_set::IdSet;

#[derive(Default)]
pub struct DirtyFlags {
    /// The bodies whose pairs must be found again.
    pub pairs: IdSet,
    /// Those of them that are new, or have new layers or a new mask.
    pub layers: IdSet,
    /// The bodies whose boxes in the grid are missing or out of date.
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

    /// Allows for `slots` slots. The sets that every edit adds to get their room now.
    pub fn grow(&mut self, slots: usize) {
        for set in [&mut self.pairs, &mut self.layers, &mut self.grid, &mut self.moved] {
            set.grow(slots);
        }
        self.pairs.reserve_all();
        self.grid.reserve_all();
    }
}

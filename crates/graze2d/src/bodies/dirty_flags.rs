//! Dirty flags: the slots that have changed, in one set for each structure that updates lazily.
//!
//! Every edit adds its slot to `pairs` and `grid`, and each set is cleared when its reader catches
//! up. `altered` is always a subset of `pairs`.

use crate::support::id_set::IdSet;

#[derive(Default)]
pub struct DirtyFlags {
    /// The bodies whose pairs must be found again.
    pub pairs: IdSet,
    /// The bodies in `pairs` that are new, or have a new tile, or new layers or masks of their own or
    /// of their parts.
    pub altered: IdSet,
    /// The bodies whose AABBs in the grid are missing or out of date.
    pub grid: IdSet,
    /// The bodies that have moved in this step.
    pub moved: IdSet,
    /// A body of each muted pair that a step has left untested.
    pub untested: IdSet,
}

impl DirtyFlags {
    pub fn copy_from(&mut self, other: &Self) {
        self.pairs.copy_from(&other.pairs);
        self.altered.copy_from(&other.altered);
        self.grid.copy_from(&other.grid);
        self.moved.copy_from(&other.moved);
        self.untested.copy_from(&other.untested);
    }

    /// Makes the sets cover `slots` slots. `pairs` and `grid` reserve their full size now, so that
    /// no edit allocates for them.
    pub fn grow(&mut self, slots: usize) {
        let Self { pairs, altered, grid, moved, untested } = self;
        [&mut *pairs, altered, grid, moved, untested].into_iter().for_each(|set| set.grow(slots));
        pairs.reserve_all();
        grid.reserve_all();
    }
}

//! The bodies that have changed since the grid was last brought up to date.
//!
//! A query through a shared world cannot update the grid, so it tries these one by one as well. The
//! grid is right about every other body.

use super::Bodies;
use crate::broad_phase::Pieces;
use crate::math::Rect;

impl Bodies {
    /// The slots whose AABBs in the grid may be missing or out of date.
    #[inline(always)]
    pub fn unindexed(&self) -> &[u32] {
        self.dirty.grid.ids()
    }

    /// An AABB around every body's motion, if a query could meet any body. It may be loose.
    #[inline]
    pub fn bounds(&self) -> Option<Rect> {
        let grids = self
            .pieces(true, u32::MAX)
            .map(Pieces::grid)
            .chain([&self.grid])
            .filter(|grid| grid.len() > 0);
        let indexed = grids.fold(Rect::EMPTY, |all, grid| all.union(grid.bounds()));
        let aabbs = self.unindexed().iter().map(|&slot| self.aabb(slot, true));
        Some(aabbs.fold(indexed, |all, aabb| all.union(&aabb))).filter(|all| !all.is_empty())
    }
}

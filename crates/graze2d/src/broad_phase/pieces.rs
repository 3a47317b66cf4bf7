//! The index of the proxies that are too large and too hollow for one AABB. Each is stored as
//! *pieces*, small AABBs that together hold it, in a grid of their own. So a query meets such a proxy
//! only near its surface or its inside, and the pieces of one that rests are never touched again.

use super::grid::Grid;
use super::oriented_box::OrientedBox;
use super::proxy::ProxyId;
use super::subset::image;
use crate::math::{DVec2, Rect, Wrap};
use crate::support::buffers::{make_ample_room, push};
use alloc::vec::Vec;

const NONE: u32 = u32::MAX;

/// The most pieces. Proxies get no more once there are so many, and their ids then fit a grid's.
const MAX_PIECES: usize = 1 << 22;

#[derive(Clone, Copy)]
struct Piece {
    /// Empty for a piece that is free.
    aabb: Rect,
    /// The owner's, if it is long and thin.
    slab: OrientedBox,
    /// The owner's layers, and those that its parts may have here.
    layers: u32,
    part_layers: u32,
    owner: ProxyId,
    /// In a wrapped world, the whole periods by which the piece was brought into the span.
    periods: [i16; 2],
    /// The owner's next piece, or the next that is free.
    next: u32,
}

#[derive(Default)]
pub struct Pieces {
    /// Its ids are indices into `pieces`.
    grid: Grid,
    pieces: Vec<Piece>,
    /// Each owner with its first piece, in order.
    owners: Vec<(ProxyId, u32)>,
    first_free: Option<u32>,
    /// Those of all the pieces. It may have some of removed ones, until the grid is rebuilt.
    part_layers: u32,
    /// The pieces that have been added since the grid was last brought up to date.
    added: Vec<u32>,
    has_removed: bool,
    needs_rebuild: bool,
}

impl Pieces {
    pub fn copy_from(&mut self, other: &Self) {
        self.grid.copy_from(&other.grid);
        self.pieces.clone_from(&other.pieces);
        self.owners.clone_from(&other.owners);
        (self.first_free, self.part_layers) = (other.first_free, other.part_layers);
    }

    /// Whether any piece may hold a part on a layer of the mask.
    #[inline(always)]
    pub fn has_any_of(&self, part_mask: u32) -> bool {
        !self.owners.is_empty() && self.part_layers & part_mask != 0
    }

    pub fn is_full(&self) -> bool {
        self.grid.len() + self.added.len() >= MAX_PIECES
    }

    /// The grid of the pieces, as of the last [`update_grid`](Self::update_grid).
    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The proxy that a piece in the grid belongs to, or last did.
    #[inline(always)]
    pub fn owner(&self, piece: u32) -> ProxyId {
        self.pieces[piece as usize].owner
    }

    /// The proxies that have pieces, in order.
    #[cfg(feature = "unstable-validate")]
    pub fn owners(&self) -> impl ExactSizeIterator<Item = ProxyId> {
        self.owners.iter().map(|entry| entry.0)
    }

    pub fn add(
        &mut self,
        owner: ProxyId,
        (mut aabb, mut slab): (Rect, OrientedBox),
        [layers, part_layers]: [u32; 2],
        wrap: Wrap,
    ) {
        // Pieces that lay periods apart would make every query try that many images.
        let offset = wrap.nearest_periods(DVec2::from(wrap.0) * 0.5 - aabb.to_f64().center);
        let periods = [(offset.x, wrap.0[0]), (offset.y, wrap.0[1])]
            .map(|(offset, period)| (offset / f64::from(period)) as i16);
        if offset != DVec2::ZERO {
            (aabb, slab) = (image(&aabb, offset), OrientedBox::default());
        }
        let at = self.owners.partition_point(|entry| entry.0 < owner);
        if self.owners.get(at).is_none_or(|entry| entry.0 != owner) {
            self.owners.insert(at, (owner, NONE));
        }
        let index = self.first_free.unwrap_or(self.pieces.len() as u32);
        let next = core::mem::replace(&mut self.owners[at].1, index);
        let piece = Piece { aabb, slab, layers, part_layers, owner, periods, next };
        match self.pieces.get_mut(index as usize) {
            Some(free) => {
                self.first_free =
                    Some(core::mem::replace(free, piece).next).filter(|&it| it != NONE);
            }
            None => push(&mut self.pieces, piece),
        }
        push(&mut self.added, index);
        self.part_layers |= part_layers;
    }

    /// Removes any pieces that a proxy had at the last [`update_grid`](Self::update_grid).
    #[inline]
    pub fn remove(&mut self, owner: ProxyId) {
        let Ok(at) = self.owners.binary_search_by_key(&owner, |entry| entry.0) else { return };
        let mut index = core::mem::replace(&mut self.owners[at].1, NONE);
        self.has_removed = true;
        while let Some(piece) = self.pieces.get_mut(index as usize) {
            self.needs_rebuild = self.needs_rebuild || !self.grid.remove(index);
            piece.aabb = Rect::EMPTY;
            let next_free = self.first_free.replace(index).unwrap_or(NONE);
            index = core::mem::replace(&mut piece.next, next_free);
        }
    }

    /// Puts the added pieces in the grid, one by one or by a rebuild.
    pub fn update_grid(&mut self) {
        if core::mem::take(&mut self.has_removed) {
            self.owners.retain(|entry| entry.1 != NONE);
        }
        let Self { grid, pieces, added, .. } = self;
        let piece = |index: u32| &pieces[index as usize];
        let mut insert = |&index: &u32| grid.insert(index, piece(index).aabb, piece(index).layers);
        if self.needs_rebuild || 3 * added.len() > pieces.len() || !added.iter().all(&mut insert) {
            grid.rebuild(pieces.len(), |index| piece(index).aabb, |index| piece(index).layers);
            let held = pieces.iter().filter(|piece| !piece.aabb.is_empty());
            self.part_layers = held.fold(0, |all, piece| all | piece.part_layers);
        }
        self.needs_rebuild = false;
        added.clear();
        make_ample_room(added, pieces.len());
    }

    /// Turns a visitor of images into one of pieces. It gets each piece's owner, and the offset of
    /// the owner's image that the piece belongs to. It skips most repeats, the pieces with no part
    /// on a layer of `part_mask`, and the owners whose slabs are not `near`.
    #[inline(always)]
    pub fn by_image(
        &self,
        (wrap, part_mask): (Wrap, u32),
        near: impl Fn(&OrientedBox) -> bool,
        mut visit: impl FnMut(ProxyId, DVec2),
    ) -> impl FnMut(u32) {
        let mut recent = [(NONE, [0; 2]); 16];
        move |piece| {
            let Piece { owner, ref slab, part_layers, periods: periods @ [x, y], .. } =
                self.pieces[piece as usize];
            let place =
                (owner as usize).wrapping_add(x as usize).wrapping_add(4 * y as u16 as usize);
            if part_layers & part_mask != 0
                && core::mem::replace(&mut recent[place % 16], (owner, periods)) != (owner, periods)
                && near(slab)
            {
                let period = DVec2::from(wrap.0);
                visit(
                    owner,
                    DVec2::new(f64::from(x) * period.x + 0.0, f64::from(y) * period.y + 0.0),
                );
            }
        }
    }

    /// Checks that the grid has each piece, and that only owners have any.
    #[cfg(feature = "unstable-validate")]
    pub fn validate(&self) {
        assert!(self.added.is_empty() && self.owners.is_sorted_by(|a, b| a.0 < b.0));
        for (index, Piece { aabb, layers, owner, .. }) in (0..).zip(&self.pieces) {
            self.grid.validate(index, aabb, *layers);
            assert!(aabb.is_empty() || self.owners().any(|known| known == *owner), "piece {index}");
        }
    }
}

//! A sparse grid of cells: copy-on-write chunks of 32 × 32, under a tree that branches 8 × 8.
//!
//! Each node says which of its children are empty, solid or mixed, and holds a summary of all that
//! is under it. So the tree is also a pyramid of regions, by which `walk.rs` and `region.rs` skip
//! what cannot matter. What a chunk holds is up to its owner.
//!
//! Masks and summaries depend only on the present contents. A clone shares every node, and an edit
//! copies only the path to its chunk.

mod masks;
mod region;
mod walk;

pub use masks::{BLOCK, BLOCK_BITS, CHUNK_BITS, CellRange, MAX_OVERHANG};
pub use masks::{Masks, Overhang, cell_at, child_of, children};
pub use region::Region;
pub use walk::Path;

use alloc::sync::Arc;
use masks::BRANCH_BITS;

/// Emptied chunks are freed once they outnumber the others by this many. Until then a cell that is
/// set and cleared in turn allocates nothing.
const SPARE_CHUNKS: u32 = 64;

/// The cells of one chunk. Its children are 8 × 8 blocks of 4 × 4 cells.
pub trait Chunk: Clone {
    type Summary: Summary;
    const EMPTY: Self;

    /// The occupied cells of a block, as a subset of [`BLOCK`].
    fn occupied(&self, block: usize) -> u64;
    /// The solid cells of a block, likewise.
    fn solid(&self, block: usize) -> u64;
}

/// What holds for all the cells of a region. A union may be taken in any order, and repeated.
pub trait Summary: Copy + PartialEq {
    const EMPTY: Self;

    fn union(&self, other: &Self) -> Self;
    fn overhang(&self) -> Overhang;

    /// Updates a union, one of whose members went from `old` to `new`. It reads the present
    /// `members` only until they make up for the old one, which mostly the first does.
    fn replace(&mut self, old: &Self, new: &Self, mut members: impl Iterator<Item = Self>) {
        let mut all = *new;
        while all.union(old) != all {
            let Some(member) = members.next() else { return *self = all };
            all = all.union(&member);
        }
        *self = self.union(new);
    }
}

/// What a node says of its contents.
#[derive(Clone, Copy)]
pub struct Header<S> {
    pub masks: Masks,
    pub summary: S,
}

impl<S: Summary> Header<S> {
    const EMPTY: Self = Self { masks: Masks { occupied: 0, solid: 0, far: 0 }, summary: S::EMPTY };

    /// Whether the node is occupied, and whether it is solid.
    fn fill(&self) -> [bool; 2] {
        [self.masks.occupied != 0, self.masks.solid == u64::MAX]
    }
}

/// The header comes first, so that it is at one offset in both kinds of node.
#[derive(Clone)]
#[repr(C)]
struct Node<S, T> {
    header: Header<S>,
    contents: T,
}

#[derive(Clone)]
enum Link<C: Chunk> {
    Absent,
    Branch(Arc<Node<C::Summary, [Link<C>; 64]>>),
    Chunk(Arc<Node<C::Summary, C>>),
}

#[derive(Clone)]
pub struct ChunkTree<C: Chunk> {
    root: Link<C>,
    /// The root's children are `1 << shift` cells a side.
    shift: u32,
    /// The chunks that hold something, and those that are allocated but empty.
    used: u32,
    spare: u32,
}

impl<C: Chunk> ChunkTree<C> {
    /// An empty grid of at least `side` cells each way.
    pub fn new(side: u32) -> Self {
        let mut shift = BLOCK_BITS;
        while side > 1 << (shift + BRANCH_BITS) {
            shift += BRANCH_BITS;
        }
        Self { root: Link::Absent, shift, used: 0, spare: 0 }
    }

    /// The summary of every cell.
    #[inline]
    pub fn summary(&self) -> C::Summary {
        self.root.header().map_or(C::Summary::EMPTY, |header| header.summary)
    }

    /// The chunk that holds a cell, which must be in the grid. `None` stands for an empty one.
    #[inline]
    pub fn chunk(&self, cell: [u32; 2]) -> Option<&C> {
        let (mut link, mut shift) = (&self.root, self.shift);
        loop {
            match link {
                Link::Absent => return None,
                Link::Chunk(node) => return Some(&node.contents),
                Link::Branch(node) => link = &node.contents[child_of(cell, shift)],
            }
            shift -= BRANCH_BITS;
        }
    }

    /// Changes the chunk that holds a cell. `edit` must leave its header true to its contents.
    pub fn edit(&mut self, cell: [u32; 2], edit: impl FnOnce(&mut Header<C::Summary>, &mut C)) {
        let Self { root, shift, used, spare } = self;
        root.edit(cell, *shift, |header, chunk, is_new| {
            let was_used = header.masks.occupied != 0;
            edit(header, chunk);
            *spare += u32::from(is_new);
            match (was_used, header.masks.occupied != 0) {
                (false, true) => (*used, *spare) = (*used + 1, *spare - 1),
                (true, false) => (*used, *spare) = (*used - 1, *spare + 1),
                _ => {}
            }
        });
        if *spare > *used + SPARE_CHUNKS {
            root.prune();
            *spare = 0;
        }
    }

    /// Visits each chunk that holds something, with its first cell, row by row.
    pub fn each_chunk(&self, rows: u32, mut visit: impl FnMut([u32; 2], &C)) {
        for y in (0..rows).step_by(1 << CHUNK_BITS) {
            self.root.each_chunk_in_row([0, y], self.shift, &mut visit);
        }
    }
}

impl<C: Chunk> Link<C> {
    #[inline(always)]
    fn header(&self) -> Option<&Header<C::Summary>> {
        match self {
            Self::Absent => None,
            Self::Branch(node) => Some(&node.header),
            Self::Chunk(node) => Some(&node.header),
        }
    }

    /// Edits a chunk, and tells `edit` whether it was made for that. Returns this node's old
    /// summary if its parent's header may have to change.
    fn edit(
        &mut self,
        cell: [u32; 2],
        shift: u32,
        edit: impl FnOnce(&mut Header<C::Summary>, &mut C, bool),
    ) -> Option<C::Summary> {
        let is_new = self.header().is_none();
        if is_new {
            self.allocate(shift);
        }
        match self {
            Self::Absent => None,
            Self::Chunk(node) => {
                let Node { header, contents } = Arc::make_mut(node);
                let (fill, summary) = (header.fill(), header.summary);
                edit(header, contents, is_new);
                (header.fill() != fill || header.summary != summary).then_some(summary)
            }
            Self::Branch(node) => {
                let (Node { header, contents }, child) =
                    (Arc::make_mut(node), child_of(cell, shift));
                let old = contents[child].edit(cell, shift - BRANCH_BITS, edit)?;
                let (new, summary) = (contents[child].header()?, header.summary);
                header.masks.set(child, shift, new.fill(), new.summary.overhang());
                let members = contents.iter().filter_map(|link| Some(link.header()?.summary));
                header.summary.replace(&old, &new.summary, members);
                Some(summary)
            }
        }
    }

    #[cold]
    fn allocate(&mut self, shift: u32) {
        let header = Header::EMPTY;
        *self = match shift {
            BLOCK_BITS => Self::Chunk(Arc::new(Node { header, contents: C::EMPTY })),
            _ => Self::Branch(Arc::new(Node { header, contents: [const { Self::Absent }; 64] })),
        };
    }

    /// Frees every node that holds nothing.
    fn prune(&mut self) {
        if self.header().is_none_or(|header| header.masks.occupied == 0) {
            *self = Self::Absent;
        } else if let Self::Branch(node) = self {
            Arc::make_mut(node).contents.iter_mut().for_each(Self::prune);
        }
    }

    fn each_chunk_in_row(
        &self,
        [x, y]: [u32; 2],
        shift: u32,
        visit: &mut impl FnMut([u32; 2], &C),
    ) {
        match self {
            Self::Chunk(node) if node.header.masks.occupied != 0 => visit([x, y], &node.contents),
            Self::Absent | Self::Chunk(_) => {}
            Self::Branch(node) => {
                let row = masks::ROW << child_of([0, y], shift);
                for child in children(node.header.masks.occupied & row) {
                    let cell = [x + ((child as u32 & 7) << shift), y];
                    node.contents[child].each_chunk_in_row(cell, shift - BRANCH_BITS, visit);
                }
            }
        }
    }
}

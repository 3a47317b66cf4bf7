//! A tile map's side of the [`ChunkTree`](super::chunks::ChunkTree): the codes of 32 × 32 cells,
//! and the summary of a set of tiles.
//!
//! A tile is *solid* if it fills its cell exactly, with a part that is not one-way, and has no
//! sensor. In a terrain, a cell may have a tile of its own, which is some of the solid tile that its
//! code names. A chunk's header is always what its present tiles give.

use super::chunks::{BLOCK, BLOCK_BITS, Chunk, Header, MAX_OVERHANG, Overhang, Summary};
use super::chunks::{child_of, children};
use super::terrain::TerrainTile;
use super::tile::Tile;
use crate::math::{Aabb, DVec2, Hasher, LazyHash, Rect, Vec2};
use crate::shape::{CompiledPart, Shape};
use alloc::{boxed::Box, sync::Arc};

/// The bit of a cell that marks a solid tile. The others are the tile's code.
const SOLID: u32 = 1 << 31;
/// A tile's index is below this, so that its code leaves that bit free.
pub const MAX_SHAPES: usize = (1 << 28) - 1;

type OwnTiles = [Option<Arc<TerrainTile>>; 16];

#[derive(Clone)]
pub struct TileChunk {
    /// The cells of each block, by rows. A block is 64 bytes.
    codes: [[u32; 16]; 64],
    /// For each block, its cells' own tiles; or nothing, if none has had one.
    own: Option<Box<[Option<Arc<OwnTiles>>; 64]>>,
    hash: LazyHash,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileSummary {
    /// Contains each tile, relative to the corner of its cell.
    pub aabb: Rect,
    overhang: Overhang,
    /// The layers of any part that is no sensor, and of any that is.
    pub layers: [u32; 2],
    /// The layers and the mask that the filling parts of all the solid tiles have.
    pub solid_layers: u32,
    pub solid_mask: u32,
}

impl Summary for TileSummary {
    const EMPTY: Self = Self {
        aabb: Rect::EMPTY,
        overhang: [0; 4],
        layers: [0; 2],
        solid_layers: !0,
        solid_mask: !0,
    };

    #[inline]
    fn union(&self, other: &Self) -> Self {
        Self {
            aabb: self.aabb.union(&other.aabb),
            overhang: [0, 1, 2, 3].map(|side| self.overhang[side].max(other.overhang[side])),
            layers: [0, 1].map(|kind| self.layers[kind] | other.layers[kind]),
            solid_layers: self.solid_layers & other.solid_layers,
            solid_mask: self.solid_mask & other.solid_mask,
        }
    }

    #[inline(always)]
    fn overhang(&self) -> Overhang {
        self.overhang
    }
}

/// The layers that a query meets: those of parts that are no sensors, and those of sensors.
#[derive(Clone, Copy)]
pub struct TileFilter([u32; 2]);

impl TileFilter {
    pub const ALL: Self = Self([u32::MAX; 2]);

    #[inline(always)]
    pub fn new(part_mask: u32, sensors: bool) -> Self {
        Self([part_mask, if sensors { part_mask } else { 0 }])
    }

    /// Whether tiles that have these [`TileSummary::layers`] may be met.
    #[inline(always)]
    pub fn admits(self, layers: [u32; 2]) -> bool {
        self.0[0] & layers[0] | self.0[1] & layers[1] != 0
    }
}

/// What is worked out once for each of a map's shapes.
#[derive(Clone, Copy)]
pub struct ShapeFacts {
    /// The shape's AABB, from the middle of its cell.
    aabb: Aabb,
    /// As [`TileSummary::layers`].
    pub layers: [u32; 2],
    /// The part that fills the cell, if the shape is solid as drawn.
    pub filling: Option<usize>,
}

/// The shapes of a map, and the size of their cell.
#[derive(Clone)]
pub struct TileSet {
    pub shapes: Arc<[Shape]>,
    pub facts: Arc<[ShapeFacts]>,
    pub cell_size: Vec2,
}

impl TileSet {
    pub fn new(shapes: Arc<[Shape]>, cell_size: Vec2) -> Self {
        let (cell, middle) = (Rect::new([0.0; 2], cell_size), cell_size.to_f64() * 0.5);
        let facts = shapes.iter().map(|shape| {
            let (compiled, bounds) = (shape.compiled(), shape.bounds());
            // If each edge runs along a side of the cell, the one ring that they make is the cell.
            let is_on_side = |(a, b): (Vec2, Vec2)| {
                (a.x == b.x && (a.x == 0.0 || a.x == cell_size.x))
                    || (a.y == b.y && (a.y == 0.0 || a.y == cell_size.y))
            };
            let fills = |part: &CompiledPart| {
                (bounds == Some(cell) && !compiled.has_sensors)
                    && (part.filled && part.one_way == Vec2::ZERO)
                    && compiled.edges_of(part).all(is_on_side)
            };
            let aabb =
                bounds.map_or(Aabb::around(DVec2::ZERO, 0.0), |it| it.to_f64().moved(-middle));
            ShapeFacts {
                aabb,
                layers: compiled.layers,
                filling: compiled.parts.iter().position(fills),
            }
        });
        Self { facts: facts.collect(), shapes, cell_size }
    }

    /// A tile's AABB, from the middle of its cell.
    #[inline(always)]
    pub fn aabb(&self, tile: Tile) -> Aabb {
        let Aabb { center, half } = self.facts[tile.index()].aabb;
        let turned = |v: DVec2| if tile.is_transposed() { DVec2::new(v.y, v.x) } else { v };
        let flipped = |at: f64, flip: bool| if flip { -at } else { at };
        let DVec2 { x, y } = turned(center);
        let center = DVec2::new(flipped(x, tile.is_flipped_x()), flipped(y, tile.is_flipped_y()));
        Aabb { center, half: turned(half) }
    }

    /// The part with which a tile fills its cell, if it is solid.
    fn filling(&self, tile: Tile) -> Option<&CompiledPart> {
        let fits = !tile.is_transposed() || self.cell_size.x == self.cell_size.y;
        let part = self.facts[tile.index()].filling.filter(|_| fits)?;
        Some(&self.shapes[tile.index()].compiled().parts[part])
    }

    pub fn summary(&self, tile: Option<Tile>) -> TileSummary {
        let Some(tile) = tile else { return TileSummary::EMPTY };
        let (size, layers) = (self.cell_size.to_f64(), self.facts[tile.index()].layers);
        if let Some(part) = self.filling(tile) {
            let (aabb, solid_layers) = (Rect::new([0.0; 2], self.cell_size), part.layers);
            return TileSummary {
                aabb,
                overhang: [0; 4],
                layers,
                solid_layers,
                solid_mask: part.mask,
            };
        }
        let aabb = self.aabb(tile).moved(size * 0.5).outward();
        let (before, after) = (-aabb.min.to_f64(), aabb.max.to_f64() - size);
        let cells = |length: f64, side: f64| match length > 0.0 {
            true => ((length / side) as i32).min(MAX_OVERHANG) + 1,
            false => 0,
        };
        let overhang =
            [(before.x, size.x), (before.y, size.y), (after.x, size.x), (after.y, size.y)];
        let overhang = overhang.map(|(length, side)| cells(length, side));
        TileSummary { aabb, overhang, layers, ..TileSummary::EMPTY }
    }
}

/// The index of a cell in its block.
#[inline(always)]
fn place([x, y]: [u32; 2]) -> usize {
    ((y & 3) << 2 | x & 3) as usize
}

impl TileChunk {
    /// The tile in the chunk's cell that has these low bits.
    #[inline(always)]
    pub fn get(&self, cell: [u32; 2]) -> Option<Tile> {
        Tile::decode(self.codes[child_of(cell, BLOCK_BITS)][place(cell)] & !SOLID)
    }

    #[inline(always)]
    pub fn own(&self, cell: [u32; 2]) -> Option<&TerrainTile> {
        self.shared(cell).map(Arc::as_ref)
    }

    #[inline(always)]
    pub fn shared(&self, cell: [u32; 2]) -> Option<&Arc<TerrainTile>> {
        self.own.as_ref()?[child_of(cell, BLOCK_BITS)].as_ref()?[place(cell)].as_ref()
    }

    /// The caller must then [`set`](Self::set) the cell.
    pub fn own_mut(&mut self, cell: [u32; 2]) -> &mut Option<Arc<TerrainTile>> {
        let blocks = self.own.get_or_insert_with(|| Box::new([const { None }; _]));
        let block = blocks[child_of(cell, BLOCK_BITS)].get_or_insert_default();
        &mut Arc::make_mut(block)[place(cell)]
    }

    /// A hash of the cells and their own tiles.
    pub fn hash(&self) -> u64 {
        self.hash.get_or(|| {
            let mut hasher = Hasher::new();
            for (index, &code) in
                self.codes.as_flattened().iter().enumerate().filter(|(_, code)| **code != 0)
            {
                let own = self
                    .own
                    .as_ref()
                    .and_then(|own| own[index / 16].as_ref()?[index % 16].as_deref());
                hasher.word(index as u64).word(own.map_or(code.into(), TerrainTile::hash));
            }
            hasher.finish()
        })
    }

    pub fn set(
        &mut self,
        header: &mut Header<TileSummary>,
        tiles: &TileSet,
        cell: [u32; 2],
        tile: Option<Tile>,
    ) {
        let (block, old, is_own) =
            (child_of(cell, BLOCK_BITS), self.get(cell), self.own(cell).is_some());
        let flag = |tile| if !is_own && tiles.filling(tile).is_some() { SOLID } else { 0 };
        let code = tile.map_or(0, |tile| tile.encode() | flag(tile));
        self.hash = LazyHash::new();
        if core::mem::replace(&mut self.codes[block][place(cell)], code) == code {
            return;
        }

        let new = tiles.summary(tile);
        let summaries = |block: usize| {
            let codes = self.codes[block].iter().filter(|&&code| code != 0);
            codes.map(|code| tiles.summary(Tile::decode(code & !SOLID)))
        };
        let overhang = match header.masks.far >> block & 1 {
            0 => new.overhang,
            _ => summaries(block).fold(new, |all, other| all.union(&other)).overhang,
        };
        let fill = [self.occupied(block) != 0, self.solid(block) == BLOCK];
        header.masks.set(block, BLOCK_BITS, fill, overhang);
        if old.is_some() || new != header.summary {
            let members = children(header.masks.occupied).flat_map(summaries);
            header.summary.replace(&tiles.summary(old), &new, members);
        }
    }

    /// The cells of a block that pass a test, as a bitboard.
    #[inline(always)]
    fn cells(&self, block: usize, test: impl Fn(u32) -> bool) -> u64 {
        let bit = |at: usize| {
            u32::from(test(self.codes[block][at])).wrapping_neg() & 1 << (at + (at & 12))
        };
        (0..16).fold(0, |bits, at| bits | bit(at)).into()
    }
}

impl Chunk for TileChunk {
    type Summary = TileSummary;
    const EMPTY: Self = Self { codes: [[0; 16]; 64], own: None, hash: LazyHash::new() };

    #[inline(always)]
    fn occupied(&self, block: usize) -> u64 {
        self.cells(block, |code| code != 0)
    }

    #[inline(always)]
    fn solid(&self, block: usize) -> u64 {
        self.cells(block, |code| code & SOLID != 0)
    }
}

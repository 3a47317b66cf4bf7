//! Turns a loaded map into the pieces that become a world's bodies.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use graze2d::{Tile, TileMap};

use super::cells::Block;
use super::layout::Layout;
use super::load::{Document, Layer};
use super::shapes::ShapeBuilder;
use crate::import::{Affine, Import};
use crate::level::figures::round;
use crate::level::piece::{Collider, Prototype};
use crate::{Error, Label, Level, Piece, Result};

pub(crate) fn level(path: &Path, text: &str, import: &mut Import) -> Result<Level> {
    let document = Document::load(path, text, import)?;
    let layout = document.layout.ok_or_else(|| Error::unrecognized("a tileset, not a map"))?;
    let mut pieces = Vec::new();
    for layer in &document.layers {
        let label = Arc::new(layer.label.clone());
        let builder = LayerBuilder { document: &document, layout, layer, label };
        builder.add_objects(&mut pieces, import)?;
        let place = |error: Error| error.at(format!("layer {:?}", layer.path));
        builder.add_tiles(&mut pieces, import).map_err(place)?;
    }
    Ok(Level { size: round(layout.extent), label: document.label, pieces, ..Level::default() })
}

/// Makes one layer's pieces.
struct LayerBuilder<'a> {
    document: &'a Document,
    layout: Layout,
    layer: &'a Layer,
    label: Arc<Label>,
}

impl LayerBuilder<'_> {
    fn piece(&self, id: Option<u32>, at: [f64; 2], collider: Collider) -> Result<Piece> {
        let at = Affine::shift(self.layer.offset).point(at);
        Ok(Piece { id, ..Piece::new(&self.label, at, collider)? })
    }

    fn add_objects(&self, pieces: &mut Vec<Piece>, import: &mut Import) -> Result<()> {
        for object in &self.layer.objects {
            let mut builder = ShapeBuilder::new(self.document, Some(&self.layer.label));
            builder.add_object(object, &Affine::IDENTITY, import)?;
            let at = self.layout.projection().point([object.x, object.y]);
            let piece = prototype(builder, Some(&object.label), import)
                .and_then(|prototype| self.piece(Some(object.id), at, Collider::One(prototype)));
            let place = || format!("layer {:?}: {}", self.layer.path, object.title());
            pieces.push(piece.map_err(|error| error.at(place()))?);
        }
        Ok(())
    }

    fn add_tiles(&self, pieces: &mut Vec<Piece>, import: &mut Import) -> Result<()> {
        // Flips are built into the shapes, since Tiled flips about the tile and not the cell.
        let mut prototypes = BTreeMap::new();
        for (_, gid) in self.layer.blocks.iter().flat_map(Block::cells) {
            if let std::collections::btree_map::Entry::Vacant(entry) = prototypes.entry(gid) {
                entry.insert(self.tile_prototype(gid, import)?);
            }
        }
        let prototypes: BTreeMap<_, _> = prototypes
            .into_iter()
            .filter(|(_, prototype)| !prototype.parts.is_empty() || prototype.label.has_meaning())
            .collect();

        if !self.layout.is_orthogonal() {
            for (cell, gid) in self.layer.blocks.iter().flat_map(Block::cells) {
                if let Some(prototype) = prototypes.get(&gid) {
                    import.spend(1, 2 * size_of::<Piece>())?;
                    let collider = Collider::One(prototype.clone());
                    pieces.push(self.piece(None, self.layout.corner(cell), collider)?);
                }
            }
            return Ok(());
        }
        // Chunks far apart get a map each, so that memory follows the tiles and not the distance.
        let blocks = &self.layer.blocks[..];
        let area = |blocks| bounds(blocks).1.iter().map(|&side| side as f64).product::<f64>();
        let is_dense = area(blocks) <= 65_536.0 + 16.0 * blocks.chunks(1).map(area).sum::<f64>();
        for blocks in blocks.chunks(if is_dense { usize::MAX } else { 1 }) {
            pieces.extend(self.tile_map(blocks, &prototypes, import)?);
        }
        Ok(())
    }

    fn tile_prototype(&self, gid: u32, import: &mut Import) -> Result<Arc<Prototype>> {
        let tile = self.document.tile(gid)?;
        let tileset = &self.document.tilesets[tile.tileset].1;
        let mut builder = ShapeBuilder::new(self.document, Some(&self.layer.label));
        builder.add_cell(tile, &Affine::IDENTITY, import)?;
        prototype(builder, tileset.tile(tile.id).map(|tile| &tile.label), import)
            .map_err(|error| error.at(format!("tile {}", tile.id)))
    }

    fn tile_map(
        &self,
        blocks: &[Block],
        prototypes: &BTreeMap<u32, Arc<Prototype>>,
        import: &mut Import,
    ) -> Result<Option<Piece>> {
        let cells =
            || blocks.iter().flat_map(Block::cells).filter(|(_, gid)| prototypes.contains_key(gid));
        let mut indices = BTreeMap::new();
        let mut used = Vec::new();
        for (_, gid) in cells() {
            indices.entry(gid).or_insert_with(|| {
                used.push(prototypes[&gid].clone());
                used.len() - 1
            });
        }
        if used.is_empty() {
            return Ok(None);
        }
        let (corner, size) = bounds(blocks);
        import.spend(size[0].saturating_mul(size[1]), 4)?;
        let edges: usize = used.iter().map(|prototype| 1 + prototype.shape.edge_count()).sum();
        import.spend(edges, 256)?;
        let shapes = used.iter().map(|prototype| prototype.shape.clone());
        let mut map = TileMap::new(size.map(|side| side as u32), round(self.layout.cell), shapes)
            .map_err(Error::new)?;
        for (cell, gid) in cells() {
            let cell = [0, 1].map(|axis| (cell[axis] - corner[axis]) as u32);
            map.set(cell, Some(Tile::new(indices[&gid]))).map_err(Error::new)?;
        }
        self.piece(None, self.layout.corner(corner), Collider::Tiles(map, used)).map(Some)
    }
}

fn prototype(
    mut builder: ShapeBuilder,
    label: Option<&Label>,
    import: &mut Import,
) -> Result<Arc<Prototype>> {
    let labels = builder.labels.iter().chain([&label]).flatten();
    import.spend(1, 1024 + labels.map(|label| label.memory_size()).sum::<usize>())?;
    let parts = builder.labels.iter().map(|label| label.cloned()).collect();
    Ok(Arc::new(Prototype {
        shape: builder.shape()?,
        label: label.cloned().unwrap_or_default(),
        parts,
    }))
}

/// The first cell and the size of the rectangle around some blocks.
fn bounds(blocks: &[Block]) -> ([i64; 2], [i64; 2]) {
    let corner = [0, 1].map(|i| blocks.iter().map(|block| block.corner[i]).min().unwrap_or(0));
    let end =
        |i: usize| blocks.iter().map(|block| block.corner[i] + i64::from(block.size[i])).max();
    (corner, [0, 1].map(|i| end(i).unwrap_or(0) - corner[i]))
}

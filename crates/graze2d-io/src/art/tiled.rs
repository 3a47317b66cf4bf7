//! Reads a Tiled map or tileset as art: each layer and each tile becomes a frame.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::linked_image::open_sheet;
use super::picture::{Blit, Sheet};
use super::{Art, Sprite, grid, stem};
use crate::import::{Affine, Import, linked};
use crate::tiled::layout::Layout;
use crate::tiled::load::{Document, Layer};
use crate::tiled::model::{Tile, TileRef, Tileset};
use crate::tiled::shapes::ShapeBuilder;
use crate::{Animation, Error, Label, Place, Result, Value};

/// A map gives a frame for each layer, then its tilesets' tiles. With a choice of layers it gives
/// only those layers.
pub(super) fn read(path: &Path, text: &str, import: &mut Import) -> Result<Art> {
    let mut document = Document::load(path, text, import)?;
    let is_map = document.layout.is_some();
    let pictures = document.tilesets.iter_mut().map(|(file, tileset)| {
        // Drawn shapes need their images only for a preview.
        Pictures::open(file, tileset, import).or_else(|error| match is_map || has_shapes(tileset) {
            true => {
                import.warn(format!("{error}; the tiles' shapes are read without it"));
                Ok(Pictures::default())
            }
            false => Err(error),
        })
    });
    let pictures = pictures.collect::<Result<_>>()?;
    let reader = Reader { document: &document, pictures };

    let mut art = Art::default();
    if let Some(layout) = &document.layout {
        import.warn_of_unknown_layers();
        for layer in &document.layers {
            art.sprites.push(reader.layer(path, layout, layer, import)?);
        }
    }
    if !is_map || import.options.layers.is_empty() {
        for index in 0..document.tilesets.len() {
            reader.add_tiles(index, &mut art, import)?;
        }
    }
    let is_bare = |sprite: &Sprite| sprite.is_drawn && sprite.frame.shape.parts().is_empty();
    if import.warnings.is_empty() && art.sprites.iter().all(is_bare) {
        import.warn(
            "no collision shapes were found; draw them in Tiled, or set a boolean property \
             `collides` on the tiles or layers that are solid",
        );
    }
    Ok(art)
}

fn has_shapes(tileset: &Tileset) -> bool {
    tileset.tiles.iter().any(Tile::has_shapes)
}

fn image_of(file: &Path, tileset: &Tileset, id: u32) -> Option<PathBuf> {
    let own = tileset.tile(id).and_then(|tile| tile.image.as_ref());
    Some(linked(file, own.or(tileset.image.as_ref())?))
}

/// Where each of a tileset's tiles has its pixels.
#[derive(Default)]
struct Pictures {
    /// The one image, with the starts of its columns and rows.
    grid: Option<(Arc<Sheet>, [Vec<u32>; 2])>,
    own: BTreeMap<u32, Arc<Sheet>>,
}

impl Pictures {
    fn open(file: &Path, tileset: &mut Tileset, import: &mut Import) -> Result<Self> {
        let key = tileset.transparentcolor.as_ref().and_then(|colour| {
            let [_, rgb @ ..] =
                u32::from_str_radix(colour.trim_start_matches('#'), 16).ok()?.to_be_bytes();
            Some(rgb)
        });
        let mut sheets: BTreeMap<&str, Arc<Sheet>> = BTreeMap::new();
        let own = tileset.tiles.iter().filter_map(|tile| Some((tile.id, tile.image.as_deref()?)));
        for link in own.clone().map(|(_, link)| link).chain(tileset.image.as_deref()) {
            if !sheets.contains_key(link) {
                sheets.insert(link, open_sheet(&linked(file, link), key, import)?);
            }
        }
        let grid = tileset.image.as_deref().map(|link| {
            let (sheet, cell) = (sheets[link].clone(), [tileset.tilewidth, tileset.tileheight]);
            let starts = grid::starts(sheet.size, cell, tileset.margin, tileset.spacing);
            (sheet, starts)
        });
        let own = BTreeMap::from_iter(own.map(|(id, link)| (id, sheets[link].clone())));
        // An image may have been resized since the tileset was saved, and Tiled goes by the image.
        for tile in &mut tileset.tiles {
            if let Some(sheet) = own.get(&tile.id) {
                [tile.imagewidth, tile.imageheight] = sheet.size.map(Some);
            }
        }
        Ok(Self { grid, own })
    }

    fn grid_count(&self) -> u32 {
        self.grid.as_ref().map_or(0, |(_, [columns, rows])| (columns.len() * rows.len()) as u32)
    }

    fn blit(&self, tileset: &Tileset, id: u32, place: Affine) -> Option<Blit> {
        let (sheet, corner) = match self.own.get(&id) {
            Some(sheet) => (sheet, tileset.tile(id).map(|tile| [tile.x, tile.y])?),
            None => {
                let (sheet, [columns, rows]) = self.grid.as_ref()?;
                let row = rows.get((id as usize).checked_div(columns.len())?)?;
                (sheet, [columns[id as usize % columns.len()], *row])
            }
        };
        Some(Blit { place, ..Blit::new(sheet, corner, tileset.tile_size(id)) })
    }
}

struct Reader<'a> {
    document: &'a Document,
    pictures: Vec<Pictures>,
}

impl Reader<'_> {
    fn layer(
        &self,
        path: &Path,
        layout: &Layout,
        layer: &Layer,
        import: &mut Import,
    ) -> Result<Sprite> {
        let place = |error: Error| error.at(format!("layer {:?}", layer.path));
        let name = if layer.path.is_empty() { stem(path) } else { layer.path.clone() };
        let size = layout.extent.map(|side| side.ceil() as u32);
        let sprite = Sprite::new(path, name, size, None, import).map_err(place)?;
        let (in_map, to_pivot) = (Affine::shift(layer.offset), to_pivot(&sprite));
        let mut builder = ShapeBuilder::new(self.document, Some(&layer.label));
        let mut blits = Vec::new();
        let tileset = |tile: TileRef| &self.document.tilesets[tile.tileset].1;

        for (cell, gid) in layer.blocks.iter().flat_map(|block| block.cells()) {
            import.spend(1, size_of::<Blit>()).map_err(place)?;
            let tile = self.document.tile(gid).map_err(place)?;
            let corner = Affine::shift(layout.corner(cell)).then(&in_map);
            let to = layout.tile_in_cell(tileset(tile), tile).then(&corner);
            builder.add_cell(tile, &corner.then(&to_pivot), import).map_err(place)?;
            blits.extend(self.pictures[tile.tileset].blit(tileset(tile), tile.id, to));
        }
        let mut objects = Vec::new();
        for object in &layer.objects {
            let at = Affine::shift(layout.projection().point([object.x, object.y])).then(&in_map);
            let first = builder.labels.len();
            builder.add_object(object, &at.then(&to_pivot), import)?;
            objects.extend(object.label.describe(first..builder.labels.len(), import)?);
            blits.extend(object.tile.and_then(|tile| {
                let to = layout.tile_in_object(tileset(tile), tile, object).then(&at);
                self.pictures[tile.tileset].blit(tileset(tile), tile.id, to)
            }));
        }
        finish(sprite, builder, Some(&layer.label), objects, blits, import).map_err(place)
    }

    /// Adds the tiles that have shapes or are otherwise marked. A lone tileset with no shapes at
    /// all has every tile fitted to its pixels.
    fn add_tiles(&self, index: usize, art: &mut Art, import: &mut Import) -> Result<()> {
        let (file, tileset) = &self.document.tilesets[index];
        let pictures = &self.pictures[index];
        let is_alone = self.document.layout.is_none();
        if !is_alone && !has_shapes(tileset) {
            return Ok(());
        }
        let fits_pixels = is_alone && (import.options.all_tiles || !has_shapes(tileset));
        let is_marked =
            |tile: &&Tile| !tile.objectgroup.objects.is_empty() || tile.label.has_meaning();
        let marked = tileset.tiles.iter().filter(|tile| fits_pixels || is_marked(tile));
        let steps = tileset.tiles.iter().flat_map(|tile| &tile.animation);
        let mut ids: BTreeSet<_> =
            marked.map(|tile| tile.id).chain(steps.map(|step| step.tileid)).collect();
        if fits_pixels {
            import.spend(pictures.grid_count(), 64)?;
            ids.extend(0..pictures.grid_count());
        }

        let prefix = if tileset.name.is_empty() { stem(file) } else { tileset.name.clone() };
        let mut frames = BTreeMap::new();
        for id in ids {
            let place = |error: Error| error.at(format!("tile {id}"));
            let name = format!("{prefix}_{id}");
            let mut sprite =
                Sprite::new(file, name, tileset.tile_size(id), None, import).map_err(place)?;
            let mut builder = ShapeBuilder::new(self.document, None);
            let tile = TileRef { tileset: index, id, flags: [false; 4] };
            builder.add_tile(tile, None, &to_pivot(&sprite), import)?;
            let mut objects = Vec::new();
            for (part, label) in builder.labels.iter().enumerate() {
                if let Some(label) = label {
                    objects.extend(label.describe(part..part + 1, import)?);
                }
            }
            let label = tileset.tile(id).map(|tile| &tile.label);
            let blits = Vec::from_iter(pictures.blit(tileset, id, Affine::IDENTITY));
            let is_drawn = !fits_pixels || tileset.tile(id).is_some_and(Tile::has_shapes);
            let in_sheet = image_of(file, tileset, id).zip(blits.first()).map(|(image, blit)| {
                let index = if tileset.image.is_some() { id as usize } else { 0 };
                Place { tile: Some(id), ..Place::of(&image, index, [blit.corner, blit.size]) }
            });
            sprite.frame = sprite.frame.with_place(in_sheet);
            let sprite = match is_drawn {
                true => Ok(sprite),
                false => sprite.with_blits(blits.clone(), import),
            };
            let sprite =
                sprite.and_then(|sprite| finish(sprite, builder, label, objects, blits, import));
            frames.insert(id, art.sprites.len());
            art.sprites.push(Sprite { is_drawn, ..sprite.map_err(place)? });
        }
        for Tile { id, animation: steps, .. } in &tileset.tiles {
            if !steps.is_empty() {
                import.spend(1, prefix.len())?;
                let members = steps.iter().map(|step| frames[&step.tileid]);
                let animation = Animation::new(format!("{prefix}_{id}"), members);
                art.animations
                    .push(animation.with_durations(steps.iter().map(|step| step.duration)));
            }
        }
        Ok(())
    }
}

fn to_pivot(sprite: &Sprite) -> Affine {
    Affine::shift(sprite.frame.pivot.map(|value| -f64::from(value)))
}

fn finish(
    mut sprite: Sprite,
    mut builder: ShapeBuilder,
    label: Option<&Label>,
    objects: Vec<Value>,
    blits: Vec<Blit>,
    import: &mut Import,
) -> Result<Sprite> {
    if let Some(label) = label {
        import.spend(1, label.memory_size())?;
        sprite.frame =
            sprite.frame.with_class(&label.class).with_properties(label.properties.clone());
    }
    if !objects.is_empty() {
        sprite.frame.properties.entry("objects".into()).or_insert(Value::List(objects));
    }
    sprite.frame.shape = builder.shape()?;
    sprite.set_backdrop(blits);
    Ok(sprite)
}

//! Reads an LDtk project as art: each layer of each level that has colliders becomes a frame.

use std::collections::BTreeMap;
use std::path::Path;

use graze2d::{Geometry, Part, Shape, TileMap};

use super::picture::Blit;
use super::{Art, Sprite};
use crate::import::{Affine, Import};
use crate::ldtk::model::Tileset;
use crate::ldtk::pieces::PieceBuilder;
use crate::ldtk::project::{Project, Room};
use crate::level::figures::moved;
use crate::{Error, Piece, Place, Result, Value};

/// A project with no colliders gives its tiles instead, to be fitted.
pub(super) fn read(path: &Path, text: &str, import: &mut Import) -> Result<Art> {
    let project = Project::load(path, text, false, import)?;
    let mut builder = PieceBuilder::new(&project, import)?;
    let mut art = Art::default();
    for room in &project.rooms {
        let blits = backdrop(&project, room, &mut builder, import)?;
        for layer in room.layers.iter().rev() {
            let name = format!("{}/{}", room.path, layer.name);
            let mut sprite = Sprite::new(path, name, room.size, None, import)?;
            let origin = sprite.frame.pivot.map(|value| -f64::from(value));
            let pieces = builder.layer(room, layer, origin, import)?;
            if !pieces.is_empty() {
                let place = format!("level {:?}: layer {:?}", room.path, layer.name);
                draw(&mut sprite, room, &pieces, import).map_err(|error| error.at(place))?;
                import.spend(blits.len(), size_of::<Blit>())?;
                sprite.set_backdrop(blits.clone());
                art.sprites.push(sprite);
            }
        }
    }
    import.warn_of_unknown_layers();
    let wants_tiles = import.options.all_tiles || art.sprites.is_empty();
    for tileset in project.tilesets.values() {
        // Opening the image also says that it is no sprite.
        if builder.sheet(tileset, import).is_some() && wants_tiles {
            add_tiles(path, tileset, &mut builder, &mut art, import)?;
        }
    }
    Ok(art)
}

/// All of a level's visible tiles, since what shows a wall is often on another layer.
fn backdrop(
    project: &Project,
    room: &Room,
    builder: &mut PieceBuilder,
    import: &mut Import,
) -> Result<Vec<Blit>> {
    let mut blits = Vec::new();
    for layer in room.layers.iter().rev().filter(|layer| layer.visible != Some(false)) {
        let Some(tileset) = project.tileset(layer) else { continue };
        let Some(sheet) = builder.sheet(tileset, import) else { continue };
        import.spend(layer.tiles().count(), size_of::<Blit>())?;
        let to_room = Affine::shift([layer.offset_x, layer.offset_y]);
        blits.extend(layer.tiles().map(|&tile| Blit {
            place: project.placement(layer, tileset, tile).then(&to_room),
            ..sheet.blit(tileset.corner(tile.id))
        }));
    }
    Ok(blits)
}

/// Gives a sprite the parts of some pieces, and the fields of their level and entities.
fn draw(sprite: &mut Sprite, room: &Room, pieces: &[Piece], import: &mut Import) -> Result<()> {
    let (mut parts, mut objects) = (Vec::new(), Vec::new());
    for piece in pieces {
        let (first, to) = (parts.len(), Affine::shift(piece.position().map(f64::from)));
        if let Some(map) = piece.tiles() {
            add_cells(map, &to, &mut parts, import)?;
        } else if let Some((shape, label)) = piece.shape().zip(piece.label(None)) {
            parts.extend(shape.parts().iter().map(|part| moved(part, &to)));
            objects.extend(label.describe(first..parts.len(), import)?);
        }
    }
    import.spend(1, room.label.memory_size())?;
    let frame = &mut sprite.frame;
    frame.shape = Shape::new(parts).map_err(Error::new)?;
    frame.properties.clone_from(&room.label.properties);
    let origin = room.origin.map(|value| Value::Int(value as i64));
    frame.properties.entry("origin".into()).or_insert(Value::List(origin.into()));
    if !objects.is_empty() {
        frame.properties.entry("objects".into()).or_insert(Value::List(objects));
    }
    Ok(())
}

/// Adds the parts of a map's cells. Full squares of one kind merge into rectangles: along each row,
/// and then with the same run in the row above.
fn add_cells(map: &TileMap, to: &Affine, parts: &mut Vec<Part>, import: &mut Import) -> Result<()> {
    let ([columns, rows], side) = (map.size(), map.cell_size().x);
    let square = Geometry::Rect { min: [0.0; 2], max: [side; 2] };
    let is_full = |part: &Part| *part.geometry() == square;
    let parts_at = |cell| map.get(cell).map_or(&[][..], |tile| map.shapes()[tile.index()].parts());
    let mut above = BTreeMap::<[u32; 2], (u32, usize)>::new();
    for row in 0..rows {
        let (mut runs, mut column) = (BTreeMap::new(), 0);
        while column < columns {
            let (own, start) = (parts_at([column, row]), column);
            column += 1;
            import.spend(own.len(), 256)?;
            let ([part], true) = (own, own.iter().all(is_full)) else {
                let corner = Affine::shift([start, row].map(|at| f64::from(at) * f64::from(side)));
                parts.extend(own.iter().map(|part| moved(part, &corner.then(to))));
                continue;
            };
            while column < columns && parts_at([column, row]) == own {
                column += 1;
            }
            // A one-way cell under another is a surface of its own.
            let joins = |&(top, _): &(u32, usize)| {
                parts_at([start, top]) == own && part.one_way_direction().is_none()
            };
            let (top, index) =
                above.remove(&[start, column]).filter(joins).unwrap_or((row, parts.len()));
            let stretch = Affine {
                x: [f64::from(column - start), 0.0],
                y: [0.0, f64::from(row + 1 - top)],
                origin: [start, top].map(|at| f64::from(at) * f64::from(side)),
            };
            parts.splice(index..parts.len().min(index + 1), [moved(part, &stretch.then(to))]);
            runs.insert([start, column], (top, index));
        }
        above = runs;
    }
    Ok(())
}

fn add_tiles(
    path: &Path,
    tileset: &Tileset,
    builder: &mut PieceBuilder,
    art: &mut Art,
    import: &mut Import,
) -> Result<()> {
    let ([columns, rows], size) = (tileset.grid(), [tileset.tile_grid_size; 2]);
    for id in 0..columns.saturating_mul(rows) {
        let (label, corner) = (builder.tile_label(tileset, id, import)?, tileset.corner(id));
        let Some(sheet) = builder.sheet(tileset, import) else { break };
        let place = Place { tile: Some(id), ..Place::of(&sheet.path, id as usize, [corner, size]) };
        let name = format!("{}_{id}", tileset.identifier);
        let mut sprite = Sprite::new(path, name, size, None, import)?
            .with_blits(vec![sheet.blit(corner)], import)?;
        sprite.frame = sprite
            .frame
            .with_place(place)
            .with_class(&label.class)
            .with_properties(label.properties);
        art.sprites.push(sprite);
    }
    Ok(())
}

//! Makes a layer's colliders: a tile map of its IntGrid values, one of its tiles, and a piece for
//! each entity.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use graze2d::{Part, Shape, TileMap};

use super::model::{Entity, Layer, Tile, Tileset};
use super::project::{Project, Room, properties};
use super::roles::Roles;
use crate::art::TileSheet;
use crate::import::{Affine, Import, linked};
use crate::level::effects::Effects;
use crate::level::figures::{moved, rectangle, rounded};
use crate::level::piece::{Collider, Prototype};
use crate::{Error, Label, Piece, Properties, Result, Value};

pub(crate) struct PieceBuilder<'a> {
    project: &'a Project,
    roles: Roles<'a>,
    /// Each tileset's image by its uid, once it is needed. `None` if it cannot be read.
    sheets: BTreeMap<u32, Option<TileSheet>>,
}

impl<'a> PieceBuilder<'a> {
    pub fn new<'b: 'a>(project: &'a Project, import: &mut Import<'b>) -> Result<Self> {
        Ok(Self { project, roles: Roles::new(project, import)?, sheets: BTreeMap::new() })
    }

    pub fn sheet(&mut self, tileset: &Tileset, import: &mut Import) -> Option<&mut TileSheet> {
        let open = || {
            let path = linked(&self.project.path, tileset.rel_path.as_ref()?);
            let opened = TileSheet::open(&path, tileset.tile_grid_size, import);
            opened.map_err(|error| import.warn(format!("{error}; its tiles count as full"))).ok()
        };
        self.sheets.entry(tileset.uid).or_insert_with(open).as_mut()
    }

    /// A tile's tags, the first as its class, and its custom data.
    pub fn tile_label(&self, tileset: &Tileset, id: u32, import: &mut Import) -> Result<Label> {
        let (tags, text) = (self.roles.tags(tileset, id), |text: &str| Value::String(text.into()));
        import.spend(tileset.custom_data.len(), 1)?;
        let data = tileset.custom_data.iter().find(|data| data.tile_id == id);
        let keys = [
            ("tile", Some(Value::Int(id.into()))),
            (
                "tags",
                (!tags.is_empty()).then(|| Value::List(tags.iter().map(|tag| text(tag)).collect())),
            ),
            ("data", data.map(|data| text(&data.data))),
        ];
        let properties = Properties::from_iter(
            keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))),
        );
        let label = Label {
            class: tags.first().copied().unwrap_or_default().into(),
            properties,
            ..Label::default()
        };
        import.spend(2, label.memory_size())?;
        Ok(label)
    }

    /// The pieces of a layer of a level whose top left corner is at `origin`.
    pub fn layer(
        &mut self,
        room: &Room,
        layer: &Layer,
        origin: [f64; 2],
        import: &mut Import,
    ) -> Result<Vec<Piece>> {
        if !import.names_layer(&layer.name, &layer.name) && !import.options.layers.is_empty() {
            return Ok(Vec::new());
        }
        let label = Arc::new(Label { name: layer.name.clone(), ..Label::default() });
        let to_world = Affine::shift([origin[0] + layer.offset_x, origin[1] + layer.offset_y]);
        let piece = |at, collider| {
            Ok(Piece {
                level: Some(room.label.clone()),
                ..Piece::new(&label, to_world.point(at), collider)?
            })
        };
        let mut build = || {
            let maps = [self.values(layer, import)?, self.tiles(layer, import)?];
            let maps = maps.into_iter().flatten().map(|map| piece([0.0; 2], map));
            let entities = layer.entity_instances.iter().map(|entity| {
                let place = |error: Error| error.at(format!("entity {:?}", entity.class));
                self.entity(layer, entity, import)
                    .and_then(|own| piece(entity.px, own))
                    .map_err(place)
            });
            maps.chain(entities).collect::<Result<_>>()
        };
        build().map_err(|error| error.at(format!("level {:?}: layer {:?}", room.path, layer.name)))
    }

    fn values(&self, layer: &Layer, import: &mut Import) -> Result<Option<Collider>> {
        let cells = layer.values().filter_map(|(at, value)| {
            let columns = u64::from(layer.columns);
            self.roles
                .value(layer, value)
                .map(|_| ([at % columns, at / columns].map(|v| v as u32), value))
        });
        tile_map(layer, cells, import, |&value, import| {
            let label = self.roles.value(layer, value).cloned().unwrap_or_default();
            let square = Part::rect([0.0; 2], [layer.cell as f32; 2]);
            prototype(vec![(square, label.clone())], label, import)
        })
    }

    /// Tiles may be stacked, or lie off the grid, so a cell's shape is that of all that start in it.
    fn tiles(&mut self, layer: &Layer, import: &mut Import) -> Result<Option<Collider>> {
        let Some(tileset) = self.project.tileset(layer) else { return Ok(None) };
        let mut effects = BTreeMap::new();
        let mut stacks = BTreeMap::<[u32; 2], Vec<Tile>>::new();
        for &tile in layer.tiles() {
            let tags = self.roles.tags(tileset, tile.id);
            import.spend(1 + tags.len(), 16)?;
            if effects
                .entry(tile.id)
                .or_insert_with(|| self.roles.tile(self.project, layer, tags))
                .is_some()
            {
                let (size, side) = ([layer.columns, layer.rows], layer.cell);
                let cell = [0, 1]
                    .map(|i| (tile.px[i].max(0) as u32 / side).min(size[i].saturating_sub(1)));
                let px = [0, 1].map(|i| tile.px[i] - (cell[i] * side) as i32);
                stacks.entry(cell).or_default().push(Tile { px, ..tile });
            }
        }
        tile_map(layer, stacks.into_iter(), import, |stack, import| {
            let mut parts = Vec::new();
            let mut top = Label::default();
            for &tile in stack {
                top = Label {
                    effects: effects[&tile.id].unwrap_or_default(),
                    ..self.tile_label(tileset, tile.id, import)?
                };
                let to = self.project.placement(layer, tileset, tile);
                let own = match self.sheet(tileset, import) {
                    Some(sheet) => sheet.parts(tileset.corner(tile.id), import)?.to_vec(),
                    None => vec![Part::rect([0.0; 2], [tileset.tile_grid_size as f32; 2])],
                };
                import.spend(own.len(), top.memory_size())?;
                parts.extend(own.iter().map(|part| (moved(part, &to), top.clone())));
            }
            prototype(parts, top, import)
        })
    }

    fn entity(&self, layer: &Layer, entity: &Entity, import: &mut Import) -> Result<Collider> {
        let unknown = Default::default();
        let definition = self.project.entities.get(&entity.def_uid).unwrap_or(&unknown);
        let size =
            [entity.width.unwrap_or(definition.width), entity.height.unwrap_or(definition.height)];
        let pivot = entity.pivot.unwrap_or([definition.pivot_x, definition.pivot_y]);
        let to = Affine::shift([0, 1].map(|axis| -pivot[axis] * size[axis]));
        let place = format!("entity {:?}", entity.class);
        let figures = match &definition.render_mode[..] {
            _ if size[0].min(size[1]) <= 0.0 => vec![Part::circle([0.0; 2], 0.0)],
            "Ellipse" => rounded(size, size.map(|side| side / 2.0), &to, &place, import)?,
            _ => rectangle(size, &to, &place, import)?,
        };

        import.spend(1 + definition.tags.len(), 64)?;
        let names = Vec::from_iter(
            definition.tags.iter().chain([&entity.class, &layer.name]).map(String::as_str),
        );
        let properties = properties(&entity.field_instances);
        let effects =
            self.roles.entity(&names, Effects::read(&properties, || place.clone(), import));
        let label =
            Label { name: entity.iid.clone(), class: entity.class.clone(), properties, effects };
        let parts = figures.into_iter().map(|part| (part, label.clone())).collect();
        prototype(parts, label, import).map(Collider::One)
    }
}

/// Each part is named by its label's class, and takes that label's effects.
fn prototype(
    parts: Vec<(Part, Label)>,
    label: Label,
    import: &mut Import,
) -> Result<Arc<Prototype>> {
    import.spend(1 + parts.len(), 1024 + label.memory_size())?;
    let finished = parts.iter().map(|(part, label)| {
        let part = label.effects.apply(part.clone(), &Affine::IDENTITY);
        label.class().into_iter().fold(part, Part::named)
    });
    let shape = Shape::new(finished).map_err(Error::new)?;
    import.spend(shape.edge_count(), 256)?;
    Ok(Arc::new(Prototype {
        shape,
        label,
        parts: parts.into_iter().map(|(_, label)| Some(label)).collect(),
    }))
}

/// A map whose cells with equal contents share one prototype. `None` if there are no cells.
fn tile_map<K: Ord>(
    layer: &Layer,
    cells: impl Iterator<Item = ([u32; 2], K)>,
    import: &mut Import,
    mut make: impl FnMut(&K, &mut Import) -> Result<Arc<Prototype>>,
) -> Result<Option<Collider>> {
    let (mut indices, mut prototypes, mut filled) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (cell, contents) in cells {
        let index = match indices.entry(contents) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                prototypes.push(make(new.key(), import)?);
                *new.insert(prototypes.len() - 1)
            }
        };
        filled.push((cell, graze2d::Tile::new(index)));
    }
    if filled.is_empty() {
        return Ok(None);
    }
    import.spend(u64::from(layer.columns) * u64::from(layer.rows), 4)?;
    let shapes = prototypes.iter().map(|prototype| prototype.shape.clone());
    let mut map = TileMap::new([layer.columns, layer.rows], [layer.cell as f32; 2], shapes)
        .map_err(Error::new)?;
    filled
        .into_iter()
        .try_for_each(|(cell, tile)| map.set(cell, Some(tile)).map(drop))
        .map_err(Error::new)?;
    Ok(Some(Collider::Tiles(map, prototypes)))
}

//! Loads a project: chooses its levels, reads those that are saved apart, and places them in their
//! world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::model::{
    self, EntityDefinition, Field, File, Layer, LayerDefinition, Tile, Tileset, World,
};
use crate::import::{self, Affine, Import, linked, xml};
use crate::{Error, Label, Properties, Result, Value, json};

pub(crate) struct Project {
    /// The project's file, from which its links lead.
    pub path: PathBuf,
    pub layers: BTreeMap<Option<u32>, LayerDefinition>,
    pub entities: BTreeMap<Option<u32>, EntityDefinition>,
    pub tilesets: BTreeMap<u32, Tileset>,
    pub rooms: Vec<Room>,
}

/// What LDtk calls a level.
pub(crate) struct Room {
    /// Its name, after its world's if there are several.
    pub path: String,
    pub label: Arc<Label>,
    pub origin: [f64; 2],
    pub size: [u32; 2],
    /// The top one first.
    pub layers: Vec<Layer>,
}

impl Project {
    /// With no choice of levels, it takes all; or if they must lie `side_by_side`, those of the
    /// first world at depth 0. A level's own file stands for its project with that level chosen.
    pub fn load(path: &Path, text: &str, side_by_side: bool, import: &mut Import) -> Result<Self> {
        import.spend(text.len(), 4)?;
        let (path, file, wanted): (_, File, _) = if import::extension(path) == "ldtkl" {
            let model::Level { iid, identifier, .. } = json::parse(text)?;
            let folder = linked(path, "").canonicalize().ok().filter(|_| import.is_on_disk);
            let folder = folder.unwrap_or_else(|| path.with_file_name(""));
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let project = linked(path, &format!("../{name}.ldtk"));
            let file =
                open(&project, import).map_err(|error| error.at("a level needs its project"))?;
            (project, file, vec![if iid.is_empty() { identifier } else { iid }])
        } else {
            (path.into(), json::parse(text)?, import.options.levels.clone())
        };
        let File { defs, levels, world_layout, mut worlds } = file;
        if worlds.is_empty() {
            worlds.push(World { identifier: "World".into(), levels, world_layout });
        }
        let mut project = Self {
            path,
            layers: defs.layers.into_iter().map(|layer| (layer.uid, layer)).collect(),
            entities: defs.entities.into_iter().map(|entity| (entity.uid, entity)).collect(),
            tilesets: defs.tilesets.into_iter().map(|tileset| (tileset.uid, tileset)).collect(),
            rooms: Vec::new(),
        };
        let has_worlds = worlds.len() > 1;
        let (mut unknown, mut left_out, mut fault) = (wanted.clone(), Vec::new(), None);
        for (index, World { identifier: world, levels, world_layout }) in
            worlds.into_iter().enumerate()
        {
            let ground =
                levels.iter().map(|level| level.world_depth).min_by_key(|d| d.unsigned_abs());
            let line = ["LinearHorizontal", "LinearVertical"].map(Some);
            let line = line.iter().position(|layout| *layout == world_layout.as_deref());
            let mut next = [0.0; 2];
            for level in levels {
                import.spend(3, world.len() + level.identifier.len())?;
                let full = format!("{world}/{}", level.identifier);
                let is_ground = Some(level.world_depth) == ground;
                let is_its = |name: &String| {
                    [&level.identifier, &level.iid, &full].contains(&name)
                        || is_ground && *name == world
                };
                let is_default = !side_by_side || is_ground && index == 0;
                let is_chosen =
                    if wanted.is_empty() { is_default } else { wanted.iter().any(is_its) };
                unknown.retain(|name| !is_its(name));
                let name = if has_worlds { full } else { level.identifier.clone() };
                if !is_chosen {
                    left_out.push(name);
                    continue;
                }
                let place = format!("level {name:?}");
                // Going on past a fault tells a reader that fetches files of all that it needs at once.
                let mut room = match project.room(name, level, import) {
                    Ok(room) => room,
                    Err(error) => {
                        fault.get_or_insert(error.at(place));
                        continue;
                    }
                };
                if let Some(axis) = line {
                    room.origin = next;
                    next[axis] += f64::from(room.size[axis]);
                }
                project.rooms.push(room);
            }
        }
        fault.map_or(Ok(()), Err)?;
        if let Some(name) = unknown.first() {
            let all = project.rooms.iter().map(|room| &room.path).chain(&left_out);
            return Err(Error::new(format!(
                "no level {name:?}; there are {:?}",
                Vec::from_iter(all)
            )));
        }
        if wanted.is_empty() && !left_out.is_empty() {
            import.warn(format!(
                "levels of other worlds and depths may overlap these, so {left_out:?} are left out; \
                 choose them by `with_levels`"
            ));
        }
        Ok(project)
    }

    fn room(&self, path: String, mut level: model::Level, import: &mut Import) -> Result<Room> {
        let origin = [level.world_x, level.world_y];
        if level.layer_instances.is_none() {
            let link = level.external_rel_path.ok_or_else(|| Error::new("it has no layers"))?;
            level = open(&linked(&self.path, &link), import)?;
        }
        let layers = level.layer_instances.unwrap_or_default();
        for layer in &layers {
            let (cells, values) =
                (u64::from(layer.columns) * u64::from(layer.rows), layer.int_grid_csv.len());
            let cause = if layer.cell == 0 {
                "its cells have no size".into()
            } else if values > 0 && values as u64 != cells
                || layer.values().any(|(at, _)| at >= cells)
            {
                format!("its values are not those of {}x{} cells", layer.columns, layer.rows)
            } else {
                continue;
            };
            return Err(Error::new(cause).at(format!("layer {:?}", layer.name)));
        }
        let properties = properties(&level.field_instances);
        let label = Arc::new(Label { name: level.identifier, properties, ..Label::default() });
        Ok(Room { path, label, origin, size: [level.px_wid, level.px_hei], layers })
    }

    pub fn tileset(&self, layer: &Layer) -> Option<&Tileset> {
        self.tilesets.get(&layer.tileset?)
    }

    /// From the pixels of a layer's tile to those of the layer.
    pub fn placement(&self, layer: &Layer, tileset: &Tileset, tile: Tile) -> Affine {
        let definition = self.layers.get(&layer.layer_def_uid);
        let pivot = definition.map_or([0.0; 2], |own| [own.tile_pivot_x, own.tile_pivot_y]);
        let (side, flips) =
            (f64::from(tileset.tile_grid_size), [1, 2].map(|bit| tile.flips & bit != 0));
        let corner = [0, 1].map(|axis| {
            let pivot = if flips[axis] { 1.0 - pivot[axis] } else { pivot[axis] };
            f64::from(tile.px[axis]) + pivot * (f64::from(layer.cell) - side)
        });
        Affine::flips([side; 2], [flips[0], flips[1], false]).then(&Affine::shift(corner))
    }
}

/// The fields that have a value.
pub(super) fn properties(fields: &[Field]) -> Properties {
    fn typed(value: &Value, is_float: bool) -> Value {
        match value {
            &Value::Int(number) if is_float => Value::Float(number as f64),
            Value::List(items) => {
                Value::List(items.iter().map(|item| typed(item, is_float)).collect())
            }
            other => other.clone(),
        }
    }
    let is_float = |field: &Field| matches!(&field.kind[..], "Float" | "Array<Float>");
    let set = fields.iter().filter(|field| field.value != Value::Null);
    set.map(|field| (field.name.clone(), typed(&field.value, is_float(field)))).collect()
}

fn open<T: serde::de::DeserializeOwned>(path: &Path, import: &mut Import) -> Result<T> {
    let bytes = import.open(path)?;
    import.spend(bytes.len(), 4)?;
    xml::decode(&bytes).and_then(|text| json::parse(&text)).map_err(|error| error.in_file(path))
}

//! Follows a map's links to tilesets and templates, and flattens its groups.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Label;
use super::cells::{self, Block};
use super::layout::Layout;
use super::model::{self, Object, TileRef, Tileset};
use super::parse::{self, File};
use crate::import::{Import, linked, xml};
use crate::{Error, Result};

/// A map with all that it links to, or a lone tileset.
#[derive(Default)]
pub(crate) struct Document {
    /// `None` for a lone tileset.
    pub layout: Option<Layout>,
    pub label: Label,
    /// The chosen tile and object layers, bottom first.
    pub layers: Vec<Layer>,
    /// Each with the file that holds it.
    pub tilesets: Vec<(PathBuf, Tileset)>,
    /// From each tileset's first gid to its index.
    first_gids: BTreeMap<u32, usize>,
    external: BTreeMap<PathBuf, usize>,
    templates: BTreeMap<PathBuf, Object>,
}

pub(crate) struct Layer {
    /// With what it inherits from its groups, as is the offset.
    pub label: Label,
    /// Its name after those of its groups.
    pub path: String,
    pub offset: [f64; 2],
    pub blocks: Vec<Block>,
    pub objects: Vec<Object>,
}

impl Document {
    pub fn load(path: &Path, text: &str, import: &mut Import) -> Result<Self> {
        let mut document = Self::default();
        match parse::file(text)? {
            File::Tileset(tileset) => drop(document.add_tileset(path, tileset, import)?),
            File::Template(_) => {
                return Err(Error::unrecognized("a template, not a map or tileset"));
            }
            File::Map(map) => {
                document.layout = Some(Layout::new(&map)?);
                document.label = map.label;
                for tileset in map.tilesets {
                    let first_gid = tileset.firstgid;
                    let index = document.link_tileset(path, tileset, import)?;
                    document.first_gids.insert(first_gid, index);
                }
                let everything = import.options.layers.is_empty();
                document.add_layers(path, map.layers, None, everything, import)?;
            }
        }
        Ok(document)
    }

    pub fn tile(&self, gid: u32) -> Result<TileRef> {
        find_tile(&self.first_gids, gid)
    }

    fn link_tileset(
        &mut self,
        from: &Path,
        tileset: Tileset,
        import: &mut Import,
    ) -> Result<usize> {
        let Some(link) = &tileset.source else { return self.add_tileset(from, tileset, import) };
        let path = linked(from, link);
        if let Some(&index) = self.external.get(&path) {
            return Ok(index);
        }
        let index = match open(&path, import)? {
            File::Tileset(tileset) => self.add_tileset(&path, tileset, import),
            _ => Err(Error::new("not a tileset")),
        };
        let index = index.map_err(|error| error.in_file(&path))?;
        self.external.insert(path, index);
        Ok(index)
    }

    fn add_tileset(
        &mut self,
        path: &Path,
        mut tileset: Tileset,
        import: &mut Import,
    ) -> Result<usize> {
        tileset.tiles.sort_by_key(|tile| tile.id);
        tileset.tiles.dedup_by_key(|tile| tile.id);
        for object in tileset.tiles.iter_mut().flat_map(|tile| &mut tile.objectgroup.objects) {
            self.apply_template(path, object, false, import)?;
        }
        self.tilesets.push((path.into(), tileset));
        Ok(self.tilesets.len() - 1)
    }

    fn add_layers(
        &mut self,
        path: &Path,
        layers: Vec<model::Layer>,
        group: Option<&Layer>,
        is_group_chosen: bool,
        import: &mut Import,
    ) -> Result<()> {
        for mut written in layers {
            let mut layer = Layer {
                path: written.label.name.clone(),
                label: std::mem::take(&mut written.label),
                offset: [written.offsetx, written.offsety],
                blocks: Vec::new(),
                objects: std::mem::take(&mut written.objects),
            };
            if let Some(group) = group {
                import.spend(2, group.label.weight() + group.path.len())?;
                layer.label.inherit(&group.label);
                layer.path = format!("{}/{}", group.path, layer.path);
                layer.offset = [0, 1].map(|axis| layer.offset[axis] + group.offset[axis]);
            }
            let names = [&layer.label.name, &layer.path];
            if import.options.solid_layers.iter().any(|name| names.contains(&name)) {
                layer.label.properties.insert("collides".into(), crate::Value::Bool(true));
            }
            // Hidden layers count, since collision layers are often hidden.
            let is_chosen = import.names_layer(&layer.label.name, &layer.path) || is_group_chosen;
            if written.r#type == "group" {
                self.add_layers(path, written.layers, Some(&layer), is_chosen, import)?;
            } else if is_chosen && written.r#type != "imagelayer" {
                let place = |error: Error| error.at(format!("layer {:?}", layer.path));
                layer.blocks = cells::decode(&mut written, import).map_err(place)?;
                for object in &mut layer.objects {
                    self.resolve(path, object, import)
                        .map_err(|error| place(error.at(object.title())))?;
                }
                self.layers.push(layer);
            }
        }
        Ok(())
    }

    fn resolve(&mut self, path: &Path, object: &mut Object, import: &mut Import) -> Result<()> {
        object.tile = object.gid.filter(|&gid| gid != 0).map(|gid| self.tile(gid)).transpose()?;
        self.apply_template(path, object, true, import)?;
        if let Some(tile) = object.tile.and_then(|tile| self.tilesets[tile.tileset].1.tile(tile.id))
        {
            import.spend(1, tile.label.weight())?;
            object.label.inherit(&tile.label);
        }
        Ok(())
    }

    /// A tile's collision shape cannot be a tile, which also keeps links from going in circles.
    fn apply_template(
        &mut self,
        from: &Path,
        object: &mut Object,
        may_be_tile: bool,
        import: &mut Import,
    ) -> Result<()> {
        let Some(link) = &object.template else { return Ok(()) };
        let path = linked(from, link);
        if !self.templates.contains_key(&path) {
            let File::Template(mut template) = open(&path, import)? else {
                return Err(Error::new("not a template").in_file(&path));
            };
            if let (Some(gid), Some(tileset)) = (template.object.gid, template.tileset) {
                if !may_be_tile {
                    return Err(Error::new("a tile cannot be a collision shape").in_file(&path));
                }
                let first_gids = [(tileset.firstgid, self.link_tileset(&path, tileset, import)?)];
                template.object.tile = Some(find_tile(&first_gids.into(), gid)?);
            }
            self.templates.insert(path.clone(), template.object);
        }

        let base = &self.templates[&path];
        let points =
            [&base.polygon, &base.polyline].into_iter().flatten().map(Vec::len).sum::<usize>();
        import.spend(1, base.label.weight() + 16 * points)?;
        object.width = object.width.or(base.width);
        object.height = object.height.or(base.height);
        object.rotation = object.rotation.or(base.rotation);
        object.tile = object.tile.or(base.tile);
        if !(object.ellipse || object.capsule || object.point)
            && object.polygon.is_none()
            && object.polyline.is_none()
        {
            (object.ellipse, object.capsule, object.point) =
                (base.ellipse, base.capsule, base.point);
            (object.polygon, object.polyline) = (base.polygon.clone(), base.polyline.clone());
            object.text = object.text.or(base.text);
        }
        if object.label.name.is_empty() {
            object.label.name.clone_from(&base.label.name);
        }
        object.label.inherit(&base.label);
        Ok(())
    }
}

fn find_tile(first_gids: &BTreeMap<u32, usize>, gid: u32) -> Result<TileRef> {
    let bare = gid & (u32::MAX >> 4);
    let (first, &tileset) = (first_gids.range(..=bare).next_back())
        .ok_or_else(|| Error::new(format!("tile {bare} is in no tileset")))?;
    Ok(TileRef {
        tileset,
        id: bare - first,
        flags: [31, 30, 29, 28].map(|bit| gid >> bit & 1 != 0),
    })
}

fn open(path: &Path, import: &mut Import) -> Result<File> {
    let bytes = import.open(path)?;
    import.spend(bytes.len(), 4)?;
    xml::decode(&bytes).and_then(|text| parse::file(&text)).map_err(|error| error.in_file(path))
}

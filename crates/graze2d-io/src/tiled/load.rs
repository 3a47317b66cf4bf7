//! Loads a map into a [`Document`]: follows its links to tilesets and templates, flattens its
//! groups, and resolves inherited properties.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cells::{self, Block};
use super::layout::Layout;
use super::model::{self, Object, Tile, TileRef, Tileset};
use super::parse::{self, File};
use super::project::Project;
use crate::import::{Import, linked, xml};
use crate::level::effects::Effects;
use crate::level::solid;
use crate::{Error, Label, Result};

/// A map with all that it links to, or a lone tileset.
#[derive(Default)]
pub(crate) struct Document {
    /// `None` for a lone tileset.
    pub layout: Option<Layout>,
    pub label: Label,
    /// The chosen tile and object layers, bottom first.
    pub layers: Vec<Layer>,
    /// Each tileset, with the file that holds it.
    pub tilesets: Vec<(PathBuf, Tileset)>,
    /// From each tileset's first gid to its index.
    first_gids: BTreeMap<u32, usize>,
    external: BTreeMap<PathBuf, usize>,
    templates: BTreeMap<PathBuf, Object>,
    project: Project,
}

pub(crate) struct Layer {
    /// The label and the offset both include what the layer inherits from its groups.
    pub label: Label,
    /// The name after those of the layer's groups, as `group/name`.
    pub path: String,
    pub offset: [f64; 2],
    /// The parallax factor: 1 for a layer that scrolls with the map.
    parallax: [f64; 2],
    pub blocks: Vec<Block>,
    pub objects: Vec<Object>,
}

impl Document {
    pub fn load(path: &Path, text: &str, import: &mut Import) -> Result<Self> {
        let mut document = Self { project: Project::of(path), ..Self::default() };
        match parse::file(text)? {
            File::Tileset(tileset) => drop(document.add_tileset(path, tileset, import)?),
            File::Template(_) => {
                return Err(Error::unrecognized("a template, not a map or tileset"));
            }
            File::Map(map) => {
                let layout = Layout::new(&map)?;
                document.label = map.label.clone();
                document.project.apply_defaults(
                    &mut document.label,
                    "map",
                    &map.label.class,
                    import,
                )?;
                for tileset in map.tilesets {
                    let first_gid = tileset.firstgid;
                    let index = document.link_tileset(path, tileset, import)?;
                    document.first_gids.insert(first_gid, index);
                }
                let everything = import.options.layers.is_empty();
                document.add_layers(path, map.layers, None, everything, import)?;
                let blocks = document.layers.iter().flat_map(|layer| &layer.blocks);
                let cells = blocks.flat_map(Block::cells).map(|(cell, _)| cell);
                document.layout = Some(layout.extended_to(cells));
            }
        }
        // A tile's class comes last, after that of any object that shows it.
        for tile in document.tilesets.iter_mut().flat_map(|(_, tileset)| &mut tileset.tiles) {
            let class = tile.label.class.clone();
            document.project.apply_defaults(&mut tile.label, "tile", &class, import)?;
        }
        warn_of_bare_layers(&document, import);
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
        let mut tiles =
            BTreeMap::from_iter(tileset.tiles.drain(..).rev().map(|tile| (tile.id, tile)));
        for (id, properties) in std::mem::take(&mut tileset.tileproperties) {
            tiles.entry(id).or_insert(Tile { id, ..Tile::default() }).label.properties = properties;
        }
        for (id, mut tile) in tiles {
            let place = || format!("tileset {:?}: tile {id}", tileset.name);
            tile.label.effects = Effects::read(&tile.label.properties, place, import);
            for object in &mut tile.objectgroup.objects {
                let title = || format!("{}: {}", place(), object.title());
                object.label.effects = Effects::read(&object.label.properties, title, import);
                self.apply_template(path, object, false, import)?;
                let class = object.label.class.clone();
                self.project.apply_defaults(&mut object.label, "object", &class, import)?;
            }
            measure_image(path, &mut tile, import);
            tileset.tiles.push(tile);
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
            let mut layer = self.layer(&mut written, group, import)?;
            // Hidden layers count, since collision layers are often hidden.
            let is_chosen = import.names_layer(&layer.label.name, &layer.path) || is_group_chosen;
            if written.r#type == "group" {
                self.add_layers(path, written.layers, Some(&layer), is_chosen, import)?;
            } else if is_chosen && written.r#type != "imagelayer" {
                let place = |error: Error| error.at(format!("layer {:?}", layer.path));
                layer.blocks = cells::decode(&mut written, import).map_err(place)?;
                // A layer that scrolls at its own pace is not drawn where it lies.
                if layer.parallax.iter().any(|factor| (factor - 1.0).abs() > 1e-6) {
                    layer.label.effects.collides.get_or_insert(false);
                }
                for mut object in std::mem::take(&mut written.objects) {
                    self.resolve(path, &mut object, &layer, import).map_err(|error| {
                        error.at(object.title()).at(format!("layer {:?}", layer.path))
                    })?;
                    layer.objects.push(object);
                }
                self.layers.push(layer);
            }
        }
        Ok(())
    }

    /// A layer's label and place, with what its class and its group give it.
    fn layer(
        &mut self,
        written: &mut model::Layer,
        group: Option<&Layer>,
        import: &mut Import,
    ) -> Result<Layer> {
        let mut label = std::mem::take(&mut written.label);
        let (name, class) = (label.name.clone(), label.class.clone());
        let path = group.map_or(name.clone(), |group| format!("{}/{name}", group.path));
        if import.options.solid_layers.iter().any(|wanted| [&name, &path].contains(&wanted)) {
            label.effects.collides = Some(true);
        }
        if import.options.sensor_layers.iter().any(|wanted| [&name, &path].contains(&wanted)) {
            (label.effects.collides, label.effects.sensor) = (Some(true), Some(true));
        }
        let own = Effects::read(&label.properties, || format!("layer {path:?}"), import);
        label.effects = label.effects.or(own);
        self.project.apply_defaults(&mut label, "layer", &class, import)?;
        if solid::is_named_solid(&name) || solid::is_named_solid(&class) {
            label.effects.collides.get_or_insert(true);
        }

        let mut offset = [written.offsetx, written.offsety];
        let mut parallax =
            [written.parallaxx, written.parallaxy].map(|factor| factor.unwrap_or(1.0));
        if let Some(group) = group {
            import.spend(2, group.label.memory_size() + group.path.len())?;
            label.inherit(&group.label);
            offset = [0, 1].map(|axis| offset[axis] + group.offset[axis]);
            parallax = [0, 1].map(|axis| parallax[axis] * group.parallax[axis]);
        }
        Ok(Layer { label, path, offset, parallax, blocks: Vec::new(), objects: Vec::new() })
    }

    /// Fills in an object's tile and inherited properties. As in Tiled, its own properties come
    /// first, then its template's, its tile's and its class's.
    fn resolve(
        &mut self,
        path: &Path,
        object: &mut Object,
        layer: &Layer,
        import: &mut Import,
    ) -> Result<()> {
        let place = || format!("layer {:?}: {}", layer.path, object.title());
        object.label.effects = Effects::read(&object.label.properties, place, import);
        object.tile = object.gid.filter(|&gid| gid != 0).map(|gid| self.tile(gid)).transpose()?;
        self.apply_template(path, object, true, import)?;
        let label = &mut object.label;
        if layer.label.effects.collides == Some(false) {
            label.effects.collides.get_or_insert(false);
        }
        let tile = object.tile.and_then(|tile| self.tilesets[tile.tileset].1.tile(tile.id));
        if let Some(tile) = tile {
            import.spend(1, tile.label.memory_size())?;
            label.inherit(&tile.label);
        }
        self.project.apply_defaults(label, "object", &label.class.clone(), import)?;
        self.project.apply_defaults(
            label,
            "tile",
            tile.map_or("", |tile| &tile.label.class),
            import,
        )
    }

    /// Fills in what an object leaves to its template. `may_be_tile` is false for a tile's
    /// collision shape, which also keeps links from going in circles.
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
            let label = &mut template.object.label;
            let place = || path.display().to_string();
            label.effects = Effects::read(&label.properties, place, import);
            self.templates.insert(path.clone(), template.object);
        }

        let base = &self.templates[&path];
        let points =
            [&base.polygon, &base.polyline].into_iter().flatten().map(Vec::len).sum::<usize>();
        import.spend(1, base.label.memory_size() + 16 * points)?;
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

/// Warns of the tile layers that look meant to block, but have no collision shapes.
fn warn_of_bare_layers(document: &Document, import: &mut Import) {
    let is_bare = |layer: &Layer| {
        let mut cells = layer.blocks.iter().flat_map(|block| block.cells()).peekable();
        let says_something = |(_, gid)| {
            let tile = document.tile(gid).ok();
            let tile = tile.and_then(|tile| document.tilesets[tile.tileset].1.tile(tile.id));
            tile.is_some_and(|tile| tile.has_shapes())
        };
        layer.label.effects.collides.is_none()
            && cells.peek().is_some()
            && !cells.any(says_something)
    };
    let bare = Vec::from_iter(document.layers.iter().filter(|layer| is_bare(layer)));
    let has_shapes = |layer: &Layer| match layer.blocks.iter().any(|b| b.cells().next().is_some()) {
        true => !is_bare(layer) && layer.label.effects.collides != Some(false),
        false => layer.objects.iter().any(|object| !object.point && object.text.is_none()),
    };
    let is_all_bare = !document.layers.iter().any(has_shapes);
    let suspects = bare.iter().filter(|layer| is_all_bare || solid::is_perhaps_solid(&layer.path));
    let suspects = Vec::from_iter(suspects.map(|layer| format!("{:?}", layer.path)));
    if !suspects.is_empty() {
        import.warn(format!(
            "no collision shapes were found in {}; draw them on the tiles in Tiled, or make a layer \
             solid with the property `collides`, `--solid LAYER` or `with_solid_layers`",
            suspects.join(", ")
        ));
    }
}

/// Reads the size of a tile's own image from its file if the tileset does not state it, as Tiled
/// does.
fn measure_image(from: &Path, tile: &mut Tile, import: &mut Import) {
    let is_stated =
        [tile.imagewidth, tile.imageheight].iter().all(|side| side.is_some_and(|n| n > 0));
    let Some(link) = tile.image.as_ref().filter(|_| !is_stated) else { return };
    let size = import.open(&linked(from, link)).and_then(|bytes| {
        import.spend(bytes.len(), 1)?;
        imagesize::blob_size(&bytes).map_err(|cause| Error::new(cause).at(link))
    });
    [tile.imagewidth, tile.imageheight] = match size {
        Ok(size) => [size.width, size.height].map(|side| side.try_into().ok()),
        Err(error) => {
            import.warn(format!("{error}; tile {} is taken to be of its tileset's size", tile.id));
            [None; 2]
        }
    };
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

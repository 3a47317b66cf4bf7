//! Turns Tiled's objects and tiles into parts. Every transform is applied to the points before a
//! part is checked, so that rounding cannot spoil a valid part.

use graze2d::{Part, Shape};

use super::layout::{footprint, rotation, tile_projection};
use super::load::Document;
use super::model::{Object, Point, TileRef};
use crate::import::{Affine, Import};
use crate::level::effects::Effects;
use crate::level::figures::{rectangle, round, rounded};
use crate::level::repair;
use crate::{Error, Label, Result};

/// Collects the parts of one shape.
pub(crate) struct ShapeBuilder<'a> {
    document: &'a Document,
    layer: Option<&'a Label>,
    parts: Vec<Part>,
    /// For each part, the label of the object that it came from.
    pub labels: Vec<Option<&'a Label>>,
}

impl<'a> ShapeBuilder<'a> {
    pub fn new(document: &'a Document, layer: Option<&'a Label>) -> Self {
        Self { document, layer, parts: Vec::new(), labels: Vec::new() }
    }

    pub fn shape(&mut self) -> Result<Shape> {
        Shape::new(self.parts.drain(..)).map_err(Error::new)
    }

    /// Adds a map's object. `to` places points that are relative to the object's position.
    pub fn add_object(
        &mut self,
        object: &'a Object,
        to: &Affine,
        import: &mut Import,
    ) -> Result<()> {
        let layout = self.document.layout.as_ref().expect("only maps have object layers");
        match object.tile {
            Some(tile) => {
                let place =
                    layout.tile_in_object(&self.document.tilesets[tile.tileset].1, tile, object);
                self.add_tile(tile, Some(&object.label), &place.then(to), import)
            }
            None => {
                let place = format!(
                    "layer {:?}: {}",
                    self.layer.map_or("", |layer| &layer.name),
                    object.title()
                );
                self.add_figure(object, None, &layout.projection(), to, &place, import)
            }
        }
    }

    /// Adds the tile in a cell of the layer. `to` places the cell's top left corner.
    pub fn add_cell(&mut self, tile: TileRef, to: &Affine, import: &mut Import) -> Result<()> {
        let layout = self.document.layout.as_ref().expect("only maps have tile layers");
        let tileset = &self.document.tilesets[tile.tileset].1;
        let layer = effects(self.layer);
        let listed = tileset.tile(tile.id);
        let owner = listed.map(|tile| &tile.label);
        // A backdrop may reuse tiles that are walls or traps elsewhere.
        if layer.collides == Some(false) && layer.sensor != Some(true) {
            return Ok(());
        }
        let drawn = layout.tile_in_cell(tileset, tile).then(to);
        let is_whole = listed.is_none_or(|tile| tile.objectgroup.objects.is_empty())
            && effects(owner).or(layer).collides == Some(true);
        match layout.outline().filter(|_| is_whole) {
            // The cell's outline does not flip with its tile.
            Some(outline) => self.push(polygon(outline, to, import)?, None, owner, &drawn, import),
            None => self.add_tile(tile, None, &drawn, import),
        }
    }

    /// Adds a tile's collision shapes. `to` places the tile's pixels, and `instance` is the label
    /// of the object that shows it, if one does.
    pub fn add_tile(
        &mut self,
        TileRef { tileset, id, .. }: TileRef,
        instance: Option<&'a Label>,
        to: &Affine,
        import: &mut Import,
    ) -> Result<()> {
        let tileset = &self.document.tilesets[tileset].1;
        let tile = tileset.tile(id);
        let owner = instance.or(tile.map(|tile| &tile.label));
        let group = tile.map(|tile| &tile.objectgroup).filter(|group| !group.objects.is_empty());
        let Some(group) = group else {
            if effects(owner).or(effects(self.layer)).collides == Some(true) {
                let whole = match footprint(self.document.layout.as_ref(), tileset, id) {
                    Some(outline) => polygon(outline, to, import)?,
                    None => rectangle(tileset.tile_size(id).map(f64::from), to, "a tile", import)?,
                };
                self.push(whole, None, owner, to, import)?;
            }
            return Ok(());
        };
        let projection =
            tile_projection(tileset, id).then(&Affine::shift([group.offsetx, group.offsety]));
        for object in &group.objects {
            let place = format!("tileset {:?}: tile {id}: {}", tileset.name, object.title());
            let to = Affine::shift(projection.point([object.x, object.y])).then(to);
            self.add_figure(object, owner, &projection, &to, &place, import)?;
        }
        Ok(())
    }

    fn add_figure(
        &mut self,
        object: &'a Object,
        owner: Option<&'a Label>,
        projection: &Affine,
        to: &Affine,
        place: &str,
        import: &mut Import,
    ) -> Result<()> {
        let turned = rotation(object.rotation.unwrap_or(0.0)).then(to);
        let to = Affine { origin: [0.0; 2], ..*projection }.then(&turned);
        figure(object, &to, place, import)
            .and_then(|parts| self.push(parts, Some(&object.label), owner, &turned, import))
            .map_err(|error| error.at(place))
    }

    /// Names the parts and applies the properties that the library knows: the shape's own first,
    /// then its tile's, then its layer's.
    fn push(
        &mut self,
        parts: Vec<Part>,
        own: Option<&'a Label>,
        owner: Option<&'a Label>,
        to: &Affine,
        import: &mut Import,
    ) -> Result<()> {
        let near = effects(own).or(effects(owner));
        let all = near.or(effects(self.layer));
        // In a layer, what the tile or object is matters more than what its shape was called.
        let labels = if self.layer.is_some() { [owner, own] } else { [own, None] };
        let mut names = labels.into_iter().flatten().flat_map(|label| [&label.name, &label.class]);
        let name = names.find(|name| !name.is_empty());

        for mut part in parts {
            import.spend(1, 1024 + name.map_or(0, String::len))?;
            if let Some(name) = name {
                part = part.named(name);
            }
            // A direction on a tile or an object turns with it; one on a layer does not.
            part = near.apply(all.apply(part, &Affine::IDENTITY), to);
            // `collides = false` drops a solid part but keeps a sensor, which blocks nothing
            // anyway.
            if all.collides != Some(false) || part.is_sensor() {
                self.parts.push(part);
                self.labels.push(own);
            }
        }
        Ok(())
    }
}

fn effects(label: Option<&Label>) -> Effects {
    label.map(|label| label.effects).unwrap_or_default()
}

fn polygon(outline: Vec<[f64; 2]>, to: &Affine, import: &mut Import) -> Result<Vec<Part>> {
    let ring = outline.into_iter().map(|point| round(to.point(point)));
    repair::polygon(ring.collect(), "a cell", import)
}

fn figure(object: &Object, to: &Affine, place: &str, import: &mut Import) -> Result<Vec<Part>> {
    let size = object.size();
    let mut placed = |points: &[Point]| {
        import.spend(points.len(), 128)?;
        Ok(points.iter().map(|point| round(to.point([point.x, point.y]))).collect::<Vec<_>>())
    };
    Ok(match (object.polygon.as_deref(), object.polyline.as_deref()) {
        (Some([]), _) | (_, Some([])) => Vec::new(),
        (Some(points), _) => repair::polygon(placed(points)?, place, import)?,
        (_, Some(points)) => vec![Part::polyline(placed(points)?)],
        _ if object.text.is_some() => Vec::new(),
        // A point marks a place, such as where to spawn, and should block nothing.
        _ if object.point || size == [0.0; 2] => {
            vec![Part::circle(round(to.origin), 0.0).sensor(true)]
        }
        _ if size.contains(&0.0) => vec![Part::polyline([round(to.origin), round(to.point(size))])],
        _ if object.ellipse => rounded(size, size.map(|side| side / 2.0), to, place, import)?,
        _ if object.capsule => rounded(size, [size[0].min(size[1]) / 2.0; 2], to, place, import)?,
        _ => rectangle(size, to, place, import)?,
    })
}

//! Turns Tiled's objects and tiles into parts. Every transform is applied to the points before a
//! part is checked, so that rounding cannot spoil a valid part.

use std::f64::consts::PI;

use graze2d::{Part, Shape};

use super::effects::Effects;
use super::layout::{footprint, rotation, tile_projection};
use super::load::Document;
use super::model::{Object, Point, TileRef};
use super::{Label, repair};
use crate::import::{Affine, Import};
use crate::{Error, Result};

/// How far a polygon may be from the curve that it stands for, in pixels.
const TOLERANCE: f64 = 0.05;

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
        let Effects { collides, sensor, one_way, conveyor, layers, mask } =
            near.or(effects(self.layer));
        // A direction on a tile or an object turns with it; one on a layer does not.
        let turned = |way, is_near: bool| round(if is_near { to.vector(way) } else { way });
        let one_way = one_way.flatten().map(|way| turned(way, near.one_way.is_some()));
        let conveyor = conveyor.map(|speed| turned([speed, 0.0], near.conveyor.is_some()));

        // In a layer, what the tile or object is matters more than what its shape was called.
        let labels = if self.layer.is_some() { [owner, own] } else { [own, None] };
        let mut names = labels.into_iter().flatten().flat_map(|label| [&label.name, &label.class]);
        let name = names.find(|name| !name.is_empty());

        for mut part in parts {
            import.spend(1, 1024 + name.map_or(0, String::len))?;
            if let Some(name) = name {
                part = part.named(name);
            }
            if let Some(direction) = one_way {
                part = part.one_way(direction);
            }
            if let Some(by) = conveyor {
                part = part.conveyor(by);
            }
            if let Some(sensor) = sensor {
                part = part.sensor(sensor);
            }
            // `collides = false` drops a solid part but keeps a sensor, which blocks nothing
            // anyway.
            if collides != Some(false) || part.is_sensor() {
                let [layers, mask] = [layers, mask].map(|bits| bits.unwrap_or(u32::MAX));
                self.parts.push(part.with_layers(layers).with_mask(mask));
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

fn rectangle([w, h]: [f64; 2], to: &Affine, place: &str, import: &mut Import) -> Result<Vec<Part>> {
    let corners = [[0.0, 0.0], [w, 0.0], [w, h], [0.0, h]].map(|corner| round(to.point(corner)));
    let [a, b, c, _] = corners;
    let is_upright = (a[1] == b[1] && b[0] == c[0] || a[0] == b[0] && b[1] == c[1])
        && (a[0] != c[0] && a[1] != c[1]);
    if is_upright {
        return Ok(vec![Part::rect(
            [0, 1].map(|i| a[i].min(c[i])),
            [0, 1].map(|i| a[i].max(c[i])),
        )]);
    }
    repair::polygon(corners.into(), place, import)
}

/// An ellipse or a capsule: two half ellipses of `radii`, at the ends of a box of `size`.
fn rounded(
    size: [f64; 2],
    radii: [f64; 2],
    to: &Affine,
    place: &str,
    import: &mut Import,
) -> Result<Vec<Part>> {
    let ends = [radii, [size[0] - radii[0], size[1] - radii[1]]];
    let [u, v] = [to.vector([radii[0], 0.0]), to.vector([0.0, radii[1]])];
    let [across, down] = [u, v].map(|[x, y]| (x * x + y * y).sqrt());
    if (across - down).abs() < 1e-3 && (u[0] * v[0] + u[1] * v[1]).abs() < 1e-3 * across {
        let [a, b] = ends.map(|end| round(to.point(end)));
        let [radius, _] = round([across, 0.0]);
        return Ok(vec![if a == b {
            Part::circle(a, radius)
        } else {
            Part::capsule(a, b, radius)
        }]);
    }
    // A chord over an angle t strays r t² / 8 from its arc. An even count puts a vertex on each axis.
    let half_turn = PI / (8.0 * TOLERANCE / across.max(down)).sqrt();
    let steps = 2 * ((half_turn / 2.0).ceil() as u32).clamp(4, 256);
    import.spend(steps, 256)?;
    let start = if ends[0][1] == ends[1][1] { PI / 2.0 } else { PI };
    let mut ring = Vec::new();
    for (half, end) in [0.0, 1.0].into_iter().zip(ends) {
        // An ellipse's halves share their ends.
        ring.extend((0..steps + u32::from(ends[0] != ends[1])).map(|step| {
            let (sin, cos) = libm::sincos(start + PI * (half + f64::from(step) / f64::from(steps)));
            round(to.point([end[0] + radii[0] * cos, end[1] + radii[1] * sin]))
        }));
    }
    repair::polygon(ring, place, import)
}

/// Rounds to four decimals. Tiled saves six digits, so this loses nothing and keeps files readable.
pub(super) fn round(point: [f64; 2]) -> [f32; 2] {
    point.map(|value| ((value * 1e4).round() / 1e4) as f32)
}

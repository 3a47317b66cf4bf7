//! A body that is a terrain: as it is written, and made.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use graze2d::{Body, Brush, Part, Shape, Terrain, Vec2, World};
use graze2d_io::JsonPart;
use graze2d_io::{Art, ReadOptions};
use serde::Deserialize;

use super::body::{Files, JsonBody};
use super::{Result, at_key};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a terrain: an object with a size, or with an image")]
pub struct JsonTerrain {
    /// Scripts often write 256 as `256.0`.
    size: Option<[f64; 2]>,
    parts: Option<Vec<JsonPart>>,
    image: Option<PathBuf>,
    cell_size: Option<f32>,
    #[serde(default)]
    edits: Vec<JsonEdit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an edit: an object with carve or fill")]
struct JsonEdit {
    carve: Option<JsonBody>,
    fill: Option<JsonBody>,
}

impl JsonTerrain {
    /// `key` is the terrain's place in the question.
    pub fn resolve(self, key: &str, files: &mut Files) -> Result<Terrain> {
        let cell_size = self.cell_size.unwrap_or(1.0);
        let mut terrain = match (self.size, self.parts, self.image) {
            (Some(size), ..) if size.iter().any(|&side| f64::from(side as u32) != side) => {
                return Err(format!("{key}.size: expected whole numbers of pixels, not {size:?}"));
            }
            (Some(size), parts, None) => Shape::new(parts.into_iter().flatten().map(Part::from))
                .and_then(|shape| {
                    Terrain::from_shape(size.map(|side| side as u32), cell_size, &shape)
                })
                .map_err(at_key(key))?,
            (None, None, Some(image)) => {
                from_image(&files.locate(&image), cell_size).map_err(at_key(key))?
            }
            (None, _, None) => return Err(format!("{key}: a terrain needs `size` or `image`")),
            _ => {
                return Err(format!(
                    "{key}: a terrain has `size` and `parts`, or `image`, but not both"
                ));
            }
        };
        for (index, edit) in self.edits.into_iter().enumerate() {
            let (fills, body) = match (edit.carve, edit.fill) {
                (Some(body), None) => (false, body),
                (None, Some(body)) => (true, body),
                _ => {
                    return Err(format!(
                        "{key}.edits[{index}]: an edit has either `carve` or `fill`"
                    ));
                }
            };
            let key = format!("{key}.edits[{index}].{}", if fills { "fill" } else { "carve" });
            let body = body.resolve_alone(&key, files)?;
            let brush = Brush::swept(body.posed()?, body.motion);
            if fills { terrain.fill(brush) } else { terrain.carve(brush) }.map_err(at_key(&key))?;
        }
        Ok(terrain)
    }
}

fn from_image(path: &Path, cell_size: f32) -> Result<Terrain> {
    Files::metadata(path)?;
    let art = Art::open(path, &ReadOptions::new()).map_err(|error| error.to_string())?;
    let [sprite] = art.sprites() else {
        let count = art.sprites().len();
        return Err(format!(
            "{}: a terrain is one picture, and this has {count} frames",
            path.display()
        ));
    };
    let image = sprite.image().map_err(|error| error.to_string())?;
    let (size, pixels) = (image.size(), image.rgba().as_chunks::<4>().0);
    Terrain::from_alpha(size, cell_size, |x, y| pixels[(y * size[0] + x) as usize][3])
        .map_err(at_key(path.display()))
}

/// A terrain's surface as one polygon that is filled by the even-odd rule, for drawing.
pub fn silhouette(terrain: &Terrain) -> Option<Part> {
    let (mut world, mut edges) = (World::new(), Vec::new());
    let id = world.insert(Body::terrain(terrain.clone(), ())).ok()?;
    world.outline(id, 0.0, |_, from, to| edges.push((from, to))).ok()?;
    let key = |point: Vec2| point.to_array().map(f32::to_bits);
    let mut next: HashMap<_, _> = edges.iter().map(|&(from, to)| (key(from), to)).collect();
    let ring = |&(start, _): &(Vec2, Vec2)| {
        Vec::from_iter(std::iter::successors(next.remove(&key(start)), |&at| next.remove(&key(at))))
    };
    let mut rings = edges.iter().map(ring).filter(|ring| !ring.is_empty());
    let outline = Part::polygon(rings.next()?);
    Some(rings.fold(outline, Part::with_hole))
}

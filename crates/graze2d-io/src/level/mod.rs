//! A level from an editor, as bodies with labels, and what the readers of Tiled and LDtk share.

pub(crate) mod effects;
pub(crate) mod figures;
mod label;
pub(crate) mod piece;
pub(crate) mod repair;
pub(crate) mod solid;

use std::io;
use std::path::Path;

use graze2d::{BodyId, World};
pub use label::Label;
pub use piece::Piece;

use crate::import::{self, Import, xml};
use crate::{Error, ReadOptions, Result};

/// A Tiled map or an LDtk world, ready to go into a world. Units are its pixels, with y down.
///
/// Each object or entity is a [`Piece`], and so is each layer of tiles or IntGrid values, as a tile
/// map. On isometric and hexagonal maps each tile is a piece.
///
/// ```
/// use graze2d::{Filter, World};
/// use graze2d_io::{Label, Level, ReadOptions};
///
/// let map = r#"<map width="2" height="1" tilewidth="16" tileheight="16">
///   <tileset firstgid="1" name="cave" tilewidth="16" tileheight="16">
///     <tile id="0" type="spikes">
///       <objectgroup><object x="0" y="8" width="16" height="8"/></objectgroup>
///     </tile>
///   </tileset>
///   <layer name="ground" width="2" height="1"><data encoding="csv">0,1</data></layer>
/// </map>"#;
/// // From disk, this is `Level::open("cave.tmx", &ReadOptions::new())`.
/// let level = Level::read("cave.tmx", &ReadOptions::new(), |_| Ok(map.into()))?;
///
/// let mut world = World::new();
/// level.insert_into(&mut world, |index, _| Some(index))?;
///
/// let hit = world.view().ray([24.0, 0.0], [24.0, 16.0], Filter::ALL)?.unwrap();
/// let piece = &level.pieces()[*world.data(hit.body)?];
/// assert_eq!(piece.label(hit.cell).and_then(Label::class), Some("spikes"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(crate) origin: [f32; 2],
    pub(crate) size: [f32; 2],
    pub(crate) label: Label,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) warnings: Vec<String>,
}

impl Level {
    /// Reads a Tiled map or an LDtk project from disk, with the files that it links to.
    ///
    /// Of LDtk's levels it takes those of [`ReadOptions::with_levels`], and by default all that
    /// lie side by side in the first world.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::import(path, Import::new(options, &mut import::from_disk(path)).on_disk())
            .map_err(|error| error.in_file(path))
    }

    /// Reads from anywhere: `files` gives the bytes of `path`, and of each file that it links to.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        mut files: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let path = path.as_ref();
        Self::import(path, Import::new(options, &mut files)).map_err(|error| error.in_file(path))
    }

    fn import(path: &Path, mut import: Import) -> Result<Self> {
        let bytes = import.open(path)?;
        let text = xml::decode(&bytes)?;
        let mut level = match import::is_ldtk(path, &text) {
            #[cfg(feature = "ldtk")]
            true => crate::ldtk::level(path, &text, &mut import)?,
            #[cfg(feature = "tiled")]
            false => crate::tiled::pieces::level(path, &text, &mut import)?,
            #[allow(unreachable_patterns)]
            _ => return Err(Error::unrecognized("graze2d-io lacks the feature that reads this")),
        };
        let ReadOptions { layers, solid_layers, sensor_layers, .. } = import.options;
        let mut wanted = layers.iter().chain(solid_layers).chain(sensor_layers);
        if let Some(name) = wanted.find(|&name| !import.layers.contains(name)) {
            return Err(Error::new(format!("no layer {name:?}; there are {:?}", import.layers)));
        }
        let warnings = import.warnings.iter().map(|text| format!("{}: {text}", path.display()));
        level.warnings.extend(warnings);
        Ok(level)
    }

    /// Adds a body for each piece for which `data`, given its index, returns some. The ids are
    /// in the order of the [`pieces`](Self::pieces), with `None` for each that was skipped. On an
    /// error it adds no body.
    pub fn insert_into<T: Clone>(
        &self,
        world: &mut World<T>,
        mut data: impl FnMut(usize, &Piece) -> Option<T>,
    ) -> Result<Vec<Option<BodyId>>, graze2d::Error> {
        let mut ids = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            match data(index, piece).map(|data| world.insert(piece.body(data))).transpose() {
                Ok(id) => ids.push(id),
                Err(error) => {
                    ids.into_iter().flatten().try_for_each(|id| world.remove(id).map(drop))?;
                    return Err(error);
                }
            }
        }
        Ok(ids)
    }

    /// The pieces, bottom layer first.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The top left corner of the LDtk levels that were read; zero for a Tiled map.
    pub fn origin(&self) -> [f32; 2] {
        self.origin
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [f32; 2] {
        self.size
    }

    /// The map's own class and properties, or the name and fields of the first LDtk level.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// What was repaired, guessed or left out, each as `FILE: place: what`.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

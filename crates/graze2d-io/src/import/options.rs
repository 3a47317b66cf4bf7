//! The options that the art and Tiled readers share.

use std::path::PathBuf;

/// How to read art or a Tiled map.
///
/// ```
/// use graze2d_io::ReadOptions;
///
/// let feet_of_each_cell = ReadOptions::new().with_grid([32, 48]).with_pivot([16.0, 48.0]);
/// let only_the_walls = ReadOptions::new().with_layers(["walls", "doors"]);
/// let solid_ground = ReadOptions::new().with_solid_layers(["ground"]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ReadOptions {
    pub(crate) layers: Vec<String>,
    pub(crate) solid_layers: Vec<String>,
    pub(crate) project: Option<PathBuf>,
    pub(crate) all_tiles: bool,
    pub(crate) memory_limit: u64,
    pub(crate) grid: Option<[u32; 2]>,
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    pub(crate) pivot: Option<[f32; 2]>,
    pub(crate) slices: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            solid_layers: Vec::new(),
            project: None,
            all_tiles: false,
            memory_limit: 2 << 30,
            grid: None,
            margin: 0,
            spacing: 0,
            pivot: None,
            slices: true,
        }
    }
}

impl ReadOptions {
    /// Reads the whole file as its author left it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses only these Aseprite or Tiled layers, each given by name or as `group/name`.
    /// A group stands for what is in it.
    #[must_use]
    pub fn with_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Makes these layers of a Tiled map solid, as if each had the property `collides`. They are
    /// named as for [`with_layers`](Self::with_layers).
    ///
    /// A name that the map lacks is an error for a `Level`, and a warning for `Art`.
    #[must_use]
    pub fn with_solid_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { solid_layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Takes the defaults of Tiled's classes from this `.tiled-project` file. `open` finds the
    /// project by itself, but `read` cannot search folders.
    #[must_use]
    pub fn with_project(self, path: impl Into<PathBuf>) -> Self {
        Self { project: Some(path.into()), ..self }
    }

    /// Whether a Tiled tileset's tiles without shapes are left to be fitted even if others have
    /// shapes. By default they are then taken as scenery.
    #[must_use]
    pub fn with_all_tiles(self, all_tiles: bool) -> Self {
        Self { all_tiles, ..self }
    }

    /// Refuses a file whose contents would take more than about this many bytes: 2 GiB by default.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Cuts a plain image into cells of this width and height, row by row.
    #[must_use]
    pub fn with_grid(self, cell: impl Into<Option<[u32; 2]>>) -> Self {
        Self { grid: cell.into(), ..self }
    }

    /// Sets the pixels before a grid's first cell, and those between its cells.
    #[must_use]
    pub fn with_gaps(self, margin: u32, spacing: u32) -> Self {
        Self { margin, spacing, ..self }
    }

    /// Gives every frame this pivot, in pixels from its top left corner, in place of its own.
    #[must_use]
    pub fn with_pivot(self, pivot: impl Into<Option<[f32; 2]>>) -> Self {
        Self { pivot: pivot.into(), ..self }
    }

    /// Whether Aseprite's slices become parts and pivots, as they do by default.
    #[must_use]
    pub fn with_slices(self, slices: bool) -> Self {
        Self { slices, ..self }
    }
}

//! The options that the readers of art and levels share.

use std::path::PathBuf;

/// How to read art or a level.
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
    pub(crate) sensor_layers: Vec<String>,
    pub(crate) levels: Vec<String>,
    pub(crate) project: Option<PathBuf>,
    pub(crate) all_tiles: bool,
    pub(crate) memory_limit: u64,
    pub(crate) grid: Option<[u32; 2]>,
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    pub(crate) pivot: Option<[f32; 2]>,
    pub(crate) slices: bool,
    pub(crate) by_slices: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            solid_layers: Vec::new(),
            sensor_layers: Vec::new(),
            levels: Vec::new(),
            project: None,
            all_tiles: false,
            memory_limit: 2 << 30,
            grid: None,
            margin: 0,
            spacing: 0,
            pivot: None,
            slices: true,
            by_slices: false,
        }
    }
}

impl ReadOptions {
    /// Reads the whole file as its author left it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses only these Aseprite, Tiled or LDtk layers, each given by name or as `group/name`.
    /// A group stands for what is in it.
    #[must_use]
    pub fn with_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Makes these layers of a Tiled map solid, as if each had the property `collides`. They are
    /// named as for [`with_layers`](Self::with_layers).
    ///
    /// In LDtk a name may also be that of an IntGrid value (`wall`, `Ground/wall`, `Ground/2` or
    /// `2`), a group of values, a tile's tag, or an entity or its tag. Once any value or tag is
    /// named, no other is solid.
    ///
    /// A name that the map lacks is an error for a `Level`, and a warning for `Art`.
    #[must_use]
    pub fn with_solid_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { solid_layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Makes sensors of these, such as water and ladders. They are named as for
    /// [`with_solid_layers`](Self::with_solid_layers).
    #[must_use]
    pub fn with_sensor_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { sensor_layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Reads only these levels of an LDtk project, each given by its name, its `iid`, or as
    /// `world/name`. A world's name stands for its levels at depth 0.
    #[must_use]
    pub fn with_levels(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { levels: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Takes the defaults of Tiled's classes from this `.tiled-project` file. `open` finds the
    /// project by itself, but `read` cannot search folders.
    #[must_use]
    pub fn with_project(self, path: impl Into<PathBuf>) -> Self {
        Self { project: Some(path.into()), ..self }
    }

    /// Whether a Tiled tileset's tiles without shapes are left to be fitted even if others have
    /// shapes. By default they are then taken as scenery, as are the tiles of an LDtk project
    /// that has any collider.
    #[must_use]
    pub fn with_all_tiles(self, all_tiles: bool) -> Self {
        Self { all_tiles, ..self }
    }

    /// Refuses a file whose contents would take more than about this many bytes: 2 GiB by default.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Cuts a plain image or an Aseprite canvas into cells of this width and height, row by row.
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

    /// Whether an Aseprite canvas is cut into a frame for each slice. A slice within another is
    /// still a part.
    #[must_use]
    pub fn with_frames_by_slices(self, by_slices: bool) -> Self {
        Self { by_slices, ..self }
    }
}

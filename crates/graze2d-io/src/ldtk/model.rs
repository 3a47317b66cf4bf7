//! The keys of LDtk's JSON that bear on collisions. Those that some version lacks have defaults.

use serde::Deserialize;

use crate::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct File {
    pub defs: Definitions,
    /// These two are the one world of a project that has no `worlds`.
    #[serde(default)]
    pub levels: Vec<Level>,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct World {
    pub identifier: String,
    pub levels: Vec<Level>,
    pub world_layout: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LayerDefinition {
    pub uid: Option<u32>,
    pub identifier: String,
    pub int_grid_values: Vec<ValueDefinition>,
    pub int_grid_values_groups: Vec<ValueGroup>,
    pub parallax_factor_x: f64,
    pub parallax_factor_y: f64,
    /// Which point of a cell holds the same point of a tile of another size, from 0 to 1.
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ValueDefinition {
    /// Before 0.8, its place in the list from 1.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub group_uid: Option<u32>,
}

#[derive(Deserialize)]
pub(crate) struct ValueGroup {
    pub uid: u32,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct EntityDefinition {
    pub uid: Option<u32>,
    pub identifier: String,
    pub tags: Vec<String>,
    pub render_mode: String,
    pub width: f64,
    pub height: f64,
    pub pivot_x: f64,
    pub pivot_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tileset {
    pub uid: u32,
    pub identifier: String,
    /// `None` for LDtk's own icons.
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
    #[serde(default)]
    pub px_wid: u32,
    #[serde(default)]
    pub px_hei: u32,
    #[serde(default)]
    pub spacing: u32,
    #[serde(default)]
    pub padding: u32,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub custom_data: Vec<CustomData>,
}

impl Tileset {
    /// The columns and rows, counting a last one that the image cuts short, as LDtk does.
    pub fn grid(&self) -> [u32; 2] {
        let step = self.tile_grid_size.saturating_add(self.spacing).max(1);
        [self.px_wid, self.px_hei]
            .map(|side| side.saturating_sub(self.padding.saturating_mul(2)).div_ceil(step).max(1))
    }

    /// A tile's top left corner in the image.
    pub fn corner(&self, id: u32) -> [u32; 2] {
        let (step, [columns, _]) = (self.tile_grid_size.saturating_add(self.spacing), self.grid());
        [id % columns, id / columns].map(|at| at.saturating_mul(step).saturating_add(self.padding))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Level {
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    /// These two are -1 in a linear layout.
    #[serde(default)]
    pub world_x: f64,
    #[serde(default)]
    pub world_y: f64,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// `None` if the level is saved apart.
    pub layer_instances: Option<Vec<Layer>>,
    pub external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub cell: u32,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<u32>,
    pub layer_def_uid: Option<u32>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    /// Before 0.8, in place of `int_grid_csv`.
    pub int_grid: Option<Vec<OldCell>>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

impl Layer {
    /// The index and the IntGrid value of each cell that has one, in reading order.
    pub fn values(&self) -> impl Iterator<Item = (u64, u32)> {
        let old = self.int_grid.iter().flatten().filter(|_| self.int_grid_csv.is_empty());
        let old = old.map(|cell| (cell.coord_id.into(), cell.v.saturating_add(1).max(0) as u32));
        (0..).zip(self.int_grid_csv.iter().copied()).chain(old).filter(|&(_, value)| value > 0)
    }

    /// The tiles, bottom first. Several may share a cell.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.grid_tiles.iter().chain(&self.auto_layer_tiles)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OldCell {
    coord_id: u32,
    /// One less than the value.
    v: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Tile {
    pub px: [i32; 2],
    #[serde(rename = "t")]
    pub id: u32,
    /// Bit 0 flips x, and bit 1 flips y.
    #[serde(default, rename = "f")]
    pub flips: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entity {
    #[serde(rename = "__identifier")]
    pub class: String,
    #[serde(default)]
    pub iid: String,
    pub def_uid: Option<u32>,
    /// Where its pivot is.
    pub px: [f64; 2],
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f64; 2]>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(crate) struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(default, rename = "__type")]
    pub kind: String,
    #[serde(default, rename = "__value")]
    pub value: Value,
}

//! The flags that cut a file into frames. They are keys in the collider file too.

use graze2d_io::ReadOptions;
use serde::{Deserialize, Serialize};

use super::flags::is_default;

/// How a file is cut into frames.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Cut a plain image or an Aseprite canvas into cells of this many pixels
    #[arg(long, value_name = "WxH", value_parser = cell)]
    #[serde(skip_serializing_if = "is_default")]
    pub grid: Option<[u32; 2]>,

    /// The pixels before the grid's first cell
    #[arg(long, value_name = "N", requires = "grid")]
    #[serde(skip_serializing_if = "is_default")]
    pub margin: Option<u32>,

    /// The pixels between the grid's cells
    #[arg(long, value_name = "N", requires = "grid")]
    #[serde(skip_serializing_if = "is_default")]
    pub spacing: Option<u32>,

    /// The pivot, in pixels from a frame's top left [default: the sheet's own, else the centre]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "is_default")]
    pivot: Option<[f64; 2]>,

    /// Use only this Aseprite, Tiled or LDtk layer or group; may be repeated
    #[arg(long = "layer", value_name = "NAME")]
    #[serde(skip_serializing_if = "is_default")]
    layers: Vec<String>,

    /// Make this solid: a Tiled or LDtk layer, or an LDtk value, tag or entity; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(skip_serializing_if = "is_default")]
    solid: Vec<String>,

    /// Make this a sensor, named as for --solid; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(skip_serializing_if = "is_default")]
    sensor: Vec<String>,

    /// Use only this LDtk level or world; may be repeated
    #[arg(long = "level", value_name = "NAME")]
    #[serde(skip_serializing_if = "is_default")]
    levels: Vec<String>,

    /// Fit a Tiled or LDtk tileset's tiles that have no shapes, even if there are other colliders
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub all_tiles: bool,

    /// Ignore Aseprite's slices, which otherwise become named parts and pivots
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    no_slices: bool,

    /// Cut an Aseprite canvas into a frame for each slice
    #[arg(long, conflicts_with = "grid")]
    #[serde(skip_serializing_if = "is_default")]
    by_slices: bool,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions::new()
            .with_grid(self.grid)
            .with_gaps(self.margin.unwrap_or(0), self.spacing.unwrap_or(0))
            .with_pivot(self.pivot.map(|pivot| pivot.map(|value| value as f32)))
            .with_layers(&self.layers)
            .with_solid_layers(&self.solid)
            .with_sensor_layers(&self.sensor)
            .with_levels(&self.levels)
            .with_frames_by_slices(self.by_slices)
            .with_all_tiles(self.all_tiles)
            .with_slices(!self.no_slices)
    }

    pub fn named_layers(&self) -> impl Iterator<Item = &String> {
        self.layers.iter().chain(&self.solid).chain(&self.sensor)
    }

    /// Takes the flags that are given in `newer`.
    pub fn override_with(&mut self, newer: &Self) {
        fn take<T: Clone + Default + PartialEq>(own: &mut T, newer: &T) {
            if !is_default(newer) {
                own.clone_from(newer);
            }
        }
        take(&mut self.grid, &newer.grid);
        take(&mut self.margin, &newer.margin);
        take(&mut self.spacing, &newer.spacing);
        take(&mut self.pivot, &newer.pivot);
        take(&mut self.layers, &newer.layers);
        take(&mut self.solid, &newer.solid);
        take(&mut self.sensor, &newer.sensor);
        take(&mut self.levels, &newer.levels);
        take(&mut self.by_slices, &newer.by_slices);
        take(&mut self.all_tiles, &newer.all_tiles);
        take(&mut self.no_slices, &newer.no_slices);
    }
}

fn cell(text: &str) -> Result<[u32; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match [width, height].map(|side| side.trim().parse()) {
        [Ok(width @ 1..), Ok(height @ 1..)] => Ok([width, height]),
        _ => Err("expected a width and a height above 0, such as 32x32"),
    }
}

fn point(text: &str) -> Result<[f64; 2], &'static str> {
    let limit = f64::from(graze2d::limits::COORDINATE);
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.abs() <= limit);
    let point = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    point.ok_or("expected two numbers, such as 16,30.5")
}

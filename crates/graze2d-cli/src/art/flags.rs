//! Settings that are both flags and keys in the collider file, under the same names.

use graze2d_fit::{Background, Bound, Mode, Settings, Symmetry};
use graze2d_io::ReadOptions;
use serde::{Deserialize, Serialize};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How a frame is fitted.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Fitting")]
pub struct Fitting {
    /// The polygon with the fewest vertices that reaches this match [default: 0.95]
    #[arg(long, value_name = "0..1", group = "mode")]
    #[serde(skip_serializing_if = "is_default")]
    r#match: Option<f64>,

    /// The outline of the solid pixels themselves, holes and islands included
    #[arg(long, group = "mode")]
    #[serde(skip_serializing_if = "is_default")]
    exact: bool,

    /// The best polygons with at most N vertices a frame, all rings counted
    #[arg(long, value_name = "N", group = "mode")]
    #[serde(skip_serializing_if = "is_default")]
    vertices: Option<u32>,

    /// The best compound of at most K circles
    #[arg(long, value_name = "K", group = "mode")]
    #[serde(skip_serializing_if = "is_default")]
    circles: Option<u32>,

    /// The convex hull
    #[arg(long, group = "mode")]
    #[serde(skip_serializing_if = "is_default")]
    hull: bool,

    /// Contain every solid pixel
    #[arg(long, conflicts_with = "inside")]
    #[serde(skip_serializing_if = "is_default")]
    cover: bool,

    /// Stay within the solid pixels: a forgiving hitbox
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    inside: bool,

    /// Whether a mirror-symmetric sprite gets a symmetric collider [default: auto]
    #[arg(long, value_name = "auto|off", hide_possible_values = true)]
    symmetry: Option<Mirror>,

    /// A pixel is solid from this alpha up [default: 128]
    #[arg(long, value_name = "1..255")]
    alpha: Option<u8>,

    /// The colour to treat as clear: '#ff00ff', magenta, 255,0,255, or auto for the border's
    #[arg(long, value_name = "COLOUR|auto", value_parser = colour)]
    #[serde(skip_serializing_if = "is_default")]
    background: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mirror {
    Auto,
    Off,
}

impl Fitting {
    fn modes(&self) -> Vec<Mode> {
        let modes = [
            self.r#match.map(|target| Mode::Match(target as f32)),
            self.exact.then_some(Mode::Exact),
            self.vertices.map(Mode::Vertices),
            self.circles.map(Mode::Circles),
            self.hull.then_some(Mode::Hull),
        ];
        modes.into_iter().flatten().collect()
    }

    /// With the defaults spelled out, so that a file means the same if they ever change.
    pub fn complete(&self) -> Self {
        Self {
            r#match: self.r#match.or(self.modes().is_empty().then_some(0.95)),
            symmetry: self.symmetry.or(Some(Mirror::Auto)),
            alpha: self.alpha.or(Some(128)),
            ..self.clone()
        }
    }

    /// These settings, with the ones given in `newer` in their place.
    pub fn overridden(&self, newer: &Self) -> Self {
        let mode = if newer.modes().is_empty() { self } else { newer };
        let bound = if newer.cover || newer.inside { newer } else { self };
        Self {
            cover: bound.cover,
            inside: bound.inside,
            symmetry: newer.symmetry.or(self.symmetry),
            alpha: newer.alpha.or(self.alpha),
            background: newer.background.clone().or(self.background.clone()),
            ..*mode
        }
    }

    pub fn settings(&self) -> Result<Settings, String> {
        let all = self.complete();
        let [mode] = all.modes()[..] else {
            return Err("give only one of match, exact, vertices, circles and hull".into());
        };
        let bound = match (all.cover, all.inside) {
            (true, true) => return Err("give only one of cover and inside".into()),
            (true, _) => Bound::Cover,
            (_, true) => Bound::Inside,
            _ => Bound::Free,
        };
        let symmetry =
            if all.symmetry == Some(Mirror::Off) { Symmetry::Off } else { Symmetry::Auto };
        let settings = Settings::new(mode)
            .with_bound(bound)
            .with_symmetry(symmetry)
            .with_alpha(all.alpha.unwrap_or_default())
            .with_background(all.background.as_deref().map_or(Ok(Background::None), background)?);
        settings.check().map_err(|cause| cause.to_string())?;
        Ok(settings)
    }
}

fn background(text: &str) -> Result<Background, String> {
    let text = text.trim().to_lowercase();
    let css = match text.as_str() {
        "auto" => return Ok(Background::Auto),
        triple if triple.contains(',') && !triple.contains('(') => format!("rgb({triple})"),
        other => other.trim_start_matches("0x").into(),
    };
    let colour = csscolorparser::parse(&css).map_err(|_| {
        format!("{text:?} is not a colour such as '#ff00ff', magenta or 255,0,255, nor auto")
    })?;
    let [red, green, blue, _] = colour.to_rgba8();
    Ok(Background::Color([red, green, blue]))
}

/// One spelling for each colour.
fn colour(text: &str) -> Result<String, String> {
    Ok(match background(text)? {
        Background::Color([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => "auto".into(),
    })
}

/// How a file is cut into frames.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Cut a plain strip or sheet into cells of this many pixels
    #[arg(long, value_name = "WxH", value_parser = cell)]
    #[serde(skip_serializing_if = "is_default")]
    pub grid: Option<[u32; 2]>,

    /// The pixels before the grid's first cell
    #[arg(long, value_name = "N", requires = "grid")]
    #[serde(skip_serializing_if = "is_default")]
    margin: Option<u32>,

    /// The pixels between the grid's cells
    #[arg(long, value_name = "N", requires = "grid")]
    #[serde(skip_serializing_if = "is_default")]
    spacing: Option<u32>,

    /// The pivot, in pixels from a frame's top left [default: the sheet's own, else the centre]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "is_default")]
    pivot: Option<[f64; 2]>,

    /// Use only this Aseprite or Tiled layer or group; may be repeated
    #[arg(long = "layer", value_name = "NAME")]
    #[serde(skip_serializing_if = "is_default")]
    pub layers: Vec<String>,

    /// Ignore Aseprite's slices, which otherwise become named parts and pivots
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    no_slices: bool,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions::new()
            .with_grid(self.grid)
            .with_gaps(self.margin.unwrap_or(0), self.spacing.unwrap_or(0))
            .with_pivot(self.pivot.map(|pivot| pivot.map(|value| value as f32)))
            .with_layers(&self.layers)
            .with_slices(!self.no_slices)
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

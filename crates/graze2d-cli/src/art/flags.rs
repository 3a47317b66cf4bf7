//! The flags that say how a frame is fitted. They are keys in the collider file too.

use graze2d_fit::{Background, Bound, Mode, Settings, Symmetry};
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

    /// The best compound of at most K capsules, for limbs and long ships
    #[arg(long, value_name = "K", group = "mode")]
    #[serde(skip_serializing_if = "is_default")]
    capsules: Option<u32>,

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

    /// A pixel is solid from this alpha up [default: auto, half of the frame's highest]
    #[arg(long, value_name = "1..255|auto", value_parser = alpha)]
    #[serde(skip_serializing_if = "is_default")]
    alpha: Option<Alpha>,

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Alpha {
    Auto,
    #[serde(untagged)]
    From(u8),
}

impl Fitting {
    fn modes(&self) -> Vec<Mode> {
        let modes = [
            self.r#match.map(|target| Mode::Match(target as f32)),
            self.exact.then_some(Mode::Exact),
            self.vertices.map(Mode::Vertices),
            self.circles.map(Mode::Circles),
            self.capsules.map(Mode::Capsules),
            self.hull.then_some(Mode::Hull),
        ];
        modes.into_iter().flatten().collect()
    }

    /// As a file records them: with the mode and the symmetry spelled out, and no automatic alpha.
    pub fn complete(&self) -> Self {
        Self {
            r#match: self.r#match.or(self.modes().is_empty().then_some(0.95)),
            symmetry: self.symmetry.or(Some(Mirror::Auto)),
            alpha: self.alpha.filter(|&alpha| alpha != Alpha::Auto),
            ..self.clone()
        }
    }

    /// For a new frame that is fitted like this one. Every file of release 0.1.0 spells out an
    /// alpha of 128, which is no choice of its user's.
    pub fn inherited(&self) -> Self {
        Self { alpha: self.alpha.filter(|&alpha| alpha != Alpha::From(128)), ..self.clone() }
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
            return Err(
                "give only one of match, exact, vertices, circles, capsules and hull".into()
            );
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
            .with_background(all.background.as_deref().map_or(Ok(Background::None), background)?);
        let settings = match all.alpha {
            Some(Alpha::From(alpha)) => settings.with_alpha(alpha),
            _ => settings,
        };
        settings.check().map_err(|cause| cause.to_string())?;
        Ok(settings)
    }
}

fn alpha(text: &str) -> Result<Alpha, &'static str> {
    match text {
        "auto" => Ok(Alpha::Auto),
        _ => text.parse().map(Alpha::From).or(Err("expected a number from 1 to 255, or auto")),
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

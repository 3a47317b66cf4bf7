//! A quick look at a sprite, which tells whether it has changed and whether its fit will surprise.

use std::collections::BTreeMap;

use graze2d::Shape;
use graze2d_fit::{Background, Mask, Settings};
use graze2d_io::{Frame, Image};

use crate::art::digest::{self, Digest};
use crate::art::flags::Fitting;
use crate::art::library::Item;
use crate::report::{self, count, some_of};

/// Fainter pixels than this are not counted as visible: they are dust, or the far edge of a glow.
const VISIBLE_ALPHA: u8 = 16;

#[derive(Clone)]
pub struct Survey {
    /// All that the size, the pivot and the parts are made from.
    pub art: Digest,
    /// All that the fitted parts are made from.
    pub pixels: Digest,
    oddity: Option<Oddity>,
}

/// Why a fit is unlikely to be what was meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Oddity {
    Blank,
    Faint { highest: u8, needed: u8 },
    MostlyFaint { needed: u8, better: u8 },
    AllBackground,
    Opaque { has_key: bool },
    AllSolid { lowest: u8 },
}

impl Survey {
    /// Whether it is all solid or all clear, as many sprites are.
    pub fn is_plain(&self) -> bool {
        !matches!(self.oddity, None | Some(Oddity::MostlyFaint { .. }))
    }
}

/// The digest of a sprite's picture, if it has one worth painting.
pub fn colours(item: &Item) -> Result<Option<Digest>, String> {
    let sprite = item.sprite();
    let image = match sprite.is_drawn() {
        // Drawn shapes need no image, and a map's layer is known well enough by its name.
        true => sprite.drawn().place().and_then(|_| sprite.image().ok()),
        false if sprite.drawn().size().contains(&0) => None,
        false => Some(sprite.image().map_err(|error| error.to_string())?),
    };
    Ok(image.as_ref().and_then(digest::colours))
}

/// Also gives the solid pixels, if there are any to fit.
pub fn survey(item: &Item, fitting: &Fitting) -> Result<(Survey, Option<Mask>), String> {
    let (sprite, drawn) = (item.sprite(), item.sprite().drawn());
    if sprite.is_drawn() || drawn.size().contains(&0) {
        let oddity = (!sprite.is_drawn()).then_some(Oddity::Blank);
        return Ok((
            Survey { art: digest::art(drawn, None), pixels: digest::json(&()), oddity },
            None,
        ));
    }
    let settings = fitting.settings()?;
    let (image, mask) = item.pixels(&settings)?;
    let art = digest::art(drawn, Some((&mask, fitting)));
    let pixels = match drawn.shape().parts() {
        [] => art,
        _ => {
            let bare = Frame::new("", drawn.size(), drawn.pivot(), Shape::default());
            digest::art(&bare, Some((&mask, fitting)))
        }
    };
    Ok((Survey { art, pixels, oddity: oddity(&image, &mask, &settings) }, Some(mask)))
}

fn oddity(image: &Image, mask: &Mask, settings: &Settings) -> Option<Oddity> {
    let mut counts = [0_u64; 256];
    for run in image.rgba().as_chunks::<4>().0.chunk_by(|a, b| a[3] == b[3]) {
        counts[usize::from(run[0][3])] += run.len() as u64;
    }
    let count = |alpha: u8| counts[usize::from(alpha)];
    let mut alphas = (0..=255).filter(|&alpha| count(alpha) > 0);
    let (solid, needed) = (mask.solid_count(), mask.alpha());
    if solid == 0 {
        return Some(match alphas.next_back()? {
            0 => Oddity::Blank,
            highest if highest < needed => Oddity::Faint { highest, needed },
            _ => Oddity::AllBackground,
        });
    }
    if solid == counts.iter().sum::<u64>() {
        return Some(match alphas.next()? {
            255 => Oddity::Opaque { has_key: settings.background() != Background::None },
            lowest => Oddity::AllSolid { lowest },
        });
    }
    let faint: u64 = (VISIBLE_ALPHA..needed).map(count).sum();
    let median = (VISIBLE_ALPHA..needed).scan(0, |below, alpha| {
        *below += count(alpha);
        Some((alpha, *below))
    });
    let (median, _) = median.into_iter().find(|&(_, below)| 2 * below > faint)?;
    // A threshold that the user chose is no surprise.
    let is_chosen = settings.alpha().is_some_and(|alpha| alpha != 128);
    (faint > solid && !is_chosen)
        .then_some(Oddity::MostlyFaint { needed, better: median.div_ceil(2) })
}

/// Warns once for all of a file's frames that are odd in the same way.
pub fn warn<'a>(surveys: impl Iterator<Item = (&'a Item, &'a Survey)>) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (item, survey) in surveys {
        if let Some(oddity) = survey.oddity {
            groups.entry((item.sprite().file(), oddity)).or_default().push(item);
        }
    }
    for ((file, oddity), items) in groups {
        let names: Vec<_> = items.iter().map(|item| item.name()).collect();
        let place = match items[..] {
            [item] => item.title(),
            _ => {
                format!("{}: {} ({})", file.display(), count(names.len(), "frame"), some_of(&names))
            }
        };
        let advice = match oddity {
            Oddity::Blank => "nothing is solid at any --alpha, so there are no parts".into(),
            Oddity::Faint { highest, needed } => format!(
                "nothing is solid, so there are no parts: alpha reaches only {highest} of the \
                 {needed} needed; try --alpha {}",
                highest.div_ceil(2)
            ),
            Oddity::MostlyFaint { needed, better } => format!(
                "most of what is visible is under alpha {needed}, and is left out; if that is \
                 the body and not a glow, use --alpha {better}"
            ),
            Oddity::AllBackground => {
                "nothing is solid, so there are no parts: it is all the --background colour".into()
            }
            Oddity::Opaque { has_key: false } => "no transparency, so the whole rectangle is \
                 solid; use --background auto or --background COLOUR"
                .into(),
            Oddity::Opaque { has_key: true } => {
                "no pixel has the --background colour, so the whole rectangle is solid".into()
            }
            Oddity::AllSolid { lowest } => format!(
                "the whole rectangle is solid; use an --alpha above {lowest}, or --background"
            ),
        };
        report::warning(format_args!("{place}: {advice}"));
    }
}

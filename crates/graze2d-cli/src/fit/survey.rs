//! A first, quick look at each sprite: it finds broken images before any fitting starts.

use std::collections::BTreeMap;

use graze2d_fit::Background;

use super::plan::Job;
use super::stamp::{self, Digest};
use crate::art::library::Item;
use crate::report::{self, count, some_of};

pub struct Survey {
    pub art: Digest,
    oddity: Option<Oddity>,
}

/// Why a fit is unlikely to be what was meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Oddity {
    Blank,
    Faint { highest: u8, needed: u8 },
    AllBackground,
    Opaque { has_key: bool },
    AllSolid { lowest: u8 },
}

pub fn survey(job: &Job, item: &Item) -> Result<Survey, String> {
    let sprite = item.sprite();
    if sprite.is_drawn() || sprite.drawn().size().contains(&0) {
        let oddity = (!sprite.is_drawn()).then_some(Oddity::Blank);
        return Ok(Survey { art: stamp::art(sprite.drawn(), None), oddity });
    }
    let (image, mask) = item.pixels(&job.settings)?;
    let alphas = || image.rgba().iter().skip(3).step_by(4).copied();
    let needed = job.settings.alpha();
    let oddity = match mask.solid_count() {
        0 => Some(match alphas().max().unwrap_or(0) {
            0 => Oddity::Blank,
            highest if highest < needed => Oddity::Faint { highest, needed },
            _ => Oddity::AllBackground,
        }),
        solid if solid == image.rgba().len() as u64 / 4 => {
            Some(match alphas().min().unwrap_or(0) {
                255 => Oddity::Opaque { has_key: job.settings.background() != Background::None },
                lowest => Oddity::AllSolid { lowest },
            })
        }
        _ => None,
    };
    Ok(Survey { art: stamp::art(sprite.drawn(), Some((&mask, &job.fitting))), oddity })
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

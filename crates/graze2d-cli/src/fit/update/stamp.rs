//! A frame's stamp: digests of what was generated, which tell a change in the art from a hand edit.

use graze2d::Part;
use graze2d_io::{Frame, Properties, Value};
use serde::{Deserialize, Serialize};

use super::fields::{self, Base};
use super::parts;
use crate::art::digest::{self, Digest};
use crate::art::flags::{Fitting, is_default};
use crate::art::record::{Record, Source};
use crate::fit::survey::Survey;

pub const MATCH: &str = "match";
const PROPERTY: &str = "property ";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// All that the size, the pivot and the parts were made from.
    pub art: Digest,
    /// All that the fitted parts were made from.
    pub pixels: Digest,
    pub name: Digest,
    /// The settings that the frame was first given.
    pub fit: Digest,
    pub size: Digest,
    pub pivot: Digest,
    /// The outline of each fitted part.
    #[serde(skip_serializing_if = "is_default")]
    pub fitted: Vec<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    pub drawn: Vec<Base>,
    /// As by [`data`].
    #[serde(skip_serializing_if = "is_default")]
    pub data: Base,
}

impl Record for Stamp {
    const KEY: &str = "stamp";
}

/// A frame's duration, class and properties, as one set of fields.
pub fn data(frame: &Frame) -> Properties {
    let properties = frame.properties().iter();
    let properties = properties.map(|(key, value)| (format!("{PROPERTY}{key}"), value.clone()));
    let duration = frame.duration().map(|time| ("duration".into(), Value::Int(time.into())));
    let class = frame.class().map(|class| ("class".into(), Value::String(class.into())));
    properties.chain(duration).chain(class).collect()
}

pub fn with_data(frame: Frame, data: &Properties) -> Frame {
    let properties = data
        .iter()
        .filter_map(|(key, value)| Some((key.strip_prefix(PROPERTY)?.into(), value.clone())));
    frame
        .with_duration(data.get("duration").and_then(Value::as_i64).map(|time| time as u32))
        .with_class(data.get("class").and_then(Value::as_str).unwrap_or_default())
        .with_properties(properties.collect())
}

/// The name that a frame or an animation was given, where no stamp tells: its name in the art,
/// perhaps after a folder or before a number.
pub fn likely_name(name: &str, source: &Source) -> Digest {
    let unnumbered = name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
    let unnumbered = unnumbered.filter(|(_, number)| number.parse::<u32>().is_ok());
    let is_as_given = name == source.name
        || name.ends_with(&format!("/{}", source.name))
        || unnumbered.is_some_and(|(name, _)| name == source.name)
        || source.file.ends_with(name) && name.contains('.');
    digest::json(&if is_as_given { name } else { &source.name })
}

/// Whether a frame was fitted to pixels, and not only drawn.
pub fn is_fitted(frame: &Frame) -> bool {
    frame.extras().contains_key(MATCH)
}

/// The digests of a stamp as release 0.1.0 wrote it.
pub fn released<const N: usize>(extras: &Properties) -> Option<[Digest; N]> {
    let digests = extras.get(Stamp::KEY)?.as_str()?.split('-');
    let digests = digests.map(|hex| Digest::try_from(hex.to_owned()).ok());
    digests.collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl Stamp {
    /// `None` for a frame that has no stamp. `art` helps to read one from release 0.1.0.
    pub fn of(frame: &Frame, art: Option<(&Frame, &Survey)>) -> Option<Self> {
        match released(frame.extras()) {
            Some(digests) => Some(Self::upgraded(frame, digests, art)),
            None => Self::load(frame.extras()).ok()?,
        }
    }

    /// Whether any fitted outline was edited or deleted.
    pub fn is_reshaped(&self, frame: &Frame) -> bool {
        let found = parts::trace(&self.fitted, &self.drawn, frame.shape().parts());
        (0..self.fitted.len()).any(|part| found.partner(part).is_none())
    }

    pub fn is_edited(&self, frame: &Frame) -> bool {
        let fitted = self.fitted.iter().map(|&outline| [(parts::OUTLINE.into(), outline)].into());
        let stamped = fitted.chain(self.drawn.iter().cloned());
        let records = [Source::KEY, Fitting::KEY, Self::KEY, MATCH];
        let unplaced = frame.clone().with_place(None);
        unplaced.extras().keys().any(|key| !records.contains(&key.as_str()))
            || digest::json(&frame.name()) != self.name
            || digest::json(&frame.extras().get(Fitting::KEY)) != self.fit
            || [digest::json(&frame.size()), digest::json(&frame.pivot())]
                != [self.size, self.pivot]
            || fields::base(&data(frame)) != self.data
            || !frame.shape().parts().iter().map(parts::base).eq(stamped)
    }

    /// Release 0.1.0 stamped a frame with four digests. Each field's own is recovered by finding
    /// values that give those; a field for which none are found counts as edited.
    fn upgraded(
        frame: &Frame,
        [art_then, geometry, duration, own_data]: [Digest; 4],
        art: Option<(&Frame, &Survey)>,
    ) -> Self {
        let blank = Frame::new("", [0; 2], [0.0; 2], Default::default());
        let guesses = [Some(frame), art.map(|art| art.0), Some(&blank)].into_iter().flatten();
        let timed = guesses.clone().find(|guess| digest::json(&guess.duration()) == duration);
        let classed = guesses
            .clone()
            .find(|guess| digest::json(&(guess.class(), guess.properties())) == own_data);
        let then = classed.unwrap_or(&blank).clone().with_duration(timed.and_then(Frame::duration));

        let unchanged = art.filter(|(_, survey)| survey.art == art_then);
        let source = Source::load(frame.extras()).ok().flatten();
        let stamp = |outer: &Frame, fitted: Vec<Digest>, drawn: &[Part]| Self {
            art: art_then,
            pixels: unchanged.map(|(_, survey)| survey.pixels).unwrap_or_default(),
            name: source.as_ref().map(|from| likely_name(frame.name(), from)).unwrap_or_default(),
            fit: digest::json(&frame.extras().get(Fitting::KEY)),
            size: digest::json(&outer.size()),
            pivot: digest::json(&outer.pivot()),
            fitted,
            drawn: drawn.iter().map(parts::base).collect(),
            data: fields::base(&data(&then)),
        };

        // Fitted parts had no traits and came first. The user may have added a few at the end.
        let (parts, is_fitted) = (frame.shape().parts(), is_fitted(frame));
        let plain = parts.iter().take_while(|part| is_fitted && part.name().is_none()).count();
        let bare = Vec::from_iter(parts.iter().map(parts::bare));
        let counts = (0..=parts.len()).rev().take(32).filter(|&count| is_fitted || count == 0);
        for count in [plain].into_iter().chain(counts) {
            let others = guesses.clone().skip(1).map(|guess| guess.shape().parts());
            for drawn in [&parts[count..]].into_iter().chain(others) {
                let all = [&bare[..count], drawn].concat();
                let gives = |outer: &&Frame| {
                    digest::geometry_of(outer.size(), outer.pivot(), &all) == geometry
                };
                if let Some(outer) = guesses.clone().find(gives) {
                    return stamp(outer, bare[..count].iter().map(parts::outline).collect(), drawn);
                }
            }
        }
        match unchanged {
            Some((art, _)) if !is_fitted => stamp(art, Vec::new(), art.shape().parts()),
            Some((art, _)) => stamp(art, vec![Digest::default()], art.shape().parts()),
            None => stamp(frame, vec![Digest::default()], &[]),
        }
    }
}

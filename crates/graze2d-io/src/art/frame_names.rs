//! Parses the frame names of an Aseprite sheet into a title, a layer, a tag and a frame number.

use std::collections::{BTreeMap, BTreeSet};

use super::slices::Tag;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub title: String,
    pub layer: String,
    pub tag: Option<String>,
    pub number: u32,
}

impl Name {
    /// Parses Aseprite's default format, `{title} ({layer}) #{tag} {frame}.{extension}`. Only the
    /// title and the extension are always there.
    pub fn by_default(name: &str, layers: &[String]) -> Option<Self> {
        let rest = name.strip_suffix(".aseprite").or(name.strip_suffix(".ase"))?;
        let numbered = rest.rsplit_once(' ').and_then(|(rest, n)| Some((rest, n.parse().ok()?)));
        let (rest, number) = numbered.unwrap_or((rest, 0));
        let (rest, tag) = rest.rsplit_once(" #").map_or((rest, None), |(a, b)| (a, Some(b.into())));
        let brackets = rest.strip_suffix(')').into_iter().flat_map(|rest| {
            rest.rmatch_indices(" (").map(move |(at, _)| (&rest[..at], &rest[at + 2..]))
        });
        let is_layer = |name: &str| layers.is_empty() || layers.iter().any(|own| own == name);
        let (title, layer) = { brackets }.find(|(_, name)| is_layer(name)).unwrap_or((rest, ""));
        // A title may end in a number, but so may a name such as `{tag}_{tagframe}.ase`.
        let is_custom = numbered.is_none() && title.ends_with(|c: char| c.is_ascii_digit());
        (!is_custom).then(|| Self { title: title.into(), layer: layer.into(), tag, number })
    }

    /// Parses names in a format of the artist's own; `None` unless each has a number. A layer or a
    /// tag is known by its name among the words, and the title is what remains.
    pub fn all_custom(names: &[&str], layers: &[String], tags: &[Tag]) -> Option<Vec<Self>> {
        let numbered = names.iter().map(|name| split_number(name));
        let numbered = numbered.collect::<Option<Vec<_>>>()?;
        let stems = BTreeSet::from_iter(numbered.iter().map(|&(stem, _)| stem));
        let parts = stems.iter().map(|&(before, after)| {
            let mut title = format!("{before}{after}");
            let mut take = |words: &mut dyn Iterator<Item = &String>| {
                let found = words.filter(|word| stems.len() > 1 && has_word(&title, word));
                let word = found.max_by_key(|word| word.len())?.clone();
                title = title.replacen(&word, "", 1);
                Some(word)
            };
            let tag = take(&mut tags.iter().map(|tag| &tag.name));
            let layer = take(&mut layers.iter()).unwrap_or_default();
            let title = title.trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
            ((before, after), (title, layer, tag))
        });
        let parts = BTreeMap::from_iter(parts);
        let names = numbered.iter().map(|(stem, number)| {
            let (title, layer, tag) = parts[stem].clone();
            Self { title, layer, tag, number: *number }
        });
        Some(names.collect())
    }
}

/// What stands before and after a name's last number, and that number.
pub(super) fn split_number(name: &str) -> Option<((&str, &str), u32)> {
    let numbered = name.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let before = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some(((before, &name[numbered.len()..]), numbered[before.len()..].parse().ok()?))
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + word.len()..].starts_with(char::is_alphabetic)
        })
}

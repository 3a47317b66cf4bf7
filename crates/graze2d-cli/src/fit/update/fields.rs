//! The merge of one value, and of values by name.

use std::collections::{BTreeMap, BTreeSet};

use graze2d_io::Properties;

use crate::art::digest::{self, Digest};

/// Who wins a conflict.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    File,
    Art,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Keep,
    Follow,
    Conflict,
}

/// `base` is what the art gave last time.
pub fn judge<T: PartialEq>(base: T, file: T, art: T, winner: Option<Side>) -> Verdict {
    match winner {
        _ if art == base || art == file => Verdict::Keep,
        _ if file == base => Verdict::Follow,
        Some(Side::Art) => Verdict::Follow,
        Some(Side::File) => Verdict::Keep,
        None => Verdict::Conflict,
    }
}

/// The digest of each value that the art gave last time.
pub type Base = BTreeMap<String, Digest>;

pub fn base(fields: &Properties) -> Base {
    fields.iter().map(|(key, value)| (key.clone(), digest::json(value))).collect()
}

/// Brings `file` and `base` up to date but for the conflicts, and tells of each field.
pub fn merge(
    base: &mut Base,
    file: &mut Properties,
    art: &Properties,
    winner: Option<Side>,
    mut tell: impl FnMut(&str, Verdict),
) {
    for key in BTreeSet::from_iter(base.keys().chain(art.keys()).cloned()) {
        let [ours, theirs] = [&*file, art].map(|fields| fields.get(&key).map(digest::json));
        let verdict = judge(base.get(&key).copied(), ours, theirs, winner);
        tell(&key, verdict);
        if verdict == Verdict::Follow {
            set(file, &key, art.get(&key).cloned());
        }
        if verdict != Verdict::Conflict {
            set(base, &key, theirs);
        }
    }
}

fn set<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.into(), value),
        None => map.remove(key),
    };
}

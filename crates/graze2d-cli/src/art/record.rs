//! The keys that `graze fit` adds to a collider file, to refit it later.

use std::collections::{BTreeMap, BTreeSet};

use graze2d_io::{Properties, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::flags::{Fitting, is_default};
use super::paths::has_extension;
use super::reading::Reading;

/// Where a frame or an animation came from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub file: String,
    /// Its name in that file.
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub read: Reading,
    /// Whether its art is gone, and it was kept for its edits. It follows that art if it returns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
    /// The colours of the picture that is gone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picture: Option<Digest>,
}

/// The file's inputs, and all that they held. What is listed here but is not in the file was
/// deleted by hand, and stays out.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Origin {
    pub inputs: BTreeMap<String, Reading>,
    pub frames: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub animations: BTreeMap<String, Vec<String>>,
    /// The colours of each of the `frames`, by which it is known under another name.
    pub pictures: BTreeMap<String, Vec<Option<Digest>>>,
    /// The colours of pictures that are gone, and whose frames had been deleted by hand.
    #[serde(skip_serializing_if = "is_default")]
    pub deleted: BTreeSet<Digest>,
    /// The file's frames as they were written, which the animations' indices counted.
    #[serde(skip_serializing_if = "is_default")]
    pub order: Vec<Digest>,
    /// Each animation's indices as they were written.
    #[serde(skip_serializing_if = "is_default")]
    pub played: BTreeMap<String, Digest>,
}

/// A value with a key of its own among a file's, a frame's or an animation's extras.
pub trait Record: Serialize + DeserializeOwned {
    const KEY: &str;

    fn load(extras: &Properties) -> Result<Option<Self>, String> {
        let record = extras
            .get(Self::KEY)
            .map(|value| value.read_as().map(|own: Self| own.upgraded(extras)));
        record.transpose().map_err(|cause| format!("{:?}: {cause}", Self::KEY))
    }

    /// What it means today, if the other keys show that an older release wrote it.
    fn upgraded(self, _extras: &Properties) -> Self {
        self
    }

    fn save(&self, extras: &mut Properties) {
        let value = serde_json::to_value(self).and_then(serde_json::from_value);
        extras.insert(Self::KEY.into(), value.expect("a `Value` holds any JSON"));
    }
}

impl Record for Source {
    const KEY: &str = "source";

    /// Release 0.1.0, whose stamps are text, recorded a grid for an Aseprite file but did not cut it.
    fn upgraded(mut self, extras: &Properties) -> Self {
        let is_aseprite = has_extension(self.file.as_ref(), &["aseprite", "ase"]);
        if is_aseprite && extras.get("stamp").and_then(Value::as_str).is_some() {
            (self.read.grid, self.read.margin, self.read.spacing) = (None, None, None);
        }
        self
    }
}

impl Record for Fitting {
    const KEY: &str = "fit";
}

impl Record for Origin {
    const KEY: &str = "origin";
}

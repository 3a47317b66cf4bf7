//! An animation in a form that outlasts the order of a file's frames.

use std::collections::BTreeMap;

use graze2d_io::{Animation, Colliders, Direction, Frame};
use serde::{Deserialize, Serialize};

use super::stamp;
use crate::art::digest::{self, Digest};
use crate::art::flags::is_default;
use crate::art::record::{Origin, Record, Source};

/// An animation whose frames are known by [`id`]. As a stamp, it is what the art gave last time.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    pub name: Digest,
    pub frames: Vec<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    pub durations: Vec<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub direction: Direction,
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: Option<u32>,
}

impl Script {
    /// One that plays these frames as `animation` plays its own.
    pub fn new(name: Digest, frames: Vec<Digest>, animation: &Animation) -> Self {
        let (direction, repeat) = (animation.direction(), animation.repeat());
        Self { name, frames, durations: animation.durations().into(), direction, repeat }
    }
}

impl Record for Script {
    const KEY: &str = "stamp";
}

/// What a frame is known by while the user renames, moves and deletes frames.
pub fn id(frame: &Frame) -> Digest {
    match Source::load(frame.extras()) {
        Ok(Some(source)) => source_id(&source.file, &source.name, source.picture),
        _ => digest::json(&frame.name()),
    }
}

fn source_id(file: &str, name: &str, picture: Option<Digest>) -> Digest {
    digest::json(&(file, name, picture))
}

/// The digest with which release 0.1.0 stamped an animation whose frames had these names in the art.
pub fn released(animation: &Animation, names: &[&str]) -> Digest {
    digest::json(&(names, animation.direction(), animation.repeat(), animation.durations()))
}

/// Reads the animations of a file that the user may have edited.
pub struct Reader<'a> {
    file: &'a Colliders,
    origin: &'a Origin,
    ids: Vec<Digest>,
    /// The first frame that has each id.
    indices: BTreeMap<Digest, usize>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a Colliders, origin: &'a Origin) -> Self {
        let ids = Vec::from_iter(file.frames().iter().map(id));
        let indices = ids.iter().enumerate().rev().map(|(index, &id)| (id, index)).collect();
        Self { file, origin, ids, indices }
    }

    /// The frame that has an id, unless it was deleted.
    pub fn index(&self, id: Digest) -> Option<usize> {
        self.indices.get(&id).copied()
    }

    /// The frames that an animation means; `None` for one that was deleted. Indices that the user
    /// left alone count the frames as they were written, before any were moved or deleted by hand.
    pub fn members(&self, animation: &Animation) -> Vec<Option<usize>> {
        let members = animation.frames().iter().zip(self.written(animation));
        let find = |(&index, id): (&usize, Digest)| {
            let is_by_hand = !self.file.frames()[index].extras().contains_key(Source::KEY);
            let is_renamed = is_by_hand && !self.origin.order.contains(&self.ids[index]);
            match self.index(id) {
                _ if self.ids[index] == id => Some(index),
                None if is_renamed => Some(index),
                found => found,
            }
        };
        members.map(find).collect()
    }

    pub fn script(&self, animation: &Animation) -> Script {
        Script::new(digest::json(&animation.name()), self.written(animation), animation)
    }

    /// Its stamp; `None` for one that was written by hand, or by release 0.1.0 and then edited.
    pub fn stamp(&self, animation: &Animation) -> Option<Script> {
        let source = Source::load(animation.extras()).ok()??;
        match self.released_members(animation) {
            Some(_) => {
                let name = stamp::likely_name(animation.name(), &source);
                Some(Script { name, ..self.script(animation) })
            }
            None => Script::load(animation.extras()).ok()?,
        }
    }

    /// Taking out the steps of a frame that was deleted is no edit: an update does the same.
    pub fn is_edited(&self, animation: &Animation) -> bool {
        let mended = |mut script: Script| {
            let mut stays = script.frames.iter().map(|&id| self.index(id).is_some());
            script.durations.retain(|_| stays.next().unwrap_or(true));
            script.frames.retain(|&id| self.index(id).is_some());
            script
        };
        animation.extras().len() > 2
            || self.stamp(animation).map(mended) != Some(mended(self.script(animation)))
    }

    fn written(&self, animation: &Animation) -> Vec<Digest> {
        let indices = animation.frames();
        let is_as_written =
            self.origin.played.get(animation.name()) == Some(&digest::json(&indices));
        let then = indices.iter().map(|&index| self.origin.order.get(index).copied());
        let then = then.collect::<Option<_>>().filter(|_| is_as_written);
        then.or_else(|| self.released_members(animation))
            .unwrap_or_else(|| indices.iter().map(|&index| self.ids[index]).collect())
    }

    /// The frames that give a stamp of release 0.1.0: those at the indices now, or else those that
    /// were there when the file had all of its art's frames, in their order.
    fn released_members(&self, animation: &Animation) -> Option<Vec<Digest>> {
        let [then] = stamp::released(animation.extras())?;
        let now = |index: usize| {
            let source = Source::load(self.file.frames()[index].extras()).ok()??;
            Some((source.file, source.name))
        };
        let mut files = Vec::from_iter(&self.origin.frames);
        files.sort_by(|a, b| natord::compare(a.0, b.0));
        let all =
            files.iter().flat_map(|(file, names)| names.iter().map(move |name| (*file, name)));
        let all = Vec::from_iter(all);
        let before =
            |index: usize| all.get(index).map(|&(file, name)| (file.clone(), name.clone()));
        [&now as &dyn Fn(usize) -> _, &before].into_iter().find_map(|at| {
            let members = animation.frames().iter().map(|&index| at(index));
            let members = members.collect::<Option<Vec<_>>>()?;
            let names = Vec::from_iter(members.iter().map(|(_, name)| name.as_str()));
            let id = |(file, name): &(String, String)| source_id(file, name, None);
            (released(animation, &names) == then).then(|| members.iter().map(id).collect())
        })
    }
}

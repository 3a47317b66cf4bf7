//! Whether a collider file is all as `graze fit` wrote it, so that replacing it loses no work.

use graze2d_io::{Colliders, Value};

use super::animations;
use super::stamp::{self, Stamp};
use crate::art::digest;
use crate::art::record::{Origin, Record};

const KEY: &str = "seal";

/// Adds a digest of the whole file. An update that keeps a hand edit must not.
pub fn add(file: &mut Colliders) {
    let seal = of(file);
    file.extras_mut().insert(KEY.into(), seal);
}

/// Takes a seal away, but no key of the user's own that has its name.
pub fn remove(file: &mut Colliders) {
    let is_ours = |seal: &str| seal.len() == 10 && u64::from_str_radix(seal, 16).is_ok();
    if file.extras().get(KEY).and_then(Value::as_str).is_some_and(is_ours) {
        file.extras_mut().remove(KEY);
    }
}

pub fn is_intact(file: &Colliders) -> bool {
    match file.extras().get(KEY) {
        Some(seal) => *seal == of(file),
        None => is_unedited_release(file),
    }
}

fn of(file: &Colliders) -> Value {
    let mut file = file.clone();
    remove(&mut file);
    // As JSON, so that 2.0 and 2 are alike, as they are to a program that reformats the file.
    let json: serde_json::Value = serde_json::from_str(&file.to_json()).unwrap_or_default();
    Value::String(digest::json(&json).into())
}

/// Release 0.1.0 wrote no seal, so its stamps must tell.
fn is_unedited_release(file: &Colliders) -> bool {
    let Ok(Some(origin)) = Origin::load(file.extras()) else { return false };
    let listed = [&origin.frames, &origin.animations].map(|list| list.values().flatten().count());
    listed == [file.frames().len(), file.animations().len()]
        && file.extras().len() == 1
        && animations::edited_members(file, &origin).is_empty()
        && file.frames().iter().all(|frame| {
            stamp::released::<4>(frame.extras()).is_some()
                && Stamp::of(frame, None).is_some_and(|stamp| !stamp.is_edited(frame))
        })
}

//! Digests of what was generated, which tell a change in the art from an edit by hand.
//!
//! They are stored, so the bytes that go into each must never change.

use std::hash::Hasher;

use fnv::FnvHasher;
use graze2d::Geometry;
use graze2d_fit::Mask;
use graze2d_io::{Animation, Frame, Properties, Value};
use serde::Serialize;

use crate::art::flags::Fitting;

pub const KEY: &str = "stamp";

/// Forty bits of FNV-1a.
pub type Digest = u64;

/// A frame's stamp. Its aspects change, and are edited, apart from one another.
#[derive(Clone, Copy)]
pub struct Stamp {
    /// All that the geometry was made from.
    pub art: Digest,
    pub geometry: Digest,
    pub duration: Digest,
    /// The class and the properties.
    pub data: Digest,
}

impl Stamp {
    pub fn of(frame: &Frame, art: Digest) -> Self {
        let data = json(&(frame.class(), frame.properties()));
        Self { art, geometry: geometry(frame), duration: json(&frame.duration()), data }
    }

    pub fn load(extras: &Properties) -> Option<Self> {
        load(extras).map(|[art, geometry, duration, data]| Self { art, geometry, duration, data })
    }

    pub fn save(&self, extras: &mut Properties) {
        save([self.art, self.geometry, self.duration, self.data], extras);
    }
}

pub fn load<const N: usize>(extras: &Properties) -> Option<[Digest; N]> {
    let digests =
        extras.get(KEY)?.as_str()?.split('-').map(|hex| u64::from_str_radix(hex, 16).ok());
    digests.collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn save<const N: usize>(digests: [Digest; N], extras: &mut Properties) {
    extras.insert(
        KEY.into(),
        Value::String(digests.map(|digest| format!("{digest:010x}")).join("-")),
    );
}

/// What the artist drew and, if there are pixels to fit, which are solid and how they are fitted.
/// Recolouring a sprite does not make it stale.
pub fn art(drawn: &Frame, pixels: Option<(&Mask, &Fitting)>) -> Digest {
    let mut hasher = FnvHasher::default();
    hasher.write(&geometry(drawn).to_le_bytes());
    if let Some((mask, fitting)) = pixels {
        hasher.write(&json(fitting).to_le_bytes());
        for y in 0..mask.height() {
            for left in (0..mask.width()).step_by(8) {
                let columns = left..mask.width().min(left + 8);
                hasher
                    .write_u8(columns.fold(0, |bits, x| bits << 1 | u8::from(mask.is_solid(x, y))));
            }
        }
    }
    fold(&hasher)
}

/// An animation, with its frames known by `members` so that moving or renaming them is no edit.
pub fn animation(animation: &Animation, members: &[&str]) -> Digest {
    json(&(members, animation.direction(), animation.repeat(), animation.durations()))
}

/// Numbers go in as bits, so that reformatting the file is no edit.
fn geometry(frame: &Frame) -> Digest {
    let mut hasher = FnvHasher::default();
    let mut points = |points: &[[f32; 2]]| {
        hasher.write(&(points.len() as u64).to_le_bytes());
        points.iter().flatten().for_each(|value| hasher.write(&(value + 0.0).to_le_bytes()));
    };
    points(&[frame.size().map(|side| side as f32), frame.pivot()]);
    let mut settings = Vec::new();
    for part in frame.shape().parts() {
        let (kind, first, others) = match part.geometry() {
            Geometry::Circle { center } => (0, vec![*center], &[][..]),
            Geometry::Capsule { a, b } => (1, vec![*a, *b], &[][..]),
            Geometry::Rect { min, max } => (2, vec![*min, *max], &[][..]),
            Geometry::Polygon { outline, holes } => (3, outline.clone(), &holes[..]),
            Geometry::Polyline { points } => (4, points.clone(), &[][..]),
            _ => (5, Vec::new(), &[][..]),
        };
        let one_way = part.one_way_direction().map_or([0.0; 2], Into::into);
        points(&[[kind as f32, part.radius()], one_way]);
        [&first].into_iter().chain(others).for_each(|ring| points(ring));
        settings.push((part.name(), part.layers(), part.mask(), part.is_sensor()));
    }
    hasher.write(&json(&settings).to_le_bytes());
    fold(&hasher)
}

/// Objects go in with their keys sorted, and 2.0 as 2.
fn json(value: &impl Serialize) -> Digest {
    fn add(value: &serde_json::Value, hasher: &mut FnvHasher) {
        use serde_json::Value::*;
        match value {
            Number(number) => hasher.write(&(number.as_f64().unwrap_or(0.0) + 0.0).to_le_bytes()),
            Array(items) => items.iter().for_each(|item| add(item, hasher)),
            Object(keys) => {
                for (key, item) in std::collections::BTreeMap::from_iter(keys) {
                    hasher.write(key.as_bytes());
                    add(item, hasher);
                }
            }
            other => hasher.write(other.to_string().as_bytes()),
        }
        hasher.write_u8(0xFF);
    }
    let mut hasher = FnvHasher::default();
    add(&serde_json::to_value(value).expect("plain data serialises"), &mut hasher);
    fold(&hasher)
}

fn fold(hasher: &FnvHasher) -> Digest {
    let hash = hasher.finish();
    (hash ^ hash >> 40) & ((1 << 40) - 1)
}

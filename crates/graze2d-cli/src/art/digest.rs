//! Digests of art and of what was generated from it.
//!
//! They are stored, so the bytes that go into each must never change.

use std::hash::Hasher;

use fnv::FnvHasher;
use graze2d::{Geometry, Part, Vec2};
use graze2d_fit::Mask;
use graze2d_io::{Frame, Image};
use serde::{Deserialize, Serialize};

use super::flags::Fitting;

/// Forty bits of FNV-1a. The default stands for something unknown, which nothing matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u64);

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        format!("{:010x}", digest.0)
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).map(Self)
    }
}

/// A picture's size and the colours of its visible pixels; `None` if it has none.
pub fn colours(image: &Image) -> Option<Digest> {
    let (mut hasher, pixels) = (FnvHasher::default(), image.rgba().as_chunks::<4>().0);
    hasher.write(&image.size()[0].to_le_bytes());
    let seen = |pixel: &[u8; 4]| if pixel[3] == 0 { [0; 4] } else { *pixel };
    for run in pixels.chunk_by(|a, b| seen(a) == seen(b)) {
        hasher.write(&seen(&run[0]));
        hasher.write(&(run.len() as u32).to_le_bytes());
    }
    pixels.iter().any(|pixel| pixel[3] > 0).then(|| fold(&hasher))
}

/// What the artist drew and, if there are pixels to fit, which are solid and how they are fitted.
/// Recolouring a sprite does not make it stale.
pub fn art(drawn: &Frame, pixels: Option<(&Mask, &Fitting)>) -> Digest {
    let mut hasher = FnvHasher::default();
    hasher.write(&geometry(drawn).0.to_le_bytes());
    if let Some((mask, fitting)) = pixels {
        hasher.write(&json(fitting).0.to_le_bytes());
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

/// A frame's size, pivot and parts. Numbers go in as bits, so that reformatting a file is no edit.
pub fn geometry(frame: &Frame) -> Digest {
    geometry_of(frame.size(), frame.pivot(), frame.shape().parts())
}

pub fn geometry_of(size: [u32; 2], pivot: [f32; 2], parts: &[Part]) -> Digest {
    let mut hasher = FnvHasher::default();
    let mut points = |points: &[[f32; 2]]| {
        hasher.write(&(points.len() as u64).to_le_bytes());
        points.iter().flatten().for_each(|value| hasher.write(&(value + 0.0).to_le_bytes()));
    };
    points(&[size.map(|side| side as f32), pivot]);
    let mut settings = Vec::new();
    for part in parts {
        let (kind, first, others) = match part.geometry() {
            Geometry::Circle { center } => (0, vec![*center], &[][..]),
            Geometry::Capsule { a, b } => (1, vec![*a, *b], &[][..]),
            Geometry::Rect { min, max } => (2, vec![*min, *max], &[][..]),
            Geometry::Polygon { outline, holes } => (3, outline.clone(), &holes[..]),
            Geometry::Polyline { points } => (4, points.clone(), &[][..]),
            _ => (5, Vec::new(), &[][..]),
        };
        let one_way = part.one_way_direction().map_or([0.0; 2], Into::into);
        // A part that is no conveyor keeps the digest that it had before there were any.
        let conveyor = Some(part.conveyor_move()).filter(|&by| by != Vec2::ZERO).map(Into::into);
        points(&Vec::from_iter(
            [[kind as f32, part.radius()], one_way].into_iter().chain(conveyor),
        ));
        [&first].into_iter().chain(others).for_each(|ring| points(ring));
        settings.push((part.name(), part.layers(), part.mask(), part.is_sensor()));
    }
    hasher.write(&json(&settings).0.to_le_bytes());
    fold(&hasher)
}

/// Objects go in with their keys sorted, and 2.0 as 2.
pub fn json(value: &impl Serialize) -> Digest {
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
    Digest((hash ^ hash >> 40) & ((1 << 40) - 1))
}

//! The stored forms of poses, motions, handles, parts and shapes.
//!
//! Each type converts to and from a private twin that derives serde's traits. The twins' names and
//! the order of their fields and variants are released formats, and must not change.

use crate::body_id::BodyId;
use crate::events::PartLabel;
use crate::math::{Motion, Pose, Vec2};
use crate::shape::{Geometry, Part, PartKey, Shape};
use alloc::sync::Arc;
use alloc::vec::Vec;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The format's version, from 1 to `LATEST`. It is the first field, so that a newer form is refused
/// before its other fields are misread.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Version<const LATEST: u32>(pub u32);

impl<const LATEST: u32> From<Version<LATEST>> for u32 {
    fn from(version: Version<LATEST>) -> Self {
        version.0
    }
}

impl<const LATEST: u32> TryFrom<u32> for Version<LATEST> {
    type Error = &'static str;

    fn try_from(version: u32) -> Result<Self, Self::Error> {
        let is_known = (1..=LATEST).contains(&version);
        is_known.then_some(Self(version)).ok_or("this was stored by a newer version of graze2d")
    }
}

/// The content of a variant that cannot occur. Reading it is an error.
#[derive(Serialize, Deserialize)]
pub enum Never {}

/// Stores a type as `$stored`, through a conversion each way.
macro_rules! stored_as {
    ($type:ty, $stored:ty, |$value:pat_param| $store:expr, |$read:pat_param| $restore:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $store.serialize(to)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <$stored>::deserialize(from).map(|$read| $restore)
            }
        }
    };
}

/// A pose without its cached sine and cosine, which damaged data could set to contradict the angle.
#[derive(Serialize, Deserialize)]
struct StoredPose {
    position: Vec2,
    angle: f32,
    scale: f32,
    flip: bool,
}

stored_as!(
    Pose,
    StoredPose,
    |&Pose { position, angle, scale, flip, .. }| StoredPose { position, angle, scale, flip },
    |pose| Pose::new(pose.position)
        .with_angle(pose.angle)
        .with_scale(pose.scale)
        .with_flip(pose.flip)
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Motion")]
struct StoredMotion {
    displacement: Vec2,
    turn: f32,
}

stored_as!(
    Motion,
    StoredMotion,
    |motion| StoredMotion { displacement: motion.displacement, turn: motion.turn },
    |motion| Motion::new(motion.displacement).turning(motion.turn)
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "BodyId")]
struct StoredId {
    slot: u32,
    generation: u32,
}

stored_as!(BodyId, StoredId, |id| StoredId { slot: id.slot, generation: id.generation }, |id| {
    BodyId { slot: id.slot, generation: id.generation }
});

/// An index, or the hash of a name. So [`Hasher`](crate::math::Hasher) is part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename = "PartKey")]
struct StoredKey(u64);

stored_as!(PartKey, StoredKey, |key| StoredKey(key.0), |key| PartKey(key.0));

#[derive(Serialize, Deserialize)]
#[serde(rename = "PartLabel")]
struct StoredLabel {
    name: Option<Arc<str>>,
    index: usize,
}

stored_as!(
    PartLabel,
    StoredLabel,
    |label| StoredLabel { name: label.name.clone(), index: label.index },
    |label| PartLabel { name: label.name, index: label.index }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Part")]
struct StoredPart {
    geometry: StoredGeometry<StoredConveyor>,
    radius: f32,
    name: Option<Arc<str>>,
    layers: u32,
    mask: u32,
    sensor: bool,
    one_way: Option<Vec2>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Geometry", rename_all = "lowercase")]
enum StoredGeometry<C> {
    Circle { center: [f32; 2] },
    Capsule { a: [f32; 2], b: [f32; 2] },
    Rect { min: [f32; 2], max: [f32; 2] },
    Polygon { outline: Vec<[f32; 2]>, holes: Vec<Vec<[f32; 2]>> },
    Polyline { points: Vec<[f32; 2]> },
    Conveyor(C),
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Conveyor")]
struct StoredConveyor {
    geometry: StoredGeometry<Never>,
    by: Vec2,
}

stored_as!(Part, StoredPart, |part| store_part(part.clone()), |part| restore_part(part));

fn store_part(part: Part) -> StoredPart {
    let Part { geometry, radius, name, layers, mask, sensor, one_way, conveyor: by, .. } = part;
    let geometry = match by.to_array().map(f32::to_bits) {
        [0, 0] => store_geometry(geometry),
        _ => StoredGeometry::Conveyor(StoredConveyor { geometry: store_geometry(geometry), by }),
    };
    StoredPart { geometry, radius, name, layers, mask, sensor, one_way }
}

fn store_geometry<C>(geometry: Geometry) -> StoredGeometry<C> {
    match geometry {
        Geometry::Circle { center } => StoredGeometry::Circle { center },
        Geometry::Capsule { a, b } => StoredGeometry::Capsule { a, b },
        Geometry::Rect { min, max } => StoredGeometry::Rect { min, max },
        Geometry::Polygon { outline, holes } => StoredGeometry::Polygon { outline, holes },
        Geometry::Polyline { points } => StoredGeometry::Polyline { points },
    }
}

fn restore_part(part: StoredPart) -> Part {
    let StoredPart { geometry, radius, name, layers, mask, sensor, one_way } = part;
    let mut conveyor = Vec2::ZERO;
    let geometry = restore_geometry(geometry, |StoredConveyor { geometry, by }| {
        conveyor = by;
        restore_geometry(geometry, |never| match never {})
    });
    Part {
        geometry,
        radius,
        name,
        layers,
        mask,
        sensor,
        one_way,
        conveyor,
        has_invalid_hole: false,
    }
}

fn restore_geometry<C>(stored: StoredGeometry<C>, unwrap: impl FnOnce(C) -> Geometry) -> Geometry {
    match stored {
        StoredGeometry::Circle { center } => Geometry::Circle { center },
        StoredGeometry::Capsule { a, b } => Geometry::Capsule { a, b },
        StoredGeometry::Rect { min, max } => Geometry::Rect { min, max },
        StoredGeometry::Polygon { outline, holes } => Geometry::Polygon { outline, holes },
        StoredGeometry::Polyline { points } => Geometry::Polyline { points },
        StoredGeometry::Conveyor(wrapped) => unwrap(wrapped),
    }
}

/// Stored as its list of parts, and checked again when read.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.parts().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::new(Vec::deserialize(from)?).map_err(D::Error::custom)
    }
}

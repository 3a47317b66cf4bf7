//! The JSON form of a part.

use graze2d::{Geometry, Part, Vec2};
use serde::{Deserialize, Serialize, Serializer, ser};

type Point = [f32; 2];

/// A [`Part`] as collider files spell it, for a game's own JSON. Unknown keys are refused.
///
/// ```
/// use graze2d::Part;
/// use graze2d_io::JsonPart;
///
/// let part: JsonPart = serde_json::from_str(r#"{"type": "circle", "center": [0, 0], "radius": 8}"#)?;
/// assert_eq!(Part::from(part), Part::circle([0.0, 0.0], 8.0));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Keys")]
pub struct JsonPart(Part);

impl From<Part> for JsonPart {
    fn from(part: Part) -> Self {
        Self(part)
    }
}

impl From<JsonPart> for Part {
    fn from(part: JsonPart) -> Self {
        part.0
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Circle,
    Capsule,
    Rect,
    Polygon,
    Polyline,
}

/// Every kind's keys in one struct: a tagged enum would buffer the points and lose line numbers.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part, such as {\"type\": \"circle\", ...}")]
struct Keys {
    r#type: Kind,
    name: Option<String>,
    center: Option<Point>,
    a: Option<Point>,
    b: Option<Point>,
    min: Option<Point>,
    max: Option<Point>,
    outline: Option<Vec<Point>>,
    holes: Option<Vec<Vec<Point>>>,
    points: Option<Vec<Point>>,
    radius: Option<f32>,
    layers: Option<u32>,
    mask: Option<u32>,
    sensor: Option<bool>,
    one_way: Option<Point>,
    conveyor: Option<Point>,
}

impl TryFrom<Keys> for JsonPart {
    type Error = String;

    fn try_from(mut keys: Keys) -> Result<Self, String> {
        let kind = ["circle", "capsule", "rect", "polygon", "polyline"][keys.r#type as usize];
        macro_rules! take {
            ($key:ident) => {
                keys.$key.take().ok_or_else(|| format!("a {kind} needs `{}`", stringify!($key)))?
            };
        }
        let mut part = match keys.r#type {
            Kind::Circle => Part::circle(take!(center), take!(radius)),
            Kind::Capsule => Part::capsule(take!(a), take!(b), take!(radius)),
            Kind::Rect => Part::rect(take!(min), take!(max)),
            Kind::Polyline => Part::polyline(take!(points)),
            Kind::Polygon => {
                let holes = keys.holes.take().into_iter().flatten();
                holes.fold(Part::polygon(take!(outline)), Part::with_hole)
            }
        };
        let left_over = [
            ("center", keys.center.is_some()),
            ("a", keys.a.is_some()),
            ("b", keys.b.is_some()),
            ("min", keys.min.is_some()),
            ("max", keys.max.is_some()),
            ("outline", keys.outline.is_some()),
            ("holes", keys.holes.is_some()),
            ("points", keys.points.is_some()),
        ];
        if let Some((key, _)) = left_over.iter().find(|(_, present)| *present) {
            return Err(format!("unknown field `{key}` for a {kind}"));
        }

        if let Some(radius) = keys.radius {
            part = part.rounded(radius);
        }
        if let Some(name) = &keys.name {
            part = part.named(name);
        }
        if let Some(direction) = keys.one_way {
            part = part.one_way(direction);
        }
        let [layers, mask] = [keys.layers, keys.mask].map(|bits| bits.unwrap_or(u32::MAX));
        let part =
            part.with_layers(layers).with_mask(mask).conveyor(keys.conveyor.unwrap_or_default());
        Ok(Self(part.sensor(keys.sensor == Some(true))))
    }
}

/// The value of one of a part's keys.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Field<'a> {
    Text(&'a str),
    Number(f32),
    Bits(u32),
    Flag(bool),
    Point(Point),
    Ring(&'a [Point]),
    Rings(&'a [Vec<Point>]),
}

/// A part's keys in the order that they are written, without those at their defaults.
/// `None` for a kind of part that the format lacks.
pub(super) fn fields(part: &Part) -> Option<Vec<(&'static str, Field<'_>)>> {
    use Field::*;
    let (kind, geometry) = match part.geometry() {
        Geometry::Circle { center, .. } => ("circle", vec![("center", Point(*center))]),
        Geometry::Capsule { a, b, .. } => ("capsule", vec![("a", Point(*a)), ("b", Point(*b))]),
        Geometry::Rect { min, max, .. } => {
            ("rect", vec![("min", Point(*min)), ("max", Point(*max))])
        }
        Geometry::Polyline { points, .. } => ("polyline", vec![("points", Ring(points))]),
        Geometry::Polygon { outline, holes, .. } => {
            let holes = (!holes.is_empty()).then_some(("holes", Rings(holes)));
            ("polygon", [("outline", Ring(outline))].into_iter().chain(holes).collect())
        }
        _ => return None,
    };
    let has_radius = part.radius() != 0.0 || matches!(kind, "circle" | "capsule");
    let conveyor = part.conveyor_move();
    let settings = [
        has_radius.then_some(("radius", Number(part.radius()))),
        (part.layers() != u32::MAX).then_some(("layers", Bits(part.layers()))),
        (part.mask() != u32::MAX).then_some(("mask", Bits(part.mask()))),
        part.is_sensor().then_some(("sensor", Flag(true))),
        part.one_way_direction().map(|direction| ("one_way", Point(direction.into()))),
        (conveyor != Vec2::ZERO).then_some(("conveyor", Point(conveyor.into()))),
    ];
    let mut fields = vec![("type", Text(kind))];
    fields.extend(part.name().map(|name| ("name", Text(name))));
    fields.extend(geometry.into_iter().chain(settings.into_iter().flatten()));
    Some(fields)
}

impl Serialize for JsonPart {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknown = || ser::Error::custom("this kind of part needs a newer graze2d-io");
        serializer.collect_map(fields(&self.0).ok_or_else(unknown)?)
    }
}

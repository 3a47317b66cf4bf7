//! Reads the custom properties that act on parts (`collides`, `sensor`, `one_way`, `conveyor`,
//! `layers` and `mask`), however the map's maker typed and spelled them.

use graze2d::{Part, limits};

use super::figures::round;
use crate::import::{Affine, Import};
use crate::{Properties, Value};

/// What a label's properties do to parts. A field that is `None` is left to whatever the label
/// inherits from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effects {
    pub collides: Option<bool>,
    pub sensor: Option<bool>,
    /// The direction that the blocking side faces, or `Some(None)` if both sides block.
    pub one_way: Option<Option<[f64; 2]>>,
    /// How far the surface carries a character to the right in a step.
    pub conveyor: Option<f64>,
    pub layers: Option<u32>,
    pub mask: Option<u32>,
}

impl Effects {
    /// Reads the effects, and warns of each property that has a known name but an unusable value.
    pub fn read(properties: &Properties, place: impl Fn() -> String, import: &mut Import) -> Self {
        fn set<T>(field: &mut Option<T>, value: Option<T>) -> bool {
            value.map(|value| field.get_or_insert(value)).is_some()
        }
        let (yes_or_no, number) = ("true or false", "a whole number");
        let mut all = Self::default();
        for (name, value) in properties {
            let key = name.to_lowercase().replace(['_', '-', ' '], "");
            let (is_read, expected) = match key.as_str() {
                "collides" | "solid" => (set(&mut all.collides, flag(value)), yes_or_no),
                "sensor" => (set(&mut all.sensor, flag(value)), yes_or_no),
                "layers" => (set(&mut all.layers, bits(value)), number),
                "mask" => (set(&mut all.mask, bits(value)), number),
                "conveyor" => (set(&mut all.conveyor, length(value)), "a number of pixels a step"),
                "oneway" => (
                    set(&mut all.one_way, direction(value)),
                    "true, false, up, down, left or right",
                ),
                _ => continue,
            };
            if !is_read && value.as_str() != Some("") {
                let value = serde_json::to_string(value).unwrap_or_default();
                import.warn(format!(
                    "{}: the property {name:?} has no effect: it must be {expected}, not {value}",
                    place()
                ));
            }
        }
        all
    }

    /// The part with each effect that is set, and with directions turned by `to`.
    pub fn apply(self, mut part: Part, to: &Affine) -> Part {
        if let Some(direction) = self.one_way.flatten() {
            part = part.one_way(round(to.vector(direction)));
        }
        if let Some(speed) = self.conveyor {
            part = part.conveyor(round(to.vector([speed, 0.0])));
        }
        let sensor = self.sensor.unwrap_or(part.is_sensor());
        let [layers, mask] =
            [self.layers.unwrap_or(part.layers()), self.mask.unwrap_or(part.mask())];
        part.sensor(sensor).with_layers(layers).with_mask(mask)
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            collides: self.collides.or(other.collides),
            sensor: self.sensor.or(other.sensor),
            one_way: self.one_way.or(other.one_way),
            conveyor: self.conveyor.or(other.conveyor),
            layers: self.layers.or(other.layers),
            mask: self.mask.or(other.mask),
        }
    }
}

/// A value as lower-case text. Values are compared as text because a property is text unless its
/// maker chose a type.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_lowercase(),
        Value::Bool(value) => value.to_string(),
        other => other.as_f64().map(|number| number.to_string()).unwrap_or_default(),
    }
}

fn flag(value: &Value) -> Option<bool> {
    match text(value).as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn length(value: &Value) -> Option<f64> {
    text(value).parse().ok().filter(|length: &f64| length.abs() <= limits::COORDINATE.into())
}

/// Reads 32 bits from decimal, `0x` or `0b` text. Tiled's `int` has a sign, so the top bit may be
/// written as a negative number.
fn bits(value: &Value) -> Option<u32> {
    let text = text(value);
    let number = match text.split_at_checked(2) {
        Some(("0x", digits)) => u32::from_str_radix(digits, 16).ok()?.into(),
        Some(("0b", digits)) => u32::from_str_radix(digits, 2).ok()?.into(),
        _ => text.parse::<f64>().ok()?,
    };
    let is_valid = number.fract() == 0.0 && (i32::MIN.into()..=u32::MAX.into()).contains(&number);
    is_valid.then_some(number as i64 as u32)
}

fn direction(value: &Value) -> Option<Option<[f64; 2]>> {
    const UP: [f64; 2] = [0.0, -1.0];
    match text(value).as_str() {
        "up" => Some(Some(UP)),
        "down" => Some(Some([0.0, 1.0])),
        "left" => Some(Some([-1.0, 0.0])),
        "right" => Some(Some([1.0, 0.0])),
        "none" => Some(None),
        _ => flag(value).map(|is_one_way| is_one_way.then_some(UP)),
    }
}

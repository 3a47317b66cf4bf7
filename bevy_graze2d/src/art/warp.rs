//! A shape under any affine map, for what a pose cannot do.

use super::Lack;
use crate::bodies::vec2;
use bevy_math::{Affine2, Mat2, Vec2};
use graze2d::{Geometry, Part, Shape, trig};

/// How far a stretched curve may stray, as a share of the smallest radius.
const TOLERANCE: f32 = 0.002;

pub fn apply(shape: &Shape, map: Affine2) -> Result<Shape, Lack> {
    let Affine2 { matrix2, translation } = map;
    let [a, c, b, d] = matrix2.to_cols_array();
    if b == 0.0 && c == 0.0 {
        return turned(&stretched(shape, Vec2::new(a, d))?, Vec2::X, translation);
    }
    // Every linear map is a turn, a stretch and a turn: the sum of a rotation and a reflection.
    let (rotation, reflection) = (Vec2::new(a + d, c - b) / 2.0, Vec2::new(a - d, c + b) / 2.0);
    let [sum, difference] = [rotation, reflection].map(|way| trig::atan2(way.y, way.x));
    let scale = rotation.length() + Vec2::new(1.0, -1.0) * reflection.length();
    let shape = turned(shape, direction((sum - difference) / 2.0), Vec2::ZERO)?;
    turned(&stretched(&shape, scale)?, direction((sum + difference) / 2.0), translation)
}

/// Where the normal of a surface points after a linear map.
pub fn normal(map: Mat2, normal: Vec2) -> Vec2 {
    map.inverse().transpose() * normal
}

/// The unit vector at an angle, with the same bits on every machine.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = trig::sin_cos(angle);
    Vec2::new(cos, sin)
}

pub fn stretched(shape: &Shape, scale: Vec2) -> Result<Shape, Lack> {
    if scale == Vec2::ONE {
        return Ok(shape.clone());
    }
    let radii = shape.parts().iter().map(Part::radius).filter(|&radius| radius > 0.0);
    let tolerance = TOLERANCE * radii.reduce(f32::min).unwrap_or(1.0) * scale.abs().max_element();
    Ok(shape.stretched(scale, tolerance)?)
}

/// The shape with its x axis turned to the unit vector `turn`, and then shifted.
pub fn turned(shape: &Shape, turn: Vec2, shift: Vec2) -> Result<Shape, Lack> {
    if turn == Vec2::X && shift == Vec2::ZERO {
        return Ok(shape.clone());
    }
    let map = |point: &[f32; 2]| turn.rotate((*point).into()) + shift;
    let rebuild = |old: &Part| {
        let part = match old.geometry() {
            Geometry::Circle { center, .. } => Part::circle(map(center), 0.0),
            Geometry::Capsule { a, b, .. } => Part::capsule(map(a), map(b), 0.0),
            Geometry::Rect { min, max, .. } if turn == Vec2::X => Part::rect(map(min), map(max)),
            Geometry::Rect { min, max, .. } if min[0] == max[0] || min[1] == max[1] => {
                Part::capsule(map(min), map(max), 0.0)
            }
            Geometry::Rect { min, max, .. } => {
                Part::polygon([*min, [max[0], min[1]], *max, [min[0], max[1]]].iter().map(map))
            }
            Geometry::Polygon { outline, holes, .. } => {
                let part = Part::polygon(outline.iter().map(map));
                holes.iter().fold(part, |part, hole| part.with_hole(hole.iter().map(map)))
            }
            Geometry::Polyline { points, .. } => Part::polyline(points.iter().map(map)),
            _ => {
                return Err(Lack::fault(
                    "its shape has a kind of part that this plugin cannot move",
                ));
            }
        };
        Ok(with_traits(part, old, turn).rounded(old.radius()))
    };
    Ok(Shape::new(shape.parts().iter().map(rebuild).collect::<Result<Vec<_>, _>>()?)?)
}

/// A part with the name, layers and flags of `old`, whose directions are turned.
pub fn with_traits(part: Part, old: &Part, turn: Vec2) -> Part {
    let turned = |way| turn.rotate(vec2(way));
    let part = old.name().into_iter().fold(part, Part::named);
    let part = old.one_way_direction().map(turned).into_iter().fold(part, Part::one_way);
    part.conveyor(turned(old.conveyor_move()))
        .with_layers(old.layers())
        .with_mask(old.mask())
        .sensor(old.is_sensor())
}

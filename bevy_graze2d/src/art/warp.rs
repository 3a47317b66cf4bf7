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
    let map = |point: &[f32; 2]| (turn.rotate((*point).into()) + shift).to_array();
    let ring = |points: &[[f32; 2]]| points.iter().map(map).collect();
    let rebuild = |old: &Part| {
        let geometry = match old.geometry() {
            Geometry::Circle { center } => Geometry::Circle { center: map(center) },
            Geometry::Capsule { a, b } => Geometry::Capsule { a: map(a), b: map(b) },
            Geometry::Rect { min, max } if turn == Vec2::X => {
                Geometry::Rect { min: map(min), max: map(max) }
            }
            Geometry::Rect { min, max } if min[0] == max[0] || min[1] == max[1] => {
                Geometry::Capsule { a: map(min), b: map(max) }
            }
            Geometry::Rect { min, max } => Geometry::Polygon {
                outline: ring(&[*min, [max[0], min[1]], *max, [min[0], max[1]]]),
                holes: Vec::new(),
            },
            Geometry::Polygon { outline, holes } => Geometry::Polygon {
                outline: ring(outline),
                holes: holes.iter().map(|hole| ring(hole)).collect(),
            },
            Geometry::Polyline { points } => Geometry::Polyline { points: ring(points) },
            _ => {
                return Err(Lack::fault(
                    "its shape has a kind of part that this plugin cannot move",
                ));
            }
        };
        let turned = |way| turn.rotate(vec2(way));
        let part = old.with_geometry(geometry).conveyor(turned(old.conveyor_move()));
        Ok(old.one_way_direction().map(turned).into_iter().fold(part, Part::one_way))
    };
    Ok(Shape::new(shape.parts().iter().map(rebuild).collect::<Result<Vec<_>, _>>()?)?)
}

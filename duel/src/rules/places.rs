//! Names for the places on a ship that faces up, so that a hit can say where it was.

use graze2d::{Geometry, Part, Shape};

/// The side that a point is on, seen from the ship's middle.
pub fn side([x, y]: [f32; 2]) -> &'static str {
    match () {
        () if x < -0.5 * y.abs() => "left wing",
        () if x > 0.5 * y.abs() => "right wing",
        () if y < 0.0 => "nose",
        () => "tail",
    }
}

/// Fitted parts, each named by where it lies.
pub fn named(shape: &Shape) -> Vec<Part> {
    let mut places = Vec::new();
    let name = |part: &Part| {
        let [x, y] = match part.geometry() {
            Geometry::Circle { center } => *center,
            Geometry::Polygon { outline, .. } => [0, 1].map(|axis| {
                outline.iter().map(|point| point[axis]).sum::<f32>() / outline.len() as f32
            }),
            _ => [0.0; 2],
        };
        let is_central = shape.parts().len() == 1 || x.abs().max(y.abs()) < 0.3 * shape.reach();
        let place = if is_central { "hull" } else { side([x, y]) };
        let namesakes = places.iter().filter(|&&other| other == place).count();
        places.push(place);
        part.clone().named(&if namesakes == 0 {
            place.to_owned()
        } else {
            format!("{place} {}", namesakes + 1)
        })
    };
    shape.parts().iter().map(name).collect()
}

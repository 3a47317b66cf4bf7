//! A frame's parts as Tiled's objects, in pixels from the tile's top left corner.

use graze2d::{Geometry, Part};
use graze2d_io::{Frame, Properties, Value as Property};
use serde_json::{Value, json};

use crate::export::losses::{Losses, is_conveyor};
use crate::export::polygons::{self, Point};
use crate::export::{decimal, rounded};

pub fn of<'a>(frame: &'a Frame, losses: &mut Losses<'a>) -> Result<Vec<Value>, String> {
    let mut objects = Vec::new();
    for part in frame.shape().parts() {
        let properties = properties(part, frame, losses);
        for mut object in figures(part, polygons::wide(frame.pivot()))? {
            object["id"] = (objects.len() + 1).into();
            object["name"] = part.name().unwrap_or_default().into();
            if !properties.is_empty() {
                object["properties"] = super::properties(&properties);
            }
            objects.push(object);
        }
    }
    Ok(objects)
}

/// A capsule is a polygon too, since Tiled before 1.12 would read it as a rectangle.
fn figures(part: &Part, pivot: Point) -> Result<Vec<Value>, String> {
    let (line, radius) = (polygons::line(part), decimal(part.radius()));
    let object = |corner: Point, size: Point, kind: Option<(&str, Value)>| {
        let ([x, y], [width, height]) =
            ([0, 1].map(|i| rounded(corner[i] + pivot[i], 4)), size.map(|side| rounded(side, 4)));
        let mut object = json!({"x": x, "y": y, "width": width, "height": height, "rotation": 0, "type": "", "visible": true});
        kind.into_iter().for_each(|(key, value)| object[key] = value);
        object
    };
    // An object's points are from its own position, which is the first of them.
    let path = |kind: &str, points: &[Point]| {
        let from_first =
            |at: &Point| [0, 1].map(|i| rounded(rounded(at[i], 4) - rounded(points[0][i], 4), 4));
        let listed = points.iter().map(from_first).map(|[x, y]| json!({"x": x, "y": y}));
        object(points[0].map(|value| rounded(value, 4)), [0.0; 2], Some((kind, listed.collect())))
    };
    Ok(match (part.geometry(), &line[..]) {
        (_, &[center]) if radius == 0.0 => {
            vec![object(center, [0.0; 2], Some(("point", true.into())))]
        }
        (_, &[center]) => {
            vec![object(
                center.map(|at| at - radius),
                [2.0 * radius; 2],
                Some(("ellipse", true.into())),
            )]
        }
        (_, [_, _, ..]) if radius == 0.0 => vec![path("polyline", &line)],
        (&Geometry::Rect { min, max }, _) if radius == 0.0 => {
            let [min, max] = [min, max].map(polygons::wide);
            vec![object(min, [max[0] - min[0], max[1] - min[1]], None)]
        }
        _ => polygons::outlines(part)?.iter().map(|(ring, _)| path("polygon", ring)).collect(),
    })
}

fn properties<'a>(part: &Part, frame: &'a Frame, losses: &mut Losses<'a>) -> Properties {
    // Tiled's `int` has a sign.
    let bits = |bits: u32| (bits != u32::MAX).then(|| Property::Int((bits as i32).into()));
    let one_way = part.one_way_direction().map(|way| {
        if way.x != 0.0 && way.y != 0.0 {
            losses.add(frame, "a slanted one-way direction becomes up, down, left or right");
        }
        let sides = if way.x.abs() > way.y.abs() {
            (way.x, ["left", "right"])
        } else {
            (way.y, ["up", "down"])
        };
        Property::String(sides.1[usize::from(sides.0 > 0.0)].into())
    });
    if part.conveyor_move().y != 0.0 {
        losses.add(frame, "a conveyor's speed up or down is left out");
    }
    // A point is read as a sensor unless it says otherwise.
    let is_point = part.radius() == 0.0 && polygons::line(part).len() == 1;
    let keys = [
        ("sensor", (part.is_sensor() || is_point).then(|| Property::Bool(part.is_sensor()))),
        ("layers", bits(part.layers())),
        ("mask", bits(part.mask())),
        ("one_way", one_way),
        ("conveyor", is_conveyor(part).then(|| Property::Float(decimal(part.conveyor_move().x)))),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

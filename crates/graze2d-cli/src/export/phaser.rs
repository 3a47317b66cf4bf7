//! The JSON of PhysicsEditor, which Phaser's Matter physics loads: convex pieces and circles, in
//! pixels from a frame's top left corner.

use std::f64::consts::TAU;

use graze2d::Part;
use graze2d_io::Frame;
use serde_json::{Value, json};

use super::losses::Losses;
use super::polygons::{self, Point, Ring, area, centroid};
use super::{Export, decimal, in_frame, lines, rounded};

/// The key that holds this file's digest.
const RESERVED: &str = "generator_info";

/// Matter has no shapes without an area, so lines and points get this radius, in pixels.
const HAIRLINE: f64 = 0.5;

pub fn write(export: &mut Export) -> Result<String, String> {
    let mut bodies = Vec::new();
    for &frame in &export.frames {
        if frame.name() == RESERVED {
            export.losses.add(frame, "it is left out, since the format uses that key; rename it");
            continue;
        }
        let body = body(frame, &mut export.losses).map_err(|cause| in_frame(frame, cause))?;
        bodies.push(format!("{}: {body}", json!(frame.name())));
    }
    if bodies.is_empty() {
        return Err(format!("Phaser's format cannot have a frame named {RESERVED:?}"));
    }
    export.lose_animations();
    Ok(format!("{{{}\n}}\n", lines(bodies, "  ")))
}

fn body<'a>(frame: &'a Frame, losses: &mut Losses<'a>) -> Result<String, String> {
    let (parts, pivot) = (frame.shape().parts(), polygons::wide(frame.pivot()));
    let place = |point: Point| [0, 1].map(|axis| rounded(point[axis] + pivot[axis], 4));
    // The polygons that Matter makes of all the fixtures.
    let (mut fixtures, mut made) = (Vec::new(), Vec::new());
    for part in parts {
        let (line, mut radius) = (polygons::line(part), decimal(part.radius()));
        if !line.is_empty() && radius == 0.0 {
            radius = HAIRLINE;
            losses.add(frame, "Matter has no lines or points, so these are a pixel wide");
        }
        let mut fixture =
            json!({"label": part.name().unwrap_or(frame.name()), "isSensor": part.is_sensor()});
        if let [center] = line[..] {
            let [x, y] = place(center);
            fixture["circle"] = json!({"x": x, "y": y, "radius": radius});
            made.push(matter_circle([x, y], radius));
            losses.add(frame, "Matter makes a circle a polygon of 10 to 26 sides, which loses up to 6.5% of its area");
        } else {
            let mut pieces = Vec::new();
            for rings in polygons::polygons(part, radius) {
                pieces.extend(polygons::pieces(&rings, usize::MAX)?);
            }
            let pieces =
                pieces.into_iter().map(|piece| Ring::from_iter(piece.into_iter().map(place)));
            // A piece with no area would make the body's position NaN.
            let pieces = Vec::from_iter(pieces.filter(|piece| area(piece) > 1e-6));
            let listed = |piece: &Ring| {
                Value::from_iter(piece.iter().map(|&[x, y]| json!({"x": x, "y": y})))
            };
            fixture["vertices"] = pieces.iter().map(listed).collect();
            made.extend(pieces);
        }
        fixtures.push(fixture.to_string());
    }
    note_losses(frame, losses);

    // With no fixtures Matter makes a square, so that must meet nothing.
    let bits = |of: fn(&Part) -> u32| parts.iter().fold(0, |all, part| all | of(part));
    let category = Some(bits(Part::layers)).filter(|&bits| bits != u32::MAX).unwrap_or(1);
    let filter = json!({"group": 0, "category": category, "mask": bits(Part::mask)});
    let render = origin_shift(&made, frame.size())
        .map(|[x, y]| json!({"sprite": {"xOffset": x, "yOffset": y}}));
    let keys = [
        Some("\"type\": \"fromPhysicsEditor\"".into()),
        Some(format!("\"label\": {}", json!(frame.name()))),
        Some("\"isStatic\": false".into()),
        Some(format!("\"collisionFilter\": {filter}")),
        render.map(|render| format!("\"render\": {render}")),
        Some(format!("\"fixtures\": [{}\n    ]", lines(fixtures, "      "))),
    ];
    Ok(format!("{{{}\n  }}", lines(keys.into_iter().flatten(), "    ")))
}

fn note_losses<'a>(frame: &'a Frame, losses: &mut Losses<'a>) {
    let parts = frame.shape().parts();
    losses.add_surfaces(frame, "Matter");
    if parts
        .windows(2)
        .any(|two| (two[0].layers(), two[0].mask()) != (two[1].layers(), two[1].mask()))
    {
        losses
            .add(frame, "Matter filters by body, so each part has the layers and the mask of all");
    }
    if frame.pivot() != frame.size().map(|side| side as f32 / 2.0) {
        losses.add(frame, "the pivot is lost, since Matter turns a body about its centre of mass");
    }
    if frame.class().is_some() || !frame.properties().is_empty() {
        losses.add(frame, "the class and properties are left out");
    }
}

/// The polygon that Matter's `Bodies.circle` makes.
fn matter_circle([x, y]: Point, radius: f64) -> Ring {
    let sides = (radius.clamp(10.0, 25.0).ceil() as u32).next_multiple_of(2);
    let vertex = |at: u32| {
        let (sin, cos) = ((f64::from(at) + 0.5) * TAU / f64::from(sides)).sin_cos();
        [x + rounded(radius * cos, 3), y + rounded(radius * sin, 3)]
    };
    (0..sides).map(vertex).collect()
}

/// Phaser puts a sprite's origin at its body's centre of mass, unless that is the middle of the
/// body's own bounds: then it takes the middle of the frame, wherever the body lies. This is the
/// offset that undoes the mistake, as a share of the frame.
fn origin_shift(pieces: &[Ring], size: [u32; 2]) -> Option<Point> {
    let mass: f64 = pieces.iter().map(|piece| area(piece)).sum();
    let center =
        [0, 1].map(|i| pieces.iter().map(|own| area(own) * centroid(own)[i]).sum::<f64>() / mass);
    let is_middle = |axis: usize| {
        let along = || pieces.iter().flatten().map(|point| point[axis]);
        let (min, max) = (along().fold(f64::MAX, f64::min), along().fold(f64::MIN, f64::max));
        ((center[axis] - min) / (max - min) - 0.5).abs() < 1e-4
    };
    let shift = [0, 1].map(|axis| rounded(center[axis] / f64::from(size[axis]) - 0.5, 7));
    (is_middle(0) && is_middle(1) && !size.contains(&0) && shift != [0.0; 2]).then_some(shift)
}

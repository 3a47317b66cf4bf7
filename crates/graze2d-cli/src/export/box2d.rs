//! JSON of the shapes that Box2D 3 takes, with the names of its own fields, in metres from the pivot.
//!
//! `b2ComputeHull` welds close vertices and drops nearly straight ones, and what it leaves empty
//! becomes a square of a metre. So each polygon here is one that it keeps as it is.

use std::f64::consts::PI;

use graze2d::Part;
use graze2d_io::Frame;
use serde_json::{Value, json};

use super::polygons::{self, Point, Ring, area, centroid, distance, turn};
use super::{Export, decimal, in_frame, lines, rounded};

/// Box2D's `B2_LINEAR_SLOP` in metres, and a little more for its rounding to floats.
const SLOP: f64 = 0.005 * 1.02;

/// A smaller change to a frame's area is not worth a warning.
const NOTABLE: f64 = 0.005;

pub fn write(export: &mut Export) -> Result<String, String> {
    let scale = export.options.pixels_per_meter.unwrap_or(32.0);
    let (mut frames, mut changes) = (Vec::new(), Vec::new());
    for &frame in &export.frames {
        let mut builder = Builder { scale, shapes: Vec::new(), area: 0.0, changed: 0.0 };
        for part in frame.shape().parts() {
            builder
                .add(part, export.options.max_vertices())
                .map_err(|cause| in_frame(frame, cause))?;
        }
        export.losses.add_surfaces(frame, "Box2D");
        changes.extend(
            (builder.changed > NOTABLE * builder.area)
                .then_some((frame, builder.changed / builder.area)),
        );
        let shapes = lines(builder.shapes.iter().map(Value::to_string), "      ");
        frames.push(format!("{{{}\"shapes\": [{shapes}\n    ]}}", keys(frame)));
    }
    for (frame, share) in changes {
        let percent = (share * 100.0).ceil();
        export.losses.add(frame, format!(
            "up to {percent}% of the area is lost or reshaped, since Box2D welds points {:.2} pixels \
             apart at this scale; use fewer --pixels-per-meter, or fewer vertices",
            4.0 * 0.005 * scale
        ));
    }
    export.lose_animations();
    let frames = lines(frames, "    ");
    Ok(format!("{{\n  \"pixels_per_meter\": {scale},\n  \"frames\": [{frames}\n  ]\n}}\n"))
}

/// A frame's name and the game's own data, as the start of an object.
fn keys(frame: &Frame) -> String {
    let properties = Some(frame.properties()).filter(|own| !own.is_empty());
    let keys = [
        ("name", json!(frame.name())),
        ("duration", json!(frame.duration())),
        ("class", json!(frame.class())),
        ("properties", json!(properties)),
    ];
    let set = keys.into_iter().filter(|(_, value)| !value.is_null());
    set.map(|(key, value)| format!("\"{key}\": {value}, ")).collect()
}

/// Collects one frame's shapes.
struct Builder {
    scale: f64,
    shapes: Vec<Value>,
    /// The area of its polygons and capsules in square metres, and how much of that is not written as it is.
    area: f64,
    changed: f64,
}

impl Builder {
    fn add(&mut self, part: &Part, max_vertices: usize) -> Result<(), String> {
        let in_metres = |ring: Ring| {
            Ring::from_iter(ring.into_iter().map(|at| at.map(|value| value / self.scale)))
        };
        let (radius, line) = (decimal(part.radius()) / self.scale, in_metres(polygons::line(part)));
        let mut shapes =
            Vec::from_iter(line.windows(2).map(|ends| capsule([ends[0], ends[1]], radius)));
        for length in line.windows(2).map(|ends| distance(ends[0], ends[1])) {
            self.area += radius * (2.0 * length + PI * radius);
            self.changed += if length <= SLOP { radius * length } else { 0.0 };
        }
        if let [center] = line[..] {
            shapes.push(capsule([center; 2], radius));
        }
        for piece in
            polygons::pieces(&polygons::rings(part), max_vertices)?.into_iter().map(in_metres)
        {
            let hull = welded(piece.iter().map(|&point| short(point)).collect());
            let kept = if hull.len() < 3 { 0.0 } else { area(&hull) };
            self.area += area(&piece);
            self.changed += area(&piece) - kept;
            shapes.push(match kept > 0.0 {
                true => json!({"type": "polygon", "vertices": hull, "radius": rounded(radius, 7)}),
                false => sliver(&piece, radius),
            });
        }
        let keys = [
            ("name", json!(part.name())),
            ("isSensor", json!(part.is_sensor().then_some(true))),
            ("categoryBits", json!(Some(part.layers()).filter(|&bits| bits != u32::MAX))),
            ("maskBits", json!(Some(part.mask()).filter(|&bits| bits != u32::MAX))),
        ];
        for mut shape in shapes {
            keys.iter()
                .filter(|(_, value)| !value.is_null())
                .for_each(|(key, value)| shape[key] = value.clone());
            self.shapes.push(shape);
        }
        Ok(())
    }
}

fn short(point: Point) -> Point {
    point.map(|value| rounded(value, 7))
}

/// A capsule, or what Box2D has for one of no length or no radius.
fn capsule([a, b]: [Point; 2], radius: f64) -> Value {
    let (length, radius) = (distance(a, b), rounded(radius, 7));
    if length <= SLOP {
        let center = short([0, 1].map(|axis| (a[axis] + b[axis]) / 2.0));
        json!({"type": "circle", "center": center, "radius": rounded(radius + length / PI, 7)})
    } else if radius == 0.0 {
        json!({"type": "segment", "point1": short(a), "point2": short(b)})
    } else {
        json!({"type": "capsule", "center1": short(a), "center2": short(b), "radius": radius})
    }
}

/// A convex ring without the vertices that Box2D would weld or find straight. Of those, the one
/// that holds the least area goes first.
fn welded(mut ring: Ring) -> Ring {
    // Far from the origin, floats are coarser than the margin in `SLOP`.
    let slop = SLOP
        + 1e-6 * ring.as_flattened().iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    while ring.len() >= 3 {
        let corner = |at: usize| [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()]);
        let is_dropped = |&at: &usize| {
            let [a, b, c] = corner(at);
            let is_close =
                |(other, &point): (usize, &Point)| other != at && distance(b, point) < 4.0 * slop;
            turn(a, b, c) <= 2.0 * slop * distance(a, c) || ring.iter().enumerate().any(is_close)
        };
        let least = (0..ring.len())
            .filter(is_dropped)
            .min_by(|&a, &b| area(&corner(a)).total_cmp(&area(&corner(b))));
        let Some(at) = least else { break };
        ring.remove(at);
    }
    ring
}

/// A capsule of the same area as a piece that is too thin to be a polygon. Without it an antenna
/// would go, or a body would have a crack.
fn sliver(piece: &[Point], rounding: f64) -> Value {
    let pairs = piece.iter().flat_map(|&a| piece.iter().map(move |&b| [a, b]));
    let [a, b] = pairs
        .max_by(|x, y| distance(x[0], x[1]).total_cmp(&distance(y[0], y[1])))
        .unwrap_or_default();
    let (length, area) = (distance(a, b), area(piece));
    // The area of a capsule of this whole length is 2 r (length - 2 r) + π r².
    let radius = area / (length + (length * length - (4.0 - PI) * area).sqrt());
    let aside = turn(a, b, centroid(piece)) / (length * length);
    let at = |t: f64| {
        [
            a[0] + (b[0] - a[0]) * t - (b[1] - a[1]) * aside,
            a[1] + (b[1] - a[1]) * t + (b[0] - a[0]) * aside,
        ]
    };
    match area > 0.0 {
        true => capsule([at(radius / length), at(1.0 - radius / length)], radius + rounding),
        false => capsule([a, b], rounding),
    }
}

//! `Shape::new` on any parts, and the queries on what it accepts.

use arbitrary::{Result, Unstructured};
use graze2d::{Motion, Part, Pose, Shape, Vec2, limits};

pub fn build(bytes: &[u8]) {
    let mut input = Unstructured::new(bytes);
    let parts = std::iter::from_fn(|| (!input.is_empty()).then(|| part(&mut input).ok())?);
    if let Ok(shape) = Shape::new(parts) {
        ask(&shape);
        crate::stored::assert_kept(&shape);
    }
}

fn part(input: &mut Unstructured) -> Result<Part> {
    let mut part = match input.int_in_range(0..=4)? {
        0 => Part::circle(point(input)?, number(input)?),
        1 => Part::capsule(point(input)?, point(input)?, number(input)?),
        2 => Part::rect(point(input)?, point(input)?),
        3 => Part::polyline(ring(input)?),
        _ => Part::polygon(ring(input)?),
    };
    loop {
        part = match input.int_in_range(0..=7)? {
            4 => part.with_hole(ring(input)?),
            5 => part.rounded(number(input)?),
            6 => part.one_way(point(input)?),
            7 => part.sensor(true),
            _ => return Ok(part),
        };
    }
}

fn ring(input: &mut Unstructured) -> Result<Vec<[f32; 2]>> {
    (0..input.int_in_range(0..=40)?).map(|_| point(input)).collect()
}

fn point(input: &mut Unstructured) -> Result<[f32; 2]> {
    Ok([number(input)?, number(input)?])
}

/// Mostly a small whole number, so that rings touch, repeat and run along each other.
fn number(input: &mut Unstructured) -> Result<f32> {
    Ok(match input.arbitrary::<u8>()? {
        small @ ..240 => f32::from(small % 16),
        240..248 => f32::from(input.arbitrary::<u8>()? % 16).next_up(),
        248 => limits::COORDINATE,
        _ => input.arbitrary()?,
    })
}

/// Runs each kind of query on a shape. The answers must agree with each other.
pub fn ask(shape: &Shape) {
    let turned = Pose::new([3.0, 1.0]).with_angle(0.5).with_flip(true);
    let (Ok(a), Ok(b)) = (shape.at(Pose::IDENTITY), shape.at(turned)) else { return };
    let overlaps = graze2d::overlap(a, b).is_some();
    assert_eq!(graze2d::overlap(b, a).is_some(), overlaps);
    if let Some(gap) = graze2d::distance(a, b) {
        let epsilon = 2e-5 * shape.reach();
        assert!(gap.distance >= 0.0 && (!overlaps || gap.distance <= epsilon), "{gap:?}");
    }
    if let Some(contact) = graze2d::contact(a, b) {
        assert!(contact.depth.is_finite(), "{contact:?}");
    }
    let hits = [
        graze2d::ray(a, [-1.0, 2.0], [20.0, 9.0]),
        graze2d::sweep(a, Motion::new([9.0, 0.0]).turning(1.0), b, Motion::NONE),
        graze2d::blocking_sweep(a, [0.0, 9.0], b, Vec2::ZERO),
    ];
    assert!(
        hits.into_iter().filter_map(|hit| hit.unwrap()).all(|hit| (0.0..=1.0).contains(&hit.t))
    );
    a.outline(shape.reach() / 10.0, |part, _, _| assert!(part < shape.parts().len()));
    let _ = shape.stretched([-2.0, 0.5], shape.reach() / 10.0);
}

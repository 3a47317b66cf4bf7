//! Colliders from Bevy's 2D primitives.

use crate::Collider;
use crate::art::warp::direction;
use bevy_math::Vec2;
use bevy_math::primitives::*;
use graze2d::Part;
use std::f32::consts::TAU;

/// With this many sides, a polygon strays from its ellipse by 0.1% of the larger radius.
const SIDES: u16 = 72;

fn ellipse(radii: Vec2) -> impl Iterator<Item = Vec2> {
    (0..SIDES).map(move |side| direction(TAU * f32::from(side) / f32::from(SIDES)) * radii)
}

macro_rules! convert {
    ($($primitive:ty: |$it:ident| $collider:expr;)*) => {$(
        impl From<$primitive> for Collider {
            fn from($it: $primitive) -> Self {
                $collider
            }
        }
    )*};
}

convert! {
    Circle: |it| Self::circle(it.radius);
    Rectangle: |it| Self::rectangle(it.size().x, it.size().y);
    Capsule2d: |it| Self::capsule(it.radius, 2.0 * it.half_length);
    Ellipse: |it| Self::of([Part::polygon(ellipse(it.half_size))]);
    Annulus: |it| {
        let [outline, hole] = [it.outer_circle, it.inner_circle].map(|it| ellipse(Vec2::splat(it.radius)));
        Self::of([Part::polygon(outline).with_hole(hole)])
    };
    Rhombus: |it| {
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        Self::of([Part::polygon(corners.map(|corner| corner * it.half_diagonals))])
    };
    Triangle2d: |it| Self::of([Part::polygon(it.vertices)]);
    RegularPolygon: |it| Self::of([Part::polygon(it.vertices(0.0))]);
    Polygon: |it| Self::of([Part::polygon(it.vertices)]);
    ConvexPolygon: |it| Self::of([Part::polygon(it.vertices().iter().copied())]);
    Segment2d: |it| Self::of([Part::polyline(it.vertices)]);
    Polyline2d: |it| Self::of([Part::polyline(it.vertices)]);
}

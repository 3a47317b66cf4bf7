//! Projects the wrapping field onto the canvas, and draws shapes there.

use anyhow::Result;
use graze2d::{BodyId, Pose, Shape, Vec2};

use super::canvas::{Area, Canvas};
use super::palette::Colour;
use crate::rules::{Field, Game};

#[derive(Clone, Copy)]
pub struct Camera {
    pub area: Area,
    pub field: Field,
    /// The point of the field in the middle of the area.
    pub centre: Vec2,
    /// Canvas pixels for each pixel of the field.
    pub zoom: f32,
    /// How far the picture is behind the last tick, in ticks. It smooths motion at any frame rate.
    pub lag: f32,
}

impl Camera {
    /// Shows all of a field.
    pub fn whole(area: Area, field: Field, lag: f32) -> Camera {
        Camera { area, field, centre: field.0 * 0.5, zoom: area.width as f32 / field.0.x, lag }
    }

    /// Where a point of the field is on the canvas, if it is no more than one field away.
    pub fn project(&self, point: Vec2) -> Vec2 {
        let nearest = |offset: f32, size: f32| match () {
            () if offset > size / 2.0 => offset - size,
            () if offset < -size / 2.0 => offset + size,
            () => offset,
        };
        let (offset, size) = (point - self.centre, self.field.0);
        self.area.centre()
            + Vec2::new(nearest(offset.x, size.x), nearest(offset.y, size.y)) * self.zoom
    }

    /// Every place where something of this radius shows: up to four, in a corner of the field.
    pub fn places(&self, point: Vec2, radius: f32) -> impl Iterator<Item = Vec2> + use<> {
        let first = self.project(point);
        let period = self.field.0 * self.zoom;
        let area = self.area;
        let margin = radius * self.zoom;
        let places = (0..9).map(move |i| {
            first + Vec2::new((i % 3 - 1) as f32 * period.x, (i / 3 - 1) as f32 * period.y)
        });
        places.filter(move |&place| area.is_near(place, margin))
    }

    /// A pose on the canvas for each of the [`places`](Self::places) where a body shows. `reach` is
    /// its radius before the pose's scale.
    pub fn poses(&self, pose: Pose, reach: f32) -> impl Iterator<Item = Pose> + use<> {
        let enlarged = pose.with_scale(pose.scale() * self.zoom);
        self.places(pose.position(), reach * pose.scale())
            .map(move |place| enlarged.with_position(place))
    }

    /// A body's pose at the moment of the picture.
    pub fn pose_of(&self, game: &Game, body: BodyId) -> Result<Pose> {
        let (pose, data) = (game.arena.world.pose(body)?, game.arena.world.data(body)?);
        let position = pose.position() - data.velocity * self.lag;
        Ok(pose.with_position(position).with_angle(pose.angle() - data.spin * self.lag))
    }
}

/// How a part is drawn.
#[derive(Clone, Copy)]
pub struct PartStyle {
    pub fill: Colour,
    pub line: Colour,
    pub width: f32,
}

impl PartStyle {
    /// A bright edge around a faint inside.
    pub fn translucent(colour: Colour, width: f32) -> PartStyle {
        PartStyle { fill: colour.faded(0.1), line: colour, width }
    }
}

impl Canvas {
    /// Draws the library's own outline of each part for which `style` gives a style. `pose` is on
    /// the canvas.
    pub fn shape(
        &mut self,
        shape: &Shape,
        pose: Pose,
        style: impl Fn(usize) -> Option<PartStyle>,
    ) -> Result<()> {
        let mut edges = Vec::new();
        shape.at(pose)?.outline(0.2, |part, from, to| edges.push((part, [from, to])));
        for part in edges.chunk_by(|a, b| a.0 == b.0) {
            let Some(style) = style(part[0].0) else { continue };
            self.fill(part.iter().map(|&(_, edge)| edge), style.fill);
            part.iter().for_each(|&(_, [from, to])| self.line(from, to, style.width, style.line));
        }
        Ok(())
    }
}

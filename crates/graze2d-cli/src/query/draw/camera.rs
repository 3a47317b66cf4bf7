//! From world space to pixels. In `f64`, so that a small scene far from the origin stays sharp.

use graze2d::{Pose, Vec2};

use super::{Mark, Sketch};

pub type Point = [f64; 2];

pub const WIDTH: f64 = 420.0;
/// The height of the caption above the scene.
pub const TOP: f64 = 32.0;
/// Room around the scene for labels and normals.
const MARGIN: f64 = 36.0;
const SCENE_HEIGHTS: [f64; 2] = [110.0, 260.0];

pub fn wide(point: Vec2) -> Point {
    [point.x.into(), point.y.into()]
}

pub fn placed(pose: Pose, local: [f32; 2]) -> Point {
    let (offset, position) =
        (wide(pose.with_position(Vec2::ZERO).to_world(local)), wide(pose.position()));
    [offset[0] + position[0], offset[1] + position[1]]
}

#[derive(Clone, Copy)]
pub struct Camera {
    center: Point,
    /// Pixels a unit.
    pub zoom: f64,
    pub height: f64,
}

impl Camera {
    pub fn framing(sketch: &Sketch) -> Self {
        let spans = [0, 1].map(|axis| match sketch.wrap[axis] {
            Some(period) => [0.0, period.into()],
            None => span(sketch.marks.iter().flat_map(Mark::corners), axis),
        });
        let [width, height] = spans.map(|[low, high]| high - low);
        let fit = ((WIDTH - 2.0 * MARGIN) / width).min(SCENE_HEIGHTS[1] / height);
        let center = spans.map(|[low, high]| (low + high) / 2.0);
        // A lone point has no size to fit, and nothing finer than the numbers is worth showing.
        let zoom = if fit.is_finite() {
            fit.min(1e10 / center[0].abs().max(center[1].abs()).max(1e-20))
        } else {
            20.0
        };
        Self {
            center,
            zoom,
            height: (TOP + (height * zoom).max(SCENE_HEIGHTS[0]) + 2.0 * MARGIN).round(),
        }
    }

    /// The same view of a world that is moved by `shift`.
    pub fn shifted(self, shift: Point) -> Self {
        Self { center: [self.center[0] - shift[0], self.center[1] - shift[1]], ..self }
    }

    fn middle(&self) -> Point {
        [WIDTH / 2.0, (TOP + self.height) / 2.0]
    }

    pub fn pixel(&self, point: Point) -> Point {
        [0, 1].map(|axis| self.middle()[axis] + (point[axis] - self.center[axis]) * self.zoom)
    }

    pub fn world(&self, pixel: Point) -> Point {
        [0, 1].map(|axis| self.center[axis] + (pixel[axis] - self.middle()[axis]) / self.zoom)
    }
}

/// The lowest and highest coordinate on an axis; zeros if there are no points.
pub fn span(points: impl IntoIterator<Item = Point>, axis: usize) -> [f64; 2] {
    let values = points.into_iter().map(|point| [point[axis]; 2]);
    values.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]).unwrap_or_default()
}

//! One frame of a preview: its art, its parts, its pivot and a caption.

use std::collections::BTreeSet;

use graze2d::{Geometry, Part, Pose};
use graze2d_fit::Mask;
use graze2d_io::{Frame, Image};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::{blank, text};
use crate::art::flags::Fitting;
use crate::art::library::Item;
use crate::art::record::Record;
use crate::report::count;

const PADDING: u32 = 10;
/// The height of a caption's line at scale 1.
const LINE: u32 = text::SIZE * 3 / 2;
const PLAIN: [u8; 3] = [60, 255, 130];
/// Named parts take these in turn, by name.
const NAMED: [[u8; 3]; 5] =
    [[255, 200, 40], [70, 210, 255], [255, 110, 220], [255, 130, 80], [190, 160, 255]];

pub struct Card<'a> {
    pub frame: &'a Frame,
    pub item: Option<Item>,
}

fn text_scale(stage: [u32; 2]) -> u32 {
    if stage[0] >= 600 { 2 } else { 1 }
}

/// The size of a card whose picture has `stage` pixels.
pub fn size(stage: [u32; 2]) -> [u32; 2] {
    [stage[0] + 2 * PADDING, stage[1] + 2 * PADDING + 3 * LINE * text_scale(stage)]
}

impl Card<'_> {
    /// The corners of what there is to show, relative to the pivot.
    fn bounds(&self) -> [[f32; 2]; 2] {
        let [x, y] = self.frame.pivot().map(|value| -value.clamp(-1e9, 1e9));
        let [width, height] = self.frame.size().map(|side| side as f32);
        match self.frame.shape().bounds() {
            Some(graze2d::Rect { min, max }) => {
                [[min.x.min(x), min.y.min(y)], [max.x.max(x + width), max.y.max(y + height)]]
            }
            None => [[x, y], [x + width, y + height]],
        }
    }

    pub fn extent(&self) -> [f32; 2] {
        let [min, max] = self.bounds();
        [0, 1].map(|axis| (max[axis] - min[axis]).max(1.0))
    }

    pub fn draw(&self, stage: [u32; 2]) -> Result<Pixmap, String> {
        let (image, figures) = self.art()?;
        let ([min, _], extent) = (self.bounds(), self.extent());
        let zoom = (stage[0] as f32 / extent[0]).min(stage[1] as f32 / extent[1]);
        // A whole zoom keeps every pixel of the art the same size.
        let zoom = if zoom >= 2.0 { zoom.floor() } else { zoom };
        let origin = [0, 1].map(|axis| {
            PADDING as f32 + ((stage[axis] as f32 - extent[axis] * zoom) / 2.0).round()
                - min[axis] * zoom
        });
        let mut canvas = Canvas { pixmap: blank(size(stage)), zoom, origin };
        canvas.art(self.frame, image.as_ref());
        canvas.parts(self.frame);
        canvas.pivot();

        let scale = text_scale(stage);
        let top = stage[1] + PADDING + text::SIZE * scale / 2;
        text::write(&mut canvas.pixmap, [PADDING, top], scale, [240; 3], self.frame.name());
        for (row, line) in (1..).zip(figures.iter().chain([&summary(self.frame.shape().parts())])) {
            let corner = [PADDING, top + row * LINE * scale];
            text::write(&mut canvas.pixmap, corner, scale, [170, 180, 195], line);
        }
        Ok(canvas.pixmap)
    }

    /// The picture, and how well the parts match it. Slices are the artist's and are not scored.
    fn art(&self) -> Result<(Option<Image>, Option<String>), String> {
        let Some(item) =
            self.item.as_ref().filter(|item| !item.sprite().drawn().size().contains(&0))
        else {
            return Ok((None, None));
        };
        if item.sprite().is_drawn() {
            return Ok((item.sprite().image().ok(), None));
        }
        // Other tools may use this key for their own ends, which is no reason not to draw.
        let fitting = Fitting::load(self.frame.extras()).ok().flatten().unwrap_or_default();
        let (image, mask) = item.pixels(&fitting.settings().unwrap_or_default())?;
        let slices = item.sprite().drawn().shape();
        let is_fitted =
            |part: &&Part| part.name().is_none_or(|name| slices.part_index(name).is_none());
        let fitted: Vec<_> = self.frame.shape().parts().iter().filter(is_fitted).cloned().collect();
        let has_match = mask.solid_count() > 0 || !fitted.is_empty();
        Ok((Some(image), has_match.then(|| figures(&mask, &fitted, self.frame.pivot()))))
    }
}

fn figures(mask: &Mask, parts: &[Part], pivot: [f32; 2]) -> String {
    let score = graze2d_fit::score(mask, parts, pivot);
    match graze2d_fit::worst_distance(mask, parts, pivot) {
        f64::INFINITY => format!("match {score:.3}"),
        distance => format!("match {score:.3}, worst {distance:.1} px"),
    }
}

fn summary(parts: &[Part]) -> String {
    let vertices = parts.iter().map(|part| match part.geometry() {
        Geometry::Polygon { outline, holes } => {
            Some(outline.len() + holes.iter().map(Vec::len).sum::<usize>())
        }
        _ => None,
    });
    let is_circle = |part: &Part| matches!(part.geometry(), Geometry::Circle { .. });
    let is_round =
        |part: &Part| is_circle(part) || matches!(part.geometry(), Geometry::Capsule { .. });
    match vertices.sum::<Option<usize>>() {
        Some(0) => "no parts".into(),
        Some(vertices) => format!("{vertices} vertices"),
        None if parts.iter().all(is_circle) => count(parts.len(), "circle"),
        None => count(parts.len(), if parts.iter().all(is_round) { "capsule" } else { "part" }),
    }
}

struct Canvas {
    pixmap: Pixmap,
    zoom: f32,
    /// Where the pivot is.
    origin: [f32; 2],
}

fn paint([red, green, blue]: [u8; 3], alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

impl Canvas {
    fn place(&self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let point = point.into();
        [0, 1].map(|axis| self.origin[axis] + point[axis] * self.zoom)
    }

    fn art(&mut self, frame: &Frame, image: Option<&Image>) {
        let (corner, zoom) = (self.place(frame.pivot().map(|value| -value)), self.zoom);
        let [width, height] = image.map_or(frame.size(), Image::size);
        // The pixel of the art that each column or row of the card shows, if any.
        let shown = |axis: usize, count: u32, side: u32| {
            let from = move |at: u32| (at as f32 + 0.5 - corner[axis]) / zoom;
            (0..count)
                .map(from)
                .map(move |at| (at >= 0.0 && (at as u32) < side).then_some(at as usize))
        };
        let columns = Vec::from_iter(shown(0, self.pixmap.width(), width));
        let rows = shown(1, self.pixmap.height(), height)
            .zip(self.pixmap.data_mut().chunks_mut(4 * columns.len()));
        for (row, (y, pixels)) in rows.enumerate() {
            for (column, (x, pixel)) in columns.iter().zip(pixels.as_chunks_mut().0).enumerate() {
                let Some((x, y)) = x.zip(y) else { continue };
                let check = if (column / 8 + row / 8).is_multiple_of(2) { 62 } else { 72 };
                let index = y * width as usize + x;
                let [red, green, blue, alpha] =
                    image.map_or([0; 4], |image| image.rgba().as_chunks().0[index]);
                let over = |level: u8| {
                    ((u32::from(level) * u32::from(alpha) + check * u32::from(255 - alpha)) / 255)
                        as u8
                };
                *pixel = [over(red), over(green), over(blue), 255];
            }
        }
    }

    fn parts(&mut self, frame: &Frame) {
        let parts = frame.shape().parts();
        let names = Vec::from_iter(parts.iter().filter_map(Part::name).collect::<BTreeSet<_>>());
        let colour = |part: &Part| {
            let index = part.name().and_then(|name| names.binary_search(&name).ok());
            index.map_or(PLAIN, |index| NAMED[index % NAMED.len()])
        };
        parts.iter().for_each(|part| self.fill(part, &paint(colour(part), 48)));

        let mut outlines = vec![PathBuilder::new(); parts.len()];
        if let Ok(posed) = frame.shape().at(Pose::IDENTITY) {
            posed.outline(0.1 / self.zoom, |part, from, to| {
                let ([x0, y0], [x1, y1], path) =
                    (self.place(from), self.place(to), &mut outlines[part]);
                if path.last_point().is_none_or(|last| [last.x, last.y] != [x0, y0]) {
                    path.move_to(x0, y0);
                }
                path.line_to(x1, y1);
            });
        }
        for (part, outline) in parts.iter().zip(outlines) {
            self.line(outline, colour(part));
            self.dots(part, colour(part));
        }
        // A legend, since names beside the parts would cover the art.
        for (row, name) in (0..8).zip(&names) {
            let colour = NAMED[row as usize % NAMED.len()];
            text::write(&mut self.pixmap, [5, 3 + row * 11], 1, [0; 3], name);
            text::write(&mut self.pixmap, [4, 2 + row * 11], 1, colour, name);
        }
    }

    fn fill(&mut self, part: &Part, paint: &Paint) {
        let (rings, is_closed) = match part.geometry() {
            Geometry::Circle { center } => (vec![vec![*center; 2]], false),
            Geometry::Capsule { a, b } => (vec![vec![*a, *b]], false),
            Geometry::Polyline { points } => (vec![points.clone()], false),
            Geometry::Rect { min, max } => {
                (vec![vec![*min, [max[0], min[1]], *max, [min[0], max[1]]]], true)
            }
            Geometry::Polygon { outline, holes } => {
                ([outline].into_iter().chain(holes).cloned().collect(), true)
            }
            _ => return,
        };
        let mut path = PathBuilder::new();
        for ring in rings {
            for (index, [x, y]) in ring.into_iter().map(|point| self.place(point)).enumerate() {
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            if is_closed {
                path.close();
            }
        }
        let Some(path) = path.finish() else { return };
        if is_closed {
            self.pixmap.fill_path(&path, paint, FillRule::EvenOdd, Transform::identity(), None);
        }
        if part.radius() > 0.0 {
            self.pixmap.stroke_path(
                &path,
                paint,
                &pen(2.0 * part.radius() * self.zoom),
                Transform::identity(),
                None,
            );
        }
    }

    /// A bright line on a dark one shows on any art.
    fn line(&mut self, path: PathBuilder, colour: [u8; 3]) {
        let Some(path) = path.finish() else { return };
        self.pixmap.stroke_path(&path, &paint([0; 3], 150), &pen(3.5), Transform::identity(), None);
        self.pixmap.stroke_path(&path, &paint(colour, 255), &pen(1.5), Transform::identity(), None);
    }

    /// Marks a point, or a polygon's vertices if they are few enough to tell apart.
    fn dots(&mut self, part: &Part, colour: [u8; 3]) {
        let points: Vec<_> = match part.geometry() {
            Geometry::Circle { center } if part.radius() * self.zoom < 2.0 => vec![center],
            Geometry::Polygon { outline, holes } => {
                outline.iter().chain(holes.iter().flatten()).collect()
            }
            _ => Vec::new(),
        };
        for &point in points.iter().filter(|_| points.len() <= 48) {
            let [x, y] = self.place(*point);
            if let Some(dot) = Rect::from_xywh(x.round() - 2.0, y.round() - 2.0, 4.0, 4.0) {
                self.pixmap.fill_rect(dot, &paint(colour, 255), Transform::identity(), None);
            }
        }
    }

    fn pivot(&mut self) {
        let ([x, y], mut cross) = (self.origin, PathBuilder::new());
        for [dx, dy] in [[5.0, 0.0], [0.0, 5.0]] {
            cross.move_to(x - dx, y - dy);
            cross.line_to(x + dx, y + dy);
        }
        self.line(cross, [255; 3]);
    }
}

fn pen(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

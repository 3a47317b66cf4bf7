//! A small software rasteriser. The window shows its pixels and `--picture` saves them, so both
//! look alike.

use graze2d::{Pose, Vec2};

use super::palette::Colour;
use crate::art::Sheet;

/// Four pixels to each of the duel's 320×200.
pub const SIZE: [u32; 2] = [1280, 800];
const WIDTH: usize = SIZE[0] as usize;

/// A rectangle of whole pixels.
#[derive(Clone, Copy)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub const WHOLE: Area = Area::new(0, 0, SIZE[0] as i32, SIZE[1] as i32);

    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Area {
        Area { x, y, width, height }
    }

    pub fn centre(self) -> Vec2 {
        Vec2::new(self.x as f32 + self.width as f32 / 2.0, self.y as f32 + self.height as f32 / 2.0)
    }

    /// Whether `point` is inside, or less than `margin` outside.
    pub fn is_near(self, point: Vec2, margin: f32) -> bool {
        let offset = point - self.centre();
        offset.x.abs() < self.width as f32 / 2.0 + margin
            && offset.y.abs() < self.height as f32 / 2.0 + margin
    }

    fn around(centre: Vec2, radius: f32) -> Area {
        let side = (2.0 * radius) as i32 + 2;
        Area::new(
            (centre.x - radius).floor() as i32,
            (centre.y - radius).floor() as i32,
            side,
            side,
        )
    }

    fn clipped_to(self, other: Area) -> Area {
        let span = |start: i32, length: i32, low: i32, room: i32| {
            let first = start.clamp(low, low + room);
            (first, (start + length).clamp(first, low + room) - first)
        };
        let (x, width) = span(self.x, self.width, other.x, other.width);
        let (y, height) = span(self.y, self.height, other.y, other.height);
        Area { x, y, width, height }
    }
}

pub struct Canvas {
    /// RGBA rows, always opaque.
    pub pixels: Vec<[u8; 4]>,
    /// The clip rectangle: nothing is drawn outside it.
    pub clip: Area,
}

impl Canvas {
    pub fn new() -> Canvas {
        Canvas { pixels: vec![[0, 0, 0, 255]; WIDTH * SIZE[1] as usize], clip: Area::WHOLE }
    }

    /// Visits each pixel of an area, with the position of its middle.
    pub fn for_each_pixel(&mut self, area: Area, mut paint: impl FnMut(&mut [u8; 4], Vec2)) {
        let Area { x, y, width, height } = area.clipped_to(self.clip);
        for row in y..y + height {
            let pixels = &mut self.pixels[row as usize * WIDTH + x as usize..][..width as usize];
            for (pixel, column) in pixels.iter_mut().zip(x..) {
                paint(pixel, Vec2::new(column as f32 + 0.5, row as f32 + 0.5));
            }
        }
    }

    fn pixel(&mut self, x: i32, y: i32) -> Option<&mut [u8; 4]> {
        let Area { x: left, y: top, width, height } = self.clip;
        let inside = (left..left + width).contains(&x) && (top..top + height).contains(&y);
        inside.then(|| &mut self.pixels[y as usize * WIDTH + x as usize])
    }

    pub fn rect(&mut self, area: Area, colour: Colour) {
        self.for_each_pixel(area, |pixel, _| colour.blend_over(pixel));
    }

    /// A border just inside an area.
    pub fn frame(&mut self, Area { x, y, width, height }: Area, thickness: i32, colour: Colour) {
        let inner = height - 2 * thickness;
        self.rect(Area::new(x, y, width, thickness), colour);
        self.rect(Area::new(x, y + height - thickness, width, thickness), colour);
        self.rect(Area::new(x, y + thickness, thickness, inner), colour);
        self.rect(Area::new(x + width - thickness, y + thickness, thickness, inner), colour);
    }

    /// An anti-aliased line, walked along its longer axis.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        let steep = (to.y - from.y).abs() > (to.x - from.x).abs();
        let [a, b] =
            [from, to].map(|point| if steep { Vec2::new(point.y, point.x) } else { point });
        let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
        let slope = (b.y - a.y) / (b.x - a.x).max(1e-6);
        let half = width / 2.0 * (1.0 + slope * slope).sqrt();
        for along in (a.x.round() as i32).max(0)..(b.x.round() as i32).min(SIZE[0] as i32) {
            let middle = a.y + (along as f32 + 0.5 - a.x) * slope;
            for across in (middle - half).floor() as i32..(middle + half).ceil() as i32 {
                let covered =
                    (middle + half).min(across as f32 + 1.0) - (middle - half).max(across as f32);
                if let Some(pixel) =
                    if steep { self.pixel(across, along) } else { self.pixel(along, across) }
                {
                    colour.faded(covered).blend_over(pixel);
                }
            }
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.for_each_pixel(Area::around(centre, radius + 0.5), |pixel, at| {
            colour.faded(radius + 0.5 - (at - centre).length()).blend_over(pixel);
        });
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Colour) {
        let sides = (radius.sqrt() * 6.0).max(8.0) as u32;
        let corner = |side: u32| {
            centre
                + crate::rules::heading(std::f32::consts::TAU * side as f32 / sides as f32) * radius
        };
        (0..sides).for_each(|side| self.line(corner(side), corner(side + 1), width, colour));
    }

    /// Light that falls off from `centre`.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.for_each_pixel(Area::around(centre, radius), |pixel, at| {
            let near = (1.0 - (at - centre).length() / radius).max(0.0);
            colour.faded(near * near).blend_add(pixel);
        });
    }

    /// Adds one pixel's worth of light, shared bilinearly among four pixels so that it moves
    /// smoothly.
    pub fn subpixel_dot(&mut self, at: Vec2, colour: Colour) {
        let (x, y) = ((at.x * 16.0) as i32 - 8, (at.y * 16.0) as i32 - 8);
        for (row, tall) in [(y >> 4, 16 - (y & 15)), ((y >> 4) + 1, y & 15)] {
            for (column, wide) in [(x >> 4, 16 - (x & 15)), ((x >> 4) + 1, x & 15)] {
                if let Some(pixel) = self.pixel(column, row) {
                    let alpha = ((i32::from(colour.alpha) * tall * wide) >> 8) as u8;
                    Colour { alpha, ..colour }.blend_add(pixel);
                }
            }
        }
    }

    /// Fills what closed rings enclose, by the even-odd rule. The edges may come in any order.
    pub fn fill(&mut self, edges: impl IntoIterator<Item = [Vec2; 2]>, colour: Colour) {
        let mut crossings = Vec::new();
        for [a, b] in edges {
            let row =
                |y: f32| (y.round() as i32).clamp(self.clip.y, self.clip.y + self.clip.height);
            for y in row(a.y.min(b.y))..row(a.y.max(b.y)) {
                let x = a.x + (b.x - a.x) * (y as f32 + 0.5 - a.y) / (b.y - a.y);
                crossings.push((y, x.round() as i32));
            }
        }
        crossings.sort_unstable();
        for row in crossings.chunk_by(|a, b| a.0 == b.0) {
            for &[(y, left), (_, right)] in row.as_chunks().0 {
                self.rect(Area::new(left, y, right - left, 1), colour);
            }
        }
    }

    pub fn quad(&mut self, corners: [Vec2; 4], colour: Colour) {
        self.fill((0..4).map(|i| [corners[i], corners[(i + 1) % 4]]), colour);
    }

    /// Draws a frame of a sheet, turned and scaled about its middle, with nearest-neighbour
    /// sampling.
    pub fn sprite(&mut self, sheet: &Sheet, frame: u32, pose: Pose, opacity: f32) {
        let (texels, pivot) = (sheet.frame(frame), Vec2::from(sheet.pivot()));
        let (sin, cos) = pose.angle().sin_cos();
        let x_axis = Vec2::new(cos, sin) * pose.scale().recip();
        let y_axis = Vec2::new(-sin, cos) * pose.scale().recip();
        self.for_each_pixel(
            Area::around(pose.position(), pivot.length() * pose.scale()),
            |pixel, at| {
                let offset = at - pose.position();
                let (x, y) = (offset.dot(x_axis) + pivot.x, offset.dot(y_axis) + pivot.y);
                if x >= 0.0 && y >= 0.0 && (x as u32) < sheet.size[0] && (y as u32) < sheet.size[1]
                {
                    let [red, green, blue, alpha] =
                        texels[(y as u32 * sheet.size[0] + x as u32) as usize];
                    Colour { rgb: [red, green, blue], alpha }.faded(opacity).blend_over(pixel);
                }
            },
        );
    }
}

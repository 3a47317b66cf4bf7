//! A terrain as pixels: what an edit changed, and their alphas for drawing.

use super::Terrain;
use super::lattice::{TILE, UNIT, Window};
use super::samples::Change;
use crate::check;
use crate::error::Result;

/// A rectangle of a terrain's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelRect {
    /// Its first pixel.
    pub corner: [u32; 2],
    /// The pixels across and down.
    pub size: [u32; 2],
}

impl PixelRect {
    /// The cells of the tiles that have its pixels, row by row.
    pub(super) fn cells(self) -> impl Iterator<Item = [u32; 2]> {
        let Self { corner, size } = self;
        let along = move |axis: usize| {
            corner[axis] / TILE as u32..=(corner[axis] + size[axis]) / TILE as u32
        };
        along(1).flat_map(move |y| along(0).map(move |x| [x, y]))
    }
}

/// What an edit did to a [`Terrain`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainEdit {
    /// The area that became solid or empty, in pixels: the number of those whose middles did.
    pub area: u32,
    /// Holds every pixel whose alpha changed; `None` if the terrain is as it was.
    #[doc(alias = "dirty_rect")]
    pub redraw: Option<PixelRect>,
}

impl TerrainEdit {
    /// Adds the change of one tile, in a terrain of this size.
    pub(super) fn add(&mut self, change: &Change, window: &Window, size: [u32; 2]) {
        self.area += change.pixels;
        // Sample k is pixel k - 1, and an alpha depends on the samples beside it.
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let (bits, first) = (change.touched[axis], window.first[axis] as u32);
            let start = (first + bits.trailing_zeros()).saturating_sub(2);
            let end = (first + 64 - bits.leading_zeros()).min(size[axis]);
            self.redraw.map_or([start, end], |PixelRect { corner, size }| {
                [start.min(corner[axis]), end.max(corner[axis] + size[axis])]
            })
        });
        self.redraw = Some(PixelRect { corner: [left, top], size: [right - left, bottom - top] });
    }
}

impl Terrain {
    /// Whether the middle of a pixel is solid. Outside the terrain none is.
    pub fn is_solid(&self, pixel: [u32; 2]) -> bool {
        (0..2).all(|axis| pixel[axis] < self.size()[axis]) && {
            let sample = pixel.map(|at| at + 1);
            let samples = self.samples(sample.map(|at| at / TILE as u32));
            samples.is_solid(sample.map(|at| (at % TILE as u32) as i32))
        }
    }

    /// Writes the alpha of each pixel of a rectangle to `out`, by rows. It is the share of the pixel
    /// that is solid, so edges are smooth, and is 128 or more where [`is_solid`](Self::is_solid).
    ///
    /// # Errors
    /// If the rectangle is not within the terrain, or `out` has not one byte for each of its pixels.
    pub fn read_alpha(
        &self,
        rect @ PixelRect { corner, size }: PixelRect,
        out: &mut [u8],
    ) -> Result<()> {
        let end = [0, 1].map(|axis| corner[axis].saturating_add(size[axis]));
        for (end, side) in end.into_iter().zip(self.size()) {
            check::that(
                end <= side,
                "end of a rectangle of pixels",
                end as f32,
                "within the terrain",
            )?;
        }
        let is_matched = out.len() == (size[0] * size[1]) as usize;
        check::that(is_matched, "length of a buffer", out.len() as f32, "that of its rectangle")?;

        let index = |window: &Window, sample: [i32; 2]| {
            let [x, y] = [0, 1]
                .map(|axis| (window.first[axis] + sample[axis] - 1 - corner[axis] as i32) as u32);
            (x < size[0] && y < size[1]).then(|| (y * size[0] + x) as usize)
        };
        let tiles = || rect.cells().map(|cell| (self.samples(cell), self.lattice.window(cell)));
        for (samples, window) in tiles() {
            for sample in
                (0..=window.last[1]).flat_map(|y| (0..=window.last[0]).map(move |x| [x, y]))
            {
                if let Some(at) = index(&window, sample) {
                    out[at] = if samples.is_solid(sample) { 255 } else { 0 };
                }
            }
        }
        // The nearest crossing says how much of a pixel is on the other side.
        for (samples, window) in tiles() {
            samples.each_crack(&window, |axis, low, offset| {
                let mut high = low;
                high[axis] += 1;
                for (sample, distance) in [(low, offset), (high, UNIT - offset)] {
                    if let Some(at) = index(&window, sample) {
                        let own = (128 + distance * 256 / UNIT).min(255) as u8;
                        out[at] = if out[at] >= 128 { out[at].min(own) } else { out[at].max(!own) };
                    }
                }
            });
        }
        Ok(())
    }
}

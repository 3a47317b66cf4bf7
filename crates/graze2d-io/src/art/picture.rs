//! Composites a frame's picture. A picture is a list of blits from shared sheets and is painted on
//! demand, so that memory holds each sheet once however many frames there are.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use graze2d_fit::Background;

use super::decode::Encoded;
use super::pixels::{Image, MAX_SIDE};
use crate::import::{Affine, Import};
use crate::{Error, Result};

/// An image that frames are cut from. It is decoded when it is first needed.
#[derive(Debug)]
pub(super) struct Sheet {
    pub size: [u32; 2],
    encoded: Option<Encoded>,
    decoded: OnceLock<Result<Image>>,
    /// The colour that an automatic background clears, once it is known.
    pub background: OnceLock<Background>,
}

impl Sheet {
    /// Reads only the image's header, and charges the budget for the pixels to come.
    pub fn lazy(encoded: Encoded, import: &mut Import) -> Result<Arc<Self>> {
        let size = encoded.size(import)?;
        import.spend(size[0] * size[1], 4)?;
        let (decoded, background) = Default::default();
        Ok(Arc::new(Self { size, encoded: Some(encoded), decoded, background }))
    }

    pub fn ready(image: Image) -> Arc<Self> {
        let (size, background) = (image.size, OnceLock::new());
        Arc::new(Self { size, encoded: None, decoded: Ok(image).into(), background })
    }

    pub fn image(&self) -> Result<&Image> {
        let decode = || self.encoded.as_ref().expect("a sheet is lazy or ready").decode(self.size);
        self.decoded.get_or_init(decode).as_ref().map_err(Error::clone)
    }
}

/// A rectangle of a sheet, placed in a picture. Whatever falls outside the sheet or the picture is
/// clipped.
#[derive(Clone, Debug)]
pub(super) struct Blit {
    pub sheet: Arc<Sheet>,
    pub corner: [u32; 2],
    pub size: [u32; 2],
    /// The transform from the rectangle's own pixels to the picture's.
    pub place: Affine,
    pub opacity: u8,
}

impl Blit {
    pub fn new(sheet: &Arc<Sheet>, corner: [u32; 2], size: [u32; 2]) -> Self {
        Self { sheet: sheet.clone(), corner, size, place: Affine::IDENTITY, opacity: 255 }
    }

    /// The columns and rows that the blit can reach in a picture of this size.
    fn span(&self, picture: [u32; 2]) -> [Range<u32>; 2] {
        let [w, h] = self.size.map(f64::from);
        span(&[[0.0, 0.0], [w, 0.0], [0.0, h], [w, h]].map(|p| self.place.point(p)), picture)
    }

    pub fn area(&self, picture: [u32; 2]) -> u64 {
        self.span(picture).map(|range| range.len() as u64).iter().product()
    }

    fn paint(&self, target: &mut Image) -> Result<()> {
        let source = self.sheet.image()?;
        let Affine { x: [a, b], y: [c, d], origin } = self.place;
        let scale = 1.0 / (a * d - b * c);
        let back =
            Affine { x: [d * scale, -b * scale], y: [-c * scale, a * scale], origin: [0.0; 2] };
        let [width, height] = [0, 1].map(|axis| {
            f64::from(self.size[axis].min(source.size[axis].saturating_sub(self.corner[axis])))
        });
        let [columns, rows] = self.span(target.size);
        for y in rows {
            for x in columns.clone() {
                let [u, v] = back.vector([x as f64 + 0.5 - origin[0], y as f64 + 0.5 - origin[1]]);
                if (0.0..width).contains(&u) && (0.0..height).contains(&v) {
                    let from = source.index(self.corner[0] + u as u32, self.corner[1] + v as u32);
                    let to = target.index(x, y);
                    let below = &mut target.rgba.as_chunks_mut().0[to];
                    *below = blend(*below, source.rgba.as_chunks().0[from], self.opacity);
                }
            }
        }
        Ok(())
    }
}

fn span(points: &[[f64; 2]], picture: [u32; 2]) -> [Range<u32>; 2] {
    [0, 1].map(|axis| {
        let low = points.iter().fold(f64::INFINITY, |low, point| low.min(point[axis]));
        let high = points.iter().fold(0.0, |high: f64, point| high.max(point[axis]));
        low as u32..(high.ceil() as u32).min(picture[axis])
    })
}

/// The product of two fractions of 255, rounded to the nearest.
pub(super) fn multiply(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

/// Normal blending. Every other mode of Aseprite's gives the same alpha, which is what is fitted.
fn blend(below: [u8; 4], mut above: [u8; 4], opacity: u8) -> [u8; 4] {
    above[3] = multiply(above[3], opacity);
    if below[3] == 0 || above[3] == 255 {
        return above;
    }
    let alpha = above[3] + (below[3] - multiply(below[3], above[3]));
    let mix = |channel: usize| {
        let (from, to) = (i32::from(below[channel]), i32::from(above[channel]));
        (from + (to - from) * i32::from(above[3]) / i32::from(alpha)) as u8
    };
    [mix(0), mix(1), mix(2), alpha]
}

#[derive(Clone, Debug, Default)]
pub(super) struct Picture {
    pub blits: Vec<Blit>,
    /// Whether the blits are layers, and not cuts from a larger image.
    pub is_layered: bool,
    /// The triangles that the picture is clipped to, if any. A polygon packer lets sprites'
    /// rectangles overlap.
    pub mesh: Vec<[[f64; 2]; 3]>,
}

impl Picture {
    pub fn paint(&self, size: [u32; 2]) -> Result<Image> {
        if size[0].max(size[1]) > MAX_SIDE {
            return Err(Error::new(format!("too large to paint: over {MAX_SIDE} pixels a side")));
        }
        // A picture that is a whole image file is decoded afresh each time, so that a folder's
        // images are not all kept in memory.
        if let ([blit], []) = (&self.blits[..], &self.mesh[..])
            && let Some(encoded) = &blit.sheet.encoded
            && (blit.corner, blit.size, blit.sheet.size) == ([0, 0], size, size)
            && (blit.place, blit.opacity) == (Affine::IDENTITY, 255)
        {
            return encoded.decode(size);
        }
        let mut image = Image { size, rgba: vec![0; size[0] as usize * size[1] as usize * 4] };
        self.blits.iter().try_for_each(|blit| blit.paint(&mut image))?;
        if !self.mesh.is_empty() {
            self.clip(&mut image);
        }
        Ok(image)
    }

    /// The pixels that clipping will visit.
    pub fn mesh_area(&self, size: [u32; 2]) -> u64 {
        let area = |[columns, rows]: [Range<u32>; 2]| columns.len() as u64 * rows.len() as u64;
        self.mesh.iter().map(|triangle| area(span(triangle, size))).sum()
    }

    fn clip(&self, image: &mut Image) {
        let mut shown = vec![false; image.rgba.len() / 4];
        for triangle @ [a, b, c] in &self.mesh {
            let [columns, rows] = span(triangle, image.size);
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| {
                    (q[0] - p[0]) * (y as f64 + 0.5 - p[1])
                        - (q[1] - p[1]) * (x as f64 + 0.5 - p[0])
                });
                shown[image.index(x, y)] |=
                    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
            }
        }
        let pixels = image.rgba.as_chunks_mut::<4>().0.iter_mut();
        pixels.zip(shown).filter(|(_, shown)| !shown).for_each(|(pixel, _)| *pixel = [0; 4]);
    }
}

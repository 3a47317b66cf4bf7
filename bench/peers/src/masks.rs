//! Pixel masks, as a game would read them by hand. They are right only to a pixel.

use parry2d::math::Pose;
use scenes::Vec2;
use scenes::ships::{Pixels, Ship};

/// So many neighbouring rim pixels share a bounding circle.
const RUN: usize = 16;

/// The solid pixels, in the ship's frame.
pub struct Mask(Pixels);

impl Mask {
    /// Solid wherever the centre of a pixel is within `radius` of the picture.
    pub fn grown(pixels: &Pixels, radius: f32) -> Self {
        let (reach, side) = (radius / pixels.side, pixels.side);
        let pad = reach as usize + 2;
        let size = pixels.size.map(|cells| cells + 2 * pad);
        let mut solid = vec![false; size[0] * size[1]];
        let gap = |offset: usize| (offset.abs_diff(pad) as f32 - 0.5).max(0.0);
        let offsets = (0..=2 * pad).flat_map(|y| (0..=2 * pad).map(move |x| [x, y]));
        let disc = Vec::from_iter(offsets.filter(|&[x, y]| gap(x).hypot(gap(y)) <= reach));
        for [x, y] in solid_cells(pixels) {
            let offsets = if is_rim(pixels, [x, y]) { &disc[..] } else { &[[pad, pad]] };
            offsets.iter().for_each(|[dx, dy]| solid[(y + dy) * size[0] + x + dx] = true);
        }
        Self(Pixels { size, solid, corner: pixels.corner - pad as f32 * side, side })
    }

    /// The map from the ship's frame to columns and rows, after `pose`.
    #[inline]
    pub fn reader(&self, pose: &Pose) -> Reader {
        let density = 1.0 / self.0.side;
        let turn = Vec2::new(pose.rotation.re, pose.rotation.im) * density;
        Reader { turn, origin: (pose.translation - self.0.corner) * density }
    }

    #[inline]
    pub fn is_solid(&self, reader: &Reader, point: Vec2) -> bool {
        // The border is clear, so it does no harm that a place just before it rounds on to it.
        let Vec2 { x, y } = reader.turn.rotate(point) + reader.origin;
        let (x, y, [width, height]) = (x as i32 as usize, y as i32 as usize, self.0.size);
        (x < width) & (y < height) && self.0.solid[y * width + x]
    }
}

#[derive(Clone, Copy)]
pub struct Reader {
    turn: Vec2,
    origin: Vec2,
}

/// A mask, and the centres of its rim pixels.
pub struct Rimmed {
    mask: Mask,
    /// A circle, and the rim pixels in it.
    runs: Vec<(Vec2, f32, Vec<Vec2>)>,
    /// A point of each island, which may lie wholly inside the other ship.
    islands: Vec<Vec2>,
    reach: f32,
}

impl Rimmed {
    pub fn new(ship: &Ship, pixels: &Pixels) -> Self {
        let center = |[x, y]: [usize; 2]| {
            pixels.corner + (Vec2::new(x as f32, y as f32) + 0.5) * pixels.side
        };
        let mut rim =
            Vec::from_iter(solid_cells(pixels).filter(|&cell| is_rim(pixels, cell)).map(center));
        rim.sort_by(|a, b| a.to_angle().total_cmp(&b.to_angle()));
        let run = |run: &[Vec2]| {
            let center = run.iter().sum::<Vec2>() / run.len() as f32;
            (center, run.iter().map(|at| at.distance(center)).fold(0.0, f32::max), run.to_vec())
        };
        Self {
            mask: Mask::grown(pixels, 0.0),
            runs: rim.chunks(RUN).map(run).collect(),
            islands: ship.polygons.iter().map(|rings| rings[0][0]).collect(),
            reach: ship.reach,
        }
    }

    /// `relative` takes the other ship into this one's frame. The rim is that of the ship with the
    /// smaller pixels, so that no part of the other slips between two of them.
    #[inline]
    pub fn touches(&self, other: &Self, relative: &Pose) -> bool {
        if self.mask.0.side < other.mask.0.side {
            other.is_met_by(self, &relative.inverse())
        } else {
            self.is_met_by(other, relative)
        }
    }

    #[inline]
    fn is_met_by(&self, other: &Self, relative: &Pose) -> bool {
        let (inverse, reader) = (relative.inverse(), self.mask.reader(relative));
        let meets_rim = other.runs.iter().any(|(center, radius, run)| {
            center.distance_squared(inverse.translation) <= (radius + self.reach).powi(2)
                && run.iter().any(|&at| self.mask.is_solid(&reader, at))
        });
        let reader = other.mask.reader(&inverse);
        meets_rim || self.islands.iter().any(|&at| other.mask.is_solid(&reader, at))
    }
}

fn solid_cells(pixels: &Pixels) -> impl Iterator<Item = [usize; 2]> {
    let solid = (0..pixels.solid.len()).filter(|&index| pixels.solid[index]);
    solid.map(|index| [index % pixels.size[0], index / pixels.size[0]])
}

/// Whether one of a pixel's eight neighbours is clear.
fn is_rim(&Pixels { size: [width, height], ref solid, .. }: &Pixels, [x, y]: [usize; 2]) -> bool {
    let is_inner = (1..width - 1).contains(&x) && (1..height - 1).contains(&y);
    !is_inner || (y - 1..=y + 1).any(|row| solid[row * width + x - 1..][..3].contains(&false))
}

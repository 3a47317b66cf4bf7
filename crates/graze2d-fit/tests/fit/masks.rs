//! Generated sprites.

use graze2d_fit::Mask;

/// A linear congruential generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: u32) -> u32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % count
    }

    /// A number of tenths from `low` to `high`.
    pub fn between(&mut self, low: i32, high: i32) -> f32 {
        (low * 10 + self.below((high - low) as u32 * 10) as i32) as f32 / 10.0
    }
}

/// Asks about each pixel's centre.
pub fn painted(width: u32, height: u32, solid: impl Fn(f32, f32) -> bool) -> Mask {
    Mask::from_fn(width, height, |x, y| solid(x as f32 + 0.5, y as f32 + 0.5)).unwrap()
}

pub fn in_disc(x: f32, y: f32, [cx, cy, radius]: [f32; 3]) -> bool {
    (x - cx) * (x - cx) + (y - cy) * (y - cy) <= radius * radius
}

pub fn drawn(rows: &[&str]) -> Mask {
    let solid = |x: u32, y: u32| rows[y as usize].as_bytes()[x as usize] == b'#';
    Mask::from_fn(rows[0].len() as u32, rows.len() as u32, solid).unwrap()
}

pub fn noise(width: u32, height: u32, percent: u32, dice: &mut Dice) -> Mask {
    Mask::from_fn(width, height, |_, _| dice.below(100) < percent).unwrap()
}

/// Discs that cancel where they overlap, which makes bays, holes, islands and thin necks.
pub fn blobs(width: u32, height: u32, dice: &mut Dice) -> Mask {
    let [w, h] = [width as i32, height as i32];
    let discs: Vec<[f32; 3]> = (0..2 + dice.below(5))
        .map(|_| [dice.between(0, w), dice.between(0, h), dice.between(1, 2 + w.min(h) / 2)])
        .collect();
    painted(width, height, |x, y| {
        discs.iter().filter(|&&disc| in_disc(x, y, disc)).count() % 2 == 1
    })
}

/// The top left of `mask`, mirrored into the rest along the chosen axes.
pub fn mirrored(mask: &Mask, axes: [bool; 2]) -> Mask {
    let fold = |v: u32, size: u32, mirror: bool| if mirror { v.min(size - 1 - v) } else { v };
    let (width, height) = (mask.width(), mask.height());
    let solid = |x, y| mask.is_solid(fold(x, width, axes[0]), fold(y, height, axes[1]));
    Mask::from_fn(width, height, solid).unwrap()
}

/// Any of the above, with solid pixels and at most `side` pixels across.
pub fn any(side: u32, dice: &mut Dice) -> Mask {
    loop {
        let (width, height) = (1 + dice.below(side), 1 + dice.below(side));
        let mask = match dice.below(3) {
            0 => noise(width, height, 10 + dice.below(85), dice),
            _ => blobs(width, height, dice),
        };
        let mask = mirrored(&mask, [dice.below(3) == 0, dice.below(3) == 0]);
        if mask.solid_count() > 0 {
            return mask;
        }
    }
}

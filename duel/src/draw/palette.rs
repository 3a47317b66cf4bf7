//! Colours, and alpha and additive blending.

use crate::rules::Actor;

#[derive(Clone, Copy)]
pub struct Colour {
    pub rgb: [u8; 3],
    pub alpha: u8,
}

impl Colour {
    pub const fn hex(rgb: u32) -> Colour {
        Colour { rgb: [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8], alpha: 255 }
    }

    pub fn of(actor: Actor) -> Colour {
        match actor {
            Actor::Player => BLUE,
            Actor::Enemy | Actor::Drone(_) => RED,
            Actor::Target | Actor::Rock | Actor::Asteroid | Actor::Storm => GOLD,
        }
    }

    /// The colour with its alpha multiplied by `share`, which is clamped to between 0 and 1.
    pub fn faded(self, share: f32) -> Colour {
        Colour { alpha: (f32::from(self.alpha) * share.min(1.0)) as u8, ..self }
    }

    /// Alpha-blends over a pixel, two channels to a multiplication.
    pub fn blend_over(self, pixel: &mut [u8; 4]) {
        let share = u32::from(self.alpha) + u32::from(self.alpha >> 7);
        let mix = |old: u32, new: u32| {
            ((old & 0xff_00ff) * (256 - share) + (new & 0xff_00ff) * share) >> 8 & 0xff_00ff
        };
        let old = u32::from_le_bytes(*pixel);
        let new = u32::from_le_bytes([self.rgb[0], self.rgb[1], self.rgb[2], 255]);
        *pixel = (mix(old, new) | mix(old >> 8, new >> 8) << 8).to_le_bytes();
    }

    /// Adds to a pixel, saturating at white.
    pub fn blend_add(self, pixel: &mut [u8; 4]) {
        for (channel, value) in pixel.iter_mut().zip(self.rgb) {
            *channel =
                channel.saturating_add(((u16::from(value) * u16::from(self.alpha)) >> 8) as u8);
        }
    }
}

pub const NIGHT: Colour = Colour::hex(0x070814);
pub const SLATE: Colour = Colour::hex(0x232848);
pub const GREY: Colour = Colour::hex(0x98a2c8);
pub const WHITE: Colour = Colour::hex(0xf4fbff);
pub const BLUE: Colour = Colour::hex(0x5cc8ff);
pub const RED: Colour = Colour::hex(0xff6b6b);
pub const GOLD: Colour = Colour::hex(0xffd24a);
pub const GREEN: Colour = Colour::hex(0x5dff9d);
pub const VIOLET: Colour = Colour::hex(0xb48cff);
pub const PINK: Colour = Colour::hex(0xff5cd0);

//! Reads arguments from words.
//!
//! A list is its length and then its items, and bytes are padded to a word. An option is a flag and
//! then any value, an enum the number of its variant and then the fields, and a structure its fields
//! in order. Only the package's own code writes them, so they are taken to be whole.

use bytemuck::Pod;
use graze2d_flat::records::{Id, Motion, Point, Pose, Tile, Verdict};
use graze2d_flat::*;

/// The words that are still to be read.
pub struct Words<'a>(&'a [u32]);

impl<'a> Words<'a> {
    pub fn new(words: &'a [u32]) -> Self {
        Self(words)
    }

    pub fn take<A: Argument<'a>>(&mut self) -> A {
        A::read(self)
    }

    fn words(&mut self, count: usize) -> &'a [u32] {
        let taken;
        (taken, self.0) = self.0.split_at(count);
        taken
    }

    fn records<R: Pod>(&mut self, count: usize) -> &'a [R] {
        bytemuck::cast_slice(self.words(count * (size_of::<R>() / 4)))
    }
}

pub trait Argument<'a> {
    fn read(words: &mut Words<'a>) -> Self;
}

macro_rules! records {
    ($($type:ty),*) => {$(
        impl Argument<'_> for $type {
            fn read(words: &mut Words<'_>) -> Self {
                words.records(1)[0]
            }
        }

        impl<'a> Argument<'a> for &'a [$type] {
            fn read(words: &mut Words<'a>) -> Self {
                let count: u32 = words.take();
                words.records(count as usize)
            }
        }
    )*};
}
records!(u32, f32, [u32; 2], Point, [Point; 2], Handle, Id, Motion, Pose, Tile, Verdict);

impl Argument<'_> for bool {
    fn read(words: &mut Words<'_>) -> Self {
        words.take::<u32>() != 0
    }
}

impl Argument<'_> for f64 {
    fn read(words: &mut Words<'_>) -> Self {
        bytemuck::cast::<[u32; 2], _>(words.take())
    }
}

impl<'a> Argument<'a> for &'a [u8] {
    fn read(words: &mut Words<'a>) -> Self {
        let count = words.take::<u32>() as usize;
        &bytemuck::cast_slice(words.words(count.div_ceil(4)))[..count]
    }
}

impl<'a> Argument<'a> for &'a str {
    fn read(words: &mut Words<'a>) -> Self {
        str::from_utf8(words.take()).expect("TextEncoder writes UTF-8")
    }
}

impl<'a, A: Argument<'a>> Argument<'a> for Option<A> {
    fn read(words: &mut Words<'a>) -> Self {
        words.take::<bool>().then(|| words.take())
    }
}

impl<'a, A: Argument<'a>> Argument<'a> for Vec<A> {
    fn read(words: &mut Words<'a>) -> Self {
        (0..words.take::<u32>()).map(|_| words.take()).collect()
    }
}

impl<'a, A: Argument<'a> + 'a> Argument<'a> for Each<'a, A>
where
    &'a [A]: Argument<'a>,
{
    fn read(words: &mut Words<'a>) -> Self {
        if words.take() { Self::Own(words.take()) } else { Self::Same(words.take()) }
    }
}

macro_rules! structures {
    ($($type:ty { $($field:ident),* })*) => {$(
        impl<'a> Argument<'a> for $type {
            fn read(words: &mut Words<'a>) -> Self {
                Self { $($field: words.take()),* }
            }
        }
    )*};
}
structures! {
    Part<'a> { kind, rings, radius, name, layers, mask, sensor, one_way, conveyor }
    BodyDef { key, pose, layers, mask, group, sensor, muted, character, one_way, conveyor }
    Filter<'a> { mask, part_mask, solid_only, range, ignored, verdicts }
    Bullets<'a> { positions, moves, radius, piercing }
    Pool<'a> { positions, moves, radius, mask, part_mask, piercing, active, ignored }
    Slide { by, up, max_slope, snap, step, corner_correction, max_recovery, bouncing, drop_through }
    Crowd<'a> { members, moves, weights, share, along, part_mask }
    Picture<'a> { size, alpha }
}

macro_rules! enums {
    ($($type:ty { $($number:literal => $variant:ident { $($field:tt),* }),* $(,)? })*) => {$(
        impl<'a> Argument<'a> for $type {
            fn read(words: &mut Words<'a>) -> Self {
                match words.take::<u32>() {
                    $($number => Self::$variant { $($field: words.take()),* },)*
                    _ => unreachable!("no such variant"),
                }
            }
        }
    )*};
}
enums! {
    Posed { 0 => Shape { shape, pose, one_way }, 1 => Body { world, body } }
    PartKey<'a> { 0 => Index { 0 }, 1 => Name { 0 } }
    Ground<'a> { 0 => Empty { 0 }, 1 => Shape { 0, 1 }, 2 => Picture { 0 } }
    Brush<'a> { 0 => Shape { 0, 1 }, 1 => Mask { 0, 1 } }
    Setting {
        0 => Shape { 0 }, 1 => Scale { 0 }, 2 => Flip { 0 }, 3 => Layers { 0 }, 4 => Mask { 0 },
        5 => Group { 0 }, 6 => Sensor { 0 }, 7 => Muted { 0 }, 8 => Character { 0 },
        9 => OneWay { 0 }, 10 => Conveyor { 0 },
    }
}

#[cfg(feature = "fit")]
mod fitting {
    use graze2d_flat::fit::{Background, Bound, Mode, Settings, Symmetry};

    use super::{Argument, Words};

    impl Argument<'_> for [u8; 3] {
        fn read(words: &mut Words<'_>) -> Self {
            let [_, color @ ..] = words.take::<u32>().to_be_bytes();
            color
        }
    }

    structures! {
        Settings { mode, bound, symmetry, background, alpha, pivot }
    }
    enums! {
        Mode {
            0 => Match { 0 }, 1 => Vertices { 0 }, 2 => Circles { 0 }, 3 => Capsules { 0 },
            4 => Exact {}, 5 => Hull {},
        }
        Bound { 0 => Free {}, 1 => Cover {}, 2 => Inside {} }
        Symmetry { 0 => Auto {}, 1 => Off {} }
        Background { 0 => None {}, 1 => Auto {}, 2 => Color { 0 } }
    }
}

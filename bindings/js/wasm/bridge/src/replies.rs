//! Writes replies as words, laid out as arguments are. Only a slice of records is not copied: it is
//! its length and its address.

use graze2d_flat::records::*;
use graze2d_flat::{Handle, Part, Slid};

use crate::address;

#[derive(Default)]
pub struct Output(Vec<u32>);

impl Output {
    /// Returns the reply's address, which is never 0.
    pub(crate) fn replace(&mut self, reply: impl Reply) -> u32 {
        self.0.clear();
        reply.write(self);
        address(&self.0)
    }

    fn bytes(&mut self, bytes: &[u8]) {
        (bytes.len() as u32).write(self);
        let start = self.0.len();
        self.0.resize(start + bytes.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut self.0[start..])[..bytes.len()].copy_from_slice(bytes);
    }
}

pub trait Reply {
    fn write(self, output: &mut Output);
}

macro_rules! records {
    ($($type:ty),*) => {$(
        impl Reply for $type {
            fn write(self, output: &mut Output) {
                output.0.extend_from_slice(bytemuck::cast_slice(&[self]));
            }
        }

        impl Reply for &[$type] {
            fn write(self, output: &mut Output) {
                [self.len() as u32, address(self)].write(output);
            }
        }
    )*};
}
records!(u32, i32, f32, [u32; 2], [[u32; 2]; 2], Point, [Point; 2], Handle, Id, Pose, Motion);
records!(Entry, Traits, Tile, Line, PartRef, Overlap, Distance, Contact, ShapeHit);
records!(BodyOverlap, Hit, IndexedHit, Near, BodyContact, Pair, PartPair, Event, PartEvent);

impl Reply for () {
    fn write(self, _: &mut Output) {}
}

impl Reply for bool {
    fn write(self, output: &mut Output) {
        u32::from(self).write(output);
    }
}

impl Reply for Vec<u8> {
    fn write(self, output: &mut Output) {
        output.bytes(&self);
    }
}

impl Reply for &str {
    fn write(self, output: &mut Output) {
        output.bytes(self.as_bytes());
    }
}

impl Reply for String {
    fn write(self, output: &mut Output) {
        self.as_str().write(output);
    }
}

impl<R: Reply> Reply for Option<R> {
    fn write(self, output: &mut Output) {
        self.is_some().write(output);
        if let Some(reply) = self {
            reply.write(output);
        }
    }
}

impl<R: Reply> Reply for Vec<R> {
    fn write(self, output: &mut Output) {
        (self.len() as u32).write(output);
        self.into_iter().for_each(|reply| reply.write(output));
    }
}

macro_rules! fields {
    ($([$($parameter:ident),*] $type:ty { $($field:tt),* })*) => {$(
        impl<$($parameter: Reply),*> Reply for $type {
            fn write(self, output: &mut Output) {
                $(self.$field.write(output);)*
            }
        }
    )*};
}
fields! {
    [A, B] (A, B) { 0, 1 }
    [A, B, C] (A, B, C) { 0, 1, 2 }
    [A, B, C, D] (A, B, C, D) { 0, 1, 2, 3 }
    [] Part<'_> { kind, rings, radius, name, layers, mask, sensor, one_way, conveyor }
    [] Slid<'_> {
        position, next_move, floor_velocity, stuck, crushed, floor, wall, ceiling, touched, sensors, path
    }
}

//! Finding candidates among many boxes. Nothing here knows of shapes, and no result depends on
//! it: an index may offer too much, but never too little.
//!
//! - [`Strips`] finds all pairs among boxes that have all just moved.
//! - [`Grid`] persists, and answers queries.
//! - [`Screen`] lets a stream of bullets skip the empty space between a few targets.

mod band;
mod bins;
mod cells;
mod grid;
mod keys;
mod meeting;
mod screen;
mod strip;
mod strips;
pub(crate) mod threads;

pub(crate) use band::Band;
pub(crate) use bins::{Bins, Proxy};
pub(crate) use cells::Cells;
pub(crate) use grid::{Grid, Lead, RAYS};
pub(crate) use keys::{Key, Sorter};
pub(crate) use screen::Screen;
pub(crate) use strips::{Source, Strips};

use crate::math::{Ordered, Rect};
use alloc::vec::Vec;

/// The bits of a slot. Those above it are free for flags.
const SLOT: u32 = crate::limits::BODIES as u32 - 1;

/// Makes room for `len` items with a sixteenth to spare, where a vector by itself would double.
#[inline]
pub(crate) fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        items.reserve_exact(len + len / 16 + 8 - items.len());
    }
}

/// Likewise for a length that varies by chance, which is by a greater share where it is small.
#[inline]
pub(crate) fn make_ample_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        make_room(items, len + len.min(2048) + 64);
    }
}

/// Of the items from `start` on, keeps those that are `wanted`, with no branch on that.
#[inline(always)]
pub(crate) fn keep_if<T: Copy>(
    items: &mut Vec<T>,
    start: usize,
    mut wanted: impl FnMut(T) -> bool,
) {
    let (tail, mut kept) = (&mut items[start..], 0);
    for index in 0..tail.len() {
        let item = tail[index];
        tail[kept] = item;
        kept += usize::from(wanted(item));
    }
    items.truncate(start + kept);
}

/// Lengthens a scratch vector to at least `len`, and returns that much of it.
#[inline]
fn scratch<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    if len > items.len() {
        make_ample_room(items, len);
        items.resize(len, T::default());
    }
    &mut items[..len]
}

/// Turns counts into the place where each starts.
#[inline]
fn into_starts(counts: &mut [u32]) {
    counts.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
}

/// What most of a set of boxes are like, whatever a few giants and strays do.
#[derive(Clone, Copy, Default)]
struct Typical {
    /// Holds nearly all of them.
    bounds: Rect,
    /// Their mean width and height.
    size: [f32; 2],
}

impl Typical {
    const SAMPLES: usize = 64;

    /// `sample` gives the box at an index below `count`, or an empty one.
    fn of(count: usize, sample: impl Fn(usize) -> Rect) -> Self {
        let mut values = [[0.0; Self::SAMPLES]; 6];
        let (mut len, samples) = (0, count.min(Self::SAMPLES));
        for step in 0..samples {
            // One from each stretch, at a scrambled place, so that no period in the data fools it.
            let scrambled = (step as u32).wrapping_mul(0x9e37_79b9) as usize >> 8;
            let rect @ Rect { min, max } =
                sample(step * count / samples + scrambled % (count / samples));
            if !rect.is_empty() {
                let row = [min.x, min.y, -max.x, -max.y, min.x - max.x, min.y - max.y];
                values.iter_mut().zip(row).for_each(|(column, value)| column[len] = value);
                len += 1;
            }
        }
        if len == 0 {
            return Self::default();
        }
        let strays = len / 20;
        let [left, bottom, right, top, width, height] = values.each_mut().map(|column| {
            let (_, &mut least, rest) =
                column[..len].select_nth_unstable_by(strays, f32::total_cmp);
            (least, (least + rest.iter().sum::<f32>()) / (len - strays) as f32)
        });
        let margin = |low: f32, high: f32| (-high - low).at_least(0.0) * 0.08;
        let (x, y) = (margin(left.0, right.0), margin(bottom.0, top.0));
        let bounds = Rect::new([left.0 - x, bottom.0 - y], [x - right.0, y - top.0]);
        Self { bounds, size: [-width.1, -height.1] }
    }
}

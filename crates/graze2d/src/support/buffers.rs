//! Vectors that are reused from step to step, so that a running game does not allocate.

use alloc::vec::Vec;

/// Makes room for `len` items with a sixteenth to spare, where a vector by itself would double.
#[inline]
pub fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        items.reserve_exact(len + len / 16 + 8 - items.len());
    }
}

/// Likewise for a length that varies by chance, which is by a greater share where it is small.
#[inline]
pub fn make_ample_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        make_room(items, len + len.min(2048) + 64);
    }
}

/// Of the items from `start` on, keeps those that are `wanted`, with no branch on that.
#[inline(always)]
pub fn keep_if<T: Copy>(items: &mut Vec<T>, start: usize, mut wanted: impl FnMut(T) -> bool) {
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
pub fn scratch<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    if len > items.len() {
        make_ample_room(items, len);
        items.resize(len, T::default());
    }
    &mut items[..len]
}

/// Turns counts into the place where each starts.
#[inline]
pub fn into_starts(counts: &mut [u32]) {
    counts.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
}

/// Appends an item, and grows the vector as [`make_ample_room`] does.
#[inline(always)]
pub fn push<T>(items: &mut Vec<T>, item: T) {
    make_ample_room(items, items.len() + 1);
    items.push(item);
}

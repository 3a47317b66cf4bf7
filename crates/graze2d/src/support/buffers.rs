//! Helpers for vectors that are reused from step to step, so that a running game does not allocate.
//! They grow a vector by a small share where `Vec` would double it, and never shrink its capacity.

use alloc::vec::Vec;

/// Makes room for `len` items, with a sixteenth to spare if the vector has to grow.
#[inline]
pub fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        items.reserve_exact(len + len / 16 + 8 - items.len());
    }
}

/// Makes room for `len` items, with more to spare than [`make_room`] leaves. It is for lengths that
/// vary by chance, which they do by a greater share when they are small.
#[inline]
pub fn make_ample_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        make_room(items, len + len.min(2048) + 64);
    }
}

/// A branch-free `retain`: of the items from `start` on, keeps those that are `wanted`.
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

/// An exclusive prefix sum: replaces each count with the sum of the counts before it.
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

//! One stable sort for all that is sorted seldom. The standard one is compiled anew for each use, to
//! 5 kB of wasm.

use std::cmp::Ordering;

pub fn sort_by<T>(items: &mut Vec<T>, order: impl Fn(&T, &T) -> Ordering) {
    let indices = sorted_indices(items.len(), &|a, b| order(&items[a], &items[b]));
    let mut unsorted = Vec::from_iter(items.drain(..).map(Some));
    items.extend(indices.into_iter().filter_map(|index| unsorted[index].take()));
}

pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

#[inline(never)]
fn sorted_indices(len: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..len);
    indices.sort_by(|&a, &b| order(a, b));
    indices
}

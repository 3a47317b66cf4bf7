//! A list of fixed capacity that a builder can add to while it stays `Copy` and `const`. Adding
//! never fails: an overflow is only counted, and becomes an error when the list is checked.

use crate::check;
use crate::error::Result;

/// Up to `N` items, and a count of all that were added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShortList<T, const N: usize> {
    items: [T; N],
    count: u16,
}

impl<T: Copy, const N: usize> ShortList<T, N> {
    /// An empty list. `filler` occupies the unused places.
    pub const fn new(filler: T) -> Self {
        Self { items: [filler; N], count: 0 }
    }

    #[inline]
    pub const fn with(mut self, item: T) -> Self {
        self.push(item);
        self
    }

    #[inline]
    pub const fn push(&mut self, item: T) {
        if (self.count as usize) < N {
            self.items[self.count as usize] = item;
        }
        self.count = self.count.saturating_add(1);
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.items[..N.min(self.count.into())]
    }

    /// The number of items that were added, whether they fit or not.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.into()
    }

    pub const fn capacity(&self) -> usize {
        N
    }

    /// Takes back all but the first `count` items that were added.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.count = count.min(self.count()) as u16;
    }

    /// Whether every item that was added fits.
    #[inline(always)]
    pub fn fits(&self) -> bool {
        usize::from(self.count) <= N
    }

    /// The items, or an error about `what` if too many were added.
    #[inline(always)]
    pub fn check(&self, what: &'static str, expected: &'static str) -> Result<&[T]> {
        check::that(self.fits(), what, self.count.into(), expected).map(|()| self.as_slice())
    }
}

//! A short list that a builder can add to while it stays `Copy` and `const`.

use crate::check;
use crate::error::Result;

/// Up to `N` items. It counts any more, so that the call which takes it can refuse them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShortList<T, const N: usize> {
    items: [T; N],
    count: u16,
}

impl<T: Copy, const N: usize> ShortList<T, N> {
    /// An empty list.
    pub const fn new(filler: T) -> Self {
        Self { items: [filler; N], count: 0 }
    }

    #[inline]
    pub const fn with(mut self, item: T) -> Self {
        if (self.count as usize) < N {
            self.items[self.count as usize] = item;
        }
        self.count = self.count.saturating_add(1);
        self
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.items[..N.min(self.count.into())]
    }

    /// Whether it holds all that it was given.
    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        usize::from(self.count) <= N
    }

    #[inline(always)]
    pub fn check(&self, what: &'static str, expected: &'static str) -> Result<&[T]> {
        check::that(self.is_whole(), what, self.count.into(), expected).map(|()| self.as_slice())
    }
}

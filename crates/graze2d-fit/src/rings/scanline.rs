//! The active list of a scanline algorithm.

use crate::sort::sort_by;

/// Finds the items that a horizontal line meets as it moves down.
pub struct Scanline<T, F> {
    /// The items still below the line, the highest last.
    waiting: Vec<T>,
    active: Vec<T>,
    heights: F,
}

impl<T, F: Fn(&T) -> [f64; 2]> Scanline<T, F> {
    /// `heights` gives an item's top and bottom.
    pub fn new(mut items: Vec<T>, heights: F) -> Self {
        sort_by(&mut items, |a, b| heights(b)[0].total_cmp(&heights(a)[0]));
        Self { waiting: items, active: Vec::new(), heights }
    }

    /// The top of an item that the line meets or will meet next, so that a caller can skip the
    /// empty rows above it. `None` once the line is past every item.
    pub fn resume(&self) -> Option<f64> {
        self.active.first().or(self.waiting.last()).map(|item| (self.heights)(item)[0])
    }

    /// Moves the line down to `y`, and gives the items with top <= y < bottom.
    pub fn advance(&mut self, y: f64) -> &[T] {
        while let Some(item) = self.waiting.pop_if(|item| (self.heights)(item)[0] <= y) {
            self.active.push(item);
        }
        self.active.retain(|item| (self.heights)(item)[1] > y);
        &self.active
    }
}

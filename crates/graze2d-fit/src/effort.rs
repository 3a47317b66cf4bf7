//! A deterministic work counter, which limits each search in place of a clock.

use std::cell::Cell;

/// Work done and work allowed. Counting work makes a search stop at the same point on every
/// machine.
///
/// A unit is about a nanosecond of a desktop processor, and each step is charged what it takes.
pub struct Effort {
    spent: Cell<u64>,
    allowed: u64,
}

impl Effort {
    /// The allowance for a sprite of this size in pixels. It grows with the size, as the cost of
    /// each step does.
    pub fn new([width, height]: [i32; 2]) -> Self {
        let side = (width + height).clamp(0, 2400) as u64 / 2;
        Self { spent: Cell::new(0), allowed: 3_000_000 + 86_000 * side }
    }

    pub fn spend(&self, units: usize) {
        self.spent.set(self.spent.get() + units as u64);
    }

    /// The deadline that is reached after `share` of the whole allowance is spent from now.
    pub fn deadline_after(&self, share: f64) -> u64 {
        self.spent.get() + (self.allowed as f64 * share) as u64
    }

    /// The share of the allowance that is left, but at least 0.3, so that a late search still has
    /// some.
    pub fn share_left(&self) -> f64 {
        (1.0 - self.spent.get() as f64 / self.allowed as f64).max(0.3)
    }

    pub fn is_before(&self, deadline: u64) -> bool {
        self.spent.get() < deadline
    }
}

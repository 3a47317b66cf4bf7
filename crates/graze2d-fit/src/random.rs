//! The searches' random numbers, which are the same in every run.

/// SplitMix64 from a fixed seed. It is written out so that no dependency update changes a fit.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Uniform in `0..count`, for a count below 2³².
    pub fn below(&mut self, count: usize) -> usize {
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Uniform in `0..1`.
    pub fn unit(&mut self) -> f64 {
        f64::from((self.bits() >> 32) as u32) / 4_294_967_296.0
    }

    /// Uniform in `-1..1`.
    pub fn signed(&mut self) -> f64 {
        self.unit() * 2.0 - 1.0
    }

    /// Roughly log-uniform from `low` to about `high`: each doubling is equally likely.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        let doublings = ((high / low) as u32).max(2).ilog2();
        low * f64::from(1u32 << self.below(doublings as usize)) * (1.0 + self.unit())
    }
}

//! The scene's random numbers and the hash of its results, neither of which uses the library.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 40) as usize % bound
    }

    pub fn number(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * (self.below(1 << 24) as f32 / 16_777_216.0)
    }

    pub fn point(&mut self, least: f32, most: f32) -> [f32; 2] {
        [self.number(least, most), self.number(least, most)]
    }
}

/// Hashes results as they print, which keeps every field and every bit of each number.
#[derive(Default)]
pub struct Record {
    hash: u64,
    counts: BTreeMap<&'static str, usize>,
}

impl Record {
    pub fn note(&mut self, query: &'static str, results: impl IntoIterator<Item: Debug>) {
        let count = results
            .into_iter()
            .map(|result| write!(self, "{result:?}"))
            .filter(Result::is_ok)
            .count();
        write!(self, "{count}").unwrap();
        *self.counts.entry(query).or_default() += count;
    }

    pub fn finish(self) -> u64 {
        assert!(
            self.counts.values().all(|&count| count > 0),
            "a query found nothing: {:?}",
            self.counts
        );
        self.hash
    }
}

impl Write for Record {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mix = |hash: u64, byte| {
            (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x517c_c1b7_2722_0a95)
        };
        self.hash = text.bytes().fold(self.hash, mix);
        Ok(())
    }
}

//! A 64-bit multiply and xor-shift hash, for part names, shapes and the state hash.
//!
//! It depends on neither the word size nor the byte order, and is not cryptographic. Stored worlds
//! hold its output in each `PartKey`, so it must never change.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub struct Hasher(u64);

impl Hasher {
    pub const fn new() -> Self {
        Self(0x243f_6a88_85a3_08d3)
    }

    #[inline]
    pub fn word(&mut self, word: impl Into<u64>) -> &mut Self {
        let mixed = (self.0 ^ word.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = (mixed ^ (mixed >> 29)).wrapping_add(1);
        self
    }

    pub fn floats(&mut self, values: &[f32]) -> &mut Self {
        values.iter().fold(self, |hasher, value| hasher.word(value.to_bits()))
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        text.bytes().fold(self.word(text.len() as u64), Self::word)
    }

    pub fn finish(&self) -> u64 {
        self.0
    }
}

/// A hash that is worked out when it is first asked for. It is in halves, which any machine can share.
pub struct LazyHash([AtomicU32; 2]);

impl LazyHash {
    pub const fn new() -> Self {
        Self([const { AtomicU32::new(0) }; 2])
    }

    pub fn get_or(&self, compute: impl FnOnce() -> u64) -> u64 {
        let mut halves = self.0.each_ref().map(|half| half.load(Relaxed));
        if halves.contains(&0) {
            let hash = compute();
            halves = [hash as u32, (hash >> 32) as u32].map(|half| half.max(1));
            self.0.iter().zip(halves).for_each(|(place, half)| place.store(half, Relaxed));
        }
        u64::from(halves[1]) << 32 | u64::from(halves[0])
    }
}

/// A copy is made only to be changed, so it starts unknown.
impl Clone for LazyHash {
    fn clone(&self) -> Self {
        Self::new()
    }
}

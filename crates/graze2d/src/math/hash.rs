//! A 64-bit multiply and xor-shift hash, for part names, shapes and the state hash.
//!
//! It depends on neither the word size nor the byte order, and is not cryptographic. Stored worlds
//! hold its output in each `PartKey`, so it must never change.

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

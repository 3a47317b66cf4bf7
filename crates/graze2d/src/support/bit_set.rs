//! A set of small ids, as one bit each. Listing the members in order reads a word for every 64 ids,
//! so a set that is nearly empty costs next to nothing, however large it once was.

use super::buffers::make_room;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Default)]
pub struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
    }

    pub fn set(&mut self, id: u32, is_member: bool) {
        let (word, bit) = (id as usize / 64, id % 64);
        if word >= self.words.len() {
            make_room(&mut self.words, word + 1);
            self.words.resize(word + 1, 0);
        }
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(is_member) << bit;
    }

    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        self.words.get(id as usize / 64).is_some_and(|word| word >> (id % 64) & 1 != 0)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        let (mut word, mut next) = (0u64, 0);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                while word == 0 {
                    (word, next) = (*self.words.get(next)?, next + 1);
                }
                let id = 64 * (next as u32 - 1) + word.trailing_zeros();
                word &= word - 1;
                Some(id)
            },
        )
    }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    core::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The word in which a range of bits is set. The range may reach past the word.
#[inline(always)]
pub fn bit_range(Range { start, end }: Range<u32>) -> u64 {
    u64::MAX.unbounded_shl(start) & !u64::MAX.unbounded_shl(end)
}

/// The lowest run of set bits.
#[inline]
pub fn lowest_run(row: u64) -> u64 {
    row & !row.wrapping_add(row & row.wrapping_neg())
}

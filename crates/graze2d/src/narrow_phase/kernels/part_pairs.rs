//! Sets of pairs of parts, as 8×8 bit matrices in a `u64`. Bit 8i + j stands for part i of the
//! first shape and part j of the second. The lowest pair is found without a branch.

use crate::math::simd::LANES;

/// Some pairs among eight parts of one shape, the rows, and eight of another, the columns.
#[derive(Clone, Copy)]
pub struct PartPairs {
    /// The index of the first of the eight parts, in each shape.
    pub first: [usize; 2],
    /// The pairs that may meet.
    pub near: u64,
}

/// The anti-diagonals: for each sum of a row and a column, the bits that have that sum.
const DIAGONALS: [u64; 2 * LANES] = {
    let (mut diagonals, mut bit) = ([0; 2 * LANES], 0);
    while bit < LANES * LANES {
        diagonals[bit / LANES + bit % LANES] |= 1 << bit;
        bit += 1;
    }
    diagonals
};

impl PartPairs {
    /// The matrix that has a bit wherever both its row and its column do.
    #[inline(always)]
    pub fn product(rows: u8, columns: u8) -> u64 {
        const BYTES: u64 = 0x0101_0101_0101_0101;
        // Byte i keeps bit i of `rows`. Adding 0x7f carries that bit to the top of its byte.
        let own_bit = (u64::from(rows) * BYTES) & 0x8040_2010_0804_0201;
        (((own_bit + 0x7f * BYTES) >> 7) & BYTES) * u64::from(columns)
    }

    /// The pair at a bit.
    #[inline(always)]
    pub fn at(&self, bit: u32) -> [usize; 2] {
        let [row, column] = [bit as usize / LANES, bit as usize % LANES];
        [self.first[0] + row, self.first[1] + column]
    }

    /// The bit of the near pair whose indices have the least sum, or any bit if no pair is near. A
    /// tie goes to the lowest part of the first shape, or of the second if `second_leads`.
    #[inline(always)]
    pub fn lowest(&self, second_leads: bool) -> u32 {
        // Shifting each row by its index lines up the pairs of equal sum.
        let mut sums = self.near;
        for (rows, even) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0xffff_0000_ffff), (4, 0xffff_ffff)] {
            sums = sums & even | (sums >> (8 * rows) & even) << rows;
        }
        let tied = self.near & DIAGONALS[sums.trailing_zeros() as usize % DIAGONALS.len()];
        let last = 63u32.wrapping_sub(tied.leading_zeros());
        core::hint::select_unpredictable(second_leads, last, tied.trailing_zeros()) % u64::BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_pair_has_the_least_sum_and_then_the_lowest_leading_part() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (rows, columns) = (rng.u8(1..), rng.u8(1..));
            let has = |bit: &u32| rows >> (bit / 8) & columns >> (bit % 8) & 1 != 0;
            let all = (0..64).filter(has).fold(0, |bits, bit| bits | 1 << bit);
            assert_eq!(PartPairs::product(rows, columns), all);

            let near = all & rng.u64(..) | 1 << 63;
            let pairs = PartPairs { first: [0, 0], near };
            for lead in [0, 1] {
                let listed =
                    (0..64).filter(|bit| near >> bit & 1 != 0).map(|bit| [bit / 8, bit % 8]);
                let lowest = listed.min_by_key(|parts| (parts[0] + parts[1], parts[lead]));
                assert_eq!(Some(pairs.at(pairs.lowest(lead == 1))), lowest);
            }
        }
    }
}

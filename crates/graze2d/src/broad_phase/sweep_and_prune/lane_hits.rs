//! From the lane masks of vector tests to pairs of slots, with no branch on any candidate.

use crate::broad_phase::pair_key::Key;
use crate::math::simd::LANES;
use crate::support::buffers::make_ample_room;
use alloc::vec::Vec;

/// The lanes of the eight boxes at `base` that overlap box `index`; at least one.
#[derive(Clone, Copy, Default)]
pub struct Meeting {
    pub index: u32,
    pub base: u32,
    pub lanes: u32,
}

/// So many are gathered before they are expanded.
pub const MEETINGS: usize = 512;

/// Appends the key of each lane that is wanted. `key_of` is given the index, the base and the lane.
///
/// It takes one lane from each meeting a round, which needs no branch on how many it has.
#[inline(always)]
pub fn expand(
    mut meetings: &mut [Meeting],
    keys: &mut Vec<Key>,
    key_of: impl Fn(usize, usize, usize) -> (Key, bool),
) {
    while !meetings.is_empty() {
        let (start, mut found, mut kept) = (keys.len(), 0, 0);
        if start + meetings.len() > keys.capacity() {
            make_ample_room(keys, (start + meetings.len()) * 9 / 8);
        }
        keys.resize(start + meetings.len(), Key::default());
        let fresh = &mut keys[start..];
        for at in 0..meetings.len() {
            let Meeting { index, base, lanes } = meetings[at];
            let lane = lanes.trailing_zeros() as usize % LANES;
            let (key, wanted) = key_of(index as usize, base as usize, lane);
            fresh[found] = key;
            found += usize::from(wanted);
            let lanes = lanes & (lanes - 1);
            meetings[kept] = Meeting { index, base, lanes };
            kept += usize::from(lanes != 0);
        }
        keys.truncate(start + found);
        meetings = &mut meetings[..kept];
    }
}

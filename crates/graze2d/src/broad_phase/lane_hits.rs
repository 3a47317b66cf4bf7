//! Turns the lane masks of vector overlap tests into pair keys, with no branch on any
//! candidate. Lane hits go in, and one key is appended for each set lane that the caller wants.

use super::pair_key::PairKey;
use crate::math::simd::LANES;
use crate::support::buffers::make_ample_room;
use alloc::vec::Vec;

/// Which of the eight boxes at `base` overlap box `index`. At least one lane is set.
#[derive(Clone, Copy, Default)]
pub struct LaneHits {
    pub index: u32,
    pub base: u32,
    pub lanes: u32,
}

/// The most lane hits that are gathered before they are expanded.
pub const MAX_LANE_HITS: usize = 512;

/// Appends the key of each wanted lane. `key_of` maps an index, a base and a lane to the key and
/// whether it is wanted.
///
/// Each round takes one lane from every mask, so no branch depends on how many lanes a mask has.
#[inline(always)]
pub fn expand(
    mut lane_hits: &mut [LaneHits],
    keys: &mut Vec<PairKey>,
    key_of: impl Fn(usize, usize, usize) -> (PairKey, bool),
) {
    while !lane_hits.is_empty() {
        let (start, mut found, mut kept) = (keys.len(), 0, 0);
        if start + lane_hits.len() > keys.capacity() {
            make_ample_room(keys, (start + lane_hits.len()) * 9 / 8);
        }
        keys.resize(start + lane_hits.len(), PairKey::default());
        let fresh = &mut keys[start..];
        for at in 0..lane_hits.len() {
            let LaneHits { index, base, lanes } = lane_hits[at];
            let lane = lanes.trailing_zeros() as usize % LANES;
            let (key, wanted) = key_of(index as usize, base as usize, lane);
            fresh[found] = key;
            found += usize::from(wanted);
            let lanes = lanes & (lanes - 1);
            lane_hits[kept] = LaneHits { index, base, lanes };
            kept += usize::from(lanes != 0);
        }
        keys.truncate(start + found);
        lane_hits = &mut lane_hits[..kept];
    }
}

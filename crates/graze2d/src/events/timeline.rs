//! The order of a step's events: by time, and at one time by their pairs.
//!
//! The changes come in the order of their pairs, so a sort of times and indices gives both. An end
//! has no time of its own. It follows its begin if that is in this step, and else counts as at 0.

use super::Phase;
use crate::pairs::onset::Onset;
use crate::support::buffers::make_ample_room;
use alloc::vec::Vec;

#[derive(Default)]
pub struct Timeline {
    /// For each change after time 0, the bits of the time above those of the index.
    later: Vec<u64>,
}

impl Timeline {
    /// Emits the events of the changes, each with its time and, for a begin, its onset. `read`
    /// gives a change's onset, if it begins, and whether it ends.
    pub fn play<C>(
        &mut self,
        changes: &[C],
        read: impl Fn(&C) -> (Option<Onset>, bool),
        mut emit: impl FnMut(&C, Phase, f32, Option<Onset>),
    ) {
        let mut emit_both = |change: &C| {
            let (onset, ends) = read(change);
            if let Some(Onset { t, .. }) = onset {
                emit(change, Phase::Begin, t, onset);
            }
            if ends {
                emit(change, Phase::End, onset.map_or(0.0, |onset| onset.t), None);
            }
        };
        self.later.clear();
        make_ample_room(&mut self.later, changes.len());
        for (change, index) in changes.iter().zip(0..) {
            match read(change).0 {
                Some(Onset { t, .. }) if t > 0.0 => {
                    self.later.push(u64::from(t.to_bits()) << 32 | index);
                }
                _ => emit_both(change),
            }
        }
        self.later.sort_unstable();
        self.later.iter().for_each(|&key| emit_both(&changes[key as u32 as usize]));
    }
}

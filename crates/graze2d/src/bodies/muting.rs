//! The pairs that steps report no events about: those of a muted body, and those of muted layers.
//!
//! Two bodies meet through each layer of one that the other's mask has. They are muted only if
//! every such layer of one is muted with every such layer of the other, so a body that is on all
//! layers is not silenced by a rule for two of them.

use super::Bodies;

#[derive(Clone, Copy, Default)]
pub struct MutedLayers {
    /// For each layer, the layers that it is muted with. The table is symmetric.
    rows: [u32; 32],
    /// The layers that are muted with any.
    any: u32,
    /// The layers that are muted with all.
    all: u32,
}

/// The numbers of the bits that are set.
fn each_layer(layers: u32) -> impl Iterator<Item = usize> {
    let rests = core::iter::successors(Some(layers), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl MutedLayers {
    /// Whether every layer of `ours` is muted with every layer of `theirs`.
    #[inline]
    pub fn covers(&self, ours: u32, theirs: u32) -> bool {
        each_layer(ours & !self.all).all(|layer| theirs & !self.rows[layer] == 0)
    }

    /// Each layer that is muted with any, as a bit, and those others.
    pub fn entries(&self) -> impl Iterator<Item = [u32; 2]> {
        each_layer(self.any).map(|layer| [1 << layer, self.rows[layer]])
    }

    #[cfg(feature = "unstable-validate")]
    pub fn is_symmetric(&self) -> bool {
        let has = |row: usize, layer: usize| self.rows[row] >> layer & 1 != 0;
        (0..32).all(|row| (0..32).all(|layer| has(row, layer) == has(layer, row)))
    }
}

impl Bodies {
    pub fn muted_layers(&self) -> &MutedLayers {
        &self.muted_layers
    }

    pub fn set_layers_muted(&mut self, ours: u32, theirs: u32, muted: bool) {
        let MutedLayers { rows, any, all } = &mut self.muted_layers;
        let before = *rows;
        for (layers, others) in [(ours, theirs), (theirs, ours)] {
            for layer in each_layer(layers) {
                rows[layer] = if muted { rows[layer] | others } else { rows[layer] & !others };
            }
        }
        *any = rows.iter().fold(0, |any, row| any | row);
        *all = rows.iter().fold(u32::MAX, |all, row| all & row);
        if !muted && *rows != before {
            self.flag_untested();
        }
    }

    pub fn any_muted(&self) -> bool {
        self.census.muted > 0 || self.muted_layers.any != 0
    }

    /// Whether steps leave out two bodies that interact.
    #[inline]
    pub fn are_muted(&self, [first, second]: [u32; 2]) -> bool {
        let by_layers = || {
            let (a, b) = (self.state(first), self.state(second));
            self.muted_layers.covers(a.layers & b.mask, b.layers & a.mask)
        };
        (self.census.muted > 0 && (self.traits(first).muted || self.traits(second).muted))
            || (self.muted_layers.any != 0 && by_layers())
    }

    /// Flags the muted pairs that steps have left untested, so that the next update finds them.
    pub fn flag_untested(&mut self) {
        let dirty = &mut self.dirty;
        dirty.untested.ids().iter().for_each(|&slot| dirty.pairs.insert(slot));
        dirty.untested.clear();
    }
}

//! Which layers look at which. Two bodies interact only if each one's mask has a layer of the other,
//! so a search need not offer a body those that would not look back.

use crate::broad_phase::Layers;
use crate::support::bit_set::set_bits;

/// By layer, the layers of all the bodies whose masks have it. It may also count bodies that have
/// since changed or gone.
#[derive(Clone, Copy, Default)]
pub struct Watchers([u32; 32]);

impl Watchers {
    #[inline]
    pub fn add(&mut self, Layers { on, mask }: Layers) {
        for (layer, watchers) in self.0.iter_mut().enumerate() {
            *watchers |= if mask & 1 << layer != 0 { on } else { 0 };
        }
    }

    /// A body's mask, less the layers on which no body looks at it.
    #[inline]
    pub fn answered(&self, Layers { on, mask }: Layers) -> u32 {
        set_bits(on.into()).fold(0, |all, layer| all | self.0[layer as usize % 32]) & mask
    }

    #[cfg(feature = "unstable-validate")]
    pub fn has(&self, Layers { on, mask }: Layers) -> bool {
        set_bits(mask.into()).all(|layer| self.0[layer as usize] & on == on)
    }
}

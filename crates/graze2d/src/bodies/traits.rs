//! The settings that most bodies leave alone, and that a slot has no room for.
//!
//! They lie in a list by slot, which ends at the last body that ever had any.

use super::Bodies;
use crate::body_id::BodyId;
use crate::check;
use crate::error::Result;
use crate::math::{Ordered, Vec2};
use crate::narrow_phase::Placed;
use crate::narrow_phase::blocking_sweep::rest_gap;
use crate::support::buffers::make_room;
use crate::support::id_set::IdSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    /// The one-way direction as it was given; `None` for a body that is solid both ways.
    pub one_way: Option<Vec2>,
    /// How far the surface carries a character in a step, in the body's frame.
    pub conveyor: Vec2,
    /// Bodies of one group never meet each other. Zero is no group.
    pub group: u32,
    /// Whether the body has had a slide applied, or was marked as a character.
    pub character: bool,
    /// Whether steps report no events about the body.
    pub muted: bool,
}

impl Traits {
    pub const NONE: Self =
        Self { one_way: None, conveyor: Vec2::ZERO, group: 0, character: false, muted: false };

    pub(super) fn check(&self) -> Result<()> {
        self.one_way.map(|way| check::direction("one-way direction", way)).transpose()?;
        check::point("conveyor's move", self.conveyor).map(drop)
    }
}

/// Which traits are in use, so that a world pays only for those.
#[derive(Default)]
pub struct Census {
    /// The number of bodies that are in a group.
    pub grouped: usize,
    /// The number of muted bodies.
    pub muted: usize,
    /// Every character, and the slots that have had one since the last step.
    pub characters: IdSet,
}

impl Census {
    pub fn copy_from(&mut self, other: &Self) {
        (self.grouped, self.muted) = (other.grouped, other.muted);
        self.characters.copy_from(&other.characters);
    }

    fn count(&mut self, slot: u32, old: &Traits, new: &Traits) {
        self.grouped = self.grouped + usize::from(new.group != 0) - usize::from(old.group != 0);
        self.muted = self.muted + usize::from(new.muted) - usize::from(old.muted);
        if new.character {
            self.characters.grow(slot as usize + 1);
            self.characters.insert(slot);
        }
    }
}

impl Bodies {
    #[inline]
    pub fn traits(&self, slot: u32) -> &Traits {
        self.traits.get(slot as usize).unwrap_or(&Traits::NONE)
    }

    /// The direction of a one-way body, or zero.
    #[inline]
    pub fn one_way(&self, slot: u32) -> Vec2 {
        self.traits(slot).one_way.unwrap_or(Vec2::ZERO)
    }

    #[inline(always)]
    pub fn is_character(&self, slot: u32) -> bool {
        self.census.characters.contains(slot) && self.traits(slot).character
    }

    /// The widest gap at which two bodies touch, for events: the larger rest gap of those that are
    /// characters, or zero.
    #[inline(always)]
    pub fn touching_gap(&self, [a, b]: [u32; 2]) -> f64 {
        let gap = |slot| if self.is_character(slot) { self.rest_gap(slot) } else { 0.0 };
        gap(a).at_least(gap(b))
    }

    /// A body's rest gap. It leaves out the move, so that a contact does not come and go with that.
    pub(super) fn rest_gap(&self, slot: u32) -> f64 {
        let body = &self.slots[slot as usize];
        let place = |shape| Placed::new(shape, &body.state.pose(), body.state.position.to_f64());
        body.shape().map_or(0.0, |shape| rest_gap(&place(shape), 0.0))
    }

    /// Flags the pairs of the characters to be found again, since a step does not keep those that
    /// are only within a rest gap. Returns whether there are any characters.
    pub fn flag_characters(&mut self) -> bool {
        let Self { census: Census { characters, .. }, traits, dirty, .. } = self;
        characters.retain(|slot| traits[slot as usize].character);
        let heard = characters.ids().iter().filter(|&&slot| !traits[slot as usize].muted);
        heard.map(|&slot| dirty.pairs.insert(slot)).count() > 0
    }

    pub fn any_grouped(&self) -> bool {
        self.census.grouped > 0
    }

    /// Whether two bodies are of one group, and so never meet.
    #[inline]
    pub fn are_grouped(&self, [a, b]: [u32; 2]) -> bool {
        let group = self.traits(a).group;
        group != 0 && group == self.traits(b).group
    }

    #[inline]
    pub fn change_traits(&mut self, id: BodyId, change: impl FnOnce(&mut Traits)) -> Result<()> {
        self.get(id)?;
        let old = *self.traits(id.slot);
        let mut traits = old;
        change(&mut traits);
        if traits != old {
            traits.check()?;
            // Adding zero turns -0 into 0, so that equal traits have equal bits.
            traits.conveyor += Vec2::ZERO;
            self.edit(id)?;
            self.census.count(id.slot, &old, &traits);
            make_room(&mut self.traits, self.slots.len());
            self.traits.resize(self.traits.len().max(id.slot() + 1), Traits::NONE);
            self.traits[id.slot()] = traits;
        }
        Ok(())
    }
}

//! The settings that most bodies leave alone, and that a slot has no room for.
//!
//! They lie in a list by slot, which ends at the last body that ever had any.

use super::Bodies;
use crate::body_id::BodyId;
use crate::check;
use crate::error::Result;
use crate::math::Vec2;
use crate::support::buffers::make_room;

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

    /// Whether two bodies are of one group, and so never meet.
    #[inline]
    pub fn are_grouped(&self, [a, b]: [u32; 2]) -> bool {
        let group = self.traits(a).group;
        group != 0 && group == self.traits(b).group
    }

    #[inline]
    pub fn change_traits(&mut self, id: BodyId, change: impl FnOnce(&mut Traits)) -> Result<()> {
        self.get(id)?;
        let mut traits = *self.traits(id.slot);
        change(&mut traits);
        if traits != *self.traits(id.slot) {
            traits.check()?;
            self.edit(id)?;
            make_room(&mut self.traits, self.slots.len());
            self.traits.resize(self.traits.len().max(id.slot() + 1), Traits::NONE);
            self.traits[id.slot()] = traits;
        }
        Ok(())
    }
}

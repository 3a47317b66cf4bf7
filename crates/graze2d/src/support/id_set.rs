//! A set of small ids, kept as both a flag for each id and a list of the members. Insertion and
//! look-up take constant time, and listing or clearing takes time in proportion to the members. An
//! id's flag is set exactly when the id is in the list.

use super::buffers;
use super::buffers::make_room;
use alloc::vec::Vec;

#[derive(Default)]
pub struct IdSet {
    is_member: Vec<bool>,
    members: Vec<u32>,
}

impl IdSet {
    pub fn copy_from(&mut self, other: &Self) {
        self.is_member.clone_from(&other.is_member);
        make_room(&mut self.members, other.members.capacity().min(other.is_member.len()));
        self.members.clone_from(&other.members);
    }

    /// Allows the ids below `len`.
    pub fn grow(&mut self, len: usize) {
        make_room(&mut self.is_member, len);
        self.is_member.resize(len.max(self.is_member.len()), false);
    }

    /// Makes room for every allowed id at once, so that no insertion allocates.
    pub fn reserve_all(&mut self) {
        make_room(&mut self.members, self.is_member.len());
    }

    #[inline(always)]
    pub fn contains(&self, id: u32) -> bool {
        self.is_member.get(id as usize) == Some(&true)
    }

    /// Takes no branch on each id, which must be allowed.
    #[inline(always)]
    pub fn contains_any(&self, ids: impl Iterator<Item = u32>) -> bool {
        ids.fold(false, |any, id| any | self.is_member[id as usize])
    }

    #[inline(always)]
    pub fn insert(&mut self, id: u32) {
        if !core::mem::replace(&mut self.is_member[id as usize], true) {
            buffers::push(&mut self.members, id);
        }
    }

    /// The members, in order of insertion or as last sorted.
    #[inline]
    pub fn ids(&self) -> &[u32] {
        &self.members
    }

    pub fn sort(&mut self) {
        self.members.sort_unstable();
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.members.len() > self.is_member.len() / 16 {
            self.is_member.fill(false);
        } else {
            self.members.iter().for_each(|&id| self.is_member[id as usize] = false);
        }
        self.members.clear();
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        self.members.retain(|&id| {
            self.is_member[id as usize] = keep(id);
            self.is_member[id as usize]
        });
    }
}

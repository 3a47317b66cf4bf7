//! Handles to what a context owns. One that was released stays stale, also if its slot is reused.

use bytemuck::{Pod, Zeroable};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::{Error, Result};

/// A shape, a world or a collider file.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Handle([u32; 2]);

impl Handle {
    fn key(self) -> DefaultKey {
        KeyData::from_ffi(bytemuck::cast(self)).into()
    }
}

pub(crate) struct Table<T> {
    items: SlotMap<DefaultKey, T>,
    /// What an item is called in an error.
    kind: &'static str,
}

impl<T> Table<T> {
    pub fn new(kind: &'static str) -> Self {
        Self { items: SlotMap::new(), kind }
    }

    pub fn add(&mut self, item: T) -> Handle {
        bytemuck::cast(self.items.insert(item).data().as_ffi())
    }

    pub fn get(&self, handle: Handle) -> Result<&T> {
        self.items.get(handle.key()).ok_or_else(|| released(self.kind))
    }

    pub fn get_mut(&mut self, handle: Handle) -> Result<&mut T> {
        self.items.get_mut(handle.key()).ok_or_else(|| released(self.kind))
    }

    /// Two items, whose handles must differ.
    pub fn get_two(&mut self, handles: [Handle; 2]) -> Result<[&mut T; 2]> {
        self.items.get_disjoint_mut(handles.map(Handle::key)).ok_or_else(|| released(self.kind))
    }

    /// Does nothing if the item was already released.
    pub fn release(&mut self, handle: Handle) {
        self.items.remove(handle.key());
    }
}

#[cold]
fn released(kind: &str) -> Error {
    Error(format!("the {kind} was released, and can no longer be used"))
}

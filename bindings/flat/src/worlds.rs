//! Whole worlds: making, copying, saving and releasing them.

use std::collections::HashSet;

use graze2d::World;

use crate::records::{Entry, Key, key};
use crate::{Context, Error, Handle, Result};

/// # Worlds
impl Context {
    pub fn new_world(&mut self, width: Option<f32>, height: Option<f32>) -> Result<Handle> {
        Ok(self.worlds.add(World::wrapping(width, height)?))
    }

    pub fn release_world(&mut self, world: Handle) -> Result<()> {
        self.worlds.release(world);
        Ok(())
    }

    pub fn periods(&self, world: Handle) -> Result<(Option<f32>, Option<f32>)> {
        Ok(self.worlds.get(world)?.periods().into())
    }

    /// Every body, by slot.
    pub fn entries(&mut self, world: Handle) -> Result<&[Entry]> {
        let world = self.worlds.get(world)?;
        let entry = |body| Some(Entry::new(world, body, *world.data(body).ok()?));
        Ok(self.lists[0].fill(world.ids().filter_map(entry)))
    }

    pub fn clear(&mut self, world: Handle) -> Result<()> {
        self.worlds.get_mut(world)?.clear();
        Ok(())
    }

    pub fn clear_motions(&mut self, world: Handle) -> Result<()> {
        self.worlds.get_mut(world)?.clear_motions();
        Ok(())
    }
}

/// # Rollback and saving
impl Context {
    /// Makes one world a clone of another, in the memory that it already has.
    pub fn copy_world(&mut self, to: Handle, from: Handle) -> Result<()> {
        if to == from {
            return self.worlds.get(to).map(drop);
        }
        let [to, from] = self.worlds.get_two([to, from])?;
        to.clone_from(from);
        Ok(())
    }

    pub fn state_hash(&self, world: Handle) -> Result<Key> {
        Ok(key(self.worlds.get(world)?.state_hash()))
    }

    /// The postcard bytes of the `World<u64>`.
    pub fn save(&self, world: Handle) -> Result<Vec<u8>> {
        postcard::to_allocvec(self.worlds.get(world)?).map_err(Error::new)
    }

    /// The removed bodies that the next step will name in its events. A binding asks for them in
    /// a world that it has loaded.
    pub fn departed(&mut self, world: Handle) -> Result<&[Entry]> {
        let (mut world, events) = (self.worlds.get(world)?.clone(), &mut self.scratch.events);
        world.step(events);
        let of_bodies = events.bodies().iter().map(|it| [(it.a, it.data_a), (it.b, it.data_b)]);
        let of_parts = events.parts().iter().map(|it| [(it.a, it.data_a), (it.b, it.data_b)]);
        let gone = of_bodies.chain(of_parts).flatten().filter(|&(body, _)| !world.contains(body));
        let mut seen = HashSet::new();
        let gone = gone.filter(|&(body, _)| seen.insert(body));
        Ok(self.lists[0].fill(gone.map(|(body, key)| Entry::new(&world, body, key))))
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<Handle> {
        self.names.exist = true;
        let cause = match postcard::take_from_bytes(bytes) {
            Ok((world, [])) => return Ok(self.worlds.add(world)),
            Ok(_) => "other bytes follow its end",
            Err(postcard::Error::DeserializeUnexpectedEnd) => "it is cut short, or is no world",
            // Postcard drops the library's own message.
            Err(_) => "it is damaged, is from a later version of graze2d, or is no world",
        };
        Err(Error(format!("the saved world cannot be loaded: {cause}")))
    }
}

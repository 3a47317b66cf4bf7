//! The names of parts, as numbers, so that a record has a fixed size and a binding makes each
//! string once.

use std::collections::HashMap;

use graze2d::{BodyId, Shape, World};

use crate::records::{NONE, PartRef};
use crate::{Context, Result};

#[derive(Default)]
pub(crate) struct Names {
    numbers: HashMap<String, u32>,
    texts: Vec<String>,
    /// Whether any shape may have a named part. If none has, a result spares two cache misses.
    pub exist: bool,
}

impl Names {
    pub fn label(&mut self, index: usize, name: Option<&str>) -> PartRef {
        PartRef { index: index as u32, name: name.map_or(NONE, |name| self.number(name)) }
    }

    pub fn in_shape(&mut self, shape: Option<&Shape>, index: usize) -> PartRef {
        self.label(index, shape.and_then(|shape| shape.parts().get(index)?.name()))
    }

    /// A part of a body's shape, or of the tile in that cell.
    #[inline]
    pub fn in_body(
        &mut self,
        world: &World<u64>,
        body: BodyId,
        cell: Option<[u32; 2]>,
        index: usize,
    ) -> PartRef {
        if !self.exist {
            return PartRef { index: index as u32, name: NONE };
        }
        let tile = || {
            let map = world.tiles(body).ok()?;
            map.shapes().get(map.get(cell?)?.index())
        };
        self.in_shape(world.shape(body).ok().or_else(tile), index)
    }

    fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let number = self.texts.len() as u32;
            self.numbers.insert(name.into(), number);
            self.texts.push(name.into());
            number
        })
    }
}

/// # Names of parts
impl Context {
    /// The name that a result gave this number for.
    pub fn name(&self, number: u32) -> Option<&str> {
        self.names.texts.get(number as usize).map(String::as_str)
    }

    /// Starts the numbers again, since a game may make up new names for ever.
    pub fn forget_names(&mut self) -> Result<()> {
        self.names = Names { exist: self.names.exist, ..Names::default() };
        Ok(())
    }
}

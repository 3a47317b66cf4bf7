//! One body at a time: inserting, moving, changing and reading it.

use graze2d::{Body, BodyId, World};

use crate::records::{Entry, Id, Key, Motion, Point, Pose, Traits, number, or_zero};
use crate::{Context, Handle, PartKey, Result};

/// All of a new body but what it is made of.
#[derive(Clone, Copy)]
pub struct BodyDef {
    /// By default the bits of the body's handle, which no other body of the world has.
    pub key: Option<Key>,
    pub pose: Pose,
    pub layers: u32,
    pub mask: u32,
    pub group: u32,
    pub sensor: bool,
    pub muted: bool,
    pub character: bool,
    pub one_way: Option<Point>,
    pub conveyor: Point,
}

impl BodyDef {
    pub(crate) fn insert(self, body: Body<u64>, world: &mut World<u64>) -> Result<Entry> {
        let body = body.at(self.pose).with_layers(self.layers).with_mask(self.mask);
        let body = body.with_group(self.group).sensor(self.sensor).muted(self.muted);
        let body = body.character(self.character).conveyor(self.conveyor);
        let id = world.insert(self.one_way.into_iter().fold(body, Body::one_way))?;
        let key = self.key.map_or(id.to_bits(), number);
        *world.data_mut(id)? = key;
        Ok(Entry::new(world, id, key))
    }
}

/// A new value for one of a body's settings.
#[derive(Clone, Copy)]
pub enum Setting {
    Shape(Handle),
    Scale(f32),
    Flip(bool),
    Layers(u32),
    Mask(u32),
    Group(u32),
    Sensor(bool),
    Muted(bool),
    Character(bool),
    OneWay(Option<Point>),
    Conveyor(Point),
}

/// # Bodies
impl Context {
    pub fn insert(&mut self, world: Handle, shape: Handle, body: BodyDef) -> Result<Entry> {
        body.insert(Body::new(self.shapes.get(shape)?, 0), self.worlds.get_mut(world)?)
    }

    pub fn remove(&mut self, world: Handle, body: Id) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.remove(body.into()).map(drop)?)
    }

    /// The error for a stale handle. A handle can also name a live body of another world, or of
    /// this one after a rollback, which only the binding can tell.
    pub fn refuse_body(&self, world: Handle, body: Id) -> Result<()> {
        self.worlds.get(world)?;
        Err(graze2d::Error::StaleBody(body.into()).into())
    }

    pub fn place(&mut self, world: Handle, body: Id, pose: Pose) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.place(body.into(), pose.into())?)
    }

    pub fn place_at(&mut self, world: Handle, body: Id, position: Point) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.place_at(body.into(), position)?)
    }

    pub fn move_by(&mut self, world: Handle, body: Id, motion: Motion) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.move_by(body.into(), motion)?)
    }

    pub fn move_to(&mut self, world: Handle, body: Id, position: Point) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.move_to(body.into(), position)?)
    }

    pub fn turn_to(&mut self, world: Handle, body: Id, angle: f32) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.turn_to(body.into(), angle)?)
    }

    pub fn pose(&self, world: Handle, body: Id) -> Result<Pose> {
        Ok(self.worlds.get(world)?.pose(body.into())?.into())
    }

    pub fn motion(&self, world: Handle, body: Id) -> Result<Motion> {
        let motion = self.worlds.get(world)?.motion(body.into())?;
        Ok(Motion { by: motion.displacement().into(), turn: motion.turn() })
    }

    pub fn set(&mut self, world: Handle, body: Id, setting: Setting) -> Result<()> {
        let (world, id) = (self.worlds.get_mut(world)?, BodyId::from(body));
        Ok(match setting {
            Setting::Shape(shape) => world.set_shape(id, self.shapes.get(shape)?),
            Setting::Scale(scale) => world.set_scale(id, scale),
            Setting::Flip(flip) => world.set_flip(id, flip),
            Setting::Layers(layers) => world.set_layers(id, layers),
            Setting::Mask(mask) => world.set_mask(id, mask),
            Setting::Group(group) => world.set_group(id, group),
            Setting::Sensor(sensor) => world.set_sensor(id, sensor),
            Setting::Muted(muted) => world.set_muted(id, muted),
            Setting::Character(character) => world.set_character(id, character),
            Setting::OneWay(direction) => world.set_one_way(id, direction),
            Setting::Conveyor(by) => world.set_conveyor(id, by),
        }?)
    }

    pub fn traits(&self, world: Handle, body: Id) -> Result<Traits> {
        let (world, id) = (self.worlds.get(world)?, BodyId::from(body));
        Ok(Traits {
            layers: world.layers(id)?,
            mask: world.mask(id)?,
            group: world.group(id)?,
            sensor: world.is_sensor(id)?.into(),
            muted: world.is_muted(id)?.into(),
            character: world.is_character(id)?.into(),
            one_way: or_zero(world.one_way_direction(id)?),
            conveyor: world.conveyor(id)?.into(),
        })
    }

    /// A new handle to the body's shape, or `None` if `known` has the same parts.
    pub fn shape(
        &mut self,
        world: Handle,
        body: Id,
        known: Option<Handle>,
    ) -> Result<Option<Handle>> {
        let shape = self.worlds.get(world)?.shape(body.into())?;
        let known = known.and_then(|known| self.shapes.get(known).ok());
        let is_known = known.is_some_and(|known| known.parts() == shape.parts());
        Ok((!is_known).then(|| self.shapes.add(shape.clone())))
    }

    pub fn reshape_line(
        &mut self,
        world: Handle,
        body: Id,
        part: PartKey<'_>,
        points: &[Point],
        radius: f32,
    ) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.reshape_line(body.into(), part, points, radius)?)
    }

    pub fn set_part_enabled(
        &mut self,
        world: Handle,
        body: Id,
        part: PartKey<'_>,
        on: bool,
    ) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.set_part_enabled(body.into(), part, on)?)
    }

    pub fn preset_part_enabled(
        &mut self,
        world: Handle,
        body: Id,
        part: PartKey<'_>,
        on: bool,
    ) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.preset_part_enabled(body.into(), part, on)?)
    }

    pub fn is_part_enabled(&self, world: Handle, body: Id, part: PartKey<'_>) -> Result<bool> {
        Ok(self.worlds.get(world)?.is_part_enabled(body.into(), part)?)
    }
}

//! [`World`], the public face of the library. It owns the body store, the game's data, the pair
//! finder and the event tracker, and delegates to them. This file creates, removes and reads
//! bodies. `data` has an entry for each slot, which is `Some` exactly when the slot holds a body.

mod bulk;
mod bullets;
mod crowd;
mod edit;
mod slide;
mod snapshot;
mod step;
mod terrain;
mod view;

#[cfg(test)]
mod pair_cache_tests;

pub use view::View;

use crate::bodies::{Bodies, Body, BodyKind, State};
use crate::body_id::BodyId;
use crate::collider::{ColliderRef, TileMap};
use crate::crowd::Separator;
use crate::error::{Error, Result};
use crate::events::EventTracker;
use crate::math::{Motion, Pose, Rect, Vec2, Wrap};
use crate::narrow_phase::Placed;
use crate::pairs::PairFinder;
use crate::scene::BodyOverlap;
use crate::shape::{Part, Posed, Shape, outline, skip_disabled};
use crate::support::buffers::make_room;
use crate::support::id_set::IdSet;
use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering};

/// Bodies that move, each with a `T` of the game's own.
///
/// A frame goes: move the bodies, ask what you need of a [`view`](Self::view), then
/// [`step`](Self::step) for the events. There are no body types to declare and nothing to tune.
///
/// Every call that takes a [`BodyId`] fails with [`Error::StaleBody`] if the body is gone, and
/// every call that takes numbers fails if one is not finite or is past a [limit](crate::limits).
/// A call that fails changes nothing.
///
/// ```
/// use graze2d::{Body, Events, Part, Phase, Shape, World};
///
/// let ball = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
/// let mut world = World::new();
/// let player = world.insert(Body::new(&ball, "player"))?;
/// world.insert(Body::new(&ball, "coin").at([10.0, 0.0]))?;
///
/// let mut events = Events::new();
/// world.move_by(player, [3.0, 0.0])?;
/// world.step(&mut events);
/// let event = &events.bodies()[0];
/// assert_eq!((event.phase, event.data_b), (Phase::Begin, "coin"));
/// # Ok::<(), graze2d::Error>(())
/// ```
pub struct World<T = ()> {
    bodies: Bodies,
    data: Vec<Option<T>>,
    pair_finder: PairFinder,
    tracker: EventTracker<T>,
    /// Whether a shared view was taken since the last step. It decides when the index is brought up
    /// to date, and no result.
    is_shared: AtomicBool,
    separator: Separator,
    /// Scratch space: the slots that a call for many bodies has seen.
    listed: IdSet,
}

impl<T> World<T> {
    /// An empty world without edges.
    pub fn new() -> Self {
        Self {
            bodies: Bodies::default(),
            data: Vec::new(),
            pair_finder: PairFinder::default(),
            tracker: EventTracker::default(),
            is_shared: AtomicBool::new(false),
            separator: Separator::default(),
            listed: IdSet::default(),
        }
    }

    /// An empty world that wraps around on each axis that has a period, and spans from 0 up to it.
    ///
    /// Positions are brought into that span. Along an axis that wraps, a body may be a period
    /// wide and reach 16 periods from its position, and a move may be 16 periods long.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, World};
    ///
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
    /// let mut world = World::wrapping(Some(320.0), None)?;
    /// world.insert(Body::new(&ball, ()).at([1.0, 0.0]))?;
    /// world.insert(Body::new(&ball, ()).at([318.0, 0.0]))?;
    ///
    /// let mut pairs = Vec::new();
    /// world.pairs(&mut pairs);
    /// assert_eq!(pairs.len(), 1);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    pub fn wrapping(width: Option<f32>, height: Option<f32>) -> Result<Self> {
        Ok(Self { bodies: Bodies::new(Wrap::checked([width, height])?), ..Self::new() })
    }

    /// The width and the height at which the world wraps around.
    pub fn periods(&self) -> [Option<f32>; 2] {
        self.bodies.wrap().periods()
    }

    /// Adds a body.
    pub fn insert(&mut self, body: Body<T>) -> Result<BodyId> {
        let id = self.bodies.insert(body.collider, body.settings)?;
        if id.slot() == self.data.len() {
            make_room(&mut self.data, id.slot() + 1);
            self.data.push(None);
        }
        self.data[id.slot()] = Some(body.data);
        Ok(id)
    }

    /// Takes a body out and returns its data. The next step ends its overlaps, with a clone of it.
    pub fn remove(&mut self, id: BodyId) -> Result<T>
    where
        T: Clone,
    {
        self.bodies.remove(id)?;
        let data = self.data[id.slot()].take().ok_or(Error::StaleBody(id))?;
        self.tracker.remove(id, &data);
        Ok(data)
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the body is in the world.
    pub fn contains(&self, id: BodyId) -> bool {
        self.bodies.get(id).is_ok()
    }

    /// Every body, by slot.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        let slots = 0..self.bodies.slots().len() as u32;
        let used = slots.filter(|&slot| self.bodies.state(slot).kind != BodyKind::Vacant);
        used.map(|slot| self.bodies.id(slot))
    }

    /// The body's data.
    pub fn data(&self, id: BodyId) -> Result<&T> {
        self.bodies.get(id)?;
        self.data[id.slot()].as_ref().ok_or(Error::StaleBody(id))
    }

    /// The body's data, to change.
    pub fn data_mut(&mut self, id: BodyId) -> Result<&mut T> {
        self.bodies.get(id)?;
        self.data[id.slot()].as_mut().ok_or(Error::StaleBody(id))
    }

    /// The body's current pose.
    pub fn pose(&self, id: BodyId) -> Result<Pose> {
        Ok(self.bodies.get(id)?.state.pose())
    }

    /// The body's motion since the last step, insertion or placing.
    pub fn motion(&self, id: BodyId) -> Result<Motion> {
        self.bodies.get(id).map(|_| self.bodies.motion(id.slot))
    }

    /// The layers that the body is on.
    pub fn layers(&self, id: BodyId) -> Result<u32> {
        Ok(self.bodies.get(id)?.state.layers)
    }

    /// The layers of the bodies that it meets.
    pub fn mask(&self, id: BodyId) -> Result<u32> {
        Ok(self.bodies.get(id)?.state.mask)
    }

    /// Whether the body is a sensor.
    pub fn is_sensor(&self, id: BodyId) -> Result<bool> {
        Ok(self.bodies.get(id)?.state.sensor)
    }

    /// The direction of a one-way body, as it was given.
    pub fn one_way_direction(&self, id: BodyId) -> Result<Option<Vec2>> {
        self.bodies.get(id)?;
        Ok(Some(self.bodies.one_way(id.slot)).filter(|&direction| direction != Vec2::ZERO))
    }

    /// The part that a [`Hit`](crate::Hit), a [`BodyOverlap`] or another result names, in the shape that
    /// its body or its cell has now. That of a terrain is a plain square with no name.
    pub fn part(&self, found: impl Into<BodyOverlap>) -> Result<&Part> {
        let BodyOverlap { body, part, cell, .. } = found.into();
        let shape = self.bodies.collider(body)?.shape_in(cell);
        shape.and_then(|shape| shape.parts().get(part)).ok_or(Error::NoSuchPart(part))
    }

    /// The body's shape. A tile map or a terrain has none, which is an error.
    pub fn shape(&self, id: BodyId) -> Result<&Shape> {
        self.bodies.shape(id)
    }

    /// The body's shape at its current pose, for the queries about two shapes. They leave out the
    /// parts that are switched off, and know if the body is one-way or a sensor. They do not look
    /// at the bodies' layers, nor across the edges of a wrapped world.
    pub fn posed(&self, id: BodyId) -> Result<Posed<'_>> {
        let (shape, pose) = (self.shape(id)?, self.pose(id)?);
        let one_way = self.bodies.one_way(id.slot);
        let disabled = self.bodies.disabled_parts().of(id.slot);
        Ok(Posed { shape, pose, one_way, sensor: self.is_sensor(id)?, is_body: true, disabled })
    }

    /// The body's tile map. It is an error if it has none.
    pub fn tiles(&self, id: BodyId) -> Result<&TileMap> {
        self.bodies.tiles(id)
    }

    /// The body's bounding rectangle; `None` if its shape has no parts. It is cached for the
    /// body's orientation, unless the body keeps turning. That of a tile map holds all its cells,
    /// with any of its tiles in them, and that of a terrain all its pixels.
    #[doc(alias = "AABB")]
    pub fn bounds(&self, id: BodyId) -> Result<Option<Rect>> {
        let State { position, kind, .. } = self.bodies.get(id)?.state;
        if kind == BodyKind::Turning {
            return Ok(self.posed(id)?.bounds());
        }
        let extent =
            self.tiles(id).map_or(self.bodies.whole_extent(id.slot), TileMap::widest_extent);
        Ok((kind != BodyKind::Empty)
            .then(|| Rect::new(position + extent.min, position + extent.max)))
    }

    /// Calls `segment` with the part and the ends of each line of the body's outline, as
    /// [`Posed::outline`] does. It draws every tile of a map, the surface of a terrain, and no part
    /// that is switched off.
    pub fn outline(
        &self,
        id: BodyId,
        tolerance: f32,
        mut segment: impl FnMut(usize, Vec2, Vec2),
    ) -> Result<()> {
        let (collider, disabled) =
            (self.bodies.collider(id)?, self.bodies.disabled_parts().of(id.slot));
        if let ColliderRef::Terrain(terrain) = collider {
            terrain.outline(self.pose(id)?.position.to_f64(), |a, b| segment(0, a, b));
            return Ok(());
        }
        collider.each_shape(&self.pose(id)?, |Placed { compiled, frame, scale, .. }| {
            let tolerance = f64::from(tolerance) / scale;
            outline(compiled, &frame, tolerance, skip_disabled(disabled, compiled, &mut segment));
        });
        Ok(())
    }

    /// Brings the index up to date, at a cost that follows the changes, and returns the means to
    /// query it. The view borrows the world, so no query can see a stale pose.
    #[inline]
    pub fn view(&mut self) -> View<'_, T> {
        self.bodies.update_grid(false);
        View(self)
    }

    /// A [`view`](Self::view) through a shared reference, for systems that only read the world.
    ///
    /// It always gives the same answers as `view`, and as fast if no body has changed since the
    /// last `view`, or since a [`step`](Self::step) in a game that takes one of these every frame.
    /// Otherwise each query also tries the changed bodies one by one, so call `view` once after
    /// moving many.
    ///
    /// ```
    /// use graze2d::{Body, Filter, Part, Shape, World};
    ///
    /// fn can_see(world: &World, eye: [f32; 2], foe: [f32; 2]) -> bool {
    ///     world.shared_view().ray(eye, foe, Filter::ALL) == Ok(None)
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert(Body::new(&Shape::new([Part::circle([0.0, 0.0], 4.0)])?, ()))?;
    /// assert!(!can_see(&world, [-9.0, 0.0], [9.0, 0.0]));
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias("try_view", "view_ref"))]
    #[inline]
    pub fn shared_view(&self) -> View<'_, T> {
        // Threads that only read the flag do not contend for its cache line.
        if !self.is_shared.load(Ordering::Relaxed) {
            self.is_shared.store(true, Ordering::Relaxed);
        }
        View(self)
    }

    /// Ends a step by bringing the index up to date, in a game that queries through shared views.
    fn index_if_shared(&mut self) {
        if core::mem::take(self.is_shared.get_mut()) {
            self.bodies.update_grid(false);
        }
    }
}

impl<T> Default for World<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for World<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("len", &self.len())
            .field("periods", &self.periods())
            .finish_non_exhaustive()
    }
}

//! [`Body`]: the builder that describes a body before it is inserted, like Box2D's `b2BodyDef`.
//!
//! Its methods never fail. The numbers are checked when the world inserts the body.

use super::traits::Traits;
use crate::collider::{Collider, Terrain, TileMap};
use crate::math::Pose;
use crate::shape::Shape;

/// A body about to be inserted into a [`World`](crate::World), with the game's own `data`.
///
/// Two bodies interact when each one's mask has a layer of the other, and so must their parts:
/// teams go on bodies, roles such as hit and hurt on parts.
///
/// ```
/// use graze2d::{Body, Part, Shape, World};
///
/// const PLAYERS: u32 = 1;
/// const ENEMIES: u32 = 2;
/// let ship = Shape::new([Part::circle([0.0, 0.0], 8.0)])?;
/// let body = Body::new(&ship, "player").at([160.0, 100.0]);
/// World::new().insert(body.with_layers(PLAYERS).with_mask(ENEMIES))?;
/// # Ok::<(), graze2d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Body<T = ()> {
    pub(crate) collider: Collider,
    pub(crate) settings: Settings,
    pub(crate) data: T,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub pose: Pose,
    pub layers: u32,
    pub mask: u32,
    pub sensor: bool,
    pub traits: Traits,
}

impl<T> Body<T> {
    /// A body at the origin that hits everything.
    #[inline]
    pub fn new(shape: &Shape, data: T) -> Self {
        Self::with(Collider::Shape(shape.clone()), data)
    }

    /// A tile map, with the outer corner of cell (0, 0) at the body's position. It can move, but
    /// not turn, scale or flip, and it does not meet other tile maps or terrains.
    #[doc(alias = "tilemap")]
    pub fn tiles(map: TileMap, data: T) -> Self {
        Self::with(Collider::Tiles(map), data)
    }

    /// A terrain, with the outer corner of pixel (0, 0) at the body's position. It moves, and meets
    /// other bodies, as a [tile map](Self::tiles) does.
    pub fn terrain(terrain: Terrain, data: T) -> Self {
        Self::with(Collider::Terrain(terrain), data)
    }

    fn with(collider: Collider, data: T) -> Self {
        let (layers, mask) = (u32::MAX, u32::MAX);
        let settings =
            Settings { pose: Pose::IDENTITY, layers, mask, sensor: false, traits: Traits::NONE };
        Self { collider, settings, data }
    }

    /// Sets the pose, which may be just a position.
    pub fn at(mut self, pose: impl Into<Pose>) -> Self {
        self.settings.pose = pose.into();
        self
    }

    /// Sets the layers that the body is on, a bit each; all by default.
    #[doc(alias = "category_bits")]
    pub fn with_layers(mut self, layers: u32) -> Self {
        self.settings.layers = layers;
        self
    }

    /// Sets the layers of the bodies that it meets; all by default.
    #[doc(alias = "mask_bits")]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.settings.mask = mask;
        self
    }

    /// Puts the body in a group, whose bodies never meet each other: a hero and its sword, say.
    /// That holds for pairs, events, [`overlaps_of`](crate::View::overlaps_of) and slides. Group 0,
    /// the default, is no group.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, World};
    ///
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 8.0)])?;
    /// let mut world = World::new();
    /// world.insert(Body::new(&ball, "hero").with_group(1))?;
    /// world.insert(Body::new(&ball, "sword").with_group(1))?;
    /// assert_eq!(world.iter_pairs().len(), 0);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias = "group_index")]
    pub fn with_group(mut self, group: u32) -> Self {
        self.settings.traits.group = group;
        self
    }

    /// Sets whether steps leave the body out of their events, and so do not test its pairs.
    /// [`World::pairs`](crate::World::pairs), queries, bullets and slides still meet it.
    #[doc(alias = "enable_contact_events")]
    pub fn muted(mut self, muted: bool) -> Self {
        self.settings.traits.muted = muted;
        self
    }

    /// Sets whether the body is only reported, and blocks no slide and stops no bullet.
    #[doc(alias = "trigger")]
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.settings.sensor = sensor;
        self
    }

    /// Makes the body block only on surfaces that face along `direction`, in its own frame.
    pub fn one_way(mut self, direction: impl Into<[f32; 2]>) -> Self {
        self.settings.traits.one_way = Some(direction.into().into());
        self
    }

    /// Makes the body's surface carry the characters on it by this move a step, in the body's frame,
    /// while the body stays. A part's own [`conveyor`](crate::Part::conveyor) takes precedence.
    #[doc(alias("belt", "surface_velocity", "tangent_speed"))]
    pub fn conveyor(mut self, by: impl Into<[f32; 2]>) -> Self {
        self.settings.traits.conveyor = by.into().into();
        self
    }

    /// Sets whether the body is a character, which any body becomes once a slide is applied to it.
    /// Characters stop each other but never crush each other. For events, a character touches
    /// whatever is within its [rest gap](crate#accuracy).
    pub fn character(mut self, character: bool) -> Self {
        self.settings.traits.character = character;
        self
    }
}

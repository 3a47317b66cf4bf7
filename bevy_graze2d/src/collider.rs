//! The components that a game spawns.

use crate::ColliderFile;
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use graze2d::{Part, Shape};
use graze2d_fit::Settings;

/// Makes an entity collide. It follows the entity's place in the world, as its `GlobalTransform`
/// has it at the end of the frame: any turn, mirror, stretch or shear. z is ignored.
///
/// Changing or replacing a collider causes no event while a pair still overlaps. One whose assets
/// are still loading hits nothing. So does one with a transform that is flat or not finite, or a
/// frame that does not exist, which logs one warning.
///
/// The colliders of an entity and its children do not meet each other; see [`Grouping`].
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// const LEVEL: u32 = 1;
/// fn spawn(mut commands: Commands) -> Result {
///     let ledge = Shape::new([Part::rect([-32.0, -4.0], [32.0, 4.0])])?;
///     commands.spawn((
///         Collider::new(&ledge).with_layers(LEVEL).one_way(Vec2::Y),
///         Transform::from_xyz(0.0, 48.0, 0.0),
///     ));
///     Ok(())
/// }
/// App::new().add_plugins(Graze2dPlugin::default()).add_systems(Startup, spawn).update();
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(no_auto_register, Component, Default, Clone, Debug)]
#[require(Transform)]
#[must_use]
pub struct Collider {
    pub(crate) source: Source,
    pub(crate) settings: BodySettings,
}

#[derive(Reflect, Clone, Debug)]
#[reflect(opaque, no_auto_register, Clone, Debug)]
pub(crate) enum Source {
    /// An error is logged when the collider is spawned.
    Shape(Result<Shape, graze2d::Error>),
    File {
        file: Handle<ColliderFile>,
        frame: Option<String>,
    },
    Fitted(Settings),
}

/// All of a collider but its shape.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(no_auto_register, Clone, Debug)]
pub(crate) struct BodySettings {
    pub layers: u32,
    pub mask: u32,
    pub sensor: bool,
    pub muted: bool,
    pub one_way: Option<Vec2>,
    pub parts_off: Vec<String>,
}

impl Collider {
    /// A shape in the entity's own units, with y up. It mirrors when the entity's sprite does.
    pub fn new(shape: &Shape) -> Self {
        Self::with(Source::Shape(Ok(shape.clone())))
    }

    /// A circle about the entity's origin. Bevy's 2D primitives also convert, with `from`.
    pub fn circle(radius: f32) -> Self {
        Self::of([Part::circle([0.0; 2], radius)])
    }

    /// A rectangle of this whole width and height, about the entity's origin.
    pub fn rectangle(width: f32, height: f32) -> Self {
        let half = Vec2::new(width, height) / 2.0;
        Self::of([Part::rect(-half, half)])
    }

    /// An upright capsule about the entity's origin, with `length` between its caps' centres.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::of([Part::capsule([0.0, -length / 2.0], [0.0, length / 2.0], radius)])
    }

    pub(crate) fn of(parts: impl IntoIterator<Item = Part>) -> Self {
        Self::with(Source::Shape(Shape::new(parts)))
    }

    /// The outline of the entity's sprite, as `graze fit` gives it with no flags; see
    /// [`fitted`](Self::fitted).
    pub fn from_sprite() -> Self {
        Self::fitted(Settings::default())
    }

    /// A shape fitted to the pixels that the entity's sprite shows.
    ///
    /// Each picture is fitted once, in the background, with all the others of its atlas. Until then
    /// a small one has the outline of its pixels. [`colliders_ready`](crate::colliders_ready) says
    /// when all are done.
    ///
    /// ```
    /// use bevy_graze2d::{Collider, fit::{Bound, Mode, Settings}};
    ///
    /// let forgiving = Collider::fitted(Settings::new(Mode::Circles(3)).with_bound(Bound::Inside));
    /// ```
    pub fn fitted(settings: Settings) -> Self {
        Self::with(Source::Fitted(settings))
    }

    /// The frame of a collider file that the sprite shows, which is found by its image and by where
    /// it lies in that. A tile that has no frame hits nothing. With no sprite, it is the first.
    ///
    /// The frame lies where the sprite draws its picture. With no sprite, its pivot is at the
    /// entity's origin.
    pub fn from_file(file: Handle<ColliderFile>) -> Self {
        Self::with(Source::File { file, frame: None })
    }

    /// As [`from_file`](Self::from_file), for the frame of this name whatever the sprite shows.
    pub fn from_frame(file: Handle<ColliderFile>, name: impl Into<String>) -> Self {
        Self::with(Source::File { file, frame: Some(name.into()) })
    }

    fn with(source: Source) -> Self {
        let (layers, mask, parts_off) = (u32::MAX, u32::MAX, Vec::new());
        let settings =
            BodySettings { layers, mask, sensor: false, muted: false, one_way: None, parts_off };
        Self { source, settings }
    }

    /// Sets the layers that the collider is on, a bit each; all by default.
    pub fn with_layers(mut self, layers: u32) -> Self {
        self.set_layers(layers);
        self
    }

    /// Sets the layers that it meets; all by default. Two colliders interact when each one's mask
    /// has a layer of the other.
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.set_mask(mask);
        self
    }

    /// Sets whether it is only reported, and blocks no slide and stops no bullet.
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.set_sensor(sensor);
        self
    }

    /// Makes it block only on surfaces that face along `direction`, which turns and mirrors with
    /// the shape.
    pub fn one_way(mut self, direction: Vec2) -> Self {
        self.set_one_way(Some(direction));
        self
    }

    /// Sets whether it sends no events, which saves their cost. It still blocks, and queries find it.
    pub fn muted(mut self, muted: bool) -> Self {
        self.set_muted(muted);
        self
    }

    /// The layers that it is on.
    pub fn layers(&self) -> u32 {
        self.settings.layers
    }

    /// The layers that it meets.
    pub fn mask(&self) -> u32 {
        self.settings.mask
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.settings.sensor
    }

    /// Whether it sends no events.
    pub fn is_muted(&self) -> bool {
        self.settings.muted
    }

    /// The direction of a one-way collider.
    pub fn one_way_direction(&self) -> Option<Vec2> {
        self.settings.one_way
    }

    /// Whether the parts of this name are switched on.
    pub fn is_part_enabled(&self, name: &str) -> bool {
        self.settings.parts_off.iter().all(|off| off != name)
    }

    /// Changes the layers that it is on.
    pub fn set_layers(&mut self, layers: u32) {
        self.settings.layers = layers;
    }

    /// Changes the layers that it meets.
    pub fn set_mask(&mut self, mask: u32) {
        self.settings.mask = mask;
    }

    /// Changes whether it is a sensor.
    pub fn set_sensor(&mut self, sensor: bool) {
        self.settings.sensor = sensor;
    }

    /// Changes whether it sends no events.
    pub fn set_muted(&mut self, muted: bool) {
        self.settings.muted = muted;
    }

    /// Makes it block only on surfaces that face along `direction`, or on all.
    pub fn set_one_way(&mut self, direction: Option<Vec2>) {
        self.settings.one_way = direction;
    }

    /// Switches the parts of this name off or on, in every frame of an animation.
    pub fn set_part_enabled(&mut self, name: &str, enabled: bool) {
        self.settings.parts_off.retain(|off| off != name);
        self.settings.parts_off.extend((!enabled).then(|| name.into()));
    }
}

/// The same as [`Collider::from_sprite`].
impl Default for Collider {
    fn default() -> Self {
        Self::from_sprite()
    }
}

/// Makes the change of an entity's transform in this step a jump, for its descendants too.
///
/// Without it a change is a move, which meets everything on the way. The step removes it.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn respawn(mut commands: Commands, player: Single<Entity, With<Collider>>) {
///     commands.entity(*player).insert((Transform::from_xyz(0.0, 100.0, 0.0), Teleport));
/// }
/// # bevy::ecs::system::assert_is_system(respawn);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(no_auto_register, Component, Default, Clone, Debug)]
#[component(storage = "SparseSet")]
pub struct Teleport;

/// Says whether an entity and its descendants are one thing, whose colliders never meet each other.
///
/// Without it, they are if the entity has a [`Collider`] with a shape, or is
/// [slid](crate::Collisions::slide). So a hero does not hit its own sword, and the things under a
/// level's root do hit each other. An entity that is slid is never part of an ancestor.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(no_auto_register, Component, Clone, Debug)]
pub enum Grouping {
    /// They are one thing, and no part of an ancestor: a ship that is only its children.
    Together,
    /// Each child is a thing of its own: a platform that carries crates as its children.
    Apart,
}

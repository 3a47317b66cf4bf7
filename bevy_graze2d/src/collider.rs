//! The components that a game spawns.

use crate::ColliderFile;
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use graze2d::{PartKey, Shape};
use graze2d_fit::Settings;

/// Makes an entity collide. It follows the entity's place in the world, as its `GlobalTransform`
/// has it at the end of the frame: any turn, mirror, stretch or shear. z is ignored.
///
/// Changing or replacing a collider causes no event while a pair still overlaps. One whose assets
/// are still loading hits nothing. So does one with a transform that is flat or not finite, or a
/// frame that does not exist, which logs one warning.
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
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[must_use]
pub struct Collider {
    pub(crate) source: Source,
    pub(crate) parts_off: Vec<PartKey>,
    layers: u32,
    mask: u32,
    sensor: bool,
    one_way: Option<Vec2>,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Shape(Shape),
    File { file: Handle<ColliderFile>, frame: Option<String> },
    Fitted(Settings),
}

impl Collider {
    /// A shape in the entity's own units, with y up. It mirrors when the entity's sprite does.
    pub fn new(shape: &Shape) -> Self {
        Self::with(Source::Shape(shape.clone()))
    }

    /// The outline of the entity's sprite, as `graze fit` gives it with no flags; see
    /// [`fitted`](Self::fitted).
    pub fn from_sprite() -> Self {
        Self::fitted(Settings::default())
    }

    /// A shape fitted to the pixels that the entity's sprite shows.
    ///
    /// Each picture is fitted once, in the frame that first shows it, and again if its image
    /// changes. That can take a tenth of a second: use [`from_file`](Self::from_file) for much art.
    ///
    /// ```
    /// use bevy_graze2d::{Collider, fit::{Bound, Mode, Settings}};
    ///
    /// let forgiving = Collider::fitted(Settings::new(Mode::Circles(3)).with_bound(Bound::Inside));
    /// ```
    pub fn fitted(settings: Settings) -> Self {
        Self::with(Source::Fitted(settings))
    }

    /// The frame of a collider file that has the sprite's atlas index, or the first with no atlas.
    /// So each sheet needs a file of its own.
    ///
    /// The frame lies where the sprite draws its picture. With no sprite, its pivot is at the
    /// entity's origin.
    pub fn from_file(file: Handle<ColliderFile>) -> Self {
        Self::with(Source::File { file, frame: None })
    }

    /// As [`from_file`](Self::from_file), for the frame of this name whatever the atlas index.
    pub fn from_frame(file: Handle<ColliderFile>, name: impl Into<String>) -> Self {
        Self::with(Source::File { file, frame: Some(name.into()) })
    }

    fn with(source: Source) -> Self {
        let (layers, mask) = (u32::MAX, u32::MAX);
        Self { source, parts_off: Vec::new(), layers, mask, sensor: false, one_way: None }
    }

    /// Sets the layers that the collider is on, a bit each; all by default.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets the layers that it meets; all by default. Two colliders interact when each one's mask
    /// has a layer of the other.
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets whether it is only reported, and blocks no slide and stops no bullet.
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Makes it block only on surfaces that face along `direction`, which turns and mirrors with
    /// the shape.
    pub fn one_way(self, direction: Vec2) -> Self {
        Self { one_way: Some(direction), ..self }
    }

    /// The layers that it is on.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The layers that it meets.
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    /// The direction of a one-way collider.
    pub fn one_way_direction(&self) -> Option<Vec2> {
        self.one_way
    }

    /// Whether the parts of this name are switched on.
    pub fn is_part_enabled(&self, name: &str) -> bool {
        !self.parts_off.contains(&name.into())
    }

    /// Changes the layers that it is on.
    pub fn set_layers(&mut self, layers: u32) {
        self.layers = layers;
    }

    /// Changes the layers that it meets.
    pub fn set_mask(&mut self, mask: u32) {
        self.mask = mask;
    }

    /// Changes whether it is a sensor.
    pub fn set_sensor(&mut self, sensor: bool) {
        self.sensor = sensor;
    }

    /// Makes it block only on surfaces that face along `direction`, or on all.
    pub fn set_one_way(&mut self, direction: Option<Vec2>) {
        self.one_way = direction;
    }

    /// Switches the parts of this name off or on, in every frame of an animation.
    pub fn set_part_enabled(&mut self, name: &str, enabled: bool) {
        let key = PartKey::from(name);
        self.parts_off.retain(|&other| other != key);
        self.parts_off.extend((!enabled).then_some(key));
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
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(storage = "SparseSet")]
pub struct Teleport;

#![doc = include_str!("../README.md")]

mod art;
mod bodies;
mod collider;
mod collisions;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod plugin;

pub use art::ColliderFile;
pub use collider::{Collider, Teleport};
pub use collisions::{Collisions, Struck};
pub use events::{CollisionBegin, CollisionEnd, PartBegin, PartEnd};
#[cfg(feature = "gizmos")]
pub use gizmos::{ColliderGizmoPlugin, ColliderGizmos};
pub use plugin::{CollisionSystems, Graze2dPlugin};
pub use {graze2d, graze2d_fit as fit, graze2d_io as io};

/// What most games need. None of it clashes with Bevy's prelude.
pub mod prelude {
    #[cfg(feature = "gizmos")]
    pub use crate::ColliderGizmoPlugin;
    pub use crate::{Collider, ColliderFile, Collisions, Teleport};
    pub use crate::{CollisionBegin, CollisionEnd, PartBegin, PartEnd};
    pub use crate::{CollisionSystems, Graze2dPlugin};
    pub use graze2d::{Bullet, Filter, Part, Shape, Slid, Slide};
}

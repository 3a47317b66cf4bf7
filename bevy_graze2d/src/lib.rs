#![doc = include_str!("../README.md")]

mod art;
mod bodies;
mod collider;
mod collisions;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod ground;
#[cfg(feature = "levels")]
mod level;
mod plugin;
mod primitives;
mod queries;

pub use art::ColliderFile;
pub use bodies::{CollisionWorld, colliders_ready};
pub use collider::{Collider, Grouping, Teleport};
pub use collisions::Collisions;
pub use events::{CollisionBegin, CollisionEnd, PartBegin, PartEnd, Touching};
#[cfg(feature = "gizmos")]
pub use gizmos::{ColliderGizmoPlugin, ColliderGizmos};
pub use ground::{TerrainCollider, TileCollider};
#[cfg(feature = "levels")]
pub use level::{LevelColliders, LevelFile, LevelPiece, LevelSettings};
pub use plugin::{CollisionSystems, Graze2dPlugin};
pub use queries::Struck;
pub use {graze2d, graze2d_fit as fit, graze2d_io as io};

/// What most games need. None of it clashes with Bevy's prelude.
pub mod prelude {
    #[cfg(feature = "gizmos")]
    pub use crate::ColliderGizmoPlugin;
    pub use crate::{Collider, ColliderFile, Grouping, Teleport, TerrainCollider, TileCollider};
    pub use crate::{CollisionBegin, CollisionEnd, PartBegin, PartEnd, Touching};
    pub use crate::{CollisionSystems, CollisionWorld, Collisions, Graze2dPlugin, colliders_ready};
    #[cfg(feature = "levels")]
    pub use crate::{LevelColliders, LevelFile, LevelPiece, LevelSettings};
    pub use graze2d::{Bullet, Filter, Part, Shape, Slid, Slide, Tile, TileMap};
}

//! Collider files as assets.

use bevy_asset::{Asset, AssetLoader, AsyncReadExt, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use graze2d_io::{Colliders, MAX_FILE_BYTES};

/// A file written by `graze fit`. When it is reloaded or changed, its colliders follow.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((
///         Sprite::from_image(assets.load("ship.png")),
///         Collider::from_frame(assets.load("colliders.json"), "ship"),
///     ));
/// }
/// # bevy::ecs::system::assert_is_system(spawn);
/// ```
#[derive(Asset, TypePath, Clone, Debug, Default, PartialEq)]
pub struct ColliderFile(Colliders);

impl ColliderFile {
    /// The frames and animations as the file has them, with y down.
    pub fn colliders(&self) -> &Colliders {
        &self.0
    }
}

impl From<Colliders> for ColliderFile {
    fn from(colliders: Colliders) -> Self {
        Self(colliders)
    }
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = ColliderFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<ColliderFile, BevyError> {
        let mut bytes = Vec::new();
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).await?;
        Ok(Colliders::from_bytes(&bytes)?.into())
    }

    /// For loading a folder. A handle of this type loads a file of any name.
    fn extensions(&self) -> &[&str] {
        &["colliders.json"]
    }
}

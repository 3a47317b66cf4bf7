//! Collider files as assets.

use bevy_asset::{Asset, AssetLoader, AssetServer, AsyncReadExt, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;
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
pub struct ColliderFile {
    colliders: Colliders,
    /// Why it has no frames, if it is another program's JSON.
    pub(crate) foreign: Option<String>,
}

impl ColliderFile {
    /// The frames and animations as the file has them, with y down.
    pub fn colliders(&self) -> &Colliders {
        &self.colliders
    }
}

impl From<Colliders> for ColliderFile {
    fn from(colliders: Colliders) -> Self {
        Self { colliders, foreign: None }
    }
}

#[derive(TypePath)]
pub struct Loader {
    /// Whether it takes every `.json`, as it must for `colliders.json` in a folder that is loaded.
    takes_json: bool,
}

impl Loader {
    /// It leaves `.json` to any loader that the game has for that.
    pub fn new(server: &AssetServer) -> Self {
        Self {
            takes_json: matches!(
                now_or_never(server.get_asset_loader_with_extension("json")),
                Some(Err(_))
            ),
        }
    }
}

impl AssetLoader for Loader {
    type Asset = ColliderFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ColliderFile, BevyError> {
        let mut bytes = Vec::new();
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).await?;
        match Colliders::from_bytes(&bytes) {
            // A sheet's metadata beside its colliders must not fail their whole folder.
            Err(_) if is_foreign(&bytes) => {
                let foreign = Some(format!("{} is not a collider file", context.path()));
                Ok(ColliderFile { foreign, ..ColliderFile::default() })
            }
            colliders => Ok(colliders?.into()),
        }
    }

    /// For loading a folder. A handle of this type loads a file of any name.
    fn extensions(&self) -> &[&str] {
        &["colliders.json", "json"][..1 + usize::from(self.takes_json)]
    }
}

/// Whether text looks like whole JSON, and lacks the mark of a collider file.
fn is_foreign(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    text.trim_end().ends_with(['}', ']']) && !text.contains("\"graze2d\"")
}

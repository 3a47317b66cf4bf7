//! Levels as assets.

use bevy_asset::{Asset, AssetLoader, AssetPath, AsyncReadExt, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use graze2d_io::{Level, MAX_FILE_BYTES, ReadOptions};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A Tiled map or an LDtk project, for [`LevelColliders`](super::LevelColliders). It is reloaded
/// when any file that it links to changes.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct LevelFile(pub(super) Arc<Level>);

impl LevelFile {
    /// The level as the file has it, with y down.
    pub fn level(&self) -> &Level {
        &self.0
    }
}

impl From<Level> for LevelFile {
    fn from(level: Level) -> Self {
        Self(level.into())
    }
}

/// The loader's settings, which say what collides as [`ReadOptions`] does.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let choose = |settings: &mut LevelSettings| settings.solid = vec!["stone".into()];
///     commands.spawn(LevelColliders(assets.load_builder().with_settings(choose).load("world.ldtk")));
/// }
/// # bevy::ecs::system::assert_is_system(spawn);
/// ```
#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[serde(default)]
#[non_exhaustive]
pub struct LevelSettings {
    /// The only layers to read, if any are named.
    pub layers: Vec<String>,
    /// The layers, or LDtk's values, tags and entities, that are solid.
    pub solid: Vec<String>,
    /// Those that are sensors.
    pub sensors: Vec<String>,
    /// The only LDtk levels or worlds to read, if any are named.
    pub levels: Vec<String>,
    /// The asset path of the `.tiled-project` file that has the defaults of Tiled's classes.
    pub project: Option<String>,
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = LevelFile;
    type Settings = LevelSettings;
    type Error = BevyError;

    /// The reader cannot wait for a file. So each try notes those that it lacked, which are fetched
    /// for the next.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &LevelSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelFile, BevyError> {
        let options = ReadOptions::new()
            .with_layers(&settings.layers)
            .with_solid_layers(&settings.solid)
            .with_sensor_layers(&settings.sensors)
            .with_levels(&settings.levels);
        let options = settings.project.iter().fold(options, ReadOptions::with_project);
        let (root, mut bytes) = (context.path().clone(), Vec::new());
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).await?;
        let mut files =
            BTreeMap::<PathBuf, Result<Vec<u8>, String>>::from([(root.path().into(), Ok(bytes))]);
        loop {
            let mut lacking = Vec::new();
            let level = Level::read(root.path(), &options, |path: &Path| match files.get(path) {
                Some(file) => file.clone().map_err(io::Error::other),
                None => {
                    lacking.push(path.to_owned());
                    Err(io::ErrorKind::WouldBlock.into())
                }
            });
            if lacking.is_empty() {
                let level = level?;
                level.warnings().iter().for_each(|warning| log::warn!("{warning}"));
                return Ok(level.into());
            }
            for path in lacking {
                let asset =
                    AssetPath::from_path_buf(path.clone()).with_source(root.source().clone_owned());
                files.insert(
                    path,
                    context.read_asset_bytes(asset).await.map_err(|error| error.to_string()),
                );
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["ldtk", "tmx", "tmj"]
    }
}

//! From a collider and its sprite to a shape, and where that lies on the entity.

mod cache;
mod figure;
mod file;
mod pixels;
pub mod warp;

pub use cache::{Cache, forget_changed};
pub use figure::Figure;
pub use file::{ColliderFile, Loader};

use crate::collider::Source;
use bevy_asset::{Asset, AssetId, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_math::{Rect, Vec2};
use bevy_sprite::{Anchor, Sprite};
use std::error::Error;

/// Why an entity has no body.
#[derive(Clone, Debug)]
pub enum Lack {
    Loading,
    Fault(String),
}

impl Lack {
    pub fn fault(cause: &str) -> Self {
        Self::Fault(cause.into())
    }
}

impl<E: Error> From<E> for Lack {
    fn from(error: E) -> Self {
        Self::Fault(error.to_string())
    }
}

/// The assets are optional, since a game whose colliders are all plain shapes needs none.
#[derive(SystemParam)]
pub struct Art<'w> {
    pub cache: ResMut<'w, Cache>,
    server: Option<Res<'w, AssetServer>>,
    files: Option<Res<'w, Assets<ColliderFile>>>,
    images: Option<Res<'w, Assets<Image>>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
}

impl Art<'_> {
    pub fn figure(
        &mut self,
        source: &Source,
        sprite: Option<&Sprite>,
        anchor: Anchor,
    ) -> Result<Figure, Lack> {
        match (source, sprite) {
            (Source::Shape(shape), Some(sprite)) if sprite.flip_x || sprite.flip_y => {
                // The size only places the mirror, so a centred sprite need not wait for it.
                let size = match sprite.custom_size {
                    _ if anchor == Anchor::CENTER => Vec2::ZERO,
                    Some(size) => size,
                    None => self.shown(sprite)?.size(),
                };
                Ok(Figure::mirrored(shape.clone(), sprite, -anchor.0 * size))
            }
            (Source::Shape(shape), _) => Ok(Figure::plain(shape.clone())),
            (Source::File { file, frame }, _) => {
                let colliders = loaded(&self.files, &self.server, file.id())?.colliders();
                let index = match frame {
                    Some(name) => colliders.frame_index(name).ok_or_else(|| {
                        Lack::Fault(format!("its collider file has no frame named {name:?}"))
                    })?,
                    None => sprite
                        .and_then(|sprite| Some(sprite.texture_atlas.as_ref()?.index))
                        .unwrap_or(0),
                };
                let frame = colliders.frames().get(index).ok_or_else(|| {
                    let count = colliders.frames().len();
                    Lack::Fault(format!(
                        "its collider file has no frame {index}: it has {count}, from 0"
                    ))
                })?;
                Ok(self.cache.frame(file.id(), index, frame)?.on(sprite, anchor))
            }
            (Source::Fitted(settings), Some(sprite)) => {
                let shown = self.shown(sprite)?;
                let image = loaded(&self.images, &self.server, sprite.image.id())?;
                Ok(self
                    .cache
                    .fit(sprite.image.id(), image, shown, settings)?
                    .on(Some(sprite), anchor))
            }
            (Source::Fitted(_), None) => Err(Lack::fault("it has no Sprite to be fitted to")),
        }
    }

    /// The region of its image that a sprite draws, in pixels.
    fn shown(&self, sprite: &Sprite) -> Result<Rect, Lack> {
        let cell = match &sprite.texture_atlas {
            Some(atlas) => {
                loaded(&self.layouts, &self.server, atlas.layout.id())?.textures.get(atlas.index)
            }
            None => None,
        };
        // Bevy draws an index past the end of the atlas as if there were no atlas.
        Ok(match (cell.map(|cell| cell.as_rect()), sprite.rect) {
            (Some(cell), Some(rect)) => Rect { min: cell.min + rect.min, max: cell.min + rect.max },
            (Some(rect), None) | (None, Some(rect)) => rect,
            (None, None) => {
                let image = loaded(&self.images, &self.server, sprite.image.id())?;
                Rect { min: Vec2::ZERO, max: image.size_f32() }
            }
        })
    }
}

fn loaded<'a, A: Asset>(
    assets: &'a Option<Res<Assets<A>>>,
    server: &Option<Res<AssetServer>>,
    id: AssetId<A>,
) -> Result<&'a A, Lack> {
    let Some(assets) = assets else {
        return Err(Lack::Fault(format!("the app has no {} assets", A::short_type_path())));
    };
    assets.get(id).ok_or_else(|| match server.as_ref().map(|server| server.load_state(id)) {
        Some(bevy_asset::LoadState::Failed(error)) => error.into(),
        _ => Lack::Loading,
    })
}

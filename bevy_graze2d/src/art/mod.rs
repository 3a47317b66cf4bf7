//! From a collider and its sprite to a shape, and where that lies on the entity.

mod cache;
mod clip;
mod figure;
mod file;
mod fits;
mod frames;
mod look;
mod picture;
pub mod pixels;
mod quads;
mod shapes;
mod sheets;
pub mod warp;

pub use cache::{Cache, forget_changed};
pub use figure::Figure;
pub use file::{ColliderFile, Loader};
pub use look::Look;
pub use quads::Quad;
pub use shapes::Shapes;

use crate::collider::Source;
use bevy_asset::{Asset, AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_math::{Rect, URect, Vec2};
use frames::{Cell, Found, Frames};
use graze2d_fit::Settings;
use picture::Patch;
use sheets::{Sheet, Shown};
use std::error::Error;

/// Why an entity has no body.
#[derive(Clone, Debug)]
pub enum Lack {
    Loading,
    /// Its picture is being fitted, and it may keep the body that it had.
    Fitting,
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

#[derive(SystemParam)]
pub struct Art<'w> {
    pub cache: ResMut<'w, Cache>,
    assets: ArtAssets<'w>,
}

/// The assets are optional, since a game whose colliders are all plain shapes needs none.
#[derive(SystemParam)]
pub struct ArtAssets<'w> {
    server: Option<Res<'w, AssetServer>>,
    files: Option<Res<'w, Assets<ColliderFile>>>,
    images: Option<Res<'w, Assets<Image>>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
}

/// A sprite's sheet, and the cell of it that the sprite's index names.
struct Atlas<'a> {
    size: Vec2,
    cell: Rect,
    cells: &'a [URect],
}

impl Art<'_> {
    /// Also says whether the figure is final, and not a stand-in for a fit.
    pub fn figure(
        &mut self,
        source: &Source,
        look: Option<&Look>,
        shapes: &mut Shapes,
    ) -> Result<(Figure, bool), Lack> {
        let figure = match (source, look) {
            (Source::Shape(shape), Some(look)) if look.flips != Vec2::ONE => {
                // The size only places the mirror, so a centred sprite need not wait for it.
                let size = match look.custom_size {
                    _ if look.anchor == Vec2::ZERO => Vec2::ZERO,
                    Some(size) => size,
                    None => look.region(self.assets.atlas(look)?.cell).size(),
                };
                Figure::mirrored(shape.clone()?, look.flips, -look.anchor * size)
            }
            (Source::Shape(shape), _) => Figure::plain(shape.clone()?),
            (Source::File { file, frame }, _) => {
                self.of_file(file, frame.as_deref(), look, shapes)?
            }
            (Source::Fitted(settings), Some(look)) => return self.fitted(settings, look, shapes),
            (Source::Fitted(_), None) => {
                return Err(Lack::fault("it has no Sprite to be fitted to"));
            }
        };
        Ok((figure, true))
    }

    /// The one quad of a terrain's sprite, its pixels in the image, and their alpha.
    pub fn terrain(&mut self, look: Option<&Look>) -> Result<(Quad, URect, Vec<u8>), Lack> {
        let look = look.ok_or_else(|| Lack::fault("its terrain has no Sprite"))?;
        let (atlas, image) = (self.assets.atlas(look)?, self.assets.image(look)?);
        let [quad] = quads::of(look, look.region(atlas.cell), atlas.size)?[..] else {
            return Err(Lack::fault("a terrain's sprite cannot be tiled or sliced"));
        };
        self.cache.terrains.entry(look.image.id()).or_default();
        let region = pixels::check(image, quad.source)?;
        Ok((quad, region, pixels::alpha(image, region)?))
    }

    fn fitted(
        &mut self,
        settings: &Settings,
        look: &Look,
        shapes: &mut Shapes,
    ) -> Result<(Figure, bool), Lack> {
        let (atlas, image) = (self.assets.atlas(look)?, self.assets.image(look)?);
        let region = look.region(atlas.cell);
        let others = atlas.cells.iter().filter(|_| look.rect.is_none()).map(URect::as_rect);
        let (picture, is_final) =
            self.cache.fits.get((look.image.id(), image), region, others, settings)?;
        let rect = Rect { min: region.min.round(), max: region.max.round() };
        Ok((draw(&[picture.at(rect)], look, region, atlas.size, shapes)?, is_final))
    }

    fn of_file(
        &mut self,
        handle: &Handle<ColliderFile>,
        name: Option<&str>,
        look: Option<&Look>,
        shapes: &mut Shapes,
    ) -> Result<Figure, Lack> {
        let (assets, cache) = (&self.assets, &mut *self.cache);
        let file = loaded(&assets.files, &assets.server, handle.id())?;
        let pictures = cache.pictures.entry(handle.id()).or_default();
        file.foreign.as_deref().map_or(Ok(()), |cause| Err(Lack::fault(cause)))?;
        let mut frames = Frames { colliders: file.colliders(), pictures };
        let Some(look) = look else {
            let picture = frames.picture(frames.index(name)?, None)?;
            return Ok(Figure { offset: -picture.pivot, ..Figure::plain(picture.shape) });
        };

        // A server with no images has colliders all the same, at the size that they were fitted to.
        let state = assets.server.as_ref().map(|server| server.load_state(look.image));
        let is_awaited = look.atlas.is_some() || state.is_some_and(|state| state.is_loading());
        let atlas = match assets.atlas(look) {
            Err(Lack::Loading) if is_awaited => return Err(Lack::Loading),
            atlas => {
                atlas.ok().filter(|_| look.atlas.is_some() || *look.image != Handle::default())
            }
        };
        let rect = look.rect.filter(|_| look.atlas.is_none()).map(|rect| rect.as_urect());
        let pairing = (handle.id(), look.image.id(), look.atlas.map(|own| own.layout.id()), rect);
        let sheet = cache.sheets.entry(pairing).or_insert_with(|| {
            let path = look.image.path().map(|path| path.path().to_string_lossy().into());
            let cells = atlas
                .as_ref()
                .filter(|_| look.atlas.is_some())
                .map_or(rect.as_slice(), |own| own.cells);
            let size = atlas.as_ref().map(|own| own.size);
            Sheet::of(
                file.colliders(),
                &Shown { path, size, cells, has_atlas: look.atlas.is_some() },
            )
        });
        let cell = Cell {
            rects: atlas.as_ref().map(|own| [own.cell, look.region(own.cell)]),
            index: look.atlas.map(|own| own.index),
            image: assets.image(look).ok(),
        };
        match (frames.find(name, sheet, &cell)?, atlas) {
            (Found::Patches(patches), Some(own)) => {
                draw(&patches, look, look.region(own.cell), own.size, shapes)
            }
            (Found::Patches(_), None) => Ok(Figure::plain(Default::default())),
            // A frame written by hand may have no size.
            (Found::Alone(picture), _) if picture.size.min_element() == 0.0 => {
                Ok(Figure { shape: picture.shape, offset: -picture.pivot, scale: look.flips })
            }
            (Found::Alone(picture), _) => {
                let region = Rect { min: Vec2::ZERO, max: picture.size };
                draw(&[picture.at(region)], look, region, region.size(), shapes)
            }
        }
    }
}

fn draw(
    patches: &[Patch],
    look: &Look,
    region: Rect,
    sheet: Vec2,
    shapes: &mut Shapes,
) -> Result<Figure, Lack> {
    Figure::drawn(patches, &quads::of(look, region, sheet)?, look.flips, shapes)
}

impl ArtAssets<'_> {
    fn image(&self, look: &Look) -> Result<&Image, Lack> {
        loaded(&self.images, &self.server, look.image.id())
    }

    fn atlas(&self, look: &Look) -> Result<Atlas<'_>, Lack> {
        let mut cells = &[][..];
        if let Some(atlas) = look.atlas {
            let layout = loaded(&self.layouts, &self.server, atlas.layout.id())?;
            cells = &layout.textures;
            if let Some(cell) = cells.get(atlas.index).or(cells.last().filter(|_| look.is_mesh)) {
                return Ok(Atlas { size: layout.size.as_vec2(), cell: cell.as_rect(), cells });
            }
        }
        // Bevy draws a `Sprite` whose index is past the end of its atlas as if it had none.
        let size = self.image(look)?.size_f32();
        Ok(Atlas { size, cell: Rect { min: Vec2::ZERO, max: size }, cells })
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

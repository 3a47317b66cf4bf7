//! The pictures made so far, kept until their assets change.

use super::figure::Picture;
use super::{ColliderFile, Lack, pixels};
use bevy_asset::{Asset, AssetEvent, AssetId};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_math::{IRect, Rect, UVec2};
use graze2d_fit::Settings;
use graze2d_io::Frame;
use std::collections::HashMap;

/// Faults are kept too, so that a fit which fails is not tried in every frame.
type Made = Result<Picture, Lack>;
type Fits = HashMap<IRect, Vec<(Settings, Made)>>;

#[derive(Resource, Default)]
pub struct Cache {
    frames: HashMap<AssetId<ColliderFile>, HashMap<usize, Made>>,
    fits: HashMap<AssetId<Image>, Fits>,
    /// Goes up whenever an asset that colliders may be made from changes.
    pub revision: u64,
}

impl Cache {
    pub fn frame(&mut self, file: AssetId<ColliderFile>, index: usize, frame: &Frame) -> Made {
        let make = || {
            Picture::new(frame.shape(), UVec2::from(frame.size()).as_vec2(), frame.pivot().into())
        };
        self.frames.entry(file).or_default().entry(index).or_insert_with(make).clone()
    }

    pub fn fit(
        &mut self,
        id: AssetId<Image>,
        image: &Image,
        shown: Rect,
        settings: &Settings,
    ) -> Made {
        // Settings with a NaN would never be found again.
        settings.check()?;
        let region =
            IRect::from_corners(shown.min.round().as_ivec2(), shown.max.round().as_ivec2());
        let fits = self.fits.entry(id).or_default().entry(region).or_default();
        if let Some((_, made)) = fits.iter().find(|(other, _)| other == settings) {
            return made.clone();
        }
        let made = pixels::fit(image, region, settings);
        fits.push((*settings, made.clone()));
        made
    }
}

/// The changes to assets of a kind that the app may not have.
#[derive(SystemParam)]
pub struct Changes<'w, 's, A: Asset> {
    messages: Option<Res<'w, Messages<AssetEvent<A>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<A>>>,
}

impl<A: Asset> Changes<'_, '_, A> {
    /// Whether `forget` was true of any asset that changed or went.
    fn any(&mut self, mut forget: impl FnMut(&AssetId<A>) -> bool) -> bool {
        let Some(messages) = &self.messages else { return false };
        self.cursor.read(messages).fold(false, |any, event| match event {
            AssetEvent::Modified { id }
            | AssetEvent::Removed { id }
            | AssetEvent::Unused { id } => forget(id) | any,
            _ => any,
        })
    }
}

pub fn forget_changed(
    mut cache: ResMut<Cache>,
    mut files: Changes<ColliderFile>,
    mut images: Changes<Image>,
    mut layouts: Changes<TextureAtlasLayout>,
) {
    let changed = files.any(|id| cache.frames.remove(id).is_some())
        | images.any(|id| cache.fits.remove(id).is_some())
        | layouts.any(|_| true);
    cache.revision += u64::from(changed);
}

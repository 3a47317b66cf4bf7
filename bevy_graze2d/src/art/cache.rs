//! What was made from assets, kept until they change.

use super::ColliderFile;
use super::fits::Fits;
use super::frames::Pictures;
use super::sheets::Sheet;
use bevy_asset::{Asset, AssetEvent, AssetId};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_math::URect;
use std::collections::HashMap;

/// A file, and a sprite's image with its atlas or else its `rect`.
type Pairing =
    (AssetId<ColliderFile>, AssetId<Image>, Option<AssetId<TextureAtlasLayout>>, Option<URect>);

/// Sprites whose `rect` keeps changing could otherwise fill memory.
const MAX_PAIRINGS: usize = 4096;

#[derive(Resource, Default)]
pub struct Cache {
    pub(super) pictures: HashMap<AssetId<ColliderFile>, Pictures>,
    pub(super) sheets: HashMap<Pairing, Sheet>,
    pub fits: Fits,
    /// Goes up whenever an asset that colliders may be made from changes.
    pub revision: u64,
    /// The same for each image of a terrain, whose changes concern no other collider.
    pub terrains: HashMap<AssetId<Image>, u64>,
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
    let Cache { pictures, sheets, fits, revision, terrains } = &mut *cache;
    let forget_image = |id: &AssetId<Image>| {
        terrains.entry(*id).and_modify(|revision| *revision += 1);
        fits.forget(id) | sheets.keys().any(|pairing| pairing.1 == *id)
    };
    let changed = files.any(|id| pictures.remove(id).is_some())
        | images.any(forget_image)
        | layouts.any(|_| true);
    if changed || sheets.len() > MAX_PAIRINGS {
        sheets.clear();
    }
    *revision += u64::from(changed);
    fits.end_frame();
}

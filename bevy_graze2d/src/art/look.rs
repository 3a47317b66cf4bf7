//! What a `Sprite` or a `SpriteMesh` shows, in the terms that they share.

use bevy_asset::Handle;
use bevy_image::{Image, TextureAtlas};
use bevy_math::{Rect, Vec2};
use bevy_sprite::{Anchor, Sprite, SpriteImageMode, SpriteMesh};

#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub image: &'a Handle<Image>,
    pub atlas: Option<&'a TextureAtlas>,
    pub rect: Option<Rect>,
    pub custom_size: Option<Vec2>,
    pub mode: &'a SpriteImageMode,
    /// -1 on each axis that is flipped, and otherwise 1.
    pub flips: Vec2,
    pub anchor: Vec2,
    /// Bevy draws the two with different code, which differs for all but plain sprites.
    pub is_mesh: bool,
}

impl<'a> Look<'a> {
    pub fn of(
        sprite: Option<&'a Sprite>,
        mesh: Option<&'a SpriteMesh>,
        anchor: Option<&Anchor>,
    ) -> Option<Self> {
        macro_rules! look {
            ($it:ident, $is_mesh:literal) => {
                Self {
                    image: &$it.image,
                    atlas: $it.texture_atlas.as_ref(),
                    rect: $it.rect,
                    custom_size: $it.custom_size,
                    mode: &$it.image_mode,
                    flips: Vec2::from(
                        [$it.flip_x, $it.flip_y].map(|flip| if flip { -1.0 } else { 1.0 }),
                    ),
                    anchor: anchor.map_or(Vec2::ZERO, Anchor::as_vec),
                    is_mesh: $is_mesh,
                }
            };
        }
        sprite.map(|it| look!(it, false)).or_else(|| mesh.map(|it| look!(it, true)))
    }

    /// The part of a cell of its atlas, or else of its whole image, that it shows.
    pub fn region(&self, cell: Rect) -> Rect {
        let is_cut = !self.is_mesh && self.mode.uses_slices() && self.atlas.is_some();
        match self.rect {
            Some(rect) if !is_cut => Rect { min: cell.min + rect.min, max: cell.min + rect.max },
            _ => cell,
        }
    }
}

//! A terrain and its image, each kept like the other.

use super::{CollisionWorld, World, vec2};
use crate::art::{Lack, Quad};
use bevy_asset::{AssetId, Assets};
use bevy_color::Alpha;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::{URect, UVec2, Vec2};
use graze2d::{BodyId, Brush, PixelRect, Terrain};

/// Changes to an image are looked for in squares of this many pixels a side.
const SQUARE: u32 = 64;

/// A terrain's picture.
pub struct Ground {
    pub image: AssetId<Image>,
    pub region: URect,
    /// The alpha of the region, by rows from the top, as the body last had it.
    pub alpha: Vec<u8>,
    /// Where the region is drawn on the entity; the size is negative on a flipped axis.
    pub center: Vec2,
    pub size: Vec2,
}

impl Ground {
    pub fn new(
        image: AssetId<Image>,
        (quad, region, alpha): (Quad, URect, Vec<u8>),
        flips: Vec2,
    ) -> Self {
        Self { image, region, alpha, center: quad.center * flips, size: quad.size * flips }
    }

    /// The size of a pixel in the world under a scale, negative on a mirrored axis.
    pub fn pixel(&self, scale: Vec2) -> Result<Vec2, Lack> {
        let pixel = self.size * scale / self.region.size().as_vec2();
        match (pixel.x.abs() / pixel.y.abs() - 1.0).abs() <= 1e-4 {
            true => Ok(pixel),
            false => Err(Lack::fault("a terrain's pixels must be square")),
        }
    }

    /// Where the body is, from the entity's origin.
    pub fn corner(&self, scale: Vec2) -> Vec2 {
        self.center * scale - (self.size * scale).abs() / 2.0
    }

    pub fn terrain(&self, pixel: Vec2) -> Result<Terrain, Lack> {
        let alpha = |x, y| self.alpha[self.index([x, y], pixel)];
        Ok(Terrain::from_alpha(self.region.size().to_array(), pixel.x.abs(), alpha)?)
    }

    /// The place in the region of a pixel of the terrain, whose rows go up; or the other way round.
    fn place(&self, [x, y]: [u32; 2], pixel: Vec2) -> UVec2 {
        let last = self.region.size() - 1;
        UVec2::new(
            if pixel.x < 0.0 { last.x - x } else { x },
            if pixel.y < 0.0 { y } else { last.y - y },
        )
    }

    fn index(&self, at: [u32; 2], pixel: Vec2) -> usize {
        let place = self.place(at, pixel);
        place.y as usize * self.region.width() as usize + place.x as usize
    }

    /// Edits the body wherever the picture differs from the `old` one, which is of the same size.
    pub fn catch_up(
        &self,
        old: &[u8],
        (world, id): (&mut World, BodyId),
        pixel: Vec2,
    ) -> Result<(), Lack> {
        let (size, width) = (self.region.size(), self.region.width() as usize);
        let corners = |side: u32| (0..side).step_by(SQUARE as usize);
        for min in corners(size.y).flat_map(|y| corners(size.x).map(move |x| UVec2::new(x, y))) {
            let max = (min + SQUARE).min(size);
            let mut rows = (min.y as usize..max.y as usize)
                .map(|y| y * width + min.x as usize..y * width + max.x as usize);
            if rows.all(|row| self.alpha[row.clone()] == old[row]) {
                continue;
            }
            // The margin lets a surface run smoothly into the squares around.
            let ends = [min.saturating_sub(UVec2::splat(4)), (max + 4).min(size) - 1]
                .map(|at| self.place(at.into(), pixel));
            let (first, count) =
                (ends[0].min(ends[1]), ends[0].max(ends[1]) + 1 - ends[0].min(ends[1]));
            let solid = |x, y| self.alpha[self.index([first.x + x, first.y + y], pixel)];
            let corner = vec2(world.pose(id)?.position()) + first.as_vec2() * pixel.abs();
            world.carve(id, Brush::mask(corner, count.into(), &|x, y| 255 - solid(x, y)))?;
            world.fill(id, Brush::mask(corner, count.into(), &solid))?;
        }
        Ok(())
    }

    /// Gives a rectangle of the picture and of its image the terrain's alpha.
    pub fn redraw(
        &mut self,
        terrain: &Terrain,
        rect: PixelRect,
        pixel: Vec2,
        image: &mut Image,
    ) -> Result<(), Lack> {
        let (PixelRect { corner: [left, top], size: [width, height], .. }, mut alphas) =
            (rect, Vec::new());
        alphas.resize(width as usize * height as usize, 0);
        terrain.read_alpha(rect, &mut alphas)?;
        let pixels = (top..top + height).flat_map(|y| (left..left + width).map(move |x| [x, y]));
        for (at, alpha) in pixels.zip(alphas) {
            let (index, UVec2 { x, y }) =
                (self.index(at, pixel), self.region.min + self.place(at, pixel));
            if std::mem::replace(&mut self.alpha[index], alpha) != alpha {
                // Bevy rounds down as it stores a colour, which the half makes up for.
                let mut color = image.get_color_at(x, y)?.to_srgba();
                let half = 0.5 / 255.0;
                (color.red, color.green, color.blue) =
                    (color.red + half, color.green + half, color.blue + half);
                image.set_color_at(
                    x,
                    y,
                    color.with_alpha(f32::from(alpha) / 255.0 + half).into(),
                )?;
            }
        }
        Ok(())
    }
}

/// Shows the game's edits of terrains in their images.
pub fn redraw(mut bodies: ResMut<CollisionWorld>, mut images: Option<ResMut<Assets<Image>>>) {
    let CollisionWorld { world, links, carved, .. } = &mut *bodies;
    for (entity, rect) in carved.drain(..) {
        let Some((id, ground, pixel)) = links.get_mut(&entity).and_then(|link| link.ground())
        else {
            continue;
        };
        let Some((terrain, mut image)) =
            world.terrain(id).ok().zip(images.as_mut().and_then(|all| all.get_mut(ground.image)))
        else {
            continue;
        };
        if let Err(Lack::Fault(cause)) = ground.redraw(terrain, rect, pixel, &mut image) {
            log::warn!("the image of {entity} does not show its terrain: {cause}");
        }
    }
}

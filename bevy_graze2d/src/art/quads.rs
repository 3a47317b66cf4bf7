//! The rectangles that Bevy draws for a sprite. This follows `bevy_sprite_render`: its batching for
//! a `Sprite`, and its shader for a `SpriteMesh`.

use super::Lack;
use super::look::Look;
use bevy_math::{Rect, Vec2};
use bevy_sprite::{
    SliceScaleMode, SpriteImageMode, SpriteScalingMode, TextureSlice, TextureSlicer,
};

const MAX_QUADS: f32 = 65_536.0;

/// A rectangle of the image, in pixels with y down, and where it is drawn on the entity before the
/// sprite's flips, which mirror about the entity's origin.
#[derive(Clone, Copy)]
pub struct Quad {
    pub source: Rect,
    pub center: Vec2,
    pub size: Vec2,
}

/// `region` is what the sprite shows of a sheet of `sheet` pixels.
pub fn of(look: &Look, region: Rect, sheet: Vec2) -> Result<Vec<Quad>, Lack> {
    let room = look.custom_size.unwrap_or(region.size());
    if !(room.is_finite() && region.size().is_finite()) {
        return Err(Lack::fault("its sprite's size is not finite"));
    }
    let whole = |size| TextureSlice { texture_rect: region, draw_size: size, offset: Vec2::ZERO };
    let slices = match *look.mode {
        SpriteImageMode::Scale(mode) => return Ok(vec![scaled(look, region, room, mode)]),
        SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } => {
            let is_tiled = [tile_x, tile_y].into();
            let room = look.custom_size.unwrap_or(if look.is_mesh { room } else { sheet });
            let period = Vec2::select(is_tiled, region.size() * stretch_value, room);
            check_count(room, period)?;
            match look.is_mesh {
                true if look.custom_size.is_some() => tiles(whole(room), period),
                true => vec![whole(room)],
                false => whole(room).tiled(stretch_value, (tile_x, tile_y)),
            }
        }
        SpriteImageMode::Sliced(ref slicer) => {
            let inner = region.size() - slicer.border.min_inset - slicer.border.max_inset;
            for mode in [slicer.center_scale_mode, slicer.sides_scale_mode] {
                if let SliceScaleMode::Tile { stretch_value } = mode {
                    check_count(room, inner * stretch_value)?;
                }
            }
            match look.is_mesh {
                true if look.custom_size.is_some() => mesh_slices(slicer, region, room),
                true => vec![whole(room)],
                false => slicer.compute_slices(region, look.custom_size),
            }
        }
        SpriteImageMode::Auto => vec![whole(room)],
    };
    // Bevy anchors a sliced `Sprite` only by a size that is given.
    let is_sliced = look.mode.uses_slices() && !look.is_mesh;
    let anchored = if is_sliced {
        look.custom_size.unwrap_or(look.rect.unwrap_or_default().size())
    } else {
        room
    };
    let quad = |slice: TextureSlice| Quad {
        source: slice.texture_rect,
        center: slice.offset - look.anchor * anchored * look.flips,
        size: slice.draw_size,
    };
    Ok(slices.into_iter().map(quad).collect())
}

fn check_count(room: Vec2, period: Vec2) -> Result<(), Lack> {
    match (room / period).abs().ceil().element_product() <= MAX_QUADS {
        true => Ok(()),
        false => Err(Lack::Fault(format!("its sprite has over {MAX_QUADS} tiles"))),
    }
}

/// The one quad of a sprite that keeps its proportions: cropped to fill its room, or shrunk to fit.
fn scaled(look: &Look, region: Rect, room: Vec2, mode: SpriteScalingMode) -> Quad {
    use SpriteScalingMode::*;
    let side = match mode {
        FillStart | FitStart => -1.0,
        FillCenter | FitCenter => 0.0,
        FillEnd | FitEnd => 1.0,
    };
    let (source, size, center) = if matches!(mode, FillStart | FillCenter | FillEnd) {
        let kept = room / (room / region.size()).max_element();
        // A `Sprite` is flipped before it is cropped.
        let side = if look.is_mesh { Vec2::ONE } else { look.flips } * side;
        let middle = region.center() + side * (region.size() - kept) / 2.0;
        (Rect::from_center_size(middle, kept), room, -look.anchor * room)
    } else {
        let size = region.size() * (room / region.size()).min_element();
        let shift = if look.is_mesh {
            Vec2::splat(0.5)
        } else {
            (look.anchor + 0.5) * Vec2::new(1.0, -1.0)
        };
        (region, size, side * shift * (room - size) - look.anchor * size)
    };
    Quad { source, center: center * look.flips, size }
}

/// A slice repeated every `period` from its top left corner, with the last ones cropped.
fn tiles(slice: TextureSlice, period: Vec2) -> Vec<TextureSlice> {
    let TextureSlice { texture_rect: source, draw_size: room, offset } = slice;
    let counts = (room / period - 1e-4).ceil().as_uvec2();
    let corners = (0..counts.y)
        .flat_map(|y| (0..counts.x).map(move |x| Vec2::new(x as f32, y as f32) * period));
    let tile = |corner: Vec2| {
        let size = period.min(room - corner);
        TextureSlice {
            texture_rect: Rect { min: source.min, max: source.min + source.size() * size / period },
            draw_size: size,
            offset: offset + (corner + (size - room) / 2.0) * Vec2::new(1.0, -1.0),
        }
    };
    corners.map(tile).collect()
}

/// The nine slices of a `SpriteMesh`, whose corners grow with it.
fn mesh_slices(slicer: &TextureSlicer, region: Rect, room: Vec2) -> Vec<TextureSlice> {
    let (before, after) = (slicer.border.min_inset, slicer.border.max_inset);
    let zoom =
        (room / region.size()).min_element() * slicer.max_corner_scale.clamp(f32::EPSILON, 1.0);
    let sources = [region.min, region.min + before, region.max - after, region.max];
    let targets = [Vec2::ZERO, before * zoom, room - after * zoom, room];
    let slice = |index: usize| {
        let (x, y) = (index % 3, index / 3);
        let pick = |cuts: [Vec2; 4]| Rect::new(cuts[x].x, cuts[y].y, cuts[x + 1].x, cuts[y + 1].y);
        let (source, target) = (pick(sources), pick(targets));
        let period =
            match if index == 4 { slicer.center_scale_mode } else { slicer.sides_scale_mode } {
                SliceScaleMode::Tile { stretch_value } => Vec2::select(
                    [x == 1, y == 1].into(),
                    source.size() * stretch_value,
                    target.size(),
                ),
                SliceScaleMode::Stretch => target.size(),
            };
        let offset = (target.center() - room / 2.0) * Vec2::new(1.0, -1.0);
        tiles(TextureSlice { texture_rect: source, draw_size: target.size(), offset }, period)
    };
    (0..9).flat_map(slice).collect()
}

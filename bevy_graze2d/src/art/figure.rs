//! A collider where its sprite draws it.

use super::picture::Patch;
use super::quads::Quad;
use super::shapes::Shapes;
use super::{Lack, clip, warp};
use bevy_math::{Rect, Vec2};
use graze2d::Shape;

/// A sliver of a picture that is thinner than this many pixels is the rounding of a rectangle.
const SLIVER: f32 = 1e-3;

/// A shape on an entity: its point p lies at `(p + offset) * scale`, in the entity's own units.
#[derive(Clone)]
pub struct Figure {
    pub shape: Shape,
    pub offset: Vec2,
    pub scale: Vec2,
}

impl Figure {
    pub fn plain(shape: Shape) -> Self {
        Self { shape, offset: Vec2::ZERO, scale: Vec2::ONE }
    }

    /// The shape with a sprite's `flips`, about the sprite's `center`.
    pub fn mirrored(shape: Shape, flips: Vec2, center: Vec2) -> Self {
        Self { shape, offset: center * (flips - 1.0), scale: flips }
    }

    /// All that the quads show of the patches. One whole picture keeps its own shape.
    pub fn drawn(
        patches: &[Patch],
        quads: &[Quad],
        flips: Vec2,
        shapes: &mut Shapes,
    ) -> Result<Self, Lack> {
        let pairs = quads.iter().flat_map(|quad| patches.iter().map(move |patch| (patch, quad)));
        let views = Vec::from_iter(pairs.filter_map(|(patch, quad)| View::new(patch, quad)));
        if let [View { shape, window: Rect { min, max }, scale, shift }] = views[..]
            && (min, max) == (Vec2::NEG_INFINITY, Vec2::INFINITY)
        {
            return Ok(Self { shape: shape.clone(), offset: shift / scale, scale: scale * flips });
        }
        let numbers = views
            .iter()
            .flat_map(|view| [view.window.min, view.window.max, view.scale, view.shift]);
        let shape = shapes.get(views.iter().map(|view| view.shape), numbers, || {
            let mut parts = Vec::new();
            for view in views.iter().filter(|view| view.scale.min_element() > 0.0) {
                let stretched = warp::stretched(&clip::to(view.shape, view.window)?, view.scale)?;
                parts.extend_from_slice(warp::turned(&stretched, Vec2::X, view.shift)?.parts());
            }
            Ok(Shape::new(parts)?)
        })?;
        Ok(Self { shape, offset: Vec2::ZERO, scale: flips })
    }
}

/// What one quad shows of one patch: each point p of `shape` in `window`, at `p * scale + shift`.
struct View<'a> {
    shape: &'a Shape,
    window: Rect,
    scale: Vec2,
    shift: Vec2,
}

impl<'a> View<'a> {
    fn new(Patch { picture, rect }: &'a Patch, quad: &Quad) -> Option<Self> {
        let shown = rect.intersect(quad.source);
        if shown.size().min_element() <= SLIVER {
            return None;
        }
        let (pixels, zoom) = (rect.size() / picture.size, quad.size / quad.source.size());
        let up = Vec2::new(1.0, -1.0);
        // Only a cut through the picture clips, since a hitbox may reach past its border.
        let cut = |at: Vec2, border: Vec2, beyond: Vec2| {
            Vec2::select(
                (at - border).abs().cmpgt(Vec2::splat(SLIVER)),
                (at - rect.center()) / pixels,
                beyond,
            ) * up
        };
        let window = Rect::from_corners(
            cut(shown.min, rect.min, Vec2::NEG_INFINITY),
            cut(shown.max, rect.max, Vec2::INFINITY),
        );
        let shift = quad.center + (rect.center() - quad.source.center()) * up * zoom;
        Some(Self { shape: &picture.shape, window, scale: pixels * zoom, shift })
    }
}

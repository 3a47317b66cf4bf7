//! [`Brush`], the region that an edit carves or fills, and its way onto a terrain's lattice.

use super::picture::Picture;
use super::spans::{Crossings, Spans};
use super::{Terrain, check_size};
use crate::check;
use crate::collider::SweptAabb;
use crate::error::Result;
use crate::math::{Aabb, Affine, DCircle, DVec2, Motion, Ordered, Vec2, Wrap, floor};
use crate::narrow_phase::{DMotion, Placed};
use crate::shape::Posed;
use core::fmt;

/// What an edit of a [`Terrain`] carves or fills: a posed shape, which converts into one, a swept
/// shape, or a mask. Every part of a shape counts, unless it is switched off.
///
/// ```
/// use graze2d::{Brush, Motion, Part, Shape, Terrain};
///
/// let mut ground = Terrain::from_alpha([200, 100], 1.0, |_, _| 255)?;
/// let drill = Shape::new([Part::circle([0.0, 0.0], 6.0)])?;
/// ground.carve(Brush::swept(drill.at([20.0, 50.0])?, Motion::new([100.0, 0.0])))?;
/// ground.fill(Brush::mask([60.0, 40.0], [4, 20], &|_, _| 255))?;
/// assert!(!ground.is_solid([50, 50]) && ground.is_solid([61, 50]));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias("stamp", "paint"))]
#[derive(Clone, Copy)]
#[must_use]
pub struct Brush<'a>(Form<'a>);

#[derive(Clone, Copy)]
enum Form<'a> {
    Shape(Posed<'a>, Motion),
    Mask { corner: Vec2, size: [u32; 2], alpha: &'a dyn Fn(u32, u32) -> u8 },
}

impl<'a> From<Posed<'a>> for Brush<'a> {
    fn from(shape: Posed<'a>) -> Self {
        Self::swept(shape, Motion::NONE)
    }
}

impl<'a> Brush<'a> {
    /// All that a shape passes over in a motion, with its turn.
    pub fn swept(shape: Posed<'a>, motion: impl Into<Motion>) -> Self {
        Self(Form::Shape(shape, motion.into()))
    }

    /// The solid pixels of a picture, as [`Terrain::from_alpha`] reads one. They are as large as the
    /// terrain's, and the picture's first corner goes to the pixel corner nearest to `corner`.
    pub fn mask(
        corner: impl Into<[f32; 2]>,
        size: [u32; 2],
        alpha: &'a dyn Fn(u32, u32) -> u8,
    ) -> Self {
        Self(Form::Mask { corner: corner.into().into(), size, alpha })
    }

    /// The brush on every image of a terrain that is at `origin`.
    pub(super) fn on(self, terrain: &Terrain, origin: DVec2, wrap: Wrap) -> Result<Spans> {
        let (mut crossings, pixel) = (Crossings::new(terrain.lattice), terrain.pixel());
        let whole = terrain.extent().to_f64().moved(origin);
        let in_pixels = |vector: DVec2| DVec2::new(vector.x / pixel, vector.y / pixel);
        match self.0 {
            Form::Shape(posed, motion) => {
                wrap.check_move(motion.checked()?.displacement)?;
                wrap.check_shape(posed.shape, &posed.pose, motion.turn)?;
                let (shape, motion) = (Placed::from(posed), DMotion::from(motion));
                let SweptAabb { aabb, by } = SweptAabb::of(&shape, motion);
                let is_disc = shape.compiled.parts.len() == 1
                    && by == DVec2::ZERO
                    && motion.turn == 0.0
                    && !shape.is_disabled(0);
                let is_lone = wrap.images(aabb, whole).nth(1).is_none();
                for offset in wrap.images(aabb.swept(by), whole) {
                    let [x, y] = [shape.frame.x, shape.frame.y].map(in_pixels);
                    let origin = in_pixels(shape.origin() - offset - origin) + DVec2::splat(0.5);
                    let shape = Placed {
                        frame: Affine { x, y, origin },
                        scale: shape.scale / pixel,
                        ..shape
                    };
                    if is_disc
                        && is_lone
                        && let Some(DCircle { center, radius }) = shape.part_circle(0)
                        && let Some(disc) = Spans::of_disc(
                            DCircle { center: origin + center, radius },
                            terrain.lattice,
                        )
                    {
                        return Ok(disc);
                    }
                    crossings.add_shape(&shape, DMotion { by: in_pixels(by), ..motion })?;
                }
            }
            Form::Mask { corner, size, alpha } => {
                check_size("side of a mask", size)?;
                let corner = check::point("corner of a mask", corner)?.to_f64();
                let span = DVec2::new(size[0].into(), size[1].into()) * pixel;
                wrap.check_width("width of a mask along an axis that wraps", span.to_f32())?;
                let picture = Picture::new(size, &alpha);
                for offset in wrap.images(Aabb::spanning(corner, corner + span).grown(pixel), whole)
                {
                    // Beyond this, a mask is clear of the largest terrain.
                    let whole_pixels = |at: f64| floor(at.at_least(-1e5).at_most(1e5) + 0.5) as i32;
                    let DVec2 { x, y } = in_pixels(corner - offset - origin);
                    picture.add_to(&mut crossings, [x, y].map(whole_pixels))?;
                }
            }
        }
        Ok(crossings.unite())
    }
}

impl fmt::Debug for Brush<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Shape(shape, motion) => {
                f.debug_tuple("Brush").field(shape).field(motion).finish()
            }
            Form::Mask { corner, size, .. } => {
                f.debug_tuple("Brush").field(corner).field(size).finish()
            }
        }
    }
}

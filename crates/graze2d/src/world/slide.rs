//! The public entry points of the character controller. They place the mover, choose what it may
//! meet, and hand over to [`move_and_slide`]. The world is not changed.

use super::view::View;
use crate::bodies::NO_SHAPE;
use crate::body_id::BodyId;
use crate::character::slider::move_and_slide;
use crate::character::{Mover, Slid, Slide};
use crate::error::Result;
use crate::math::{DVec2, Motion, Vec2};
use crate::narrow_phase::Placed;
use crate::scene::{CheckedFilter, QueryContext, When};
use crate::shape::Posed;

impl<T> View<'_, T> {
    /// Works out where a body ends if it moves and slides. It changes nothing: pass the result to
    /// [`World::apply_slide`](crate::World::apply_slide).
    ///
    /// The body is first freed if it starts in a solid. Seams between tiles or bodies never catch
    /// it, and sensors, its own included, never block it. A mover that a surface stops rests
    /// within the [rest gap](crate#accuracy) of that surface.
    ///
    /// Bodies that moved in this step push it, and may crush it. So move the platforms, slide each
    /// character once, and then step.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, Slid, Slide, Vec2, World};
    ///
    /// let block = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0])])?;
    /// let mut world = World::new();
    /// for x in [0.0, 16.0, 32.0] {
    ///     world.insert(Body::new(&block, "ground").at([x, 16.0]))?;
    /// }
    /// let hero = world.insert(Body::new(&block, "hero"))?;
    ///
    /// let mut slid = Slid::new();
    /// world.view().slide(hero, Slide::new([30.0, 2.0]).with_up([0.0, -1.0]), &mut slid)?;
    /// world.apply_slide(hero, &slid)?;
    /// assert_eq!(slid.position(), Vec2::new(30.0, 0.0));
    /// assert!(slid.floor().is_some());
    /// world.clear_motions(); // The end of the frame.
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias("move_and_slide", "character_controller"))]
    pub fn slide(&self, id: BodyId, slide: Slide<'_>, out: &mut Slid) -> Result<()> {
        self.bodies.get(id)?;
        let unfiltered = QueryContext::new(&self.bodies, CheckedFilter::ALL, When::Now);
        let own = unfiltered.target(id.slot, DVec2::ZERO).ok_or(NO_SHAPE)?;
        let context = QueryContext::around(&self.bodies, id.slot, slide.filter.checked()?);
        let context = QueryContext { when: When::Moving, ..context };
        move_and_slide(&context, &own.shape, own.source.sensor, &slide, out)
            .map(|()| out.mover = Mover::Body(id))
    }

    /// As [`slide`](Self::slide), for a shape that is not in the world.
    #[doc(alias("move_and_slide", "character_controller"))]
    pub fn slide_shape(&self, shape: Posed<'_>, slide: Slide<'_>, out: &mut Slid) -> Result<()> {
        let mover = Placed { one_way: Vec2::ZERO, ..self.mover(shape, Motion::NONE)? };
        let context = QueryContext::new(&self.bodies, slide.filter.checked()?, When::Moving);
        move_and_slide(&context, &mover, shape.sensor, &slide, out)
            .map(|()| out.mover = Mover::Shape)
    }
}

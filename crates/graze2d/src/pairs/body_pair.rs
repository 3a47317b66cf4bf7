//! The exact tests of two bodies, over all their images and tiles.

use super::list::PairDetail;
use crate::bodies::Bodies;
use crate::bodies::disabled_parts::DisabledParts;
use crate::bodies::slot::{BodyKind, Slot};
use crate::math::{DVec2, Vec2, Wrap};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::kernels::{Compound, CompoundPair, quick_ball, quick_overlap};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::rank;
use crate::narrow_phase::sweep::sweep;
use crate::scene::When;
use crate::scene::body_pair::each_shape_pair;
use crate::shape::ShapeKind;

/// Two bodies, and the one image of the second that can meet the first.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    slots: [u32; 2],
    bodies: [&'a Slot; 2],
    /// From the second body to that image.
    offset: DVec2,
    /// The first body's position less the image's.
    apart: Vec2,
}

impl<'a> Neighbours<'a> {
    /// `None` if they are large enough to meet at several images.
    #[inline(always)]
    pub fn new(wrap: Wrap, slots: [u32; 2], bodies @ [a, b]: [&'a Slot; 2]) -> Option<Self> {
        let (at, other_at) = (a.state.position, b.state.position);
        if !wrap.is_on() {
            return Some(Self { slots, bodies, offset: DVec2::ZERO, apart: at - other_at });
        }
        let offset = wrap.nearest_period(at.to_f64() - other_at.to_f64());
        let apart = (at.to_f64() - (other_at.to_f64() + offset)).to_f32();
        let has_one_image = wrap.has_one_image(a.state.reaches() + b.state.reaches());
        has_one_image.then_some(Self { slots, bodies, offset, apart })
    }

    /// Whether two bodies of one part each overlap; `None` for others, or if it is near.
    #[inline(always)]
    pub fn quick_verdict(&self, disabled_parts: &DisabledParts) -> Option<bool> {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        if disabled_parts.any_of(slots[0]) || disabled_parts.any_of(slots[1]) {
            return None;
        }
        let (ball, other, offset) =
            if a.state.kind == BodyKind::Circle { (a, b, apart) } else { (b, a, -apart) };
        if ball.state.kind == BodyKind::Circle {
            return quick_ball(
                offset,
                ball.state.extent.max.x,
                other.compiled()?,
                &other.state.pose(),
            );
        }
        quick_overlap(a.compiled()?, &a.state.pose(), apart, b.compiled()?, &b.state.pose())
    }

    /// `None` unless the two suit the test of their parts' circles.
    #[inline(always)]
    pub fn compounds(&self, disabled_parts: &DisabledParts) -> Option<CompoundPair<'a>> {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        let ours = Compound::new(
            a.shape.as_ref()?.compiled(),
            &a.state.pose(),
            disabled_parts.set_of(slots[0]),
        );
        let theirs = Compound::new(
            b.shape.as_ref()?.compiled(),
            &b.state.pose(),
            disabled_parts.set_of(slots[1]),
        );
        CompoundPair::new([ours, theirs], apart)
    }
}

/// Whether both bodies are made of circles, and one of several.
#[inline(always)]
pub fn are_circle_compounds([a, b]: [&Slot; 2]) -> bool {
    let kind = |body: &Slot| match body.state.kind {
        BodyKind::Circle => ShapeKind::Circle,
        _ => body.compiled().map_or(ShapeKind::Empty, |compiled| compiled.kind),
    };
    matches!(
        [kind(a), kind(b)],
        [ShapeKind::Circles, ShapeKind::Circles | ShapeKind::Circle]
            | [ShapeKind::Circle, ShapeKind::Circles]
    )
}

/// Where the bodies overlap, if they do.
#[inline(never)]
pub fn name_parts(bodies: &Bodies, slots: [u32; 2]) -> Option<PairDetail> {
    let both @ [a, b] = slots.map(|slot| &bodies.slots[slot as usize]);
    if let (Some(first), Some(second)) = (&a.shape, &b.shape)
        && let Some(Neighbours { offset, .. }) = Neighbours::new(bodies.wrap, slots, both)
    {
        let mut ours = Placed::new(first, &a.state.pose(), a.state.position.to_f64());
        let mut theirs = Placed::new(second, &b.state.pose(), b.state.position.to_f64() + offset);
        [ours.part_filter.off, theirs.part_filter.off] =
            slots.map(|slot| bodies.disabled_parts.of(slot));
        let parts = overlap(&ours, &theirs)?;
        return Some(PairDetail { parts: parts.map(|part| part as u32), cell: None });
    }
    over_images_and_tiles(bodies, slots)
}

#[inline(never)]
fn over_images_and_tiles(bodies: &Bodies, slots: [u32; 2]) -> Option<PairDetail> {
    let mut best = None;
    each_shape_pair(bodies, slots, When::Now, &mut |a, b| {
        let cell = a.source.cell.or(b.source.cell).map(|[x, y]| [y as u16, x as u16]);
        if best.is_none_or(|(first, _)| cell <= first)
            && let Some(parts) = overlap(&a.shape, &b.shape)
            && best.is_none_or(|(first, lowest)| (cell, rank(parts)) < (first, rank(lowest)))
        {
            best = Some((cell, parts));
        }
    });
    best.map(|(cell, parts)| PairDetail { parts: parts.map(|part| part as u32), cell })
}

/// Whether the bodies meet during their motions.
pub fn pass_through(bodies: &Bodies, slots @ [first, second]: [u32; 2]) -> bool {
    let (a, b) = (bodies.state(first), bodies.state(second));
    if !((a.moving | b.moving) && a.interacts(b)) {
        return false;
    }
    if !bodies.wrap.is_on() {
        let (ours, theirs) = (bodies.motion(first), bodies.motion(second));
        let by = ours.displacement.to_f64() - theirs.displacement.to_f64();
        let is_near = if a.kind == BodyKind::Circle && b.kind == BodyKind::Circle {
            let apart = bodies.start(second) - bodies.start(first);
            let reach = f64::from(a.extent.max.x + b.extent.max.x) * 1.000_01 + 1e-9 * by.largest();
            Segment { a: DVec2::ZERO, b: by }.is_within(reach, apart)
        } else {
            let rounding = 1e-9 * by.largest();
            bodies.start_bounds(first).grown(rounding).entry(by, bodies.start_bounds(second)) <= 1.0
        };
        if !is_near {
            return false;
        }
    }
    let mut met = false;
    each_shape_pair(bodies, slots, When::Moving, &mut |a, b| {
        met = met || sweep(&a.shape, a.motion, &b.shape, b.motion).is_some();
    });
    met
}

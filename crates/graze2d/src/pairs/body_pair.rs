//! The exact tests of two bodies, over all their images and tiles.

use super::list::Detail;
use crate::bodies::Bodies;
use crate::bodies::disabled_parts::Switches;
use crate::bodies::slot::{Kind, Slot};
use crate::math::{Vec2, Wide, Wrap};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::kernels::{Compound, Compounds, quick_ball, quick_overlap};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::rank;
use crate::narrow_phase::sweep::sweep;
use crate::scene::When;
use crate::scene::body_pair::each_meeting;
use crate::shape::Form;

/// Two bodies, and the one image of the second that can meet the first.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    slots: [u32; 2],
    bodies: [&'a Slot; 2],
    /// From the second body to that image.
    offset: Wide,
    /// The first body's position less the image's.
    apart: Vec2,
}

impl<'a> Neighbours<'a> {
    /// `None` if they are large enough to meet at several images.
    #[inline(always)]
    pub fn new(wrap: Wrap, slots: [u32; 2], bodies @ [a, b]: [&'a Slot; 2]) -> Option<Self> {
        let (at, other_at) = (a.state.position, b.state.position);
        if !wrap.is_on() {
            return Some(Self { slots, bodies, offset: Wide::ZERO, apart: at - other_at });
        }
        let offset = wrap.lap(at.wide() - other_at.wide());
        let apart = (at.wide() - (other_at.wide() + offset)).narrow();
        let has_one_image = wrap.has_one_image(a.state.reaches() + b.state.reaches());
        has_one_image.then_some(Self { slots, bodies, offset, apart })
    }

    /// Whether two bodies of one part each overlap; `None` for others, or if it is near.
    #[inline(always)]
    pub fn quick_verdict(&self, switches: &Switches) -> Option<bool> {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        if switches.any_of(slots[0]) || switches.any_of(slots[1]) {
            return None;
        }
        let (ball, other, offset) =
            if a.state.kind == Kind::Ball { (a, b, apart) } else { (b, a, -apart) };
        if ball.state.kind == Kind::Ball {
            return quick_ball(offset, ball.state.extent.max.x, other.mesh()?, &other.state.pose());
        }
        quick_overlap(a.mesh()?, &a.state.pose(), apart, b.mesh()?, &b.state.pose())
    }

    /// `None` unless the two suit the test of their parts' circles.
    #[inline(always)]
    pub fn compounds(&self, switches: &Switches) -> Option<Compounds<'a>> {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        let ours =
            Compound::new(a.shape.as_ref()?.mesh(), &a.state.pose(), switches.set_of(slots[0]));
        let theirs =
            Compound::new(b.shape.as_ref()?.mesh(), &b.state.pose(), switches.set_of(slots[1]));
        Compounds::new([ours, theirs], apart)
    }
}

/// Whether both bodies are made of circles, and one of several.
#[inline(always)]
pub fn are_circle_compounds([a, b]: [&Slot; 2]) -> bool {
    let form = |body: &Slot| match body.state.kind {
        Kind::Ball => Form::Ball,
        _ => body.mesh().map_or(Form::Empty, |mesh| mesh.form),
    };
    matches!(
        [form(a), form(b)],
        [Form::Discs, Form::Discs | Form::Ball] | [Form::Ball, Form::Discs]
    )
}

/// Where the bodies overlap, if they do.
#[inline(never)]
pub fn name_parts(bodies: &Bodies, slots: [u32; 2]) -> Option<Detail> {
    let both @ [a, b] = slots.map(|slot| &bodies.slots[slot as usize]);
    if let (Some(first), Some(second)) = (&a.shape, &b.shape)
        && let Some(Neighbours { offset, .. }) = Neighbours::new(bodies.wrap, slots, both)
    {
        let mut ours = Placed::new(first, &a.state.pose(), a.state.position.wide());
        let mut theirs = Placed::new(second, &b.state.pose(), b.state.position.wide() + offset);
        [ours.parts.off, theirs.parts.off] = slots.map(|slot| bodies.switches.of(slot));
        let parts = overlap(&ours, &theirs)?;
        return Some(Detail { parts: parts.map(|part| part as u32), cell: None });
    }
    over_images_and_tiles(bodies, slots)
}

#[inline(never)]
fn over_images_and_tiles(bodies: &Bodies, slots: [u32; 2]) -> Option<Detail> {
    let mut best = None;
    each_meeting(bodies, slots, When::Now, &mut |a, b| {
        let cell = a.site.cell.or(b.site.cell).map(|[x, y]| [y as u16, x as u16]);
        if best.is_none_or(|(first, _)| cell <= first)
            && let Some(parts) = overlap(&a.shape, &b.shape)
            && best.is_none_or(|(first, lowest)| (cell, rank(parts)) < (first, rank(lowest)))
        {
            best = Some((cell, parts));
        }
    });
    best.map(|(cell, parts)| Detail { parts: parts.map(|part| part as u32), cell })
}

/// Whether the bodies meet during their motions.
pub fn pass_through(bodies: &Bodies, slots @ [first, second]: [u32; 2]) -> bool {
    let (a, b) = (bodies.state(first), bodies.state(second));
    if !((a.moving | b.moving) && a.interacts(b)) {
        return false;
    }
    if !bodies.wrap.is_on() {
        let (ours, theirs) = (bodies.motion(first), bodies.motion(second));
        let by = ours.displacement.wide() - theirs.displacement.wide();
        let is_near = if a.kind == Kind::Ball && b.kind == Kind::Ball {
            let apart = bodies.start(second) - bodies.start(first);
            let reach = f64::from(a.extent.max.x + b.extent.max.x) * 1.000_01 + 1e-9 * by.largest();
            Segment { a: Wide::ZERO, b: by }.is_within(reach, apart)
        } else {
            let rounding = 1e-9 * by.largest();
            bodies.start_bounds(first).grown(rounding).entry(by, bodies.start_bounds(second)) <= 1.0
        };
        if !is_near {
            return false;
        }
    }
    let mut met = false;
    each_meeting(bodies, slots, When::Moving, &mut |a, b| {
        met = met || sweep(&a.shape, a.motion, &b.shape, b.motion).is_some();
    });
    met
}

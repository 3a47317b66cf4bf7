//! The exact overlap test of one candidate pair of bodies, as they are now.
//! Two slots go in, and their shapes go to the narrow phase, for every image in a wrapped world and
//! the tiles of a map. An overlap is reported at its first cell by rows, then at its lowest parts.

use super::list::PairDetail;
use crate::bodies::{Bodies, DisabledParts, Slot};
use crate::math::{DVec2, Vec2, Wrap};
use crate::narrow_phase::kernels::{Compound, CompoundPair, Verdict, whole_overlap};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::route::OverlapRoute;
use crate::narrow_phase::{Placed, rank, route};
use crate::scene::body_pair::each_pair_to_first_cell;
use fearless_simd::prelude::*;

/// Two bodies, and the one image of the second that can meet the first.
#[derive(Clone, Copy)]
pub struct BodyPair<'a> {
    slots: [u32; 2],
    bodies: [&'a Slot; 2],
    /// The offset from the second body to that image.
    offset: DVec2,
    /// The first body's position less the image's.
    apart: Vec2,
}

impl<'a> BodyPair<'a> {
    /// `None` if the bodies are large enough to meet at several images.
    #[inline(always)]
    pub fn new(wrap: Wrap, slots: [u32; 2], bodies @ [a, b]: [&'a Slot; 2]) -> Option<Self> {
        let (at, other_at) = (a.state.position, b.state.position);
        if !wrap.is_on() {
            return Some(Self { slots, bodies, offset: DVec2::ZERO, apart: at - other_at });
        }
        let offset = wrap.nearest_periods_in_span(at.to_f64() - other_at.to_f64());
        let apart = (at.to_f64() - (other_at.to_f64() + offset)).to_f32();
        let has_one_image = wrap.has_one_image(a.state.axis_reaches() + b.state.axis_reaches());
        has_one_image.then_some(Self { slots, bodies, offset, apart })
    }

    /// The kernel's verdict on two bodies of one part each; undecided for any other bodies.
    #[inline(always)]
    pub fn whole_overlap(&self, route: OverlapRoute, disabled: &DisabledParts) -> Verdict {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        match (a.compiled(), b.compiled()) {
            (Some(ours), Some(theirs))
                if !(disabled.any_of(slots[0]) || disabled.any_of(slots[1])) =>
            {
                whole_overlap(route, [ours, theirs], [&a.state.pose(), &b.state.pose()], apart)
            }
            _ => Verdict::Undecided,
        }
    }

    /// The kernel's verdict on two bodies made of circles, with their lowest parts that overlap.
    #[inline(always)]
    pub fn lowest_circles<S: Simd>(&self, simd: S, disabled: &DisabledParts) -> Verdict<[u32; 2]> {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        let (Some(ours), Some(theirs)) = (a.compiled(), b.compiled()) else {
            return Verdict::Undecided;
        };
        let ours = Compound::new(ours, &a.state.pose(), disabled.set_of(slots[0]));
        let theirs = Compound::new(theirs, &b.state.pose(), disabled.set_of(slots[1]));
        match CompoundPair::new([ours, theirs], apart) {
            Some(compounds) => compounds.lowest(simd),
            None => Verdict::Undecided,
        }
    }
}

/// The overlap route for two bodies. If either is not one shape, it is a route that has no kernel
/// for whole bodies, and each pair of their shapes is routed later.
#[inline(always)]
pub fn route_of([a, b]: [&Slot; 2]) -> OverlapRoute {
    match (a.compiled(), b.compiled()) {
        (Some(ours), Some(theirs)) => {
            route::overlap(ours.kind_at(&a.state.pose()), theirs.kind_at(&b.state.pose()))
        }
        _ => OverlapRoute::PartTrees,
    }
}

/// The general test of two bodies: the parts and the cell where they overlap, if they do.
#[inline(never)]
pub fn find_overlap(bodies: &Bodies, slots: [u32; 2]) -> Option<PairDetail> {
    let both @ [a, b] = slots.map(|slot| &bodies.slots()[slot as usize]);
    if let (Some(first), Some(second)) = (a.shape(), b.shape())
        && let Some(BodyPair { offset, .. }) = BodyPair::new(bodies.wrap(), slots, both)
    {
        let mut ours = Placed::new(first, &a.state.pose(), a.state.position.to_f64());
        let mut theirs = Placed::new(second, &b.state.pose(), b.state.position.to_f64() + offset);
        [ours.part_filter.disabled, theirs.part_filter.disabled] =
            slots.map(|slot| bodies.disabled_parts().of(slot));
        let parts = overlap(&ours, &theirs)?;
        return Some(PairDetail { parts: parts.map(|part| part as u32), cell: None });
    }
    over_images_and_tiles(bodies, slots)
}

/// Tests the pairs of the bodies' placed shapes, and keeps the overlap that ranks first.
#[inline(never)]
fn over_images_and_tiles(bodies: &Bodies, slots: [u32; 2]) -> Option<PairDetail> {
    let mut best = None;
    each_pair_to_first_cell(bodies, slots, &mut |a, b| {
        let Some(parts) = overlap(&a.shape, &b.shape) else { return false };
        let cell = a.source.cell.or(b.source.cell).map(|[x, y]| [y as u16, x as u16]);
        if best.as_ref().is_none_or(|(first, _)| (cell, rank(parts)) < *first) {
            let shown =
                [0, 1].map(|side| [a, b][side].shape.compiled.shown_part(parts[side]) as u32);
            let is_shown = a.shown_cell().or(b.shown_cell()).is_some();
            best = Some((
                (cell, rank(parts)),
                PairDetail { parts: shown, cell: cell.filter(|_| is_shown) },
            ));
        }
        true
    });
    best.map(|(_, detail)| detail)
}

//! The contacts of a shape with the bodies that it overlaps: the shortest way out of each, whatever
//! the other bodies. They are sorted by slot.

use crate::body_id::BodyId;
use crate::narrow_phase::{Contact, DMotion, Limit, Placed, push};
use crate::scene::{
    BodyContact, BodyOverlap, CheckedFilter, LowestOverlap, QueryContext, Seeker, Target,
};
use alloc::vec::Vec;

impl QueryContext<'_> {
    /// Replaces `out` with a contact for each body, or for each cell of a tile map.
    pub fn contacts(&self, mover: &Placed<'_>, out: &mut Vec<BodyContact>) {
        let seeker = Seeker::new(mover, DMotion::NONE);
        self.collect(&seeker, out, BodyContact::by_place_and_point, |target| {
            contact_with(mover, target)
        });
        for found in out.iter_mut().filter(|found| self.bodies.is_terrain(found.body.slot)) {
            *found = self.map_contact(mover, found.body).unwrap_or(*found);
        }
    }

    /// Replaces `out` with a contact for each two-way solid body. A map is one solid, so that
    /// no seam between its tiles is a way out.
    pub fn solid_contacts(&self, mover: &Placed<'_>, out: &mut Vec<BodyContact>) {
        let solids = self.two_way_solids();
        let (seeker, limit) = (Seeker::new(mover, DMotion::NONE), Limit::new(1.0));
        let swept = seeker.swept_aabb();
        out.clear();
        solids.candidates(swept, &limit, &mut |slot, offset| {
            let lowest = LowestOverlap::new(slot, None);
            let seeker = Seeker { wanted: &|patch| lowest.may_lose_to(patch), ..seeker };
            solids.targets_met((slot, offset), None, &seeker, swept, &limit, &mut |target| {
                if lowest.may_lose_at(target)
                    && let Some(found) = contact_with(mover, target)
                {
                    out.push(found);
                    lowest.add(target);
                }
            });
        });
        out.sort_unstable_by(BodyContact::by_place_and_point);
        out.dedup_by_key(|found| found.body);
        for found in out.iter_mut().filter(|found| self.bodies.map(found.body.slot).is_some()) {
            *found = solids.map_contact(mover, found.body).unwrap_or(*found);
        }
    }

    /// The way out of a whole map, with the cell that the mover then touches; `None` if it only
    /// touches the map, or has no way out.
    fn map_contact(&self, mover: &Placed<'_>, map: BodyId) -> Option<BodyContact> {
        let filter = CheckedFilter { tests: &[&|id| id == map], ..self.filter };
        let context = QueryContext { filter, ..*self };
        let push =
            context.penetrates_any(mover).then(|| context.escape(mover, f64::INFINITY))??;
        let near = context.nearest(&mover.only(push.parts[0]).moved(push.by), f64::INFINITY)?;
        let contact = Contact { part_b: near.part, point: near.point, ..Contact::new(push) };
        Some(BodyContact::new(BodyOverlap::from(near), contact))
    }
}

fn contact_with(
    mover: &Placed<'_>,
    Target { shape, source, .. }: &Target<'_>,
) -> Option<BodyContact> {
    let contact = Contact::new(push::push(mover, shape)?);
    Some(BodyContact::new(source.part(shape, contact.part_b), contact))
}

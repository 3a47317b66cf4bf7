//! The contacts of a shape with the bodies that it overlaps: the shortest way out of each, whatever
//! the other bodies. They are sorted by slot.

use crate::body_id::BodyId;
use crate::collider::Patch;
use crate::narrow_phase::{Contact, DMotion, Limit, Placed, push};
use crate::scene::{BodyContact, CheckedFilter, Found, QueryContext, Seeker, Target, Touch};
use alloc::vec::Vec;
use core::cell::Cell;

impl QueryContext<'_> {
    /// Replaces `out` with a contact for each body, or for each cell of a tile map.
    pub fn contacts(&self, mover: &Placed<'_>, out: &mut Vec<BodyContact>) {
        let seeker = Seeker::new(mover, DMotion::NONE);
        self.collect(&seeker, out, Found::by_place, |target| contact_with(mover, target));
    }

    /// Replaces `out` with a contact for each two-way solid body. A tile map is one solid, so that
    /// no seam between its tiles is a way out.
    pub fn solid_contacts(&self, mover: &Placed<'_>, out: &mut Vec<BodyContact>) {
        let solids = self.two_way_solids();
        let (seeker, limit) = (Seeker::new(mover, DMotion::NONE), Limit::new(1.0));
        let swept = seeker.swept_aabb();
        out.clear();
        solids.candidates(swept, &limit, &mut |slot, offset| {
            let last = Cell::new([u32::MAX; 2]);
            let wanted = |patch: &Patch<'_>| patch.first_cell() <= last.get();
            let seeker = Seeker { wanted: &wanted, ..seeker };
            solids.targets_met((slot, offset), None, &seeker, swept, &limit, &mut |target| {
                let cell = target.source.cell.map_or([0; 2], |[x, y]| [y, x]);
                if let Some(found) =
                    (cell <= last.get()).then(|| contact_with(mover, target)).flatten()
                {
                    out.push(found);
                    last.set(cell);
                }
            });
        });
        out.sort_unstable_by(Found::by_place);
        out.dedup_by_key(|found| found.body);
        for found in out.iter_mut().filter(|found| found.cell.is_some()) {
            *found = solids.map_contact(mover, found.body).unwrap_or(*found);
        }
    }

    /// The way out of a whole map, with the cell that the mover then touches; `None` if it only
    /// touches the map, or has no way out.
    fn map_contact(&self, mover: &Placed<'_>, map: BodyId) -> Option<BodyContact> {
        let filter = CheckedFilter { tests: &[&|id| id == map], ..self.filter };
        let context = QueryContext { filter, ..*self };
        let push =
            context.is_penetrating(mover).then(|| context.escape(mover, f64::INFINITY))??;
        let near = context.nearest(&mover.only(push.parts[0]).moved(push.by), f64::INFINITY)?;
        let contact = Contact { part_b: near.part, point: near.point, ..Contact::new(push) };
        Some(BodyContact::new(Touch::from(near), contact))
    }
}

fn contact_with(
    mover: &Placed<'_>,
    Target { shape, source, .. }: &Target<'_>,
) -> Option<BodyContact> {
    let contact = Contact::new(push::push(mover, shape)?);
    Some(BodyContact::new(source.touch(shape, contact.part_b), contact))
}

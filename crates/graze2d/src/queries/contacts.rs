//! The contacts of a shape with the bodies that it overlaps: the shortest way out of each, whatever
//! the other bodies. They are sorted by slot.

use crate::body_id::BodyId;
use crate::collider::SweptAabb;
use crate::narrow_phase::{Contact, DMotion, Placed, push};
use crate::scene::{BodyContact, CheckedFilter, Found, QueryContext, Target, Touch};
use alloc::vec::Vec;

impl QueryContext<'_> {
    /// Replaces `out` with a contact for each body, or for each cell of a tile map.
    pub fn contacts(&self, mover: &Placed<'_>, out: &mut Vec<BodyContact>) {
        let swept = SweptAabb::of(mover, DMotion::NONE);
        self.collect(swept, out, Found::by_place, |Target { shape, source, .. }| {
            let contact = Contact::new(push::push(mover, shape)?);
            Some(BodyContact::new(source.touch(shape, contact.part_b), contact))
        });
    }

    /// Replaces `out` with a contact for each two-way solid body. A tile map is one solid, so that
    /// no seam between its tiles is a way out.
    pub fn solid_contacts(&self, mover: &Placed<'_>, out: &mut Vec<BodyContact>) {
        let solids = self.two_way_solids();
        solids.contacts(mover, out);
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

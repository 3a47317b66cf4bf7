//! The main loop of a crowd. Members make their own moves, and neighbours are found in a grid and
//! given a contact each. Then each of a few rounds sweeps over the contacts, and slides the members
//! by their pushes, which shows where the walls are. Members and contacts are in the order of their
//! slots, and nothing but buffers is kept from one call to the next.

use super::Crowd;
use super::contact::Contact;
use super::member::{Freedom, Member};
use super::overlap::{Neighbours, WayOut};
use super::walls::Walls;
use crate::bodies::{Bodies, NO_SHAPE};
use crate::body_id::BodyId;
use crate::broad_phase::Grid;
use crate::character::Slid;
use crate::check;
use crate::error::{Error, Result};
use crate::math::{DCircle, DVec2, Motion, Ordered, Rect, Vec2};
use crate::scene::{CheckedFilter, QueryContext, When};
use crate::support::buffers::{self, make_room};
use crate::support::id_set::IdSet;
use alloc::vec::Vec;

/// One round to meet a wall, one to meet another in a corner, and one to pass the push on.
const ROUNDS: usize = 3;
/// The relaxation of each sweep in a round. Overdoing the corrections carries a push through a pile
/// sooner. The last sweep is plain, so a lone pair gets its exact share.
const SWEEPS: [f64; 6] = [1.5, 1.5, 1.5, 1.5, 1.5, 1.0];

/// The buffers of [`World::separate`](crate::World::separate).
#[derive(Default)]
pub struct Separator {
    members: Vec<Member>,
    /// The members' slots.
    slots: IdSet,
    /// The members' neighbourhoods, by their indices.
    grid: Grid,
    /// One member's neighbours, each with the offset of its image.
    near: Vec<(u32, DVec2)>,
    contacts: Vec<Contact>,
    /// By member, its whole push in this call.
    pushes: Vec<DVec2>,
    slid: Slid,
}

impl Separator {
    pub fn separate(&mut self, bodies: &mut Bodies, crowd: &Crowd<'_>) -> Result<()> {
        crowd.check()?;
        let axis = crowd.axis.map(|axis| axis.to_f64().unit());
        self.enlist(bodies, crowd, axis)?;
        bodies.update_grid(false);

        let Self { members, slots, grid, near, contacts, pushes, slid } = self;
        let filter =
            CheckedFilter { part_mask: crowd.part_mask, ..CheckedFilter::ALL }.solid_only();
        let is_wall = |id: BodyId| !slots.contains(id.slot);
        let walls =
            &mut Walls { bodies, filter: CheckedFilter { tests: &[&is_wall], ..filter }, slid };
        members.iter_mut().try_for_each(|member| walls.walk(member))?;

        let solids = QueryContext::new(bodies, filter, When::Now).two_way_solids();
        contacts.clear();
        index(grid, members, &solids);
        for a in 0..members.len() {
            find_neighbours(grid, members, a, &solids, near);
            for &(b, offset) in &*near {
                let pair @ [first, second] = [&members[a], &members[b as usize]];
                let has_room = |way| walls.has_room(first, way) || walls.has_room(second, -way);
                let way = Neighbours::new(&solids, pair, offset).way_out(axis, has_room);
                let Some(WayOut { normal, depth }) = way else { continue };
                let parting = depth.at_most(depth * f64::from(crowd.share));
                buffers::push(contacts, Contact::new([a as u32, b], normal, parting));
                for index in [a, b as usize] {
                    members[index].max_push = members[index].max_push.at_least(depth);
                }
            }
        }

        let pushes = buffers::scratch(pushes, members.len());
        pushes.fill(DVec2::ZERO);
        for _ in 0..ROUNDS {
            contacts.iter_mut().for_each(|contact| contact.prepare(members));
            for relaxation in SWEEPS {
                contacts.iter_mut().for_each(|contact| contact.solve(pushes, relaxation));
            }
            for (member, push) in members.iter_mut().zip(&mut *pushes) {
                let wanted = *push * (member.max_push / push.length()).at_most(1.0);
                walls.push(member, wanted - (member.moved - member.own_move), axis)?;
                *push = member.moved - member.own_move;
            }
        }
        apply(members, bodies)
    }

    /// Lists the members in the order of their slots.
    fn enlist(&mut self, bodies: &Bodies, crowd: &Crowd<'_>, axis: Option<DVec2>) -> Result<()> {
        self.slots.clear();
        self.slots.grow(bodies.slots().len());
        self.members.clear();
        make_room(&mut self.members, crowd.members.len());
        for (index, &id) in crowd.members.iter().enumerate() {
            let slot = bodies.get(id)?;
            let (state, circle) = (slot.state, slot.compiled().ok_or(NO_SHAPE)?.enclosing);
            if self.slots.contains(id.slot) {
                return Err(Error::Unsupported("a body is listed twice in the crowd"));
            }
            self.slots.insert(id.slot);
            let own_move = crowd.moves.map_or(Vec2::ZERO, |moves| moves[index].into());
            bodies.wrap().check_move(own_move)?;
            let weight = crowd.weights.map_or(1.0, |weights| weights[index]);
            let center = state.pose().affine(DVec2::ZERO).vector(circle.center.to_f64());
            let radius = f64::from(circle.radius) * f64::from(state.scale);
            self.members.push(Member {
                id,
                position: state.position,
                bounds: DCircle { center, radius },
                own_move: own_move.to_f64(),
                moved: DVec2::ZERO,
                clearance: 0.0,
                max_push: 2.0 * radius,
                inverse_weight: 1.0 / f64::from(weight),
                freedom: match weight {
                    f32::INFINITY => Freedom::Fixed,
                    _ => axis.map_or(Freedom::Plane, Freedom::Line),
                },
            });
        }
        self.members.sort_unstable_by_key(|member| member.id.slot);
        Ok(())
    }
}

/// Whether a member pushes and is pushed. What is one-way or a sensor never frees a mover.
fn is_solid(member: &Member, solids: &QueryContext<'_>) -> bool {
    let (bodies, slot) = (solids.bodies, member.id.slot);
    bodies.state(slot).is_present() && solids.admits(slot) && bodies.one_way(slot) == Vec2::ZERO
}

/// Rebuilds the grid from the solid members.
fn index(grid: &mut Grid, members: &[Member], solids: &QueryContext<'_>) {
    let aabb = |index: u32| match &members[index as usize] {
        member if is_solid(member, solids) => member.neighbourhood().outward(),
        _ => Rect::EMPTY,
    };
    let layers = |index: u32| solids.bodies.state(members[index as usize].id.slot).layers;
    grid.rebuild(members.len(), aabb, layers);
}

/// Lists, in order, the later members that one member may push, and the offsets of their images.
fn find_neighbours(
    grid: &Grid,
    members: &[Member],
    index: usize,
    solids: &QueryContext<'_>,
    near: &mut Vec<(u32, DVec2)>,
) {
    near.clear();
    let (member, bodies) = (&members[index], solids.bodies);
    if !is_solid(member, solids) {
        return;
    }
    let (state, region) = (bodies.state(member.id.slot), member.neighbourhood());
    for offset in bodies.wrap().images(region, grid.bounds().to_f64()) {
        let (region, start) = (region.moved(-offset), near.len());
        grid.overlapping(&region.outward(), state.mask, &mut |later| {
            let other = &members[later as usize];
            if later as usize > index
                && region.overlaps(other.neighbourhood())
                && state.interacts(bodies.state(other.id.slot))
                && !bodies.are_grouped([member.id.slot, other.id.slot])
            {
                buffers::push(near, (later, offset));
            }
        });
        near[start..].sort_unstable_by_key(|&(later, _)| later);
    }
}

/// Extends the motions of the members that moved.
fn apply(members: &[Member], bodies: &mut Bodies) -> Result<()> {
    let moved = members.iter().filter(|member| member.moved != DVec2::ZERO);
    let is_past_a_limit = |member: &&Member| {
        let by = member.moved.to_f32();
        let sum = bodies.motion(member.id.slot).displacement + by;
        [by, sum, member.position].iter().any(|&vector| check::point("move", vector).is_err())
            || bodies.wrap().check_move(sum).is_err()
    };
    // A member that the store will refuse goes first, so that the error changes nothing.
    moved.clone().find(is_past_a_limit).into_iter().chain(moved).try_for_each(|member| {
        bodies.extend_motion(member.id, Motion::new(member.moved.to_f32()), member.position)
    })
}

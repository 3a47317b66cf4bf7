//! The main loop of a crowd. Members make their own moves, and neighbours are found and given a
//! contact each. Then each of a few rounds sweeps over the contacts, and slides the members by
//! their pushes, which shows where the walls are. Members and contacts are in the order of their
//! slots, and nothing but buffers is kept from one call to the next.

use super::Crowd;
use super::contact::Contacts;
use super::member::{Freedom, Member, Survey};
use super::neighbours::NeighbourSearch;
use super::overlap::{Neighbours, WayOut};
use super::walls::Walls;
use crate::bodies::{Bodies, BodyKind, NO_SHAPE};
use crate::body_id::BodyId;
use crate::broad_phase::Layers;
use crate::character::Slid;
use crate::character::blocks::Block;
use crate::check;
use crate::error::{Error, Result};
use crate::math::{DCircle, DVec2, Motion, Ordered, Vec2};
use crate::scene::{CheckedFilter, QueryContext, When};
use crate::support::buffers::{make_room, scratch};
use crate::support::id_set::IdSet;
use crate::support::short_list::ShortList;
use alloc::vec::Vec;

/// One round to meet a wall, one to meet another in a corner, and one to pass the push on.
const ROUNDS: usize = 3;
/// The relaxation of each sweep in a round. Overdoing the corrections carries a push through a pile
/// sooner. The last sweep is plain, so a lone pair gets its exact share.
const SWEEPS: [f32; 6] = [1.5, 1.5, 1.5, 1.5, 1.5, 1.0];

/// The buffers of [`World::separate`](crate::World::separate).
#[derive(Default)]
pub struct Separator {
    members: Vec<Member>,
    /// The members' slots.
    slots: IdSet,
    neighbours: NeighbourSearch,
    /// One pair's ways out.
    ways: Vec<WayOut>,
    contacts: Contacts,
    /// By member, whether the last round changed its freedom.
    changed: Vec<bool>,
    blocks: Vec<Block>,
    slid: Slid,
}

impl Separator {
    pub fn separate(&mut self, bodies: &mut Bodies, crowd: &Crowd<'_>) -> Result<()> {
        crowd.check()?;
        let axis = crowd.axis.map(|axis| axis.to_f64().unit());
        self.enlist(bodies, crowd, axis)?;
        let few = self.few_walls(bodies);
        if few.is_none() {
            bodies.update_grid(false);
        }

        let Self { members, slots, neighbours, ways, contacts, changed, blocks, slid } = self;
        let solid = CheckedFilter { part_mask: crowd.part_mask, ..CheckedFilter::ALL }.solid_only();
        let is_wall = |id: BodyId| !slots.contains(id.slot);
        let (filter, few) =
            (CheckedFilter { tests: &[&is_wall], ..solid }, few.as_ref().map(ShortList::as_slice));
        blocks.clear();
        let walls = &mut Walls { bodies, filter, few, blocks, slid };
        members.iter_mut().try_for_each(|member| walls.walk(member))?;

        let solids = QueryContext::new(bodies, solid, When::Now).two_way_solids();
        let is_plain = axis.is_none() && !bodies.wrap().is_on();
        contacts.clear(members.len());
        for pair in neighbours.find(members, bodies.wrap()) {
            let pair @ [a, b] = pair.ids();
            let (first, second) = (&members[a as usize], &members[b as usize]);
            if a == b
                || !first.layers.interact(second.layers)
                || bodies.are_grouped([first.id.slot, second.id.slot])
            {
                continue;
            }
            let (mut deepest, least) = (0.0, first.max_push.at_most(second.max_push));
            let of_balls = WayOut::of_balls([first, second]).filter(|_| is_plain);
            let ways = match &of_balls {
                Some(way) => core::slice::from_ref(way),
                None => find_ways_out(&solids, walls, [first, second], axis, ways),
            };
            for &WayOut { normal, depth } in ways {
                contacts.add(members, pair, normal, depth.at_most(depth * f64::from(crowd.share)));
                deepest = depth.at_least(deepest);
            }
            if deepest > least {
                for index in pair {
                    let max_push = &mut members[index as usize].max_push;
                    *max_push = max_push.at_least(deepest);
                }
            }
        }

        let changed = scratch(changed, members.len() + 1);
        changed[members.len()] = false;
        for round in 0..ROUNDS {
            if round > 0 && changed.contains(&true) {
                contacts.renew(members, changed);
            }
            SWEEPS.into_iter().for_each(|relaxation| contacts.sweep(relaxation));
            for ((member, push), changed) in
                members.iter_mut().zip(&mut contacts.pushes).zip(&mut *changed)
            {
                let mut wanted = DVec2::from(*push);
                if wanted.length_squared() > member.max_push * member.max_push {
                    wanted = wanted.unit() * member.max_push;
                }
                *changed = walls.push(member, wanted - (member.moved - member.own_move), axis)?;
                *push = (member.moved - member.own_move).to_f32().into();
            }
        }
        apply(members, bodies)
    }

    /// The solid bodies outside the crowd, if they are few and quick to find. The world's grid,
    /// which the members' last moves have put out of date, is then not needed.
    fn few_walls(&self, bodies: &Bodies) -> Option<ShortList<u32, 8>> {
        let (slots, mut walls) = (bodies.slots(), ShortList::new(0));
        if bodies.wrap().is_on() || slots.len() > 4 * self.members.len() {
            return None;
        }
        let masks =
            self.members.iter().fold(0, |all, member| all | bodies.state(member.id.slot).mask);
        for (slot, body) in (0..).zip(slots).filter(|(slot, _)| !self.slots.contains(*slot)) {
            if body.state.is_present() && !body.state.sensor && body.state.layers & masks != 0 {
                walls.push(slot);
            }
        }
        walls.fits().then_some(walls)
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
            let bounds = match state.kind {
                BodyKind::Circle => {
                    DCircle { center: DVec2::ZERO, radius: state.extent.max.x.into() }
                }
                _ => DCircle {
                    center: state.pose().affine(DVec2::ZERO).vector(circle.center.to_f64()),
                    radius: f64::from(circle.radius) * f64::from(state.scale),
                },
            };
            // What is one-way or a sensor never frees a mover.
            let is_solid = state.is_present()
                && !state.sensor
                && crowd.part_mask != 0
                && bodies.one_way(id.slot) == Vec2::ZERO;
            self.members.push(Member {
                id,
                position: state.position,
                bounds,
                own_move: own_move.to_f64(),
                moved: DVec2::ZERO,
                survey: Survey::default(),
                is_ball: is_solid && state.kind == BodyKind::Circle,
                layers: Layers { on: state.layers, mask: if is_solid { state.mask } else { 0 } },
                max_push: 2.0 * bounds.radius,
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

/// The way out for the first member from each image of the second that is its neighbour.
#[inline(never)]
fn find_ways_out<'w>(
    solids: &QueryContext<'_>,
    walls: &mut Walls<'_>,
    pair @ [first, second]: [&Member; 2],
    axis: Option<DVec2>,
    ways: &'w mut Vec<WayOut>,
) -> &'w [WayOut] {
    let ([ours, theirs], wrap) = (pair.map(Member::neighbourhood), solids.bodies.wrap());
    ways.clear();
    for offset in wrap.images(ours, theirs).filter(|&offset| ours.overlaps(theirs.moved(offset))) {
        let has_room = |way| walls.has_room(first, way) || walls.has_room(second, -way);
        ways.extend(Neighbours::new(solids, pair, offset).way_out(axis, has_room));
    }
    ways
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
        let (step, angle) =
            (Motion::new(member.moved.to_f32()), bodies.state(member.id.slot).angle);
        bodies.extend_motion(member.id, step, member.position, angle)
    })
}

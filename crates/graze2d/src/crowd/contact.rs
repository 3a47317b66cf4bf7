//! The constraints between neighbours, solved by projected Gauss-Seidel: the pushes of two members
//! must take them so far apart along a fixed normal. The force is summed over the sweeps and the
//! sum is never negative, so a sweep can take back what an earlier one overdid, but members never
//! pull.
//!
//! Contacts are solved four at a time. No two in a batch share a member, and each comes after the
//! earlier ones of its members, so the result is that of solving them one by one.

use super::member::{Freedom, Member};
use crate::math::simd::{LANES, Lanes, OrderedLanes, load, splat, vectorized};
use crate::math::{DVec2, Ordered};
use crate::support::buffers::{self, make_room};
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*};

/// A contact alone moves members at most this many times as far as it parts them. Without a limit,
/// a member that is pressed almost squarely against a wall would shoot along it.
const MAX_LEVERAGE: f64 = 2.0;

/// Each contact takes two lanes: an x and a y, or one number twice.
const WIDTH: usize = LANES / 2;

/// A member's contacts are this many batches apart where they can be, so that the processor need
/// not wait for one batch to start the next.
const SPACING: u32 = 8;

/// A member's whole push in a call.
pub type Push = [f32; 2];

/// A force is measured by the parting that it would give, which keeps it within `f32` whatever the
/// weights. Spare lanes are zero, and name a spare push.
#[derive(Clone, Default)]
#[repr(align(32))]
struct Batch {
    members: [[u32; WIDTH]; 2],
    /// The direction in which the first member is pushed.
    normal: Lanes,
    /// How far the members must part. If it is negative, they may close by that much.
    parting: Lanes,
    force: Lanes,
    /// The parting that a unit of force is excused, which limits the leverage.
    compliance: Lanes,
    /// How far a unit of force moves each member.
    responses: [Lanes; 2],
}

/// What the sweeps do not read of a batch.
#[derive(Clone, Default)]
struct Ledger {
    len: u32,
    /// This batch if it has room, or else a later one up to which all are full.
    open: u32,
    /// The parting that a unit of true force gives.
    gives: [f64; WIDTH],
}

#[derive(Default)]
pub struct Contacts {
    batches: Vec<Batch>,
    ledgers: Vec<Ledger>,
    /// By member, the earliest batch that suits its next contact.
    after: Vec<u32>,
    /// By member, and then spare ones up to a power of two.
    pub pushes: Vec<Push>,
}

impl Contacts {
    pub fn clear(&mut self, members: usize) {
        self.batches.clear();
        self.ledgers.clear();
        self.after.clear();
        self.pushes.clear();
        make_room(&mut self.after, members);
        self.after.resize(members, 0);
        self.pushes.resize((members + 1).next_power_of_two(), [0.0; 2]);
    }

    #[inline(always)]
    pub fn add(&mut self, members: &[Member], [a, b]: [u32; 2], normal: DVec2, parting: f64) {
        let start = self.after[a as usize].max(self.after[b as usize]);
        let at = self.open_from(start.min(self.batches.len() as u32));
        (self.after[a as usize], self.after[b as usize]) = (at + SPACING, at + SPACING);
        let (batch, ledger) = (&mut self.batches[at as usize], &mut self.ledgers[at as usize]);
        let lane = ledger.len as usize % WIDTH;
        ledger.len += 1;
        ledger.open += u32::from(ledger.len == WIDTH as u32);
        (batch.members[0][lane], batch.members[1][lane]) = (a, b);
        set(&mut batch.normal, lane, normal);
        set(&mut batch.parting, lane, DVec2::splat(parting));
        ledger.gives[lane] =
            batch.prepare(lane, [&members[a as usize], &members[b as usize]], normal);
    }

    /// The first batch from `start` on that has room. The path to it is halved, as in a union-find.
    #[inline(always)]
    fn open_from(&mut self, start: u32) -> u32 {
        let mut at = start;
        while let Some(&Ledger { open, .. }) = self.ledgers.get(at as usize) {
            if open == at {
                return at;
            }
            let next = self.ledgers.get(open as usize).map_or(open, |next| next.open);
            (self.ledgers[at as usize].open, at) = (next, next);
        }
        let spare = [[self.after.len() as u32; WIDTH]; 2];
        buffers::push(&mut self.batches, Batch { members: spare, ..Batch::default() });
        buffers::push(&mut self.ledgers, Ledger { open: at, ..Ledger::default() });
        at
    }

    /// Reads again how the members give way, for the contacts of those that have `changed`. That
    /// has an item for each push.
    pub fn renew(&mut self, members: &[Member], changed: &[bool]) {
        for (batch, ledger) in self.batches.iter_mut().zip(&mut self.ledgers) {
            if !batch
                .members
                .as_flattened()
                .iter()
                .fold(false, |any, &at| any | changed[at as usize])
            {
                continue;
            }
            for lane in 0..(ledger.len as usize).min(WIDTH) {
                let pair = batch.members.map(|side| side[lane] as usize);
                if changed[pair[0]] | changed[pair[1]] {
                    let normal = DVec2::from([batch.normal[2 * lane], batch.normal[2 * lane + 1]]);
                    let give = batch.prepare(lane, [&members[pair[0]], &members[pair[1]]], normal);
                    let kept =
                        (give / core::mem::replace(&mut ledger.gives[lane], give)).at_most(1.0);
                    let force = f64::from(batch.force[2 * lane]) * kept;
                    set(&mut batch.force, lane, DVec2::splat(force));
                }
            }
        }
    }

    /// Corrects the pushes by `relaxation` times what each contact lacks.
    pub fn sweep(&mut self, relaxation: f32) {
        let Self { batches, pushes, .. } = self;
        let Some(mask) = pushes.len().checked_sub(1) else { return };
        vectorized!(simd => {
            let pushes = &mut pushes[..=mask];
            for batch in batches.iter_mut() {
                batch.solve(simd, pushes, mask, relaxation);
            }
        });
    }
}

#[inline(always)]
fn set(lanes: &mut Lanes, lane: usize, DVec2 { x, y }: DVec2) {
    (lanes[2 * lane], lanes[2 * lane + 1]) = (x as f32, y as f32);
}

impl Batch {
    /// Reads how two members give way, and returns the parting that a unit of true force gives.
    #[inline(always)]
    fn prepare(&mut self, lane: usize, [first, second]: [&Member; 2], normal: DVec2) -> f64 {
        let (a, b) = (first.response(normal), second.response(normal));
        let parted = (a + b).dot(normal);
        let give = match (first.freedom, second.freedom) {
            (Freedom::Plane, Freedom::Plane) => parted,
            _ => parted.at_least((a.length() + b.length()) / MAX_LEVERAGE),
        };
        let stiffness = if give >= f64::MIN_POSITIVE { 1.0 / give } else { 0.0 };
        set(&mut self.compliance, lane, DVec2::splat((give - parted) * stiffness));
        set(&mut self.responses[0], lane, a * stiffness);
        set(&mut self.responses[1], lane, b * stiffness);
        give
    }

    /// `mask` is one less than the number of pushes. It changes no index, and spares a check.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, pushes: &mut [Push], mask: usize, relaxation: f32) {
        let (ours, theirs) = (
            gather(simd, pushes, &self.members[0], mask),
            gather(simd, pushes, &self.members[1], mask),
        );
        let (members, force) = (self.members, load(simd, &self.force));
        let relaxation = splat(simd, relaxation);
        let terms = (ours - theirs) * (load(simd, &self.normal) * relaxation);
        let [a, b, c, d, e, f, g, h] = terms.to_array();
        let parted = terms + load(simd, &[b, a, d, c, f, e, h, g]);
        let wanted = load(simd, &self.parting) - load(simd, &self.compliance) * force;
        // Levels differ on the sign of a zero maximum, which no sum below keeps.
        let more = (wanted * relaxation - parted).at_least(-force);
        self.force = (force + more).to_array();
        scatter(ours + load(simd, &self.responses[0]) * more, pushes, &members[0], mask);
        scatter(theirs - load(simd, &self.responses[1]) * more, pushes, &members[1], mask);
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, pushes: &[Push], members: &[u32; WIDTH], mask: usize) -> f32x8<S> {
    let push = |lane: usize| pushes[members[lane] as usize & mask];
    f32x8::from_slice(simd, [push(0), push(1), push(2), push(3)].as_flattened())
}

#[inline(always)]
fn scatter<S: Simd>(moved: f32x8<S>, pushes: &mut [Push], members: &[u32; WIDTH], mask: usize) {
    for (&member, push) in members.iter().zip(moved.to_array().as_chunks().0) {
        pushes[member as usize & mask] = *push;
    }
}

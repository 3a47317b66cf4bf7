//! The first box on each of many rays. All take one step before any takes the next, so that the
//! waits for memory overlap and no branch depends on how far a ray goes.

use super::Grid;
use super::node::{Beam, Packet};
use super::ray_packet::{RAYS, Runners};
use crate::broad_phase::SLOT;
use crate::math::Ordered;
use crate::math::simd::{LANES, prefetch, set_lanes, vectorized};
use core::hint::select_unpredictable;
use fearless_simd::{i32x8, prelude::*};

/// How many rays ahead to ask for memory.
const AHEAD: usize = 8;

/// The slot whose box a ray enters first. Of those that it starts in, the lowest.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub slot: Option<u32>,
    /// A hit on it before this time is the ray's first.
    pub alone_until: f32,
}

/// The bits of a time, which sort as the times do, with a lane in place of the lowest three. A box
/// that the ray starts in has its slot above the lane, which as a time is next to nothing.
type Rank = i32;

const LANE: Rank = LANES as Rank - 1;
const INSIDE: Rank = (SLOT as Rank) << 3 | LANE;
const NEVER: Rank = f32::INFINITY.to_bits() as Rank;

/// By bits: the compiler would make branches of `min` and `max` here, and each is a coin's toss.
#[inline(always)]
fn sorted(a: Rank, b: Rank) -> [Rank; 2] {
    let swap = (a ^ b) & (b.wrapping_sub(a) >> 31);
    [a ^ swap, b ^ swap]
}

#[derive(Clone, Copy)]
struct Race {
    /// Any slot, while `first` is never.
    slot: u32,
    first: Rank,
    /// That of any other slot.
    second: Rank,
}

/// The ranks of a packet's items, and the lanes of the trees that the ray enters.
#[inline(always)]
fn ranks<S: Simd>(simd: S, packet: &Packet, beam: &Beam, mask: u32) -> (i32x8<S>, u64) {
    let (never, children) = (i32x8::splat(simd, NEVER), packet.children(simd));
    let times = packet.entries(simd, beam, mask, 1.0).to_bits().cast_signed();
    let ranks = times.simd_le(INSIDE).select(packet.slots(simd) << 3, times & !LANE);
    let lanes = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    (children.select(never, ranks) | lanes, (children & times.simd_lt(never)).to_bitmask())
}

impl Race {
    /// Offers a packet's items.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, packet: &Packet, ranks: i32x8<S>) {
        let never = i32x8::splat(simd, NEVER);
        let first = ranks.reduce_min();
        let second = ranks.simd_eq(first).select(never, ranks).reduce_min();
        let slot = packet.items[(first & LANE) as usize] & SLOT;

        let [winner, loser] = sorted(first, self.first);
        let loser = select_unpredictable(slot == self.slot, NEVER, loser);
        self.second = sorted(self.second, sorted(second, loser)[0])[0];
        self.slot = select_unpredictable(first < self.first, slot, self.slot);
        self.first = winner;
    }

    #[inline(never)]
    fn descend(&mut self, packets: &[Packet], at: usize, beam: &Beam, mask: u32) {
        let branches = vectorized!(simd => {
            let (ranks, branches) = ranks(simd, &packets[at], beam, mask);
            self.add(simd, &packets[at], ranks);
            branches
        });
        for lane in set_lanes(branches) {
            self.descend(packets, packets[at].child(lane), beam, mask);
        }
    }

    /// When the ray enters the first box.
    #[inline(always)]
    fn time(&self) -> f32 {
        f32::from_bits((self.first & !LANE) as u32)
    }

    /// For a ray whose cells have been `searched` until a time.
    #[inline(always)]
    fn lead(&self, searched: f32) -> Lead {
        // Another box that it starts in has a higher slot, and so loses a tie at exactly 0.
        let second = select_unpredictable(self.second <= INSIDE, 1, self.second & !LANE);
        let alone_until = f32::from_bits(second as u32).at_most(searched * 0.999_999);
        Lead { slot: (self.first < NEVER).then_some(self.slot), alone_until }
    }
}

impl Grid {
    /// Whether leads are worth finding: they search the trees whole, so those must be small.
    pub fn is_even(&self) -> bool {
        self.len() > 0
            && self.tally.big <= LANES
            && self.tally.deepest <= LANES * LANES
            && self.cells.len() > 1
            && Runners::suit(&self.cells)
    }

    /// The leads of one to [`RAYS`] rays, among the slots on a layer of `mask`. It starts to bring
    /// each lead's item of `bodies` into the cache.
    pub fn leads<B>(&self, rays: &[[[f32; 2]; 2]], mask: u32, bodies: &[B], out: &mut [Lead]) {
        let packets = &self.packets[..];
        vectorized!(simd => {
            let mut runners = Runners::default();
            let mut walking = runners.start(simd, &self.cells, rays);
            let mut races = [Race { slot: 0, first: NEVER, second: NEVER }; RAYS];
            if self.tally.big > 0 {
                (0..rays.len()).for_each(|ray| races[ray].descend(packets, 0, &runners.beam(ray), mask));
            }
            let (mut turns, mut forks) = ([(0, i32x8::splat(simd, 0)); RAYS], [(0, 0); RAYS]);
            while walking != 0 {
                let (mut later, mut len, mut forked) = (each_bit(walking), 0, 0);
                later.by_ref().take(AHEAD).for_each(|ray| prefetch(&packets[runners.packet(ray)]));
                // Two short loops overlap their rays' arithmetic better than one long one.
                for ray in each_bit(walking) {
                    later.next().into_iter().for_each(|ray| prefetch(&packets[runners.packet(ray)]));
                    let (ranks, branches) = ranks(simd, &packets[runners.packet(ray)], &runners.beam(ray), mask);
                    (turns[len % RAYS], forks[forked % RAYS]) = ((ray, ranks), (ray as u8, branches as u8));
                    (len, forked) = (len + 1, forked + usize::from(branches != 0));
                }
                for &(ray, ranks) in &turns[..len] {
                    let race = &mut races[ray % RAYS];
                    race.add(simd, &packets[runners.packet(ray)], ranks);
                    runners.goals[ray] = race.time();
                    prefetch(&bodies[race.slot as usize]);
                }
                // The few trees come after the round, which at worst takes a ray a cell too far.
                let children = |&(ray, lanes): &(u8, u8)| {
                    let (ray, packet) = (usize::from(ray), &packets[runners.packet(ray.into())]);
                    set_lanes(lanes.into()).map(move |lane| (ray, packet.child(lane)))
                };
                let trees = forks[..forked].iter().flat_map(children);
                trees.clone().for_each(|(_, child)| prefetch(&packets[child]));
                trees.for_each(|(ray, child)| races[ray].descend(packets, child, &runners.beam(ray), mask));
                walking = runners.advance(simd, &self.cells, walking);
            }
            for (ray, lead) in (0..RAYS).zip(out) {
                *lead = races[ray].lead(runners.searched[ray]);
            }
        });
    }
}

#[inline(always)]
fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize % RAYS);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

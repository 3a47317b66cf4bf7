//! The first box on each of many rays. All take one step before any takes the next, so that the
//! waits for memory overlap and no branch depends on how far a ray goes.

use super::Grid;
use super::packet::{Beam, Packet};
use crate::index::{Cells, SLOT};
use crate::math::simd::{LANES, prefetch, set_lanes, vectorized};
use crate::math::{Bounds, Ordered, Wide};
use core::hint::select_unpredictable;
use fearless_simd::{i32x8, prelude::*};

/// So many rays walk together.
pub const RAYS: usize = 64;

/// The slot whose box a ray enters first. Of those that it starts in, the lowest.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub slot: Option<u32>,
    /// A hit on it before this time is the ray's first.
    pub alone_until: f32,
}

/// The bits of a time, which sort as the times do. A box that the ray starts in has its slot for
/// a rank, which as a time is next to nothing.
type Rank = i32;

const NEVER: Rank = f32::INFINITY.to_bits() as Rank;

/// By bits: the compiler would make branches of `min` and `max` here, and each is a coin's toss.
#[inline(always)]
fn sorted(a: Rank, b: Rank) -> [Rank; 2] {
    let swap = (a ^ b) & (b.wrapping_sub(a) >> 31);
    [a ^ swap, b ^ swap]
}

#[derive(Clone, Copy, Default)]
struct Race {
    /// Any slot, while `first` is never.
    slot: u32,
    first: Rank,
    /// That of any other slot.
    second: Rank,
}

impl Race {
    /// Offers a packet's items, and returns the lanes of the trees that the ray enters.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, packet: &Packet, beam: &Beam, mask: u32) -> u64 {
        let never = i32x8::splat(simd, NEVER);
        let times = packet.entries(simd, beam, mask, 1.0);
        let (mut ranks, children) = (times.to_bits().cast_signed(), packet.children(simd));
        let branches = (children & ranks.simd_lt(never)).to_bitmask();
        ranks = ranks.simd_le(SLOT as Rank).select(packet.slots(simd), ranks);
        ranks = children.select(never, ranks);
        let first = ranks.reduce_min();
        let lanes = ranks.simd_eq(first);
        let (bits, rest) = (lanes.to_bitmask(), lanes.select(never, ranks).reduce_min());
        let slot = packet.items[bits.trailing_zeros() as usize % LANES] & SLOT;
        let second = select_unpredictable(bits & bits.wrapping_sub(1) == 0, rest, first);

        let [winner, loser] = sorted(first, self.first);
        let loser = select_unpredictable(slot == self.slot, NEVER, loser);
        self.second = sorted(self.second, sorted(second, loser)[0])[0];
        self.slot = select_unpredictable(first < self.first, slot, self.slot);
        self.first = winner;
        branches
    }

    #[inline(never)]
    fn descend(&mut self, packets: &[Packet], at: usize, beam: &Beam, mask: u32) {
        for lane in set_lanes(vectorized!(simd => self.add(simd, &packets[at], beam, mask))) {
            self.descend(packets, packets[at].child(lane), beam, mask);
        }
    }
}

/// A ray's way across the cells on one axis.
#[derive(Clone, Copy, Default)]
struct Crossings {
    /// When it next changes cell, and the time between changes.
    next: f64,
    pace: f64,
    left: u32,
    /// The change in the packet's index, wrapping.
    stride: u32,
}

impl Crossings {
    /// For a ray that goes `from` a place `by` so much, in cells, and from cell `first` to `last`.
    #[inline(always)]
    fn new(from: f64, by: f64, [first, last]: [u32; 2], stride: u32) -> Self {
        let (inverse, left) = (1.0 / by, first.abs_diff(last));
        let next = (f64::from(first + u32::from(last > first)) - from) * inverse;
        Self {
            next: if_left(left, next),
            pace: inverse.abs(),
            left,
            stride: select_unpredictable(last > first, stride, stride.wrapping_neg()),
        }
    }
}

/// The time of a crossing, or infinity if none are left. By bits, so that it takes no branch.
#[inline(always)]
fn if_left(left: u32, time: f64) -> f64 {
    f64::from_bits(select_unpredictable(left == 0, f64::INFINITY.to_bits(), time.to_bits()))
}

#[derive(Clone, Copy, Default)]
struct Runner {
    beam: Beam,
    axes: [Crossings; 2],
    packet: u32,
    race: Race,
    /// Until when its cells have been searched.
    searched: f32,
}

impl Runner {
    #[inline(always)]
    fn new(cells: &Cells, [from, to]: [[f32; 2]; 2]) -> Self {
        let (from, to) = (Wide::from(from), Wide::from(to));
        let (first, last) = (cells.of(from), cells.of(to));
        let (start, by) = (cells.scaled(from - cells.origin), cells.scaled(to - from));
        // Farther than this, the walk rounds by more than the cells allow for.
        let second = if start.squared() + by.squared() < 1e9 { NEVER } else { -1 };
        Self {
            beam: Beam::new(Bounds::around(from, 0.0), to - from),
            axes: [
                Crossings::new(start.x, by.x, [first[0], last[0]], 1),
                Crossings::new(start.y, by.y, [first[1], last[1]], cells.count[0]),
            ],
            packet: 1 + cells.index(first) as u32,
            race: Race { slot: 0, first: NEVER, second },
            searched: 0.0,
        }
    }

    /// Goes on to the next cell, unless the lead is sure by then. Returns whether it did.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        // By the sign bit, for the same reason. If neither has a crossing left, either will do.
        let sooner = (self.axes[1].next - self.axes[0].next).to_bits() >> 63;
        let axis = &mut self.axes[sooner as usize];
        self.searched = axis.next as f32;
        let goes_on = self.searched <= f32::from_bits(self.race.first as u32).at_most(2.0);
        self.packet = self.packet.wrapping_add(select_unpredictable(goes_on, axis.stride, 0));
        axis.left = axis.left.wrapping_sub(1);
        axis.next = if_left(axis.left, axis.next + axis.pace);
        goes_on
    }

    #[inline(always)]
    fn lead(&self) -> Lead {
        let Race { slot, first, second } = self.race;
        let alone_until = f32::from_bits(second as u32).at_most(self.searched * 0.999_999);
        // Another box that it starts in has a higher slot, and so loses a tie at exactly 0.
        let is_tied = (0..=SLOT as Rank).contains(&second);
        let alone_until = select_unpredictable(is_tied, 1, alone_until.to_bits());
        let alone_until = if second < 0 { 0.0 } else { f32::from_bits(alone_until) };
        Lead { slot: (first < NEVER).then_some(slot), alone_until }
    }
}

impl Grid {
    /// Whether leads are worth finding: they search the trees whole, so those must be small.
    pub fn is_even(&self) -> bool {
        self.len() > 0
            && self.tally.big <= LANES
            && self.tally.deepest <= LANES * LANES
            && self.cells.len() > 1
    }

    /// The leads of one to [`RAYS`] rays, among the slots on a layer of `mask`. It starts to bring
    /// each lead's item of `bodies` into the cache.
    pub fn leads<B>(&self, rays: &[[[f32; 2]; 2]], mask: u32, bodies: &[B], out: &mut [Lead]) {
        let packets = &self.packets[..];
        vectorized!(simd => {
            let mut runners = [Runner::default(); RAYS];
            for (runner, &ray) in runners.iter_mut().zip(rays) {
                *runner = Runner::new(&self.cells, ray);
                prefetch(&packets[runner.packet as usize]);
                if self.tally.big > 0 {
                    runner.race.descend(packets, 0, &runner.beam, mask);
                }
            }
            let (mut walking, mut len) = (core::array::from_fn::<_, RAYS, _>(|index| index as u8), rays.len());
            let mut forks = [(0, 0, 0); RAYS];
            while len > 0 {
                let (mut kept, mut forked) = (0, 0);
                for at in 0..len {
                    let index = walking[at % RAYS];
                    let runner = &mut runners[usize::from(index) % RAYS];
                    let branches = runner.race.add(simd, &packets[runner.packet as usize], &runner.beam, mask);
                    forks[forked % RAYS] = (index, branches as u8, runner.packet);
                    forked += usize::from(branches != 0);
                    walking[kept % RAYS] = index;
                    kept += usize::from(runner.advance());
                    prefetch(&packets[runner.packet as usize]);
                    prefetch(&bodies[runner.race.slot as usize]);
                }
                // The few trees come after the round, which at worst takes a ray a cell too far.
                let children = |&(index, lanes, at): &(u8, u8, u32)| {
                    set_lanes(lanes.into()).map(move |lane| (index, packets[at as usize].child(lane)))
                };
                let trees = forks[..forked].iter().flat_map(children);
                trees.clone().for_each(|(_, child)| prefetch(&packets[child]));
                trees.for_each(|(index, child)| {
                    let Runner { race, beam, .. } = &mut runners[usize::from(index)];
                    race.descend(packets, child, beam, mask);
                });
                len = kept;
            }
            out.iter_mut().zip(&runners).for_each(|(lead, runner)| *lead = runner.lead());
        });
    }
}

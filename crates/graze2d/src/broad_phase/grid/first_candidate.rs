//! The first box on each of many rays. All take one step before any takes the next, so that the
//! waits for memory overlap and no branch depends on how far a ray goes.

use super::Grid;
use super::node::{Node, SlabRay};
use super::ray_packet::{RAYS, RayPacket};
use crate::broad_phase::proxy::PROXY_BITS;
use crate::math::Ordered;
use crate::math::simd::{LANES, prefetch, set_lanes, vectorized};
use crate::math::tolerance::F32_ERROR;
use core::hint::select_unpredictable;
use fearless_simd::{i32x8, prelude::*};

/// How many rays ahead to ask for memory.
const AHEAD: usize = 8;

/// The slot whose box a ray enters first. Of those that it starts in, the lowest.
#[derive(Clone, Copy, Default)]
pub struct FirstCandidate {
    pub proxy: Option<u32>,
    /// A hit on it before this time is the ray's first.
    pub alone_until: f32,
}

/// The bits of a time, which sort as the times do, with a lane in place of the lowest three. A box
/// that the ray starts in has its slot above the lane, which as a time is next to nothing.
type Rank = i32;

const LANE: Rank = LANES as Rank - 1;
const INSIDE: Rank = (PROXY_BITS as Rank) << 3 | LANE;
const NEVER: Rank = f32::INFINITY.to_bits() as Rank;

/// By bits: the compiler would make branches of `min` and `max` here, and each is a coin's toss.
#[inline(always)]
fn sorted(a: Rank, b: Rank) -> [Rank; 2] {
    let swap = (a ^ b) & (b.wrapping_sub(a) >> 31);
    [a ^ swap, b ^ swap]
}

#[derive(Clone, Copy)]
struct FirstTwo {
    /// Any slot, while `first` is never.
    proxy: u32,
    first: Rank,
    /// That of any other slot.
    second: Rank,
}

/// The ranks of a packet's items, and the lanes of the trees that the ray enters.
#[inline(always)]
fn ranks<S: Simd>(simd: S, node: &Node, ray_box: &SlabRay, mask: u32) -> (i32x8<S>, u64) {
    let (never, children) = (i32x8::splat(simd, NEVER), node.children(simd));
    let times = node.entries(simd, ray_box, mask, 1.0).to_bits().cast_signed();
    let ranks = times.simd_le(INSIDE).select(node.proxies(simd) << 3, times & !LANE);
    let lanes = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    (children.select(never, ranks) | lanes, (children & times.simd_lt(never)).to_bitmask())
}

impl FirstTwo {
    /// Offers a packet's items.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, node: &Node, ranks: i32x8<S>) {
        let never = i32x8::splat(simd, NEVER);
        let first = ranks.reduce_min();
        let second = ranks.simd_eq(first).select(never, ranks).reduce_min();
        let proxy = node.items[(first & LANE) as usize] & PROXY_BITS;

        let [winner, loser] = sorted(first, self.first);
        let loser = select_unpredictable(proxy == self.proxy, NEVER, loser);
        self.second = sorted(self.second, sorted(second, loser)[0])[0];
        self.proxy = select_unpredictable(first < self.first, proxy, self.proxy);
        self.first = winner;
    }

    #[inline(never)]
    fn descend(&mut self, nodes: &[Node], at: usize, ray_box: &SlabRay, mask: u32) {
        let branches = vectorized!(simd => {
            let (ranks, branches) = ranks(simd, &nodes[at], ray_box, mask);
            self.add(simd, &nodes[at], ranks);
            branches
        });
        for lane in set_lanes(branches) {
            self.descend(nodes, nodes[at].child(lane), ray_box, mask);
        }
    }

    /// When the ray enters the first box.
    #[inline(always)]
    fn time(&self) -> f32 {
        f32::from_bits((self.first & !LANE) as u32)
    }

    /// For a ray whose cells have been `searched` until a time.
    #[inline(always)]
    fn lead(&self, searched: f32) -> FirstCandidate {
        // Another box that it starts in has a higher slot, and so loses a tie at exactly 0.
        let second = select_unpredictable(self.second <= INSIDE, 1, self.second & !LANE);
        let alone_until = f32::from_bits(second as u32).at_most(searched * (1.0 - F32_ERROR));
        FirstCandidate { proxy: (self.first < NEVER).then_some(self.proxy), alone_until }
    }
}

impl Grid {
    /// Whether leads are worth finding: they search the trees whole, so those must be small.
    pub fn is_even(&self) -> bool {
        self.len() > 0
            && self.stats.big <= LANES
            && self.stats.deepest <= LANES * LANES
            && self.cells.len() > 1
            && RayPacket::suit(&self.cells)
    }

    /// The leads of one to [`RAYS`] rays, among the slots on a layer of `mask`. It starts to bring
    /// each lead's item of `bodies` into the cache.
    pub fn first_candidates<B>(
        &self,
        rays: &[[[f32; 2]; 2]],
        mask: u32,
        bodies: &[B],
        out: &mut [FirstCandidate],
    ) {
        let nodes = &self.nodes[..];
        vectorized!(simd => {
            let mut packet = RayPacket::default();
            let mut walking = packet.start(simd, &self.cells, rays);
            let mut first_twos = [FirstTwo { proxy: 0, first: NEVER, second: NEVER }; RAYS];
            if self.stats.big > 0 {
                (0..rays.len()).for_each(|ray| first_twos[ray].descend(nodes, 0, &packet.ray_box(ray), mask));
            }
            let (mut turns, mut forks) = ([(0, i32x8::splat(simd, 0)); RAYS], [(0, 0); RAYS]);
            while walking != 0 {
                let (mut later, mut len, mut forked) = (each_bit(walking), 0, 0);
                later.by_ref().take(AHEAD).for_each(|ray| prefetch(&nodes[packet.node(ray)]));
                // Two short loops overlap their rays' arithmetic better than one long one.
                for ray in each_bit(walking) {
                    later.next().into_iter().for_each(|ray| prefetch(&nodes[packet.node(ray)]));
                    let (ranks, branches) = ranks(simd, &nodes[packet.node(ray)], &packet.ray_box(ray), mask);
                    (turns[len % RAYS], forks[forked % RAYS]) = ((ray, ranks), (ray as u8, branches as u8));
                    (len, forked) = (len + 1, forked + usize::from(branches != 0));
                }
                for &(ray, ranks) in &turns[..len] {
                    let first_two = &mut first_twos[ray % RAYS];
                    first_two.add(simd, &nodes[packet.node(ray)], ranks);
                    packet.goals[ray] = first_two.time();
                    prefetch(&bodies[first_two.proxy as usize]);
                }
                // The few trees come after the round, which at worst takes a ray a cell too far.
                let children = |&(ray, lanes): &(u8, u8)| {
                    let (ray, node) = (usize::from(ray), &nodes[packet.node(ray.into())]);
                    set_lanes(lanes.into()).map(move |lane| (ray, node.child(lane)))
                };
                let trees = forks[..forked].iter().flat_map(children);
                trees.clone().for_each(|(_, child)| prefetch(&nodes[child]));
                trees.for_each(|(ray, child)| first_twos[ray].descend(nodes, child, &packet.ray_box(ray), mask));
                walking = packet.advance(simd, &self.cells, walking);
            }
            for (ray, lead) in (0..RAYS).zip(out) {
                *lead = first_twos[ray].lead(packet.searched[ray]);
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

//! Bulk raycasts: walks a ray packet through the grid, and finds by the slab test the first AABB on
//! each ray and a time before which the ray enters no other. An exact hit before that time is the
//! ray's first. The rays step in lockstep, so that their cache misses overlap and no branch depends
//! on how far a ray goes.

use super::Grid;
use super::node::{Node, SlabRay};
use super::ray_packet::{PACKET_RAYS, RayPacket};
use crate::broad_phase::proxy::{PROXY_BITS, ProxyId};
use crate::math::Ordered;
use crate::math::simd::{LANES, prefetch, set_lanes, vectorized};
use crate::math::tolerance::F32_ERROR;
use core::hint::select_unpredictable;
use fearless_simd::{i32x8, prelude::*};

/// How many rays ahead to prefetch.
const AHEAD: usize = 8;

/// The proxy whose AABB a ray enters first. If the ray starts in several, it is the lowest id.
#[derive(Clone, Copy, Default)]
pub struct FirstCandidate {
    pub proxy: Option<ProxyId>,
    /// A hit on the proxy before this time is the ray's first hit.
    pub first_if_before: f32,
}

/// A sort key: the bits of an entry time, which sort as the times do, with the lane in the lowest
/// three. For an AABB that the ray starts in, the proxy's id replaces the time. Read as an `f32`,
/// that is still next to 0.
type Rank = i32;

const LANE: Rank = LANES as Rank - 1;
/// The highest rank of an AABB that the ray starts in.
const INSIDE: Rank = (PROXY_BITS as Rank) << 3 | LANE;
const NEVER: Rank = f32::INFINITY.to_bits() as Rank;

/// The lesser and the greater. The compiler would turn `min` and `max` into branches here, and
/// those are hard to predict.
#[inline(always)]
fn sorted(a: Rank, b: Rank) -> [Rank; 2] {
    let swap = (a ^ b) & (b.wrapping_sub(a) >> 31);
    [a ^ swap, b ^ swap]
}

/// The two lowest ranks that a ray has met.
#[derive(Clone, Copy)]
struct FirstTwo {
    /// The proxy of `first`. While `first` is [`NEVER`], it is any valid id.
    proxy: ProxyId,
    first: Rank,
    /// The lowest rank of any other proxy.
    second: Rank,
}

/// The ranks of a node's proxies, and the lanes of the children that the ray enters.
#[inline(always)]
fn ranks<S: Simd>(simd: S, node: &Node, ray: &SlabRay, mask: u32) -> (i32x8<S>, u64) {
    let (never, children) = (i32x8::splat(simd, NEVER), node.children(simd));
    let times = node.entry_times(simd, ray, mask, 1.0).to_bits().cast_signed();
    let ranks = times.simd_le(INSIDE).select(node.proxies(simd) << 3, times & !LANE);
    let lanes = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    (children.select(never, ranks) | lanes, (children & times.simd_lt(never)).to_bitmask())
}

impl FirstTwo {
    /// Takes in the ranks of a node's proxies.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, node: &Node, ranks: i32x8<S>) {
        let never = i32x8::splat(simd, NEVER);
        let first = ranks.reduce_min();
        let second = ranks.simd_eq(first).select(never, ranks).reduce_min();
        let proxy = node.items[(first & LANE) as usize] & PROXY_BITS;

        let [winner, loser] = sorted(first, self.first);
        // A proxy that spans several cells is met again, and must not count as its own second.
        let loser = select_unpredictable(proxy == self.proxy, NEVER, loser);
        self.second = sorted(self.second, sorted(second, loser)[0])[0];
        self.proxy = select_unpredictable(first < self.first, proxy, self.proxy);
        self.first = winner;
    }

    /// Takes in all the proxies in the tree under node `at`.
    #[inline(never)]
    fn descend(&mut self, nodes: &[Node], at: usize, ray: &SlabRay, mask: u32) {
        let branches = vectorized!(simd => {
            let (ranks, branches) = ranks(simd, &nodes[at], ray, mask);
            self.add(simd, &nodes[at], ranks);
            branches
        });
        for lane in set_lanes(branches) {
            self.descend(nodes, nodes[at].child(lane), ray, mask);
        }
    }

    /// The time at which the ray enters the first AABB.
    #[inline(always)]
    fn time(&self) -> f32 {
        f32::from_bits((self.first & !LANE) as u32)
    }

    /// The result for a ray whose cells have been searched up to the time `searched`.
    #[inline(always)]
    fn candidate(&self, searched: f32) -> FirstCandidate {
        // A second AABB that the ray starts in has a higher id, and so loses a tie at exactly 0.
        let second = select_unpredictable(self.second <= INSIDE, 1, self.second & !LANE);
        let first_if_before = f32::from_bits(second as u32).at_most(searched * (1.0 - F32_ERROR));
        FirstCandidate { proxy: (self.first < NEVER).then_some(self.proxy), first_if_before }
    }
}

impl Grid {
    /// Whether [`first_candidates`](Self::first_candidates) pays. It searches each tree without a
    /// time limit, so the trees must be small.
    pub fn suits_ray_packets(&self) -> bool {
        self.len() > 0
            && self.stats.big <= LANES
            && self.stats.fullest <= LANES * LANES
            && self.cells.len() > 1
            && RayPacket::can_walk(&self.cells)
    }

    /// Finds the first candidates of one to [`PACKET_RAYS`] rays, among the proxies on a layer of
    /// `mask`. It prefetches each candidate's element of `by_id`, which the caller will read next.
    pub fn first_candidates<B>(
        &self,
        rays: &[[[f32; 2]; 2]],
        mask: u32,
        by_id: &[B],
        out: &mut [FirstCandidate],
    ) {
        let nodes = &self.nodes[..];
        vectorized!(simd => {
            let mut packet = RayPacket::default();
            let mut walking = packet.start(simd, &self.cells, rays);
            let mut first_twos = [FirstTwo { proxy: 0, first: NEVER, second: NEVER }; PACKET_RAYS];
            if self.stats.big > 0 {
                for (ray, first_two) in first_twos[..rays.len()].iter_mut().enumerate() {
                    first_two.descend(nodes, 0, &packet.slab_ray(ray), mask);
                }
            }
            // In one round: each ray with its node's ranks, and the rays that enter child nodes.
            let mut ranked = [(0, i32x8::splat(simd, 0)); PACKET_RAYS];
            let mut forks = [(0, 0); PACKET_RAYS];
            while walking != 0 {
                let (mut later, mut len, mut forked) = (each_bit(walking), 0, 0);
                later.by_ref().take(AHEAD).for_each(|ray| prefetch(&nodes[packet.node(ray)]));
                // Two short loops overlap their rays' arithmetic better than one long one.
                for ray in each_bit(walking) {
                    later.next().into_iter().for_each(|ray| prefetch(&nodes[packet.node(ray)]));
                    let node = &nodes[packet.node(ray)];
                    let (ranks, branches) = ranks(simd, node, &packet.slab_ray(ray), mask);
                    ranked[len % PACKET_RAYS] = (ray, ranks);
                    forks[forked % PACKET_RAYS] = (ray as u8, branches as u8);
                    (len, forked) = (len + 1, forked + usize::from(branches != 0));
                }
                for &(ray, ranks) in &ranked[..len] {
                    let first_two = &mut first_twos[ray % PACKET_RAYS];
                    first_two.add(simd, &nodes[packet.node(ray)], ranks);
                    packet.limits[ray] = first_two.time();
                    prefetch(&by_id[first_two.proxy as usize]);
                }
                // Child nodes are rare, and are searched after the limits are set. At worst, a ray
                // then walks one cell too far.
                let children = |&(ray, lanes): &(u8, u8)| {
                    let (ray, node) = (usize::from(ray), &nodes[packet.node(ray.into())]);
                    set_lanes(lanes.into()).map(move |lane| (ray, node.child(lane)))
                };
                let trees = forks[..forked].iter().flat_map(children);
                trees.clone().for_each(|(_, child)| prefetch(&nodes[child]));
                trees.for_each(|(ray, child)| {
                    first_twos[ray].descend(nodes, child, &packet.slab_ray(ray), mask)
                });
                walking = packet.advance(simd, &self.cells, walking);
            }
            for (ray, candidate) in (0..PACKET_RAYS).zip(out) {
                *candidate = first_twos[ray].candidate(packet.searched[ray]);
            }
        });
    }
}

#[inline(always)]
fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize % PACKET_RAYS);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

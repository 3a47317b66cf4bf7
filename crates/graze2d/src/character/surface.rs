//! The slide's kernel for terrain: a ball against the few edges of the surface that are near it.
//!
//! The list leaves out the seams between tiles, so none has to be mended. The ball sheds a skin as in
//! the general routines, and agrees with those to ε.

use super::blocks::{Ball, Block, Strike};
use crate::collider::is_seam;
use crate::math::simd::{OrderedLanes, load, set_lanes, vectorized};
use crate::math::tolerance::{SKIN, skins};
use crate::math::{Aabb, DVec2, Ordered};
use crate::narrow_phase::Placed;
use crate::narrow_phase::general::segment::cast_circle;
use crate::narrow_phase::general::shape_pair::Skin;
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::overlap::overlap;
use crate::support::short_list::ShortList;
use fearless_simd::prelude::*;

#[derive(Clone, Copy, Default)]
struct Edge {
    /// In the world.
    start: DVec2,
    /// The unit direction, with the solid on its left.
    along: DVec2,
    length: f64,
    /// The skin of the pair that its tile makes with the ball.
    skin: f64,
}

impl Edge {
    /// How far a point is along the edge, and in front of it.
    #[inline(always)]
    fn local(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.along.dot(point - self.start), (point - self.start).cross(self.along))
    }

    #[inline(always)]
    fn is_within(&self, distance: f64, DVec2 { x, y }: DVec2) -> bool {
        let beyond = (-x).at_least(x - self.length).at_least(0.0);
        beyond * beyond + y * y <= distance * distance
    }
}

/// All the surface of one image of a terrain that is in a region, whose middle is not solid.
pub struct Surface {
    /// Names the image.
    pub source: Block,
    region: Aabb,
    edges: ShortList<Edge, 24>,
}

impl Surface {
    #[inline(always)]
    pub fn new((slot, offset): (u32, DVec2), region: Aabb) -> Self {
        Self {
            source: Block { slot, offset, ..Block::default() },
            region,
            edges: ShortList::new(Edge::default()),
        }
    }

    /// Adds the edges of a tile with this `side`. Returns false if the surface is then of no use.
    pub fn add(&mut self, ball: &Ball, tile: &Placed<'_>, side: f64) -> bool {
        let (region, skin) =
            (self.region.moved(-tile.origin()).outward(), SKIN * (ball.size + tile.reach()));
        vectorized!(simd => for block in &tile.compiled.blocks {
            let [ax, ay, bx, by] = [&block.ax, &block.ay, &block.bx, &block.by].map(|lanes| load(simd, lanes));
            let is_near = ax.at_most(bx).simd_le(region.max.x) & ax.at_least(bx).simd_ge(region.min.x)
                & ay.at_most(by).simd_le(region.max.y) & ay.at_least(by).simd_ge(region.min.y);
            for lane in set_lanes(is_near.to_bitmask() & !(u64::MAX << block.len)) {
                let [a, b] = [block.start(lane), block.end(lane)].map(|end| end.to_f64());
                if !is_seam([a, b], side) {
                    let length = (b - a).length();
                    self.edges.push(Edge { start: tile.origin() + a, along: (b - a) * (1.0 / length), length, skin });
                }
            }
        });
        let is_in = || {
            tile.aabb().overlaps(Aabb::around(self.region.center, 0.0))
                && overlap(&Placed::circle(self.region.center, 0.0), tile).is_some()
        };
        self.edges.fits() && ball.is_thick_beside(tile.reach()) && !is_in()
    }

    /// Whether the ball penetrates once each has shed its `skin`. At a sharp corner, only the ball does.
    pub fn is_in(&self, ball: &Ball, at: DVec2, skin: Skin) -> Verdict {
        let Skin::Shed(share) = skin else { return Verdict::Undecided };
        let (mut may_be_in, mut is_in) = (false, false);
        for edge in self.edges.as_slice() {
            let within =
                |shed: f64| edge.is_within(ball.radius - shed * share * edge.skin, edge.local(at));
            may_be_in |= within(1.0);
            is_in |= within(skins::MOST_SHED);
        }
        Verdict::new(is_in | !(may_be_in || self.may_bury(ball, at)), is_in)
    }

    /// False if a ball that touches no edge is surely outside: it is near the middle of the region, or no
    /// edge is between.
    #[inline(always)]
    fn may_bury(&self, ball: &Ball, at: DVec2) -> bool {
        let is_between =
            |edge: &Edge| edge.local(at).y.at_most(edge.local(self.region.center).y) <= 0.0;
        (at - self.region.center).largest() > 0.7 * ball.radius
            && self.edges.as_slice().iter().any(is_between)
    }

    /// The first edge or vertex that stops a move.
    pub fn cast(&self, ball: &Ball, at: DVec2, by: DVec2) -> Verdict<Strike<'_>> {
        // The time at which the ball without its skin is stopped, the normal, and what stops it.
        let (mut late, mut first) = (1.0, None);
        let reach = ball.radius + by.x.abs() + by.y.abs();
        for edge in self.edges.as_slice() {
            let (from, shed) = (edge.local(at), ball.radius - edge.skin);
            if !edge.is_within(reach, from) {
                continue;
            } else if edge.is_within(shed, from) {
                return Verdict::Undecided;
            }
            let closing = edge.along.cross(by);
            if closing > 0.0 && from.y > 0.0 && from.y - shed <= late * closing {
                let t = ((from.y - shed) / closing).at_least(0.0);
                if (0.0..=edge.length).contains(&(from.x + edge.along.dot(by) * t)) {
                    (late, first) = (t, Some((-edge.along.left(), edge, true)));
                    continue;
                }
            }
            if let Some(hit) = cast_circle(at - edge.start, by, shed, late) {
                (late, first) = (hit.t, Some((hit.away * (1.0 / shed), edge, false)));
            }
        }
        if self.may_bury(ball, at) {
            return Verdict::Undecided;
        }
        let Some((normal, edge, is_on_face)) = first else { return Verdict::Miss };
        // The hit is rewound to when the whole ball touches.
        let t = if is_on_face {
            let (from, speed) = (edge.local(at), edge.along.dot(by));
            let level = (from.y - ball.radius) / edge.along.cross(by);
            // On a grazing approach, the ball may be level with the edge long before it is near.
            let ahead = from.x + speed * level;
            let past = (-ahead).at_least(ahead - edge.length) - skins::PAST_EDGE * edge.skin;
            if past > 0.0 { level + past / speed.abs() } else { level }
        } else {
            cast_circle(at - edge.start, by, ball.radius, late).map_or(late, |touch| touch.t)
        };
        Verdict::Hit(Strike {
            t: t.at_least(0.0).at_most(late),
            normal: normal.unit(),
            block: &self.source,
        })
    }
}

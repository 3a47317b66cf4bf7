//! The mid phase for compound shapes: tests the parts' bounding circles, eight against eight, in
//! `f32`, and gives the pairs of parts that may meet.
//!
//! A pair that is left out does not interact, or is apart by more than the rounding. For two parts
//! that are circles, one more such test proves all but the shallowest overlaps.

use super::basis::Basis;
use super::part_pairs::PartPairs;
use super::verdict::Verdict;
use crate::math::simd::{LANES, OrderedLanes, load, vectorized};
use crate::math::tolerance::{KERNEL_MARGIN, MIN_SQUARED_LENGTH, ROUND_UP};
use crate::math::tolerance::{SQUARABLE_SIZES, TURNING_GAP};
use crate::math::{Circle, Ordered, Pose, Vec2};
use crate::narrow_phase::placed::{DMotion, Placed};
use crate::narrow_phase::route;
use crate::narrow_phase::route::OverlapRoute;
use crate::shape::{CompiledShape, PartCircles, PartSet};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// One shape of a [`CompoundPair`].
#[derive(Clone, Copy)]
pub struct Compound<'a> {
    compiled: &'a CompiledShape,
    basis: Basis,
    /// The parts that are left out.
    without: PartSet,
}

impl<'a> Compound<'a> {
    #[inline(always)]
    pub fn new(compiled: &'a CompiledShape, pose: &Pose, without: PartSet) -> Self {
        Self { compiled, basis: pose.into(), without }
    }

    /// Of the shape's part filter, this heeds nothing but `only`.
    #[inline(always)]
    fn of(shape: &Placed<'a>) -> Self {
        let without = shape.part_filter.only.map_or(PartSet::NONE, PartSet::all_but);
        Self { compiled: shape.compiled, basis: Basis::rounded(shape), without }
    }

    /// The blocks of eight parts that are not wholly left out.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = usize> {
        (0..self.compiled.circles.len()).filter(|&block| self.without.block(block) != u8::MAX)
    }

    /// A part's bounding circle in the world, relative to the shape's position, and whether the
    /// part is exactly that circle.
    #[inline(always)]
    fn circle(&self, part: usize) -> (Circle, bool) {
        let (circles, lane) = (&self.compiled.circles[part / LANES], part % LANES);
        let center = self.basis.vector(Vec2::new(circles.x[lane], circles.y[lane]));
        let radius = circles.radius[lane] * self.basis.scale;
        (Circle { center, radius }, circles.exact >> lane & 1 != 0)
    }

    /// The x, y and radius of eight circles in the world, relative to the shape's position.
    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, circles: &PartCircles) -> [f32x8<S>; 3] {
        let Basis { x: x_axis, y: y_axis, scale } = self.basis;
        let (x, y) = (load(simd, &circles.x), load(simd, &circles.y));
        let radius = load(simd, &circles.radius) * scale;
        [x * x_axis.x + y * y_axis.x, x * x_axis.y + y * y_axis.y, radius]
    }
}

/// Two shapes, of which at least one has several parts.
pub struct CompoundPair<'a> {
    shapes: [Compound<'a>; 2],
    /// The first shape's position minus the second's.
    apart: Vec2,
    margin: f32,
    motion: Option<RelativeMotion>,
}

#[derive(Clone, Copy)]
struct RelativeMotion {
    /// The first shape's move minus the second's.
    by: Vec2,
    /// The farthest that each shape's turn moves a point, per unit of distance from its position.
    swings: [f32; 2],
}

impl<'a> CompoundPair<'a> {
    /// `None` if neither shape has several parts, if one has too many, or if their size is beyond
    /// what `f32` can square.
    #[inline(always)]
    pub fn new(shapes @ [a, b]: [Compound<'a>; 2], apart: Vec2) -> Option<Self> {
        let size = a.compiled.reach * a.basis.scale + b.compiled.reach * b.basis.scale;
        let pair = Self { shapes, apart, margin: KERNEL_MARGIN * size, motion: None };
        (Self::has_route(a.compiled, b.compiled) & SQUARABLE_SIZES.contains(&size)).then_some(pair)
    }

    #[inline(always)]
    fn has_route(a: &CompiledShape, b: &CompiledShape) -> bool {
        let route = route::overlap(a.kind, b.kind);
        matches!(route, OverlapRoute::Compounds | OverlapRoute::CircleCompounds)
    }

    /// [`new`](Self::new) for placed shapes. The caller must apply their part filters to the pairs.
    #[inline(always)]
    pub fn at_rest(a: &Placed<'a>, b: &Placed<'a>) -> Option<Self> {
        let apart = || (a.origin() - b.origin()).to_f32();
        Self::has_route(a.compiled, b.compiled)
            .then(|| Self::new([Compound::of(a), Compound::of(b)], apart()))?
    }

    /// [`at_rest`](Self::at_rest) for moving shapes: finds the parts that may meet at any time.
    #[inline]
    pub fn moving(
        a: &Placed<'a>,
        move_a: DMotion,
        b: &Placed<'a>,
        move_b: DMotion,
    ) -> Option<Self> {
        let at_rest = Self::at_rest(a, b)?;
        let size = |shape: &Placed<'_>, DMotion { by, turn }| {
            shape.reach() * (1.0 + turn.abs()) + by.x.abs() + by.y.abs()
        };
        let turns = [move_a.turn, move_b.turn];
        let share = if turns == [0.0; 2] { 2.0 * KERNEL_MARGIN } else { 2.0 * TURNING_GAP as f32 };
        let margin = share * (size(a, move_a) + size(b, move_b)) as f32;
        let swings = turns.map(|turn| turn.abs().at_most(2.0) as f32);
        let motion = Some(RelativeMotion { by: (move_a.by - move_b.by).to_f32(), swings });
        Some(Self { margin, motion, ..at_rest })
    }

    /// Whether no two parts that interact have bounding circles within `gap` of each other.
    #[inline]
    pub fn are_apart(self, gap: f32) -> bool {
        let (grown, mut near) = (Self { margin: self.margin + gap * ROUND_UP, ..self }, 0);
        grown.each_block(|pairs| near |= pairs.near);
        near == 0
    }

    /// Visits each pair of parts that may meet.
    #[inline]
    pub fn each_pair(&self, mut visit: impl FnMut([usize; 2])) {
        self.each_block(|mut pairs| {
            while pairs.near != 0 {
                visit(pairs.at(pairs.near.trailing_zeros()));
                pairs.near &= pairs.near - 1;
            }
        });
    }

    /// Visits the pairs of parts that may meet, as one bit matrix for each two blocks of eight.
    #[inline]
    pub fn each_block(&self, mut visit: impl FnMut(PartPairs)) {
        let [a, b] = &self.shapes;
        for ours in a.blocks() {
            for theirs in b.blocks() {
                visit(self.test_vectorized([ours, theirs]));
            }
        }
    }

    /// The lowest pair of parts that overlap, for shapes at rest. It does not branch on a hit, so
    /// the processor can overlap the tests of several pairs of shapes. Ties go by
    /// [`Placed::sorts_after`].
    #[inline(always)]
    pub fn lowest<S: Simd>(&self, simd: S) -> Verdict<[u32; 2]> {
        let [a, b] = [self.shapes[0].compiled, self.shapes[1].compiled];
        let (ours, theirs) = (a.precedence(), b.precedence());
        let second_leads = (ours > theirs) | ((ours == theirs) & (self.apart.x > 0.0));
        let mut least = u32::MAX;
        if a.circles.len() + b.circles.len() == 2 {
            // This case is kept out of the loops, from which the compiler would hoist more than
            // fits in registers.
            least = rank(self.test(simd, [0, 0], None), second_leads);
        } else {
            for ours in 0..a.circles.len() {
                for theirs in 0..b.circles.len() {
                    least = least.min(rank(self.test(simd, [ours, theirs], None), second_leads));
                }
            }
        }
        let (is_hit, has_order) = (least != u32::MAX, (ours != theirs) | (self.apart.x != 0.0));
        let [.., first, second] = select_unpredictable(is_hit, least, 0).to_be_bytes();
        let is_sure = self.surely_overlap([first.into(), second.into()]);
        if is_hit & !(is_sure & has_order) {
            return Verdict::Undecided;
        }
        select_unpredictable(is_hit, Verdict::Hit([first.into(), second.into()]), Verdict::Miss)
    }

    /// Whether two parts are circles that overlap by more than the margin, before any motion.
    #[inline(always)]
    pub fn surely_overlap(&self, parts: [usize; 2]) -> bool {
        let (ours, is_ours_exact) = self.shapes[0].circle(parts[0]);
        let (theirs, is_theirs_exact) = self.shapes[1].circle(parts[1]);
        let gap = ours.center + self.apart - theirs.center;
        let inner = ours.radius + theirs.radius - self.margin;
        is_ours_exact & is_theirs_exact & (gap.dot(gap) < inner * inner.abs())
    }

    /// [`test`](Self::test), for a caller that is not vector code.
    #[inline(never)]
    fn test_vectorized(&self, blocks: [usize; 2]) -> PartPairs {
        vectorized!(simd => self.test(simd, blocks, self.motion))
    }

    /// The pairs that may meet, of one block of eight parts from each shape.
    #[inline(always)]
    fn test<S: Simd>(
        &self,
        simd: S,
        blocks: [usize; 2],
        motion: Option<RelativeMotion>,
    ) -> PartPairs {
        let [a, b] = &self.shapes;
        let (ours, theirs) = (&a.compiled.circles[blocks[0]], &b.compiled.circles[blocks[1]]);
        let placed = [a.place(simd, ours), b.place(simd, theirs)];
        let mut near = match motion {
            None => self.near_at_rest(placed),
            Some(motion) => self.near_in_motion(placed, motion),
        };
        let rows = ours.lanes & !a.without.block(blocks[0]);
        let columns = theirs.lanes & !b.without.block(blocks[1]);
        near &= PartPairs::product(rows, columns);
        if !(a.compiled.is_plain & b.compiled.is_plain) {
            near &= interacting(simd, ours, theirs);
        }
        PartPairs { first: [blocks[0] * LANES, blocks[1] * LANES], near }
    }

    /// The matrix of the circles that are within the margin of each other.
    #[inline(always)]
    fn near_at_rest<S: Simd>(&self, [ours, [x, y, radius]]: [[f32x8<S>; 3]; 2]) -> u64 {
        let our_x = (ours[0] + self.apart.x).to_array();
        let our_y = (ours[1] + self.apart.y).to_array();
        let (our_radius, outer, mut near) = (ours[2].to_array(), radius + self.margin, 0);
        for lane in 0..LANES {
            let (dx, dy, outer) = (x - our_x[lane], y - our_y[lane], outer + our_radius[lane]);
            near |= (dx * dx + dy * dy).simd_le(outer * outer).to_bitmask() << (lane * LANES);
        }
        near
    }

    /// The matrix of the circles that come within the margin at some time of the motion. Each
    /// circle is grown by the farthest that the turn moves its centre.
    #[inline(always)]
    fn near_in_motion<S: Simd>(
        &self,
        [ours, theirs]: [[f32x8<S>; 3]; 2],
        RelativeMotion { by, swings }: RelativeMotion,
    ) -> u64 {
        let [x, y, radius] = ours;
        let our_radius = (radius + (x * x + y * y).sqrt() * swings[0]).to_array();
        let [our_x, our_y] = [(x + self.apart.x).to_array(), (y + self.apart.y).to_array()];
        let [x, y, radius] = theirs;
        let outer = radius + (x * x + y * y).sqrt() * swings[1] + self.margin;
        // A move too short to square is far below the margin.
        let (inverse, mut near) = (by * (1.0 / by.dot(by).at_least(MIN_SQUARED_LENGTH)), 0);
        for lane in 0..LANES {
            let (dx, dy, outer) = (x - our_x[lane], y - our_y[lane], outer + our_radius[lane]);
            let t = (dx * inverse.x + dy * inverse.y).at_least(0.0).at_most(1.0);
            let (dx, dy) = (dx - t * by.x, dy - t * by.y);
            near |= (dx * dx + dy * dy).simd_le(outer * outer).to_bitmask() << (lane * LANES);
        }
        near
    }
}

/// A sort key for the lowest near pair of a block, or `u32::MAX` if no pair is near. From the top,
/// its bytes are the sum of the two parts, the leading part, the first and the second.
#[inline(always)]
fn rank(pairs: PartPairs, second_leads: bool) -> u32 {
    let [i, j] = pairs.at(pairs.lowest(second_leads));
    let rank = (i + j) << 24 | select_unpredictable(second_leads, j, i) << 16 | i << 8 | j;
    select_unpredictable(pairs.near == 0, u32::MAX, rank as u32)
}

/// The matrix of the pairs in which each part's mask has a layer of the other.
#[inline(always)]
fn interacting<S: Simd>(simd: S, ours: &PartCircles, theirs: &PartCircles) -> u64 {
    let layers = u32x8::simd_from(simd, theirs.layers);
    let mask = u32x8::simd_from(simd, theirs.mask);
    let mut apart = 0;
    for lane in 0..LANES {
        let unmet = (layers & ours.mask[lane]).simd_eq(0) | (mask & ours.layers[lane]).simd_eq(0);
        apart |= unmet.to_bitmask() << (lane * LANES);
    }
    !apart
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Part, Shape, overlap};

    #[test]
    fn the_circles_decide_nearly_every_pair_of_ships_and_as_the_pair_function_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut number = |most: f32| rng.f32() * most;
        let ships = [8, 8, 3, 19].map(|count| {
            let circle = |_| Part::circle([number(24.0) - 12.0, number(24.0) - 12.0], number(7.0));
            Shape::new((0..count).map(circle)).unwrap()
        });
        let (mut decided, mut hits) = (0, 0);
        for index in 0..4000 {
            let [a, b] = [index % 4, index / 4 % 4].map(|ship| {
                let pose = Pose::new([number(50.0), number(50.0)]).with_angle(number(7.0));
                ships[ship].at(pose.with_flip(index % 3 == 0)).unwrap()
            });
            let shapes = [&a, &b]
                .map(|ship| Compound::new(ship.shape.compiled(), &ship.pose, PartSet::NONE));
            let compounds = CompoundPair::new(shapes, a.pose.position - b.pose.position).unwrap();
            let verdict = vectorized!(simd => compounds.lowest(simd));
            if verdict != Verdict::Undecided {
                let found = verdict.or_else(|| None);
                let expected = overlap(a, b).map(|hit| [hit.part_a as u32, hit.part_b as u32]);
                assert_eq!(found, expected);
                (decided, hits) = (decided + 1, hits + u32::from(found.is_some()));
            }
        }
        assert!(decided > 3990 && (1000..3000).contains(&hits), "{decided}, {hits}");
    }
}

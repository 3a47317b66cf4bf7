//! The slide's kernel: a ball against *blocks*, which are plain circles and upright boxes at rest.
//!
//! Their Minkowski difference is a rounded box, so a depth and a blocking cast have closed forms.
//! They shed the skins that the general routines do, and agree with those to ε. Where a seam or the
//! exact shape of a skin could matter, the kernel is undecided.

use crate::bodies::State;
use crate::math::tolerance::{EPSILON, F32_ROUNDING, MIN_BLOCK, SKIN, TIE, skins};
use crate::math::{DVec2, Ordered, Vec2, sqrt};
use crate::narrow_phase::blocking_sweep::f32_spacing;
use crate::narrow_phase::general::segment::cast_circle;
use crate::narrow_phase::general::shape_pair::Skin;
use crate::narrow_phase::kernels::{UprightBox, Verdict};
use crate::narrow_phase::{PartFilter, Placed};
use crate::scene::Target;

/// A mover that is a plain circle about its position.
#[derive(Clone, Copy)]
pub struct Ball {
    pub radius: f64,
    /// Its share of a pair's size: its reach and its travel.
    pub size: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Block {
    /// The middle and the half size of the box, in the world; a circle's has no size.
    pub center: DVec2,
    pub half: DVec2,
    pub radius: f64,
    /// The skin of the pair that it makes with the ball.
    pub skin: f64,
    pub slot: u32,
    /// The cell as `[row, column]`, which is the order of ties.
    pub cell: Option<[u16; 2]>,
    pub offset: DVec2,
}

/// Where a ball is blocked.
#[derive(Clone, Copy)]
pub struct Strike<'a> {
    pub t: f64,
    pub normal: DVec2,
    pub block: &'a Block,
}

/// Whether all of a shape counts, is solid both ways, and carries nothing.
#[inline]
pub fn is_plain(shape: &Placed<'_>) -> bool {
    let PartFilter { mask, two_way, disabled, .. } = shape.part_filter;
    (shape.compiled.is_plain & two_way & (mask != 0) & disabled.is_empty())
        && shape.one_way == Vec2::ZERO
        && shape.compiled.parts.iter().all(|part| part.conveyor == Vec2::ZERO)
}

impl Ball {
    /// `None` for any other mover, or a ball that `f32` positions or its skin are too coarse for.
    #[inline]
    pub fn of(mover: &Placed<'_>) -> Option<Self> {
        let radius = mover.circle_radius().filter(|_| is_plain(mover))?;
        Self::new(radius, mover.travel, mover.origin())
    }

    #[inline]
    pub fn new(radius: f64, travel: f64, at: DVec2) -> Option<Self> {
        let size = radius + travel;
        (radius > (MIN_BLOCK * size).at_least(8.0 * f32_spacing(at)))
            .then_some(Self { radius, size })
    }

    /// Whether the skin of a pair with a shape of this reach leaves the ball as it was.
    #[inline]
    pub fn is_thick_beside(&self, reach: f64) -> bool {
        self.radius > MIN_BLOCK * (self.size + reach)
    }

    /// The block that a target is, if it is one.
    #[inline]
    pub fn block_of(&self, Target { shape, source, .. }: &Target<'_>) -> Option<Block> {
        let solid = UprightBox::of(shape).filter(|_| is_plain(shape))?;
        let cell = source.cell.map(|[x, y]| [y as u16, x as u16]);
        let block = self.block(&solid, shape.origin(), shape.reach())?;
        Some(Block { slot: source.body.slot, cell, offset: source.offset, ..block })
    }

    /// The block that a body of this `reach` is, if its slot describes it.
    #[inline]
    pub fn block_in(
        &self,
        state: &State,
        (slot, offset): (u32, DVec2),
        reach: f64,
    ) -> Option<Block> {
        let block = self.block(&state.upright_box()?, state.position.to_f64() + offset, reach)?;
        Some(Block { slot, offset, ..block })
    }

    #[inline(always)]
    fn block(
        &self,
        &UprightBox { min, max, radius }: &UprightBox,
        origin: DVec2,
        reach: f64,
    ) -> Option<Block> {
        let (center, half, size) =
            (origin + (min + max) * 0.5, (max - min) * 0.5, self.size + reach);
        let is_thick = (half.x.at_most(half.y) + radius).at_most(self.radius) > MIN_BLOCK * size;
        is_thick.then(|| Block { center, half, radius, skin: SKIN * size, ..Block::default() })
    }

    /// Whether the ball penetrates a block once each has shed its `skin`.
    #[inline]
    pub fn is_in(&self, blocks: &[Block], at: DVec2, skin: Skin) -> Verdict {
        let Skin::Shed(share) = skin else { return Verdict::Undecided };
        let (mut may_be_in, mut is_in) = (false, false);
        for block in blocks {
            let within = |shed: f64| block.is_within(self.radius - shed * share * block.skin, at);
            may_be_in |= within(skins::LEAST_SHED);
            is_in |= within(skins::MOST_SHED);
        }
        Verdict::new(is_in | !may_be_in, is_in)
    }

    /// The first block that stops a move. Ties go to the lowest slot and cell.
    pub fn cast<'a>(&self, blocks: &'a [Block], at: DVec2, by: DVec2) -> Verdict<Strike<'a>> {
        let (mut first, mut doubt) = (None::<Strike<'a>>, f64::INFINITY);
        let (middle, half) = (at + by * 0.5, by.abs() * 0.5 + DVec2::splat(self.radius));
        for block in blocks {
            let gap = (middle - block.center).abs() - half - block.half;
            if gap.x.at_least(gap.y) > block.radius || by == DVec2::ZERO {
                continue;
            }
            if block.is_within(self.radius - skins::LEAST_SHED * block.skin, at) {
                return Verdict::Undecided;
            }
            let Some((t, normal, is_sure)) = self.cast_at(block, at - block.center, by) else {
                continue;
            };
            let key = |Strike { t, block, .. }: &Strike<'_>| {
                (*t as f32, block.slot, block.cell, block.offset.y, block.offset.x)
            };
            let strike = Strike { t, normal, block };
            if !is_sure {
                doubt = doubt.at_most(t);
            } else if first.is_none_or(|first| key(&strike) < key(&first)) {
                first = Some(strike);
            }
        }
        let latest = first.map_or(1.0, |first| first.t) * (1.0 + TIE);
        if doubt <= latest { Verdict::Undecided } else { first.into() }
    }

    /// The time and the normal at which a block stops a ball that starts clear of it, `from` its
    /// middle. The last value is false at a corner that may be a seam.
    #[inline(always)]
    fn cast_at(&self, block: &Block, from: DVec2, by: DVec2) -> Option<(f64, DVec2, bool)> {
        let (Block { half, skin, .. }, whole) = (*block, self.radius + block.radius);
        let shed = whole - skins::LEAST_SHED * skin;
        // The slab test finds the face or the corner that the shapes without skins meet at.
        let entry = |from: f64, by: f64, half: f64| match from.abs() - half - shed {
            height if height <= 0.0 => 0.0,
            height if from * by < 0.0 => height / by.abs(),
            _ => f64::INFINITY,
        };
        let (on_x, on_y) = (entry(from.x, by.x, half.x), entry(from.y, by.y, half.y));
        let late = Some(on_x.at_least(on_y)).filter(|&late| late <= 1.0)?;
        let there = from + by * late;
        let side = DVec2::new(1f64.copysign(there.x), 1f64.copysign(there.y));
        let beyond = there.abs() - half;

        if beyond.x.at_most(beyond.y) < 0.0 {
            let normal =
                if beyond.x > beyond.y { DVec2::new(side.x, 0.0) } else { DVec2::new(0.0, side.y) };
            let (along, closing) = (normal.left(), -normal.dot(by));
            if closing <= 0.0 {
                return None;
            }
            let level = (normal.dot(from) - normal.abs().dot(half) - whole) / closing;
            // On a grazing approach, the ball may be level with the face long before it is near.
            let past = along.dot(from + by * level).abs()
                - along.abs().dot(half)
                - skins::PAST_EDGE * skin;
            let t = if past > 0.0 { level + past / along.dot(by).abs() } else { level };
            return Some((t.at_least(0.0).at_most(late), normal, true));
        }
        let offset = from - DVec2::new(side.x * half.x, side.y * half.y);
        let late = cast_circle(offset, by, shed, 1.0)?;
        let touch = cast_circle(offset, by, whole, late.t).unwrap_or(late);
        let normal = touch.away * (1.0 / sqrt(touch.away.length_squared()));
        // A neighbour's face is flush with this corner if it is out of line by no more than this.
        let width =
            4.0 * EPSILON * skin / SKIN + 2.0 * f64::from(F32_ROUNDING) * block.center.largest();
        Some((touch.t, normal, block.radius > 0.0 || whole * (1.0 - normal.largest()) > width))
    }
}

impl Block {
    /// Whether a point is within `distance` of the block.
    #[inline(always)]
    pub fn is_within(&self, distance: f64, point: DVec2) -> bool {
        self.is_near(distance, point, DVec2::ZERO)
    }

    /// Whether a box with this centre and half size is within `distance` of the block.
    #[inline(always)]
    pub fn is_near(&self, distance: f64, center: DVec2, half: DVec2) -> bool {
        let gap = ((center - self.center).abs() - (self.half + half)).at_least(DVec2::ZERO);
        gap.length_squared() <= (distance + self.radius) * (distance + self.radius)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Pose;
    use crate::narrow_phase::blocking_sweep::blocking_impact;
    use crate::narrow_phase::general::intersection::penetrates;
    use crate::narrow_phase::general::shape_pair::ShapePair;
    use crate::shape::{Part, Shape};

    #[test]
    fn the_kernel_agrees_with_the_general_routines_and_mostly_decides() {
        let (rng, mut struck, mut undecided) = (&mut fastrand::Rng::with_seed(1), 0, 0);
        let parts = [Part::rect([0.0, 0.0], [16.0, 8.0]), Part::circle([0.0; 2], 5.0)];
        let shapes = parts.map(|part| Shape::new([part]).unwrap());
        for _ in 0..40_000 {
            let origin = DVec2::splat([0.0, -4000.0][rng.usize(..2)]);
            let solid = Placed::new(&shapes[rng.usize(..2)], &Pose::IDENTITY, origin);
            let mut vector = |length: f64| DVec2::polar(7.0 * rng.f64()) * (length * rng.f64());
            let (mut at, mut by) = (origin + vector(24.0), vector(20.0));
            let ball = Ball::new(6.0, 20.0, at).unwrap();
            let block = ball.block(&UprightBox::of(&solid).unwrap(), origin, solid.reach());
            let blocks = [block.unwrap()];
            // Half of the moves start within a few skins of the surface, and some run along it.
            if let Verdict::Hit(Strike { t, normal, .. }) = ball.cast(&blocks, at, origin - at)
                && rng.bool()
            {
                at += (origin - at) * t + normal * ((rng.f64() - 0.7) * 3.0 * blocks[0].skin);
                by -= normal * (by.dot(normal) * [0.0, 0.999, 1.0][rng.usize(..3)]);
            }
            let mover = Placed { travel: 20.0, ..Placed::circle(at, 6.0) };
            let pair = ShapePair::new(&mover, &solid);
            for skin in [Skin::PUSH, Skin::BLOCK] {
                let is_in = penetrates(&pair, skin);
                assert_eq!(
                    ball.is_in(&blocks, at, skin).or_else(|| is_in.then_some(())).is_some(),
                    is_in
                );
            }
            match (ball.cast(&blocks, at, by), blocking_impact(&mover, by, &solid, 0.06)) {
                (Verdict::Undecided, _) => undecided += u32::from(!penetrates(&pair, Skin::PUSH)),
                (Verdict::Miss, general) => assert!(general.is_none()),
                // The kernel sheds a little less, so only a graze may pass the general routine.
                (Verdict::Hit(Strike { normal, .. }), None) => {
                    let deeper = mover.moved(normal * (-0.5 * pair.skin()));
                    assert!(blocking_impact(&deeper, by, &solid, 0.06).is_some());
                }
                (Verdict::Hit(Strike { t, normal, .. }), Some(toi)) => {
                    let epsilon = EPSILON * pair.size;
                    assert!(((toi.t - t) * by.dot(normal)).abs() <= epsilon, "{at:?} by {by:?}");
                    assert!(6.0 * (1.0 - toi.normal.dot(normal)) <= epsilon, "{at:?} by {by:?}");
                    struck += 1;
                }
            }
        }
        assert!(struck > 3000 && undecided < struck / 50, "{struck} and {undecided}");
    }
}

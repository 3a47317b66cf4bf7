//! The plan of a cast, from a sample of its bullets: which of them are *usual*, how fine the cells of
//! their spatial hash are, and which of its pages they are in. The other bullets query the world's
//! grid one by one, so no bullet slows the rest, and the plan affects no result.

use super::BulletSettings;
use super::batch::Batch;
use crate::bodies::Bodies;
use crate::broad_phase::{MAX_PAGES, Page, Pages, SAMPLES, sample_indices, spacing};
use crate::limits;
use crate::math::tolerance::{BULLET_PADDING, MIN_CELL, ROUND_UP};
use crate::math::{Ordered, Vec2, sqrt};
use alloc::vec::Vec;

/// The cells' side, in spacings of the bullets. The least leaves two thousand bullets in a page, so
/// that a sample finds it.
const CELL_SPACINGS: [f32; 2] = [0.6, 2.0];
/// Between those, the cells' side as a share of the bodies' spacing.
const BODY_SPACING_SHARE: f32 = 1.0 / 6.0;
/// The bullets of a full page that are sampled.
const SAMPLES_PER_PAGE: f32 = 16.0;
/// A usual radius or move is at most this many times the median, or the bullets' spacing.
const MAX_USUAL: f32 = 4.0;
/// Nor is a size usual that passes this many spacings of the bodies, unless the bullets' spacing
/// allows it. It would put dozens of targets in every cell.
const MAX_BODY_SPACINGS: f32 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// A usual bullet's largest radius, and its longest move on each axis.
    pub max_radius: f32,
    pub max_move: f32,
    /// The layers that usual bullets may hit.
    pub mask: u32,
    /// The number of bullets that each sample stands for.
    pub stride: usize,
}

/// A bound on the usual sizes. Bad sizes do not count.
fn largest_usual(sizes: &mut [f32], spacing: f32, bodies: &Bodies) -> f32 {
    let median = *sizes.select_nth_unstable_by(sizes.len() / 2, f32::total_cmp).1;
    let limit = (MAX_USUAL * median).at_most(MAX_BODY_SPACINGS * bodies.spacing());
    let limit = limit.at_least(MAX_USUAL * spacing).at_most(limits::COORDINATE);
    let usual = sizes.iter().filter(|&&size| size <= limit);
    let most = usual.fold(0.0, |most, &size| size.at_least(most));
    // The sample seldom has the very largest, and misses it by more the more the sizes differ.
    most * ROUND_UP + 0.25 * (most - median.at_most(most))
}

fn largest([x, y]: [f32; 2]) -> f32 {
    x.abs().at_least(y.abs())
}

impl Plan {
    /// Sizes the cells of `layout` to suit the bullets, and lists the page of each that is sampled and usual, in
    /// order. `None` if too few have sound numbers to tell.
    pub fn new(
        bodies: &Bodies,
        all: &Batch<'_>,
        layout: &mut Pages,
        pages: &mut Vec<Page>,
    ) -> Option<Self> {
        let count = all.at.len();
        let (mut points, mut len) = ([Vec2::ZERO; SAMPLES], 0);
        let [mut radii, mut moves, mut distances] = [[0.0; SAMPLES]; 3];
        let (mut seen, mut mask) = (0, 0);
        for index in sample_indices(count, SAMPLES) {
            let (at, (radius, own_mask)) = (all.at[index], all.radius_and_mask(index));
            (points[len], radii[len]) = (at.into(), radius);
            (moves[len], distances[len]) = (largest(all.by(index)), largest(at));
            len += usize::from(at.iter().all(|value| value.abs() <= limits::COORDINATE));
            // A layer that one sample alone may hit is not usual.
            (mask, seen) = (mask | seen & own_mask, seen | own_mask);
        }
        let more = |size| sample_indices(count, size).map(|index| all.at[index].into());
        let spacing = Some(spacing(&points[..len], count, more)).filter(|it| it.is_finite())?;
        let mut max_radius = largest_usual(&mut radii[..len], spacing, bodies);
        let mut max_move = largest_usual(&mut moves[..len], spacing, bodies);
        max_radius = all.shared.radius.at_most(max_radius);

        let bullets_per_body = sqrt(count as f64 / bodies.len().max(1) as f64) as f32;
        let [finest, coarsest] = CELL_SPACINGS;
        // Cells that are much finer than the targets' padding would rule out few more bullets.
        let padding = (max_radius + 0.5 * max_move) / spacing;
        let share = (BODY_SPACING_SHARE * bullets_per_body)
            .at_least(padding)
            .at_least(finest)
            .at_most(coarsest);
        let far = *distances[..len].select_nth_unstable_by(len - 1 - len / 8, f32::total_cmp).1;
        let mut side = (share * spacing).at_least(Pages::least_side(far)).at_least(MIN_CELL);
        side = side.at_least((max_radius + max_move) / 16.0);
        for period in bodies.wrap().periods().into_iter().flatten() {
            (max_radius, max_move) = (max_radius.at_most(0.5 * period), max_move.at_most(period));
            side = side.at_most(period / 32.0).at_least(MIN_CELL);
        }
        [max_radius, max_move] = [max_radius, max_move].map(|it| it.at_most(limits::COORDINATE));
        layout.set_side(side);

        let per_page = (share * 64.0) * (share * 64.0);
        let samples =
            ((count as f32 * SAMPLES_PER_PAGE / per_page) as usize + SAMPLES).min(MAX_PAGES);
        let plan = Self { max_radius, max_move, mask, stride: count.div_ceil(samples) };
        pages.clear();
        pages.reserve(samples);
        for index in sample_indices(count, samples) {
            let (at, by) = (Vec2::from(all.at[index]), all.by(index));
            if largest(by) <= max_move && plan.admits(all.radius_and_mask(index)) {
                pages.extend(layout.page_of(at + Vec2::from(by) * 0.5));
            }
        }
        pages.sort_unstable();
        Some(plan)
    }

    /// Whether a radius and a mask are usual.
    #[inline(always)]
    pub fn admits(&self, (radius, mask): (f32, u32)) -> bool {
        (radius <= self.max_radius) & (mask & !self.mask == 0)
    }

    /// Whether every bullet's are, given the settings that bound them.
    pub fn admits_all(&self, bounds: &BulletSettings) -> bool {
        self.admits((bounds.radius, bounds.mask))
    }

    /// How far a target reaches past itself, to the midpoint of any usual bullet that hits it.
    pub fn padding(&self) -> f64 {
        (f64::from(self.max_radius) + 0.5 * f64::from(self.max_move)) * f64::from(BULLET_PADDING)
    }
}

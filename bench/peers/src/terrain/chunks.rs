//! A level in square chunks, each with a library's tree over its segments. A crater renews the
//! chunks that it changes, by polygon booleans or by tracing a field again.

use std::f32::consts::TAU;

use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::float::overlay::FloatOverlay;
use parry2d::bounding_volume::Aabb;
use scenes::Vec2;
use scenes::terrain::{BULLET_RADIUS, Crater, Ground, Mover};

use super::Level;
use crate::casts::capsule_time;
use crate::index::{Index, Method};

pub type Segment = [Vec2; 2];

/// What a chunk is made from. `tools` is what all the chunks of a level share.
pub trait Source: Sized {
    type Tools;

    fn tools(ground: &Ground) -> Self::Tools;
    fn new(tools: &mut Self::Tools, bounds: Aabb) -> Self;
    /// Returns whether the chunk may have changed.
    fn carve(&mut self, tools: &mut Self::Tools, bounds: Aabb, crater: Crater) -> bool;
    fn trace(&self, bounds: Aabb) -> Vec<Segment>;
}

struct Chunk<S> {
    source: S,
    bounds: Aabb,
    segments: Vec<Segment>,
    index: Option<Box<Index>>,
}

pub struct Chunks<S: Source> {
    tools: S::Tools,
    chunks: Vec<Chunk<S>>,
    /// Whether each chunk has segments, in little memory.
    has_surface: Vec<bool>,
    counts: [usize; 2],
    density: f32,
    method: Method,
}

impl<S: Source> Chunks<S> {
    pub fn new(ground: &Ground, side: u32, method: Method) -> Self {
        let (counts, mut tools) =
            (ground.size.map(|pixels| (pixels / side) as usize), S::tools(ground));
        let chunk = |index: usize| {
            let corner =
                Vec2::new((index % counts[0]) as f32, (index / counts[0]) as f32) * side as f32;
            let bounds = Aabb::new(corner, corner + side as f32);
            Chunk { source: S::new(&mut tools, bounds), bounds, segments: Vec::new(), index: None }
        };
        let chunks = Vec::from_iter((0..counts[0] * counts[1]).map(chunk));
        let (has_surface, density) = (vec![false; chunks.len()], 1.0 / side as f32);
        let mut level = Self { tools, chunks, has_surface, counts, density, method };
        (0..level.chunks.len()).for_each(|index| level.renew(index));
        level
    }

    /// The segments of each chunk that has any.
    pub fn surfaces(&self) -> impl Iterator<Item = &[Segment]> {
        self.chunks.iter().map(|chunk| &chunk.segments[..]).filter(|segments| !segments.is_empty())
    }

    #[inline]
    fn under(&self, aabb: Aabb) -> impl Iterator<Item = usize> + use<S> {
        let [across, down] = self.counts;
        let [[left, top], [right, bottom]] =
            [aabb.mins, aabb.maxs].map(|at| (at * self.density).to_array().map(|at| at as usize));
        (top..bottom.min(down - 1) + 1)
            .flat_map(move |y| y * across + left..y * across + right.min(across - 1) + 1)
    }

    fn renew(&mut self, index: usize) {
        let Chunk { source, bounds, segments, index: tree } = &mut self.chunks[index];
        *segments = source.trace(*bounds);
        let aabb = |at: usize| Aabb::from_points(segments[at]);
        *tree =
            (!segments.is_empty()).then(|| Box::new(Index::new(self.method, segments.len(), aabb)));
        self.has_surface[index] = tree.is_some();
    }
}

impl<S: Source> Level for Chunks<S> {
    fn carve(&mut self, crater @ Crater { center, radius }: Crater) {
        for index in self.under(crate::index::around(center, radius + 1.0)) {
            let Chunk { source, bounds, .. } = &mut self.chunks[index];
            let is_near = center.distance(center.clamp(bounds.mins, bounds.maxs)) < radius + 1.0;
            if is_near && source.carve(&mut self.tools, *bounds, crater) {
                self.renew(index);
            }
        }
    }

    #[inline]
    fn cast(&mut self, Mover { at, by }: Mover) -> Option<f32> {
        let aabb = Aabb::new(at.min(at + by) - BULLET_RADIUS, at.max(at + by) + BULLET_RADIUS);
        let mut first = f32::INFINITY;
        for index in self.under(aabb) {
            if self.has_surface[index]
                && let Chunk { segments, index: Some(tree), .. } = &mut self.chunks[index]
            {
                tree.query(aabb, |item| {
                    let [a, b] = segments[item];
                    let (axis, length) = (b - a).normalize_and_length();
                    first = first.min(capsule_time(at - a, by, axis, length, BULLET_RADIUS));
                });
            }
        }
        (first <= 1.0).then_some(first)
    }
}

type Ring = Vec<[f32; 2]>;

/// Rings, from which i_overlay takes each crater.
pub struct Booleans(Vec<Ring>);

pub struct BooleanTools {
    hills: Ring,
    /// The fewest corners that keep a crater's normal within 5°.
    circle: [Vec2; 36],
    overlay: FloatOverlay<[f32; 2]>,
}

impl BooleanTools {
    fn apply(&mut self, subject: &[Ring], clip: &[[f32; 2]], rule: OverlayRule) -> Booleans {
        self.overlay.reinit_with_subj_and_clip(subject, clip);
        Booleans(self.overlay.overlay(rule, FillRule::EvenOdd).into_iter().flatten().collect())
    }
}

impl Source for Booleans {
    type Tools = BooleanTools;

    fn tools(ground: &Ground) -> BooleanTools {
        let hills: Ring = ground.hills().into_iter().map(Vec2::into).collect();
        let circle = std::array::from_fn(|corner| Vec2::from_angle(TAU * corner as f32 / 36.0));
        BooleanTools { overlay: FloatOverlay::with_subj(&hills), hills, circle }
    }

    fn new(tools: &mut BooleanTools, bounds: Aabb) -> Self {
        let hills = [tools.hills.clone()];
        tools.apply(&hills, &bounds.vertices().map(Vec2::into), OverlayRule::Intersect)
    }

    fn carve(
        &mut self,
        tools: &mut BooleanTools,
        bounds: Aabb,
        Crater { center, radius }: Crater,
    ) -> bool {
        if self.0.is_empty() {
            return false;
        } else if bounds.vertices().iter().all(|corner| corner.distance(center) < radius) {
            self.0.clear();
        } else {
            *self = tools.apply(
                &self.0,
                &tools.circle.map(|way| (center + way * radius).into()),
                OverlayRule::Difference,
            );
        }
        true
    }

    fn trace(&self, bounds: Aabb) -> Vec<Segment> {
        let is_seam = |[a, b]: &Segment| {
            [bounds.mins, bounds.maxs]
                .iter()
                .any(|side| (a - side).abs().max((b - side).abs()).min_element() < 1e-3)
        };
        let mut segments = Vec::with_capacity(self.0.iter().map(Vec::len).sum());
        for ring in &self.0 {
            let edges =
                ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a.into(), b.into()]);
            segments.extend(edges.filter(|edge| !is_seam(edge) && edge[0] != edge[1]));
        }
        segments
    }
}

/// The depth at each corner of a pixel, from -1 to 1, which marching squares traces. It is empty
/// where all is air.
pub struct Retraced(Vec<f32>);

fn samples_across(bounds: Aabb) -> usize {
    bounds.extents().x as usize + 1
}

impl Source for Retraced {
    type Tools = ();

    fn tools(_: &Ground) {}

    fn new((): &mut (), bounds: Aabb) -> Self {
        let across = samples_across(bounds);
        let points = (0..across * across)
            .map(|at| bounds.mins + Vec2::new((at % across) as f32, (at / across) as f32));
        let depths =
            Vec::from_iter(points.map(|at| -Ground::height_above_hills(at).clamp(-1.0, 1.0)));
        Self(if depths.iter().all(|&depth| depth == -1.0) { Vec::new() } else { depths })
    }

    fn carve(&mut self, (): &mut (), bounds: Aabb, Crater { center, radius }: Crater) -> bool {
        let (across, center, mut has_changed) =
            (samples_across(bounds), center - bounds.mins, false);
        let [[left, top], [right, bottom]] = [-radius - 1.0, radius + 2.0]
            .map(|by| (center + by).to_array().map(|at| (at as usize).min(across)));
        for (row, y) in self.0.chunks_exact_mut(across).zip(0..).take(bottom).skip(top) {
            let rise = y as f32 - center.y;
            for (depth, x) in row[left..right].iter_mut().zip(left as i32..) {
                let run = x as f32 - center.x;
                let new = ((run * run + rise * rise).sqrt() - radius).max(-1.0);
                has_changed |= new < *depth;
                *depth = if new < *depth { new } else { *depth };
            }
        }
        has_changed
    }

    fn trace(&self, bounds: Aabb) -> Vec<Segment> {
        let (across, mut segments) = (samples_across(bounds), Vec::with_capacity(128));
        let signs = |row: &[f32]| {
            row.iter().rev().fold(0u64, |bits, &depth| bits << 1 | u64::from(depth > 0.0))
        };
        let mut rows = self.0.chunks_exact(across).map(|row| (row, signs(row)));
        let Some(mut upper) = rows.next() else { return segments };
        for (lower, y) in rows.zip(0..) {
            let (any, all) = (upper.1 | lower.1, upper.1 & lower.1);
            let mut mixed = (any | any >> 1) & !(all & all >> 1) & ((1 << (across - 1)) - 1);
            while mixed != 0 {
                let x = mixed.trailing_zeros() as usize;
                let depths = [upper.0[x], upper.0[x + 1], lower.0[x + 1], lower.0[x]];
                let corner = |at: usize| {
                    bounds.mins
                        + Vec2::new(x as f32, y as f32)
                        + [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y][at]
                };
                let sides = (0..4)
                    .map(|a| (a, (a + 1) % 4))
                    .filter(|&(a, b)| (depths[a] > 0.0) != (depths[b] > 0.0));
                let mut points = sides
                    .map(|(a, b)| corner(a).lerp(corner(b), depths[a] / (depths[a] - depths[b])));
                while let Some((a, b)) = points.next().zip(points.next()) {
                    segments.extend((a != b).then_some([a, b]));
                }
                mixed &= mixed - 1;
            }
            upper = lower;
        }
        segments
    }
}

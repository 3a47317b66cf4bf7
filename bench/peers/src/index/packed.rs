//! packed_spatial_index: a static Hilbert R-tree.

use std::fmt;
use std::ops::ControlFlow;

use packed_spatial_index::{
    Box2D, Index2D, Index2DBuilder, NeighborWorkspace, Overlaps2D, Point2D, Ray2D, SearchWorkspace,
    SimdIndex2D, SimdIndex2DF32,
};
use parry2d::bounding_volume::Aabb;
use scenes::Vec2;

use super::Band;

/// How the boxes are stored. `Scalar` is the fastest for pairs and `Simd` for rays.
#[derive(Clone, Copy)]
pub enum Layout {
    Scalar,
    Simd,
    SimdF32,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Scalar => "finish",
            Self::Simd => "finish_simd",
            Self::SimdF32 => "finish_simd_f32",
        })
    }
}

enum Built {
    Scalar(Index2D),
    Simd(SimdIndex2D),
    SimdF32(SimdIndex2DF32),
}

pub struct Packed {
    built: Built,
    layout: Layout,
    node_size: usize,
    count: usize,
    search: SearchWorkspace,
    nearest: NeighborWorkspace,
}

impl Packed {
    pub fn new(
        layout: Layout,
        node_size: usize,
        count: usize,
        bounds: impl Fn(usize) -> Aabb,
    ) -> Self {
        let built = build(layout, node_size, count, bounds);
        let (search, nearest) = Default::default();
        Self { built, layout, node_size, count, search, nearest }
    }

    #[inline]
    pub fn update(&mut self, bounds: impl Fn(usize) -> Aabb) {
        self.built = build(self.layout, self.node_size, self.count, bounds);
    }

    #[inline]
    pub fn pairs(&self, mut visit: impl FnMut(usize, usize)) {
        let Built::Scalar(index) = &self.built else { unreachable!("pairs use `Layout::Scalar`") };
        let _ = index.pairs_each(|a, b| {
            visit(a, b);
            ControlFlow::<()>::Continue(())
        });
    }

    #[inline]
    pub fn query(&mut self, aabb: Aabb, visit: impl FnMut(usize)) {
        let found = match &self.built {
            Built::Scalar(index) => index.search_with(widen(aabb), &mut self.search),
            Built::Simd(index) => index.search_with(widen(aabb), &mut self.search),
            Built::SimdF32(index) => index.search_with(widen(aabb), &mut self.search),
        };
        found.iter().copied().for_each(visit);
    }

    #[inline]
    pub fn along(&self, band: Band, mut visit: impl FnMut(usize)) {
        let Built::Scalar(index) = &self.built else { unreachable!("bands use `Layout::Scalar`") };
        let _ = index.visit(&band, |item| {
            visit(item);
            ControlFlow::<()>::Continue(())
        });
    }

    #[inline]
    pub fn ray(&mut self, from: Vec2, step: Vec2) -> Option<(usize, f32)> {
        let origin = Point2D::new(from.x.into(), from.y.into());
        let ray = Ray2D::new(origin, step.x.into(), step.y.into(), 1.0);
        let Built::Simd(index) = &self.built else { unreachable!("rays use `Layout::Simd`") };
        let (item, t) = index.raycast_closest_with(ray, &mut self.nearest)?;
        Some((item, t as f32))
    }
}

#[inline]
fn build(layout: Layout, node_size: usize, count: usize, bounds: impl Fn(usize) -> Aabb) -> Built {
    let mut builder = Index2DBuilder::new(count).node_size(node_size);
    for item in 0..count {
        builder.add(widen(bounds(item)));
    }
    let built = match layout {
        Layout::Scalar => builder.finish().map(Built::Scalar),
        Layout::Simd => builder.finish_simd().map(Built::Simd),
        Layout::SimdF32 => builder.finish_simd_f32().map(Built::SimdF32),
    };
    built.expect("as many boxes were added as promised")
}

#[inline]
fn widen(Aabb { mins, maxs }: Aabb) -> Box2D {
    Box2D::new(mins.x.into(), mins.y.into(), maxs.x.into(), maxs.y.into())
}

impl Overlaps2D for Band {
    #[inline]
    fn overlaps_box(&self, b: Box2D) -> bool {
        let corner = |x, y| Vec2::new(x as f32, y as f32);
        self.meets(Aabb::new(corner(b.min_x, b.min_y), corner(b.max_x, b.max_y)))
    }
}

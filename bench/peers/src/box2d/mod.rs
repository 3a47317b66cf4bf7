//! Safe wrappers for the few Box2D functions that the benchmark calls.

#![allow(unsafe_code, reason = "Box2D is a C library")]

mod world;

pub use world::{Bodies, Planes, World};

use std::ffi::{c_int, c_void};

use boxdd_sys::ffi;
use parry2d::bounding_volume::Aabb;
use parry2d::math::Pose;
use scenes::Vec2;

fn vector(v: Vec2) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x: v.x, y: v.y }
}

fn bounds(aabb: Aabb) -> ffi::b2AABB {
    ffi::b2AABB { lowerBound: vector(aabb.mins), upperBound: vector(aabb.maxs) }
}

fn transform(pose: &Pose) -> ffi::b2Transform {
    let q = ffi::b2Rot { c: pose.rotation.re, s: pose.rotation.im };
    ffi::b2Transform { p: vector(pose.translation), q }
}

/// A dynamic tree whose items are numbered from 0.
pub struct Tree {
    raw: ffi::b2DynamicTree,
    proxies: Vec<c_int>,
}

impl Tree {
    pub fn new(boxes: &[Aabb]) -> Self {
        // SAFETY: the tree is created here, and used by nothing else meanwhile.
        unsafe {
            let mut raw = ffi::b2DynamicTree_Create(boxes.len() as c_int);
            let create =
                |(&aabb, item)| ffi::b2DynamicTree_CreateProxy(&mut raw, bounds(aabb), 1, item);
            let proxies = boxes.iter().zip(0..).map(create).collect();
            ffi::b2DynamicTree_Rebuild(&mut raw, true);
            Self { raw, proxies }
        }
    }

    /// Gives an item a box that its old one does not contain, and marks its ancestors.
    pub fn enlarge(&mut self, item: usize, aabb: Aabb) {
        // SAFETY: the proxy belongs to this live tree.
        unsafe { ffi::b2DynamicTree_EnlargeProxy(&mut self.raw, self.proxies[item], bounds(aabb)) }
    }

    /// Rebuilds the marked nodes.
    pub fn rebuild(&mut self) {
        // SAFETY: the tree is live.
        unsafe { ffi::b2DynamicTree_Rebuild(&mut self.raw, false) };
    }

    pub fn reinsert(&mut self, item: usize, aabb: Aabb) {
        // SAFETY: the proxy belongs to this live tree.
        unsafe { ffi::b2DynamicTree_MoveProxy(&mut self.raw, self.proxies[item], bounds(aabb)) }
    }

    #[inline]
    pub fn query(&self, aabb: Aabb, mut visit: impl FnMut(usize)) {
        self.search(aabb, |item| {
            visit(item);
            true
        });
    }

    /// Whether any item in the box passes the test. Stops at the first.
    #[inline]
    pub fn any(&self, aabb: Aabb, test: impl Fn(usize) -> bool) -> bool {
        let mut found = false;
        self.search(aabb, |item| {
            found = test(item);
            !found
        });
        found
    }

    fn search<F: FnMut(usize) -> bool>(&self, aabb: Aabb, mut go_on: F) {
        unsafe extern "C" fn call<F: FnMut(usize) -> bool>(
            _: c_int,
            item: u64,
            go_on: *mut c_void,
        ) -> bool {
            // SAFETY: the context is the `go_on` of the search in progress.
            unsafe { (*go_on.cast::<F>())(item as usize) }
        }
        let context = (&raw mut go_on).cast();
        // SAFETY: the tree is live, and the context is the `F` that the callback expects.
        unsafe { ffi::b2DynamicTree_Query(&self.raw, bounds(aabb), 1, Some(call::<F>), context) };
    }

    /// Visits the items that a moving box meets.
    pub fn cast_box<F: FnMut(usize)>(&self, aabb: Aabb, step: Vec2, mut visit: F) {
        let input =
            ffi::b2BoxCastInput { box_: bounds(aabb), translation: vector(step), maxFraction: 1.0 };
        let mut go_on = |item| {
            visit(item);
            None
        };
        let (callback, context) = cast_callback(&mut go_on);
        // SAFETY: the tree is live, and the context outlives the call.
        unsafe { ffi::b2DynamicTree_BoxCast(&self.raw, &input, 1, Some(callback), context) };
    }

    /// Visits the items that a ray meets. `visit` may return a time at which to cut the ray short.
    pub fn cast_ray(&self, from: Vec2, step: Vec2, mut visit: impl FnMut(usize) -> Option<f32>) {
        let input = ffi::b2RayCastInput {
            origin: vector(from),
            translation: vector(step),
            maxFraction: 1.0,
        };
        let (callback, context) = cast_callback(&mut visit);
        // SAFETY: the tree is live, and the context outlives the call.
        unsafe { ffi::b2DynamicTree_RayCast(&self.raw, &input, 1, Some(callback), context) };
    }
}

type CastCallback<I> = unsafe extern "C" fn(*const I, c_int, u64, *mut c_void) -> f32;

/// A C callback that calls `visit`, and the context that it must be given.
fn cast_callback<I, F: FnMut(usize) -> Option<f32>>(
    visit: &mut F,
) -> (CastCallback<I>, *mut c_void) {
    unsafe extern "C" fn call<I, F: FnMut(usize) -> Option<f32>>(
        _: *const I,
        _: c_int,
        item: u64,
        visit: *mut c_void,
    ) -> f32 {
        // SAFETY: the context is the `visit` of the cast in progress.
        let cut = unsafe { (*visit.cast::<F>())(item as usize) };
        // A negative value tells Box2D to pass over the item.
        cut.unwrap_or(-1.0)
    }
    (call::<I, F>, std::ptr::from_mut(visit).cast())
}

impl Drop for Tree {
    fn drop(&mut self) {
        // SAFETY: the tree is live, and never used again.
        unsafe { ffi::b2DynamicTree_Destroy(&mut self.raw) }
    }
}

/// A convex polygon of up to eight vertices.
pub struct Polygon(ffi::b2Polygon);

impl Polygon {
    pub fn new(points: &[Vec2]) -> Self {
        let points: Vec<_> = points.iter().copied().map(vector).collect();
        // SAFETY: the count is that of the slice.
        let hull = unsafe { ffi::b2ComputeHull(points.as_ptr(), points.len() as c_int) };
        assert!(hull.count >= 3, "the scenes' polygons have an area");
        // SAFETY: the hull is valid.
        Self(unsafe { ffi::b2MakePolygon(&hull, 0.0) })
    }

    /// The normal out of this polygon, in its own frame, and the depth, if the other overlaps it.
    #[inline]
    pub fn collide(&self, other: &Self, relative: &Pose) -> Option<(Vec2, f32)> {
        // SAFETY: both polygons are valid.
        deepest(unsafe { ffi::b2CollidePolygons(&self.0, &other.0, transform(relative)) })
    }

    #[inline]
    pub fn touches_circle(&self, center: Vec2, radius: f32) -> bool {
        let circle = ffi::b2Circle { center: vector(center), radius };
        let frame = transform(&Pose::IDENTITY);
        // SAFETY: the polygon is valid.
        deepest(unsafe { ffi::b2CollidePolygonAndCircle(&self.0, &circle, frame) }).is_some()
    }
}

fn deepest(manifold: ffi::b2LocalManifold) -> Option<(Vec2, f32)> {
    let points = &manifold.points[..manifold.pointCount as usize];
    let depth = points.iter().map(|point| -point.separation).reduce(f32::max)?;
    (depth >= 0.0).then_some((Vec2::new(manifold.normal.x, manifold.normal.y), depth))
}

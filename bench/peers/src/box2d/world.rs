//! A Box2D world of resting boxes and round bodies, which are numbered from 0.

use std::ffi::{c_int, c_void};

use boxdd_sys::ffi;
use scenes::Vec2;
use scenes::level::Block;

use super::vector;

const UPRIGHT: ffi::b2Rot = ffi::b2Rot { c: 1.0, s: 0.0 };
const ORIGIN: ffi::b2Vec2 = ffi::b2Vec2 { x: 0.0, y: 0.0 };
const WALL_CATEGORY: u64 = 1 << 63;
/// A step lasts a sixtieth of a second, since Box2D's defaults are tuned to that.
const FRAMES_A_SECOND: f32 = 60.0;

pub enum Bodies {
    /// Moved by the game.
    Kinematic,
    /// Moved by the solver, with no friction and no turning.
    Dynamic,
}

pub struct World {
    raw: ffi::b2WorldId,
    bodies: Vec<ffi::b2BodyId>,
    radius: f32,
}

/// The surfaces that a mover touches.
#[derive(Default)]
pub struct Planes {
    planes: Vec<ffi::b2CollisionPlane>,
    shapes: Vec<ffi::b2ShapeId>,
}

/// Four bits that no other body has all of. A query whose mask lacks them misses that body alone.
fn category(body: usize) -> u64 {
    (0..4).map(|digit| 1 << (15 * digit + body / 15usize.pow(digit as u32) % 15)).sum()
}

impl World {
    /// `metre` is the length that Box2D scales its tolerances and margins by. It is one setting for
    /// all worlds, so those that are alive together must agree on it.
    pub fn new(
        metre: f32,
        walls: impl Iterator<Item = Block>,
        kind: Bodies,
        radius: f32,
        centers: impl Iterator<Item = Vec2>,
    ) -> Self {
        // SAFETY: the definitions are Box2D's defaults, and each id is one that it just returned.
        unsafe {
            ffi::b2SetLengthUnitsPerMeter(metre);
            let raw = ffi::b2CreateWorld(&ffi::b2WorldDef {
                gravity: ORIGIN,
                enableSleep: false,
                enableContinuous: false,
                ..ffi::b2DefaultWorldDef()
            });
            let mut shape = ffi::b2DefaultShapeDef();
            (shape.material.friction, shape.filter.categoryBits) = (0.0, WALL_CATEGORY);
            (shape.updateBodyMass, shape.invokeContactCreation) = (false, false);
            let ground = ffi::b2CreateBody(raw, &ffi::b2DefaultBodyDef());
            for Block { center, half } in walls {
                let block = ffi::b2MakeOffsetBox(half.x, half.y, vector(center), UPRIGHT);
                ffi::b2CreatePolygonShape(ground, &shape, &block);
            }
            ffi::b2World_RebuildStaticTree(raw);

            let mut body = ffi::b2DefaultBodyDef();
            (body.motionLocks.angularZ, shape.updateBodyMass) = (true, true);
            body.type_ = match kind {
                Bodies::Kinematic => ffi::b2BodyType_b2_kinematicBody,
                Bodies::Dynamic => ffi::b2BodyType_b2_dynamicBody,
            };
            let create = |(number, at)| {
                (body.position, body.userData) = (vector(at), number as *mut c_void);
                (shape.filter.categoryBits, shape.userData) = (category(number), body.userData);
                let id = ffi::b2CreateBody(raw, &body);
                ffi::b2CreateCircleShape(id, &shape, &ffi::b2Circle { center: ORIGIN, radius });
                id
            };
            Self { raw, bodies: centers.enumerate().map(create).collect(), radius }
        }
    }

    /// Adds resting walls that have no thickness.
    pub fn add_segments(&mut self, segments: impl Iterator<Item = [Vec2; 2]>) {
        // SAFETY: the world is live, and the definitions are Box2D's defaults.
        unsafe {
            let mut shape = ffi::b2DefaultShapeDef();
            (shape.filter.categoryBits, shape.invokeContactCreation) = (WALL_CATEGORY, false);
            let ground = ffi::b2CreateBody(self.raw, &ffi::b2DefaultBodyDef());
            // Box2D refuses a segment that is no longer than its slop.
            let slop = 0.005 * ffi::b2GetLengthUnitsPerMeter();
            for [a, b] in segments.filter(|[a, b]| a.distance(*b) > slop) {
                ffi::b2CreateSegmentShape(
                    ground,
                    &shape,
                    &ffi::b2Segment { point1: vector(a), point2: vector(b) },
                );
            }
            ffi::b2World_RebuildStaticTree(self.raw);
        }
    }

    pub fn place(&mut self, body: usize, at: Vec2) {
        // SAFETY: the body belongs to this live world.
        unsafe { ffi::b2Body_SetTransform(self.bodies[body], vector(at), UPRIGHT) }
    }

    /// Sets the move that a body would make in a step, if it met nothing.
    pub fn set_move(&mut self, body: usize, by: Vec2) {
        // SAFETY: the body belongs to this live world.
        unsafe { ffi::b2Body_SetLinearVelocity(self.bodies[body], vector(by * FRAMES_A_SECOND)) }
    }

    /// Simulates a frame, and writes the positions of the bodies that moved.
    pub fn step(&mut self, substeps: usize, positions: &mut [Vec2]) {
        // SAFETY: the world is live, and its events stay valid until the next step.
        unsafe {
            ffi::b2World_Step(self.raw, 1.0 / FRAMES_A_SECOND, substeps as c_int);
            let events = ffi::b2World_GetBodyEvents(self.raw);
            for index in 0..events.moveCount as usize {
                let ffi::b2BodyMoveEvent { userData, transform, .. } =
                    *events.moveEvents.add(index);
                positions[userData as usize] = Vec2::new(transform.p.x, transform.p.y);
            }
        }
    }

    /// A body's circle as a mover, and a filter for all but that body.
    fn mover(&self, body: usize) -> (ffi::b2Capsule, ffi::b2QueryFilter) {
        let capsule = ffi::b2Capsule { center1: ORIGIN, center2: ORIGIN, radius: self.radius };
        (capsule, ffi::b2QueryFilter { categoryBits: 1, maskBits: !category(body) })
    }

    /// The share of a move that a body can make from `at`.
    pub fn cast_mover(&self, body: usize, at: Vec2, by: Vec2) -> f32 {
        let (capsule, filter) = self.mover(body);
        // SAFETY: the world is live.
        unsafe { ffi::b2World_CastMover(self.raw, vector(at), &capsule, vector(by), filter) }
    }

    /// Replaces `planes` with those that a body touches `at` a place.
    pub fn collide_mover(&self, body: usize, at: Vec2, planes: &mut Planes) {
        unsafe extern "C" fn gather(
            shape: ffi::b2ShapeId,
            found: *const ffi::b2PlaneResult,
            planes: *mut c_void,
        ) -> bool {
            // SAFETY: Box2D passes a valid result, and the `planes` of the query in progress.
            let (plane, Planes { planes, shapes }) =
                unsafe { ((*found).plane, &mut *planes.cast()) };
            let (push, limit) = (0.0, f32::MAX);
            planes.push(ffi::b2CollisionPlane {
                plane,
                pushLimit: limit,
                push,
                clipVelocity: true,
            });
            shapes.push(shape);
            true
        }
        planes.planes.clear();
        planes.shapes.clear();
        let ((capsule, filter), context) = (self.mover(body), std::ptr::from_mut(planes).cast());
        // SAFETY: the world is live, and the context is the `Planes` that the callback expects.
        unsafe {
            ffi::b2World_CollideMover(
                self.raw,
                vector(at),
                &capsule,
                filter,
                Some(gather),
                context,
            );
        }
    }

    /// Of the planes that face a move, the deepest one's body, which is `None` for a wall.
    pub fn blocker(&self, planes: &Planes, by: Vec2) -> Option<Option<usize>> {
        let all = planes.planes.iter().map(|found| found.plane).zip(&planes.shapes);
        let facing = all.filter(|(plane, _)| plane.normal.x * by.x + plane.normal.y * by.y < 0.0);
        let (_, &shape) = facing.max_by(|a, b| a.0.offset.total_cmp(&b.0.offset))?;
        // SAFETY: the shape belongs to this live world.
        unsafe {
            let is_wall = ffi::b2Shape_GetFilter(shape).categoryBits == WALL_CATEGORY;
            Some((!is_wall).then(|| ffi::b2Shape_GetUserData(shape) as usize))
        }
    }
}

impl Planes {
    /// The move that is nearest to the `wanted` one, and enters no plane.
    pub fn solve(&mut self, wanted: Vec2) -> Vec2 {
        let (planes, count) = (self.planes.as_mut_ptr(), self.planes.len() as c_int);
        // SAFETY: the count is that of the vector.
        let by = unsafe { ffi::b2SolvePlanes(vector(wanted), planes, count) }.translation;
        Vec2::new(by.x, by.y)
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: the world is live, and never used again.
        unsafe {
            ffi::b2DestroyWorld(self.raw);
            ffi::b2SetLengthUnitsPerMeter(1.0);
        }
    }
}

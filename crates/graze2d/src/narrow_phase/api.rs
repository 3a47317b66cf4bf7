//! The public queries about two posed shapes. Each checks its input, runs the query's own file, and
//! rounds the result to `f32`.
//!
//! Two parts meet only if each one's mask has a layer of the other. Sensor parts are reported like
//! any other, except by the blocking sweep, and by the contact of two bodies.

use super::kernels::{Operand, Verdict, circle_overlap};
use super::placed::{DMotion, Placed};
use super::results::{Contact, Distance, Overlap, ShapeHit};
use crate::check;
use crate::error::Result;
use crate::math::{DVec2, Motion, Vec2, Winding, quadrant_winding};
use crate::shape::Posed;
use alloc::vec::Vec;

/// The lowest parts of two shapes that share a point. Touching counts, and so does containment.
///
/// ```
/// use graze2d::{Part, Shape};
///
/// let bar = Shape::new([Part::rect([-6.0, -1.0], [6.0, 1.0])])?;
/// let post = Shape::new([Part::rect([-1.0, -6.0], [1.0, 6.0])])?;
/// assert!(graze2d::overlap(bar.at([0.0, 0.0])?, post.at([3.0, 0.0])?).is_some());
/// assert!(graze2d::overlap(bar.at([0.0, 0.0])?, post.at([8.0, 0.0])?).is_none());
/// # Ok::<(), graze2d::Error>(())
/// ```
#[inline(always)]
#[doc(alias("intersect", "intersects", "intersection_test", "collide"))]
pub fn overlap(a: Posed<'_>, b: Posed<'_>) -> Option<Overlap> {
    super::overlap::posed_overlap(a, b).map(Overlap::new)
}

/// Replaces `out` with every pair of parts that share a point, in order.
#[doc(alias = "intersect")]
pub fn overlapping_parts(a: Posed<'_>, b: Posed<'_>, out: &mut Vec<Overlap>) {
    out.clear();
    super::overlap::each_overlap(&a.into(), &b.into(), |parts| out.push(Overlap::new(parts)));
    out.sort_unstable_by_key(|overlap| (overlap.part_a, overlap.part_b));
}

/// The lowest part that `point` is in or on.
///
/// # Errors
/// If the point is not finite or is past the limit.
#[inline(always)]
#[doc(alias("point_in_polygon", "contains_point", "hit_test"))]
pub fn contains(shape: Posed<'_>, point: impl Into<[f32; 2]>) -> Result<Option<usize>> {
    let point = check::point("point", point)?;
    let verdict = match Operand::whole(shape.shape.compiled(), &shape.pose) {
        Some(part) if shape.disabled.is_empty() => {
            circle_overlap(point - shape.pose.position, 0.0, &part, part.reach())
        }
        _ => Verdict::Undecided,
    };
    if verdict == Verdict::Undecided {
        return Ok(placed_contains(shape, point));
    }
    Ok((verdict != Verdict::Miss).then_some(0))
}

#[inline(never)]
fn placed_contains(shape: Posed<'_>, point: Vec2) -> Option<usize> {
    let point = Placed::circle(point.to_f64(), 0.0);
    super::overlap::overlap(&point, &shape.into()).map(|[_, part]| part)
}

/// The gap between two shapes and their nearest points; `None` if no two of their parts can meet.
///
/// ```
/// use graze2d::{Part, Shape};
///
/// let ball = Shape::new([Part::circle([0.0, 0.0], 1.0)])?;
/// let gap = graze2d::distance(ball.at([0.0, 0.0])?, ball.at([3.0, 4.0])?);
/// assert_eq!(gap.map(|gap| gap.distance), Some(3.0));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias = "closest_points")]
pub fn distance(a: Posed<'_>, b: Posed<'_>) -> Option<Distance> {
    let gap = super::distance::gap(&a.into(), &b.into(), f64::INFINITY)?;
    let ([point_a, point_b], [part_a, part_b]) = (gap.points.map(DVec2::to_f32), gap.parts);
    Some(Distance { distance: gap.length as f32, point_a, point_b, part_a, part_b })
}

/// The shortest move of `a` that takes it out of `b`; `None` if they are apart.
///
/// That holds for concave shapes, holes and containment, and a seam between parts is never a way out.
///
/// A push is the shortest, to 1%, for shapes of up to 64 edges each. Above that it still separates,
/// and [says](Contact::shortest) if it may not be the shortest.
///
/// Between two bodies, from [`World::posed`](crate::World::posed), only solid parts push. Where
/// nothing but a sensor overlaps, that is reported with a push of zero.
///
/// ```
/// use graze2d::{Part, Shape, Vec2};
///
/// let left = Part::rect([0.0, -16.0], [16.0, 0.0]);
/// let right = Part::rect([16.0, -16.0], [32.0, 0.0]);
/// let floor = Shape::new([left, right])?;
/// let player = Shape::new([Part::rect([0.0, 0.0], [8.0, 8.0])])?;
/// let contact = graze2d::contact(player.at([8.125, -0.5])?, floor.at([0.0, 0.0])?);
/// assert_eq!(contact.map(|contact| contact.push), Some(Vec2::new(0.0, 0.5)));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[inline(always)]
#[doc(alias("MTV", "minimum_translation_vector", "penetration"))]
pub fn contact(a: Posed<'_>, b: Posed<'_>) -> Option<Contact> {
    let has_sensors = |body: &Posed<'_>| body.sensor || body.shape.compiled().has_sensors;
    if a.is_body && b.is_body && (has_sensors(&a) || has_sensors(&b)) {
        return solid_contact(a, b);
    }
    super::push::posed_push(&a, &b).map(Contact::new).or_else(|| placed_contact(a, b))
}

#[inline(never)]
fn solid_contact(a: Posed<'_>, b: Posed<'_>) -> Option<Contact> {
    let [ours, theirs] = [a, b].map(|body| Placed::from(body).solid(body.sensor));
    let sensed = || Some(Contact { push: Vec2::ZERO, depth: 0.0, ..placed_contact(a, b)? });
    super::push::push(&ours, &theirs).map(Contact::new).or_else(sensed)
}

#[inline(never)]
fn placed_contact(a: Posed<'_>, b: Posed<'_>) -> Option<Contact> {
    super::push::push(&a.into(), &b.into()).map(Contact::new)
}

/// Where the segment from `from` to `to` first touches the shape.
///
/// Starting on or inside it gives t = 0 and no normal. Along an edge or through a vertex is a hit.
///
/// ```
/// use graze2d::{Part, Shape};
///
/// let wall = Shape::new([Part::rect([4.0, -5.0], [5.0, 5.0])])?;
/// let hit = graze2d::ray(wall.at([0.0, 0.0])?, [0.0, 0.0], [16.0, 0.0])?;
/// assert_eq!(hit.map(|hit| hit.t), Some(0.25));
/// # Ok::<(), graze2d::Error>(())
/// ```
///
/// # Errors
/// If a point is not finite or is past the limit.
#[doc(alias("raycast", "ray_cast"))]
pub fn ray(
    shape: Posed<'_>,
    from: impl Into<[f32; 2]>,
    to: impl Into<[f32; 2]>,
) -> Result<Option<ShapeHit>> {
    let (from, by) = checked_ray(from.into(), to.into())?;
    let point = Placed::circle(from, 0.0);
    let toi = super::sweep::sweep(&point, DMotion::straight(by), &shape.into(), DMotion::NONE);
    Ok(toi.map(ShapeHit::new))
}

/// Checks the two ends of a ray, and returns its start and its displacement.
#[inline]
pub fn checked_ray(from: [f32; 2], to: [f32; 2]) -> Result<(DVec2, DVec2)> {
    let from = check::point("ray's start", from)?.to_f64();
    Ok((from, check::point("ray's end", to)?.to_f64() - from))
}

/// The first time at which two moving shapes overlap. No speed or turn tunnels.
///
/// The poses are those at t = 0. Starting in overlap gives t = 0 and no normal.
///
/// ```
/// use graze2d::{Motion, Part, Shape};
///
/// let blade = Shape::new([Part::capsule([0.0, 0.0], [10.0, 0.0], 0.25)])?;
/// let apple = Shape::new([Part::circle([0.0, 0.0], 0.75)])?;
/// let swing = Motion::NONE.turning(std::f32::consts::PI);
/// let hit = graze2d::sweep(blade.at([0.0, 0.0])?, swing, apple.at([0.0, 8.0])?, Motion::NONE)?;
/// assert!(hit.is_some_and(|hit| (hit.t - 0.46).abs() < 0.01));
/// # Ok::<(), graze2d::Error>(())
/// ```
///
/// # Errors
/// If a motion is not finite or is past a limit.
#[doc(alias("shape_cast", "shapecast", "CCD", "time_of_impact", "TOI"))]
pub fn sweep(
    a: Posed<'_>,
    motion_a: impl Into<Motion>,
    b: Posed<'_>,
    motion_b: impl Into<Motion>,
) -> Result<Option<ShapeHit>> {
    let (move_a, move_b) = (motion_a.into().checked()?.into(), motion_b.into().checked()?.into());
    Ok(super::sweep::sweep(&a.into(), move_a, &b.into(), move_b).map(ShapeHit::new))
}

/// The first time after which two moving shapes would penetrate, so that contact which slides
/// along or moves away does not count.
///
/// Moving into a surface already touched gives t = 0 with its normal; starting in penetration
/// gives t = 0 and none. One-way shapes and parts block only on their facing surfaces. Sensors
/// neither block nor are blocked.
///
/// ```
/// use graze2d::{Part, Shape, Vec2};
///
/// let block = Shape::new([Part::rect([0.0, 0.0], [2.0, 2.0])])?;
/// let (resting, floor) = (block.at([0.0, 2.0])?, block.at([0.0, 0.0])?);
/// assert_eq!(graze2d::blocking_sweep(resting, [5.0, 0.0], floor, Vec2::ZERO)?, None);
/// assert!(graze2d::blocking_sweep(resting, [0.0, -1.0], floor, Vec2::ZERO)?.is_some());
/// # Ok::<(), graze2d::Error>(())
/// ```
///
/// # Errors
/// If a move is not finite or is past the limit.
#[doc(alias("shape_cast", "shapecast", "CCD"))]
pub fn blocking_sweep(
    a: Posed<'_>,
    move_a: impl Into<[f32; 2]>,
    b: Posed<'_>,
    move_b: impl Into<[f32; 2]>,
) -> Result<Option<ShapeHit>> {
    let by_a = check::point("move", move_a)?.to_f64();
    let by_b = check::point("move", move_b)?.to_f64();
    let [a, b] = [a, b].map(|shape| Placed::from(shape).solid(shape.sensor));
    Ok(super::blocking_sweep::blocking_sweep(&a, by_a, &b, by_b).map(ShapeHit::new))
}

/// The winding number of a closed `ring` about `point`, exactly, by the quadrant method.
///
/// The walk adds 1 for each quadrant boundary that it crosses one way and subtracts 1 for the
/// other; a diagonal jump counts 2, signed by the side on which the edge passes the point. The
/// total is four times the winding number. The ring may cross itself.
///
/// ```
/// use graze2d::{Winding, winding_number};
///
/// let square = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
/// assert_eq!(winding_number(&square, [1.0, 1.0])?, Winding::Turns(1));
/// assert_eq!(winding_number(&square, [4.0, 1.0])?, Winding::OnRing);
/// assert_eq!(winding_number(&square, [5.0, 1.0])?, Winding::Turns(0));
/// # Ok::<(), graze2d::Error>(())
/// ```
///
/// # Errors
/// If a coordinate is not finite or is past the limit.
#[doc(alias = "point_in_polygon")]
pub fn winding_number(ring: &[[f32; 2]], point: impl Into<[f32; 2]>) -> Result<Winding> {
    let point = check::point("point", point)?;
    ring.iter().try_for_each(|&vertex| check::point("ring's vertex", vertex).map(drop))?;
    Ok(quadrant_winding(ring, point.into()))
}

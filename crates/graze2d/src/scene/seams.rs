//! The normal of a hit at a seam, where the surfaces of two parts, cells or bodies abut.
//!
//! The narrow phase sees one shape at a time, so at a vertex it may give the normal of a corner or
//! a face that a neighbour buries. Here the faces of all that the query admits are gathered at that
//! vertex. Turning each way from where the mover came, the first face is exposed. If those two are
//! in line, the normal is theirs. The order in which faces are gathered shows in no result.

use super::context::{OneWay, QueryContext};
use super::hits::{Hit, HitSource};
use super::target::{Target, Visit};
use crate::collider::SweptAabb;
use crate::math::tolerance::{
    EPSILON, F32_ROUNDING, FLAT, MAX_SEAM_ROUNDING, OVERSHOOT, SEAM_ANGLE, SEAM_DEPTH, SKIN, skins,
};
use crate::math::{Aabb, DVec2, Ordered, Rect, sqrt};
use crate::narrow_phase::blocking_sweep::blocking_sweep;
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::minkowski::Obstacles;
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::kernels::{UprightBox, nearest_vertex};
use crate::narrow_phase::{DMotion, Limit, Placed, STOP, TimeOfImpact};

/// A mover's way through a step, or through one leg of its target's path.
#[derive(Clone, Copy)]
pub struct Approach<'a> {
    /// The mover at its start.
    pub mover: &'a Placed<'a>,
    pub motion: DMotion,
    /// The times of the step at which `motion` starts and ends.
    pub times: [f64; 2],
}

impl<'a> Approach<'a> {
    pub fn whole(mover: &'a Placed<'a>, motion: DMotion) -> Self {
        Self { mover, motion, times: [0.0, 1.0] }
    }

    /// The time of the step by which this share of the motion is made.
    pub fn time(&self, share: f64) -> f64 {
        self.times[0] + (self.times[1] - self.times[0]) * share
    }

    /// The distance within which a sweep may take two contacts to be one.
    fn accuracy(&self, target: &Target<'_>) -> f64 {
        let size = |shape: &Placed<'_>, DMotion { by, turn }| {
            shape.reach() * (1.0 + f64::abs(turn)) + by.length()
        };
        let size = size(self.mover, self.motion) + size(&target.shape, target.motion);
        skins::CONTACT * SKIN * size
    }

    /// The direction in which the mover's point of contact moves over the target.
    fn heading(&self, toi: &TimeOfImpact, target: &Target<'_>) -> DVec2 {
        let velocity = |shape: &Placed<'_>, DMotion { by, turn }| {
            by + (toi.point - shape.origin() - by * toi.t).left() * turn
        };
        (velocity(self.mover, self.motion) - velocity(&target.shape, target.motion)).unit()
    }
}

/// How far out of line a shape may be with its neighbours, and still abut them: its share of ε, and
/// the rounding of their positions.
#[inline(always)]
fn seam_width(reach: f64, origin: DVec2) -> f64 {
    let rounding = f64::from(F32_ROUNDING) * origin.largest();
    EPSILON * reach + rounding.at_most(MAX_SEAM_ROUNDING * reach)
}

/// False if a ray that moves `by` and hits a box at `point` is surely clear of any seam.
#[inline(always)]
pub fn may_be_at_seam(solid: &UprightBox, origin: DVec2, point: DVec2, by: DVec2) -> bool {
    let (half, middle) = ((solid.max - solid.min) * 0.5, (solid.max + solid.min) * 0.5);
    // On a face, the offset from the nearest corner is zero on one axis.
    let inset = (half - (point - origin - middle).abs()).abs();
    let width = 2.0 * seam_width(half.largest() + middle.largest(), origin);
    inset.x * by.y.abs() + inset.y * by.x.abs() <= 2.0 * width * by.largest()
}

impl QueryContext<'_> {
    /// A contact with the target, with the normal of the surface that is exposed there.
    #[inline(always)]
    pub fn mended(
        &self,
        toi: TimeOfImpact,
        approach: &Approach<'_>,
        target: &Target<'_>,
    ) -> TimeOfImpact {
        let is_round = || target.shape.compiled.parts[toi.parts[1]].is_circle() && !toi.at_corner;
        if toi.normal != DVec2::ZERO && !is_round() {
            return self.mended_on_edge(toi, approach, target);
        }
        toi
    }

    #[inline(never)]
    fn mended_on_edge(
        &self,
        mut toi: TimeOfImpact,
        approach: &Approach<'_>,
        target: &Target<'_>,
    ) -> TimeOfImpact {
        let part = &target.shape.compiled.parts[toi.parts[1]];
        // A sensor, such as water on a floor, must not change a solid's normal.
        let is_sensor = target.source.sensor || part.sensor;
        let context = || Self {
            filter: if is_sensor { self.filter } else { self.filter.solid_only() },
            ..*self
        };
        if toi.at_corner && target.source.cell.is_some() {
            // A map's corner is that of all its tiles, as a shape's is that of all its parts.
            let Approach { mover, motion, times } = *approach;
            let map = Image { context: context(), source: target.source, t: times[0] };
            let mover = Placed { travel: motion.by.length(), ..*mover };
            corner_normal::resolve(&mut toi, &mover, motion.by - target.motion.by, &map);
        }
        if !part.is_circle()
            && let Some(mut seam) = Seam::at(&toi, approach, target)
        {
            context().gather(&mut seam, &toi, approach, target);
            toi.normal = seam.exposed_normal().unwrap_or(toi.normal);
        }
        toi
    }

    /// The blocking sweep of a mover against one target at rest, with its normal mended at a seam.
    pub fn blocking_sweep(
        &self,
        mover: &Placed<'_>,
        by: DVec2,
        target: &Target<'_>,
    ) -> Option<Hit> {
        let approach = &Approach::whole(mover, DMotion::straight(by));
        let sweep =
            |abuts| blocking_sweep(mover, by, &Placed { abuts, ..target.shape }, DVec2::ZERO);
        if let Some(toi) = sweep(target.shape.abuts) {
            return Some(target.hit(self.mended(toi, approach, target)));
        }
        // A point or a line slides along the side of a body, but not down a seam between two.
        let is_thin = mover.compiled.parts.iter().any(|part| !part.filled && part.radius == 0.0);
        let toi = (is_thin && !target.shape.abuts).then(|| sweep(true))??;
        let mut seam = Seam::at(&toi, approach, target).filter(|_| toi.normal != DVec2::ZERO)?;
        self.gather(&mut seam, &toi, approach, target);
        let normal = seam.flat().filter(|normal| normal.dot(seam.heading) < -SEAM_ANGLE)?;
        Some(target.hit(TimeOfImpact { normal, ..toi }))
    }

    /// Adds to `seam` the faces of every part that the mover can meet there.
    #[inline(never)]
    fn gather(
        &self,
        seam: &mut Seam,
        toi: &TimeOfImpact,
        approach: &Approach<'_>,
        struck: &Target<'_>,
    ) {
        let Approach { mover, motion, .. } = *approach;
        let (swept, limit) = (seam.region(), Limit::new(1.0));
        // A one-way part that the mover is passing through buries nothing.
        let blocks =
            |part: &Placed<'_>| blocking_sweep(mover, motion.by, part, DVec2::ZERO).is_some();
        let one_way: Option<&dyn Fn(&Placed<'_>) -> bool> =
            (self.one_way == OneWay::Blocking).then_some(&blocks);
        let own = struck.source;
        let add_body = |seam: &mut Seam, slot, offset| {
            let placement = self.placement_at(slot, approach.time(toi.t));
            self.targets_from(slot, offset, placement, swept, &limit, &mut |target| {
                seam.add_shape(target, mover, (toi.parts, own), one_way);
            });
        };
        // A part has no seam with itself, so a body of one part is read only if it has a neighbour.
        let is_lone = own.cell.is_none() && struck.shape.compiled.parts.len() == 1;
        self.candidates(swept, &limit, &mut |slot, offset| {
            if !(is_lone && (slot, offset) == (own.body.slot, own.offset)) {
                add_body(seam, slot, offset);
            }
        });
        if is_lone && seam.has_faces[0] {
            add_body(seam, own.body.slot, own.offset);
        }
    }
}

/// The normal of the flat surface in which a hit on a target at rest is at a seam, if it is. The
/// caller's `neighbours` visits the shapes in a region, the target's included.
#[inline]
pub fn flat_at(
    toi: &TimeOfImpact,
    approach: &Approach<'_>,
    target: &Target<'_>,
    neighbours: &dyn Fn(SweptAabb, Visit<'_>),
) -> Option<DVec2> {
    let has_edges = !target.shape.compiled.parts[toi.parts[1]].is_circle();
    let mut seam = has_edges.then(|| Seam::at(toi, approach, target))??;
    neighbours(seam.region(), &mut |other| {
        seam.add_shape(other, approach.mover, (toi.parts, target.source), Some(&|_| true));
    });
    seam.flat().filter(|&normal| seam.rests_on(normal))
}

/// One image of one body, at rest where it is at time `t`.
struct Image<'a> {
    context: QueryContext<'a>,
    source: HitSource,
    t: f64,
}

impl Obstacles for Image<'_> {
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        let Self { context, source: HitSource { body, offset, .. }, t } = *self;
        let (swept, limit) = (SweptAabb::still(region), Limit::new(1.0));
        let placement = context.placement_at(body.slot, t);
        context.targets_from(body.slot, offset, placement, swept, &limit, &mut |tile| {
            if limit.get() != STOP && !visit(&tile.shape) {
                limit.set(STOP);
            }
        });
    }
}

/// A vertex that was hit, and the faces that lead away from it and are turned to the mover.
struct Seam {
    /// The vertex in the world, and the radius that rounds it.
    vertex: DVec2,
    radius: f64,
    /// A face that passes this near is at the vertex.
    width: f64,
    /// The sum of both parts' radii, and the deepest that the mover can be in a face and rest on it.
    radii: f64,
    max_depth: f64,
    heading: DVec2,
    /// The hit's normal, and whether that is the normal of one of the faces.
    normal: DVec2,
    is_on_face: bool,
    /// The first face clockwise and anticlockwise: its tangent · heading, and its normal.
    first: [Option<(f64, DVec2)>; 2],
    /// Whether there is a face of another part, and one of the part that was hit.
    has_faces: [bool; 2],
}

impl Seam {
    /// The seam at the vertex of the struck part that the hit is at, if it is at one.
    #[inline(always)]
    fn at(toi: &TimeOfImpact, approach: &Approach<'_>, target: &Target<'_>) -> Option<Self> {
        let Target { shape, motion, .. } = target;
        let part = &shape.compiled.parts[toi.parts[1]];
        let mut frame = shape.frame;
        if motion.turn != 0.0 {
            frame = frame.turned(DVec2::polar(motion.turn * toi.t));
        }
        frame.origin = shape.origin() + motion.by * toi.t;
        let radius = f64::from(part.radius) * shape.scale;
        let width = seam_width(shape.reach(), shape.origin());
        let mover = approach.mover;
        let radii = || radius + f64::from(mover.compiled.parts[toi.parts[0]].radius) * mover.scale;
        let mut aside = width;
        if toi.at_corner || motion.turn != 0.0 || approach.motion.turn != 0.0 {
            // The point is then less sure, and a round mover is that near a vertex from far aside.
            let error = skins::CORNER / skins::CONTACT * approach.accuracy(target);
            aside += error + sqrt(2.0 * radii() * error);
        }

        // The search is in the shape's own frame.
        let (core, farthest) = (toi.point - toi.normal * radius, aside + SEAM_DEPTH * width);
        let (apart, inverse) = (core - frame.origin, 1.0 / shape.scale);
        let local = DVec2::new(frame.x.dot(apart), frame.y.dot(apart)) * (inverse * inverse);
        let nearest = nearest_vertex(shape.compiled, part, local, farthest * inverse)?;
        let (vertex, heading) = (frame.point(nearest), approach.heading(toi, target));
        ((vertex - core).cross(heading).abs() <= aside).then_some(Self {
            vertex,
            radius,
            width,
            radii: radii(),
            max_depth: width + approach.accuracy(target),
            heading,
            normal: toi.normal,
            is_on_face: false,
            first: [None; 2],
            has_faces: [false; 2],
        })
    }

    /// The region that holds the faces at the vertex.
    fn region(&self) -> SweptAabb {
        SweptAabb::still(Aabb::around(self.vertex, self.radius + self.width))
    }

    /// Adds the faces of a shape's parts that the mover can meet. `struck` names the parts of the hit,
    /// and their source. If one-way directions count, `holds` says which such parts do.
    fn add_shape(
        &mut self,
        Target { shape, source, .. }: &Target<'_>,
        mover: &Placed<'_>,
        struck: ([usize; 2], HitSource),
        holds: Option<&dyn Fn(&Placed<'_>) -> bool>,
    ) {
        let Some(parts) = shape.compiled.part_tree() else { return };
        let (([own_part, struck_part], own), region) = (struck, self.region().aabb);
        let is_own = (source.body, source.cell, source.offset) == (own.body, own.cell, own.offset);
        parts.any(&|aabb| shape.frame.aabb(aabb).overlaps(region), &mut |part| {
            let facing = holds
                .map_or(DVec2::ZERO, |_| shape.one_way_of(&shape.compiled.parts[part]).to_f64());
            let counts =
                || facing == DVec2::ZERO || holds.is_some_and(|holds| holds(&shape.only(part)));
            if mover.can_meet(own_part, shape, part) && counts() {
                let facing = shape.frame.vector(facing).unit();
                self.add_part(shape, part, facing, is_own && part == struck_part);
            }
            false
        });
    }

    /// Adds a part's faces; if `facing` is not zero, only those that face along it.
    fn add_part(&mut self, shape: &Placed<'_>, part: usize, facing: DVec2, is_struck: bool) {
        let part = &shape.compiled.parts[part];
        // Surfaces that are flush lie on edges as far apart as their radii differ.
        let lift = self.radius - f64::from(part.radius) * shape.scale;
        let region = Aabb::around(self.vertex, lift.abs() + self.width);
        let solid_side = if part.filled { 1f64.copysign(shape.frame.determinant()) } else { 0.0 };
        let is_near = |aabb: &Rect| shape.frame.aabb(aabb).overlaps(region);
        shape.compiled.block_tree(part).any(&is_near, &mut |block| {
            let block = &shape.compiled.blocks[block];
            for lane in 0..block.len {
                let edge = Segment { a: block.start(lane).to_f64(), b: block.end(lane).to_f64() };
                let edge = edge.map(|end| shape.frame.point(end) - self.vertex);
                if !edge.is_within(OVERSHOOT * region.half.x, DVec2::ZERO) {
                    continue;
                }
                for side in [1.0, -1.0].into_iter().filter(|&side| side != solid_side) {
                    let normal = edge.along().unit().left() * side;
                    if normal.dot(self.heading) <= SEAM_ANGLE
                        && (facing == DVec2::ZERO || normal.dot(facing) > FLAT)
                        && edge.is_within(self.width, normal * lift)
                    {
                        self.add_face(&edge, normal, is_struck);
                    }
                }
            }
            false
        });
    }

    /// Adds each end of an edge, given relative to the vertex, that leads away from the vertex.
    fn add_face(&mut self, edge: &Segment, normal: DVec2, is_struck: bool) {
        let tangents = [normal.left(), -normal.left()];
        for (first, tangent) in self.first.iter_mut().zip(tangents) {
            if tangent.dot(edge.a).at_least(tangent.dot(edge.b)) > self.width {
                let key = |(ahead, normal): (f64, DVec2)| [ahead, normal.x, normal.y];
                let face = (tangent.dot(self.heading), normal);
                if first.is_none_or(|first| key(face) < key(first)) {
                    *first = Some(face);
                }
                self.is_on_face |= is_within_angle(normal, self.normal, FLAT);
                self.has_faces[usize::from(is_struck)] = true;
            }
        }
    }

    /// The normal of the exposed faces, if they are in line and not the struck part's alone.
    fn flat(&self) -> Option<DVec2> {
        let [(_, left), (_, right)] = [self.first[0]?, self.first[1]?];
        (is_within_angle(left, right, SEAM_ANGLE) && self.has_faces == [true; 2]).then_some(left)
    }

    /// The normal to give in place of the hit's own, if that is buried.
    fn exposed_normal(&self) -> Option<DVec2> {
        let exposed = || self.first.into_iter().flatten().map(|(_, normal)| normal);
        let is_exposed = exposed().any(|normal| is_within_angle(normal, self.normal, FLAT));
        if is_exposed || self.has_faces != [true; 2] {
            return None;
        }
        let opposed = exposed()
            .reduce(|a, b| if b.dot(self.heading) < a.dot(self.heading) { b } else { a })?;
        // At a true corner, such as the top of a ramp, any normal but a buried face's may be right.
        let is_buried =
            self.flat().is_some() || (self.is_on_face && opposed.dot(self.heading) < -FLAT);
        (is_buried && self.rests_on(opposed)).then_some(opposed)
    }

    /// Whether the mover is on a face with this normal. A round one that went on through the surface
    /// meets the vertex inside the solid.
    fn rests_on(&self, normal: DVec2) -> bool {
        self.radii * (1.0 - normal.dot(self.normal)) <= self.max_depth
    }
}

/// Whether two unit vectors are at most this small angle apart.
fn is_within_angle(a: DVec2, b: DVec2, angle: f64) -> bool {
    (a - b).length_squared() <= angle * angle
}

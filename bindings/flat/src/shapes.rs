//! Shapes, and the queries about one or two of them.

use graze2d::{Shape, Winding, World};

use crate::handles::Table;
use crate::names::Names;
use crate::parts::parts_of;
use crate::records::{
    Contact, Distance, Id, Line, Motion, Overlap, PartRef, Point, Pose, ShapeHit, or_zero,
};
use crate::{Context, Handle, Part, Result};

/// A shape at a pose, or a body where it is now.
#[derive(Clone, Copy)]
pub enum Posed {
    Shape { shape: Handle, pose: Pose, one_way: Option<Point> },
    Body { world: Handle, body: Id },
}

impl Posed {
    /// `world_of` finds a body's world.
    pub(crate) fn resolve<'a>(
        self,
        shapes: &'a Table<Shape>,
        world_of: &dyn Fn(Handle) -> Result<&'a World<u64>>,
    ) -> Result<graze2d::Posed<'a>> {
        Ok(match self {
            Self::Shape { shape, pose, one_way } => {
                let posed = shapes.get(shape)?.at(pose)?;
                one_way.map_or(Ok(posed), |direction| posed.one_way(direction))?
            }
            Self::Body { world, body } => world_of(world)?.posed(body.into())?,
        })
    }

    pub(crate) fn among<'a>(
        self,
        shapes: &'a Table<Shape>,
        worlds: &'a Table<World<u64>>,
    ) -> Result<graze2d::Posed<'a>> {
        self.resolve(shapes, &|world| worlds.get(world))
    }
}

/// Two shapes that are asked about.
struct Two<'a> {
    a: graze2d::Posed<'a>,
    b: graze2d::Posed<'a>,
    names: &'a mut Names,
}

impl Two<'_> {
    fn parts(&mut self, a: usize, b: usize) -> Overlap {
        let a = self.names.in_shape(Some(self.a.shape()), a);
        Overlap { a, b: self.names.in_shape(Some(self.b.shape()), b) }
    }

    fn hit(&mut self, hit: graze2d::ShapeHit) -> ShapeHit {
        let parts = self.parts(hit.part_a, hit.part_b);
        ShapeHit { parts, t: hit.t, point: hit.point.into(), normal: or_zero(hit.normal) }
    }
}

/// # Shapes
impl Context {
    pub fn new_shape(&mut self, parts: Vec<Part<'_>>) -> Result<Handle> {
        self.names.exist |= parts.iter().any(|part| part.name.is_some());
        let parts = parts.iter().map(Part::to_library).collect::<Result<Vec<_>>>()?;
        Ok(self.shapes.add(Shape::new(parts)?))
    }

    /// Bodies that have the shape keep it.
    pub fn release_shape(&mut self, shape: Handle) -> Result<()> {
        self.shapes.release(shape);
        Ok(())
    }

    pub fn parts(&self, shape: Handle) -> Result<Vec<Part<'_>>> {
        parts_of(self.shapes.get(shape)?)
    }

    pub fn reach(&self, shape: Handle) -> Result<f32> {
        Ok(self.shapes.get(shape)?.reach())
    }

    pub fn stretched(&mut self, shape: Handle, scale: Point, tolerance: f32) -> Result<Handle> {
        let shape = self.shapes.get(shape)?.stretched(scale, tolerance)?;
        Ok(self.shapes.add(shape))
    }

    pub fn bounds(&self, shape: Posed) -> Result<Option<[Point; 2]>> {
        let bounds = match shape {
            Posed::Body { world, body } => self.worlds.get(world)?.bounds(body.into())?,
            Posed::Shape { .. } => shape.among(&self.shapes, &self.worlds)?.bounds(),
        };
        Ok(bounds.map(|rect| [rect.min.into(), rect.max.into()]))
    }

    pub fn enclosing_circle(&self, shape: Posed) -> Result<Option<(Point, f32)>> {
        let circle = shape.among(&self.shapes, &self.worlds)?.enclosing_circle();
        Ok(circle.map(|circle| (circle.center.into(), circle.radius)))
    }

    pub fn to_world(&self, pose: Pose, point: Point) -> Result<Point> {
        Ok(graze2d::Pose::from(pose).to_world(point).into())
    }

    /// The lines of the solid parts, and those of the sensors.
    pub fn outline(&mut self, shape: Posed, tolerance: f32) -> Result<(&[Line], &[Line])> {
        let [solid, sensing, _] = &mut self.lists;
        solid.clear();
        sensing.clear();
        let mut add = |is_sensor: bool, from: graze2d::Vec2, to: graze2d::Vec2| {
            let list = if is_sensor { &mut *sensing } else { &mut *solid };
            list.push(Line { from: from.into(), to: to.into() });
        };
        if let Posed::Body { world, body } = shape {
            let (world, body) = (self.worlds.get(world)?, body.into());
            let (whole, shape) = (world.is_sensor(body)?, world.shape(body).ok());
            let senses = |part: usize| shape.is_some_and(|shape| shape.parts()[part].is_sensor());
            world
                .outline(body, tolerance, |part, from, to| add(whole || senses(part), from, to))?;
        } else {
            let posed = shape.among(&self.shapes, &self.worlds)?;
            let parts = posed.shape().parts();
            posed.outline(tolerance, |part, from, to| add(parts[part].is_sensor(), from, to));
        }
        Ok((solid.records(), sensing.records()))
    }
}

/// # Queries that need no world
impl Context {
    fn two(&mut self, a: Posed, b: Posed) -> Result<Two<'_>> {
        let [a, b] = [a, b].map(|posed| posed.among(&self.shapes, &self.worlds));
        Ok(Two { a: a?, b: b?, names: &mut self.names })
    }

    pub fn overlap(&mut self, a: Posed, b: Posed) -> Result<Option<Overlap>> {
        let mut two = self.two(a, b)?;
        Ok(graze2d::overlap(two.a, two.b).map(|it| two.parts(it.part_a, it.part_b)))
    }

    pub fn overlapping_parts(&mut self, a: Posed, b: Posed) -> Result<&[Overlap]> {
        let [a, b] = [a, b].map(|posed| posed.among(&self.shapes, &self.worlds));
        let mut two = Two { a: a?, b: b?, names: &mut self.names };
        graze2d::overlapping_parts(two.a, two.b, &mut self.scratch.parts);
        Ok(self.lists[0].fill(self.scratch.parts.iter().map(|it| two.parts(it.part_a, it.part_b))))
    }

    pub fn contains(&mut self, shape: Posed, point: Point) -> Result<Option<PartRef>> {
        let posed = shape.among(&self.shapes, &self.worlds)?;
        let part = graze2d::contains(posed, point)?;
        Ok(part.map(|part| self.names.in_shape(Some(posed.shape()), part)))
    }

    pub fn distance(&mut self, a: Posed, b: Posed) -> Result<Option<Distance>> {
        let mut two = self.two(a, b)?;
        Ok(graze2d::distance(two.a, two.b).map(|it| Distance {
            parts: two.parts(it.part_a, it.part_b),
            distance: it.distance,
            point_a: it.point_a.into(),
            point_b: it.point_b.into(),
        }))
    }

    pub fn contact(&mut self, a: Posed, b: Posed) -> Result<Option<Contact>> {
        let mut two = self.two(a, b)?;
        Ok(graze2d::contact(two.a, two.b)
            .map(|it| Contact { parts: two.parts(it.part_a, it.part_b), push: it.into() }))
    }

    /// The part, the time, the point and the normal.
    pub fn shape_ray(
        &mut self,
        shape: Posed,
        from: Point,
        to: Point,
    ) -> Result<Option<(PartRef, f32, Point, Point)>> {
        let posed = shape.among(&self.shapes, &self.worlds)?;
        Ok(graze2d::ray(posed, from, to)?.map(|hit| {
            let part = self.names.in_shape(Some(posed.shape()), hit.part_b);
            (part, hit.t, hit.point.into(), or_zero(hit.normal))
        }))
    }

    pub fn shape_sweep(
        &mut self,
        a: Posed,
        motion_a: Motion,
        b: Posed,
        motion_b: Motion,
    ) -> Result<Option<ShapeHit>> {
        let mut two = self.two(a, b)?;
        Ok(graze2d::sweep(two.a, motion_a, two.b, motion_b)?.map(|hit| two.hit(hit)))
    }

    pub fn shape_blocking_sweep(
        &mut self,
        a: Posed,
        move_a: Point,
        b: Posed,
        move_b: Point,
    ) -> Result<Option<ShapeHit>> {
        let mut two = self.two(a, b)?;
        Ok(graze2d::blocking_sweep(two.a, move_a, two.b, move_b)?.map(|hit| two.hit(hit)))
    }

    /// `None` for a point on the ring.
    pub fn winding_number(&self, ring: &[Point], point: Point) -> Result<Option<i32>> {
        Ok(match graze2d::winding_number(ring, point)? {
            Winding::OnRing => None,
            Winding::Turns(turns) => Some(turns),
        })
    }

    pub fn sin_cos(&self, angle: f32) -> Result<(f32, f32)> {
        Ok(graze2d::trig::sin_cos(angle))
    }

    pub fn atan2(&self, y: f32, x: f32) -> Result<f32> {
        Ok(graze2d::trig::atan2(y, x))
    }
}

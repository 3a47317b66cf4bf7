//! The library's queries, with entities in place of bodies.

use crate::bodies::{CollisionWorld, vec2};
use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, UVec2, Vec2};
use graze2d::{BodyId, BodyOverlap, Error, Filter, Hit, Pose, Shape, View, trig};

/// A hit, with its entity and part named.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struck<'a> {
    /// The entity that was struck.
    pub entity: Entity,
    /// The name of the part, if it has one.
    pub part: Option<&'a str>,
    /// The cell, if the entity has a [`TileCollider`](crate::TileCollider).
    pub cell: Option<UVec2>,
    /// All that the library says of it, such as the time and whether the part is a sensor.
    pub hit: Hit,
}

impl Struck<'_> {
    /// The hit's point, as Bevy's vector.
    pub fn point(&self) -> Vec2 {
        vec2(self.hit.point)
    }

    /// The hit's normal, as Bevy's vector; `None` if they started in contact.
    pub fn normal(&self) -> Option<Vec2> {
        self.hit.normal.map(vec2)
    }
}

impl CollisionWorld {
    /// Every query of the library: sweeps, nearest bodies, contacts, bullets in slices. A body's
    /// data is its entity.
    pub fn view(&self) -> View<'_, Entity> {
        self.world.shared_view()
    }

    /// The entity's body, as filters and the [`view`](Self::view) take it; `None` while it has
    /// none, as when its assets are loading.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.links.get(&entity)?.body()
    }

    /// The entity that a collider is part of: the hero for its sword, and otherwise itself. See
    /// [`Grouping`](crate::Grouping).
    pub fn owner(&self, entity: Entity) -> Entity {
        self.links.get(&entity).map_or(entity, |link| link.owner)
    }

    /// Names what a hit of a slide or of the [`view`](Self::view) struck; `None` if that is gone.
    pub fn struck(&self, hit: Hit) -> Option<Struck<'_>> {
        let (entity, part) = (*self.world.data(hit.body).ok()?, self.world.part(hit).ok()?.name());
        let cell = hit.cell.and_then(|cell| self.links.get(&entity)?.cell(cell)).map(UVec2::from);
        Some(Struck { entity, part, cell, hit })
    }

    /// The first hit of the segment from `from` to `to`.
    pub fn ray(
        &self,
        from: Vec2,
        to: Vec2,
        filter: Filter<'_>,
    ) -> Result<Option<Struck<'_>>, Error> {
        Ok(self.view().ray(from, to, filter)?.and_then(|hit| self.struck(hit)))
    }

    /// The first hit of a shape that starts at `at`, a position or an isometry, and moves `by`.
    #[doc(alias("shape_cast", "cast_shape"))]
    pub fn sweep(
        &self,
        shape: &Shape,
        at: impl Into<Isometry2d>,
        by: Vec2,
        filter: Filter<'_>,
    ) -> Result<Option<Struck<'_>>, Error> {
        let hit =
            self.view().sweep(shape.at(pose(at.into()))?, graze2d::Motion::new(by), filter)?;
        Ok(hit.and_then(|hit| self.struck(hit)))
    }

    /// The entities that a point is in or on.
    pub fn at_point(
        &self,
        point: Vec2,
        filter: Filter<'_>,
    ) -> Result<impl Iterator<Item = Entity> + use<>, Error> {
        self.entities(|found| self.view().at_point(point, filter, found)).map(Vec::into_iter)
    }

    /// The entities that a shape overlaps.
    pub fn in_shape(
        &self,
        shape: &Shape,
        at: Isometry2d,
        filter: Filter<'_>,
    ) -> Result<impl Iterator<Item = Entity> + use<>, Error> {
        let shape = shape.at(pose(at))?;
        self.entities(|found| self.view().in_shape(shape, filter, found)).map(Vec::into_iter)
    }

    /// The entities that this one interacts with and overlaps.
    pub fn overlaps_of(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<> {
        let overlaps = |body| self.entities(|found| self.view().overlaps_of(body, found)).ok();
        self.body(entity).and_then(overlaps).into_iter().flatten()
    }

    /// In a world that [wraps](crate::Graze2dPlugin::with_wrapping), the same place within the
    /// area about the origin. Otherwise the point itself.
    pub fn wrapped(&self, point: Vec2) -> Vec2 {
        self.nearest_image(point, Vec2::ZERO)
    }

    pub(crate) fn nearest_image(&self, point: Vec2, near: Vec2) -> Vec2 {
        nearest_image(self.world.periods(), point, near)
    }

    fn entities(
        &self,
        find: impl FnOnce(&mut Vec<BodyOverlap>) -> Result<(), Error>,
    ) -> Result<Vec<Entity>, Error> {
        let mut found = Vec::new();
        find(&mut found)?;
        found.dedup_by_key(|overlap| overlap.body);
        found.iter().map(|overlap| self.world.data(overlap.body).copied()).collect()
    }
}

/// Of the places that are the same as `point` under these periods, the nearest to `near`.
pub(crate) fn nearest_image(periods: [Option<f32>; 2], point: Vec2, near: Vec2) -> Vec2 {
    let fold = |axis: usize| {
        periods[axis].map_or(0.0, |period| ((point[axis] - near[axis]) / period).round() * period)
    };
    point - Vec2::new(fold(0), fold(1))
}

fn pose(at: Isometry2d) -> Pose {
    Pose::new(at.translation).with_angle(trig::atan2(at.rotation.sin, at.rotation.cos))
}

//! The queries of a world: overlaps, rays, sweeps, the nearest bodies and pushes.

use graze2d::{Shape, View};

use crate::context::{List, Scratch};
use crate::handles::Table;
use crate::names::Names;
use crate::records::{BodyContact, BodyOverlap, Hit, Id, IndexedHit, Motion, Near, Point};
use crate::{Context, Error, Filter, Handle, Posed, Result};

/// A world that is ready for a query, and all else that one needs.
pub(crate) struct Search<'a> {
    world: Handle,
    pub view: View<'a, u64>,
    pub filter: graze2d::Filter<'a>,
    shapes: &'a Table<Shape>,
    pub names: &'a mut Names,
    pub scratch: &'a mut Scratch,
    pub lists: &'a mut [List; 3],
}

impl<'a> Search<'a> {
    /// Runs `query` with a shape, or with a body of this world.
    pub fn with<R>(
        &mut self,
        shape: Posed,
        query: impl FnOnce(
            &View<'a, u64>,
            graze2d::Posed<'_>,
            graze2d::Filter<'_>,
            &mut Scratch,
        ) -> std::result::Result<R, graze2d::Error>,
    ) -> Result<R> {
        let posed = shape.resolve(self.shapes, &|world| match world == self.world {
            true => Ok(&self.view),
            false => Err(Error::new("the body belongs to another world")),
        })?;
        Ok(query(&self.view, posed, self.filter, self.scratch)?)
    }

    fn hit(self, hit: Option<graze2d::Hit>) -> Option<Hit> {
        hit.map(|hit| self.names.hit(&self.view, hit))
    }

    fn near(self, near: Option<graze2d::Near>) -> Option<Near> {
        near.map(|near| self.names.near(&self.view, near))
    }

    fn overlaps(self) -> &'a [BodyOverlap] {
        let found = self.scratch.overlaps.iter().map(|&it| self.names.found(&self.view, it));
        self.lists[0].fill(found)
    }

    fn hits(self) -> &'a [Hit] {
        self.lists[0].fill(self.scratch.hits.iter().map(|&hit| self.names.hit(&self.view, hit)))
    }

    fn contacts(self) -> &'a [BodyContact] {
        self.lists[0].fill(self.scratch.contacts.iter().map(|&it| BodyContact {
            found: self.names.found(&self.view, it.into()),
            own_part: it.contact.part_a as u32,
            push: it.contact.into(),
        }))
    }
}

/// # Queries
impl Context {
    pub(crate) fn search(
        &mut self,
        world: Handle,
        filter: Option<Filter<'_>>,
    ) -> Result<Search<'_>> {
        Ok(Search {
            world,
            view: self.worlds.get_mut(world)?.view(),
            filter: filter.map_or(graze2d::Filter::ALL, |filter| self.jury.start(filter)),
            shapes: &self.shapes,
            names: &mut self.names,
            scratch: &mut self.scratch,
            lists: &mut self.lists,
        })
    }

    pub fn at_point(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        point: Point,
    ) -> Result<&[BodyOverlap]> {
        let search = self.search(world, Some(filter))?;
        search.view.at_point(point, search.filter, &mut search.scratch.overlaps)?;
        Ok(search.overlaps())
    }

    pub fn in_rect(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        min: Point,
        max: Point,
    ) -> Result<&[BodyOverlap]> {
        let (search, rect) = (self.search(world, Some(filter))?, graze2d::Rect::new(min, max));
        search.view.in_rect(rect, search.filter, &mut search.scratch.overlaps)?;
        Ok(search.overlaps())
    }

    pub fn in_shape(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
    ) -> Result<&[BodyOverlap]> {
        let mut search = self.search(world, Some(filter))?;
        search.with(shape, |view, shape, filter, out| {
            view.in_shape(shape, filter, &mut out.overlaps)
        })?;
        Ok(search.overlaps())
    }

    pub fn overlaps_of(&mut self, world: Handle, body: Id) -> Result<&[BodyOverlap]> {
        let search = self.search(world, None)?;
        search.view.overlaps_of(body.into(), &mut search.scratch.overlaps)?;
        Ok(search.overlaps())
    }

    pub fn nearest(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        point: Point,
    ) -> Result<Option<Near>> {
        let search = self.search(world, Some(filter))?;
        let near = search.view.nearest(point, search.filter)?;
        Ok(search.near(near))
    }

    pub fn nearest_to(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
    ) -> Result<Option<Near>> {
        let mut search = self.search(world, Some(filter))?;
        let near = search.with(shape, |view, shape, filter, _| view.nearest_to(shape, filter))?;
        Ok(search.near(near))
    }

    pub fn k_nearest(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        point: Point,
        k: u32,
    ) -> Result<&[Near]> {
        let Search { view, filter, names, scratch, lists, .. } =
            self.search(world, Some(filter))?;
        view.k_nearest(point, k as usize, filter, &mut scratch.near)?;
        Ok(lists[0].fill(scratch.near.iter().map(|&near| names.near(&view, near))))
    }

    pub fn contacts(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
    ) -> Result<&[BodyContact]> {
        let mut search = self.search(world, Some(filter))?;
        search.with(shape, |view, shape, filter, out| {
            view.contacts(shape, filter, &mut out.contacts)
        })?;
        Ok(search.contacts())
    }

    pub fn contacts_of(&mut self, world: Handle, body: Id) -> Result<&[BodyContact]> {
        let search = self.search(world, None)?;
        search.view.contacts_of(body.into(), &mut search.scratch.contacts)?;
        Ok(search.contacts())
    }

    pub fn fits(&mut self, world: Handle, filter: Filter<'_>, shape: Posed) -> Result<bool> {
        self.search(world, Some(filter))?
            .with(shape, |view, shape, filter, _| view.fits(shape, filter))
    }

    pub fn body_fits(&mut self, world: Handle, body: Id, shape: Posed) -> Result<bool> {
        self.search(world, None)?
            .with(shape, |view, shape, _, _| view.body_fits(body.into(), shape))
    }

    pub fn push_out(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
    ) -> Result<Option<Point>> {
        let mut search = self.search(world, Some(filter))?;
        Ok(search
            .with(shape, |view, shape, filter, _| view.push_out(shape, filter))?
            .map(Into::into))
    }

    pub fn ray(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        from: Point,
        to: Point,
    ) -> Result<Option<Hit>> {
        let search = self.search(world, Some(filter))?;
        let hit = search.view.ray(from, to, search.filter)?;
        Ok(search.hit(hit))
    }

    pub fn ray_leaving(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        from: Point,
        to: Point,
    ) -> Result<Option<Hit>> {
        let search = self.search(world, Some(filter))?;
        let hit = search.view.ray_leaving(from, to, search.filter)?;
        Ok(search.hit(hit))
    }

    pub fn ray_all(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        from: Point,
        to: Point,
    ) -> Result<&[Hit]> {
        let search = self.search(world, Some(filter))?;
        search.view.ray_all(from, to, search.filter, &mut search.scratch.hits)?;
        Ok(search.hits())
    }

    /// The first hit of each ray that has one.
    pub fn rays(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        rays: &[[Point; 2]],
    ) -> Result<&[IndexedHit]> {
        let Search { view, filter, names, scratch, lists, .. } =
            self.search(world, Some(filter))?;
        view.rays(rays, filter, &mut scratch.first_hits)?;
        let hits =
            scratch.first_hits.iter().zip(0..).filter_map(|(&hit, index)| {
                Some(IndexedHit { hit: names.hit(&view, hit?), index })
            });
        Ok(lists[0].fill(hits))
    }

    pub fn sweep(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
        motion: Motion,
    ) -> Result<Option<Hit>> {
        let mut search = self.search(world, Some(filter))?;
        let hit = search.with(shape, |view, shape, filter, _| view.sweep(shape, motion, filter))?;
        Ok(search.hit(hit))
    }

    pub fn sweep_all(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
        motion: Motion,
    ) -> Result<&[Hit]> {
        let mut search = self.search(world, Some(filter))?;
        search.with(shape, |view, shape, filter, out| {
            view.sweep_all(shape, motion, filter, &mut out.hits)
        })?;
        Ok(search.hits())
    }

    pub fn blocking_sweep(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        shape: Posed,
        by: Point,
    ) -> Result<Option<Hit>> {
        let mut search = self.search(world, Some(filter))?;
        let hit =
            search.with(shape, |view, shape, filter, _| view.blocking_sweep(shape, by, filter))?;
        Ok(search.hit(hit))
    }
}

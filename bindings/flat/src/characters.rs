//! Slides and crowds.

use crate::bulk::to_ids;
use crate::queries::Search;
use crate::records::{Hit, Id, Point};
use crate::{Context, Filter, Handle, Posed, Result};

/// Where an option is `None`, the library's default holds.
#[derive(Clone, Copy)]
pub struct Slide {
    pub by: Point,
    pub up: Option<Point>,
    pub max_slope: Option<f32>,
    pub snap: Option<f32>,
    pub step: Option<f32>,
    pub corner_correction: Option<f32>,
    pub max_recovery: Option<f32>,
    pub bouncing: Option<f32>,
    pub drop_through: bool,
}

impl Slide {
    fn to_library(self, filter: graze2d::Filter<'_>) -> graze2d::Slide<'_> {
        type Library<'a> = graze2d::Slide<'a>;
        let mut slide = Library::new(self.by).with_filter(filter).drop_through(self.drop_through);
        slide = self.up.into_iter().fold(slide, Library::with_up);
        slide = self.max_slope.into_iter().fold(slide, Library::with_max_slope);
        slide = self.snap.into_iter().fold(slide, Library::with_snap);
        slide = self.step.into_iter().fold(slide, Library::with_step);
        slide = self.corner_correction.into_iter().fold(slide, Library::with_corner_correction);
        slide = self.max_recovery.into_iter().fold(slide, Library::with_max_recovery);
        self.bouncing.into_iter().fold(slide, Library::bouncing)
    }
}

pub struct Slid<'a> {
    pub position: Point,
    pub next_move: Point,
    pub floor_velocity: Point,
    pub stuck: bool,
    pub crushed: bool,
    pub floor: Option<Hit>,
    pub wall: Option<Hit>,
    pub ceiling: Option<Hit>,
    pub touched: &'a [Hit],
    pub sensors: &'a [Hit],
    pub path: &'a [Point],
}

impl<'a> Slid<'a> {
    fn of(Search { view, names, scratch, lists, .. }: Search<'a>) -> Self {
        let (slid, [touched, sensors, path]) = (&scratch.slid, lists);
        let mut hit = |hit: &graze2d::Hit| names.hit(&view, *hit);
        Self {
            position: slid.position().into(),
            next_move: slid.next_move().into(),
            floor_velocity: slid.floor_velocity().into(),
            stuck: slid.is_stuck(),
            crushed: slid.is_crushed(),
            floor: slid.floor().map(&mut hit),
            wall: slid.wall().map(&mut hit),
            ceiling: slid.ceiling().map(&mut hit),
            touched: touched.fill(slid.touched().iter().map(&mut hit)),
            sensors: sensors.fill(slid.sensors().iter().map(&mut hit)),
            path: path.fill(slid.path().iter().map(|point| point.to_array())),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub members: &'a [Id],
    pub moves: Option<&'a [Point]>,
    pub weights: Option<&'a [f32]>,
    pub share: Option<f32>,
    pub along: Option<Point>,
    pub part_mask: u32,
}

/// # Characters
impl Context {
    /// A body slides with its own layers and mask. It stays until [`apply_slide`](Self::apply_slide).
    pub fn slide(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        mover: Posed,
        slide: Slide,
    ) -> Result<Slid<'_>> {
        let mut search = self.search(world, Some(filter))?;
        search.with(mover, |view, shape, filter, out| match mover {
            Posed::Body { body, .. } => {
                view.slide(body.into(), slide.to_library(filter), &mut out.slid)
            }
            Posed::Shape { .. } => view.slide_shape(shape, slide.to_library(filter), &mut out.slid),
        })?;
        Ok(Slid::of(search))
    }

    /// Applies the last [`slide`](Self::slide), which must be this body's.
    pub fn apply_slide(&mut self, world: Handle, body: Id) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.apply_slide(body.into(), &self.scratch.slid)?)
    }

    pub fn separate(&mut self, world: Handle, crowd: Crowd<'_>) -> Result<()> {
        type Library<'a> = graze2d::Crowd<'a>;
        let members = to_ids(crowd.members, &mut self.scratch.ids);
        let mut made = Library::new(members).with_part_mask(crowd.part_mask);
        made = crowd.moves.into_iter().fold(made, Library::moving);
        made = crowd.weights.into_iter().fold(made, Library::with_weights);
        made = crowd.share.into_iter().fold(made, Library::with_share);
        made = crowd.along.into_iter().fold(made, Library::along);
        Ok(self.worlds.get_mut(world)?.separate(made)?)
    }
}

//! Destructible terrain. Like a tile map, it exists only as a body.

use graze2d::{Body, PixelRect, Shape, Terrain, TerrainEdit, World};

use crate::error::check_count;
use crate::records::{Entry, Id, Motion, Point};
use crate::{BodyDef, Context, Handle, Posed, Result};

/// One byte of alpha for each pixel, by rows.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub size: [u32; 2],
    pub alpha: &'a [u8],
}

impl Picture<'_> {
    fn reader(&self) -> Result<impl Fn(u32, u32) -> u8> {
        let [width, height] = self.size.map(|side| side as usize);
        check_count(self.alpha.len(), "values of alpha", width.saturating_mul(height), "pixels")?;
        Ok(move |x, y| self.alpha[y as usize * width + x as usize])
    }
}

/// What is solid in a new terrain.
#[derive(Clone, Copy)]
pub enum Ground<'a> {
    Empty([u32; 2]),
    Shape([u32; 2], Handle),
    Picture(Picture<'a>),
}

#[derive(Clone, Copy)]
pub enum Brush<'a> {
    Shape(Posed, Option<Motion>),
    /// A picture, and the place of its first corner.
    Mask(Picture<'a>, Point),
}

/// The area, and the corner and size of the pixels to redraw.
type Edit = (u32, Option<[[u32; 2]; 2]>);

/// The shape, the position and the area.
type Island = (Handle, Point, u32);

/// The parts that a body has on, as a shape apart from the world, which an edit borrows.
fn enabled_parts(world: &World<u64>, body: Id) -> Result<(Shape, graze2d::Pose)> {
    let (id, shape) = (body.into(), world.shape(body.into())?);
    let is_on = |index: usize| world.is_part_enabled(id, index) == Ok(true);
    if (0..shape.parts().len()).all(is_on) {
        return Ok((shape.clone(), world.pose(id)?));
    }
    let parts = shape.parts().iter().enumerate().filter(|(index, _)| is_on(*index));
    Ok((Shape::new(parts.map(|(_, part)| part.clone()))?, world.pose(id)?))
}

/// # Terrain
impl Context {
    pub fn insert_terrain(
        &mut self,
        world: Handle,
        ground: Ground<'_>,
        cell_size: f32,
        body: BodyDef,
    ) -> Result<Entry> {
        let terrain = match ground {
            Ground::Empty(size) => Terrain::new(size, cell_size),
            Ground::Shape(size, shape) => {
                Terrain::from_shape(size, cell_size, self.shapes.get(shape)?)
            }
            Ground::Picture(picture) => {
                Terrain::from_alpha(picture.size, cell_size, picture.reader()?)
            }
        };
        body.insert(Body::terrain(terrain?, 0), self.worlds.get_mut(world)?)
    }

    pub fn carve(&mut self, world: Handle, body: Id, brush: Brush<'_>) -> Result<Edit> {
        self.edit(world, brush, &mut |world, brush| world.carve(body.into(), brush))
    }

    pub fn fill(&mut self, world: Handle, body: Id, brush: Brush<'_>) -> Result<Edit> {
        self.edit(world, brush, &mut |world, brush| world.fill(body.into(), brush))
    }

    pub fn cut(
        &mut self,
        world: Handle,
        body: Id,
        brush: Brush<'_>,
    ) -> Result<(Edit, Vec<Island>)> {
        let mut islands = Vec::new();
        let edit = self
            .edit(world, brush, &mut |world, brush| world.cut(body.into(), brush, &mut islands))?;
        let islands = islands.into_iter();
        Ok((
            edit,
            islands.map(|it| (self.shapes.add(it.shape), it.position.into(), it.area)).collect(),
        ))
    }

    fn edit(&mut self, world: Handle, brush: Brush<'_>, stroke: &mut Stroke<'_>) -> Result<Edit> {
        let edit = match brush {
            Brush::Mask(picture, corner) => {
                let alpha = picture.reader()?;
                stroke(
                    self.worlds.get_mut(world)?,
                    graze2d::Brush::mask(corner, picture.size, &alpha),
                )?
            }
            Brush::Shape(posed, motion) => {
                let (shape, pose) = match posed {
                    Posed::Shape { shape, pose, .. } => {
                        (self.shapes.get(shape)?.clone(), pose.into())
                    }
                    Posed::Body { world, body } => enabled_parts(self.worlds.get(world)?, body)?,
                };
                let posed = shape.at(pose)?;
                let brush =
                    motion.map_or(posed.into(), |motion| graze2d::Brush::swept(posed, motion));
                stroke(self.worlds.get_mut(world)?, brush)?
            }
        };
        Ok((edit.area, edit.redraw.map(|rect| [rect.corner, rect.size])))
    }

    pub fn is_solid(&self, world: Handle, body: Id, pixel: [u32; 2]) -> Result<bool> {
        Ok(self.worlds.get(world)?.terrain(body.into())?.is_solid(pixel))
    }

    pub fn read_alpha(
        &self,
        world: Handle,
        body: Id,
        corner: [u32; 2],
        size: [u32; 2],
    ) -> Result<Vec<u8>> {
        let terrain = self.worlds.get(world)?.terrain(body.into())?;
        // The library refuses a rectangle that is too large, and no room is made for one.
        let [width, height] = [0, 1].map(|axis| size[axis].min(terrain.size()[axis]) as usize);
        let mut alpha = vec![0; width * height];
        terrain.read_alpha(PixelRect { corner, size }, &mut alpha)?;
        Ok(alpha)
    }
}

type Stroke<'a> = dyn FnMut(&mut World<u64>, graze2d::Brush<'_>) -> std::result::Result<TerrainEdit, graze2d::Error>
    + 'a;

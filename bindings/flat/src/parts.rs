//! A part in one form for every kind of geometry, which goes both in and out.

use graze2d::Geometry;

use crate::records::Point;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Part<'a> {
    /// 0 to 4: a circle, a capsule, a rectangle, a polygon or a polyline.
    pub kind: u32,
    /// The centre, the two ends, the two corners, the outline or the points. Then any holes.
    pub rings: Vec<Vec<Point>>,
    pub radius: f32,
    pub name: Option<&'a str>,
    pub layers: u32,
    pub mask: u32,
    pub sensor: bool,
    pub one_way: Option<Point>,
    pub conveyor: Point,
}

impl Part<'_> {
    pub(crate) fn to_library(&self) -> Result<graze2d::Part> {
        let mut rings = self.rings.iter();
        let part = match (self.kind, rings.next().map_or(&[][..], Vec::as_slice)) {
            (0, &[center]) => graze2d::Part::circle(center, self.radius),
            (1, &[a, b]) => graze2d::Part::capsule(a, b, self.radius),
            (2, &[min, max]) => graze2d::Part::rect(min, max),
            (3, outline) => graze2d::Part::polygon(outline.iter().copied()),
            (4, points) => graze2d::Part::polyline(points.iter().copied()),
            _ => return Err(Error::new("a part's kind does not go with its points")),
        };
        let part = rings.fold(part, |part, hole| part.with_hole(hole.iter().copied()));
        let part = self.name.into_iter().fold(part, graze2d::Part::named);
        let part = self.one_way.into_iter().fold(part, graze2d::Part::one_way);
        let part = part.rounded(self.radius).with_layers(self.layers).with_mask(self.mask);
        Ok(part.sensor(self.sensor).conveyor(self.conveyor))
    }
}

pub(crate) fn parts_of(shape: &graze2d::Shape) -> Result<Vec<Part<'_>>> {
    shape.parts().iter().map(from_library).collect()
}

fn from_library(part: &graze2d::Part) -> Result<Part<'_>> {
    let (kind, rings) = match part.geometry().clone() {
        Geometry::Circle { center, .. } => (0, vec![vec![center]]),
        Geometry::Capsule { a, b, .. } => (1, vec![vec![a, b]]),
        Geometry::Rect { min, max, .. } => (2, vec![vec![min, max]]),
        Geometry::Polygon { outline, holes, .. } => (3, [vec![outline], holes].concat()),
        Geometry::Polyline { points, .. } => (4, vec![points]),
        _ => return Err(Error::new("the binding lacks this kind of part")),
    };
    Ok(Part {
        kind,
        rings,
        radius: part.radius(),
        name: part.name(),
        layers: part.layers(),
        mask: part.mask(),
        sensor: part.is_sensor(),
        one_way: part.one_way_direction().map(Into::into),
        conveyor: part.conveyor_move().into(),
    })
}

#[derive(Clone, Copy)]
pub enum PartKey<'a> {
    Index(u32),
    Name(&'a str),
}

impl From<PartKey<'_>> for graze2d::PartKey {
    fn from(key: PartKey<'_>) -> Self {
        match key {
            PartKey::Index(index) => (index as usize).into(),
            PartKey::Name(name) => name.into(),
        }
    }
}

//! A ship's picture with its collider, and how well the two match.

use anyhow::Result;
use graze2d::{Geometry, Part, Shape};
use graze2d_io::{Colliders, Frame, Properties};

use super::picture::Picture;
use super::places::named;
use crate::art::Sheet;

#[derive(Clone)]
pub struct Design {
    pub name: String,
    pub picture: Picture,
    pub shape: Shape,
    /// Intersection over union between the collider and the solid pixels.
    pub score: f64,
    /// The farthest that the collider strays from the solid pixels or they from it, in pixels.
    pub distance: f64,
    /// The settings of the fit, as a collider file records them.
    record: Properties,
    /// The three circles placed by eye, which only the duel's two ships have.
    placed: Vec<Part>,
}

impl Design {
    /// A design with no collider until [`Design::refit`] is called.
    pub fn new(name: &str, sheet: Sheet) -> Result<Design> {
        Ok(Design {
            name: name.to_owned(),
            picture: Picture::new(sheet)?,
            shape: Shape::default(),
            score: 0.0,
            distance: 0.0,
            record: Properties::new(),
            placed: Vec::new(),
        })
    }

    /// A ship of a main circle and a mirrored pair, the right one at `[x, y]`.
    pub fn ship(
        name: &str,
        sheet: &Sheet,
        pair: &str,
        [x, y]: [f32; 2],
        radius: f32,
    ) -> Result<Design> {
        let placed = vec![
            Part::circle([0.0, 0.0], 8.0).named("hull"),
            Part::circle([-x, y], radius).named(format!("left {pair}")),
            Part::circle([x, y], radius).named(format!("right {pair}")),
        ];
        Ok(Design { placed, ..Design::new(name, sheet.clone())? })
    }

    /// The picture as it is drawn.
    pub fn sheet(&self) -> &Sheet {
        &self.picture.sheet
    }

    /// Fits a collider in `mode`, or with `None` takes the placed circles.
    pub fn refit(&mut self, mode: Option<graze2d_fit::Mode>) -> Result<()> {
        let parts = match mode {
            Some(mode) => {
                let frame = self.picture.fit(&self.name, mode)?;
                self.record = frame.extras().clone();
                named(frame.shape())
            }
            None => self.placed.clone(),
        };
        let (mask, pivot) = (&self.picture.mask, self.sheet().pivot());
        self.score = graze2d_fit::score(mask, &parts, pivot);
        // A perfect match strays nowhere, and measuring that takes minutes on a noisy picture.
        self.distance =
            if self.score < 1.0 { graze2d_fit::worst_distance(mask, &parts, pivot) } else { 0.0 };
        self.shape = Shape::new(parts)?;
        Ok(())
    }

    /// How much of a budget the collider uses: its circles, or the vertices of all its rings.
    pub fn cost(&self) -> u32 {
        let cost = |part: &Part| match part.geometry() {
            Geometry::Polygon { outline, holes } => {
                outline.len() + holes.iter().map(Vec::len).sum::<usize>()
            }
            _ => 1,
        };
        self.shape.parts().iter().map(cost).sum::<usize>() as u32
    }

    /// The text of a collider file that holds this design.
    pub fn collider_file(&self) -> Result<String> {
        let sheet = self.sheet();
        let mut frame = Frame::new(&self.name, sheet.size, sheet.pivot(), self.shape.clone());
        frame.extras_mut().clone_from(&self.record);
        let mut file = Colliders::new();
        file.push_frame(frame)?;
        Ok(file.to_json())
    }
}

//! The ships' pictures, and the colliders that stand for them.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use graze2d::{Geometry, Part, Shape};
use graze2d_fit::{Background, Mask, Mode as Fit, Settings};
use graze2d_io::{Colliders, Frame, Properties};

use super::numbers::next_step;
use super::{Actor, Mode};
use crate::art::{self, Sheet};

const CIRCLE_STEPS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 48];
const VERTEX_STEPS: [u32; 15] = [3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128];

/// The kinds of collider, in the order that one key cycles through them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Circle,
    Placed,
    Circles,
    /// What `graze fit` gives with no flags.
    Default,
    Polygon,
    Exact,
}

/// A picture and its present collider.
#[derive(Clone)]
pub struct Design {
    pub name: String,
    pub sheet: Cow<'static, Sheet>,
    /// Which pixels are solid, and the settings that say so.
    pub mask: Mask,
    settings: Settings,
    pub shape: Shape,
    /// Intersection over union between the collider and the solid pixels.
    pub score: f64,
    /// The farthest that the collider strays from the solid pixels or they from it, in pixels.
    pub distance: f64,
    /// The settings of the fit as a collider file records them, by which `graze show` finds the
    /// same solid pixels.
    record: Properties,
    /// The three circles placed by eye, which only the duel's two ships have.
    placed: Vec<Part>,
}

impl Design {
    fn new(name: &str, sheet: Cow<'static, Sheet>, placed: Vec<Part>) -> Result<Design> {
        let ([width, height], rgba) = (sheet.size, sheet.frame(0).as_flattened());
        let plain = Settings::default();
        let plain_mask = Mask::from_rgba(width, height, rgba, &plain)?;
        ensure!(plain_mask.solid_count() > 0, "the picture is blank: every pixel is clear");
        // The Lab has no `--background`, so it tries the border's colour where nothing is clear.
        let keyed = plain.with_background(Background::Auto);
        let keyed_mask = Mask::from_rgba(width, height, rgba, &keyed)?;
        let has_background = (1..plain_mask.solid_count()).contains(&keyed_mask.solid_count());
        let (settings, mask) =
            if has_background { (keyed, keyed_mask) } else { (plain, plain_mask) };
        Ok(Design {
            name: name.to_owned(),
            sheet,
            mask,
            settings,
            shape: Shape::default(),
            score: 0.0,
            distance: 0.0,
            record: Properties::new(),
            placed,
        })
    }

    /// A ship of a main circle and a mirrored pair, the right one at `[x, y]`.
    fn ship(
        name: &str,
        sheet: &'static Sheet,
        pair: &str,
        [x, y]: [f32; 2],
        radius: f32,
    ) -> Result<Design> {
        let placed = vec![
            Part::circle([0.0, 0.0], 8.0).named("hull"),
            Part::circle([-x, y], radius).named(format!("left {pair}")),
            Part::circle([x, y], radius).named(format!("right {pair}")),
        ];
        Design::new(name, Cow::Borrowed(sheet), placed)
    }

    /// Fits a collider in `mode`, or with `None` takes the placed circles.
    fn refit(&mut self, mode: Option<Fit>) -> Result<()> {
        let parts = match mode {
            Some(mode) => {
                let (size, rgba) = (self.sheet.size, self.sheet.frame(0).as_flattened());
                let frame = Frame::fit(&self.name, size, rgba, &self.settings.with_mode(mode))?;
                self.record = frame.extras().clone();
                named(frame.shape())
            }
            None => self.placed.clone(),
        };
        self.score = graze2d_fit::score(&self.mask, &parts, self.sheet.pivot());
        self.distance = graze2d_fit::distance(&self.mask, &parts, self.sheet.pivot());
        self.shape = Shape::new(parts)?;
        Ok(())
    }

    /// The text of a collider file that holds this design.
    pub fn collider_file(&self) -> Result<String> {
        let mut frame =
            Frame::new(&self.name, self.sheet.size, self.sheet.pivot(), self.shape.clone());
        frame.extras_mut().clone_from(&self.record);
        let mut file = Colliders::new();
        file.push_frame(frame)?;
        Ok(file.to_json())
    }
}

/// Names fitted parts by where they lie on a ship that faces up, so that a hit can say where it was.
fn named(shape: &Shape) -> Vec<Part> {
    let mut places = Vec::new();
    let name = |part: &Part| {
        let [x, y] = match part.geometry() {
            Geometry::Circle { center } => *center,
            Geometry::Polygon { outline, .. } => [0, 1].map(|axis| {
                outline.iter().map(|point| point[axis]).sum::<f32>() / outline.len() as f32
            }),
            _ => [0.0; 2],
        };
        let place = match () {
            () if shape.parts().len() == 1 || x.abs().max(y.abs()) < 0.3 * shape.reach() => "hull",
            () if x < -0.5 * y.abs() => "left wing",
            () if x > 0.5 * y.abs() => "right wing",
            () if y < 0.0 => "nose",
            () => "tail",
        };
        let namesakes = places.iter().filter(|&&other| other == place).count();
        places.push(place);
        part.clone().named(&if namesakes == 0 {
            place.to_owned()
        } else {
            format!("{place} {}", namesakes + 1)
        })
    };
    shape.parts().iter().map(name).collect()
}

#[derive(Clone)]
pub struct Hangar {
    /// The player's and the enemy's; in the Lab, the one picture.
    pub designs: Vec<Design>,
    pub kind: Kind,
    circles: u32,
    vertices: u32,
}

impl Hangar {
    pub fn new(mode: Mode) -> Result<Hangar> {
        let mut hangar = if mode == Mode::Lab {
            let designs = vec![Design::new("moth", Cow::Borrowed(&art::MOTH), Vec::new())?];
            Hangar { designs, kind: Kind::Default, circles: 16, vertices: 32 }
        } else {
            let designs = vec![
                Design::ship("player", &art::PLAYER, "engine", [6.0, 6.0], 3.0)?,
                Design::ship("enemy", &art::ENEMY, "gun", [6.0, -6.0], 2.0)?,
            ];
            Hangar { designs, kind: Kind::Placed, circles: 8, vertices: 16 }
        };
        hangar.refit()?;
        Ok(hangar)
    }

    pub fn design(&self, actor: Actor) -> &Design {
        &self.designs[if actor == Actor::Player { 0 } else { self.designs.len() - 1 }]
    }

    /// The kinds on offer, each with its caption.
    pub fn kinds(&self) -> impl Iterator<Item = (Kind, String)> {
        let plural = if self.circles == 1 { "" } else { "s" };
        let kinds = [
            (Kind::Circle, "single circle".to_owned()),
            (Kind::Placed, "3 placed circles".to_owned()),
            (Kind::Circles, format!("{} fitted circle{plural}", self.circles)),
            (Kind::Default, "default fit".to_owned()),
            (Kind::Polygon, format!("polygon of {} vertices", self.vertices)),
            (Kind::Exact, "exact pixels".to_owned()),
        ];
        let absent = if self.is_lab() { Kind::Placed } else { Kind::Default };
        kinds.into_iter().filter(move |(kind, _)| *kind != absent)
    }

    fn is_lab(&self) -> bool {
        self.designs.len() == 1
    }

    /// The present kind, and how well it matches each picture.
    pub fn caption(&self) -> String {
        let kind = self.kinds().find(|(kind, _)| *kind == self.kind).map(|(_, caption)| caption);
        let scores =
            self.designs.iter().map(|design| format!("{} {:.3}", design.name, design.score));
        let distance = self.is_lab().then(|| format!("worst {:.1} px", self.designs[0].distance));
        let figures = Vec::from_iter(scores.chain(distance));
        format!("{}, match: {}", kind.unwrap_or_default(), figures.join(", "))
    }

    pub fn next_kind(&mut self) -> Result<()> {
        let next = self.kinds().map(|(kind, _)| kind).skip_while(|&kind| kind != self.kind).nth(1);
        self.kind = next.unwrap_or(Kind::Circle);
        self.refit()
    }

    /// Raises or lowers the number of circles or vertices, turning to the nearest kind that has one.
    pub fn change_budget(&mut self, up: bool) -> Result<()> {
        match self.kind {
            Kind::Circle => {
                (self.kind, self.circles) = (Kind::Circles, next_step(&CIRCLE_STEPS, 1, up))
            }
            Kind::Circles | Kind::Default => {
                (self.kind, self.circles) =
                    (Kind::Circles, next_step(&CIRCLE_STEPS, self.circles, up))
            }
            Kind::Polygon => self.vertices = next_step(&VERTEX_STEPS, self.vertices, up),
            Kind::Placed | Kind::Exact => self.kind = Kind::Polygon,
        }
        self.refit()
    }

    /// Replaces the Lab's picture.
    pub fn load(&mut self, name: &str, png: &[u8]) -> Result<()> {
        self.designs = vec![Design::new(name, Cow::Owned(Sheet::decode(png)?), Vec::new())?];
        self.refit()
    }

    fn refit(&mut self) -> Result<()> {
        let mode = match self.kind {
            Kind::Circle => Some(Fit::Circles(1)),
            Kind::Placed => None,
            Kind::Circles => Some(Fit::Circles(self.circles)),
            Kind::Default => Some(Fit::default()),
            Kind::Polygon => Some(Fit::Vertices(self.vertices)),
            Kind::Exact => Some(Fit::Exact),
        };
        self.designs.iter_mut().try_for_each(|design| design.refit(mode))
    }
}

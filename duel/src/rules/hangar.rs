//! The ships' designs, and the choice of the kind of collider that they have.

use anyhow::Result;
use graze2d_fit::Mode as Fit;

use super::numbers::next_step;
use super::picture::Picture;
use super::{Actor, Design, Mode};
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

#[derive(Clone)]
pub struct Hangar {
    /// The player's and the enemy's; in the Lab, the one picture.
    pub designs: Vec<Design>,
    pub kind: Kind,
    /// Why the last change passed over a kind, if it did.
    pub refusal: Option<String>,
    circles: u32,
    vertices: u32,
}

impl Hangar {
    pub fn new(mode: Mode) -> Result<Hangar> {
        let mut hangar = if mode == Mode::Lab {
            let designs = vec![Design::new("moth", art::MOTH.clone())?];
            Hangar { designs, kind: Kind::Default, refusal: None, circles: 16, vertices: 32 }
        } else {
            let designs = vec![
                Design::ship("player", &art::PLAYER, "engine", [6.0, 6.0], 3.0)?,
                Design::ship("enemy", &art::ENEMY, "gun", [6.0, -6.0], 2.0)?,
            ];
            Hangar { designs, kind: Kind::Placed, refusal: None, circles: 8, vertices: 16 }
        };
        hangar.refit()?;
        Ok(hangar)
    }

    pub fn design(&self, actor: Actor) -> &Design {
        &self.designs[if actor == Actor::Player { 0 } else { self.designs.len() - 1 }]
    }

    /// The kinds on offer.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        let absent = if self.is_lab() { Kind::Placed } else { Kind::Default };
        [Kind::Circle, Kind::Placed, Kind::Circles, Kind::Default, Kind::Polygon, Kind::Exact]
            .into_iter()
            .filter(move |&kind| kind != absent)
    }

    fn is_lab(&self) -> bool {
        self.designs.len() == 1
    }

    /// What a kind is called. A fit may need less than its budget, so the present one is counted.
    pub fn name(&self, kind: Kind) -> String {
        let mut costs = Vec::from_iter(self.designs.iter().map(Design::cost));
        costs.dedup();
        let counted = |budget: u32| match () {
            () if kind != self.kind => (format!("up to {budget}"), String::new()),
            () if costs == [budget] => (budget.to_string(), String::new()),
            () => {
                let counts = Vec::from_iter(costs.iter().map(u32::to_string));
                (counts.join(" and "), format!(" (up to {budget})"))
            }
        };
        match kind {
            Kind::Circle => "single circle".to_owned(),
            Kind::Placed => "3 placed circles".to_owned(),
            Kind::Circles => {
                let (count, limit) = counted(self.circles);
                let plural = if count == "1" || self.circles == 1 { "" } else { "s" };
                format!("{count} fitted circle{plural}{limit}")
            }
            Kind::Default => "default fit".to_owned(),
            Kind::Polygon => {
                let (count, limit) = counted(self.vertices);
                format!("polygon of {count} vertices{limit}")
            }
            Kind::Exact => "exact pixels".to_owned(),
        }
    }

    /// The present kind, and how well it matches each picture.
    pub fn caption(&self) -> String {
        let scores =
            self.designs.iter().map(|design| format!("{} {:.3}", design.name, design.score));
        let distance = self.is_lab().then(|| format!("worst {:.1} px", self.designs[0].distance));
        let figures = Vec::from_iter(scores.chain(distance));
        format!("{}, match: {}", self.name(self.kind), figures.join(", "))
    }

    pub fn next_kind(&mut self) -> Result<()> {
        self.kind = self.following_kind();
        self.refit()
    }

    fn following_kind(&self) -> Kind {
        self.kinds().skip_while(|&kind| kind != self.kind).nth(1).unwrap_or(Kind::Circle)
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
        self.designs = vec![Design::new(name, Sheet::decode(png)?)?];
        self.refit()
    }

    /// Changes which pixels of the Lab's picture are solid.
    pub fn change_mask(&mut self, change: fn(&Picture) -> Result<Picture>) -> Result<()> {
        self.designs[0].picture = change(&self.designs[0].picture)?;
        self.refit()
    }

    /// Fits the present kind or, if a picture is too detailed for it, the next that can be had.
    fn refit(&mut self) -> Result<()> {
        self.refusal = None;
        loop {
            let mode = match self.kind {
                Kind::Circle => Some(Fit::Circles(1)),
                Kind::Placed => None,
                Kind::Circles => Some(Fit::Circles(self.circles)),
                Kind::Default => Some(Fit::default()),
                Kind::Polygon => Some(Fit::Vertices(self.vertices)),
                Kind::Exact => Some(Fit::Exact),
            };
            match self.designs.iter_mut().try_for_each(|design| design.refit(mode)) {
                Err(cause) if self.kind != Kind::Circle => {
                    let refused = self.kind;
                    self.kind = self.following_kind();
                    self.refusal = Some(format!("skipped {}: {cause:#}", self.name(refused)));
                }
                done => return done,
            }
        }
    }
}

//! Ships that were fitted to pictures, and the scenes of them.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, Vec2};

use crate::agreement::{self, GRAZE, Pair, Strike};
use crate::bullets::{BULLET_RADIUS, Storm};
use crate::movers::Movers;
use crate::{Scene, geometry};

/// How far a contender that reads pixels may err, in pixels: a little over a diagonal.
const PIXEL_ERROR: f64 = 1.5;

/// An outline, and then its holes.
pub type Polygon = Vec<Vec<Vec2>>;

/// One kind of ship, about its centre of rotation. It has circles or polygons, not both.
#[derive(Default)]
pub struct Ship {
    /// The centre and the radius of each circle.
    pub circles: Vec<(Vec2, f32)>,
    /// The islands.
    pub polygons: Vec<Polygon>,
    /// The picture, if the polygons are its exact outline.
    pub pixels: Option<Pixels>,
    /// The distance from the centre to the farthest point.
    pub reach: f32,
}

/// Which pixels of a picture are solid, and where they lie in their ship.
#[derive(Clone)]
pub struct Pixels {
    /// The columns and the rows.
    pub size: [usize; 2],
    /// By rows.
    pub solid: Vec<bool>,
    /// The outer corner of the first pixel.
    pub corner: Vec2,
    /// The side of a pixel.
    pub side: f32,
}

/// The kinds of ship in a scene, which its ships take in turn.
#[derive(Clone)]
pub struct Kinds(pub Arc<[Ship]>);

impl Kinds {
    /// The index of a ship's kind.
    #[inline]
    pub fn of(&self, ship: usize) -> usize {
        ship % self.0.len()
    }

    pub(crate) fn posed(&self, movers: &Movers, ship: usize) -> Figure {
        let Ship { circles, polygons, .. } = &self.0[self.of(ship)];
        let place = |point: &Vec2| movers.to_world(ship, *point);
        let rings = polygons.iter().flatten();
        Figure {
            circles: circles.iter().map(|(at, radius)| (place(at), f64::from(*radius))).collect(),
            rings: rings.map(|ring| ring.iter().map(place).collect()).collect(),
        }
    }

    fn pixel_error(&self, ship: usize) -> f64 {
        let pixels = self.0[self.of(ship)].pixels.as_ref();
        pixels.map_or(0.0, |pixels| PIXEL_ERROR * f64::from(pixels.side))
    }
}

/// A ship in the world.
pub(crate) struct Figure {
    circles: Vec<(DVec2, f64)>,
    pub rings: Vec<Vec<DVec2>>,
}

impl Figure {
    fn gap(&self, other: &Self) -> f64 {
        let circles = self.circles.iter().flat_map(|&(a, radius_a)| {
            other.circles.iter().map(move |&(b, radius_b)| a.distance(b) - radius_a - radius_b)
        });
        geometry::least(circles).min(geometry::between_areas(&self.rings, &other.rings))
    }
}

/// Turning ships, of which every overlapping pair is wanted.
#[derive(Clone)]
pub struct Dogfight {
    /// Their colliders.
    pub kinds: Kinds,
    /// Their poses.
    pub movers: Movers,
}

impl Dogfight {
    /// This many ships, as dense as 2,000 in 2800².
    pub fn new(count: usize, kinds: Kinds) -> Self {
        let rng = &mut Rng::with_seed(60);
        let side = Vec2::splat(2800.0 * (count as f32 / 2000.0).sqrt());
        Self { kinds, movers: Movers::scattered(rng, count, Vec2::ZERO, side).turning(rng) }
    }

    fn gap(&self, a: usize, b: usize) -> f64 {
        self.kinds.posed(&self.movers, a).gap(&self.kinds.posed(&self.movers, b))
    }
}

impl Scene for Dogfight {
    type Hit = Pair;

    fn advance(&mut self) {
        self.movers.advance();
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        agreement::unordered_pairs([first, second], |a, b| self.gap(a, b))
    }

    fn compare_to_a_pixel(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        agreement::unordered_pairs([first, second], |a, b| {
            shrunk(self.gap(a, b), self.kinds.pixel_error(a).max(self.kinds.pixel_error(b)))
        })
    }
}

/// A [`Storm`] whose ships are polygons.
#[derive(Clone)]
pub struct SpriteStorm {
    /// The bullets, and the ships' poses.
    pub storm: Storm,
    /// The ships' colliders.
    pub kinds: Kinds,
}

impl SpriteStorm {
    fn gap(&self, strike: Strike, times: [f64; 2]) -> f64 {
        let ship = self.kinds.posed(&self.storm.ships, strike.target as usize);
        geometry::path_to_area(self.storm.path(strike, times), &ship.rings)
            - f64::from(BULLET_RADIUS)
    }
}

impl Scene for SpriteStorm {
    type Hit = Strike;

    fn advance(&mut self) {
        self.storm.advance();
    }

    fn compare(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        agreement::strikes([first, second], GRAZE, |strike, times| Some(self.gap(strike, times)))
    }

    fn compare_to_a_pixel(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        agreement::strikes([first, second], GRAZE, |strike, times| {
            Some(shrunk(self.gap(strike, times), self.kinds.pixel_error(strike.target as usize)))
        })
    }
}

impl AsRef<Storm> for SpriteStorm {
    #[inline]
    fn as_ref(&self) -> &Storm {
        &self.storm
    }
}

/// A gap or a depth, less what `error` excuses.
fn shrunk(gap: f64, error: f64) -> f64 {
    (gap.abs() - error).max(0.0).copysign(gap)
}

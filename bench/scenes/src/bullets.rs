//! Bullets against ships.

use fastrand::Rng;
use glam::{DVec2, Vec2};

use crate::agreement::{self, GRAZE, Strike};
use crate::movers::{Movers, direction};
use crate::{Scene, geometry};

/// The radius of a bullet.
pub const BULLET_RADIUS: f32 = 2.0;

/// A ship's circles, as centre and radius: a hull and two engines.
pub const SHIP: [(Vec2, f32); 3] =
    [(Vec2::ZERO, 8.0), (Vec2::new(-6.0, 6.0), 3.0), (Vec2::new(6.0, 6.0), 3.0)];

/// Each bullet's first hit is wanted. Of ships that it meets at the same time, any will do.
#[derive(Clone)]
pub struct Storm {
    /// The bullets.
    pub bullets: Movers,
    /// The ships, which turn between steps.
    pub ships: Movers,
    /// Whether bullets and ships are swept along their moves, or tested where they are.
    pub swept: bool,
}

impl Storm {
    /// Bullets at their positions, among 200 ships on a screen of 1920×1080.
    pub fn new(bullets: usize) -> Self {
        Self::sized(bullets, 200, Vec2::new(1920.0, 1080.0))
    }

    /// The same with bullets that move 8 units a frame, swept.
    pub fn swept(bullets: usize) -> Self {
        let rng = &mut Rng::with_seed(11);
        let mut storm = Self { swept: true, ..Self::new(bullets) };
        storm.bullets.step.fill_with(|| (direction(rng) * 8.0).into());
        storm
    }

    /// Ten bullets and two ships on a screen of 320×200.
    pub fn tiny() -> Self {
        Self::sized(10, 2, Vec2::new(320.0, 200.0))
    }

    fn sized(bullets: usize, ships: usize, screen: Vec2) -> Self {
        let rng = &mut Rng::with_seed(10);
        let ships = Movers::scattered(rng, ships, Vec2::ZERO, screen).turning(rng);
        Self { bullets: Movers::scattered(rng, bullets, Vec2::ZERO, screen), ships, swept: false }
    }

    /// The bullet's path between two times, as its target sees it.
    pub(crate) fn path(&self, strike: Strike, times: [f64; 2]) -> [DVec2; 2] {
        let (bullet, ship) = (strike.mover as usize, strike.target as usize);
        let step = self.bullets.velocity(bullet) - self.ships.velocity(ship);
        let step = if self.swept { step.as_dvec2() } else { DVec2::ZERO };
        geometry::span(self.bullets.position(bullet).as_dvec2(), step, times)
    }

    fn gap(&self, strike: Strike, times: [f64; 2]) -> f64 {
        let (path, ship) = (self.path(strike, times), strike.target as usize);
        geometry::least(SHIP.map(|(center, radius)| {
            geometry::to_segment(self.ships.to_world(ship, center), path)
                - f64::from(radius + BULLET_RADIUS)
        }))
    }
}

impl Scene for Storm {
    type Hit = Strike;

    fn advance(&mut self) {
        self.bullets.advance();
        self.ships.advance();
    }

    fn compare(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        agreement::strikes([first, second], GRAZE, |strike, times| Some(self.gap(strike, times)))
    }

    fn batch(&self) -> usize {
        if self.bullets.count() < 100 { 200 } else { 1 }
    }
}

impl AsRef<Self> for Storm {
    #[inline]
    fn as_ref(&self) -> &Self {
        self
    }
}

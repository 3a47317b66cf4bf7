//! Characters that slide among tiles and each other.
//!
//! Controllers rest at different distances from a wall, so their games would soon drift apart.
//! The scene therefore walks the characters itself, and contenders start each frame from there.

use std::collections::HashSet;

use fastrand::Rng;
use glam::{DVec2, IVec2, Vec2};

use crate::agreement::{self, Strike};
use crate::movers::{Movers, velocity};
use crate::{Scene, geometry};

/// The side of a tile.
pub const TILE: f32 = 16.0;

/// The radius of a character.
pub const CHARACTER_RADIUS: f32 = 6.0;

/// The most that a controller may leave between a character and what stopped it.
pub const REST_GAP: f32 = 0.06;

/// The target of a strike on any tile. Other targets are characters.
pub const TILES: u32 = u32::MAX;

/// Each character in turn slides by its step and is then moved. Its first contact is its hit.
#[derive(Clone)]
pub struct Crowd {
    /// Cells along each side of the map.
    pub side: u32,
    /// The solid cells.
    pub tiles: Vec<[u32; 2]>,
    /// Where the characters start this frame, and the moves that they want.
    pub characters: Movers,
    solid: HashSet<IVec2>,
    rng: Rng,
}

impl Crowd {
    /// This many characters in the middle of a map with 25 tiles each, a fifth of its cells.
    pub fn new(count: usize) -> Self {
        let mut rng = Rng::with_seed(40);
        let side = (512.0 * (count as f32 / 2000.0).sqrt()) as u32;
        let cells = (0..side * side).map(|cell| [cell % side, cell / side]);
        let tiles = rng.choose_multiple(cells, 25 * count);
        let solid = tiles.iter().map(|&[x, y]| IVec2::new(x as i32, y as i32)).collect();
        let width = Vec2::splat(side as f32 * TILE);
        let characters = Movers::scattered(&mut rng, 0, width * 0.375, width * 0.625);
        let mut crowd = Self { side, tiles, characters, solid, rng };
        while crowd.characters.count() < count {
            let at = crowd.characters.anywhere(&mut crowd.rng);
            if crowd.has_room(usize::MAX, at) {
                crowd.characters.push(at, velocity(&mut crowd.rng));
            }
        }
        crowd
    }

    fn has_room(&self, character: usize, at: Vec2) -> bool {
        let clearance = 2.0 * REST_GAP;
        let too_near = |(other, &there): (usize, &[f32; 2])| {
            let apart = 2.0 * CHARACTER_RADIUS + clearance;
            at.distance_squared(there.into()) < apart * apart && other != character
        };
        let distance = |center, half| geometry::to_box(at.as_dvec2(), center, half);
        self.gap_to_tiles(at.as_dvec2(), distance) > clearance.into()
            && !self.characters.at.iter().enumerate().any(too_near)
    }

    /// The least of `distance(center, half)` over the tiles around a point, less a radius.
    fn gap_to_tiles(&self, near: DVec2, distance: impl Fn(DVec2, DVec2) -> f64) -> f64 {
        let tile = f64::from(TILE);
        let middle = (near / tile).floor().as_ivec2();
        let cells = (0..9).map(|i| middle + IVec2::new(i % 3 - 1, i / 3 - 1));
        let centers = cells.filter(|c| self.solid.contains(c)).map(|c| (c.as_dvec2() + 0.5) * tile);
        geometry::least(centers.map(|center| distance(center, DVec2::splat(tile / 2.0))))
            - f64::from(CHARACTER_RADIUS)
    }
}

impl Scene for Crowd {
    type Hit = Strike;

    /// A blocked character edges along one axis if it can, and now and then turns away.
    fn advance(&mut self) {
        for character in 0..self.characters.count() {
            let (at, step) =
                (self.characters.position(character), self.characters.velocity(character));
            let tries = [step, step * Vec2::X, step * Vec2::Y];
            let taken = tries.into_iter().find(|&step| self.has_room(character, at + step));
            self.characters.at[character] = (at + taken.unwrap_or_default()).into();
            if taken != Some(step) && self.rng.u8(..16) == 0 {
                self.characters.step[character] = velocity(&mut self.rng).into();
            }
        }
    }

    fn compare(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        let deflected: HashSet<u32> = first.iter().chain(second).map(|hit| hit.mover).collect();
        let motion = |character: u32| {
            let (movers, index) = (&self.characters, character as usize);
            (movers.position(index).as_dvec2(), movers.velocity(index).as_dvec2())
        };
        agreement::strikes([first, second], f64::from(1.5 * REST_GAP), |strike, times| {
            let (from, step) = motion(strike.mover);
            let path = geometry::span(from, step, times);
            if strike.target == TILES {
                let distance = |center, half| geometry::path_to_box(path, center, half);
                return Some(self.gap_to_tiles(from, distance));
            }
            let (other, other_step) = motion(strike.target);
            let has_moved = strike.target < strike.mover;
            // Where a deflected character ends is each controller's own choice.
            if has_moved && deflected.contains(&strike.target) {
                return None;
            }
            let other = if has_moved { other + other_step } else { other };
            Some(geometry::to_segment(other, path) - f64::from(2.0 * CHARACTER_RADIUS))
        })
    }
}

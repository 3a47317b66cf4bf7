//! Studies of bullets: what they are cast against, and where they are read from.

use std::f32::consts::TAU;
use std::hint::black_box;

use graze2d::{Bullet, Part, Shape};
use scenes::bullets::{BULLET_RADIUS, SHIP, Storm};
use scenes::{Contender, Scene, Vec2};

use super::trial::{Trial, against_first, contending};
use crate::clock::thread_ms;
use crate::ours::bullets::Fleet;
use crate::race::Settings;
use crate::report::Table;

fn storm(settings: Settings) -> Storm {
    Storm::swept(settings.size(100_000))
}

pub fn ships(settings: Settings) -> Table {
    let fitted = fitted_ship();
    let turning = |fleet| Fleet { turning: true, ..fleet };
    let case = |build: &dyn Fn(&Storm) -> Fleet| contending(storm(settings), build);
    let cases = [
        ("bullets-swept", case(&Fleet::new)),
        ("ships turning within the step", case(&|s| turning(Fleet::new(s)))),
        ("fitted concave ships of 15 vertices", case(&|s| Fleet::of(s, &fitted))),
        ("the same, turning within the step", case(&|s| turning(Fleet::of(s, &fitted)))),
    ];
    against_first(settings, cases)
}

/// The duel's player ship, as `graze fit --vertices 16` fitted it: a nose and two equal sides.
fn fitted_ship() -> Shape {
    let right = [
        [3.25, -6.0],
        [7.75, -2.0],
        [10.25, 4.75],
        [8.5, 9.0],
        [5.0, 9.0],
        [5.0, 5.75],
        [1.5, 9.0],
    ];
    let left = right.map(|[x, y]| [-x, y]).into_iter().rev();
    Shape::new([Part::polygon([[0.0, -11.75]].into_iter().chain(right).chain(left))]).unwrap()
}

/// Every ship reaches 10 units, so that about as many bullets come near each.
pub fn circles(settings: Settings) -> Table {
    let case = |name, count: u8| {
        let (spread, radius) = if count == 1 { (0.0, 10.0) } else { (5.0, 5.0) };
        let center = |i| Vec2::from_angle(TAU * f32::from(i) / f32::from(count)) * spread;
        let shape = Shape::new((0..count).map(|i| Part::circle(center(i), radius))).unwrap();
        (name, contending(storm(settings), |storm| Fleet::of(storm, &shape)))
    };
    let cases =
        [case("1 circle", 1), case("3 circles", 3), case("8 circles", 8), case("16 circles", 16)];
    against_first(settings, cases)
}

/// A shot as a game might keep it: 64 bytes, of which collision needs a quarter.
#[derive(Default)]
struct Shot {
    at: [f32; 2],
    step: [f32; 2],
    is_spent: bool,
    _looks_and_damage: [f32; 11],
}

trait Sprite {
    fn bullet(&self) -> Option<Bullet>;
    fn follow(&mut self, at: [f32; 2], step: [f32; 2]);
}

impl Sprite for Shot {
    fn bullet(&self) -> Option<Bullet> {
        (!self.is_spent).then(|| Bullet::new(self.at, self.step, BULLET_RADIUS))
    }

    fn follow(&mut self, at: [f32; 2], step: [f32; 2]) {
        (self.at, self.step) = (at, step);
    }
}

impl Sprite for Box<dyn Sprite> {
    fn bullet(&self) -> Option<Bullet> {
        (**self).bullet()
    }

    fn follow(&mut self, at: [f32; 2], step: [f32; 2]) {
        (**self).follow(at, step);
    }
}

pub fn storage(settings: Settings) -> Table {
    fn pooled<'a>(mut storm: Storm, mut pool: Vec<impl Sprite + 'a>) -> Trial<'a> {
        let mut fleet = Fleet::new(&storm);
        Box::new(move || {
            storm.advance();
            for (index, sprite) in pool.iter_mut().enumerate() {
                sprite.follow(storm.bullets.at[index], storm.bullets.step[index]);
            }
            thread_ms(|| {
                fleet.move_ships(&storm);
                fleet
                    .ships
                    .world
                    .view()
                    .cast_pool(pool.iter().map(Sprite::bullet), &mut fleet.hits);
            })
        })
    }
    let count = storm(settings).bullets.count();
    let structs: Vec<Shot> = (0..count).map(|_| Shot::default()).collect();
    let mut boxed: Vec<Box<dyn Sprite>> =
        (0..count).map(|_| Box::new(Shot::default()) as _).collect();
    // Sprites that have come and gone for a while lie in no order in memory.
    fastrand::Rng::with_seed(50).shuffle(&mut boxed);
    let cases = [
        ("dense arrays (bullets-swept)", contending(storm(settings), Fleet::new)),
        ("an array of 64-byte structs", pooled(storm(settings), structs)),
        ("a collection of boxed sprites", pooled(storm(settings), black_box(boxed))),
    ];
    against_first(settings, cases)
}

/// Sixty circle tests need no index. This is what a library's checks and generality cost.
pub fn plain_loop(settings: Settings) -> Table {
    fn batched<'a>(mut frame: impl FnMut(&Storm) + 'a) -> Trial<'a> {
        let mut storm = Storm::tiny();
        Box::new(move || {
            let batch = storm.batch();
            let next = |_| {
                storm.advance();
                storm.clone()
            };
            let frames: Vec<Storm> = (0..batch).map(next).collect();
            thread_ms(|| frames.iter().for_each(&mut frame)) / batch as f64
        })
    }
    let mut hits = Vec::new();
    let by_hand = batched(move |Storm { bullets, ships, .. }| {
        hits.clear();
        for ship in 0..ships.count() {
            let rotation = Vec2::from_angle(ships.angle[ship]);
            let circles =
                SHIP.map(|(at, r)| (ships.position(ship) + rotation.rotate(at), r + BULLET_RADIUS));
            let struck = (0..bullets.count()).filter(|&bullet| {
                circles
                    .iter()
                    .any(|&(at, r)| at.distance_squared(bullets.position(bullet)) <= r * r)
            });
            hits.extend(struck.map(|bullet| (bullet, ship)));
        }
        black_box(&hits);
    });
    let mut fleet = Fleet::new(&Storm::tiny());
    let ours = batched(move |storm| fleet.frame(storm));
    against_first(settings, [("a plain loop over every circle", by_hand), ("graze2d (tiny)", ours)])
}

//! Ships of several parts, with the things that a game does to them.

use graze2d::{Body, Events, Motion, Part, Shape, World};
use scenes::Contender;
use scenes::ships::Dogfight;

use super::trial::{Trial, against_first, each_frame};
use crate::ours::pairs::Bodies;
use crate::ours::{pose, ships};
use crate::race::Settings;
use crate::report::Table;
use crate::sprites::{Fit, Sprites};

const HIT: u32 = 1;
const HURT: u32 = 2;

/// The scene of `compounds`, and a world to change before it is timed.
struct Case {
    scene: Dogfight,
    bodies: Bodies,
}

impl Case {
    fn new(settings: Settings, fit: Fit) -> Self {
        let kinds = Sprites::own().ships(fit, 20.0).expect("the project's pictures can be fitted");
        let scene = Dogfight::new(settings.size(2000), kinds);
        Self { bodies: ships::bodies(&scene.kinds, &scene.movers), scene }
    }

    /// Rebuilds each kind of ship from its parts.
    fn reshaped(mut self, change: fn(&[Part]) -> Vec<Part>) -> Self {
        let shapes = ships::shapes(&self.scene.kinds).into_iter();
        let shapes = Vec::from_iter(shapes.map(|shape| Shape::new(change(shape.parts())).unwrap()));
        for (ship, &id) in self.bodies.ids.iter().enumerate() {
            self.bodies.world.set_shape(id, &shapes[self.scene.kinds.of(ship)]).unwrap();
        }
        self
    }

    fn with_a_part_off(mut self) -> Self {
        for (ship, &id) in self.bodies.ids.iter().enumerate() {
            let parts = self.bodies.world.shape(id).unwrap().parts().len();
            self.bodies.world.set_part_enabled(id, ship % parts, false).unwrap();
        }
        self
    }

    fn wrapped(mut self) -> Self {
        let [_, corner] = self.scene.movers.walls();
        let mut world = World::wrapping(Some(corner.x), Some(corner.y)).unwrap();
        for id in &mut self.bodies.ids {
            *id = world.insert(Body::new(self.bodies.world.shape(*id).unwrap(), ())).unwrap();
        }
        self.bodies.world = world;
        self
    }

    fn pairs(mut self) -> Trial<'static> {
        each_frame(self.scene, move |scene| self.bodies.frame(scene))
    }

    /// Places the ships, moves them on if they are `swept`, and steps.
    fn events(self, part_events: bool, swept: bool) -> Trial<'static> {
        let (Bodies { mut world, ids, .. }, mut events) = (self.bodies, Events::new());
        world.set_part_events(part_events);
        each_frame(self.scene, move |Dogfight { movers, .. }| {
            for (ship, &id) in ids.iter().enumerate() {
                world.place(id, pose(movers, ship)).unwrap();
                if swept {
                    world.move_by(id, Motion::new(movers.step[ship])).unwrap();
                }
            }
            world.step(&mut events);
        })
    }
}

/// The even parts are hurtboxes, and the odd ones hitboxes that are sensors.
fn hitboxes(parts: &[Part]) -> Vec<Part> {
    let role = |(index, part): (usize, Part)| match index % 2 {
        0 => part.with_layers(HURT).with_mask(HIT),
        _ => part.with_layers(HIT).with_mask(HURT).sensor(true),
    };
    parts.iter().cloned().enumerate().map(role).collect()
}

/// Two small triangles within the ship's reach.
fn with_islands(parts: &[Part]) -> Vec<Part> {
    let island = |x: f32| Part::polygon([[x, -12.0], [x * 1.2, -12.0], [x, -15.0]]);
    parts.iter().cloned().chain([island(-10.0), island(10.0)]).collect()
}

pub fn parts(settings: Settings) -> Table {
    let circles = || Case::new(settings, Fit::EightCircles);
    let polygons = || Case::new(settings, Fit::SixteenVertices);
    let cases = [
        ("compounds", circles().pairs()),
        ("one part of each ship switched off", circles().with_a_part_off().pairs()),
        (
            "hitboxes and hurtboxes, by part layers and sensors",
            circles().reshaped(hitboxes).pairs(),
        ),
        ("in a world that wraps", circles().wrapped().pairs()),
        ("events, ships placed", circles().events(false, false)),
        ("the same, with part events", circles().events(true, false)),
        ("events, ships swept along their moves", circles().events(false, true)),
        ("the same, with part events", circles().events(true, true)),
        ("pairs of ships of 16 vertices", polygons().pairs()),
        ("the same, with two islands each", polygons().reshaped(with_islands).pairs()),
    ];
    against_first(settings, cases)
}

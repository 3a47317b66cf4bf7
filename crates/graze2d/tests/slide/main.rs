//! Move and slide, with y up.

mod character;
mod extras;
mod level;
mod moving;
mod one_way;
mod oracle;
mod plain;
mod platforms;
mod random;
mod reports;

use graze2d::{Body, BodyId, Part, Shape, Slid, Slide, Vec2, World};

const UP: [f32; 2] = [0.0, 1.0];

fn shape(part: Part) -> Shape {
    Shape::new([part]).unwrap()
}

/// A body of one part, at the origin.
fn body(part: Part) -> Body {
    Body::new(&shape(part), ())
}

fn block(min: [f32; 2], max: [f32; 2]) -> Body {
    body(Part::rect(min, max))
}

/// A floor whose top is at y = 0.
fn ground() -> Body {
    block([-200.0, -16.0], [200.0, 0.0])
}

/// A square of side 8 that stands on its position.
fn square() -> Part {
    Part::rect([-4.0, 0.0], [4.0, 8.0])
}

/// A box, a capsule and a circle, each 8 wide and standing on its position.
fn heroes() -> [Part; 3] {
    [square(), Part::capsule([0.0, 4.0], [0.0, 10.0], 4.0), Part::circle([0.0, 4.0], 4.0)]
}

/// A character's move.
fn walk(by: [f32; 2]) -> Slide<'static> {
    Slide::new(by).with_up(UP)
}

/// A world with one mover in it.
struct Stage {
    world: World,
    bodies: Vec<BodyId>,
    mover: BodyId,
}

impl Stage {
    fn new(mover: Part, at: [f32; 2], bodies: impl IntoIterator<Item = Body>) -> Self {
        Self::within(World::new(), body(mover).at(at), bodies)
    }

    fn within(mut world: World, mover: Body, bodies: impl IntoIterator<Item = Body>) -> Self {
        let bodies = bodies.into_iter().map(|body| world.insert(body).unwrap()).collect();
        Self { mover: world.insert(mover).unwrap(), world, bodies }
    }

    /// Slides the mover and ends the step.
    fn slide(&mut self, slide: Slide<'_>) -> Slid {
        let mut slid = Slid::new();
        self.world.view().slide(self.mover, slide, &mut slid).unwrap();
        self.world.apply_slide(self.mover, &slid).unwrap();
        self.world.clear_motions();
        slid
    }

    fn position(&self) -> Vec2 {
        self.world.pose(self.mover).unwrap().position()
    }
}

#[track_caller]
fn assert_near(found: Vec2, wanted: [f32; 2]) {
    assert!((found - wanted.into()).length() < 0.01, "found {found:?}, wanted {wanted:?}");
}

/// The seeds of a random test. `SEEDS=from..to` picks others, for a longer run or a single case.
fn seeds(count: u64) -> std::ops::Range<u64> {
    std::env::var("SEEDS").map_or(0..count, |range| {
        let (from, to) = range.split_once("..").expect("SEEDS is from..to");
        from.parse().unwrap()..to.parse().unwrap()
    })
}

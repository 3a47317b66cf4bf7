//! Studies of whole worlds: size, threads, memory, events and rollback.

use graze2d::Events;
use scenes::bullets::Storm;
use scenes::field::{Field, Idle};
use scenes::level::Rays;
use scenes::{Contender, Scene};

use super::cliffs::ordinary_bullets;
use super::trial::{Trial, against_first, contending, each_frame, interleave};
use crate::ALLOCATOR;
use crate::clock::{self, thread_ms, wall_ms};
use crate::ours::bullets::Fleet;
use crate::ours::level::Caster;
use crate::ours::pairs::Bodies;
use crate::race::{Settings, WARM_UP};
use crate::report::{Cell, Table};

type TrialOfSize = fn(usize) -> Trial<'static>;

pub fn scaling(settings: Settings) -> Table {
    let sizes = [100_000, 1_000_000].map(|size| settings.size(size));
    let mut table = Table::new(["Scene", "100k ms", "1M ms", "1M worst ms", "Cost an item"]);
    let scenes: [(&str, TrialOfSize); 4] = [
        ("swarm", |size| contending(Field::swarm(size), Bodies::of_field)),
        ("bullets", |size| contending(Storm::new(size), Fleet::new)),
        ("bullets-swept", |size| contending(Storm::swept(size), Fleet::new)),
        ("bullets, with ships and space in proportion", ordinary_bullets),
    ];
    for (name, trial) in scenes {
        let [few, many] = interleave(settings, sizes.map(trial));
        let cost = (many.mean() / sizes[1] as f64) / (few.mean() / sizes[0] as f64);
        let [few, many, worst] = [few.mean(), many.mean(), many.worst].map(Cell::from);
        table.push([name.into(), few, many, worst, Cell::Ratio(cost)]);
    }
    table
}

pub fn threads(settings: Settings) -> Table {
    fn row<S: Scene + Sync, C: Contender<S> + Send>(
        settings: Settings,
        name: &str,
        scene: S,
        build: fn(&S) -> C,
    ) -> [Cell; 4] {
        let trial = |threads| -> Trial {
            let (pool, mut scene, mut contender) =
                (clock::pool(threads), scene.clone(), build(&scene));
            Box::new(move || {
                scene.advance();
                pool.install(|| wall_ms(|| contender.frame(&scene)))
            })
        };
        let [one, two] = interleave(settings, [1, 2].map(trial)).map(|times| times.mean());
        [name.into(), one.into(), two.into(), Cell::Ratio(one / two)]
    }
    let [many, million] = [100_000, 1_000_000].map(|size| settings.size(size));
    let mut table = Table::new(["Scene", "One thread ms", "Two threads ms", "Speed-up"]);
    table.push(row(settings, "swarm", Field::swarm(many), Bodies::of_field));
    table.push(row(settings, "1M bullets", Storm::new(million), Fleet::new));
    table.push(row(settings, "1M bullets, swept", Storm::swept(million), Fleet::new));
    let pooled = |storm: &Storm| Fleet { pooled: true, ..Fleet::new(storm) };
    table.push(row(settings, "the same, from a pool", Storm::swept(million), pooled));
    table.push(row(settings, "rays", Rays::new(many), Caster::new));
    table
}

/// What dropping a warmed-up world frees, spare capacity included. The game's buffers and shapes are apart.
pub fn memory(settings: Settings) -> Table {
    fn row<S: Scene>(
        name: &str,
        mut scene: S,
        mut bodies: Bodies,
        frame: fn(&mut Bodies, &S),
    ) -> [Cell; 2] {
        for _ in 0..2 * WARM_UP {
            scene.advance();
            frame(&mut bodies, &scene);
        }
        let shape = |&id| bodies.world.shape(id).cloned();
        let _shapes = Vec::from_iter(bodies.ids.iter().map(shape));
        let before = ALLOCATOR.allocated();
        drop(bodies.world);
        let bytes = before.saturating_sub(ALLOCATOR.allocated()) as f64 / bodies.ids.len() as f64;
        [name.into(), bytes.into()]
    }
    let mut table = Table::new(["Scene", "Bytes a body"]);
    let with_events: fn(&mut Bodies, &Field) = |bodies, field| {
        bodies.place_at(&field.movers.at);
        bodies.world.step(&mut Events::new());
    };
    for (name, size, frame) in [
        ("swarm", 100_000, Bodies::frame as fn(&mut Bodies, &Field)),
        ("swarm with events", 100_000, with_events),
        ("swarm-1m", 1_000_000, Bodies::frame),
    ] {
        let field = Field::swarm(settings.size(size));
        let bodies = Bodies::of_field(&field);
        table.push(row(name, field, bodies, frame));
    }
    let field = Field::mixed(settings.size(20_000));
    let bodies = Bodies::of_field(&field);
    table.push(row("mixed", field, bodies, Bodies::frame));
    let idle = Idle::new(settings.size(100_000));
    let bodies = Bodies::of_field(&idle.field);
    table.push(row("idle", idle, bodies, Bodies::frame));
    table
}

/// Moves every body to its place in this frame, so that events cover its path, and steps.
fn move_and_step(bodies: &mut Bodies, field: &Field, events: &mut Events<()>) {
    for (&id, &at) in bodies.ids.iter().zip(&field.movers.at) {
        bodies.world.move_to(id, at).unwrap();
    }
    bodies.world.step(events);
}

pub fn events(settings: Settings) -> Table {
    let field = Field::swarm(settings.size(100_000));
    let stepping = |part_events, frame: fn(&mut Bodies, &Field, &mut Events<()>)| {
        let (mut bodies, mut events) = (Bodies::of_field(&field), Events::new());
        bodies.world.set_part_events(part_events);
        each_frame(field.clone(), move |field| frame(&mut bodies, field, &mut events))
    };
    let placed = stepping(false, |bodies, field, events| {
        bodies.place_at(&field.movers.at);
        bodies.world.step(events);
    });
    let cases = [
        ("swarm: pairs, no events", contending(field.clone(), Bodies::of_field)),
        ("events, bodies placed", placed),
        ("events, bodies swept along their moves", stepping(false, move_and_step)),
        ("the same, with part events", stepping(true, move_and_step)),
    ];
    against_first(settings, cases)
}

pub fn rollback(settings: Settings) -> Table {
    const FRAMES: usize = 8;
    let mut field = Field::swarm(settings.size(10_000));
    let (mut bodies, mut events) = (Bodies::of_field(&field), Events::new());
    move_and_step(&mut bodies, &field, &mut events);
    let saved = bodies.world.clone();

    let (mut playing, mut played) = (Bodies::of_field(&field), Events::new());
    let play =
        each_frame(field.clone(), move |field| move_and_step(&mut playing, field, &mut played));
    let mut snapshot = saved.clone();
    let save: Trial = Box::new(|| thread_ms(|| snapshot.clone_from(&saved)));
    let inputs: [Field; FRAMES] = std::array::from_fn(|_| {
        field.advance();
        field.clone()
    });
    let mut snapshots = vec![saved.clone(); FRAMES];
    let replay: Trial = Box::new(|| {
        thread_ms(|| {
            bodies.world.clone_from(&saved);
            for (field, snapshot) in inputs.iter().zip(&mut snapshots) {
                move_and_step(&mut bodies, field, &mut events);
                snapshot.clone_from(&bodies.world);
            }
        })
    });
    let cases = [
        ("one step of 10k bodies, with events", play),
        ("saving or restoring the world", save),
        ("restoring, then replaying and saving eight steps", replay),
    ];
    against_first(settings, cases)
}

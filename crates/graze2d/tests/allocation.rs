//! What a world allocates, by a counting allocator.

use allocation_counter::measure;
use graze2d::{
    Body, BodyContact, BodyId, Bullet, BulletHits, Bullets, Events, Filter, Hit, Motion,
};
use graze2d::{
    BodyOverlap, Near, Pair, Part, PartPair, Rect, Shape, Slid, Slide, Tile, TileMap, World,
};

/// The frames after which the game repeats itself.
const CYCLE: usize = 8;

#[derive(Default)]
struct Buffers {
    events: Events<usize>,
    pairs: Vec<Pair>,
    part_pairs: Vec<PartPair>,
    touches: Vec<BodyOverlap>,
    nears: Vec<Near>,
    contacts: Vec<BodyContact>,
    hits: Vec<Hit>,
    firsts: Vec<Option<Hit>>,
    bullets: BulletHits,
    slid: Slid,
}

struct Game {
    world: World<usize>,
    frames: [Shape; 3],
    map: BodyId,
    laser: BodyId,
    actors: Vec<BodyId>,
    shots: Vec<[f32; 2]>,
    out: Buffers,
}

fn block() -> Shape {
    Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0])]).unwrap()
}

fn home(index: usize) -> [f32; 2] {
    [(index % 20) as f32 * 15.0, (index / 20) as f32 * 14.0]
}

impl Game {
    fn new(actors: usize, period: Option<f32>) -> Self {
        let head = Part::circle([0.0, -3.0], 5.0).named("head");
        let notched =
            Part::polygon([[-6.0, -6.0], [9.0, -6.0], [0.0, 0.0], [9.0, 6.0], [-6.0, 6.0]]);
        let aura = Part::circle([2.0, 0.0], 9.0).sensor(true);
        let frames =
            [vec![Part::circle([0.0, 0.0], 7.0)], vec![head.clone(), aura], vec![notched, head]];
        let frames = frames.map(|parts| Shape::new(parts).unwrap());
        let mut world = World::wrapping(period, period).unwrap();
        world.set_part_events(true);
        let mut map = TileMap::new([20, 2], [16.0, 16.0], [block()]).unwrap();
        (0..20).for_each(|x| map.set([x, 1], Some(Tile::new(0))).unwrap());
        let beam = Shape::new([Part::polyline([[0.0, 0.0], [1.0, 0.0]])]).unwrap();
        let mut add = |body| world.insert(body).unwrap();
        let (map, laser) =
            (add(Body::tiles(map, 0).at([0.0, -30.0])), add(Body::new(&beam, 0).sensor(true)));
        let actors = (0..actors)
            .map(|index| add(Body::new(&frames[index % 3], index).at(home(index))))
            .collect();
        let shots =
            (0..1500).map(|index| [(index * 7 % 300) as f32, (index % 290) as f32]).collect();
        Self { world, frames, map, laser, actors, shots, out: Buffers::default() }
    }

    /// All move in some frames and a few in others, out and back.
    fn change(&mut self, frame: usize) {
        let Self { world, frames, actors, .. } = self;
        let way = if frame.is_multiple_of(2) { 1.0 } else { -1.0 };
        for (index, &id) in actors.iter().enumerate().step_by(if frame % 4 < 2 { 1 } else { 9 }) {
            let motion = Motion::new([3.0 * way, (index % 3) as f32 * way]);
            world
                .move_by(id, motion.turning(if index % 7 == 0 { 0.25 * way } else { 0.0 }))
                .unwrap();
            world.set_shape(id, &frames[(index + frame % 2) % 3]).unwrap();
            world.set_flip(id, frame.is_multiple_of(2)).unwrap();
        }
        world.set_part_enabled(actors[1], "head", frame.is_multiple_of(2)).unwrap();
        let is_even = frame.is_multiple_of(2);
        world.set_group(actors[4], 1).unwrap();
        world.set_group(actors[5], u32::from(is_even)).unwrap();
        world.set_muted(actors[6], is_even).unwrap();
        world.set_layers_muted(2, 2, frame % 4 < 2);
        actors[7..9].iter().for_each(|&id| world.set_layers(id, 2).unwrap());
        let index = world.remove(actors[2]).unwrap();
        actors[2] = world.insert(Body::new(&frames[0], index).at(home(index))).unwrap();
    }

    /// These copy what a snapshot shares, so they are apart from the other changes.
    fn reshape(&mut self, frame: usize) {
        let points = [[0.0, 0.0], [10.0 * (frame % CYCLE) as f32, 5.0], [90.0, 40.0]];
        self.world.reshape_line(self.laser, 0, &points[..2 + frame % 2], 1.0).unwrap();
        self.world
            .set_tile(self.map, [3, 1], (frame.is_multiple_of(2)).then_some(Tile::new(0)))
            .unwrap();
    }

    fn ask_and_step(&mut self) -> Result<(), graze2d::Error> {
        let Self { world, frames, actors, shots, out, .. } = self;
        let (view, all, at, to) = (world.view(), Filter::ALL, [40.0, 3.0], [150.0, -20.0]);
        let shape = frames[2].at(at)?;
        view.at_point(at, all, &mut out.touches)?;
        view.in_rect(Rect::new(at, to), all, &mut out.touches)?;
        view.in_shape(shape, all, &mut out.touches)?;
        view.overlaps_of(actors[0], &mut out.touches)?;
        view.nearest_to(shape, all)?;
        view.k_nearest(to, 5, all, &mut out.nears)?;
        view.contacts(shape, all, &mut out.contacts)?;
        view.push_out(shape, all)?;
        view.ray_all(at, to, all, &mut out.hits)?;
        view.rays(&[[at, to], [to, at]], all, &mut out.firsts)?;
        view.sweep_all(shape, Motion::new([30.0, -9.0]).turning(1.0), all, &mut out.hits)?;
        view.blocking_sweep(shape, [30.0, -9.0], all)?;
        view.cast_bullets(Bullets::new(shots, &[[5.0, 1.0]; 1500], 1.0), &mut out.bullets)?;
        view.cast_bullets(Bullets::still(&shots[..9], 1.0).piercing(true), &mut out.bullets)?;
        view.cast_pool(
            shots.iter().map(|&at| Some(Bullet::new(at, [0.0, 4.0], 0.5))),
            &mut out.bullets,
        );
        let walk = Slide::new([9.0, 12.0]).with_up([0.0, -1.0]).with_snap(2.0).with_step(3.0);
        view.slide_shape(frames[0].at([20.0, -25.0])?, walk, &mut out.slid)?;
        assert!(out.slid.floor().is_some());
        view.slide(actors[3], walk, &mut out.slid)?;
        view.part_pairs_of(actors[0], &mut out.part_pairs)?;
        for (index, &id) in actors.iter().enumerate().skip(3).step_by(16) {
            world.place_at(id, home(index))?;
            world.view().slide(id, Slide::new([9.0, -40.0]), &mut out.slid)?;
            world.apply_slide(id, &out.slid)?;
        }
        world.pairs(&mut out.pairs);
        world.part_pairs(&mut out.part_pairs);
        world.step(&mut out.events);
        assert!(!out.events.parts().is_empty() && !out.bullets.hits().is_empty());
        Ok(())
    }
}

/// Plays each kind of world until it is warm, and then counts.
fn assert_no_allocation(play: impl Fn(&mut Game, &mut World<usize>, usize)) {
    for (actors, period) in [(10, None), (150, None), (100, Some(320.0))] {
        let (mut game, mut snapshot) = (Game::new(actors, period), World::new());
        let mut cycles =
            |count| (0..count * CYCLE).for_each(|frame| play(&mut game, &mut snapshot, frame));
        assert!(measure(|| cycles(2)).count_total > 0);
        assert_eq!(measure(|| cycles(3)).count_total, 0, "{actors} actors");
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    assert_no_allocation(|game, _, frame| {
        game.change(frame);
        game.reshape(frame);
        game.ask_and_step().unwrap();
    });
}

#[test]
fn saving_and_rolling_back_allocate_nothing() {
    assert_no_allocation(|game, snapshot, frame| {
        let respawned = game.actors[2];
        snapshot.clone_from(&game.world);
        game.change(frame);
        game.ask_and_step().unwrap();
        game.world.clone_from(snapshot);
        game.actors[2] = respawned;
        game.change(frame);
        game.ask_and_step().unwrap();
    });
}

/// Slow bodies keep their candidates, for as long as their pace and their courses allow.
#[test]
fn a_herd_that_never_repeats_itself_allocates_nothing_once_warm() {
    const SIDE: f32 = 2000.0;
    for seed in 0..8 {
        let (mut rng, mut world) = (fastrand::Rng::with_seed(seed), World::new());
        let radius = [10.0, 25.0][seed as usize % 2];
        let ball = Shape::new([Part::circle([0.0, 0.0], radius)]).unwrap();
        let mut point = |size: f32| [rng.f32() * size, rng.f32() * size];
        for _ in 0..3000 * (seed / 4) {
            world.insert(Body::new(&block(), ()).at(point(SIDE))).unwrap();
        }
        let mut herd = Vec::from_iter((0..1000).map(|_| {
            let (at, by) = (point(SIDE), point(2.0).map(|speed| speed - 1.0));
            (world.insert(Body::new(&ball, ()).at(at)).unwrap(), at, by)
        }));
        let mut play = |frames: usize| {
            for _ in 0..frames {
                for (id, at, by) in &mut herd {
                    for (at, by) in at.iter_mut().zip(by) {
                        *by = if (0.0..SIDE).contains(&(*at + *by)) { *by } else { -*by };
                        *at += *by;
                    }
                    world.place_at(*id, *at).unwrap();
                }
                assert!(world.iter_pairs().len() > 0);
            }
        };
        play(120);
        assert_eq!(measure(|| play(300)).count_total, 0, "seed {seed}");
    }
}

#[test]
fn a_full_map_takes_a_few_bytes_a_cell_and_its_clones_share_them() {
    const SIDE: u32 = 2000;
    let (mut world, mut id) = (World::new(), None);
    let full = measure(|| {
        let mut map = TileMap::new([SIDE; 2], [16.0, 16.0], [block()]).unwrap();
        (0..SIDE * SIDE)
            .for_each(|at| map.set([at % SIDE, at / SIDE], Some(Tile::new(0))).unwrap());
        id = world.insert(Body::tiles(map, ())).ok();
        let hit = world.view().ray([31_990.0, 40_000.0], [31_990.0, 0.0], Filter::ALL).unwrap();
        assert_eq!(hit.and_then(|hit| hit.cell), Some([SIDE - 1; 2]));
    });
    assert!(full.bytes_max as f64 / f64::from(SIDE * SIDE) < 4.2, "{full:?}");
    let edited = measure(|| world.clone().set_tile(id.unwrap(), [5, 5], None).unwrap());
    assert!(edited.bytes_max < full.bytes_max / 100, "{edited:?}");
    assert_eq!(world.tiles(id.unwrap()).unwrap().get([5, 5]), Some(Tile::new(0)));
}

#[test]
fn a_tile_map_takes_memory_for_what_it_holds_now() {
    let (shapes, mut map) = ([block()], None);
    let empty = measure(|| map = TileMap::new([65_536; 2], [1.0; 2], shapes.clone()).ok());
    assert!(empty.bytes_max < 1000, "{empty:?}");
    let mut map = map.unwrap();
    let cells = || (0..2000).map(|at| [at * 32, at * 32]);
    let cleared = measure(|| {
        cells().for_each(|cell| map.set(cell, Some(Tile::new(0))).unwrap());
        assert_eq!(measure(|| drop(map.clone())).count_total, 0);
        cells().for_each(|cell| map.set(cell, None).unwrap());
    });
    assert!(cleared.bytes_current < cleared.bytes_max as i64 / 20, "{cleared:?}");
    let mut blink = || [Some(Tile::new(0)), None].map(|tile| map.set([9000, 5], tile).unwrap());
    // The spare chunks are freed at most once.
    (0..2).for_each(|_| _ = blink());
    assert_eq!(measure(|| _ = blink()).count_total, 0);
}

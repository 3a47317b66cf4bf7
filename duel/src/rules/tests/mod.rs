//! The rules, played without a window.

mod dig;
mod duel;
mod lab;
mod rocks;
mod storm;

use graze2d::{Pose, Vec2};

use super::hangar::Kind;
use super::*;

const IDLE: Controls =
    Controls { left: false, right: false, thrust: false, brake: false, fire: false };
const FIRE: Controls = Controls { fire: true, ..IDLE };
const THRUST: Controls = Controls { thrust: true, ..IDLE };
const UP: f32 = 0.0;
const RIGHT: f32 = std::f32::consts::FRAC_PI_2;
const DOWN: f32 = std::f32::consts::PI;

fn seeded(mode: Mode, players: u8, seed: u64) -> Game {
    Game::new(Setup { mode, seed, players, bullets: 10_000 }).unwrap()
}

fn game(mode: Mode, players: u8) -> Game {
    seeded(mode, players, 1)
}

/// Plays with the first player holding `keys`, and returns all that happened.
fn play(game: &mut Game, ticks: u32, keys: Controls) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        game.tick([keys, IDLE]).unwrap();
        events.extend(game.arena.events.iter().cloned());
    }
    events
}

/// The player fires one shot; plays until something is hit or two seconds have passed.
fn shoot(game: &mut Game) -> Option<Hit> {
    (0..120).find_map(|tick| {
        play(game, 1, if tick == 0 { FIRE } else { IDLE });
        game.hits().next().cloned()
    })
}

fn put(game: &mut Game, ship: usize, at: impl Into<[f32; 2]>, angle: f32) {
    game.arena.world.place(game.ships[ship].body, Pose::new(at).with_angle(angle)).unwrap();
}

fn position(game: &Game, ship: usize) -> Vec2 {
    game.arena.position(game.ships[ship].body).unwrap()
}

fn velocity(game: &Game, ship: usize) -> Vec2 {
    game.arena.world.data(game.ships[ship].body).unwrap().velocity
}

#[track_caller]
fn assert_near(actual: Vec2, expected: [f32; 2]) {
    assert!((actual - expected.into()).length() < 0.01, "{actual:?} is not {expected:?}");
}

#[test]
fn a_seed_decides_the_game() {
    for mode in [Mode::Duel, Mode::Rocks, Mode::Storm, Mode::Lab, Mode::Dig] {
        let [first, again, other] = [5, 5, 6].map(|seed| {
            let mut game = seeded(mode, 0, seed);
            play(&mut game, 200, IDLE);
            game.state_hash().unwrap()
        });
        assert_eq!(first, again, "{mode}");
        assert_ne!(first, other, "{mode}");
    }
}

#[test]
fn no_mix_of_keys_and_commands_fails() {
    let commands =
        [Command::NextCollider, Command::More, Command::Fewer, Command::Fewer, Command::Restart];
    for (seed, mode) in (0..).zip([Mode::Duel, Mode::Rocks, Mode::Storm, Mode::Lab, Mode::Dig]) {
        let (mut game, mut random) = (seeded(mode, 2, seed), Random::new(seed));
        for turn in 0..120 {
            let keys = [(); 2].map(|()| {
                let [left, right, thrust, brake, fire] =
                    [0.3, 0.3, 0.7, 0.1, 0.7].map(|odds| random.between(0.0, 1.0) < odds);
                Controls { left, right, thrust, brake, fire }
            });
            (0..15).for_each(|_| game.tick(keys).unwrap());
            if turn % 10 == 9 {
                game.apply(&commands[random.bits() as usize % commands.len()]).unwrap();
            }
            assert!(game.rivals().all(|ship| ship.shield <= FULL_SHIELD && ship.lives <= 5));
        }
    }
}

//! A whole game: who takes part in each mode, the order of a tick, and who wins.

use std::cmp::Ordering;

use anyhow::{Context, Result, ensure};

use super::arena::Arena;
use super::asteroid::Asteroid;
use super::bounce::Bounces;
use super::hangar::Hangar;
use super::numbers::StateHasher;
use super::picture::Picture;
use super::pilot::{self, GameView};
use super::rocks::Rocks;
use super::shots::Shots;
use super::timings::Timings;
use super::{
    Actor, Command, Controls, Event, FULL_SHIELD, Hit, Mode, Setup, Ship, State, Storm,
    TICKS_PER_SECOND,
};
use crate::host;

const DRONES: usize = 240;
const DRONE_POINTS: u32 = 100;
/// What one of the storm's bullets takes from a shield.
const BULLET_DAMAGE: u32 = 2;
/// The computer, left to itself, starts a new round this long after the last.
const INTERMISSION_TICKS: u32 = 2 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Won(Actor),
    Drawn,
    /// A lone ship is out of lives.
    Over,
}

pub struct Game {
    pub setup: Setup,
    pub arena: Arena,
    pub hangar: Hangar,
    /// The player's, then the enemy's or the Lab's target, then any drones.
    pub ships: Vec<Ship>,
    pub shots: Shots,
    pub rocks: Rocks,
    pub asteroid: Option<Asteroid>,
    pub storm: Option<Storm>,
    /// How the round ended, and at which tick.
    pub outcome: Option<(Outcome, u32)>,
    /// The time spent on collisions, since the last command changed what collides.
    pub timings: Timings,
    /// The Lab as it was left for another mode.
    lab: Option<Hangar>,
    /// A random phase in radians, which makes the computer's flying differ from seed to seed.
    wander_phase: f32,
    bounces: Bounces,
}

impl Game {
    pub fn new(setup: Setup) -> Result<Game> {
        ensure!(setup.players <= 2, "a game has at most 2 players, not {}", setup.players);
        Game::round(setup, Hangar::new(setup.mode)?)
    }

    fn round(setup: Setup, hangar: Hangar) -> Result<Game> {
        let mut arena = Arena::new(setup.mode, setup.seed)?;
        let ships = spawn_ships(&mut arena, setup)?;
        let mut rocks = Rocks::new()?;
        if setup.mode == Mode::Rocks {
            rocks.next_wave(&mut arena)?;
        }
        let asteroid = (setup.mode == Mode::Dig).then(|| Asteroid::new(&mut arena)).transpose()?;
        let storm = (setup.mode == Mode::Storm)
            .then(|| Storm::new(&mut arena, setup.bullets))
            .transpose()?;
        let wander_phase = arena.random.angle();
        let (shots, bounces) = Default::default();
        let mut game = Game {
            setup,
            arena,
            hangar,
            ships,
            shots,
            rocks,
            asteroid,
            storm,
            outcome: None,
            timings: Timings::default(),
            lab: None,
            wander_phase,
            bounces,
        };
        game.set_design()?;
        Ok(game)
    }

    /// Obeys a command. One that fails leaves the game as it was.
    pub fn apply(&mut self, command: &Command) -> Result<()> {
        match command {
            Command::Start(setup) => self.replace(Game::new(*setup)?),
            Command::ReopenLab => {
                let hangar = self.lab().context("the Lab has not been open yet")?.clone();
                self.replace(Game::round(
                    Setup { mode: Mode::Lab, players: 1, ..self.setup },
                    hangar,
                )?);
            }
            Command::Restart => {
                let setup = Setup { seed: self.setup.seed.wrapping_add(1), ..self.setup };
                self.replace(Game::round(setup, self.hangar.clone())?);
            }
            Command::NextCollider => self.refit(Hangar::next_kind)?,
            Command::More | Command::Fewer => {
                let up = *command == Command::More;
                if let Some(storm) = &mut self.storm {
                    self.setup.bullets = storm.next_count(up);
                    *storm = Storm::new(&mut self.arena, self.setup.bullets)?;
                } else if self.setup.mode == Mode::Lab {
                    self.refit(|hangar| hangar.change_budget(up))?;
                }
            }
            Command::NextAlpha => self.change_mask(Picture::with_next_alpha)?,
            Command::ToggleBackground => self.change_mask(Picture::with_other_background)?,
            Command::Load { name, png } => {
                let mut hangar = if self.setup.mode == Mode::Lab {
                    self.hangar.clone()
                } else {
                    Hangar::new(Mode::Lab)?
                };
                let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
                hangar
                    .load(if stem.is_empty() { name } else { stem }, png)
                    .with_context(|| name.clone())?;
                self.replace(Game::round(Setup { mode: Mode::Lab, ..self.setup }, hangar)?);
            }
        }
        self.timings = Timings::default();
        Ok(())
    }

    /// The Lab's picture and settings, if it is open or has been.
    pub fn lab(&self) -> Option<&Hangar> {
        if self.setup.mode == Mode::Lab { Some(&self.hangar) } else { self.lab.as_ref() }
    }

    fn replace(&mut self, next: Game) {
        let lab = self.lab().filter(|_| next.setup.mode != Mode::Lab).cloned();
        *self = Game { lab, ..next };
    }

    fn change_mask(&mut self, change: fn(&Picture) -> Result<Picture>) -> Result<()> {
        ensure!(self.setup.mode == Mode::Lab, "only the Lab can change which pixels are solid");
        self.refit(|hangar| hangar.change_mask(change))
    }

    fn refit(&mut self, change: impl FnOnce(&mut Hangar) -> Result<()>) -> Result<()> {
        let mut hangar = self.hangar.clone();
        change(&mut hangar)?;
        self.hangar = hangar;
        self.set_design()
    }

    fn set_design(&mut self) -> Result<()> {
        self.ships
            .iter_mut()
            .try_for_each(|ship| ship.set_design(&mut self.arena, self.hangar.design(ship.actor)))
    }

    /// Plays one tick. `held` is for the first and second player, where there are any.
    pub fn tick(&mut self, held: [Controls; 2]) -> Result<()> {
        if self.setup.players == 0
            && self.outcome.is_some_and(|(_, at)| self.arena.tick >= at + INTERMISSION_TICKS)
        {
            self.apply(&Command::Restart)?;
        }
        self.arena.events.clear();
        self.arena.tick += 1;
        self.age_ships()?;
        self.move_everything(held)?;
        self.collide()?;
        self.apply_damage()?;
        if let Some(asteroid) = &mut self.asteroid {
            asteroid.dig(&mut self.arena, &mut self.rocks)?;
        }
        self.keep_score();
        if self.setup.mode == Mode::Rocks && self.rocks.all.is_empty() {
            self.rocks.next_wave(&mut self.arena)?;
            self.ships.iter_mut().for_each(Ship::make_invulnerable);
        }
        Ok(())
    }

    fn age_ships(&mut self) -> Result<()> {
        for ship in &mut self.ships {
            if let Some((by, point)) = ship.age(&mut self.arena)? {
                match self.setup.mode {
                    Mode::Duel | Mode::Dig => {
                        self.arena.events.push(Event::Scored { by, points: 1, point })
                    }
                    _ if by.competes() => {
                        self.arena.events.push(Event::Scored { by, points: DRONE_POINTS, point })
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn move_everything(&mut self, held: [Controls; 2]) -> Result<()> {
        for index in 0..self.ships.len() {
            let ship = &self.ships[index];
            let keys = held
                .get(index)
                .filter(|_| index < self.setup.players.into() && ship.actor.competes());
            self.ships[index].controls = match keys {
                _ if self.outcome.is_some() => Controls { brake: true, ..Controls::default() },
                Some(&keys) => keys,
                None => pilot::controls(&self.view(), ship)?,
            };
        }
        self.ships.iter_mut().try_for_each(|ship| ship.fly(&mut self.arena, &mut self.shots))?;
        self.rocks.advance(&mut self.arena)
    }

    fn view(&self) -> GameView<'_> {
        let Game { setup, arena, ships, shots, rocks, wander_phase, .. } = self;
        GameView { mode: setup.mode, arena, ships, shots, rocks, wander_phase: *wander_phase }
    }

    /// Bullets go first, while the bodies still have their motions; bounces then move the bodies.
    fn collide(&mut self) -> Result<()> {
        let started = host::now();
        self.shots.advance(&mut self.arena)?;
        if self.storm.is_none() {
            self.bounces.resolve(&mut self.arena)?;
            self.rocks.collect_crystals(&mut self.arena)?;
        }
        let mut spent = host::now() - started;
        if let Some(storm) = &mut self.storm {
            spent += storm.advance(&mut self.arena)?;
        }
        self.timings.push(spent);
        self.arena.world.clear_motions();
        Ok(())
    }

    fn apply_damage(&mut self) -> Result<()> {
        for index in 0..self.arena.events.len() {
            let Event::Hit(hit) = self.arena.events[index].clone() else { continue };
            let Some(ship) = hit.target.ship() else {
                self.rocks.strike(&mut self.arena, &hit)?;
                continue;
            };
            // Shots that are still in flight cannot undo a win.
            if self.outcome.is_some() && hit.target.competes() {
                continue;
            }
            let damage = if hit.shooter == Actor::Storm { BULLET_DAMAGE } else { FULL_SHIELD };
            self.ships[ship].damage(&mut self.arena, damage, hit.shooter)?;
        }
        Ok(())
    }

    fn keep_score(&mut self) {
        if self.outcome.is_some() {
            return;
        }
        for event in &self.arena.events {
            match *event {
                Event::Scored { by, points, .. } => {
                    by.ship().into_iter().for_each(|i| self.ships[i].score += points)
                }
                Event::Graze { by, .. } => {
                    by.ship().into_iter().for_each(|i| self.ships[i].graze())
                }
                _ => {}
            }
        }
        self.outcome = self.decide().map(|outcome| (outcome, self.arena.tick));
    }

    /// A duel goes to the last ship left, and other games to the higher score once no ship is.
    fn decide(&self) -> Option<Outcome> {
        let rivals = Vec::from_iter(self.rivals().map(|ship| (ship.state, ship.score, ship.actor)));
        let is_duel = self.setup.mode.is_duel();
        match rivals[..] {
            [(State::Gone, ..)] => Some(Outcome::Over),
            [(State::Gone, first, a), (State::Gone, second, b)] => Some(match first.cmp(&second) {
                Ordering::Greater if !is_duel => Outcome::Won(a),
                Ordering::Less if !is_duel => Outcome::Won(b),
                _ => Outcome::Drawn,
            }),
            // A ship that is exploding has not won yet: that may be its last life too.
            [(State::Gone, ..), (State::Flying, _, winner)]
            | [(State::Flying, _, winner), (State::Gone, ..)] => {
                is_duel.then_some(Outcome::Won(winner))
            }
            _ => None,
        }
    }

    /// The hits of the last tick.
    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.arena
            .events
            .iter()
            .filter_map(|event| if let Event::Hit(hit) = event { Some(hit) } else { None })
    }

    /// The ships that have a score and lives.
    pub fn rivals(&self) -> impl Iterator<Item = &Ship> {
        self.ships.iter().take_while(|ship| ship.actor.competes())
    }

    /// A hash that is equal for games in the same state, on any machine.
    pub fn state_hash(&self) -> Result<u64> {
        let world = &self.arena.world;
        let mut hasher = StateHasher::default();
        hasher.add(world.state_hash());
        hasher.add(self.arena.tick);
        hasher.add(self.arena.random.clone().bits());
        for body in world.ids() {
            let data = world.data(body)?;
            hasher.add_point(data.velocity);
            hasher.add(data.spin.to_bits());
        }
        self.ships.iter().for_each(|ship| ship.hash_into(&mut hasher));
        self.shots.hash_into(&mut hasher);
        self.storm.iter().for_each(|storm| storm.hash_into(&mut hasher));
        Ok(hasher.0)
    }
}

fn spawn_ships(arena: &mut Arena, Setup { mode, players, .. }: Setup) -> Result<Vec<Ship>> {
    let (first, second) = match mode {
        Mode::Duel => ([160.0, 100.0], [60.0, 50.0]),
        Mode::Rocks => ([340.0, 200.0], [290.0, 200.0]),
        Mode::Storm => ([2260.0, 1080.0], [2200.0, 1080.0]),
        Mode::Lab => ([100.0, 34.0], [100.0, 122.0]),
        Mode::Dig => ([170.0, 200.0], [470.0, 200.0]),
    };
    let mut ships = vec![Ship::new(arena, mode, Actor::Player, first)?];
    if mode == Mode::Lab {
        ships.push(Ship::new(arena, mode, Actor::Target, second)?);
    } else if mode.is_duel() || players != 1 {
        ships.push(Ship::new(arena, mode, Actor::Enemy, second)?);
    }
    for _ in 0..if mode == Mode::Storm { DRONES } else { 0 } {
        let at = [
            arena.random.between(0.0, arena.field.0.x),
            arena.random.between(0.0, arena.field.0.y),
        ];
        let drone = Ship::new(arena, mode, Actor::Drone(ships.len()), at)?;
        arena
            .world
            .place(drone.body, arena.world.pose(drone.body)?.with_angle(arena.random.angle()))?;
        ships.push(drone);
    }
    Ok(ships)
}

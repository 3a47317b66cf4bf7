//! A game being played or replayed, with its recording. The window and headless runs share it.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use graze2d::Pose;

use crate::host;
use crate::replay::{Replay, Step};
use crate::rules::{Command, Controls, Game, Hit, Setup, seconds};

pub struct Playthrough {
    pub game: Game,
    /// Ticks played, over all rounds.
    pub ticks: u32,
    /// The player's and the enemy's shots that struck something, over all rounds.
    on_target: [u32; 2],
    rounds: u32,
    recording: Replay,
    script: Option<Script>,
}

/// What is left of a replay.
struct Script {
    steps: VecDeque<Step>,
    /// The length of all of it, in ticks.
    length: u32,
    /// The state that it was recorded as ending in.
    state: Option<String>,
    /// Whether it has ended in another.
    differs: bool,
}

/// How far a replay has got.
#[derive(Clone, Copy)]
pub struct Progress {
    pub ticks: u32,
    pub length: u32,
    pub is_over: bool,
    /// Whether it has ended in another state than the recording did.
    pub differs: bool,
}

impl Playthrough {
    pub fn new(setup: Setup) -> Result<Playthrough> {
        Ok(Playthrough {
            game: Game::new(setup)?,
            ticks: 0,
            on_target: [0; 2],
            rounds: 0,
            recording: Replay::new(setup),
            script: None,
        })
    }

    pub fn replaying(replay: Replay) -> Result<Playthrough> {
        let (length, Replay { setup, steps, state }) = (replay.ticks().try_into()?, replay);
        let script = Script { steps: steps.into(), length, state, differs: false };
        let mut play = Playthrough { script: Some(script), ..Playthrough::new(setup)? };
        play.check_ending()?;
        Ok(play)
    }

    pub fn progress(&self) -> Option<Progress> {
        let &Script { length, differs, .. } = self.script.as_ref()?;
        Some(Progress { ticks: self.ticks, length, is_over: self.is_over(), differs })
    }

    fn check_ending(&mut self) -> Result<()> {
        if let Some(state) = self.is_over().then(|| self.state()).transpose()?
            && let Some(script) = &mut self.script
        {
            script.differs = script.state.as_ref().is_some_and(|recorded| *recorded != state);
        }
        Ok(())
    }

    pub fn is_replay(&self) -> bool {
        self.script.is_some()
    }

    /// Whether this is a replay that has run out.
    pub fn is_over(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.steps.is_empty())
    }

    pub fn apply(&mut self, command: Command) -> Result<()> {
        self.game.apply(&command)?;
        self.recording.steps.push(Step::Do(command));
        Ok(())
    }

    /// Plays a tick with these keys, or with the replay's. Returns false if the replay had no more.
    pub fn tick(&mut self, mut held: [Controls; 2]) -> Result<bool> {
        while let Some(script) = &mut self.script {
            match script.steps.pop_front() {
                None => return self.check_ending().map(|()| false),
                Some(Step::Do(command)) => {
                    self.apply(command).with_context(|| {
                        format!("the replay fails at {:.2} s", seconds(self.ticks))
                    })?;
                }
                Some(Step::Hold { ticks: 0, .. }) => {}
                Some(Step::Hold { ticks, keys }) => {
                    if ticks > 1 {
                        script.steps.push_front(Step::Hold { ticks: ticks - 1, keys });
                    }
                    held = keys;
                    break;
                }
            }
        }
        self.game.tick(held)?;
        self.recording.push_tick(held);
        self.ticks += 1;
        self.rounds += u32::from(self.game.arena.tick == 1);
        self.game
            .hits()
            .filter_map(|hit| hit.shooter.ship())
            .for_each(|ship| self.on_target[ship] += 1);
        self.check_ending()?;
        Ok(true)
    }

    /// Prints a line for a hit of the last tick.
    pub fn announce(&self, hit: &Hit) {
        host::print_line(&format!(
            "{:7.2} s  {} hit {}: {}",
            seconds(self.ticks),
            hit.shooter,
            hit.target,
            hit.part_name()
        ));
    }

    /// Prints where the ships stand, and last the state hash.
    pub fn summarise(&self) -> Result<()> {
        let (game, state) = (&self.game, self.state()?);
        if let Some(Script { state: Some(recorded), differs: true, .. }) = &self.script {
            host::warn(&format!(
                "warning: the replay was recorded as ending in {recorded}: it was edited, or made by another version"
            ));
        }
        host::print_line(&format!(
            "{} after {:.2} s, with {}",
            game.setup.mode,
            seconds(self.ticks),
            game.hangar.caption()
        ));
        let (round, [player, enemy]) = (self.rounds.max(1), self.on_target);
        host::print_line(&format!(
            "round {round}; shots on target in all rounds: player {player}, enemy {enemy}"
        ));
        for ship in game.rivals() {
            let place = describe(game.arena.world.pose(ship.body)?);
            let grazes = if game.storm.is_some() {
                format!(", grazes {}", ship.grazes)
            } else {
                String::new()
            };
            let (actor, score, lives) = (ship.actor, ship.score, ship.lives);
            host::print_line(&format!("{actor}: score {score}, lives {lives}{grazes}, {place}"));
        }
        host::print_line(&format!("state {state}"));
        Ok(())
    }

    pub fn state(&self) -> Result<String> {
        Ok(format!("{:016x}", self.game.state_hash()?))
    }

    /// A replay of everything so far.
    pub fn replay(&self) -> Result<Replay> {
        Ok(Replay { state: Some(self.state()?), ..self.recording.clone() })
    }
}

/// A pose in whole pixels and degrees. They are integers because a float may print as "-0".
fn describe(pose: Pose) -> String {
    let (at, degrees) = (pose.position(), pose.angle().to_degrees());
    let [x, y, degrees] = [at.x, at.y, degrees].map(|value| value.round() as i32);
    format!("at ({x}, {y}) facing {}", degrees.rem_euclid(360))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ship_just_left_of_north_faces_0() {
        let facing = |angle| describe(Pose::new([-0.0, 9.6]).with_angle(angle));
        assert_eq!(facing(-0.001), "at (0, 10) facing 0");
        assert_eq!(facing(-0.02), "at (0, 10) facing 359");
    }
}

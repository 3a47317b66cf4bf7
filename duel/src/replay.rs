//! The replay file: a setup, then keys and commands in the order that they happened.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::host;
use crate::rules::{Command, Controls, Setup};

const FORMAT: &str = "graze2d-duel-replay";
const VERSION: u64 = 1;
/// A day of play. It bounds how long a file can keep the game busy.
const MAX_TICKS: u64 = 24 * 60 * 60 * crate::rules::TICKS_PER_SECOND as u64;
/// The letters of left, right, thrust, brake and fire.
const LETTERS: [char; 5] = ['L', 'R', 'T', 'B', 'F'];

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Hold { ticks: u32, keys: [Controls; 2] },
    Do(Command),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub setup: Setup,
    pub steps: Vec<Step>,
    /// The state hash that the game ended in when it was recorded.
    pub state: Option<String>,
}

/// Version 1 as it is stored.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    setup: Setup,
    state: Option<String>,
    steps: Vec<StoredStep>,
    /// The checksum by which `--record` knows a file that nobody has edited. An edited file still
    /// plays.
    #[serde(rename = "digest")]
    _digest: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum StoredStep {
    Hold(u32, String, String),
    Start(Setup),
    Restart,
    NextCollider,
    More,
    Fewer,
    Load { name: String, png: String },
    ReopenLab,
    NextAlpha,
    ToggleBackground,
}

impl Replay {
    pub fn new(setup: Setup) -> Replay {
        Replay { setup, steps: Vec::new(), state: None }
    }

    pub fn push_tick(&mut self, held: [Controls; 2]) {
        match self.steps.last_mut() {
            Some(Step::Hold { ticks, keys }) if *keys == held => *ticks += 1,
            _ => self.steps.push(Step::Hold { ticks: 1, keys: held }),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Replay> {
        let text = host::decode_text(bytes)?;
        let head: serde_json::Value = serde_json::from_str(&text).context("not a replay")?;
        ensure!(
            head["format"] != "graze2d",
            "not a replay but a collider file, which `graze show` draws over its picture; \
             the Lab takes the PNG itself"
        );
        ensure!(head["format"] == FORMAT, "not a replay: its \"format\" is not \"{FORMAT}\"");
        let version = head["version"]
            .as_u64()
            .filter(|&version| version > 0)
            .context("\"version\" must be a number from 1 up")?;
        ensure!(
            version <= VERSION,
            "the replay is version {version}, newer than this game, which reads up to {VERSION}"
        );

        let file: File = serde_json::from_str(&text)?;
        let step = |(index, step): (usize, StoredStep)| {
            step.load().with_context(|| format!("step {}", index + 1))
        };
        let steps = file.steps.into_iter().enumerate().map(step).collect::<Result<Vec<_>>>()?;
        let replay = Replay { setup: file.setup, steps, state: file.state };
        let length = replay.ticks();
        ensure!(length <= MAX_TICKS, "the replay is {length} ticks long, which is more than a day");
        Ok(replay)
    }

    /// How long it lasts.
    pub fn ticks(&self) -> u64 {
        let ticks = |step: &Step| if let Step::Hold { ticks, .. } = step { *ticks } else { 0 };
        self.steps.iter().map(ticks).map(u64::from).sum()
    }

    /// JSON with one step a line.
    pub fn to_json(&self) -> Result<String> {
        let steps = self
            .steps
            .iter()
            .map(|step| Ok(format!("\n    {}", serde_json::to_string(&StoredStep::of(step))?)));
        Ok(format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"setup\": {},\n  \"state\": {},\n  \"steps\": [{}\n  ]\n}}\n",
            serde_json::to_string(&self.setup)?,
            serde_json::to_string(&self.state)?,
            steps.collect::<Result<Vec<_>>>()?.join(","),
        ))
    }
}

impl StoredStep {
    fn of(step: &Step) -> StoredStep {
        match step {
            Step::Hold { ticks, keys } => {
                StoredStep::Hold(*ticks, to_letters(keys[0]), to_letters(keys[1]))
            }
            Step::Do(Command::Start(setup)) => StoredStep::Start(*setup),
            Step::Do(Command::Restart) => StoredStep::Restart,
            Step::Do(Command::NextCollider) => StoredStep::NextCollider,
            Step::Do(Command::More) => StoredStep::More,
            Step::Do(Command::Fewer) => StoredStep::Fewer,
            Step::Do(Command::ReopenLab) => StoredStep::ReopenLab,
            Step::Do(Command::NextAlpha) => StoredStep::NextAlpha,
            Step::Do(Command::ToggleBackground) => StoredStep::ToggleBackground,
            Step::Do(Command::Load { name, png }) => {
                StoredStep::Load { name: name.clone(), png: BASE64_STANDARD.encode(png) }
            }
        }
    }

    fn load(self) -> Result<Step> {
        Ok(Step::Do(match self {
            StoredStep::Hold(ticks, first, second) => {
                return Ok(Step::Hold {
                    ticks,
                    keys: [from_letters(&first)?, from_letters(&second)?],
                });
            }
            StoredStep::Start(setup) => Command::Start(setup),
            StoredStep::Restart => Command::Restart,
            StoredStep::NextCollider => Command::NextCollider,
            StoredStep::More => Command::More,
            StoredStep::Fewer => Command::Fewer,
            StoredStep::ReopenLab => Command::ReopenLab,
            StoredStep::NextAlpha => Command::NextAlpha,
            StoredStep::ToggleBackground => Command::ToggleBackground,
            StoredStep::Load { name, png } => Command::Load {
                name,
                png: BASE64_STANDARD.decode(png).context("\"png\" is not base64")?,
            },
        }))
    }
}

fn to_letters(Controls { left, right, thrust, brake, fire }: Controls) -> String {
    LETTERS
        .into_iter()
        .zip([left, right, thrust, brake, fire])
        .filter_map(|(letter, held)| held.then_some(letter))
        .collect()
}

fn from_letters(keys: &str) -> Result<Controls> {
    if let Some(other) = keys.chars().find(|letter| !LETTERS.contains(letter)) {
        bail!("{other:?} is not a key: the keys are L, R, T, B and F");
    }
    let [left, right, thrust, brake, fire] = LETTERS.map(|letter| keys.contains(letter));
    Ok(Controls { left, right, thrust, brake, fire })
}

//! Filters, and a game's own test of a body with no call back into the game.
//!
//! A callback could throw, or use the world that is being searched. So a query with a test runs in
//! rounds: it notes the bodies that have no verdict yet, the binding asks the game about those, and
//! the query runs again. The result of a round that notes nothing is the true one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use graze2d::{BodyId, limits};

use crate::records::{Id, Verdict};
use crate::{Context, Result};

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub mask: u32,
    pub part_mask: u32,
    pub solid_only: bool,
    pub range: Option<f32>,
    pub ignored: &'a [Id],
    /// If the game has a test, all its answers in the earlier rounds of this query.
    pub verdicts: Option<&'a [Verdict]>,
}

/// A round, and the test that the library calls in it, which must be `Sync`.
pub(crate) struct Jury {
    round: Arc<Mutex<Round>>,
    test: Box<dyn Fn(BodyId) -> bool + Send + Sync>,
}

#[derive(Default)]
struct Round {
    /// By slot: the verdict, or the guess that stands for it.
    passes: Vec<Option<bool>>,
    /// The slots that have one.
    judged: Vec<usize>,
    questions: Vec<Id>,
    /// How many more bodies with no verdict are guessed to fail, after which they pass. It is as
    /// many as have been judged, so that a search which ends at the first to pass takes few rounds.
    refusals: usize,
}

impl Round {
    fn start(&mut self, verdicts: &[Verdict]) {
        self.judged.drain(..).for_each(|slot| self.passes[slot] = None);
        self.questions.clear();
        self.refusals = verdicts.len();
        for verdict in verdicts.iter().filter(|it| (it.body.slot as usize) < limits::BODIES) {
            self.record(verdict.body.slot as usize, verdict.passes != 0);
        }
    }

    fn record(&mut self, slot: usize, passes: bool) {
        self.passes.resize(self.passes.len().max(slot + 1), None);
        self.passes[slot] = Some(passes);
        self.judged.push(slot);
    }

    fn test(&mut self, body: BodyId) -> bool {
        self.passes.get(body.slot()).copied().flatten().unwrap_or_else(|| {
            let guess = self.refusals == 0;
            self.refusals = self.refusals.saturating_sub(1);
            self.record(body.slot(), guess);
            self.questions.push(body.into());
            guess
        })
    }
}

impl Default for Jury {
    fn default() -> Self {
        let round = Arc::<Mutex<Round>>::default();
        Self { round: round.clone(), test: Box::new(move |body| lock(&round).test(body)) }
    }
}

fn lock(round: &Mutex<Round>) -> MutexGuard<'_, Round> {
    round.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jury {
    /// Starts a round, and gives the library's filter for it.
    pub fn start(&self, filter: Filter<'_>) -> graze2d::Filter<'_> {
        let mut made = graze2d::Filter::ALL.with_mask(filter.mask).with_part_mask(filter.part_mask);
        made = filter.ignored.iter().fold(made, |made, &body| made.ignoring(body.into()));
        made = filter.range.map_or(made, |range| made.with_range(range));
        if filter.solid_only {
            made = made.solid_only();
        }
        if let Some(verdicts) = filter.verdicts {
            lock(&self.round).start(verdicts);
            made = made.only(&*self.test);
        }
        made
    }
}

/// # A game's own test
impl Context {
    /// Whether the last query with [`Filter::verdicts`] had to guess.
    pub fn has_questions(&self) -> bool {
        !lock(&self.jury.round).questions.is_empty()
    }

    /// The bodies that it guessed about.
    pub fn questions(&mut self) -> Result<&[Id]> {
        Ok(self.lists[0].fill(lock(&self.jury.round).questions.iter().copied()))
    }
}

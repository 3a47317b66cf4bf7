//! Which sprite of the art is which of those that the file knows. The picture counts first, so that
//! edits stay with it through renames, repacks and inserted cells. What was redrawn is then known by
//! its neighbours, its place or its name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::art::digest::Digest;
use crate::fit::matching::{Matching, Rule};

/// A sprite, as it was or as it is.
#[derive(Clone)]
pub struct Sighting {
    /// The identity of its file.
    pub file: PathBuf,
    /// Its name there.
    pub name: String,
    /// The digest of the name that its frame was given, or would be.
    pub title: Option<Digest>,
    pub colours: Option<Digest>,
    /// Whether it was gone already at the last update.
    pub is_gone: bool,
}

impl Sighting {
    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// What the frames of one numbered run share, such as `walk_0` and `walk_1`.
    pub fn run(&self) -> (&Path, [String; 2]) {
        let file = self.file.file_name().unwrap_or_default().to_string_lossy();
        (self.folder(), [&file, &self.name[..]].map(|text| text.replace(char::is_numeric, "")))
    }

    /// The order in which both lists must be given.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        (self.is_gone, self.run())
            .cmp(&(other.is_gone, other.run()))
            .then_with(|| natord::compare(&self.name, &other.name))
            .then_with(|| self.file.cmp(&other.file))
    }
}

/// Where files and folders went, judged by most of the sprites that were in them.
#[derive(Default)]
pub struct Moves(BTreeMap<PathBuf, PathBuf>);

impl Moves {
    pub fn of(&self, file: &Path) -> PathBuf {
        let beside = || Some(self.0.get(file.parent()?)?.join(file.file_name()?));
        self.0.get(file).cloned().or_else(beside).unwrap_or_else(|| file.into())
    }
}

pub struct Identifier<'a> {
    old: &'a [Sighting],
    new: &'a [Sighting],
    pub found: Matching,
}

impl<'a> Identifier<'a> {
    pub fn new(old: &'a [Sighting], new: &'a [Sighting]) -> Self {
        Self { old, new, found: Matching::new(old.len(), new.len()) }
    }

    /// Pairs sprites that look alike. Unless a look `is_telling`, it needs the same name too.
    pub fn by_look(
        &mut self,
        then: impl Fn(usize) -> Option<Digest>,
        now: impl Fn(usize) -> Option<Digest>,
        is_telling: impl Fn(usize) -> bool,
    ) {
        let (old, new) = (self.old, self.new);
        let telling = |at: usize| then(at).filter(|_| is_telling(at));
        let in_run = |at: usize| Some((telling(at)?, old[at].run())).filter(|_| !old[at].is_gone);
        let new_in_run = |at: usize| Some((now(at)?, new[at].run()));
        let named = |at: usize| Some((then(at)?, &old[at].name));
        let new_named = |at: usize| Some((now(at)?, &new[at].name));
        let new_placed = |at: usize| Some((new_named(at)?, new[at].file.clone()));

        // Twins in a run keep their order, whatever is inserted before them.
        self.found.pair(Rule::Equal, in_run, new_in_run);
        self.found.pair(Rule::Any, |at| Some((named(at)?, old[at].file.clone())), new_placed);
        self.found.pair(Rule::Unique, named, new_named);
        self.found.pair(Rule::Unique, telling, &now);
        let moves = self.moves();
        self.found.pair(Rule::Any, |at| Some((named(at)?, moves.of(&old[at].file))), new_placed);
        self.found.pair(Rule::Any, named, new_named);
        self.found.pair(Rule::Any, in_run, new_in_run);
        self.found.pair(Rule::Any, telling, &now);
    }

    /// Pairs the sprites that were redrawn.
    pub fn by_name(&mut self) {
        let (old, new, moves) = (self.old, self.new, self.moves());
        self.by_neighbours();
        // A name that passed to another picture no longer stands for the one that went.
        let held = old.iter().filter(|it| !it.is_gone).map(|it| (&it.file, &it.name));
        let held = BTreeSet::from_iter(held);
        let named = |at: usize| {
            Some(&old[at]).filter(|it| !it.is_gone || !held.contains(&(&it.file, &it.name)))
        };
        let new_place = |at: usize| Some((new[at].file.clone(), &new[at].name));
        self.found.pair(
            Rule::Any,
            |at| named(at).map(|it| (moves.of(&it.file), &it.name)),
            new_place,
        );
        self.found.pair(Rule::Any, |at| named(at).map(|it| (it.file.clone(), &it.name)), new_place);
        self.found.pair(Rule::Any, |at| named(at)?.title, |at| new[at].title);
    }

    /// In a run whose numbers have shifted, pairs those that lie between the same two sprites.
    fn by_neighbours(&mut self) {
        let (old, new) = (self.old, self.new);
        let partner = |at: usize| self.found.partner(at).filter(|_| !old[at].is_gone);
        let mut is_shifted = vec![false; new.len()];
        for (from, to) in (0..old.len()).filter_map(|from| Some((from, partner(from)?))) {
            is_shifted[to] = old[from].name != new[to].name;
        }
        let then = neighbours(old, partner);
        let now = neighbours(new, |at| self.found.is_taken(at).then_some(at));
        let has_shifted = |gap: &[Option<usize>; 2]| gap.iter().flatten().any(|&at| is_shifted[at]);
        self.found.pair(Rule::Equal, |at| Some(then[at]).filter(has_shifted), |at| Some(now[at]));
    }

    pub fn moves(&self) -> Moves {
        let mut votes = BTreeMap::<(&Path, &Path), usize>::new();
        for (at, from) in self.old.iter().enumerate() {
            if let Some(to) = self.found.partner(at).map(|to| &self.new[to]) {
                *votes.entry((&from.file, &to.file)).or_default() += 1;
                *votes.entry((from.folder(), to.folder())).or_default() += 1;
            }
        }
        // The last vote for a path wins, and a tie goes to staying.
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|&((from, to), count)| (count, from == to));
        Moves(votes.into_iter().map(|((from, to), _)| (from.into(), to.into())).collect())
    }
}

/// For each sprite, the nearest `known` one before it and after it in its run.
fn neighbours(all: &[Sighting], known: impl Fn(usize) -> Option<usize>) -> Vec<[Option<usize>; 2]> {
    let mut gaps = vec![[None; 2]; all.len()];
    for at in 1..all.len() {
        let back = all.len() - 1 - at;
        for (side, to, from) in [(0, at, at - 1), (1, back, back + 1)] {
            if all[to].run() == all[from].run() && all[to].is_gone == all[from].is_gone {
                gaps[to][side] = known(from).or(gaps[from][side]);
            }
        }
    }
    gaps
}

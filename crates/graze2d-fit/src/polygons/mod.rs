//! Fits polygons: traces the mask's contours, simplifies them greedily, then improves them by
//! simulated annealing and iterated local search.
//!
//! In: a sprite, and either a budget of vertices or a match to reach. Out: outlines and holes in
//! quarter pixels, which neither cross nor touch.

mod corridor;
mod edge_grid;
mod edits;
mod memo;
mod outline;
mod sample_counter;
mod search;
mod simplify;
mod start;
mod target;

pub use corridor::Corridor;
use memo::Memo;
use outline::Outline;
use sample_counter::SampleCounter;
pub use target::Goal;
use target::Target;

use crate::sort::sort_by;
use crate::{
    Bound,
    pixels::{Mirrors, Sprite},
    random::Random,
    rings::Ring,
};

/// The most vertices that are simplified one by one. A longer outline is traced from blocks.
pub const MAX_TRACED: u64 = 100_000;

/// An outline with more edges than this skips the local search, since one vertex more or less is
/// not worth a pass over them all.
const MAX_SEARCHED: usize = 4096;

/// The best rings found with at most `budget` vertices; `None` if none has this symmetry.
pub fn best_within(sprite: &Sprite, mirrors: Mirrors, budget: i32) -> Option<Vec<Ring>> {
    if budget < mirrors.copies() {
        return None;
    }
    let (counter, memo) = (&SampleCounter::new(sprite), &Memo::default());
    let target = Target { sprite, counter, memo, mirrors, goal: None };
    let random = &mut Random::default();
    let mut starts = simplified(target, budget, random);
    if let Some(long) = starts.iter_mut().find(|start| start.len() > MAX_SEARCHED) {
        long.anneal_all(budget, 30, sprite.effort.deadline_after(0.5), random);
        return Some(long.unfold());
    }
    let mut best =
        successive_halving(target, starts, budget, 1.0, sprite.effort.share_left() - 0.1, random)?;
    finish(&mut best, 0.1, random);
    (best.len() > 0).then(|| best.unfold())
}

/// Up to three random simplifications to the budget, of the finest tracing that does not jam. An
/// outline *jams* when it is over the budget and no valid edit removes a vertex.
fn simplified<'a>(target: Target<'a>, budget: i32, random: &mut Random) -> Vec<Outline<'a>> {
    let effort = &target.sprite.effort;
    let patience = effort.deadline_after(0.5);
    for mut traced in target.tracings(target.sprite.bound) {
        // Once much effort has been lost on tracings that jammed, only short tracings are tried.
        if traced.len() > MAX_SEARCHED / 4 && !effort.is_before(patience) {
            continue;
        }
        traced.simplify(if budget as usize > MAX_SEARCHED { budget } else { 3 * budget }, 0.0);
        let deadline = effort.deadline_after(0.2);
        let starts: Vec<Outline> = (0..3)
            .take_while(|_| traced.vertices() <= 3 * budget.max(100) && effort.is_before(deadline))
            .filter_map(|_| traced.clone().resized(budget, deadline, random))
            .collect();
        if !starts.is_empty() {
            return starts;
        }
    }
    Vec::new()
}

/// The rings with the fewest vertices found that reach the goal; `None` if none was found.
pub fn fewest_reaching(sprite: &Sprite, mirrors: Mirrors, goal: Goal) -> Option<Vec<Ring>> {
    let (counter, memo) = (&SampleCounter::new(sprite), &Memo::default());
    let target = Target { sprite, counter, memo, mirrors, goal: Some(goal) };
    let random = &mut Random::default();
    let goal = goal.score;
    let fewest = mirrors.copies().max(3);
    // Blocks that stand for a long outline can lose a thin line, unless they cover every pixel.
    let bounds =
        [sprite.bound].into_iter().chain((sprite.bound == Bound::Free).then_some(Bound::Cover));
    let tracings = bounds.flat_map(|bound| target.tracings(bound).take(1));
    let mut starts = tracings.chain(target.envelopes().take(1));
    let mut best = starts.find_map(|mut outline| {
        outline.simplify(fewest, goal);
        if outline.score() < goal {
            outline.anneal_all(i32::MAX, 100, sprite.effort.deadline_after(0.1), random);
        }
        (outline.score() >= goal).then_some(outline)
    })?;
    if best.len() > MAX_SEARCHED {
        return Some(best.unfold());
    }
    let deadline = sprite.effort.deadline_after(0.5 * sprite.effort.share_left());
    while sprite.effort.is_before(deadline) {
        let before = best.vertices();
        best.remove_vertices(goal, deadline, random);
        let mut annealed = best.clone();
        annealed.anneal_all(best.vertices(), 30, deadline, random);
        if annealed.score() > best.score() {
            best = annealed;
        }
        if best.vertices() == before {
            break;
        }
    }
    let deadline = sprite.effort.deadline_after(0.55 * sprite.effort.share_left());
    while best.vertices() > fewest && sprite.effort.is_before(deadline) {
        let budget = best.vertices() - 1;
        let mut next = best.clone();
        next.simplify(budget, 0.0);
        next.anneal_all(budget, 30, deadline, random);
        let next = Vec::from_iter((next.vertices() <= budget).then_some(next));
        match successive_halving(
            target,
            next,
            budget,
            goal,
            0.9 * sprite.effort.share_left(),
            random,
        ) {
            Some(next) if next.score() >= goal => best = next,
            _ => break,
        }
        best.simplify(fewest, goal);
    }
    finish(&mut best, 0.12, random);
    Some(best.unfold())
}

/// Searches from each candidate and from an envelope, dropping the worse half after every round,
/// for `share` of the effort in all. Stops early at a match of `enough`.
fn successive_halving<'a>(
    target: Target<'a>,
    mut candidates: Vec<Outline<'a>>,
    budget: i32,
    enough: f64,
    share: f64,
    random: &mut Random,
) -> Option<Outline<'a>> {
    let effort = &target.sprite.effort;
    // With more vertices to spend, an envelope seldom wins.
    if (budget < 10 || candidates.is_empty())
        && candidates.iter().all(|outline| outline.score() < enough)
    {
        let deadline = effort.deadline_after(0.1);
        candidates
            .extend(target.envelopes().find_map(|plain| plain.resized(budget, deadline, random)));
    }
    let rounds = candidates.len().next_power_of_two().ilog2() + 1;
    for _ in 0..rounds {
        let each = share / f64::from(rounds) / candidates.len() as f64;
        for outline in &mut candidates {
            outline.improve(budget, enough, effort.deadline_after(each), random);
            if outline.score() >= enough {
                return Some(outline.clone());
            }
        }
        sort_by(&mut candidates, |a, b| b.score().total_cmp(&a.score()));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.pop()
}

/// Anneals slowly for `share` of the effort, then removes the vertices that add nothing.
fn finish(best: &mut Outline, share: f64, random: &mut Random) {
    let deadline = best.target.sprite.effort.deadline_after(share);
    while best.len() > 0 && best.score() < 1.0 && best.target.sprite.effort.is_before(deadline) {
        let mut next = best.clone();
        next.anneal_all(best.vertices(), 600, deadline, random);
        if next.score() > best.score() {
            *best = next;
        }
    }
    best.simplify(3, best.score());
}

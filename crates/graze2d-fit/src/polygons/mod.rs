//! Fits polygons: simplify the traced outline by what each vertex is worth, then search.

mod edits;
mod grid;
mod measure;
mod outline;
mod search;
mod shrink;
mod start;

use measure::Target;
use outline::Outline;

use crate::{
    pixels::{Mirrors, Sprite},
    random::Random,
    rings::Ring,
};

/// The most vertices that are simplified one by one. A longer outline is traced from blocks.
pub const MAX_TRACED: u64 = 100_000;

/// The best rings found with at most `budget` vertices; `None` if none has this symmetry.
pub fn best_within(sprite: &Sprite, mirrors: Mirrors, budget: i32) -> Option<Vec<Ring>> {
    if budget < mirrors.copies() {
        return None;
    }
    let (target, random) = (Target { sprite, mirrors }, &mut Random::default());
    let traced = target.tracings().find_map(|mut outline| {
        outline.shrink(2 * budget, 0.0);
        outline.resized(budget, sprite.effort.after(0.2), random)
    });
    let best = race(target, traced, budget, 1.0, 1.0, random)?;
    (best.len() > 0).then(|| best.unfold())
}

/// The rings with the fewest vertices found that reach the match; `None` if none was found.
pub fn fewest_reaching(sprite: &Sprite, mirrors: Mirrors, goal: f64) -> Option<Vec<Ring>> {
    let (target, random) = (Target { sprite, mirrors }, &mut Random::default());
    let fewest = mirrors.copies().max(3);
    let mut starts = target.tracings().take(1).chain(target.envelopes().take(1));
    let mut best = starts.find_map(|mut outline| {
        outline.shrink(fewest, goal);
        if outline.score() < goal {
            outline.polish(i32::MAX, 100, sprite.effort.after(0.1), random);
        }
        (outline.score() >= goal).then_some(outline)
    })?;
    let deadline = sprite.effort.after(0.5);
    while best.vertices() > fewest && sprite.effort.before(deadline) {
        let budget = best.vertices() - 1;
        let mut next = best.clone();
        next.shrink(budget, 0.0);
        next.polish(budget, 30, deadline, random);
        let next = (next.vertices() <= budget).then_some(next);
        match race(target, next, budget, goal, 0.35, random) {
            Some(next) if next.score() >= goal => best = next,
            _ => break,
        }
        best.shrink(fewest, goal);
    }
    finish(&mut best, 0.08, random);
    Some(best.unfold())
}

/// Searches briefly from `traced` and from an envelope, then spends the rest of `share` on the
/// better of the two. Stops early at a match of `enough`.
fn race<'a>(
    target: Target<'a>,
    traced: Option<Outline<'a>>,
    budget: i32,
    enough: f64,
    share: f64,
    random: &mut Random,
) -> Option<Outline<'a>> {
    let after = |part: f64| target.sprite.effort.after(share * part);
    let mut best = traced;
    if let Some(traced) = &mut best {
        traced.improve(budget, enough, after(0.2), random);
        if traced.score() >= enough {
            return best;
        }
    }
    let deadline = after(0.2);
    if let Some(mut plain) = target.envelopes().find_map(|o| o.resized(budget, deadline, random)) {
        plain.improve(budget, enough, deadline, random);
        best = best.filter(|traced| traced.score() >= plain.score()).or(Some(plain));
    }
    let mut best = best?;
    best.improve(budget, enough, after(0.85 - 2.0 * 0.2), random);
    finish(&mut best, share * 0.15, random);
    Some(best)
}

/// A slow last polish, and the removal of vertices that add nothing.
fn finish(best: &mut Outline, share: f64, random: &mut Random) {
    let deadline = best.target.sprite.effort.after(share);
    while best.len() > 0 && best.score() < 1.0 && best.target.sprite.effort.before(deadline) {
        let mut next = best.clone();
        next.polish(best.vertices(), 200, deadline, random);
        if next.score() > best.score() {
            *best = next;
        }
    }
    best.shrink(3, best.score());
}

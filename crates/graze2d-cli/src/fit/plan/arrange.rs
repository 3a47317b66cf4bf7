//! The names and the order of the new file's frames. Both follow the art unless the user set them.

use std::collections::{BTreeMap, BTreeSet};

use super::Job;
use super::names;
use super::recognise::{Known, Present};
use super::sources::{Link, Sources};
use crate::art::digest;
use crate::art::record::{Record, Source};
use crate::fit::update::stamp::Stamp;

/// Who gets a name that two frames want: the first of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Kept,
    Renamed,
    New,
    /// Its art is gone, and another picture may have its name now.
    Orphaned,
}

pub fn arrange(jobs: &mut Vec<Job>, known: &[Known], present: &[Present], sources: &Sources) {
    let by_key = present.iter().map(|sprite| (Link::to(&sprite.item).key(), sprite));
    let by_key = BTreeMap::from_iter(by_key);
    let sprite_of = |job: &Job| {
        let link = job.link.as_ref().filter(|_| job.item.is_some())?;
        by_key.get(&link.key()).copied()
    };
    let sprites = Vec::from_iter(jobs.iter().map(sprite_of));
    let claims = jobs.iter().zip(&sprites).map(|(job, &sprite)| claim(job, sprite, sources));
    let claims = Vec::from_iter(claims);

    let (mut taken, mut turns) = (BTreeSet::new(), Vec::from_iter(0..jobs.len()));
    turns.sort_by_key(|&index| claims[index]);
    for index in turns {
        let job = &mut jobs[index];
        job.name = match (claims[index], sprites[index]) {
            (Claim::Renamed | Claim::New, Some(Present { item, title, .. })) => {
                names::claim(title, Some(item.sprite().file()), &mut taken)
            }
            _ => names::claim(&job.name, None, &mut taken),
        };
    }

    // Where the numbers of a run have shifted, its frames swap places so as to count up again.
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for (index, sprite) in sprites.iter().enumerate() {
        sprite.iter().for_each(|sprite| runs.entry(sprite.sighting.run()).or_default().push(index));
    }
    let ranks = known.iter().flat_map(|known| known.jobs.iter().map(|&job| (job, known.rank)));
    let ranks = BTreeMap::from_iter(ranks);
    let mut places = Vec::from_iter(0..jobs.len());
    for run in runs.values() {
        let has_shifted = run.iter().any(|&index| claims[index] == Claim::Renamed);
        if has_shifted && run.iter().filter_map(|index| ranks.get(index)).is_sorted() {
            let mut sorted = Vec::from_iter(run.iter().filter_map(|&at| Some((at, sprites[at]?))));
            sorted.sort_by(|a, b| a.1.sighting.order(&b.1.sighting));
            sorted.iter().zip(run).for_each(|(&(index, _), &place)| places[index] = place);
        }
    }
    let mut placed = Vec::from_iter(places.into_iter().zip(jobs.drain(..)));
    placed.sort_by_key(|&(place, _)| place);
    jobs.extend(placed.into_iter().map(|(_, job)| job));
}

fn claim(job: &Job, sprite: Option<&Present>, sources: &Sources) -> Claim {
    let Some((_, old)) = job.old else { return Claim::New };
    let is_as_given =
        Stamp::of(old, None).is_some_and(|stamp| stamp.name == digest::json(&old.name()));
    let then = Source::load(old.extras()).ok().flatten().filter(|_| is_as_given);
    let Some((then, now)) = then.map(|source| sources.link(source)).zip(job.link.as_ref()) else {
        return Claim::Kept;
    };
    // A name that was lengthened to tell it apart stays so for as long as its file does.
    let has_moved = then.name != now.name || old.name() != then.name && then.key() != now.key();
    match sprite {
        Some(sprite) if sprite.title != old.name() && (has_moved || then.gone) => Claim::Renamed,
        None if job.item.is_none() && (then.gone || sources.is_gone(&then)) => Claim::Orphaned,
        _ => Claim::Kept,
    }
}

//! Finds each sprite that the file knows among the sprites of the art now.

use std::collections::{BTreeMap, BTreeSet};

use super::Job;
use super::identify::{Identifier, Moves, Sighting};
use super::names;
use super::sources::{Link, Sources};
use crate::art::digest::{self, Digest};
use crate::art::library::Item;
use crate::art::paths::identity;
use crate::fit::survey::{self, Survey};
use crate::fit::update::stamp::{self, Stamp};
use crate::progress::in_parallel;
use crate::report::Result;

/// A sprite that the file knows.
pub struct Known {
    pub link: Link,
    pub colours: Option<Digest>,
    /// The jobs of its frames: none if it was deleted by hand, and several if it was copied.
    pub jobs: Vec<usize>,
    /// Its place among the known sprites, in which those of a numbered run count upwards.
    pub rank: usize,
    /// The index of the sprite that it is now.
    pub now: Option<usize>,
}

/// A sprite of the art.
pub struct Present {
    pub item: Item,
    /// The name that a first fit would give its frame.
    pub title: String,
    pub sighting: Sighting,
}

/// Looks at every picture, which also finds broken images before any fitting starts.
pub fn present(items: Vec<Item>) -> Result<Vec<Present>> {
    let places = items.iter().map(|item| (item.sprite().file(), item.name()));
    let titles = names::tell_apart(&Vec::from_iter(places));
    let colours = in_parallel("reading", &items, survey::colours)?;
    let present = items.into_iter().zip(titles).zip(colours).map(|((item, title), colours)| {
        let (file, name) = (identity(item.sprite().file()), item.name().into());
        let title_digest = Some(digest::json(&title));
        let sighting = Sighting { file, name, title: title_digest, colours, is_gone: false };
        Present { item, title, sighting }
    });
    Ok(present.collect())
}

/// The sprites of the `jobs` that have no art yet, and those whose frames were deleted by hand.
pub fn known(jobs: &[Job], sources: &Sources) -> Vec<Known> {
    let key = |link: &Link| (link.key(), link.gone, link.picture);
    let mut all = BTreeMap::new();
    for (link, colours) in sources.seen_frames() {
        all.insert(key(&link), Known { link, colours, jobs: Vec::new(), rank: 0, now: None });
    }
    for (index, job) in jobs.iter().enumerate() {
        let Some(link) = &job.link else { continue };
        if job.item.is_some() {
            all.remove(&key(link));
            continue;
        }
        let (colours, jobs) = (link.picture, Vec::new());
        let unlisted = Known { link: link.clone(), colours, jobs, rank: 0, now: None };
        all.entry(key(link)).or_insert(unlisted).jobs.push(index);
    }
    all.into_values().collect()
}

/// Fills in what each known sprite is now, and tells where files and folders went.
pub fn recognise(known: &mut Vec<Known>, present: &[Present], jobs: &[Job]) -> Result<Moves> {
    let stamp_of = |known: &Known| Stamp::of(jobs[*known.jobs.first()?].old?.1, None);
    let mut sighted = Vec::from_iter(known.drain(..).map(|known| {
        let stamp = stamp_of(&known);
        (sighting(&known, stamp.as_ref()), (stamp, known))
    }));
    sighted.sort_by(|a, b| a.0.order(&b.0));
    let (old, (stamps, sorted)): (Vec<_>, (Vec<_>, Vec<_>)) = sighted.into_iter().unzip();
    *known = sorted;
    let mut order = Vec::from_iter(0..present.len());
    order.sort_by(|&a, &b| present[a].sighting.order(&present[b].sighting));
    let new = Vec::from_iter(order.iter().map(|&at| present[at].sighting.clone()));

    let mut identifier = Identifier::new(&old, &new);
    identifier.by_look(|at| old[at].colours, |at| new[at].colours, |_| true);

    // A recoloured sprite, or one in a file of release 0.1.0, is known by its silhouette. That is
    // stamped together with the frame's settings, so each of those needs a look of its own.
    let mut uses = BTreeMap::<Digest, usize>::new();
    stamps.iter().flatten().for_each(|stamp| *uses.entry(stamp.art).or_default() += 1);
    let job_of = |at: usize| known[at].jobs.first().map(|&job| &jobs[job]);
    let lost = (0..old.len()).filter(|&at| identifier.found.partner(at).is_none());
    let fittings = lost.filter_map(job_of).map(|job| (digest::json(&job.fitting), &job.fitting));
    for fitting in BTreeMap::from_iter(fittings).into_values() {
        let free = Vec::from_iter((0..new.len()).filter(|&at| !identifier.found.is_taken(at)));
        let look = |&at: &usize| Ok((at, survey::survey(&present[order[at]].item, fitting)?.0));
        let looks: BTreeMap<usize, Survey> =
            in_parallel("reading", &free, look)?.into_iter().collect();
        let plain = looks.values().filter(|look| look.is_plain()).map(|look| look.art);
        let plain = BTreeSet::from_iter(plain);
        let then = |at: usize| stamps[at].as_ref().map(|stamp| stamp.art);
        let has_no_colours = |at: usize| {
            let frame = job_of(at).and_then(|job| job.old);
            old[at].colours.is_none() && frame.is_some_and(|(_, frame)| stamp::is_fitted(frame))
        };
        let is_telling = |at: usize| {
            then(at)
                .is_some_and(|art| !plain.contains(&art) && (uses[&art] == 1 || has_no_colours(at)))
        };
        identifier.by_look(then, |at| Some(looks.get(&at)?.art), is_telling);
    }
    identifier.by_name();

    for (rank, known) in known.iter_mut().enumerate() {
        (known.rank, known.now) = (rank, identifier.found.partner(rank).map(|at| order[at]));
    }
    Ok(identifier.moves())
}

fn sighting(known: &Known, stamp: Option<&Stamp>) -> Sighting {
    let (link, colours, is_gone) = (&known.link, known.colours, known.link.gone);
    if is_gone && known.jobs.is_empty() {
        // Only its own picture stays deleted. A new one under its name must get a collider.
        let (file, name) = Default::default();
        return Sighting { file, name, title: None, colours, is_gone };
    }
    let title = stamp.map_or(digest::json(&link.name), |stamp| stamp.name);
    let (file, name) = link.key();
    Sighting { file, name, title: Some(title), colours, is_gone }
}

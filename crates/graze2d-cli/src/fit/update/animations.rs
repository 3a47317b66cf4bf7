//! What becomes of each animation.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use graze2d_io::{Animation, Colliders};

use super::fields::{Side, Verdict, judge};
use super::frames::Step;
use super::script::{self, Reader, Script};
use super::{Change, Kind, Log, stamp};
use crate::art::digest::{self, Digest};
use crate::art::library::Item;
use crate::art::paths::Home;
use crate::art::record::{Origin, Record, Source};
use crate::fit::Args;
use crate::fit::matching::{Matching, Rule};
use crate::fit::plan::sources::{Key, Link};
use crate::fit::plan::{Plan, names};
use crate::report::Result;

/// The frames that hand-made or hand-edited animations play, which must outlive their art.
pub fn edited_members(old: &Colliders, origin: &Origin) -> BTreeSet<usize> {
    let reader = Reader::new(old, origin);
    let edited = old.animations().iter().filter(|animation| reader.is_edited(animation));
    edited.flat_map(|animation| reader.members(animation)).flatten().collect()
}

/// Records what the indices of a file's animations stand for.
pub fn record(file: &Colliders, origin: &mut Origin) {
    let played = |own: &Animation| (own.name().into(), digest::json(&own.frames()));
    origin.played = file.animations().iter().map(played).collect();
    let frames = file.frames().iter().filter(|_| !origin.played.is_empty());
    origin.order = frames.map(script::id).collect();
}

/// An animation of the art.
struct Fresh {
    link: Link,
    /// Over the new file's frames, and named apart from the art's others.
    animation: Animation,
    /// Its stamp, had release 0.1.0 written it.
    released: Digest,
}

/// An animation of the new file.
struct Draft {
    animation: Animation,
    /// Where it comes from, and what that gave last time.
    source: Option<(Source, Option<Animation>)>,
    /// The name that it is to claim, unless it keeps its own.
    new_name: Option<(String, PathBuf)>,
    /// The digest of the name that it was given, if the user has changed that.
    given_name: Option<Digest>,
}

pub fn update(
    plan: &Plan,
    args: &Args,
    old: &Colliders,
    steps: &[Step],
    changes: &mut Vec<Change>,
) -> Result<Vec<Animation>> {
    let moved = steps.iter().zip(0..).filter_map(|(step, to)| Some((step.job.old?.0, to)));
    let (reader, home) = (Reader::new(old, &plan.sources.past), Home::of(args.target()));
    let update = Update { plan, args, reader, moved: moved.collect(), home };
    let fresh = from_art(plan, steps);
    let mut links = Vec::new();
    for own in old.animations() {
        let source = Source::load(own.extras());
        let source = source.map_err(|cause| format!("animation {:?}: {cause}", own.name()))?;
        let source = source.filter(|_| own.extras().contains_key(Script::KEY));
        links.push(source.map(|source| plan.sources.link(source)));
    }
    let found = update.pair(old.animations(), &links, &fresh);

    let mut drafts = Vec::new();
    for (index, (own, link)) in old.animations().iter().zip(&links).enumerate() {
        let mut log = Log::new("animation", own.name());
        let art = found.partner(index).map(|index| &fresh[index]);
        drafts.extend(update.revise(own, link.as_ref(), art, &mut log));
        changes.extend(log.changes);
    }
    for (index, Fresh { link, animation, .. }) in fresh.iter().enumerate() {
        let name = animation.name();
        let is_by_hand =
            old.animation(name).is_ok_and(|own| !own.extras().contains_key(Script::KEY));
        let is_back = args.winner(name) == Some(Side::Art) && old.animation(name).is_err();
        if (!found.is_taken(index) || is_back) && !is_by_hand {
            let mut log = Log::new("animation", name);
            log.add("it is new", Kind::Quiet);
            changes.extend(log.changes);
            drafts.push(Draft {
                animation: animation.clone(),
                source: Some((link.source(&update.home), Some(animation.clone()))),
                new_name: Some((name.into(), link.path.clone())),
                given_name: None,
            });
        }
    }

    let named = drafts.iter().filter(|draft| draft.new_name.is_none());
    let mut taken = named.map(|draft| draft.animation.name().into()).collect();
    Ok(drafts.into_iter().map(|draft| draft.finish(steps, &mut taken)).collect())
}

struct Update<'a> {
    plan: &'a Plan<'a>,
    args: &'a Args,
    reader: Reader<'a>,
    /// From the old file's frames to the new one's.
    moved: BTreeMap<usize, usize>,
    home: Home,
}

impl Update<'_> {
    /// Pairs the file's animations, and then those that were deleted by hand, with the art's.
    fn pair(&self, old: &[Animation], links: &[Option<Link>], fresh: &[Fresh]) -> Matching {
        let mut keys = Vec::from_iter(links.iter().map(|link| link.as_ref().map(Link::key)));
        let kept = BTreeSet::from_iter(keys.iter().flatten().cloned());
        keys.extend(self.plan.sources.seen_animations().difference(&kept).cloned().map(Some));
        let new_key = |new: usize| Some(fresh[new].link.key());
        let moved = |(file, name): Key| (self.plan.moves.of(&file), name);
        let generated = |at: usize| old.get(at).filter(|_| keys[at].is_some());

        let mut found = Matching::new(keys.len(), fresh.len());
        found.pair(Rule::Any, |at| keys[at].clone().map(moved), new_key);
        found.pair(Rule::Any, |at| keys[at].clone(), new_key);
        let name = |new: usize| Some(fresh[new].animation.name());
        found.pair(Rule::Any, |at| generated(at).map(Animation::name), name);
        let stamped = |at| self.reader.stamp(generated(at)?).map(|stamp| self.resolve(&stamp));
        let frames = |own: &Animation| Some(own.frames().to_vec()).filter(|list| !list.is_empty());
        found.pair(Rule::Unique, |at| frames(&stamped(at)?), |new| frames(&fresh[new].animation));
        found
    }

    /// A script of the old file, over the new one's frames.
    fn resolve(&self, script: &Script) -> Animation {
        let model = Animation::new("", [])
            .with_direction(script.direction)
            .with_repeat(script.repeat)
            .with_durations(script.durations.iter().copied());
        let frames =
            script.frames.iter().map(|&id| self.moved.get(&self.reader.index(id)?).copied());
        with_frames("", &model, frames)
    }

    fn revise(
        &self,
        own: &Animation,
        link: Option<&Link>,
        art: Option<&Fresh>,
        log: &mut Log,
    ) -> Option<Draft> {
        let members = self.reader.members(own);
        if !members.iter().copied().eq(own.frames().iter().copied().map(Some)) {
            let remedy = "its indices are mended";
            log.add("frames were moved or deleted by hand", Kind::Told(remedy));
        }
        let members = members.iter().map(|&index| self.moved.get(&index?).copied());
        let animation = with_frames(own.name(), own, members);
        let mut draft = Draft { animation, source: None, new_name: None, given_name: None };
        let Some(link) = link else { return Some(draft) };

        let (stamp, mut source) = (self.reader.stamp(own), link.source(&self.home));
        let given_name = stamp.as_ref().map_or(stamp::likely_name(own.name(), &source), |s| s.name);
        draft.given_name = Some(given_name).filter(|&name| name != digest::json(&own.name()));
        let mut base = stamp.map(|stamp| self.resolve(&stamp));
        if let Some(art) = art {
            let is_as_released = stamp::released(own.extras()) == Some([art.released]);
            let then = base.or(is_as_released.then(|| art.animation.clone()));
            let mut then = then.unwrap_or(Animation::new("", []));
            merge(
                &mut then,
                &mut draft.animation,
                &art.animation,
                self.args.winner(own.name()),
                log,
            );
            let has_prefix = own.name() != link.name && art.link.key() != link.key();
            if draft.given_name.is_none()
                && art.animation.name() != own.name()
                && (has_prefix || art.link.name != link.name)
            {
                let cause = format!("it is now called {:?}", art.animation.name());
                log.add(cause, Kind::Told("it is renamed"));
                draft.new_name = Some((art.animation.name().into(), art.link.path.clone()));
            }
            (source, base) = (art.link.source(&self.home), Some(then));
        } else if !source.gone && self.plan.sources.is_gone(link) {
            if !self.reader.is_edited(own) {
                log.add("it is gone from the art", Kind::Told("it is removed"));
                return None;
            }
            log.add(
                "it is gone from the art",
                Kind::Told("it is kept, since it was edited by hand"),
            );
            source.gone = true;
        }
        Some(Draft { source: Some((source, base)), ..draft })
    }
}

/// Brings `file` and `base` up to date but for the conflicts. Steps and their durations are one field.
fn merge(
    base: &mut Animation,
    file: &mut Animation,
    art: &Animation,
    winner: Option<Side>,
    log: &mut Log,
) {
    type Copy = fn(&Animation, &Animation) -> Animation;
    let fields: [(&str, Copy); 3] = [
        ("frames", |to, from| {
            let timed = to.clone().with_durations(from.durations().iter().copied());
            with_frames(to.name(), &timed, from.frames().iter().copied().map(Some))
        }),
        ("direction", |to, from| to.clone().with_direction(from.direction())),
        ("repeat", |to, from| to.clone().with_repeat(from.repeat())),
    ];
    for (name, copy) in fields {
        let alone = |from: &Animation| copy(&Animation::new("", []), from);
        let verdict = judge(alone(base), alone(file), alone(art), winner);
        log.field(name, verdict);
        if verdict == Verdict::Follow {
            *file = copy(file, art);
        }
        if verdict != Verdict::Conflict {
            *base = copy(base, art);
        }
    }
}

impl Draft {
    fn finish(self, steps: &[Step], taken: &mut BTreeSet<String>) -> Animation {
        let Self { animation: own, source, new_name, given_name } = self;
        let name = new_name
            .map_or(own.name().into(), |(name, file)| names::claim(&name, Some(&file), taken));
        let mut animation = renamed(&name, &own);
        let Some((source, base)) = source else { return animation };
        source.save(animation.extras_mut());
        if let Some(base) = base {
            let ids = base.frames().iter().map(|&index| script::id(&steps[index].frame));
            let name = given_name.unwrap_or(digest::json(&name));
            Script::new(name, ids.collect(), &base).save(animation.extras_mut());
        }
        animation
    }
}

/// The art's animations. Maps that share a tileset give its once.
fn from_art(plan: &Plan, steps: &[Step]) -> Vec<Fresh> {
    let frames = steps.iter().enumerate().rev();
    let frames =
        frames.filter_map(|(index, step)| Some((Link::to(step.job.item.as_ref()?).key(), index)));
    let frames: BTreeMap<_, _> = frames.collect();
    let (mut seen, mut all) = (BTreeSet::new(), Vec::new());
    for file in &plan.files {
        for art in file.art.animations() {
            let items = art.frames().iter().map(|&index| Item { file: file.clone(), index });
            let keys = Vec::from_iter(items.map(|item| Link::to(&item).key()));
            let members = keys.iter().map(|key| frames.get(key).copied());
            let present = keys.iter().filter(|key| frames.contains_key(key));
            let names = Vec::from_iter(present.map(|(_, name)| name.as_str()));
            let animation = with_frames(art.name(), art, members);
            let released = script::released(&animation, &names);
            if seen.insert((art.name(), keys)) {
                let link = Link::new(file.path.clone(), art.name(), Default::default());
                all.push(Fresh { link, animation, released });
            }
        }
    }
    let places = all.iter().map(|fresh| (fresh.link.path.as_path(), fresh.link.name.as_str()));
    let names = names::tell_apart(&Vec::from_iter(places));
    for (fresh, name) in all.iter_mut().zip(names) {
        fresh.animation = renamed(&name, &fresh.animation);
    }
    all
}

fn renamed(name: &str, animation: &Animation) -> Animation {
    with_frames(name, animation, animation.frames().iter().copied().map(Some))
}

/// A copy with another name and other frames, less the steps that have no frame.
fn with_frames(
    name: &str,
    animation: &Animation,
    frames: impl Iterator<Item = Option<usize>> + Clone,
) -> Animation {
    let steps = animation.durations().iter().zip(frames.clone());
    let mut copy = Animation::new(name, frames.flatten())
        .with_direction(animation.direction())
        .with_repeat(animation.repeat())
        .with_durations(steps.filter_map(|(&duration, frame)| frame.and(Some(duration))));
    copy.extras_mut().clone_from(animation.extras());
    copy
}

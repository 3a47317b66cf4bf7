//! The same three-way merge as for frames, with each animation as a whole.

use std::collections::{BTreeMap, BTreeSet};

use graze2d_io::{Animation, Colliders, Frame};

use super::frames::Step;
use super::plan::Plan;
use super::sources::{Key, Link};
use super::stamp::{self, Digest};
use super::{Change, names};
use crate::art::library::Item;
use crate::art::paths::Home;
use crate::art::record::{Record, Source};
use crate::report::Result;

/// An animation of the new file.
pub struct Script {
    animation: Animation,
    /// Where it came from, and the digest of what that held.
    source: Option<(Link, Digest)>,
}

impl Script {
    pub fn finish(mut self, home: &Home) -> Animation {
        if let Some((link, digest)) = self.source {
            link.source(home).save(self.animation.extras_mut());
            stamp::save([digest], self.animation.extras_mut());
        }
        self.animation
    }
}

/// The frames that hand-made or hand-edited animations play, which must outlive their art.
pub fn edited_members(old: &Colliders) -> BTreeSet<usize> {
    let edited = old.animations().iter().filter(|animation| is_edited(animation, old));
    edited.flat_map(Animation::frames).copied().collect()
}

fn is_edited(animation: &Animation, old: &Colliders) -> bool {
    let source_name =
        |frame: &Frame| Source::load(frame.extras()).ok().flatten().map(|source| source.name);
    let names = animation.frames().iter().map(|&index| source_name(&old.frames()[index]));
    let names: Vec<_> = names.map(Option::unwrap_or_default).collect();
    let digest = stamp::animation(animation, &Vec::from_iter(names.iter().map(String::as_str)));
    stamp::load(animation.extras()) != Some([digest])
}

pub fn compare(
    plan: &Plan,
    old: &Colliders,
    steps: &[Step],
    changes: &mut Vec<Change>,
) -> Result<Vec<Script>> {
    let by_name: BTreeMap<_, _> =
        (steps.iter().zip(0..)).map(|(step, index)| (step.job.name.as_str(), index)).collect();
    let mut fresh = from_art(plan, steps);
    let mut unused: BTreeMap<Key, usize> =
        fresh.iter().zip(0..).map(|((link, ..), index)| (link.key(), index)).collect();
    let index_of = unused.clone();
    let mut scripts = Vec::new();

    for animation in old.animations() {
        let subject = format!("animation {:?}", animation.name());
        let source =
            Source::load(animation.extras()).map_err(|cause| format!("{subject}: {cause}"))?;
        let mut change =
            |cause, remedy| changes.push(Change { subject: subject.clone(), cause, remedy });
        let moved = |index: usize| by_name.get(old.frames()[index].name()).copied();
        let mut script =
            Script { animation: remap(animation.name(), animation, moved), source: None };
        script.animation.extras_mut().clone_from(animation.extras());

        if let Some((link, [then])) =
            source.map(|source| plan.sources.link(source)).zip(stamp::load(animation.extras()))
        {
            let is_edited = is_edited(animation, old);
            unused.remove(&link.key());
            if let Some((link, art, digest)) = index_of.get(&link.key()).map(|&index| &fresh[index])
            {
                if *digest != then {
                    change("it changed in the art", is_edited.then_some("the hand edit is kept"));
                }
                if !is_edited {
                    script.animation = remap(animation.name(), art, Some);
                    script.animation.extras_mut().clone_from(animation.extras());
                }
                script.source = Some((link.clone(), *digest));
            } else if !plan.sources.is_gone(&link) {
                script.source = Some((link, then));
            } else if is_edited
                || animation.extras().len() > 2
                || !animation.name().contains(&link.name)
            {
                change("it is gone from the art", Some("it is kept, since it was edited by hand"));
                script
                    .animation
                    .extras_mut()
                    .retain(|key, _| key != Source::KEY && key != stamp::KEY);
            } else {
                change("it is gone from the art", Some("it is removed"));
                continue;
            }
        }
        scripts.push(script);
    }

    let names = names::tell_apart(&Vec::from_iter(
        fresh.iter().map(|(link, ..)| (link.path.as_path(), link.name.as_str())),
    ));
    let mut taken = scripts.iter().map(|script| script.animation.name().into()).collect();
    let seen = plan.sources.seen_animations();
    for ((link, art, digest), name) in fresh.drain(..).zip(names) {
        let is_by_hand =
            old.animation(&name).is_ok_and(|own| stamp::load::<1>(own.extras()).is_none());
        if unused.contains_key(&link.key()) && !seen.contains(&link.key()) && !is_by_hand {
            let name = names::claim(&name, &link.path, &mut taken);
            changes.push(Change {
                subject: format!("animation {name:?}"),
                cause: "it is new",
                remedy: None,
            });
            scripts
                .push(Script { animation: remap(&name, &art, Some), source: Some((link, digest)) });
        }
    }
    Ok(scripts)
}

/// The art's animations, over the new file's frames. Maps that share a tileset give its once.
fn from_art(plan: &Plan, steps: &[Step]) -> Vec<(Link, Animation, Digest)> {
    let frames = steps.iter().enumerate().rev();
    let frames =
        frames.filter_map(|(index, step)| Some((Link::to(step.job.item.as_ref()?).key(), index)));
    let frames: BTreeMap<_, _> = frames.collect();
    let mut seen = BTreeSet::new();
    let mut animations = Vec::new();
    for file in &plan.files {
        for art in file.art.animations() {
            let key = |index| Link::to(&Item { file: file.clone(), index }).key();
            if !seen.insert((art.name(), Vec::from_iter(art.frames().iter().copied().map(key)))) {
                continue;
            }
            let animation = remap(art.name(), art, |index| frames.get(&key(index)).copied());
            let members = animation.frames().iter().map(|&index| &steps[index].job.link);
            let members: Vec<_> =
                members.map(|link| link.as_ref().map_or("", |link| &link.name)).collect();
            let link = Link {
                path: file.path.clone(),
                name: art.name().into(),
                reading: Default::default(),
            };
            let digest = stamp::animation(&animation, &members);
            animations.push((link, animation, digest));
        }
    }
    animations
}

/// A copy with other frame indices, less the steps whose frames have none.
fn remap(name: &str, animation: &Animation, index: impl Fn(usize) -> Option<usize>) -> Animation {
    let frames: Vec<_> = animation.frames().iter().map(|&frame| index(frame)).collect();
    let durations = animation.durations().iter().zip(&frames).filter(|(_, frame)| frame.is_some());
    Animation::new(name, frames.iter().flatten().copied())
        .with_direction(animation.direction())
        .with_repeat(animation.repeat())
        .with_durations(durations.map(|(&duration, _)| duration))
}

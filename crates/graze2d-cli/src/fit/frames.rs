//! A three-way merge for each frame: the art now, the file now, and the stamp of what was last
//! generated. Where both have changed, the file wins.

use std::collections::BTreeSet;

use graze2d::Shape;
use graze2d_io::{Frame, Value};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::Change;
use super::plan::{Job, Plan};
use super::stamp::{self, Stamp};
use super::survey::{self, Survey};
use crate::art::flags::Fitting;
use crate::art::library::Item;
use crate::art::paths::Home;
use crate::art::record::{Record, Source};
use crate::report::Result;

const MATCH: &str = "match";
const RECORDS: [&str; 4] = [Source::KEY, Fitting::KEY, stamp::KEY, MATCH];

/// A frame of the new file, and how to make it.
pub struct Step<'a> {
    pub job: &'a Job<'a>,
    action: Action<'a>,
}

enum Action<'a> {
    Keep(&'a Frame),
    /// Keep it as a frame written by hand, since its art is gone.
    Detach(&'a Frame),
    /// Each aspect comes from the old frame if one is given for it, else from the art.
    Merge {
        item: &'a Item,
        stamp: Stamp,
        geometry: Option<&'a Frame>,
        duration: Option<&'a Frame>,
        data: Option<&'a Frame>,
    },
}

impl Step<'_> {
    pub fn needs_fit(&self) -> bool {
        matches!(self.action, Action::Merge { geometry: None, .. })
    }
}

/// Decides what becomes of each frame. Those at the indices in `needed` are never removed.
pub fn compare<'a>(
    plan: &'a Plan<'a>,
    needed: &BTreeSet<usize>,
    changes: &mut Vec<Change>,
) -> Result<Vec<Step<'a>>> {
    let surveys = in_parallel("reading", &plan.jobs, |job| {
        let item = job.item.as_ref().filter(|_| job.link.is_some());
        item.map(|item| Ok((item, survey::survey(job, item)?))).transpose()
    })?;

    let (mut steps, mut odd) = (Vec::new(), Vec::new());
    for (index, (job, survey)) in plan.jobs.iter().zip(&surveys).enumerate() {
        let mut change = |cause, remedy| {
            changes.push(Change { subject: format!("frame {:?}", job.name), cause, remedy });
        };
        let action = match (survey, job.old, &job.link) {
            (Some((item, survey)), ..) => merge(job, item, survey, change),
            (None, Some(old), Some(link)) if !plan.sources.is_gone(link) => {
                change("its source file is not found", Some("it is kept as it is"));
                Action::Keep(old)
            }
            (None, Some(old), Some(link))
                if needed.contains(&index) || is_edited(old, &link.name) =>
            {
                change("its art is gone", Some("it is kept, since it was edited or used by hand"));
                Action::Detach(old)
            }
            (None, Some(old), None) => Action::Keep(old),
            _ => {
                change("its art is gone", Some("it is removed"));
                continue;
            }
        };
        let step = Step { job, action };
        odd.extend(
            survey.iter().filter(|_| step.needs_fit()).map(|(item, survey)| (*item, survey)),
        );
        steps.push(step);
    }
    survey::warn(odd.into_iter());
    Ok(steps)
}

fn is_edited(frame: &Frame, source_name: &str) -> bool {
    let now = Stamp::of(frame, 0);
    let is_as_stamped = Stamp::load(frame.extras()).is_some_and(|then| {
        (now.geometry, now.duration, now.data) == (then.geometry, then.duration, then.data)
    });
    let has_own_keys = frame.extras().keys().any(|key| !RECORDS.contains(&key.as_str()));
    !is_as_stamped || has_own_keys || !frame.name().contains(source_name)
}

fn merge<'a>(
    job: &Job<'a>,
    item: &'a Item,
    survey: &Survey,
    mut change: impl FnMut(&'static str, Option<&'static str>),
) -> Action<'a> {
    let art = Stamp::of(item.sprite().drawn(), survey.art);
    let Some(old) = job.old else {
        change("it is new", None);
        return Action::Merge { item, stamp: art, geometry: None, duration: None, data: None };
    };
    let then = match Stamp::load(old.extras()) {
        Some(then) => then,
        None if job.is_forced => art,
        None => return Action::Keep(old),
    };
    let file = Stamp::of(old, then.art);
    let mut choose = |has_changed: bool, is_edited: bool, cause, remedy| {
        if has_changed {
            change(cause, is_edited.then_some(remedy));
        }
        (is_edited || !has_changed).then_some(old)
    };
    let kept = "the hand edit is kept";
    let geometry = match job.is_forced {
        true => None,
        false => choose(
            art.art != then.art,
            file.geometry != then.geometry,
            "its art or its settings changed",
            "its hand-edited parts are kept, unless you --refit it",
        ),
    };
    let is_edited = ![then.duration, art.duration].contains(&file.duration);
    let duration = choose(art.duration != then.duration, is_edited, "its duration changed", kept);
    let is_edited = ![then.data, art.data].contains(&file.data);
    let data = choose(art.data != then.data, is_edited, "its class or properties changed", kept);
    Action::Merge {
        item,
        stamp: Stamp { geometry: then.geometry, ..art },
        geometry,
        duration,
        data,
    }
}

/// Makes the frames, fitting those that need it.
pub fn apply(steps: &[Step], home: &Home) -> Result<Vec<Frame>> {
    in_parallel("fitting", steps, |Step { job, action }| {
        let mut frame = match *action {
            Action::Keep(old) => old.clone(),
            Action::Detach(old) => {
                let mut frame = old.clone();
                frame.extras_mut().retain(|key, _| !RECORDS.contains(&key.as_str()));
                return Ok(frame);
            }
            Action::Merge { item, mut stamp, geometry, duration, data } => {
                let drawn = item.sprite().drawn();
                let (shape, score) = match geometry {
                    Some(old) => (old.shape().clone(), None),
                    None => fit(job, item).map_err(|cause| format!("{}: {cause}", item.title()))?,
                };
                let [outline, timing, data] =
                    [geometry, duration, data].map(|old| old.unwrap_or(drawn));
                let mut frame = Frame::new(&job.name, outline.size(), outline.pivot(), shape)
                    .with_duration(timing.duration())
                    .with_class(data.class().unwrap_or_default())
                    .with_properties(data.properties().clone());
                if geometry.is_none() {
                    stamp.geometry = Stamp::of(&frame, 0).geometry;
                }
                let extras = frame.extras_mut();
                extras.extend(job.old.map(|old| old.extras().clone()).unwrap_or_default());
                extras.extend(
                    score.map(|score| (MATCH.into(), Value::Float((score * 1e4).round() / 1e4))),
                );
                if score.is_some() {
                    job.fitting.save(extras);
                }
                stamp.save(extras);
                frame
            }
        };
        if let Some(link) = &job.link {
            link.source(home).save(frame.extras_mut());
        }
        Ok(frame)
    })
}

/// The fitted parts followed by the drawn ones, and the match of the fitted.
fn fit(job: &Job, item: &Item) -> std::result::Result<(Shape, Option<f64>), String> {
    let drawn = item.sprite().drawn();
    if item.sprite().is_drawn() {
        return Ok((drawn.shape().clone(), None));
    }
    if drawn.size().contains(&0) {
        return Ok((drawn.shape().clone(), Some(1.0)));
    }
    let (_, mask) = item.pixels(&job.settings)?;
    let fit = graze2d_fit::fit(&mask, &job.settings.with_pivot(drawn.pivot()))
        .map_err(|cause| cause.to_string())?;
    let shape = match drawn.shape().parts() {
        [] => Ok(fit.shape().clone()),
        slices => Shape::new(fit.shape().parts().iter().chain(slices).cloned()),
    };
    Ok((shape.map_err(|cause| cause.to_string())?, Some(fit.score())))
}

/// Works on all cores, with a progress bar if standard error is a terminal. The error, if any,
/// is that of the first task in order, so that it is the same on every run.
fn in_parallel<'a, T: Sync, U: Send>(
    activity: &'static str,
    tasks: &'a [T],
    work: impl Fn(&'a T) -> std::result::Result<U, String> + Send + Sync,
) -> Result<Vec<U>> {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::new(tasks.len() as u64)
        .with_style(style.expect("the template is valid").progress_chars("=> "))
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    let results = tasks.par_iter().with_max_len(1).map(work).inspect(|_| bar.inc(1));
    Ok(results.collect::<Vec<_>>().into_iter().collect::<std::result::Result<_, _>>()?)
}

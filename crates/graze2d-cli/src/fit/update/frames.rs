//! What becomes of each frame.

use std::collections::BTreeSet;

use graze2d::Shape;
use graze2d_fit::Mask;
use graze2d_io::{FitCache, Frame, Place};

use super::geometry::{Merge, Merged, Stop};
use super::stamp::{self, MATCH, Stamp};
use super::{Change, Kind, Log, Side, fields};
use crate::art::digest;
use crate::art::flags::Fitting;
use crate::art::library::Item;
use crate::art::paths::{Home, identity};
use crate::art::record::{Record, Source};
use crate::fit::Args;
use crate::fit::plan::sources::Link;
use crate::fit::plan::{Job, Plan};
use crate::fit::survey::{self, Survey};
use crate::progress::in_parallel;

/// A frame of the new file.
pub struct Step<'a> {
    pub job: &'a Job<'a>,
    pub frame: Frame,
    pub is_fitted: bool,
}

/// Makes the new file's frames. Those at the indices in `needed` are never removed. With `--check`
/// nothing is fitted, and only the changes mean anything.
pub fn update<'a>(
    plan: &'a Plan<'a>,
    args: &Args,
    needed: &BTreeSet<usize>,
    changes: &mut Vec<Change>,
) -> crate::report::Result<Vec<Step<'a>>> {
    let (home, cache) = (Home::of(args.target()), FitCache::default());
    let outcomes = in_parallel("fitting", &plan.jobs, |job| {
        let log = Log::new("frame", job.old.map_or(&job.name, |(_, old)| old.name()));
        let mut update = Update { job, plan, args, home: &home, cache: &cache, log, fitted: None };
        let frame = match (&job.item, &job.link, job.old) {
            (Some(item), Some(link), _) => Some(update.follow(item, link)?),
            (_, Some(link), Some((index, old))) => {
                update.outlive(old, link, needed.contains(&index))
            }
            (.., old) => old.map(|(_, old)| old.clone()),
        };
        Ok((job, frame, update.log, update.fitted))
    })?;

    let fitted = outcomes.iter().filter_map(|(job, .., fit)| job.item.as_ref().zip(fit.as_ref()));
    if args.check.is_none() {
        survey::warn(fitted);
    }
    let mut steps = Vec::new();
    for (job, frame, log, fitted) in outcomes {
        changes.extend(log.changes);
        steps.extend(frame.map(|frame| Step { job, frame, is_fitted: fitted.is_some() }));
    }
    Ok(steps)
}

struct Update<'a> {
    job: &'a Job<'a>,
    plan: &'a Plan<'a>,
    args: &'a Args,
    home: &'a Home,
    cache: &'a FitCache,
    log: Log,
    /// The pixels that were fitted, if any were.
    fitted: Option<Survey>,
}

impl Update<'_> {
    /// For a frame whose art was not found.
    fn outlive(&mut self, old: &Frame, link: &Link, is_needed: bool) -> Option<Frame> {
        let (mut source, stamp) = (link.source(self.home), Stamp::of(old, None));
        let is_edited = is_needed || stamp.as_ref().is_none_or(|stamp| stamp.is_edited(old));
        if !source.gone && !self.plan.sources.is_gone(link) {
            self.log.add("its source file is not found", Kind::Told("it is kept as it is"));
        } else if !source.gone && is_edited {
            let remedy = "it is kept, since it was edited or used by hand";
            self.log.add("its art is gone", Kind::Told(remedy));
            (source.gone, source.picture) = (true, self.job.picture);
        } else if !source.gone {
            self.log.add("its art is gone", Kind::Told("it is removed"));
            return None;
        }
        let mut frame = self.rebuilt(old, old.size(), old.pivot(), old.shape().clone());
        if let Some(mut stamp) = stamp.filter(|_| frame.name() != old.name()) {
            stamp.name = digest::json(&frame.name());
            stamp.save(frame.extras_mut());
        }
        source.save(frame.extras_mut());
        Some(if source.gone { frame.with_place(None) } else { frame })
    }

    fn follow(&mut self, item: &Item, link: &Link) -> Result<Frame, String> {
        let (job, art) = (self.job, item.sprite().drawn());
        let mut fitting = job.fitting.clone();
        let (mut survey, mut mask) = survey::survey(item, &fitting)?;
        // A new frame is a merge with one that has nothing, and nothing stamped.
        let blank = Frame::new(&job.name, art.size(), art.pivot(), Shape::default());
        let old = job.old.map_or(&blank, |(_, old)| old);
        let mut stamp = match Stamp::of(old, Some((art, &survey))) {
            Some(stamp) => stamp,
            None if job.old.is_some() && job.winner != Some(Side::Art) => return Ok(old.clone()),
            None => Stamp {
                name: digest::json(&job.name),
                fit: digest::json(&fitting),
                fitted: old.shape().parts().iter().map(|_| Default::default()).collect(),
                ..Stamp::default()
            },
        };
        self.note_moves(old, item, link);
        if job.name != old.name() {
            stamp.name = digest::json(&job.name);
        }

        let is_swept = self.args.refits_all() && !stamp.is_reshaped(old);
        let is_forced = job.old.is_some() && (is_swept || job.winner == Some(Side::Art));
        if is_forced {
            fitting = fitting.overridden(&self.args.fitting).complete();
            (survey, mask) = survey::survey(item, &fitting)?;
            if is_swept && digest::json(&job.fitting) == stamp.fit {
                stamp.fit = digest::json(&fitting);
            }
        }
        let mut frame = self.rebuilt(old, old.size(), old.pivot(), old.shape().clone());
        if is_forced || stamp.art != survey.art {
            let (winner, survey) = (job.winner, &survey);
            let merge = Merge { file: old, art, survey, stamp: &stamp, winner, is_forced };
            if let Some(merged) = self.reshape(&merge, item, &fitting, mask.as_ref())? {
                (frame, stamp) = merged;
            }
        }

        let mut data = stamp::data(old);
        fields::merge(
            &mut stamp.data,
            &mut data,
            &stamp::data(art),
            job.winner,
            |name, verdict| {
                self.log.field(name, verdict);
            },
        );
        if job.old.is_none() {
            self.log.changes.clear();
            self.log.add("it is new", Kind::Quiet);
        }
        stamp.save(frame.extras_mut());
        link.source(self.home).save(frame.extras_mut());
        Ok(stamp::with_data(frame, &data).with_place(place(item, self.home)))
    }

    /// The frame with its merged geometry, and its stamp; `None` for a conflict.
    fn reshape(
        &mut self,
        merge: &Merge,
        item: &Item,
        fitting: &Fitting,
        mask: Option<&Mask>,
    ) -> Result<Option<(Frame, Stamp)>, String> {
        let mut fit = None;
        let merged = merge.run(|pivot| {
            // Any fit shows that the file is stale, and the old parts lose no traits.
            if self.args.check.is_some() {
                return Ok(merge.file.shape().parts().to_vec());
            }
            let frame = self.cache.fit(item.sprite(), &fitting.settings()?.with_pivot(pivot), mask);
            let parts = fit.insert(frame.map_err(|error| error.to_string())?).shape().parts();
            Ok(parts[..parts.len() - merge.art.shape().parts().len()].to_vec())
        });
        let Merged { size, pivot, shape, mut stamp } = match merged {
            Ok(merged) => merged,
            Err(Stop::Error(cause)) => return Err(cause),
            Err(Stop::Conflict(what)) => {
                self.log.field(what, fields::Verdict::Conflict);
                return Ok(None);
            }
        };
        self.log.add("its art or its settings changed", Kind::Quiet);
        let mut frame = self.rebuilt(merge.file, size, pivot, shape);
        if let Some(fit) = fit {
            let extras = frame.extras_mut();
            extras.remove(MATCH);
            extras.extend(fit.extras().get(MATCH).map(|score| (MATCH.into(), score.clone())));
            if !item.sprite().is_drawn() {
                fitting.save(extras);
            }
            self.fitted = Some(merge.survey.clone());
        }
        if self.job.old.is_none() {
            stamp.fit = digest::json(&frame.extras().get(Fitting::KEY));
        }
        Ok(Some((frame, stamp)))
    }

    /// Notes art that is not where the file says.
    fn note_moves(&mut self, old: &Frame, item: &Item, link: &Link) {
        let Ok(Some(then)) = Source::load(old.extras()) else { return };
        let home = Home::of(self.args.existing());
        let is_moved = identity(&home.locate(&then.file)) != identity(&link.path);
        let located = |place: Place| {
            let (image, mut rest) = (identity(&home.locate(&place.image)), place);
            rest.image.clear();
            (image, rest)
        };
        if then.gone {
            self.log.add("its art is back", Kind::Told("it follows that again"));
        } else if self.job.name != old.name() {
            let cause = format!("its picture is now called {:?}", self.job.name);
            self.log.add(cause, Kind::Told("it is renamed"));
        } else if is_moved
            || (&then.name, &then.read) != (&link.name, &link.reading)
            || old
                .place()
                .is_some_and(|then| Some(located(then)) != place(item, &home).map(located))
        {
            self.log.add("its art has moved", Kind::Quiet);
        }
    }

    /// `old`, with the job's name and this geometry.
    fn rebuilt(&self, old: &Frame, size: [u32; 2], pivot: [f32; 2], shape: Shape) -> Frame {
        let frame = Frame::new(&self.job.name, size, pivot, shape);
        let mut frame = stamp::with_data(frame, &stamp::data(old));
        frame.extras_mut().clone_from(old.extras());
        frame
    }
}

/// Where a sprite lies in its sheet, as a file at `home` records it.
fn place(item: &Item, home: &Home) -> Option<Place> {
    let mut place = item.sprite().drawn().place()?;
    place.image = home.store(place.image.as_ref());
    Some(place)
}

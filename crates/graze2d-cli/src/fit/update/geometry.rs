//! The merge of a frame's size, pivot and parts. They depend on one another, so one conflict
//! leaves them all as they are.

use graze2d::{Part, Shape};
use graze2d_io::{Frame, Properties};

use super::fields::{self, Base, Side, Verdict, judge};
use super::parts::{self, OUTLINE};
use super::stamp::Stamp;
use crate::art::digest;
use crate::fit::survey::Survey;

pub enum Stop {
    /// What both the art and a hand edit changed.
    Conflict(&'static str),
    Error(String),
}

pub struct Merge<'a> {
    pub file: &'a Frame,
    /// The sprite as drawn.
    pub art: &'a Frame,
    pub survey: &'a Survey,
    pub stamp: &'a Stamp,
    /// With [`Side::Art`], every edit of a size, a pivot or an outline is dropped, but no trait.
    pub winner: Option<Side>,
    /// Whether to fit again, even if the pixels are as they were.
    pub is_forced: bool,
}

pub struct Merged {
    pub size: [u32; 2],
    pub pivot: [f32; 2],
    pub shape: Shape,
    pub stamp: Stamp,
}

/// A part of the result, and the index of the file's part that it continues.
type Placed = (Part, Option<usize>);

impl Merge<'_> {
    /// `fit` gives the fitted parts about a pivot. It is called at most once.
    pub fn run(
        &self,
        fit: impl FnOnce([f32; 2]) -> Result<Vec<Part>, String>,
    ) -> Result<Merged, Stop> {
        let Self { file, art, survey, stamp, .. } = *self;
        let old = file.shape().parts();
        let mut next = Stamp {
            art: survey.art,
            pixels: survey.pixels,
            size: digest::json(&art.size()),
            pivot: digest::json(&art.pivot()),
            drawn: art.shape().parts().iter().map(parts::base).collect(),
            ..stamp.clone()
        };
        let size = self.pick(stamp.size, digest::json(&file.size()), next.size, "size")?.size();
        let pivot =
            self.pick(stamp.pivot, digest::json(&file.pivot()), next.pivot, "pivot")?.pivot();

        let found = parts::trace(&stamp.fitted, &stamp.drawn, old);
        let mut fitted = Vec::from_iter((0..stamp.fitted.len()).filter_map(|at| found.partner(at)));
        let drawn = (0..stamp.drawn.len()).map(|at| found.partner(stamp.fitted.len() + at));
        let drawn = Vec::from_iter(drawn);
        let mut own = Vec::from_iter((0..old.len()).filter(|&at| !found.is_taken(at)));
        let is_in_order = fitted.iter().chain(drawn.iter().flatten()).chain(&own).is_sorted();
        let is_reshaped = fitted.len() < stamp.fitted.len();

        // Outlines that were made about one pivot are out of place about another.
        let is_redrawn = |(base, at): (&Base, &Option<usize>)| {
            at.is_some_and(|at| base.get(OUTLINE) != Some(&parts::outline(&old[at])))
        };
        let has_own = !own.is_empty() || stamp.drawn.iter().zip(&drawn).any(is_redrawn);
        let is_misplaced = (pivot != file.pivot() && has_own)
            || (pivot != art.pivot() && !art.shape().parts().is_empty());
        if is_misplaced && self.settle("parts and pivot")? == Side::File {
            let (size, pivot, shape) = (file.size(), file.pivot(), file.shape().clone());
            return Ok(Merged { size, pivot, shape, stamp: next });
        }

        let mut result = self.drawn(&drawn)?;
        let is_stale = self.is_forced || stamp.pixels != survey.pixels;
        let mut refitted = None;
        if is_stale && (!is_reshaped || self.settle("outline")? == Side::Art) {
            let new = fit(pivot).map_err(Stop::Error)?;
            if is_reshaped || is_misplaced {
                // An edited outline cannot be told from an added one.
                fitted.append(&mut own);
            }
            let (donors, is_lost) =
                parts::heirs(&Vec::from_iter(fitted.iter().map(|&at| &old[at])), &new);
            if !is_lost
                || self.settle("parts, which are now too few for their names and flags")?
                    == Side::Art
            {
                next.fitted = new.iter().map(parts::outline).collect();
                let inherit = |(part, donor): (Part, Option<usize>)| match donor {
                    Some(donor) => {
                        let at = fitted[donor];
                        (parts::with_traits(&part, &parts::traits(&old[at])), Some(at))
                    }
                    None => (part, fitted.first().copied()),
                };
                refitted = Some(Vec::from_iter(new.into_iter().zip(donors).map(inherit)));
            }
        }
        let kept = |&at: &usize| (old[at].clone(), Some(at));
        result.splice(..0, refitted.unwrap_or_else(|| fitted.iter().map(kept).collect()));
        result.extend(own.iter().map(kept));
        if !is_in_order || is_reshaped {
            result.sort_by_key(|&(_, at)| at.unwrap_or(usize::MAX));
        }
        let shape = Shape::new(result.into_iter().map(|(part, _)| part));
        let shape = shape.map_err(|cause| Stop::Error(cause.to_string()))?;
        Ok(Merged { size, pivot, shape, stamp: next })
    }

    /// The parts that the artist drew. `in_file` has the place of each stamped one.
    fn drawn(&self, in_file: &[Option<usize>]) -> Result<Vec<Placed>, Stop> {
        let (old, new) = (self.file.shape().parts(), self.art.shape().parts());
        let in_art = parts::trace(&[], &self.stamp.drawn, new);
        let mut result = Vec::from_iter(new.iter().map(|part| Some((part.clone(), None))));
        for (index, (base, &at)) in self.stamp.drawn.iter().zip(in_file).enumerate() {
            match (at, in_art.partner(index)) {
                (Some(at), Some(to)) => {
                    result[to] = Some((self.part(base, &old[at], &new[to])?, Some(at)));
                }
                (None, Some(to)) => {
                    let is_as_before = parts::base(&new[to]) == *base;
                    let stays_out = self.winner != Some(Side::Art)
                        && (is_as_before || self.settle("drawn parts")? == Side::File);
                    result[to].take_if(|_| stays_out);
                }
                (Some(at), None) => {
                    let is_edited = parts::base(&old[at]) != *base;
                    if is_edited && self.settle("drawn parts")? == Side::File {
                        result.push(Some((old[at].clone(), Some(at))));
                    }
                }
                (None, None) => {}
            }
        }
        Ok(result.into_iter().flatten().collect())
    }

    fn part(&self, base: &Base, old: &Part, new: &Part) -> Result<Part, Stop> {
        let (mut base, mut traits, mut is_torn) = (base.clone(), parts::traits(old), false);
        let then = base.remove(OUTLINE).unwrap_or_default();
        let side = self.side(then, parts::outline(old), parts::outline(new), "drawn parts")?;
        let art: Properties = parts::traits(new);
        fields::merge(&mut base, &mut traits, &art, self.winner, |_, verdict| {
            is_torn |= verdict == Verdict::Conflict;
        });
        if is_torn {
            return Err(Stop::Conflict("drawn parts"));
        }
        Ok(parts::with_traits(if side == Side::Art { new } else { old }, &traits))
    }

    /// The frame to take a value from.
    fn pick<T: PartialEq>(
        &self,
        base: T,
        file: T,
        art: T,
        what: &'static str,
    ) -> Result<&Frame, Stop> {
        Ok(if self.side(base, file, art, what)? == Side::Art { self.art } else { self.file })
    }

    fn side<T: PartialEq>(
        &self,
        base: T,
        file: T,
        art: T,
        what: &'static str,
    ) -> Result<Side, Stop> {
        match judge(base, file, art, None) {
            Verdict::Keep if self.winner != Some(Side::Art) => Ok(Side::File),
            Verdict::Conflict => self.settle(what),
            _ => Ok(Side::Art),
        }
    }

    fn settle(&self, what: &'static str) -> Result<Side, Stop> {
        self.winner.ok_or(Stop::Conflict(what))
    }
}

//! Fits to images, made in the background and kept until their image changes.
//!
//! The fits have threads of their own, since Bevy's task pools run on the main thread unless a game
//! turns on `multi_threaded`. Where there are no threads, as on the web, a frame makes one fit.

use super::picture::Picture;
use super::{Lack, pixels};
use bevy_asset::AssetId;
use bevy_image::Image;
use bevy_math::{Rect, URect, UVec2};
use graze2d_fit::{Mode, Settings};
use graze2d_io::Frame;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread;

/// The most pixels whose exact outlines are traced in one frame, to stand in for their fits.
const STAND_IN_PIXELS: u64 = 256 * 256;

/// Faults are kept too, so that a fit which fails is not tried in every frame.
type Made = Result<Picture, Lack>;

struct Fit {
    settings: Settings,
    made: Arc<OnceLock<Made>>,
    stand_in: Option<Made>,
}

struct Job {
    size: UVec2,
    rgba: Vec<u8>,
    settings: Settings,
    /// Dead once the image has changed.
    made: Weak<OnceLock<Made>>,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    workers: usize,
}

#[derive(Default)]
pub struct Fits {
    by_image: HashMap<AssetId<Image>, HashMap<URect, Vec<Fit>>>,
    queue: Arc<Mutex<Queue>>,
    /// The pixels that were traced in this frame.
    traced: u64,
}

impl Fits {
    /// The picture of a region, and whether that is its fit rather than a stand-in. The first call
    /// for it also starts on the `others` of its atlas.
    pub fn get(
        &mut self,
        (id, image): (AssetId<Image>, &Image),
        region: Rect,
        others: impl Iterator<Item = Rect>,
        settings: &Settings,
    ) -> Result<(Picture, bool), Lack> {
        // Settings with a NaN would never be found again.
        settings.check()?;
        let region = pixels::check(image, region)?;
        if self.find(id, region, settings).is_none() {
            let others = others.filter_map(|other| pixels::check(image, other).ok());
            for region in [region].into_iter().chain(others) {
                self.start((id, image), region, settings)?;
            }
            self.spawn_workers();
        }
        let area = region.size().as_u64vec2().element_product();
        let may_trace = self.traced + area <= STAND_IN_PIXELS;
        let fit = self.find(id, region, settings).ok_or(Lack::Fitting)?;
        if let Some(made) = fit.made.get() {
            return Ok((made.clone()?, true));
        }
        let is_new = fit.stand_in.is_none() && may_trace;
        if is_new {
            let rgba = pixels::rgba(image, region)?;
            fit.stand_in = Some(picture(region.size(), &rgba, &settings.with_mode(Mode::Exact)));
        }
        let stand_in = fit.stand_in.clone();
        self.traced += if is_new { area } else { 0 };
        Ok((stand_in.ok_or(Lack::Fitting)??, false))
    }

    /// Whether it had any fit to the image.
    pub fn forget(&mut self, id: &AssetId<Image>) -> bool {
        self.by_image.remove(id).is_some()
    }

    pub fn is_idle(&self) -> bool {
        let queue = lock(&self.queue);
        queue.jobs.is_empty() && queue.workers == 0
    }

    pub fn end_frame(&mut self) {
        self.traced = 0;
        let mut queue = lock(&self.queue);
        if queue.workers == 0 {
            queue.jobs.pop_front().into_iter().for_each(Job::run);
        }
    }

    fn find(&mut self, id: AssetId<Image>, region: URect, settings: &Settings) -> Option<&mut Fit> {
        self.by_image
            .get_mut(&id)?
            .get_mut(&region)?
            .iter_mut()
            .find(|fit| fit.settings == *settings)
    }

    fn start(
        &mut self,
        (id, image): (AssetId<Image>, &Image),
        region: URect,
        settings: &Settings,
    ) -> Result<(), Lack> {
        if self.find(id, region, settings).is_none() {
            let (settings, made, rgba) = (*settings, Arc::default(), pixels::rgba(image, region)?);
            lock(&self.queue).jobs.push_back(Job {
                size: region.size(),
                rgba,
                settings,
                made: Arc::downgrade(&made),
            });
            self.by_image.entry(id).or_default().entry(region).or_default().push(Fit {
                settings,
                made,
                stand_in: None,
            });
        }
        Ok(())
    }

    /// Leaves a core for the game.
    fn spawn_workers(&self) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut queue = lock(&self.queue);
        while queue.workers < queue.jobs.len().min((cores - 1).max(1)) {
            let shared = self.queue.clone();
            if thread::Builder::new()
                .name("graze2d fit".into())
                .spawn(move || work(&shared))
                .is_err()
            {
                break;
            }
            queue.workers += 1;
        }
    }
}

fn work(queue: &Mutex<Queue>) {
    let next = || {
        let mut queue = lock(queue);
        let job = queue.jobs.pop_front();
        queue.workers -= usize::from(job.is_none());
        job
    };
    std::iter::from_fn(next).for_each(Job::run);
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    fn run(self) {
        if let Some(made) = self.made.upgrade() {
            made.get_or_init(|| picture(self.size, &self.rgba, &self.settings));
        }
    }
}

fn picture(size: UVec2, rgba: &[u8], settings: &Settings) -> Made {
    Picture::new(&Frame::fit("", size.to_array(), rgba, settings)?, None)
}

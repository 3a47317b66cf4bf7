//! Runs contenders in turn on the same frames, timing them and comparing their hits.

use std::time::{Duration, Instant};

use scenes::{Entry, PLAIN_GRID, Scene};

use crate::clock::{Times, thread_ms};
use crate::ours::{GRAZE2D, Ours};

/// Frames before timing starts.
pub const WARM_UP: u32 = 10;

/// Timed frames after which a hopeless usage stops. They span one period of parry2d's rebuilds.
const TRIAL: u32 = 10;

/// In a hurry, warming up ends after this long; after three times as long, so do the timed frames,
/// at a multiple of [`TRIAL`].
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
pub enum Lineup {
    Alone,
    Fastest,
    All,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub lineup: Lineup,
    pub frames: u32,
    pub small: bool,
    /// Whether to run fewer frames of a slow scene.
    pub hurry: bool,
}

impl Settings {
    /// The size at which to build a scene.
    pub fn size(self, full: usize) -> usize {
        if self.small { (full / 10).min(2000) } else { full }
    }
}

/// One contender's result.
pub struct Score {
    pub library: &'static str,
    pub usage: String,
    pub times: Times,
}

pub struct Outcome {
    /// Fastest first.
    pub scores: Vec<Score>,
    /// The mean number of graze2d's hits in a frame.
    pub hits: f64,
    /// The first difference from graze2d of each contender that had any.
    pub disagreements: Vec<String>,
    /// Whether the plain grid counts as a peer, besides being shown apart.
    pub grid_is_peer: bool,
}

impl Outcome {
    pub fn ours(&self) -> &Score {
        self.scores.iter().find(|score| score.library == GRAZE2D).expect("graze2d always runs")
    }

    /// Each peer at its best, fastest first.
    pub fn peers(&self) -> impl Iterator<Item = &Score> {
        let mut seen = if self.grid_is_peer { vec![GRAZE2D] } else { vec![GRAZE2D, PLAIN_GRID] };
        self.scores.iter().filter(move |score| {
            let is_new = !seen.contains(&score.library);
            seen.push(score.library);
            is_new
        })
    }

    /// The peers that are libraries.
    pub fn libraries(&self) -> impl Iterator<Item = &Score> {
        self.peers().filter(|peer| peer.library != PLAIN_GRID)
    }

    /// How many times as fast as the fastest peer graze2d is.
    pub fn ratio(&self) -> Option<f64> {
        self.peers().next().map(|peer| self.over(peer))
    }

    /// The plain grid at its best.
    pub fn grid(&self) -> Option<&Score> {
        self.scores.iter().find(|score| score.library == PLAIN_GRID)
    }

    /// How many times as fast as a contender graze2d is.
    pub fn over(&self, other: &Score) -> f64 {
        other.times.mean() / self.ours().times.mean()
    }
}

#[cfg(feature = "peers")]
pub fn race<S: Ours + peers::Peers>(scene: S, settings: Settings) -> Outcome {
    let mut entries = scene.ours();
    if settings.lineup != Lineup::Alone {
        entries.extend(scene.peers());
    }
    if settings.lineup == Lineup::All {
        entries.extend(scene.popular_peer());
    }
    run(scene, entries, settings)
}

#[cfg(not(feature = "peers"))]
pub fn race<S: Ours>(scene: S, settings: Settings) -> Outcome {
    let entries = scene.ours();
    run(scene, entries, settings)
}

struct Runner<S: Scene> {
    entry: Entry<S>,
    times: Times,
    hits: Vec<S::Hit>,
    disagreement: Option<String>,
}

/// Every contender's hits are compared with those of the first, in every frame.
fn run<S: Scene>(mut scene: S, entries: Vec<Entry<S>>, settings: Settings) -> Outcome {
    let runner =
        |entry| Runner { entry, times: Times::default(), hits: Vec::new(), disagreement: None };
    let mut runners: Vec<Runner<S>> = entries.into_iter().map(runner).collect();
    let mut stopped = Vec::new();
    let mut hits = 0;
    let (mut frame, mut timed, mut is_warm, start) = (0, 0u32, false, Instant::now());
    let is_late = |times: u32| settings.hurry && start.elapsed() > PATIENCE * times;
    while timed < settings.frames && !(timed > 0 && timed.is_multiple_of(TRIAL) && is_late(3)) {
        is_warm |= frame >= WARM_UP || (frame >= 2 && is_late(1));
        let mut earlier = Vec::new();
        scene.advance();
        for _ in 1..scene.batch() {
            earlier.push(scene.clone());
            scene.advance();
        }
        // Whoever goes first finds the scene in the cache, so each takes a turn at it.
        let (last, first) = {
            let split = frame as usize % runners.len();
            runners.split_at_mut(split)
        };
        for runner in first.iter_mut().chain(last) {
            let contender = &mut runner.entry.contender;
            contender.prepare(&scene);
            let ms = thread_ms(|| earlier.iter().chain([&scene]).for_each(|s| contender.frame(s)));
            if is_warm {
                runner.times.record(ms / scene.batch() as f64);
            }
            runner.hits = contender.hits();
        }

        let (reference, others) = runners.split_first_mut().expect("there is a contender");
        hits += reference.hits.len();
        for other in others.iter_mut().filter(|other| other.disagreement.is_none()) {
            let compare = if other.entry.is_exact { S::compare } else { S::compare_to_a_pixel };
            other.disagreement = compare(&scene, &reference.hits, &other.hits).err().map(|what| {
                let Entry { library, usage, .. } = &other.entry;
                format!("{GRAZE2D} and {library} ({usage}) differ in frame {frame}: {what}")
            });
        }
        (frame, timed) = (frame + 1, timed + u32::from(is_warm));
        if timed == TRIAL && !settings.small {
            stopped = take_hopeless(&mut runners, settings.lineup);
        }
    }

    runners.append(&mut stopped);
    let mut disagreements: Vec<_> =
        runners.iter_mut().filter_map(|r| r.disagreement.take()).collect();
    if hits == 0 {
        disagreements.push("there were no hits to compare".into());
    }
    let score = |Runner { entry, times, .. }: Runner<S>| Score {
        library: entry.library,
        usage: entry.usage,
        times,
    };
    let mut scores: Vec<Score> = runners.into_iter().map(score).collect();
    scores.sort_by(|a, b| a.times.mean().total_cmp(&b.times.mean()));
    Outcome { scores, hits: hits as f64 / f64::from(frame), disagreements, grid_is_peer: false }
}

/// Removes the peers that are far slower than the fastest peer.
fn take_hopeless<S: Scene>(runners: &mut Vec<Runner<S>>, lineup: Lineup) -> Vec<Runner<S>> {
    let is_peer = |runner: &Runner<S>| ![GRAZE2D, PLAIN_GRID].contains(&runner.entry.library);
    let means = runners.iter().filter(|runner| is_peer(runner)).map(|runner| runner.times.mean());
    let limit = means.fold(f64::MAX, f64::min) * if lineup == Lineup::All { 4.0 } else { 1.5 };
    runners.extract_if(.., |runner| is_peer(runner) && runner.times.mean() > limit).collect()
}

#[cfg(test)]
mod tests {
    use scenes::arena::{self, Arena};
    use scenes::bullets::Storm;
    use scenes::crowd::Crowd;
    use scenes::field::{Churn, Field, Idle};
    use scenes::level::{Level, Rays};
    use scenes::polygons::{Convex, Probes, Stars};
    use scenes::ships::{Dogfight, SpriteStorm};
    use scenes::terrain::{Battlefield, Carve};
    use scenes::{Contender, Pair, Push, Strike};

    use super::*;
    use crate::sprites::{Fit, Sprites};

    /// Whether graze2d is found to differ from a copy of itself whose hits are altered.
    fn is_caught<S: Ours>(scene: S, alter: fn(&mut Vec<S::Hit>)) -> bool {
        struct Altered<S: Scene>(Box<dyn Contender<S>>, fn(&mut Vec<S::Hit>));
        impl<S: Scene> Contender<S> for Altered<S> {
            fn prepare(&mut self, scene: &S) {
                self.0.prepare(scene);
            }
            fn frame(&mut self, scene: &S) {
                self.0.frame(scene);
            }
            fn hits(&mut self) -> Vec<S::Hit> {
                let mut hits = self.0.hits();
                self.1(&mut hits);
                hits
            }
        }
        let altered = Altered(scene.ours().remove(0).contender, alter);
        let entries = vec![scene.ours().remove(0), Entry::new("altered", "", altered)];
        let settings = Settings { lineup: Lineup::All, frames: 1, small: true, hurry: false };
        !run(scene, entries, settings).disagreements.is_empty()
    }

    fn check<S: Ours>(scene: S, spoil: fn(&mut Vec<S::Hit>)) {
        assert!(!is_caught(scene.clone(), |hits| hits.reverse()), "order is no difference");
        assert!(
            is_caught(scene.clone(), |hits| hits.truncate(hits.len().max(1) - 1)),
            "a lost hit"
        );
        assert!(is_caught(scene.clone(), |hits| hits.extend(hits.last().copied())), "a repeat");
        assert!(is_caught(scene, spoil), "a false hit");
    }

    #[test]
    fn one_wrong_hit_is_caught_in_every_kind_of_scene() {
        let wrong_pair = |hits: &mut Vec<Pair>| hits.push(Pair(0, 1));
        check(Field::beams(400), wrong_pair);
        check(Idle::new(400), wrong_pair);
        check(Churn::new(400), wrong_pair);
        check(Stars::new(100), wrong_pair);
        check(Level::new(1000), wrong_pair);
        check(Probes::circles(100), |hits| hits[0].0 ^= 1);
        let early = |hits: &mut Vec<Strike>| hits.iter_mut().for_each(|hit| hit.t *= 0.5);
        check(Storm::swept(1000), early);
        check(Rays::new(200), early);
        check(Crowd::new(100), early);
        assert!(is_caught(Carve::new(512), early) && is_caught(Battlefield::new(512), early));
        assert!(
            is_caught(Carve::new(512), Vec::clear) && is_caught(Battlefield::new(512), Vec::clear)
        );
        check(Storm::new(1000), |hits| hits[0].target ^= 1);
        check(Convex::new(20), |hits: &mut Vec<Push>| hits[0].normal *= -1.0);
    }

    #[test]
    fn one_wrong_hit_is_caught_among_fitted_ships() {
        let ships = |fit| Sprites::own().ships(fit, 16.0).unwrap();
        for fit in [Fit::EightCircles, Fit::Exact] {
            check(Dogfight::new(100, ships(fit)), |hits| hits.push(Pair(0, 1)));
        }
        let kinds = ships(Fit::SixteenVertices);
        check(SpriteStorm { storm: Storm::swept(1000), kinds: kinds.clone() }, |hits| {
            hits.iter_mut().for_each(|hit| hit.t *= 0.5);
        });
        let arena = Arena::new(500, kinds);
        check(arena.clone(), |hits| hits.push(arena::Hit::Touch(Pair(0, 9))));
        assert!(is_caught(arena, |hits| hits.retain(|hit| matches!(hit, arena::Hit::Touch(_)))));
    }

    #[test]
    fn a_mask_may_err_by_a_pixel_and_no_more() {
        let kinds = Sprites::own().ships(Fit::Exact, 16.0).unwrap();
        let mut scene = SpriteStorm { storm: Storm::new(1), kinds };
        let ship = &scene.kinds.0[0];
        let tip = ship.polygons[0][0].iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        let (tip, pixel) = (*tip.unwrap(), ship.pixels.as_ref().unwrap().side);
        (scene.storm.ships.at[0], scene.storm.ships.angle[0]) = ([0.0; 2], 0.0);
        let hit = [Strike { mover: 0, target: 0, t: 0.0 }];
        for (pixels, is_excused) in [(1.0, true), (2.0, false)] {
            let distance = scenes::bullets::BULLET_RADIUS + pixels * pixel;
            scene.storm.bullets.at[0] = (tip + tip.normalize() * distance).into();
            assert_eq!(scene.compare_to_a_pixel(&[], &hit).is_ok(), is_excused);
            assert!(scene.compare(&[], &hit).is_err());
        }
    }

    #[test]
    fn a_scene_without_hits_proves_nothing() {
        assert!(is_caught(Field::swarm(1), |_| {}));
    }
}

//! The workloads, and the ratios over the fastest peer that they must reach.

use scenes::bullets::Storm;
use scenes::crowd::Crowd;
use scenes::field::{Churn, Field, Idle};
use scenes::level::{Level, Rays};
use scenes::polygons::{Convex, Probes, Stars};

use crate::race::{Lineup, Outcome, Settings, race};

pub struct Workload {
    pub name: &'static str,
    pub scene: &'static str,
    /// `None` for another size of a workload.
    pub target: Option<f64>,
    size: usize,
    race: fn(usize, Settings) -> Outcome,
}

impl Workload {
    pub fn run(&self, mut settings: Settings) -> Outcome {
        // rapier2d would take minutes over a million bodies.
        if self.size >= 1_000_000 && settings.lineup == Lineup::All {
            settings.lineup = Lineup::Fastest;
        }
        (self.race)(settings.size(self.size), settings)
    }
}

/// Each row is a name, a target, a size, what builds a scene of that size, and a description.
macro_rules! workloads {
    ($($name:literal, $target:expr, $size:literal, $build:expr, $scene:literal;)*) => {
        &[$(Workload {
            name: $name,
            scene: $scene,
            target: $target,
            size: $size,
            race: |size, settings| race($build(size), settings),
        }),*]
    };
}

pub static WORKLOADS: &[Workload] = workloads! {
    "swarm", Some(2.0), 100_000, Field::swarm, "100k equal circles, all pairs";
    "swarm-1k", None, 1000, Field::swarm, "The same with 1k";
    "swarm-10k", None, 10_000, Field::swarm, "The same with 10k";
    "swarm-1m", None, 1_000_000, Field::swarm, "The same with 1M";
    "mixed", Some(1.5), 20_000, Field::mixed, "20k clustered circles of radius 1 to 200";
    "bullets", Some(8.0), 100_000, Storm::new, "100k bullets against 200 ships";
    "bullets-swept", Some(5.0), 100_000, Storm::swept, "The same, swept along their moves";
    "concave", Some(5.0), 2000, Stars::new, "2k turning stars, all pairs";
    "level", Some(1.5), 50_000, Level::new, "1k circles against 50k resting boxes";
    "rays", Some(4.0), 100_000, Rays::new, "100k rays in that level";
    "point", Some(2.0), 10_000, points::<64>, "10k points in a concave 64-gon";
    "point-16", None, 10_000, points::<16>, "The same with 16 vertices";
    "point-1024", None, 10_000, points::<1024>, "The same with 1024 vertices";
    "circle", Some(4.0), 10_000, Probes::circles, "10k circles against the 64-gon";
    "push", Some(2.0), 10_000, Convex::new, "Normal and depth for 10k pairs of convex 8-gons";
    "stadium", Some(1.0), 20_000, Field::stadium, "20k circles, three far away and one over all";
    "lanes", Some(1.0), 20_000, Field::lanes, "20k circles on two crossing lines";
    "beams", Some(1.0), 20_000, Field::beams, "20k circles and 500 long diagonal capsules";
    "idle", Some(1.0), 100_000, Idle::new, "100k circles, of which a changing 100 move";
    "churn", Some(1.0), 20_000, Churn::new, "20k circles, a tenth replaced each frame, with events";
    "crowd", Some(1.0), 2000, Crowd::new, "2k characters that slide among 50k tiles";
    "tiny", Some(1.0), 10, tiny, "2 ships and 10 bullets";
};

fn points<const VERTICES: usize>(count: usize) -> Probes {
    Probes::points(count, VERTICES)
}

fn tiny(_size: usize) -> Storm {
    Storm::tiny()
}

//! The workloads, and the ratios over the fastest peer that they must reach.

use scenes::arena::Arena;
use scenes::bullets::Storm;
use scenes::crowd::Crowd;
use scenes::field::{Churn, Field, Idle};
use scenes::horde::Horde;
use scenes::level::{Level, Rays};
use scenes::polygons::{Convex, Probes, Stars};
use scenes::ships::{Dogfight, Kinds, SpriteStorm};
use scenes::terrain::{Battlefield, Carve};

use crate::race::{Lineup, Outcome, Settings, race};
use crate::sprites::{Fit, Sprites};

pub struct Workload {
    pub name: &'static str,
    pub scene: &'static str,
    /// `None` for another size of a workload.
    pub target: Option<f64>,
    /// Whether its ships are fitted to pictures.
    pub is_fitted: bool,
    size: usize,
    race: fn(usize, &Sprites, Settings) -> Result<Outcome, String>,
}

impl Workload {
    /// Fails if a picture cannot be fitted.
    pub fn run(&self, sprites: &Sprites, mut settings: Settings) -> Result<Outcome, String> {
        // rapier2d would take minutes over a million bodies.
        if self.size >= 1_000_000 && settings.lineup == Lineup::All {
            settings.lineup = Lineup::Fastest;
        }
        let outcome = (self.race)(settings.size(self.size), sprites, settings)?;
        Ok(Outcome { grid_is_peer: AGAINST_A_GRID.contains(&self.name), ..outcome })
    }
}

/// For so few bullets a game would write a grid, so that is the peer to beat.
const AGAINST_A_GRID: [&str; 2] = ["bullets-10k", "bullets-1k"];

/// Each row is a name, a target, a size, what builds a scene of that size, and a description. A
/// scene of fitted ships is also given those, by their fit and their reach.
macro_rules! workloads {
    ($($name:literal, $target:expr, $size:literal, $build:expr $(=> $fit:ident $reach:literal)?, $scene:literal;)*) => {
        &[$(Workload {
            name: $name,
            scene: $scene,
            target: $target,
            is_fitted: !stringify!($($fit)?).is_empty(),
            size: $size,
            race: |size, _sprites, settings| {
                Ok(race($build(size $(, _sprites.ships(Fit::$fit, $reach)?)?), settings))
            },
        }),*]
    };
}

pub static WORKLOADS: &[Workload] = workloads! {
    "sprite-bullets", Some(10.0), 100_000, swept_storm => SixteenVertices 16.0, "100k swept bullets against 200 ships of 16 vertices";
    "pixel-bullets", Some(3.0), 100_000, still_storm => Exact 16.0, "100k still bullets against their exact outlines";
    "compounds", Some(4.0), 2000, Dogfight::new => EightCircles 20.0, "2k turning ships of 8 circles, all pairs";
    "pixel-pairs", Some(1.5), 2000, Dogfight::new => Exact 20.0, "The same with exact outlines";
    "arena", Some(4.0), 10_000, Arena::new => SixteenVertices 16.0, "A shooter's whole frame, with walls, lasers and events";
    "bullets", Some(12.0), 100_000, Storm::new, "100k still bullets against 200 ships of three circles";
    "bullets-swept", Some(8.0), 100_000, Storm::swept, "The same, swept along their moves";
    "bullets-10k", Some(1.2), 10_000, Storm::new, "10k still bullets against those ships";
    "bullets-1k", None, 1000, Storm::new, "The same with 1k";
    "horde", Some(3.0), 3000, Horde::new, "3k circles chase a point among tile walls, and are pushed apart";
    "crowd", Some(3.0), 2000, Crowd::new, "2k characters that slide among 50k tiles";
    "carve", Some(5.0), 2048, Carve::new, "A crater of radius 20 to 50 in a 2048×1024 level, then one query";
    "terrain", Some(2.0), 2000, Battlefield::new, "16 walkers and 2,000 swept bullets on that level";
    "concave", Some(5.0), 2000, Stars::new, "2k turning concave stars, all pairs";
    "level", Some(1.5), 50_000, Level::new, "1k circles against 50k resting boxes";
    "rays", Some(4.0), 100_000, Rays::new, "100k rays in that level";
    "swarm", Some(3.0), 100_000, Field::swarm, "100k equal circles, all pairs";
    "swarm-1k", None, 1000, Field::swarm, "The same with 1k";
    "swarm-10k", None, 10_000, Field::swarm, "The same with 10k";
    "swarm-1m", None, 1_000_000, Field::swarm, "The same with 1M";
    "mixed", Some(1.5), 20_000, Field::mixed, "20k clustered circles of radius 1 to 200";
    "point", Some(2.0), 10_000, points::<64>, "10k points in a concave 64-gon";
    "point-16", Some(1.2), 10_000, points::<16>, "The same with 16 vertices";
    "point-1024", None, 10_000, points::<1024>, "The same with 1024 vertices";
    "circle", Some(4.0), 10_000, Probes::circles, "10k circles against the 64-gon";
    "push", Some(2.0), 10_000, Convex::new, "Normal and depth for 10k pairs of convex 8-gons";
    "stadium", Some(1.0), 20_000, Field::stadium, "20k circles, three far away and one over all";
    "lanes", Some(1.0), 20_000, Field::lanes, "20k circles on two crossing lines";
    "beams", Some(1.0), 20_000, Field::beams, "20k circles and 500 long diagonal capsules";
    "idle", Some(1.0), 100_000, Idle::new, "100k circles, of which a changing 100 move";
    "churn", Some(1.0), 20_000, Churn::new, "20k circles, a tenth replaced each frame, with events";
    "tiny", Some(1.0), 10, tiny, "2 ships and 10 bullets";
};

fn points<const VERTICES: usize>(count: usize) -> Probes {
    Probes::points(count, VERTICES)
}

fn swept_storm(bullets: usize, kinds: Kinds) -> SpriteStorm {
    SpriteStorm { storm: Storm::swept(bullets), kinds }
}

fn still_storm(bullets: usize, kinds: Kinds) -> SpriteStorm {
    SpriteStorm { storm: Storm::new(bullets), kinds }
}

fn tiny(_size: usize) -> Storm {
    Storm::tiny()
}

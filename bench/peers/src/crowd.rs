//! rapier2d's character controller and Box2D's mover, each on a tree that is kept up to date after
//! every character.

use std::f32::consts::PI;

use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::DefaultQueryDispatcher;
use rapier2d::control::{CharacterCollision, CharacterLength, KinematicCharacterController};
use rapier2d::prelude::*;
use scenes::crowd::{CHARACTER_RADIUS, Crowd, REST_GAP, TILE, TILES};
use scenes::level::Block;
use scenes::{Contender, Entry, Strike, Vec2};

use crate::box2d::{self, Bodies, Planes};
use crate::index::around;
use crate::{BOX2D, Peers, RAPIER};

/// How far a character moves before it is inserted into the tree anew.
const MARGIN: f32 = 6.0;

/// The longest whole metre at which Box2D's mover sinks in by less than the rest gap. Its
/// tree's margins grow with it.
pub const METRE: f32 = 11.0;
/// As in Box2D's sample, a move has up to this many passes, and ends on one under a centimetre.
const PASSES: usize = 5;
const LEAST_PASS: f32 = 0.01 * METRE;

impl Peers for Crowd {
    fn peers(&self) -> Vec<Entry<Self>> {
        vec![
            Entry::new(RAPIER, "KinematicCharacterController", Walkers::new(self)),
            Entry::new(BOX2D, "mover, colliding first", Movers::new(self, false)),
            Entry::new(BOX2D, "mover, casting first", Movers::new(self, true)),
        ]
    }
}

struct Walkers {
    controller: KinematicCharacterController,
    bodies: RigidBodySet,
    /// The characters come first, so a character's number is its collider's and its leaf's.
    colliders: ColliderSet,
    characters: Vec<ColliderHandle>,
    bvh: Bvh,
    hits: Vec<Strike>,
}

impl Walkers {
    fn new(crowd: &Crowd) -> Self {
        let mut colliders = ColliderSet::new();
        let ball = |&at: &[f32; 2]| ColliderBuilder::ball(CHARACTER_RADIUS).translation(at.into());
        let characters = crowd.characters.at.iter().map(|at| colliders.insert(ball(at))).collect();
        // One `Voxels` shape is no faster than a cuboid for each tile, and misses some contacts.
        let tile = SharedShape::cuboid(TILE / 2.0, TILE / 2.0);
        for cell in &crowd.tiles {
            let center = cell.map(|index| (index as f32 + 0.5) * TILE);
            colliders.insert(ColliderBuilder::new(tile.clone()).translation(center.into()));
        }
        let leaves = colliders.iter().map(|(_, collider)| collider.compute_aabb()).enumerate();
        let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        // Seen from above: no ground to snap to, and every surface is slid along.
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(REST_GAP),
            snap_to_ground: None,
            max_slope_climb_angle: PI,
            min_slope_slide_angle: 0.0,
            ..Default::default()
        };
        Self {
            controller,
            bodies: RigidBodySet::new(),
            colliders,
            characters,
            bvh,
            hits: Vec::new(),
        }
    }

    fn place(&mut self, character: usize, at: Vector) {
        self.colliders[self.characters[character]].set_translation(at);
        let bounds = around(at, CHARACTER_RADIUS);
        self.bvh.reinsert_or_update_with_change_detection(bounds, character as u32, MARGIN);
    }
}

impl Contender<Crowd> for Walkers {
    fn prepare(&mut self, crowd: &Crowd) {
        for character in 0..self.characters.len() {
            self.place(character, crowd.characters.position(character));
        }
    }

    fn frame(&mut self, Crowd { characters, .. }: &Crowd) {
        self.hits.clear();
        for character in 0..characters.count() {
            let (at, step) = (characters.position(character), characters.velocity(character));
            let queries = QueryPipeline {
                dispatcher: &DefaultQueryDispatcher,
                bvh: &self.bvh,
                bodies: &self.bodies,
                colliders: &self.colliders,
                filter: QueryFilter::new().exclude_collider(self.characters[character]),
            };
            let mut first = None;
            let note = |collision: CharacterCollision| {
                let met = collision.handle.into_raw_parts().0;
                first.get_or_insert_with(|| Strike {
                    mover: character as u32,
                    target: if (met as usize) < characters.count() { met } else { TILES },
                    t: collision.hit.time_of_impact / step.length(),
                });
            };
            let (ball, pose) = (Ball::new(CHARACTER_RADIUS), Pose::from_translation(at));
            let moved = self.controller.move_shape(1.0, &queries, &ball, &pose, step, note);
            self.hits.extend(first);
            self.place(character, at + moved.translation);
        }
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.clone()
    }
}

struct Movers {
    world: box2d::World,
    /// Whether the first pass only casts, as it may where characters start apart.
    casts_first: bool,
    planes: Planes,
    hits: Vec<Strike>,
}

impl Movers {
    fn new(crowd: &Crowd, casts_first: bool) -> Self {
        let tile = |cell: &[u32; 2]| Block {
            center: cell.map(|index| (index as f32 + 0.5) * TILE).into(),
            half: Vec2::splat(TILE / 2.0),
        };
        let (tiles, at) = (crowd.tiles.iter().map(tile), crowd.characters.at.iter());
        let at = at.copied().map(Vec2::from);
        let world = box2d::World::new(METRE, tiles, Bodies::Kinematic, CHARACTER_RADIUS, at);
        Self { world, casts_first, planes: Planes::default(), hits: Vec::new() }
    }
}

/// The loop of Box2D's sample: gather the planes, solve them, and cast. It stops on arrival, which
/// spares the sample's last pass. Returns where the move ends, and what it first met; a cast names
/// nothing, so the next planes tell that.
pub fn slide_mover(
    world: &box2d::World,
    planes: &mut Planes,
    character: usize,
    [start, step]: [Vec2; 2],
    casts_first: bool,
) -> (Vec2, Option<Strike>) {
    let (mut moved, mut t, mut first) = (Vec2::ZERO, 0.0, None);
    for pass in 0..PASSES {
        let mut by = step - moved;
        if pass > 0 || !casts_first {
            world.collide_mover(character, start + moved, planes);
            if first.is_none()
                && let Some(met) = world.blocker(planes, step)
            {
                let target = met.map_or(TILES, |other| other as u32);
                first = Some(Strike { mover: character as u32, target, t });
            }
            by = planes.solve(by);
        }
        let share = world.cast_mover(character, start + moved, by);
        let has_arrived = share == 1.0 && by == step - moved;
        (moved, t) = (moved + by * share, t + (1.0 - t) * share);
        if has_arrived || (first.is_some() && (by * share).length() < LEAST_PASS) {
            break;
        }
    }
    (start + moved, first)
}

impl Contender<Crowd> for Movers {
    fn prepare(&mut self, Crowd { characters, .. }: &Crowd) {
        for character in 0..characters.count() {
            self.world.place(character, characters.position(character));
        }
    }

    fn frame(&mut self, Crowd { characters, .. }: &Crowd) {
        self.hits.clear();
        for character in 0..characters.count() {
            let (at, step) = (characters.position(character), characters.velocity(character));
            let (end, first) =
                slide_mover(&self.world, &mut self.planes, character, [at, step], self.casts_first);
            self.hits.extend(first);
            self.world.place(character, end);
        }
    }

    fn hits(&mut self) -> Vec<Strike> {
        self.hits.clone()
    }
}

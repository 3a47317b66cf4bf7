//! Tiled maps and LDtk projects as entities.

mod file;

pub use file::{LevelFile, LevelSettings, Loader};

use crate::art::warp;
use crate::{Collider, TileCollider};
use bevy_asset::{AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_math::{UVec2, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use graze2d_io::{Label, Level, Piece};
use std::sync::Arc;

/// Gives an entity a child for each tile layer and each object of a level, once that has loaded,
/// and again when it is reloaded.
///
/// The editor's origin is at the entity's, and its y down becomes y up, so the level hangs below
/// that. Each child has a [`Collider`] and a [`LevelPiece`]. It draws nothing.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(LevelColliders(assets.load("cave.tmx")));
/// }
///
/// fn dress(added: On<Add, LevelPiece>, pieces: Query<&LevelPiece>, mut commands: Commands) -> Result {
///     if pieces.get(added.entity)?.class() == Some("Coin") {
///         commands.entity(added.entity).insert(Sprite::from_color(Color::WHITE, Vec2::splat(8.0)));
///     }
///     Ok(())
/// }
/// App::new().add_systems(Startup, spawn).add_observer(dress);
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(no_auto_register, Component, Default, Clone, Debug)]
#[require(Transform)]
pub struct LevelColliders(pub Handle<LevelFile>);

/// What the level says of a child of [`LevelColliders`].
#[derive(Component, Clone, Debug)]
pub struct LevelPiece {
    level: Arc<Level>,
    index: usize,
}

impl LevelPiece {
    /// The piece as the file has it, with y down.
    pub fn piece(&self) -> &Piece {
        &self.level.pieces()[self.index]
    }

    /// The class and properties of the object, or of the tile in a [cell](crate::Struck::cell).
    pub fn label(&self, cell: Option<UVec2>) -> Option<&Label> {
        self.piece().label(cell.map(Into::into))
    }

    /// The class of a Tiled object, or the name of an LDtk entity. `None` for a layer of tiles.
    pub fn class(&self) -> Option<&str> {
        self.label(None)?.class()
    }
}

/// The level whose pieces an entity has, and those pieces.
#[derive(Component)]
pub struct Spawned {
    file: AssetId<LevelFile>,
    level: Arc<Level>,
    pieces: Vec<Entity>,
}

type Root<'a> = (Entity, Option<&'a LevelColliders>, Option<&'a Spawned>);
type IsRoot = Or<(With<LevelColliders>, With<Spawned>)>;

pub fn spawn(
    roots: Query<Root, IsRoot>,
    files: Option<Res<Assets<LevelFile>>>,
    mut commands: Commands,
) {
    for (root, wanted, spawned) in &roots {
        let file = wanted.map(|own| own.0.id());
        let level = file.and_then(|file| Some(&files.as_ref()?.get(file)?.0));
        if let Some(old) = spawned {
            if file == Some(old.file) && level.is_none_or(|level| Arc::ptr_eq(level, &old.level)) {
                continue;
            }
            old.pieces.iter().for_each(|&piece| commands.entity(piece).try_despawn());
            commands.entity(root).try_remove::<Spawned>();
        }
        if let Some((file, level)) = file.zip(level) {
            let pieces = (0..level.pieces().len()).map(|index| {
                spawn_piece(LevelPiece { level: level.clone(), index }, root, &mut commands)
            });
            let spawned = Spawned { file, level: level.clone(), pieces: pieces.collect() };
            commands.entity(root).try_insert(spawned);
        }
    }
}

fn spawn_piece(own: LevelPiece, root: Entity, commands: &mut Commands) -> Entity {
    let (piece, up) = (own.piece(), Vec2::new(1.0, -1.0));
    let transform = Transform::from_translation((Vec2::from(piece.position()) * up).extend(0.0));
    let mut entity = commands.spawn((ChildOf(root), transform));
    if let Some(map) = piece.tiles() {
        // Mirroring the entity leaves the cells with the editor's numbers.
        entity.insert((
            TileCollider::new(map.clone()),
            transform.with_scale(Vec3::new(1.0, -1.0, 1.0)),
        ));
    } else if let Some(Ok(shape)) = piece.shape().map(|shape| warp::stretched(shape, up)) {
        entity.insert(Collider::new(&shape));
    }
    entity.insert(own).id()
}

/// Whether a level has yet to load or to be spawned.
pub fn is_any_waiting(world: &World) -> bool {
    let is_waiting = |entity: EntityRef| {
        let file = entity.get::<LevelColliders>().map(|own| own.0.id());
        let has_failed = |file| {
            world
                .get_resource::<AssetServer>()
                .is_some_and(|server| server.load_state(file).is_failed())
        };
        entity.get::<Spawned>().map(|own| own.file) != file && !file.is_some_and(has_failed)
    };
    let roots = world.try_query_filtered::<Entity, With<LevelColliders>>();
    roots.is_some_and(|mut all| all.iter(world).any(|root| is_waiting(world.entity(root))))
}

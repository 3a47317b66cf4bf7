//! The system parameter for what changes the world, or casts in bulk.

use crate::Struck;
use crate::bodies::{CollisionWorld, Moves};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use graze2d::{Brush, Bullet, BulletHits, Error, Slid, Slide, TerrainEdit, View};
use std::fmt;
use std::ops::Deref;

/// Slides, bullets and edits of terrain, in world space. It has every query of [`CollisionWorld`]
/// too, but systems that take it do not run in parallel.
///
/// For this frame's poses and motions, run in
/// [`CollisionSystems::Query`](crate::CollisionSystems::Query). Calls fail only on bad numbers.
#[derive(SystemParam)]
pub struct Collisions<'w, 's> {
    bodies: ResMut<'w, CollisionWorld>,
    moves: ResMut<'w, Moves>,
    children: Query<'w, 's, &'static Children>,
    buffers: Local<'s, Buffers>,
}

impl Deref for Collisions<'_, '_> {
    type Target = CollisionWorld;

    fn deref(&self) -> &CollisionWorld {
        &self.bodies
    }
}

impl fmt::Debug for Collisions<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Collisions").field(&self.bodies.world).finish()
    }
}

#[derive(Default)]
struct Buffers {
    bullets: Vec<Entity>,
    hits: BulletHits,
    /// Whether the last cast had a bad bullet, so that one which lives on warns only once.
    rejected: bool,
}

impl Collisions<'_, '_> {
    /// As [`CollisionWorld::view`], with whatever moved before this system's set began.
    pub fn view(&mut self) -> View<'_, Entity> {
        self.bodies.catch_up(&mut self.moves, &self.children);
        self.bodies.world.view()
    }

    /// Empties all that a brush covers of an entity's [terrain](crate::TerrainCollider), and then
    /// of its image. Gives `None` while the entity has no terrain.
    ///
    /// ```
    /// use bevy::prelude::*;
    /// use bevy_graze2d::prelude::*;
    ///
    /// fn blast(mut collisions: Collisions, hill: Single<Entity, With<TerrainCollider>>) -> Result {
    ///     let crater = Shape::new([Part::circle([0.0, 0.0], 20.0)])?;
    ///     collisions.carve(*hill, crater.at([120.0, -40.0])?)?;
    ///     Ok(())
    /// }
    /// # bevy::ecs::system::assert_is_system::<(), (), _>(blast);
    /// ```
    pub fn carve<'a>(
        &mut self,
        entity: Entity,
        brush: impl Into<Brush<'a>>,
    ) -> Result<Option<TerrainEdit>, Error> {
        self.edit(entity, brush.into(), false)
    }

    /// The reverse of [`carve`](Self::carve). New ground has the colours that the image has there.
    pub fn fill<'a>(
        &mut self,
        entity: Entity,
        brush: impl Into<Brush<'a>>,
    ) -> Result<Option<TerrainEdit>, Error> {
        self.edit(entity, brush.into(), true)
    }

    fn edit(
        &mut self,
        entity: Entity,
        brush: Brush,
        fills: bool,
    ) -> Result<Option<TerrainEdit>, Error> {
        self.view();
        let Some(id) = self.body(entity).filter(|&id| self.world.terrain(id).is_ok()) else {
            return Ok(None);
        };
        let CollisionWorld { world, carved, .. } = &mut *self.bodies;
        let edit = if fills { world.fill(id, brush) } else { world.carve(id, brush) }?;
        carved.extend(edit.redraw.map(|rect| (entity, rect)));
        Ok(Some(edit))
    }

    /// Moves an entity as far as it can go and then along what it meets, by changing `transform`,
    /// which is the entity's own. `out` says what it met. Later queries see it where it ended.
    ///
    /// Its descendants go with it. Their solid colliders are stopped too, if they have the mask of
    /// the first. Returns false, and changes nothing, while neither it nor they have a body.
    ///
    /// ```
    /// use bevy::prelude::*;
    /// use bevy_graze2d::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Velocity(Vec2);
    ///
    /// fn walk(
    ///     mut collisions: Collisions,
    ///     mut walkers: Query<(Entity, &mut Transform, &mut Velocity)>,
    ///     mut slid: Local<Slid>,
    ///     time: Res<Time>,
    /// ) -> Result {
    ///     for (entity, mut transform, mut velocity) in &mut walkers {
    ///         velocity.0.y -= 900.0 * time.delta_secs();
    ///         let slide = Slide::new(velocity.0 * time.delta_secs()).with_up(Vec2::Y);
    ///         if !collisions.slide(entity, &mut transform, slide, &mut slid)? || slid.floor().is_some() {
    ///             velocity.0.y = 0.0;
    ///         }
    ///     }
    ///     Ok(())
    /// }
    /// # bevy::ecs::system::assert_is_system::<(), (), _>(walk);
    /// ```
    pub fn slide(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        slide: Slide<'_>,
        out: &mut Slid,
    ) -> Result<bool, Error> {
        self.bodies.catch_up(&mut self.moves, &self.children);
        self.bodies.slide(entity, transform, slide, out, &self.children)
    }

    /// Casts bullets in bulk, and gives each hit with its bullet's entity, in the bullets' order.
    ///
    /// Bullets need no collider, and no speed tunnels. Each has a hit for every sensor part that it
    /// meets up to its first solid hit, and then that one. One with bad numbers logs a warning.
    ///
    /// ```
    /// use bevy::prelude::*;
    /// use bevy_graze2d::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Shot { from: Vec2, by: Vec2 }
    ///
    /// fn strike(mut collisions: Collisions, shots: Query<(Entity, &Shot)>, mut commands: Commands) {
    ///     let bullets = shots.iter().map(|(entity, shot)| (entity, Bullet::new(shot.from, shot.by, 2.0)));
    ///     for (shot, struck) in collisions.cast_bullets(bullets) {
    ///         info!("{shot} struck {:?} of {}", struck.part, struck.entity);
    ///         commands.entity(shot).try_despawn();
    ///     }
    /// }
    /// # bevy::ecs::system::assert_is_system(strike);
    /// ```
    pub fn cast_bullets(
        &mut self,
        bullets: impl IntoIterator<Item = (Entity, Bullet)>,
    ) -> Vec<(Entity, Struck<'_>)> {
        self.view();
        let Buffers { bullets: entities, hits, rejected } = &mut *self.buffers;
        entities.clear();
        let pool = bullets.into_iter().map(|(entity, bullet)| {
            entities.push(entity);
            Some(bullet)
        });
        self.bodies.world.view().cast_pool(pool, hits);
        if let ([(index, error), ..], false) = (hits.rejected(), *rejected) {
            log::warn!("the bullet {} hits nothing: {error}", entities[*index]);
        }
        *rejected = !hits.rejected().is_empty();

        // A vector, since an iterator would keep the caller's bullets borrowed while it is read.
        let Buffers { bullets, hits, .. } = &*self.buffers;
        hits.hits()
            .iter()
            .filter_map(|hit| Some((bullets[hit.bullet], self.struck(hit.hit)?)))
            .collect()
    }
}

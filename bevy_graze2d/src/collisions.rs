//! The system parameter.

use crate::bodies::{Bodies, vec2};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use graze2d::{BodyId, Bullet, BulletHits, Error, Filter, Hit, Slid, Slide, Touch, View};
use std::fmt;

/// Queries, slides and bullets, in world space.
///
/// It sees the colliders as of the last [`Follow`](crate::CollisionSystems::Follow) or step, less
/// those despawned since. For this frame's poses and motions, run in
/// [`CollisionSystems::Query`](crate::CollisionSystems::Query). Calls fail only on bad numbers.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn look(mut collisions: Collisions) -> Result {
///     let struck = collisions.ray(Vec2::ZERO, Vec2::new(100.0, 0.0), Filter::ALL)?.ok_or("a miss")?;
///     assert_eq!(struck.part, Some("hull"));
///     assert_eq!((struck.point(), struck.normal()), (Vec2::new(42.0, 0.0), Some(Vec2::NEG_X)));
///     Ok(())
/// }
///
/// let ship = Shape::new([Part::circle([0.0, 0.0], 8.0).named("hull")])?;
/// let mut app = App::new();
/// app.add_plugins(Graze2dPlugin::default());
/// app.add_systems(PostUpdate, look.in_set(CollisionSystems::Query));
/// app.world_mut().spawn((Collider::new(&ship), Transform::from_xyz(50.0, 0.0, 0.0)));
/// app.update();
/// # Ok::<(), BevyError>(())
/// ```
#[derive(SystemParam)]
pub struct Collisions<'w, 's> {
    bodies: ResMut<'w, Bodies>,
    buffers: Local<'s, Buffers>,
}

impl fmt::Debug for Collisions<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Collisions").field(&self.bodies.world).finish()
    }
}

#[derive(Default)]
struct Buffers {
    touches: Vec<Touch>,
    bullets: Vec<Entity>,
    hits: BulletHits,
    /// Whether the last cast had a bad bullet, so that one which lives on warns only once.
    rejected: bool,
}

/// A hit, with its entity and part named.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struck<'a> {
    /// The entity that was struck.
    pub entity: Entity,
    /// The name of the part, if it has one.
    pub part: Option<&'a str>,
    /// All that the library says of it, such as the time and whether the part is a sensor.
    pub hit: Hit,
}

impl Struck<'_> {
    /// The hit's point, as Bevy's vector.
    pub fn point(&self) -> Vec2 {
        vec2(self.hit.point)
    }

    /// The hit's normal, as Bevy's vector; `None` if they started in contact.
    pub fn normal(&self) -> Option<Vec2> {
        self.hit.normal.map(vec2)
    }
}

impl Collisions<'_, '_> {
    /// Every query of the library: sweeps, nearest bodies, contacts, bullets in slices. A body's
    /// data is its entity.
    pub fn view(&mut self) -> View<'_, Entity> {
        self.bodies.world.view()
    }

    /// The entity's body, as filters and the [`view`](Self::view) take it; `None` while it has
    /// none, as when its assets are loading.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.bodies.links.get(&entity)?.body()
    }

    /// Names what a hit of a slide or of the [`view`](Self::view) struck; `None` if that is gone.
    pub fn struck(&self, hit: Hit) -> Option<Struck<'_>> {
        let world = &self.bodies.world;
        let part = world.part(hit).ok()?.name();
        Some(Struck { entity: *world.data(hit.body).ok()?, part, hit })
    }

    /// The first hit of the segment from `from` to `to`.
    pub fn ray(
        &mut self,
        from: Vec2,
        to: Vec2,
        filter: Filter<'_>,
    ) -> Result<Option<Struck<'_>>, Error> {
        let hit = self.view().ray(from, to, filter)?;
        Ok(hit.and_then(|hit| self.struck(hit)))
    }

    /// The entities that a point is in or on.
    pub fn at_point(
        &mut self,
        point: Vec2,
        filter: Filter<'_>,
    ) -> Result<impl Iterator<Item = Entity>, Error> {
        self.bodies.world.view().at_point(point, filter, &mut self.buffers.touches)?;
        Ok(self.touched())
    }

    /// The entities that this one interacts with and overlaps.
    pub fn overlaps_of(&mut self, entity: Entity) -> impl Iterator<Item = Entity> {
        let (body, touches) = (self.body(entity), &mut self.buffers.touches);
        if body.is_none_or(|body| self.bodies.world.view().overlaps_of(body, touches).is_err()) {
            touches.clear();
        }
        self.touched()
    }

    fn touched(&self) -> impl Iterator<Item = Entity> {
        let world = &self.bodies.world;
        self.buffers.touches.iter().filter_map(|touch| world.data(touch.body).ok().copied())
    }

    /// Moves an entity as far as it can go and then along what it meets, by changing `transform`,
    /// which is the entity's own. `out` says what it met. Later queries see it where it ended.
    ///
    /// Returns false, and changes nothing, while the entity has no [`body`](Self::body).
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
        let Bodies { world, links, .. } = &mut *self.bodies;
        links.get_mut(&entity).map_or(Ok(false), |link| link.slide(world, transform, slide, out))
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
        let Buffers { bullets: entities, hits, rejected, .. } = &mut *self.buffers;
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

//! The public entry points for bullets. They hand over to [`BulletHits`], which holds both the
//! results and the scratch memory of a cast. The world is not changed.

use super::view::View;
use crate::bullets::{Bullet, BulletHits, Bullets};
use crate::error::Result;

impl<T> View<'_, T> {
    /// Finds the earliest hit of each bullet against each body's motion, turn included, or
    /// along the path of its slide. No speed tunnels.
    ///
    /// ```
    /// use graze2d::{Body, BulletHits, Bullets, Part, Shape, World};
    ///
    /// let wall = Shape::new([Part::rect([20.0, -5.0], [20.25, 5.0])])?;
    /// let mut world = World::new();
    /// world.insert(Body::new(&wall, ()))?;
    ///
    /// let (positions, moves) = ([[0.0, 9.0], [0.0, 0.0]], [[40.0, 0.0]; 2]);
    /// let mut hits = BulletHits::new();
    /// world.view().cast_bullets(Bullets::new(&positions, &moves, 0.5), &mut hits)?;
    /// assert_eq!((hits.hits()[0].bullet, hits.hits()[0].hit.t), (1, 0.4875));
    /// world.clear_motions(); // The end of the frame.
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the radius is bad or the slices differ in length. One bad bullet is no error: see
    /// [`BulletHits::rejected`].
    #[doc(alias("projectile", "CCD"))]
    pub fn cast_bullets(&self, bullets: Bullets<'_>, out: &mut BulletHits) -> Result<()> {
        out.cast_slices(&self.bodies, &bullets)
    }

    /// As [`cast_bullets`](Self::cast_bullets), for bullets read straight from the game's own pool
    /// or entities. `None` is an idle slot. It cannot fail: bad bullets are
    /// [rejected](BulletHits::rejected) one by one.
    ///
    /// ```
    /// use graze2d::{Body, Bullet, BulletHits, Part, Shape, World};
    ///
    /// struct Shot { live: bool, at: [f32; 2], by: [f32; 2] }
    /// let pool = [false, true].map(|live| Shot { live, at: [0.0, 0.0], by: [30.0, 0.0] });
    ///
    /// let ship = Shape::new([Part::circle([0.0, 0.0], 8.0)])?;
    /// let mut world = World::new();
    /// let shooter = world.insert(Body::new(&ship, ()))?;
    /// let target = world.insert(Body::new(&ship, ()).at([25.0, 0.0]))?;
    ///
    /// let mut hits = BulletHits::new();
    /// let bullet = |shot: &Shot| {
    ///     shot.live.then(|| Bullet::new(shot.at, shot.by, 2.0).ignoring(shooter))
    /// };
    /// world.view().cast_pool(pool.iter().map(bullet), &mut hits);
    /// assert_eq!((hits.hits()[0].bullet, hits.hits()[0].hit.body), (1, target));
    /// world.clear_motions(); // The end of the frame.
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias("projectile", "CCD"))]
    pub fn cast_pool(&self, pool: impl IntoIterator<Item = Option<Bullet>>, out: &mut BulletHits) {
        out.cast_pool(&self.bodies, pool.into_iter());
    }
}

//! The public entry point for crowds. It hands over to the separator, which the world keeps.

use super::World;
use crate::crowd::Crowd;
use crate::error::Result;

impl<T> World<T> {
    /// Pushes a crowd's overlapping members apart, and never into or through a wall.
    ///
    /// Walls are all other solid bodies, where they are now. Each member first slides along them
    /// by its [own move](Crowd::moving), which frees it if it is in one. Then each pair loses a
    /// [share](Crowd::with_share) of its overlap, and what a wall keeps from one member goes to the
    /// other. Moves and pushes extend the bodies' motions, as [`move_by`](Self::move_by) does.
    ///
    /// Layers, groups and switched-off parts count as ever. What is one-way or a sensor pushes
    /// nobody. A dense pile takes several calls to spread, since a call pushes no member farther
    /// than its own diameter or its deepest overlap. Call again in a frame for a stiffer crowd.
    ///
    /// ```
    /// use graze2d::{Body, Crowd, Part, Shape, World};
    ///
    /// let pushbox = Shape::new([Part::rect([-10.0, -40.0], [10.0, 0.0])])?;
    /// let mut world = World::new();
    /// world.insert(Body::new(&pushbox, "wall").at([-20.0, 0.0]))?;
    /// let cornered = world.insert(Body::new(&pushbox, "cornered"))?;
    /// let jumper = world.insert(Body::new(&pushbox, "jumper").at([4.0, -38.0]))?;
    ///
    /// world.separate(Crowd::new(&[cornered, jumper]).along([1.0, 0.0]).with_share(1.0))?;
    /// assert_eq!(world.pose(cornered)?.position(), [0.0, 0.0].into());
    /// assert_eq!(world.pose(jumper)?.position(), [20.0, -38.0].into());
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a member is a tile map or is listed twice, or if there is not one move and one weight for
    /// each member, where they are given.
    #[doc(alias("push_apart", "horde", "pushbox", "depenetrate"))]
    pub fn separate(&mut self, crowd: Crowd<'_>) -> Result<()> {
        self.separator.separate(&mut self.bodies, &crowd)
    }
}

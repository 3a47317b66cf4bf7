//! Bullets, which come in arrays: one for each of their properties.

use graze2d::Bullet;

use crate::error::check_count;
use crate::queries::Search;
use crate::records::{Id, IndexedHit, NONE, Point};
use crate::{Context, Filter, Handle, Result};

/// Bullets that are all alike. Without moves they are still.
#[derive(Clone, Copy)]
pub struct Bullets<'a> {
    pub positions: &'a [Point],
    pub moves: Option<&'a [Point]>,
    pub radius: f32,
    pub piercing: bool,
}

/// One value for all the bullets, or one for each.
#[derive(Clone, Copy)]
pub enum Each<'a, T> {
    Same(T),
    Own(&'a [T]),
}

impl<T: Copy> Each<'_, T> {
    fn check(self, what: &str, bullets: usize) -> Result<()> {
        match self {
            Self::Same(_) => Ok(()),
            Self::Own(values) => check_count(values.len(), what, bullets, "bullets"),
        }
    }

    fn at(self, index: usize) -> T {
        match self {
            Self::Same(value) => value,
            Self::Own(values) => values[index],
        }
    }
}

/// Bullets that differ.
#[derive(Clone, Copy)]
pub struct Pool<'a> {
    pub positions: &'a [Point],
    pub moves: Each<'a, Point>,
    pub radius: Each<'a, f32>,
    pub mask: Each<'a, u32>,
    pub part_mask: Each<'a, u32>,
    pub piercing: Each<'a, u32>,
    /// 0 in an idle slot.
    pub active: Each<'a, u32>,
    /// The body that a bullet passes through, or one whose slot is [`NONE`].
    pub ignored: Each<'a, Id>,
}

impl Pool<'_> {
    fn bullet(&self, index: usize) -> Bullet {
        let bullet =
            Bullet::new(self.positions[index], self.moves.at(index), self.radius.at(index))
                .with_mask(self.mask.at(index))
                .with_part_mask(self.part_mask.at(index))
                .piercing(self.piercing.at(index) != 0);
        let ignored = self.ignored.at(index);
        if ignored.slot == NONE { bullet } else { bullet.ignoring(ignored.into()) }
    }
}

/// The hits, and each bullet that was rejected with the reason.
type Cast<'a> = (&'a [IndexedHit], Vec<(u32, String)>);

fn results(Search { view, names, scratch, lists, .. }: Search<'_>) -> Cast<'_> {
    let hits = scratch.bullet_hits.hits().iter();
    let hits = hits.map(|it| IndexedHit { hit: names.hit(&view, it.hit), index: it.bullet as u32 });
    let rejected = scratch.bullet_hits.rejected().iter();
    (lists[0].fill(hits), rejected.map(|(index, why)| (*index as u32, why.to_string())).collect())
}

/// # Bullets
impl Context {
    pub fn cast_bullets(
        &mut self,
        world: Handle,
        filter: Filter<'_>,
        bullets: Bullets<'_>,
    ) -> Result<Cast<'_>> {
        let search = self.search(world, Some(filter))?;
        let Bullets { positions, moves, radius, piercing } = bullets;
        let bullets = match moves {
            Some(moves) => graze2d::Bullets::new(positions, moves, radius),
            None => graze2d::Bullets::still(positions, radius),
        };
        let bullets = bullets.with_filter(search.filter).piercing(piercing);
        search.view.cast_bullets(bullets, &mut search.scratch.bullet_hits)?;
        Ok(results(search))
    }

    pub fn cast_pool(&mut self, world: Handle, pool: Pool<'_>) -> Result<Cast<'_>> {
        let count = pool.positions.len();
        pool.moves.check("moves", count)?;
        pool.radius.check("radii", count)?;
        pool.mask.check("masks", count)?;
        pool.part_mask.check("part masks", count)?;
        pool.piercing.check("flags for piercing", count)?;
        pool.active.check("flags for active", count)?;
        pool.ignored.check("bodies to ignore", count)?;
        let search = self.search(world, None)?;
        let bullets =
            (0..count).map(|index| (pool.active.at(index) != 0).then(|| pool.bullet(index)));
        search.view.cast_pool(bullets, &mut search.scratch.bullet_hits);
        Ok(results(search))
    }
}

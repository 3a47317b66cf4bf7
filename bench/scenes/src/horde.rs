//! A horde that chases a point among walls, and is pushed apart.
//!
//! A physics engine carries its contacts from frame to frame, so each contender plays a game of its
//! own from the same start. The games are compared as wholes, and not member by member.

use fastrand::Rng;
use glam::{DVec2, UVec2, Vec2};

use crate::agreement::GRAZE;
use crate::level::Block;
use crate::movers::{direction, uniform};
use crate::{Scene, geometry};

/// The side of a tile.
pub const TILE: f32 = 16.0;

/// The radius of a member.
pub const MEMBER_RADIUS: f32 = 6.0;

/// The distance between members at the start.
const SPACING: f32 = 14.0;

/// The least share of a peer's progress that counts as the same chase.
const LEAST_PROGRESS: f64 = 0.5;

/// A straight run of solid cells.
#[derive(Clone, Copy)]
pub struct Wall {
    first: UVec2,
    size: UVec2,
}

impl Wall {
    /// Its cells.
    pub fn cells(self) -> impl Iterator<Item = [u32; 2]> {
        let Self { first, size } = self;
        (0..size.x * size.y).map(move |cell| [first.x + cell % size.x, first.y + cell / size.x])
    }

    /// Its cells as one box.
    pub fn block(self) -> Block {
        let half = self.size.as_vec2() * (TILE / 2.0);
        Block { center: self.first.as_vec2() * TILE + half, half }
    }
}

/// Each member moves towards the point, and the answer is where they all end, in order.
#[derive(Clone)]
pub struct Horde {
    /// Cells along each side of the map.
    pub side: u32,
    /// The walls, which may cross.
    pub walls: Vec<Wall>,
    /// Where the members start the game.
    pub starts: Vec<Vec2>,
    speeds: Vec<f32>,
    point: Vec2,
    frame: u32,
}

impl Horde {
    /// This many members, packed around the middle of a map with a wall for every 75.
    pub fn new(count: usize) -> Self {
        let rng = &mut Rng::with_seed(50);
        let side = (64.0 * (count as f32 / 3000.0).sqrt()) as u32 + 2;
        let wall = |index: usize| {
            let length = rng.u32(2..=side.min(8));
            let size =
                if index.is_multiple_of(2) { UVec2::new(length, 1) } else { UVec2::new(1, length) };
            Wall { first: UVec2::new(rng.u32(..=side - size.x), rng.u32(..=side - size.y)), size }
        };
        let walls = (0..count.div_ceil(75)).map(wall).collect();
        let speeds = (0..count).map(|_| uniform(rng, 0.5..2.0)).collect();
        let mut horde =
            Self { side, walls, starts: Vec::new(), speeds, point: Vec2::ZERO, frame: 0 };

        let (middle, rows) = (horde.middle(), 2 * side as i32);
        let lattice = (-rows..rows).flat_map(|y| (-rows..rows).map(move |x| (x as f32, y as f32)));
        let place = |(x, y): (f32, f32)| {
            middle + Vec2::new(x + 0.5 * y, y * 0.75f32.sqrt()) * SPACING + 0.9 * direction(rng)
        };
        let mut starts: Vec<Vec2> = lattice.map(place).collect();
        starts.retain(|&at| horde.depth_in_walls(at) < 0.0);
        starts.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        starts.truncate(count);
        rng.shuffle(&mut starts);
        horde.starts = starts;
        horde.advance();
        horde
    }

    /// The move that a member wants in this frame, from where it is.
    #[inline]
    pub fn chase(&self, member: usize, at: Vec2) -> Vec2 {
        (self.point - at).clamp_length_max(self.speeds[member])
    }

    fn middle(&self) -> Vec2 {
        Vec2::splat(self.side as f32 * TILE / 2.0)
    }

    fn depth_in_walls(&self, at: Vec2) -> f64 {
        let distance = |Block { center, half }| {
            geometry::to_box(at.as_dvec2(), center.as_dvec2(), half.as_dvec2())
        };
        let distances = self.walls.iter().map(|wall| distance(wall.block()));
        f64::from(MEMBER_RADIUS) - geometry::least(distances)
    }

    /// The progress of closing the gaps that members start with. More may come of squashing them.
    fn room_to_close(&self) -> f64 {
        let distances = self.starts.iter().map(|at| f64::from(at.distance(self.middle())));
        let share = f64::from(1.0 - 2.0 * MEMBER_RADIUS / SPACING);
        share * distances.sum::<f64>() / self.starts.len() as f64
    }

    /// The mean of how much nearer to the point the members are than their starts.
    fn progress(&self, members: &[Vec2]) -> f64 {
        let gain = |(start, at): (&Vec2, &Vec2)| {
            f64::from(start.distance(self.point) - at.distance(self.point))
        };
        self.starts.iter().zip(members).map(gain).sum::<f64>() / members.len() as f64
    }
}

/// The deepest overlap of two members, and the sum of all overlaps for each member.
fn overlaps(members: &[Vec2]) -> [f64; 2] {
    let diameter = f64::from(2.0 * MEMBER_RADIUS);
    let mut sorted: Vec<DVec2> = members.iter().map(|at| at.as_dvec2()).collect();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
    let (mut deepest, mut sum) = (0.0, 0.0);
    for (index, a) in sorted.iter().enumerate() {
        for b in sorted[index + 1..].iter().take_while(|b| b.x - a.x < diameter) {
            let depth = (diameter - a.distance(*b)).max(0.0);
            (deepest, sum) = (depth.max(deepest), sum + depth);
        }
    }
    [deepest, sum / members.len() as f64]
}

impl Scene for Horde {
    type Hit = Vec2;

    /// The point circles the middle at 2 units a frame.
    fn advance(&mut self) {
        let radius = self.side as f32 * TILE / 8.0;
        self.point = self.middle() + radius * Vec2::from_angle(2.0 * self.frame as f32 / radius);
        self.frame += 1;
    }

    /// The first must do as well as the second. A peer's walls are soft, so it need only keep its
    /// members' centres out of them.
    fn compare(&self, first: &[Vec2], second: &[Vec2]) -> Result<(), String> {
        for (members, allowed) in [(first, GRAZE), (second, MEMBER_RADIUS.into())] {
            if members.len() != self.starts.len() || !members.iter().all(|at| at.is_finite()) {
                return Err("a member is lost".into());
            }
            if let Some(at) = members.iter().find(|&&at| self.depth_in_walls(at) > allowed) {
                return Err(format!("the member at {at} is in a wall"));
            }
        }
        let [ours, theirs] = [first, second].map(overlaps);
        for (what, (ours, theirs)) in ["deepest", "mean"].iter().zip(ours.into_iter().zip(theirs)) {
            if ours > theirs + GRAZE {
                return Err(format!("the {what} overlap is {ours:.3} against {theirs:.3}"));
            }
        }
        let [ours, theirs] = [first, second].map(|members| self.progress(members));
        if ours < LEAST_PROGRESS * theirs.min(self.room_to_close()) - GRAZE {
            return Err(format!("the horde has gained {ours:.3} against {theirs:.3}"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_horde_must_keep_up_and_keep_out_of_walls_and_itself() {
        let horde = Horde::new(300);
        let complaint = |ours: &[Vec2], theirs: &[Vec2]| horde.compare(ours, theirs).unwrap_err();
        let with_first = |at| [&[at], &horde.starts[1..]].concat();
        let starts = &horde.starts;
        assert_eq!(horde.compare(starts, starts), Ok(()));
        assert_eq!(overlaps(starts), [0.0; 2]);

        assert!(complaint(&starts[1..], starts).contains("lost"));
        assert!(complaint(starts, &with_first(Vec2::NAN)).contains("lost"));
        let Block { center, half } = horde.walls[0].block();
        let grazing = center + Vec2::Y * (half.y + MEMBER_RADIUS - 0.1);
        assert!(complaint(&with_first(grazing), starts).contains("in a wall"));
        assert!(complaint(starts, &with_first(center)).contains("in a wall"));

        let crowded = with_first(starts[1]);
        assert!(complaint(&crowded, starts).contains("deepest"));
        assert_eq!(horde.compare(starts, &crowded), Ok(()));
        let mut more_crowded = crowded.clone();
        more_crowded[2] = starts[3];
        assert!(complaint(&more_crowded, &crowded).contains("mean"));

        let chase = |(member, &at): (usize, &Vec2)| at + horde.chase(member, at);
        let chased = Vec::from_iter(starts.iter().enumerate().map(chase));
        assert!(complaint(starts, &chased).contains("gained"));
    }
}

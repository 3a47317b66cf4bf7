//! What every job on a world shares: filters, hits, and the walk from a swept AABB to the placed
//! shapes in its way. Start at [`QueryContext`].

pub mod body_pair;
mod context;
mod filter;
mod hits;
mod obstacles;
mod seams;
mod target;
mod tile_targets;

pub use context::{OneWay, QueryContext, When};
pub use filter::{CheckedFilter, Filter};
pub use hits::{BodyContact, BodyOverlap, Found, Hit, HitSource, Near, keep_firsts};
pub use obstacles::{in_order, is_near};
pub use seams::{Approach, flat_at};
pub use target::{PlainTarget, Target};
pub use tile_targets::{LowestOverlap, Seeker};

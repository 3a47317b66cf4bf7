//! Exact, deterministic and fast 2D collision detection for games.

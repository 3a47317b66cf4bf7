//! Runs the manual's Rust code as doctests, in this folder, which has the files that it opens.

#[cfg(doctest)]
#[doc = include_str!("../guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../terrain.md")]
struct Terrain;

#[cfg(doctest)]
#[doc = include_str!("../shapes.md")]
struct Shapes;

#[cfg(doctest)]
#[doc = include_str!("../raycasts.md")]
struct Raycasts;

#[cfg(doctest)]
#[doc = include_str!("../levels.md")]
struct Levels;

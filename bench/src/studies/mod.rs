//! Side studies: graze2d against itself.

mod bullets;
mod cliffs;
mod compounds;
mod shapes;
mod terrain;
mod trial;
mod world;

use crate::race::Settings;
use crate::report::Table;

pub struct Study {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(Settings) -> Table,
}

const fn study(name: &'static str, run: fn(Settings) -> Table, title: &'static str) -> Study {
    Study { name, title, run }
}

pub static STUDIES: &[Study] = &[
    study("scaling", world::scaling, "From 100k to 1M bodies or bullets"),
    study(
        "cliffs",
        cliffs::cliffs,
        "One change at a time to an ordinary scene, as a multiple of its cost",
    ),
    study("threads", world::threads, "Two threads against one"),
    study("memory", world::memory, "Bytes a body"),
    study("events", world::events, "A step with events against one without"),
    study("rollback", world::rollback, "An eight-frame rollback"),
    study("loading", terrain::loading, "A terrain of 2048×1024 from its picture"),
    study("craters", terrain::craters, "What may come with a crater"),
    study("parts", compounds::parts, "Ships of several parts: hitboxes, wrapping, events, islands"),
    study("ships", bullets::ships, "Ships that turn within the step, and fitted concave ships"),
    study("circles", bullets::circles, "The cost of 1, 3, 8 and 16 circles a ship"),
    study("storage", bullets::storage, "Dense arrays, an array of structs and boxed sprites"),
    study("plain-loop", bullets::plain_loop, "The smallest scene against a loop with no library"),
    study("winding", shapes::winding, "The quadrant winding test against the vector one"),
    study("outlines", shapes::outlines, "Every query on two long outlines that nearly touch"),
];

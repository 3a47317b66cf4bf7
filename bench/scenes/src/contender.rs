//! What a library must do to take part.

use crate::Scene;

/// What stands for the library where a game writes a grid for the scene and uses none.
pub const PLAIN_GRID: &str = "a plain grid";

/// One way of answering a scene's question.
pub trait Contender<S: Scene> {
    /// Untimed work before a frame.
    fn prepare(&mut self, _scene: &S) {}

    /// The timed work: writes the new poses and collects every exact hit.
    fn frame(&mut self, scene: &S);

    /// Translates the last frame's hits for the comparison. Untimed, and called once a frame.
    fn hits(&mut self) -> Vec<S::Hit>;
}

/// A contender and its names.
pub struct Entry<S: Scene> {
    /// The library, as named in the results.
    pub library: &'static str,
    /// How the library is used. A library's figure is that of its fastest usage.
    pub usage: String,
    /// Whether it is exact, or right only to a pixel.
    pub is_exact: bool,
    /// The code that runs.
    pub contender: Box<dyn Contender<S>>,
}

impl<S: Scene> Entry<S> {
    /// Names a contender.
    pub fn new(
        library: &'static str,
        usage: impl ToString,
        contender: impl Contender<S> + 'static,
    ) -> Self {
        Self { library, usage: usage.to_string(), is_exact: true, contender: Box::new(contender) }
    }

    /// Marks a contender that reads pixel masks.
    #[must_use]
    pub fn right_to_a_pixel(self) -> Self {
        Self { is_exact: false, ..self }
    }

    /// Names a contender that appends each frame's hits to an empty buffer.
    pub fn collecting(
        library: &'static str,
        usage: impl ToString,
        collect: impl FnMut(&S, &mut Vec<S::Hit>) + 'static,
    ) -> Self {
        Self::new(library, usage, Collector { collect, hits: Vec::new() })
    }
}

struct Collector<F, H> {
    collect: F,
    hits: Vec<H>,
}

impl<S: Scene, F: FnMut(&S, &mut Vec<S::Hit>)> Contender<S> for Collector<F, S::Hit> {
    fn frame(&mut self, scene: &S) {
        self.hits.clear();
        (self.collect)(scene, &mut self.hits);
    }

    fn hits(&mut self) -> Vec<S::Hit> {
        self.hits.clone()
    }
}

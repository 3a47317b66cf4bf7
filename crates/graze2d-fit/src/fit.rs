//! The entry point: runs the fitter that the mode asks for, and turns its integer rings or capsules
//! into a scored [`Shape`] about the pivot.

use graze2d::{Geometry, Part, Shape};

use crate::{
    Error, Mask, Mode, Settings, Symmetry,
    capsules::{self, Capsule},
    pixels::{Mirrors, Point, SAMPLES, Sprite},
    polygons::{self, Corridor, Goal},
    rings::{Pinch, Polygon, Ring, convex_hull, corner_count, nest, trace_contours},
    score::score_with,
};

/// A fitted collider, and how well it matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    shape: Shape,
    pivot: [f32; 2],
    score: f64,
}

impl Fit {
    /// The collider, of polygons, circles or capsules, with its origin at the pivot.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Takes the collider.
    pub fn into_shape(self) -> Shape {
        self.shape
    }

    /// Where the collider's origin lies in the image, in pixels.
    pub fn pivot(&self) -> [f32; 2] {
        self.pivot
    }

    /// The match with the solid pixels, as [`score`](crate::score) gives it.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The vertices of all outlines and holes; 0 for circles and capsules.
    pub fn vertex_count(&self) -> usize {
        let count = |part: &Part| match part.geometry() {
            Geometry::Polygon { outline, holes, .. } => {
                outline.len() + holes.iter().map(Vec::len).sum::<usize>()
            }
            _ => 0,
        };
        self.shape.parts().iter().map(count).sum()
    }
}

/// Fits a collider to the solid pixels. A mask with none gives a shape with no parts.
///
/// An alpha or a background in `settings` takes the place of the one that the mask was read with.
///
/// ```
/// use graze2d_fit::{Mask, Mode, Settings, fit};
///
/// let frame = Mask::from_fn(9, 9, |x, y| x / 3 != 1 || y / 3 != 1)?;
/// let exact = fit(&frame, &Settings::new(Mode::Exact))?;
/// assert_eq!((exact.vertex_count(), exact.score()), (8, 1.0));
/// assert!(fit(&frame, &Settings::default())?.score() >= 0.95);
/// # Ok::<(), graze2d_fit::Error>(())
/// ```
///
/// # Errors
/// The settings fail [`Settings::check`], or the image is [too detailed](Error::TooDetailed) for
/// [`Mode::Exact`] or [`Mode::Match`].
pub fn fit(mask: &Mask, settings: &Settings) -> Result<Fit, Error> {
    settings.check()?;
    let mask = &mask.with_settings(settings)?;
    let pivot = settings.pivot().unwrap_or([mask.width(), mask.height()].map(|v| v as f32 / 2.0));
    if mask.solid_count() == 0 {
        return Ok(Fit { shape: Shape::default(), pivot, score: 1.0 });
    }
    let fitter = Fitter { sprite: Sprite::new(mask, settings.bound()), settings, pivot };
    match settings.mode() {
        Mode::Exact => fitter.exact(),
        Mode::Hull => {
            let corners = mask.row_corners().map(|corner| corner.map(|v| v * SAMPLES));
            fitter.polygons(vec![convex_hull(corners)])
        }
        Mode::Match(target) => fitter.reach_match(as_written(target)),
        Mode::Vertices(budget) => {
            let budget = budget.min(MAX_EDGES as u32);
            if corner_count(mask) <= budget.into() {
                return fitter.exact();
            }
            let search = |mirrors| polygons::best_within(&fitter.sprite, mirrors, budget as i32);
            fitter.polygons(fitter.mirrors().into_iter().find_map(search).unwrap_or_default())
        }
        Mode::Circles(budget) => fitter.capsules(budget, false),
        Mode::Capsules(budget) => fitter.capsules(budget, true),
    }
}

const MAX_EDGES: u64 = graze2d::limits::EDGES as u64;

/// What the steps of one call of [`fit`] share.
struct Fitter<'a> {
    sprite: Sprite<'a>,
    settings: &'a Settings,
    pivot: [f32; 2],
}

impl Fitter<'_> {
    /// The sets of mirror lines to try, the most symmetric first.
    fn mirrors(&self) -> Vec<Mirrors> {
        match self.settings.symmetry() {
            Symmetry::Auto => Mirrors::detect(self.sprite.mask).subsets(),
            Symmetry::Off => vec![Mirrors::default()],
        }
    }

    fn exact(&self) -> Result<Fit, Error> {
        let vertices = corner_count(self.sprite.mask);
        if vertices > MAX_EDGES {
            return Err(Error::TooDetailed { vertices, limit: MAX_EDGES });
        }
        let shape = self.shape(&nest(trace_contours(self.sprite.mask, SAMPLES, Pinch::Touch)))?;
        Ok(Fit { shape, pivot: self.pivot, score: 1.0 })
    }

    /// The polygons with the fewest vertices found that reach a match of `target`. Falls back on
    /// the exact outline.
    fn reach_match(&self, target: f64) -> Result<Fit, Error> {
        if target == 1.0 {
            return self.exact();
        }
        let vertices = corner_count(self.sprite.mask);
        let side = f64::from(self.sprite.bounds.longest_side() / SAMPLES);
        let corridor = &Corridor::new(&self.sprite, allowed_distance(target, side));
        for mirrors in self.mirrors() {
            // A pivot such as 0.3 rounds the vertices, which can move a sample across an edge. So a
            // fit that falls short is retried with a higher aim.
            let mut aim = target;
            for attempt in 1..=4 {
                let goal = Goal { score: aim, corridor };
                let search = || polygons::fewest_reaching(&self.sprite, mirrors, goal);
                let Some(rings) = (aim < 1.0).then(search).flatten() else { break };
                let fit = self.polygons(rings)?;
                if fit.vertex_count() as u64 >= vertices {
                    return self.exact();
                } else if fit.score >= target {
                    return Ok(fit);
                }
                aim += (target - fit.score) * f64::from(attempt);
            }
        }
        if vertices > polygons::MAX_TRACED {
            return Err(Error::TooDetailed { vertices, limit: polygons::MAX_TRACED });
        }
        self.exact()
    }

    fn polygons(&self, rings: Vec<Ring>) -> Result<Fit, Error> {
        Ok(self.scored(self.shape(&nest(rings))?))
    }

    fn capsules(&self, budget: u32, may_stretch: bool) -> Result<Fit, Error> {
        let (origin, unit) = (self.pivot.map(as_written), f64::from(capsules::UNITS));
        let part = |Capsule { ends, radius }| {
            let [a, b] = ends.map(|end| relative(end, unit, origin));
            let radius = (f64::from(radius) / unit) as f32;
            if a == b { Part::circle(a, radius) } else { Part::capsule(a, b, radius) }
        };
        let mut fit = self.scored(Shape::default());
        for mirrors in self.mirrors() {
            let found = capsules::best_within(&self.sprite, mirrors, budget, may_stretch);
            fit = self.scored(Shape::new(found.into_iter().map(part)).map_err(Error::Shape)?);
            // What has to lie on a mirror line may touch none of the art.
            if fit.score > 0.0 {
                break;
            }
        }
        Ok(fit)
    }

    fn shape(&self, polygons: &[Polygon]) -> Result<Shape, Error> {
        let about = |origin: [f64; 2]| {
            let place = |&point: &Point| relative(point, SAMPLES.into(), origin);
            Shape::new(polygons.iter().map(|rings| {
                let outline = Part::polygon(rings[0].iter().map(place));
                rings[1..].iter().fold(outline, |part, hole| part.with_hole(hole.iter().map(place)))
            }))
        };
        // Rounding to `f32` can close a hairline gap. A shift by 64ths of a pixel does not round.
        let origin = self.pivot.map(as_written);
        let exact_shift = || about(origin.map(|v| (v * 64.0).round() / 64.0));
        about(origin).or_else(|_| exact_shift()).map_err(Error::Shape)
    }

    fn scored(&self, shape: Shape) -> Fit {
        let Sprite { mask, sums, .. } = &self.sprite;
        let score = score_with(sums, mask.height(), shape.parts(), self.pivot);
        Fit { shape, pivot: self.pivot, score }
    }
}

/// The worst distance in pixels that [`Mode::Match`] allows, for solid pixels whose longer side is
/// `side`.
fn allowed_distance(target: f64, side: f64) -> f64 {
    (side * (0.02 + (0.95 - target).max(0.0))).max(1.5)
}

/// The shortest decimal that rounds to this `f32`: 16.3, not 16.299999237. Coordinates measured
/// from it then print with few digits.
fn as_written(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

/// Converts a point that has `unit` steps to a pixel into pixels from `origin`.
fn relative(point: Point, unit: f64, origin: [f64; 2]) -> [f32; 2] {
    [0, 1].map(|axis| (f64::from(point[axis]) / unit - origin[axis]) as f32)
}

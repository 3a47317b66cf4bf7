//! Two shapes, placed and moved so that the answer is often in doubt.

use std::f32::consts::{FRAC_PI_2, PI};
use std::rc::Rc;

use super::{Body, Model, Random, Rng, free, grid, large};
use crate::oracle::{Figure, Kind, Outline, Path, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Any shapes in any poses.
    Free,
    /// Circles, capsules, boxes and convex polygons.
    Convex,
    /// Small whole numbers.
    Grid,
    /// A grid turned or scaled as a whole, so that rounding blurs every coincidence.
    Blurred,
    /// Whole numbers up to 1,024, where a gap can be far below ε.
    Wide,
}

/// The shapes of one seed.
pub struct Cast {
    family: Family,
    models: [Rc<Model>; 2],
}

impl Cast {
    pub fn new(rng: &mut Rng) -> Self {
        use Family::*;
        let family = rng.pick(&[
            Free, Free, Free, Free, Convex, Convex, Grid, Grid, Grid, Blurred, Blurred, Wide,
        ]);
        Self::of(family, rng)
    }

    pub fn of(family: Family, rng: &mut Rng) -> Self {
        use Family::*;
        let unit = rng.magnitude(0.05, 500.0);
        let models = [(); 2].map(|()| {
            let size = unit * if rng.one_in(3) { rng.magnitude(0.02, 1.0) } else { 1.0 };
            Model::new(match family {
                Free => free::shape(rng, size),
                Convex => free::convex(rng, size),
                Grid | Blurred => grid::shape(rng),
                Wide => vec![grid::part(rng, 250)],
            })
        });
        Self { family, models }
    }

    /// Two [lone rings](free::lone_ring).
    pub fn of_rings(rng: &mut Rng, convex: bool) -> Self {
        let unit = rng.magnitude(0.05, 500.0);
        let models = [(); 2].map(|()| {
            let size = unit * if rng.one_in(3) { rng.magnitude(0.05, 1.0) } else { 1.0 };
            Model::new(free::lone_ring(rng, size, convex))
        });
        Self { family: Family::Free, models }
    }

    /// Two [compounds](free::compound).
    pub fn of_compounds(rng: &mut Rng) -> Self {
        let unit = rng.magnitude(0.05, 500.0);
        let models = [(); 2].map(|()| {
            let size = unit * if rng.one_in(3) { rng.magnitude(0.05, 1.0) } else { 1.0 };
            Model::new(free::compound(rng, size))
        });
        Self { family: Family::Free, models }
    }

    /// A [large shape](large::shape), and a bullet, a small shape or another large one.
    pub fn of_large(rng: &mut Rng) -> Self {
        let unit = rng.magnitude(0.05, 500.0);
        let size = unit * rng.magnitude(0.02, 1.0);
        let first = match rng.u32(..8) {
            0..4 => bullet(rng, unit),
            4 => free::compound(rng, size),
            5 => free::lone_ring(rng, size, false),
            6 => free::shape(rng, size),
            _ => large::shape(rng, size),
        };
        Self { family: Family::Free, models: [first, large::shape(rng, unit)].map(Model::new) }
    }

    /// A bullet and any target.
    pub fn of_bullet(rng: &mut Rng) -> Self {
        let unit = rng.magnitude(0.05, 500.0);
        let target = if rng.one_in(4) { large::shape(rng, unit) } else { free::shape(rng, unit) };
        Self { family: Family::Free, models: [bullet(rng, unit), target].map(Model::new) }
    }

    pub fn case(&self, rng: &mut Rng) -> Case {
        let [a, b] = self
            .models
            .clone()
            .map(|model| Body { flip: rng.one_in(4), ..Body::new(model, [0.0; 2]) });
        let mut case = Case { a, b, family: self.family };
        match self.family {
            Family::Free | Family::Convex => {
                for body in [&mut case.a, &mut case.b] {
                    let any = rng.between(-7.0, 7.0) as f32;
                    body.angle = rng.pick(&[0.0, 0.0, FRAC_PI_2, any, any, any]);
                    body.scale = if rng.bool() { 1.0 } else { rng.magnitude(0.3, 3.0) as f32 };
                }
            }
            Family::Blurred => {
                let [angle, scale] =
                    [rng.between(-7.0, 7.0), rng.magnitude(0.05, 20.0)].map(|x| x as f32);
                case.b.angle = rng.pick(&[0.0, FRAC_PI_2, PI, angle, angle]);
                case.a.angle = case.b.angle + rng.pick(&[0.0, 0.0, FRAC_PI_2, -PI]);
                case.b.scale = rng.pick(&[1.0, 0.1, scale]);
                case.a.scale = case.b.scale;
            }
            Family::Grid | Family::Wide => {}
        }
        case.b.at = match rng.u32(..4) {
            0 if self.family != Family::Wide => {
                (rng.direction() * 60_000.0).rounded().map(f32::round)
            }
            1 if self.family == Family::Grid => grid::floats(grid::point(rng, 900)),
            1 => case.step(rng, case.span() * 0.3).rounded(),
            _ => [0.0; 2],
        };
        case.place_a(rng);
        case
    }
}

/// A circle about its origin, or a point.
fn bullet(rng: &mut Rng, size: f64) -> Vec<Outline> {
    let radius = if rng.one_in(3) { 0.0 } else { size * rng.magnitude(0.001, 1.0) };
    vec![Outline::new(Kind::Circle, vec![[0.0; 2]], radius as f32)]
}

#[derive(Clone)]
pub struct Case {
    pub a: Body,
    pub b: Body,
    pub family: Family,
}

impl Case {
    fn span(&self) -> f64 {
        (self.a.reach() + self.b.reach()).max(if self.is_on_grid() { 2.0 } else { 0.01 })
    }

    fn is_on_grid(&self) -> bool {
        !matches!(self.family, Family::Free | Family::Convex)
    }

    /// Whether every number is whole and at most 1,024, so that static answers must be exact.
    pub fn is_exact(&self) -> bool {
        let small = |body: &Body| body.turn == 0.0 && body.at.iter().all(|x| x.abs() <= 1024.0);
        matches!(self.family, Family::Grid | Family::Wide) && small(&self.a) && small(&self.b)
    }

    pub fn has_part_of_no_width(&self) -> bool {
        self.a.model.has_part_of_no_width() || self.b.model.has_part_of_no_width()
    }

    pub fn epsilon(&self) -> f64 {
        let share = |body: &Body| {
            body.reach() * (1.0 + f64::from(body.turn.abs())) + Point::of(body.shift).length()
        };
        1e-5 * (share(&self.a) + share(&self.b))
    }

    /// The oracle measures from here.
    pub fn origin(&self) -> Point {
        Point::of(self.b.at)
    }

    /// A point of an answer as the oracle sees it, and how far rounding to `f32` may have moved it.
    pub fn locate(&self, point: impl Into<[f32; 2]>) -> (Point, f64) {
        let point = Point::of(point);
        (point - self.origin(), point.length() * f64::from(f32::EPSILON))
    }

    pub fn paths(&self) -> [Path; 2] {
        [self.a.path(self.origin()), self.b.path(self.origin())]
    }

    pub fn figures(&self, t: f64) -> [Figure; 2] {
        [&self.a, &self.b].map(|body| body.model.figure.placed(body.path(self.origin()).at(t)))
    }

    /// The move of `a` as `b` sees it.
    pub fn shift(&self) -> Point {
        Point::of(self.a.shift) - Point::of(self.b.shift)
    }

    pub fn swapped(&self) -> Self {
        Self { a: self.b.clone(), b: self.a.clone(), family: self.family }
    }

    /// A random offset, along the grid if there is one.
    fn step(&self, rng: &mut Rng, range: f64) -> Point {
        let offset = rng.within(range);
        self.snapped(offset)
    }

    fn snapped(&self, offset: Point) -> Point {
        if !self.is_on_grid() {
            return offset;
        }
        let (scale, heading) = (f64::from(self.b.scale), Point::polar(1.0, self.b.angle.into()));
        let cells = offset.times(Point(heading.0, -heading.1)) * (1.0 / scale);
        Point(cells.0.round(), cells.1.round()).times(heading) * scale
    }

    fn place_a(&mut self, rng: &mut Rng) {
        self.a.at = (self.origin() + self.step(rng, self.span() * 0.8)).rounded();
        if matches!(self.family, Family::Grid | Family::Blurred) || rng.one_in(3) {
            return;
        }
        // The library only proposes where the shapes touch; the oracle judges what comes of it.
        let (a, b) = (self.a.posed(), self.b.posed());
        let to_touch = match (graze2d::contact(a, b), graze2d::distance(a, b)) {
            (Some(contact), _) => Point::of(contact.push),
            (None, Some(gap)) => Point::of(gap.point_b) - Point::of(gap.point_a),
            (None, None) => Point::ZERO,
        };
        let miss = self.epsilon() * rng.pick(&[0.0, 2.0, 5.0, 100.0, 3000.0, 20_000.0]);
        self.a.at = (Point::of(self.a.at) + self.snapped(to_touch + rng.within(miss))).rounded();
    }

    /// Makes `a` a point.
    pub fn shrink_a(&mut self, rng: &mut Rng) {
        self.a = Body::new(Model::point(), self.a.at);
        self.place_a(rng);
    }

    /// Gives `a`, and sometimes `b`, a straight move: from where it is, or from afar and past there.
    pub fn set_moving(&mut self, rng: &mut Rng) {
        let far = if self.is_on_grid() { 1.0 } else { rng.pick(&[0.01, 1.0, 1.0, 1.0, 1.0, 30.0]) };
        let mut stride = self.step(rng, self.span() * far);
        if rng.one_in(4) {
            let axis = Point::polar(1.0, f64::from(self.b.angle))
                .times(rng.pick(&[Point(1.0, 0.0), Point(0.0, 1.0)]));
            stride = axis * stride.dot(axis);
        }
        let (before, after) =
            rng.pick(&[(0.0, 1.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0), (2.0, 1.0), (2.0, 1.0)]);
        self.a.at = (Point::of(self.a.at) - stride * before).rounded();
        if rng.one_in(3) && !Rc::ptr_eq(&self.a.model, &Model::point()) {
            self.b.shift = self.step(rng, self.span()).rounded();
        }
        self.a.shift = (stride * (before + after) + Point::of(self.b.shift)).rounded();
    }

    /// Turns one body or both, from a hair to many full circles.
    pub fn set_turning(&mut self, rng: &mut Rng) {
        if !rng.one_in(4) {
            self.set_moving(rng);
        }
        let turning = rng.pick(&[[true, false], [false, true], [true, true]]);
        for (body, _) in
            [&mut self.a, &mut self.b].into_iter().zip(turning).filter(|(_, turns)| *turns)
        {
            let size = match rng.u32(..200) {
                0 => rng.between(7.0, 201.0),
                1..60 => rng.magnitude(1e-5, 0.3),
                _ => rng.magnitude(0.2, 7.0),
            };
            body.turn = size as f32 * rng.pick(&[1.0, -1.0]);
        }
    }

    /// The case as a line for `graze query`.
    pub fn question(&self, op: &str) -> String {
        let (a, b, at) = (self.a.json(), self.b.json(), self.a.at);
        let line = match op {
            "contains" => format!(r#"{{"op":"contains","a":{b},"point":{at:?}}}"#),
            "ray" => {
                format!(r#"{{"op":"ray","bodies":[{b}],"from":{at:?},"to":{:?}}}"#, self.ray_end())
            }
            "blocking" => format!(r#"{{"op":"sweep","blocking":true,"a":{a},"b":{b}}}"#),
            _ => format!(r#"{{"op":"{op}","a":{a},"b":{b}}}"#),
        };
        line.replace(' ', "").replace(".0,", ",").replace(".0]", "]").replace(".0}", "}")
    }

    pub fn ray_end(&self) -> [f32; 2] {
        (Point::of(self.a.at) + Point::of(self.a.shift)).rounded()
    }
}

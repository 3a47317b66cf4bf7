//! `--draw`: each op lists marks in world space, and `svg` paints them.

mod camera;
mod marks;
mod svg;

use graze2d::{Motion, Part, Pose, Vec2};

use super::body::Body;
use super::question::Wrap;
use super::terrain::silhouette;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    /// What the question is about: `a`, a ray or a bullet.
    Subject,
    /// What it meets.
    Other,
    /// What plays no part in the answer.
    Neutral,
    Answer,
}

pub enum Mark {
    /// A ghost is a body somewhere else than where it starts.
    Body {
        parts: Vec<Part>,
        pose: Pose,
        tone: Tone,
        is_ghost: bool,
        is_sensor: bool,
        one_way: Option<[f32; 2]>,
        label: String,
    },
    /// The part of a move that was not made.
    Dashes(Vec2, Vec2),
    Line(Vec2, Vec2),
    Arrow(Vec<Vec2>, Tone),
    /// A point and a direction, drawn at a fixed length.
    Normal(Vec2, Vec2),
    Dot(Vec2, Tone),
}

/// Ignores what it is given unless a picture is wanted.
#[derive(Default)]
pub struct Sketch {
    is_wanted: bool,
    title: &'static str,
    caption: String,
    wrap: Wrap,
    marks: Vec<Mark>,
}

impl Sketch {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    pub fn to_svg(&self) -> String {
        svg::page(self)
    }

    pub fn caption(&mut self, title: &'static str, caption: impl FnOnce() -> String) {
        if self.is_wanted {
            (self.title, self.caption) = (title, caption());
        }
    }

    pub fn wrap(&mut self, wrap: Wrap) {
        self.wrap = wrap;
    }

    pub fn add(&mut self, mark: Mark) {
        if self.is_wanted {
            self.marks.push(mark);
        }
    }

    pub fn body(&mut self, body: &Body, tone: Tone, label: impl ToString) {
        if self.is_wanted {
            let Body { pose, is_sensor, one_way, .. } = *body;
            let (parts, label) = (parts_of(body), label.to_string());
            self.add(Mark::Body { parts, pose, tone, is_ghost: false, is_sensor, one_way, label });
        }
    }

    pub fn ghost(&mut self, body: &Body, pose: Pose, tone: Tone) {
        if self.is_wanted {
            self.plain_shape(parts_of(body), pose, tone, true);
        }
    }

    fn plain_shape(&mut self, parts: Vec<Part>, pose: Pose, tone: Tone, is_ghost: bool) {
        self.add(Mark::Body {
            parts,
            pose,
            tone,
            is_ghost,
            is_sensor: false,
            one_way: None,
            label: String::new(),
        });
    }

    /// A body's path, and its ghost at time `t`. A turn is shown by the path of its farthest point.
    pub fn motion(&mut self, body: &Body, t: f32, tone: Tone) {
        if !self.is_wanted || body.motion == Motion::NONE {
            return;
        }
        let turns = body.motion.turn() != 0.0;
        let guide = match body.shape.enclosing_circle() {
            _ if turns => marks::farthest_point(&body.shape),
            Some(circle) => circle.center,
            None => Vec2::ZERO,
        };
        let steps = 1 + (body.motion.turn().abs() * t * 12.0) as u16 + u16::from(turns) * 8;
        let place = |t: f32| body.pose_at(t).to_world(guide);
        if t > 0.0 {
            self.ghost(body, body.pose_at(t), tone);
            self.add(Mark::Arrow(
                (0..=steps).map(|i| place(t * f32::from(i) / f32::from(steps))).collect(),
                tone,
            ));
        }
        if !turns {
            self.add(Mark::Dashes(place(t), place(1.0)));
        }
    }

    /// A ray or a bullet, with the time at which it stops.
    pub fn shot(&mut self, from: Vec2, displacement: Vec2, radius: f32, stop: Option<f32>) {
        if !self.is_wanted {
            return;
        }
        let end = from + displacement * stop.unwrap_or(1.0);
        if radius > 0.0 {
            let disc = vec![Part::circle(Vec2::ZERO, radius)];
            self.plain_shape(disc.clone(), from.into(), Tone::Subject, false);
            self.plain_shape(disc, end.into(), Tone::Subject, true);
        } else {
            self.add(Mark::Dot(from, Tone::Subject));
        }
        self.add(Mark::Dashes(end, from + displacement));
        self.add(Mark::Arrow(vec![from, end], Tone::Subject));
    }

    pub fn hit(&mut self, point: Vec2, normal: Option<Vec2>) {
        normal.into_iter().for_each(|normal| self.add(Mark::Normal(point, normal)));
        self.add(Mark::Dot(point, Tone::Answer));
    }

    /// The time, point and normal of a ray or a sweep.
    pub fn outcome(&mut self, title: &'static str, hit: Option<(f32, Vec2, Option<Vec2>)>) {
        hit.into_iter().for_each(|(_, point, normal)| self.hit(point, normal));
        self.caption(title, || match hit {
            Some((t, _, Some(normal))) => {
                format!("t = {}, normal {}", number(t.into()), vector(normal))
            }
            Some(_) => "t = 0, no normal".into(),
            None => "no hit".into(),
        });
    }
}

fn parts_of(body: &Body) -> Vec<Part> {
    body.shape.parts().iter().cloned().chain(body.terrain.as_ref().and_then(silhouette)).collect()
}

/// Three significant digits, or two decimals if that is more.
pub fn number(value: f64) -> String {
    trimmed(value, (2.0 - value.abs().log10().floor()).clamp(2.0, 6.0) as usize)
}

pub fn vector(vector: Vec2) -> String {
    let decimals = (2.0 - vector.length().log10().floor()).clamp(2.0, 6.0) as usize;
    format!("({}, {})", trimmed(vector.x.into(), decimals), trimmed(vector.y.into(), decimals))
}

fn trimmed(value: f64, decimals: usize) -> String {
    let rounded: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
    (rounded + 0.0).to_string()
}

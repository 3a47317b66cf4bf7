//! One description of a body, read three ways: by the library, the oracle and `graze query`.

use std::rc::Rc;

use graze2d::{Motion, Part, Pose, Posed, Shape};

use crate::oracle::{Figure, Kind, Outline, Path, Placement, Point, whole};

pub fn part(outline: &Outline) -> Part {
    let points = &outline.points[0];
    match outline.kind {
        Kind::Circle => Part::circle(points[0], outline.radius),
        Kind::Capsule => Part::capsule(points[0], points[1], outline.radius),
        Kind::Rect => Part::rect(points[0], points[1]).rounded(outline.radius),
        Kind::Polyline => Part::polyline(points.clone()).rounded(outline.radius),
        Kind::Polygon => {
            let filled = Part::polygon(points.clone()).rounded(outline.radius);
            outline.points[1..].iter().fold(filled, |part, hole| part.with_hole(hole.clone()))
        }
    }
}

fn json(outline: &Outline) -> String {
    let (points, holes) = (&outline.points[0], &outline.points[1..]);
    let geometry = match outline.kind {
        Kind::Circle => format!(r#""circle","center":{:?}"#, points[0]),
        Kind::Capsule => format!(r#""capsule","a":{:?},"b":{:?}"#, points[0], points[1]),
        Kind::Rect => format!(r#""rect","min":{:?},"max":{:?}"#, points[0], points[1]),
        Kind::Polyline => format!(r#""polyline","points":{points:?}"#),
        Kind::Polygon => format!(r#""polygon","outline":{points:?},"holes":{holes:?}"#),
    };
    format!(r#"{{"type":{geometry},"radius":{:?}}}"#, outline.radius)
}

pub struct Model {
    pub parts: Vec<Outline>,
    pub shape: Shape,
    pub figure: Figure,
    pub edges: Vec<Vec<(Point, Point)>>,
    pub reach: f64,
}

impl Model {
    pub fn new(parts: Vec<Outline>) -> Rc<Self> {
        let shape =
            Shape::new(parts.iter().map(part)).unwrap_or_else(|error| panic!("{error}: {parts:?}"));
        let figure = Figure::new(&parts);
        let edges = parts.iter().map(Outline::edges).collect();
        Rc::new(Self { reach: figure.reach_from(Point::ZERO), parts, shape, figure, edges })
    }

    pub fn point() -> Rc<Self> {
        thread_local!(static POINT: Rc<Model> = Model::new(vec![Outline::new(Kind::Circle, vec![[0.0; 2]], 0.0)]));
        POINT.with(Rc::clone)
    }

    pub fn has_part_of_no_width(&self) -> bool {
        self.parts.iter().any(|part| part.radius == 0.0 && !part.is_filled())
    }

    pub fn is_sharp(&self) -> bool {
        self.parts.iter().all(|part| part.radius == 0.0)
    }
}

#[derive(Clone)]
pub struct Body {
    pub model: Rc<Model>,
    pub at: [f32; 2],
    pub angle: f32,
    pub scale: f32,
    pub flip: bool,
    pub shift: [f32; 2],
    pub turn: f32,
    pub one_way: Option<[f32; 2]>,
}

impl Body {
    pub fn new(model: Rc<Model>, at: [f32; 2]) -> Self {
        Self {
            model,
            at,
            angle: 0.0,
            scale: 1.0,
            flip: false,
            shift: [0.0; 2],
            turn: 0.0,
            one_way: None,
        }
    }

    pub fn posed(&self) -> Posed<'_> {
        let pose =
            Pose::new(self.at).with_angle(self.angle).with_scale(self.scale).with_flip(self.flip);
        let posed = self.model.shape.at(pose).unwrap();
        self.one_way.map_or(posed, |direction| posed.one_way(direction).unwrap())
    }

    pub fn motion(&self) -> Motion {
        Motion::new(self.shift).turning(self.turn)
    }

    pub fn reach(&self) -> f64 {
        self.model.reach * f64::from(self.scale)
    }

    /// The path as seen from `origin`, which keeps the oracle's numbers small.
    pub fn path(&self, origin: Point) -> Path {
        let heading = Point::polar(1.0, self.angle.into());
        let start = Placement {
            flip: self.flip,
            scale: self.scale.into(),
            heading,
            at: Point::of(self.at) - origin,
        };
        Path { start, shift: Point::of(self.shift), turn: self.turn.into() }
    }

    pub fn whole_parts(&self) -> Vec<whole::Part> {
        let placement = self.path(Point::ZERO).start;
        self.model.parts.iter().map(|part| whole::Part::new(part, |p| placement.apply(p))).collect()
    }

    pub fn json(&self) -> String {
        let Self { at, angle, scale, flip, shift, turn, .. } = self;
        let parts = self.model.parts.iter().map(json).collect::<Vec<_>>().join(",");
        let optional = [
            (*angle != 0.0).then(|| format!(r#","angle":{angle:?}"#)),
            (*scale != 1.0).then(|| format!(r#","scale":{scale:?}"#)),
            flip.then(|| r#","flip":true"#.into()),
            (*shift != [0.0; 2]).then(|| format!(r#","move":{shift:?}"#)),
            (*turn != 0.0).then(|| format!(r#","turn":{turn:?}"#)),
            self.one_way.map(|direction| format!(r#","one_way":{direction:?}"#)),
        ];
        format!(
            r#"{{"parts":[{parts}],"at":{at:?}{}}}"#,
            optional.into_iter().flatten().collect::<String>()
        )
    }
}

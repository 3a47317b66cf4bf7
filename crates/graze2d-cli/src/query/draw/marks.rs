//! The SVG of each mark.

use graze2d::{Geometry, Part, Pose, Shape, Vec2};

use super::camera::{Camera, Point, placed, span, wide};
use super::{Mark, Tone, trimmed};

impl Tone {
    /// The colours of lines and of areas. They stay apart for the common kinds of colour blindness.
    fn colours(self) -> (&'static str, &'static str) {
        match self {
            Self::Subject => ("#1d5fc4", "#9cc3fa"),
            Self::Other => ("#b8650a", "#fbd08e"),
            Self::Neutral => ("#64748b", "#d5dce6"),
            Self::Answer => ("#c81e4b", "#c81e4b"),
        }
    }
}

/// A part's rings or its one line, before rounding, and whether they are filled.
fn core(part: &Part) -> (Vec<Vec<[f32; 2]>>, bool) {
    match part.geometry() {
        &Geometry::Circle { center } => (vec![vec![center]], false),
        &Geometry::Capsule { a, b } => (vec![vec![a, b]], false),
        &Geometry::Rect { min, max } => {
            (vec![vec![min, [max[0], min[1]], max, [min[0], max[1]]]], true)
        }
        Geometry::Polygon { outline, holes } => {
            (std::iter::once(outline).chain(holes).cloned().collect(), true)
        }
        Geometry::Polyline { points } => (vec![points.clone()], false),
        _ => (Vec::new(), false),
    }
}

pub fn farthest_point(shape: &Shape) -> Vec2 {
    let points = shape.parts().iter().flat_map(|part| core(part).0.concat()).map(Vec2::from);
    points.max_by(|p, q| p.length().total_cmp(&q.length())).unwrap_or(Vec2::ZERO)
}

fn radius(part: &Part, pose: Pose) -> f64 {
    f64::from(part.radius()) * f64::from(pose.scale())
}

fn part_corners(part: &Part, pose: Pose) -> impl Iterator<Item = Point> {
    let radius = radius(part, pose);
    let points = core(part).0.concat().into_iter().map(move |point| placed(pose, point));
    points.flat_map(move |[x, y]| [[x - radius, y - radius], [x + radius, y + radius]])
}

/// A length in pixels, as SVG writes it.
pub fn px(length: f64) -> String {
    trimmed(length, 1)
}

fn path_data(points: impl IntoIterator<Item = Point>) -> String {
    let points: Vec<_> = points.into_iter().map(|[x, y]| format!("{} {}", px(x), px(y))).collect();
    format!("M{}", points.join("L"))
}

fn stroke(points: impl IntoIterator<Item = Point>, colour: &str, style: &str) -> String {
    format!("<path d=\"{}\" fill=\"none\" stroke=\"{colour}\" {style}/>\n", path_data(points))
}

fn arrow(points: &[Point], colour: &str) -> String {
    const HEAD: f64 = 8.0;
    let Some(&tip) = points.last() else { return String::new() };
    let back = |point: &Point| [point[0] - tip[0], point[1] - tip[1]];
    let Some([x, y]) = points.iter().rev().map(back).find(|[x, y]| x.hypot(*y) > 1.0) else {
        return String::new();
    };
    let [x, y] = [x, y].map(|length| length * HEAD / x.hypot(y));
    let barb = |side: f64| [tip[0] + x - side * y, tip[1] + y + side * x];
    let head =
        format!("<path d=\"{}Z\" fill=\"{colour}\"/>\n", path_data([barb(0.45), tip, barb(-0.45)]));
    stroke(points.iter().copied(), colour, r#"stroke-width="1.6" stroke-linecap="butt""#) + &head
}

fn pointer(from: Point, direction: Vec2, length: f64, colour: &str) -> String {
    let [x, y] = wide(direction);
    arrow(&[from, [from[0] + x * length / x.hypot(y), from[1] + y * length / x.hypot(y)]], colour)
}

/// A part grown by `grow` pixels. A part of no width stays visible as a line or a dot.
fn blot(part: &Part, pose: Pose, camera: &Camera, colour: &str, grow: f64) -> String {
    let (lines, is_filled) = core(part);
    let radius = radius(part, pose) * camera.zoom + grow;
    let pixel = |&point: &[f32; 2]| camera.pixel(placed(pose, point));
    if let [line] = &lines[..]
        && line.iter().all(|point| *point == line[0])
    {
        let [x, y] = pixel(&line[0]).map(px);
        return format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"{}\" fill=\"{colour}\"/>\n",
            px(radius.max(grow * 3.0))
        );
    }
    let (end, fill) = if is_filled { ("Z", colour) } else { ("", "none") };
    let data: String = lines.iter().map(|line| path_data(line.iter().map(pixel)) + end).collect();
    format!(
        "<path d=\"{data}\" fill=\"{fill}\" stroke=\"{colour}\" stroke-width=\"{}\"/>\n",
        px(2.0 * radius)
    )
}

/// Every part's rim, then every part's area over them, so that only the union has an outline.
fn silhouette<'a>(
    parts: impl Iterator<Item = &'a Part> + Clone,
    pose: Pose,
    camera: &Camera,
    [rim, area]: [&str; 2],
) -> String {
    let layer = |colour, grow| {
        parts.clone().map(|part| blot(part, pose, camera, colour, grow)).collect::<String>()
    };
    let has_seams = parts.clone().nth(1).is_some();
    let seams = parts.clone().filter(|_| has_seams).map(|part| seam(part, pose, camera, rim));
    layer(rim, 1.3) + &layer(area, 0.0) + &seams.collect::<String>()
}

/// The faint border of a circle or a sharp polygon, which shows where parts meet.
fn seam(part: &Part, pose: Pose, camera: &Camera, colour: &str) -> String {
    let style =
        format!(r#"fill="none" stroke="{colour}" stroke-opacity="0.5" stroke-dasharray="2 3""#);
    let pixel = |&point: &[f32; 2]| camera.pixel(placed(pose, point));
    match (part.geometry(), core(part)) {
        (Geometry::Circle { center }, _) => {
            let ([x, y], radius) = (pixel(center).map(px), px(radius(part, pose) * camera.zoom));
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" {style}/>\n")
        }
        (_, (rings, true)) if part.radius() == 0.0 => {
            format!("<path d=\"{}Z\" {style}/>\n", path_data(rings[0].iter().map(pixel)))
        }
        _ => String::new(),
    }
}

impl Mark {
    /// Points whose bounds are the mark's, in world space.
    pub fn corners(&self) -> Vec<Point> {
        match self {
            Self::Body { parts, pose, .. } => {
                parts.iter().flat_map(|part| part_corners(part, *pose)).collect()
            }
            Self::Dashes(from, to) | Self::Line(from, to) => vec![wide(*from), wide(*to)],
            Self::Arrow(points, _) => points.iter().copied().map(wide).collect(),
            Self::Normal(point, _) | Self::Dot(point, _) => vec![wide(*point)],
        }
    }

    /// Marks are painted from the lowest layer up.
    pub fn layer(&self) -> u8 {
        match self {
            Self::Body { .. } => 0,
            Self::Dashes(..) => 1,
            Self::Line(..) | Self::Arrow(..) => 2,
            Self::Normal(..) | Self::Dot(..) => 3,
        }
    }

    pub fn paint(&self, camera: &Camera) -> String {
        let pixel = |point: &Vec2| camera.pixel(wide(*point));
        let answer = Tone::Answer.colours().0;
        match self {
            Self::Body { parts, pose, tone, is_ghost, is_sensor, one_way, .. } => {
                let (rim, area) = tone.colours();
                let mut svg = String::new();
                for (sensors, area, opacity) in
                    [(true, "#fff", 0.45), (false, area, if *is_ghost { 0.36 } else { 0.8 })]
                {
                    let parts =
                        parts.iter().filter(|part| (*is_sensor || part.is_sensor()) == sensors);
                    if parts.clone().next().is_some() {
                        svg += &format!(
                            "<g opacity=\"{opacity}\">\n{}</g>\n",
                            silhouette(parts, *pose, camera, [rim, area])
                        );
                    }
                }
                for part in parts.iter().filter(|_| !is_ghost) {
                    let Some(local) = part.one_way_direction().or(one_way.map(Vec2::from)) else {
                        continue;
                    };
                    let [[left, right], [top, bottom]] =
                        [0, 1].map(|axis| span(part_corners(part, *pose), axis));
                    let direction = pose.with_position(Vec2::ZERO).to_world(local);
                    for share in [0.15, 0.85] {
                        let [x, y] =
                            if right - left > bottom - top { [share, 0.5] } else { [0.5, share] };
                        svg += &pointer(
                            camera.pixel([left + (right - left) * x, top + (bottom - top) * y]),
                            direction,
                            18.0,
                            rim,
                        );
                    }
                }
                svg
            }
            Self::Dashes(from, to) if from == to => String::new(),
            Self::Dashes(from, to) => stroke(
                [from, to].map(pixel),
                Tone::Neutral.colours().0,
                r#"stroke-dasharray="2 4""#,
            ),
            Self::Line(from, to) => stroke([from, to].map(pixel), answer, r#"stroke-width="2""#),
            Self::Arrow(points, tone) => {
                arrow(&points.iter().map(pixel).collect::<Vec<_>>(), tone.colours().0)
            }
            Self::Normal(point, normal) => pointer(pixel(point), *normal, 28.0, answer),
            Self::Dot(point, tone) => {
                let ([x, y], colour) = (pixel(point).map(px), tone.colours().0);
                format!(
                    "<circle cx=\"{x}\" cy=\"{y}\" r=\"3.8\" fill=\"{colour}\" stroke=\"#fff\"/>\n"
                )
            }
        }
    }

    /// A body's label, above its highest point.
    pub fn paint_label(&self, camera: &Camera) -> String {
        let Self::Body { parts, pose, tone, label, .. } = self else { return String::new() };
        let tops = parts.iter().flat_map(|part| {
            let radius = radius(part, *pose);
            core(part)
                .0
                .concat()
                .into_iter()
                .map(move |point| placed(*pose, point))
                .map(move |[x, y]| [x, y - radius])
        });
        let mut tops: Vec<Point> = tops.map(|top| camera.pixel(top)).collect();
        if label.is_empty() || tops.is_empty() {
            return String::new();
        }
        let [y, _] = span(tops.iter().copied(), 1);
        tops.retain(|top| top[1] < y + 1.0);
        // Just inside the left end of a flat top, clear of the corner.
        let [left, right] = span(tops, 0);
        let x = left + ((right - left) / 2.0).min(20.0);
        format!(
            "<text x=\"{}\" y=\"{}\" fill=\"{}\">{label}</text>\n",
            px(x),
            px(y - 6.0),
            tone.colours().0
        )
    }
}

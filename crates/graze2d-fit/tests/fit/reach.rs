//! Holds polygons to the default fit's two promises, by brute force. It uses nothing of the fitter.

use graze2d::Geometry;
use graze2d_fit::{Fit, Mask};

use crate::oracle::aimed_at;

pub type Point = [f64; 2];
pub type Ring = Vec<Point>;

/// A fit's outlines and holes, in pixels from the image's corner.
pub fn rings(fitted: &Fit) -> Vec<Ring> {
    let place =
        |point: &[f32; 2]| [0, 1].map(|i| f64::from(point[i]) + f64::from(fitted.pivot()[i]));
    let of_part = |part: &graze2d::Part| match part.geometry() {
        Geometry::Polygon { outline, holes, .. } => Vec::from_iter(
            holes.iter().chain([outline]).map(|ring| Vec::from_iter(ring.iter().map(place))),
        ),
        other => panic!("a fit made {other:?}"),
    };
    fitted.shape().parts().iter().flat_map(of_part).collect()
}

pub fn to_segment([x, y]: Point, [[ax, ay], [bx, by]]: [Point; 2]) -> f64 {
    let (dx, dy) = (bx - ax, by - ay);
    let t = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1e-30)).clamp(0.0, 1.0);
    ((x - ax - t * dx).powi(2) + (y - ay - t * dy).powi(2)).sqrt()
}

pub struct Judge<'a> {
    mask: &'a Mask,
    /// The solid pixels outside specks.
    pub aimed_at: Vec<[i32; 2]>,
    /// The worst distance that the default fit allows.
    pub bound: f64,
}

impl<'a> Judge<'a> {
    pub fn new(mask: &'a Mask) -> Self {
        let (width, height) = (mask.width(), mask.height());
        let columns =
            Vec::from_iter((0..width).filter(|&x| (0..height).any(|y| mask.is_solid(x, y))));
        let rows = Vec::from_iter((0..height).filter(|&y| (0..width).any(|x| mask.is_solid(x, y))));
        let side = [columns, rows].map(|lines| lines[lines.len() - 1] - lines[0] + 1);
        let bound = (0.02 * f64::from(side[0].max(side[1]))).max(1.5);
        Self { mask, aimed_at: aimed_at(mask), bound }
    }

    /// What is wrong with these rings, filled by the even-odd rule, if anything is.
    pub fn fault(&self, rings: &[Ring]) -> Option<String> {
        let sides = |ring: &Ring| {
            Vec::from_iter((0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]]))
        };
        let edges = Vec::from_iter(rings.iter().flat_map(sides));
        let score = self.score(&edges);
        let lost = || self.lost(&edges).map(|point| format!("the art at {point:?} is lost"));
        let added = || self.added(&edges).map(|point| format!("{point:?} is far from the art"));
        (score < 0.95).then(|| format!("the match is {score}")).or_else(added).or_else(lost)
    }

    fn is_solid(&self, [x, y]: Point) -> bool {
        x >= 0.0 && y >= 0.0 && self.mask.is_solid(x as u32, y as u32)
    }

    fn score(&self, edges: &[[Point; 2]]) -> f64 {
        let (mut held, mut both) = (0, 0);
        for point in samples(edges, 0.25) {
            held += 1;
            both += u64::from(self.is_solid(point));
        }
        both as f64 / (held + 16 * self.mask.solid_count() - both) as f64
    }

    /// A corner, a side's middle or the centre of a pixel that is too far from the rings.
    fn lost(&self, edges: &[[Point; 2]]) -> Option<Point> {
        let rows = Vec::from_iter(
            (0..=2 * self.mask.height()).map(|y| crossings(edges, f64::from(y) / 2.0)),
        );
        let points = |&[x, y]: &[i32; 2]| (0..9).map(move |i| [2 * x + i % 3, 2 * y + i / 3]);
        self.aimed_at.iter().flat_map(points).find_map(|halves| {
            let point = halves.map(|v| f64::from(v) / 2.0);
            let is_held = rows[halves[1] as usize].partition_point(|&x| x < point[0]) % 2 == 1;
            (!is_held && edges.iter().all(|&edge| to_segment(point, edge) > self.bound))
                .then_some(point)
        })
    }

    /// A point on or in the rings that is too far from every solid pixel.
    fn added(&self, edges: &[[Point; 2]]) -> Option<Point> {
        let along = |&[a, b]: &[Point; 2]| {
            let steps = (10.0 * (b[0] - a[0]).hypot(b[1] - a[1])).ceil();
            (0..steps as u32)
                .map(move |i| [0, 1].map(|k| a[k] + (b[k] - a[k]) * f64::from(i) / steps))
        };
        let most = self.bound.ceil() as i32;
        let mut window =
            Vec::from_iter((-most..=most).flat_map(|y| (-most..=most).map(move |x| [x, y])));
        window.sort_by_key(|[x, y]| x * x + y * y);
        edges.iter().flat_map(along).chain(samples(edges, 0.5)).find(|point| {
            !window.iter().any(|offset| {
                let center = [0, 1].map(|i| point[i].floor() + f64::from(offset[i]) + 0.5);
                let [dx, dy] = [0, 1].map(|i| ((point[i] - center[i]).abs() - 0.5).max(0.0));
                self.is_solid(center) && dx.hypot(dy) <= self.bound
            })
        })
    }
}

fn crossings(edges: &[[Point; 2]], y: f64) -> Vec<f64> {
    let met = edges.iter().filter(|[a, b]| (a[1] > y) != (b[1] > y));
    let mut all =
        Vec::from_iter(met.map(|[a, b]| a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])));
    all.sort_by(f64::total_cmp);
    all
}

/// The centres of the squares of this side that the rings hold, nudged off any diagonal.
fn samples(edges: &[[Point; 2]], step: f64) -> impl Iterator<Item = Point> {
    let heights = || edges.iter().map(move |[a, _]| (a[1] / step) as i32);
    (heights().min().unwrap_or(0) - 1..=heights().max().unwrap_or(0)).flat_map(move |row| {
        let y = (f64::from(row) + 0.5) * step + 3e-8;
        let first_past = |x: f64| ((x - 1e-7) / step - 0.5).ceil() as i32;
        let all = crossings(edges, y);
        let spans =
            Vec::from_iter(all.chunks(2).map(|span| first_past(span[0])..first_past(span[1])));
        spans.into_iter().flatten().map(move |column| [(f64::from(column) + 0.5) * step, y])
    })
}

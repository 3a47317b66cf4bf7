//! The usual way to simplify a traced outline, as a yardstick for the number of vertices.

use graze2d_fit::{Mask, Mode, Settings, fit};

use crate::reach::{Judge, Point, Ring, rings, to_segment};

/// The fewest vertices with which Douglas-Peucker meets the default fit's match and distance. It
/// gets the best of many tolerances, of pixel corners and marching squares, and of specks or none.
pub fn vertices_needed(mask: &Mask) -> usize {
    let judge = Judge::new(mask);
    let kept = std::collections::BTreeSet::from_iter(&judge.aimed_at);
    let is_kept = |x, y| kept.contains(&[x as i32, y as i32]);
    let despeckled = Mask::from_fn(mask.width(), mask.height(), is_kept).unwrap();
    let mut tries = Vec::new();
    for mask in [mask, &despeckled] {
        let corners = rings(&fit(mask, &Settings::new(Mode::Exact)).unwrap());
        for traced in [Vec::from_iter(corners.iter().map(midpoints)), corners] {
            for step in 0..=60 {
                let tolerance = judge.bound * f64::from(step) / 40.0;
                let simplified = traced.iter().map(|ring| simplified(ring, tolerance));
                tries.push(Vec::from_iter(simplified.filter(|ring| ring.len() > 2)));
            }
        }
    }
    let count = |rings: &Vec<Ring>| rings.iter().map(Vec::len).sum::<usize>();
    tries.sort_by_key(count);
    tries.dedup();
    count(
        tries.iter().find(|rings| judge.fault(rings).is_none()).expect("the exact outline passes"),
    )
}

/// The middles of the pixels' sides that are next to each corner.
fn midpoints(ring: &Ring) -> Ring {
    let towards = |a: Point, b: Point| [0, 1].map(|i| a[i] + (b[i] - a[i]).clamp(-0.5, 0.5));
    let sides = (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]));
    let mut points = Vec::from_iter(sides.flat_map(|(a, b)| [towards(a, b), towards(b, a)]));
    points.dedup();
    points
}

fn simplified(ring: &[Point], tolerance: f64) -> Ring {
    // A ring starts from the point farthest from its first, which is a corner of its hull.
    let start = farthest(ring, [ring[0]; 2]).0;
    let path = [&ring[start..], &ring[..=start]].concat();
    let mut kept = Vec::new();
    keep(&path, tolerance, &mut kept);
    kept
}

fn keep(path: &[Point], tolerance: f64, kept: &mut Ring) {
    let (at, distance) = farthest(path, [path[0], path[path.len() - 1]]);
    if distance > tolerance + 1e-9 {
        keep(&path[..=at], tolerance, kept);
        keep(&path[at..], tolerance, kept);
    } else {
        kept.push(path[0]);
    }
}

fn farthest(points: &[Point], from: [Point; 2]) -> (usize, f64) {
    let distances = points.iter().map(|&point| to_segment(point, from)).enumerate();
    distances.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

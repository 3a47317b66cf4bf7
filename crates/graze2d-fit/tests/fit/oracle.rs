//! Slow, plain answers, and the checks that hold a fit to them.

use std::collections::BTreeSet;

use graze2d::{Geometry, Part, Shape};
use graze2d_fit::{Bound, Fit, Mask, Mode, Settings, fit};

type Point = [f64; 2];

fn wide(point: [f32; 2]) -> Point {
    point.map(f64::from)
}

fn distance_to_segment([x, y]: Point, a: [f32; 2], b: [f32; 2]) -> f64 {
    let ([ax, ay], [bx, by]) = (wide(a), wide(b));
    let (dx, dy) = (bx - ax, by - ay);
    let t = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1e-30)).clamp(0.0, 1.0);
    (x - ax - t * dx).hypot(y - ay - t * dy)
}

/// Whether a part holds a point, by the even-odd rule and distances to its edges.
pub fn holds(part: &Part, point: Point) -> bool {
    let radius = f64::from(part.radius());
    let near = |a, b| radius > 0.0 && distance_to_segment(point, a, b) <= radius;
    let in_rings = |rings: &mut dyn Iterator<Item = &Vec<[f32; 2]>>| {
        let mut inside = false;
        for ring in rings {
            for (i, &a) in ring.iter().enumerate() {
                let b = ring[(i + 1) % ring.len()];
                let ([ax, ay], [bx, by], [x, y]) = (wide(a), wide(b), point);
                inside ^= (ay > y) != (by > y) && x < ax + (y - ay) * (bx - ax) / (by - ay);
                if near(a, b) {
                    return true;
                }
            }
        }
        inside
    };
    match part.geometry() {
        Geometry::Circle { center, .. } => near(*center, *center),
        Geometry::Capsule { a, b, .. } => near(*a, *b),
        Geometry::Polyline { points, .. } => points.windows(2).any(|pair| near(pair[0], pair[1])),
        Geometry::Rect { min, max, .. } => {
            in_rings(&mut [vec![*min, [min[0], max[1]], *max, [max[0], min[1]]]].iter())
        }
        Geometry::Polygon { outline, holes, .. } => in_rings(&mut holes.iter().chain([outline])),
        other => panic!("unknown geometry {other:?}"),
    }
}

/// Visits 4×4 points of every pixel of the image and of the parts' bounds, at these places in the
/// pixel, saying whether each is solid and whether it is held.
fn sample(
    mask: &Mask,
    parts: &[Part],
    pivot: [f32; 2],
    places: [f64; 4],
    mut visit: impl FnMut(bool, bool),
) {
    let [px, py] = wide(pivot);
    let (mut xs, mut ys) = (0..mask.width() as i32, 0..mask.height() as i32);
    if let Some(bounds) = Shape::new(parts.to_vec()).unwrap().bounds() {
        let widen = |range: &std::ops::Range<i32>, min: f32, max: f32| {
            range.start.min(min as i32 - 2)..range.end.max(max as i32 + 2)
        };
        xs = widen(&xs, bounds.min.x + pivot[0], bounds.max.x + pivot[0]);
        ys = widen(&ys, bounds.min.y + pivot[1], bounds.max.y + pivot[1]);
    }
    for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
        for (dx, dy) in places.iter().flat_map(|dx| places.map(|dy| (dx, dy))) {
            let point = [f64::from(x) + dx + 1e-7 - px, f64::from(y) + dy + 3e-8 - py];
            visit(mask.is_solid(x as u32, y as u32), parts.iter().any(|part| holds(part, point)));
        }
    }
}

pub fn score(mask: &Mask, parts: &[Part], pivot: [f32; 2]) -> f64 {
    let (mut both, mut either) = (0, 0);
    sample(mask, parts, pivot, [0.125, 0.375, 0.625, 0.875], |solid, held| {
        both += i32::from(solid && held);
        either += i32::from(solid || held);
    });
    f64::from(both) / f64::from(either)
}

/// The solid pixels that are not in an island of up to 4, where corners join pixels too.
pub fn aimed_at(mask: &Mask) -> Vec<[i32; 2]> {
    let pixels = (0..mask.height()).flat_map(|y| (0..mask.width()).map(move |x| (x, y)));
    let solid = pixels.filter(|&(x, y)| mask.is_solid(x, y)).map(|(x, y)| [x as i32, y as i32]);
    let (mut left, mut kept) = (BTreeSet::from_iter(solid), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut island, mut open) = (Vec::new(), vec![first]);
        while let Some([x, y]) = open.pop() {
            island.push([x, y]);
            let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
            open.extend(around.filter(|pixel| left.remove(pixel)));
        }
        if island.len() > 4 {
            kept.extend(island);
        }
    }
    kept
}

/// The worst distance between the samples that are held and those that are solid, by trying all.
pub fn sampled_distance(mask: &Mask, parts: &[Part], pivot: [f32; 2]) -> f64 {
    let (kept, [px, py]) = (aimed_at(mask), wide(pivot));
    let (mut held, mut solid, mut missed, mut added) = (vec![], vec![], vec![], vec![]);
    for (x, y) in (-100i32..200).flat_map(|x| (-100i32..200).map(move |y| (x, y))) {
        let (pixel, point) = ([x >> 2, y >> 2], [x, y].map(|v| f64::from(v) / 4.0 + 0.125));
        let is_held = parts.iter().any(|part| holds(part, [point[0] - px, point[1] - py]));
        let is_solid = mask.is_solid(pixel[0] as u32, pixel[1] as u32);
        held.extend(is_held.then_some([x, y]));
        solid.extend(is_solid.then_some([x, y]));
        missed.extend((is_solid && !is_held && kept.contains(&pixel)).then_some([x, y]));
        added.extend((is_held && !is_solid).then_some([x, y]));
    }
    let worst = |from: &[[i32; 2]], to: &[[i32; 2]]| {
        let gap =
            |a: &[i32; 2]| to.iter().map(|b| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)).min();
        from.iter().filter_map(gap).max().unwrap_or(0)
    };
    f64::from(worst(&missed, &held).max(worst(&added, &solid))).sqrt() / 4.0
}

/// Fits, and checks the promises that need no pass over the pixels.
pub fn fit_within_budget(mask: &Mask, settings: &Settings) -> Fit {
    let case = format!("{mask:?} {settings:?}");
    let fitted = fit(mask, settings).unwrap_or_else(|error| panic!("{error}: {case}"));
    assert!(!fitted.shape().parts().is_empty() && fitted.score() > 0.0, "nothing fitted: {case}");
    match settings.mode() {
        Mode::Match(goal) => assert!(fitted.score() as f32 >= goal, "{}: {case}", fitted.score()),
        Mode::Vertices(most) => assert!(fitted.vertex_count() <= most as usize, "{case}"),
        Mode::Circles(most) | Mode::Capsules(most) => {
            assert!(fitted.shape().parts().len() <= most as usize, "{case}")
        }
        _ => {}
    }
    fitted
}

/// Fits, and checks the budget, the shape's validity, the reported match and the bound.
pub fn checked_fit(mask: &Mask, settings: &Settings) -> Fit {
    let fitted = fit_within_budget(mask, settings);
    let (parts, pivot) = (fitted.shape().parts(), fitted.pivot());
    let case = format!("{mask:?} {settings:?} {parts:?}");
    let expected = score(mask, parts, pivot);
    assert!(
        (fitted.score() - expected).abs() < 1e-9,
        "{} is not {expected}: {case}",
        fitted.score()
    );
    if settings.bound() != Bound::Free {
        // Right out to the pixels' corners, which the match's own samples never see.
        sample(mask, parts, pivot, [0.001, 0.3, 0.6, 0.999], |solid, held| {
            let forbidden =
                if settings.bound() == Bound::Cover { solid && !held } else { held && !solid };
            assert!(!forbidden, "the bound is broken: {case}");
        });
    }
    fitted
}

/// Checks that two exact outlines, with `b`'s corner at `offset` half pixels from `a`'s, overlap
/// just when their closed pixels do. Gives the answer.
pub fn check_overlap(a: (&Mask, &Fit), b: (&Mask, &Fit), offset: [i32; 2]) -> bool {
    // Pixel j of `b` spans 2j + offset to 2j + offset + 2 in half pixels.
    let reached = |j: u32, offset: i32| {
        let start = 2 * j as i32 + offset;
        (start - 1).div_euclid(2)..=(start + 2).div_euclid(2)
    };
    let meets = |x, y| {
        reached(x, offset[0])
            .any(|i| reached(y, offset[1]).any(|j| a.0.is_solid(i as u32, j as u32)))
    };
    let expected =
        (0..b.0.height()).any(|y| (0..b.0.width()).any(|x| b.0.is_solid(x, y) && meets(x, y)));
    let position = [0, 1].map(|axis| b.1.pivot()[axis] + offset[axis] as f32 / 2.0);
    let found =
        graze2d::overlap(a.1.shape().at(a.1.pivot()).unwrap(), b.1.shape().at(position).unwrap());
    assert_eq!(found.is_some(), expected, "{:?} and {:?} at {offset:?} half pixels", a.0, b.0);
    expected
}

/// Checks random offsets, and between a hit and a miss homes in on where they just touch. Gives
/// the number of such places.
pub fn check_overlaps(
    a: (&Mask, &Fit),
    b: (&Mask, &Fit),
    tries: u32,
    dice: &mut crate::masks::Dice,
) -> u32 {
    let mut within = |before: u32, after: u32| {
        dice.below(2 * (before + after) + 5) as i32 - 2 * before as i32 - 2
    };
    let mut touches = 0;
    for _ in 0..tries {
        let [mut one, mut other] = [(); 2]
            .map(|()| [within(b.0.width(), a.0.width()), within(b.0.height(), a.0.height())]);
        let answer = check_overlap(a, b, one);
        if check_overlap(a, b, other) != answer {
            while (one[0] - other[0]).abs().max((one[1] - other[1]).abs()) > 1 {
                let middle = [0, 1].map(|axis| (one[axis] + other[axis]).div_euclid(2));
                *if check_overlap(a, b, middle) == answer { &mut one } else { &mut other } = middle;
            }
            touches += 1;
        }
    }
    touches
}

/// The number of outlines and of holes.
pub fn topology(fitted: &Fit) -> (usize, usize) {
    let holes = |part: &Part| match part.geometry() {
        Geometry::Polygon { holes, .. } => holes.len(),
        _ => 0,
    };
    (fitted.shape().parts().len(), fitted.shape().parts().iter().map(holes).sum())
}

/// Every vertex, centre or end, with its part's radius.
pub fn points(fitted: &Fit) -> Vec<[f32; 3]> {
    let of = |part: &Part| {
        let points = match part.geometry() {
            Geometry::Circle { center, .. } => vec![*center],
            Geometry::Capsule { a, b, .. } => vec![*a, *b],
            Geometry::Polygon { outline, holes, .. } => [outline.clone(), holes.concat()].concat(),
            other => panic!("a fit made {other:?}"),
        };
        points.into_iter().map(|[x, y]| [x, y, part.radius()]).collect::<Vec<_>>()
    };
    fitted.shape().parts().iter().flat_map(of).collect()
}

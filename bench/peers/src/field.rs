//! All pairs in a field of circles: moving, mostly idle, or churning.

use parry2d::bounding_volume::Aabb;
use parry2d::shape::SharedShape;
use scenes::field::{Churn, Field, Idle};
use scenes::{Contender, Entry, PLAIN_GRID, Pair, Vec2};

use crate::events::PairDiffer;
use crate::grid::PointGrid;
use crate::index::{Index, Layout, Method, around};
use crate::rapier::Sensors;
use crate::{Peers, RAPIER};

impl Peers for Field {
    fn peers(&self) -> Vec<Entry<Self>> {
        let margin = if self.sparse { 32.0 } else { 4.0 };
        let methods = [
            Method::packed(Layout::Scalar),
            Method::Packed { layout: Layout::Scalar, node_size: 8 },
            Method::parry(0.0),
            Method::parry(margin),
            Method::Parry { margin, rebuild_every: 30 },
            Method::Box2d { margin: margin.max(8.0) },
        ];
        let entry = |method: Method| {
            let mut index = index_circles(self, method);
            Entry::collecting(method.library(), method, move |field: &Field, hits| {
                circle_pairs(field, &mut index, |a, b| hits.push(Pair(a as u32, b as u32)));
                outsize_pairs(field, &mut index, hits);
            })
        };
        let grids = [1.0, 1.5].into_iter().filter(|_| self.is_swarm());
        methods.map(entry).into_iter().chain(grids.map(|cell| plain_grid(self, cell))).collect()
    }

    fn popular_peer(&self) -> Option<Entry<Self>> {
        // It reports long capsules as overlapping when they are 0.08 apart, so would not agree.
        if self.outsize.iter().any(|&half_axis| half_axis != Vec2::ZERO) {
            return None;
        }
        let mut sensors = Sensors::default();
        for (&at, &radius) in self.movers.at.iter().zip(&self.radius) {
            sensors.add(SharedShape::ball(radius), at.into(), None);
        }
        Some(Entry::collecting(RAPIER, Sensors::USAGE, move |field: &Field, hits| {
            sensors.place(0, &field.movers);
            hits.extend(sensors.step());
        }))
    }
}

/// With cells of so many diameters.
fn plain_grid(field: &Field, cell: f32) -> Entry<Field> {
    let diameter = 2.0 * field.radius[0];
    let mut grid = PointGrid::new(&field.movers, diameter, cell * diameter);
    Entry::collecting(
        PLAIN_GRID,
        format!("cells of {}", cell * diameter),
        move |field: &Field, hits| {
            grid.pairs(&field.movers, |a, b| hits.push(Pair(a as u32, b as u32)));
        },
    )
}

#[inline]
fn bounds(field: &Field, body: usize) -> Aabb {
    around(field.movers.position(body), field.radius[body])
}

#[inline]
fn circles_touch(field: &Field, a: usize, b: usize) -> bool {
    let reach = field.radius[a] + field.radius[b];
    field.movers.position(a).distance_squared(field.movers.position(b)) <= reach * reach
}

/// Outsize bodies stay out of the index, which they would spoil, and query it.
fn index_circles(field: &Field, method: Method) -> Index {
    Index::new(method, field.circles(), |body| bounds(field, body))
}

#[inline]
fn circle_pairs(field: &Field, index: &mut Index, mut hit: impl FnMut(usize, usize)) {
    index.update(|body| bounds(field, body));
    index.pairs(|a, b| {
        if circles_touch(field, a, b) {
            hit(a, b);
        }
    });
}

fn outsize_pairs(field: &Field, index: &mut Index, hits: &mut Vec<Pair>) {
    let capsule = |body| Capsule {
        center: field.movers.position(body),
        half: field.half_axis(body),
        radius: field.radius[body],
    };
    let outsize: Vec<_> = (field.circles()..field.radius.len()).map(|b| (b, capsule(b))).collect();
    for (done, &(a, capsule)) in outsize.iter().enumerate() {
        index.along(capsule.ends(), capsule.radius, |b| {
            if capsule.touches_circle(field.movers.position(b), field.radius[b]) {
                hits.push(Pair(a as u32, b as u32));
            }
        });
        // Their boxes overlap so often that an index of these bodies would prune little.
        let touching = outsize[..done].iter().filter(|(_, other)| capsule.touches(other));
        hits.extend(touching.map(|&(b, _)| Pair(a as u32, b as u32)));
    }
}

#[derive(Clone, Copy)]
struct Capsule {
    center: Vec2,
    half: Vec2,
    radius: f32,
}

impl Capsule {
    #[inline]
    fn ends(&self) -> [Vec2; 2] {
        [self.center - self.half, self.center + self.half]
    }

    #[inline]
    fn touches_circle(&self, center: Vec2, radius: f32) -> bool {
        let offset = center - self.center;
        let along = offset.dot(self.half) / self.half.length_squared().max(1e-12);
        offset.distance_squared(self.half * along.clamp(-1.0, 1.0))
            <= (self.radius + radius).powi(2)
    }

    #[inline]
    fn touches(&self, other: &Self) -> bool {
        // How far each axis stays to one side of the other, times the other's half length.
        let (offset, skew) = (other.center - self.center, self.half.perp_dot(other.half).abs());
        let beside = |half: Vec2| half.perp_dot(offset).abs() - skew;
        let (first, second) = (beside(self.half), beside(other.half));
        let reach = (self.radius + other.radius).powi(2);
        let is_clear = |gap: f32, half: Vec2| gap * gap.abs() > reach * half.length_squared();
        if is_clear(first, self.half) | is_clear(second, other.half) {
            return false;
        }
        let end_touches =
            |a: &Self, b: &Self| a.ends().iter().any(|&e| b.touches_circle(e, a.radius));
        first.max(second) < 0.0 || end_touches(self, other) || end_touches(other, self)
    }
}

impl Peers for Idle {
    fn peers(&self) -> Vec<Entry<Self>> {
        let methods =
            [Method::packed(Layout::Scalar), Method::parry(2.0), Method::Box2d { margin: 2.0 }];
        let entry = |method: Method| {
            let mut index = index_circles(&self.field, method);
            let mut pairs = Vec::new();
            circle_pairs(&self.field, &mut index, |a, b| pairs.push(Pair(a as u32, b as u32)));
            let kept = KeptPairs { index, pairs, has_moved: vec![false; self.field.circles()] };
            Entry::new(method.library(), format!("{method}, keeping unmoved pairs"), kept)
        };
        methods.map(entry).into()
    }
}

/// Keeps the list of hits between frames, and renews only those of the bodies that moved.
struct KeptPairs {
    index: Index,
    pairs: Vec<Pair>,
    has_moved: Vec<bool>,
}

impl Contender<Idle> for KeptPairs {
    fn frame(&mut self, Idle { field, moved, .. }: &Idle) {
        let Self { index, pairs, has_moved } = self;
        index.update_some(moved, |body| bounds(field, body));
        moved.iter().for_each(|&body| has_moved[body] = true);
        pairs.retain(|&Pair(a, b)| !(has_moved[a as usize] | has_moved[b as usize]));
        for &a in moved {
            index.query(bounds(field, a), |b| {
                if (a < b || !has_moved[b]) && circles_touch(field, a, b) {
                    pairs.push(Pair(a as u32, b as u32));
                }
            });
        }
        moved.iter().for_each(|&body| has_moved[body] = false);
        Idle::read(pairs.iter().copied());
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.pairs.clone()
    }
}

impl Peers for Churn {
    fn peers(&self) -> Vec<Entry<Self>> {
        let methods = [
            Method::packed(Layout::Scalar),
            Method::Packed { layout: Layout::Scalar, node_size: 8 },
            Method::Parry { margin: 0.0, rebuild_every: 1 },
            Method::Box2d { margin: 4.0 },
        ];
        let entry = |method: Method| {
            let index = index_circles(&self.field, method);
            let differ = Churner { index, events: PairDiffer::default() };
            Entry::new(method.library(), format!("{method}, diffing sorted pairs"), differ)
        };
        methods.map(entry).into()
    }
}

/// A new body takes over the old one's leaf.
struct Churner {
    index: Index,
    events: PairDiffer,
}

impl Contender<Churn> for Churner {
    fn frame(&mut self, Churn { field, names, .. }: &Churn) {
        self.events.renew(|now| {
            circle_pairs(field, &mut self.index, |a, b| now.add(Pair(names[a], names[b])));
        });
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.events.touching()
    }
}

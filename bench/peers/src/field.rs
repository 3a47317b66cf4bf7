//! All pairs in a field of circles: moving, mostly idle, or churning.

use parry2d::bounding_volume::Aabb;
use parry2d::shape::SharedShape;
use scenes::field::{Churn, Field, Idle, Touching};
use scenes::{Contender, Entry, Pair, Vec2};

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
        methods.map(entry).into()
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
            let (now, before, events, touching) = Default::default();
            let index = index_circles(&self.field, method);
            let differ = PairDiffer { index, now, before, events, touching };
            Entry::new(method.library(), format!("{method}, diffing sorted pairs"), differ)
        };
        methods.map(entry).into()
    }
}

/// Finds events by merging two frames' sorted pairs. A new body takes over the old one's leaf.
struct PairDiffer {
    index: Index,
    now: Vec<u64>,
    before: Vec<u64>,
    events: Vec<(u64, bool)>,
    touching: Touching,
}

impl Contender<Churn> for PairDiffer {
    fn frame(&mut self, Churn { field, names, .. }: &Churn) {
        let Self { index, now, before, events, .. } = self;
        std::mem::swap(now, before);
        now.clear();
        circle_pairs(field, index, |a, b| {
            let Pair(a, b) = Pair(names[a], names[b]).sorted();
            now.push(u64::from(a) << 32 | u64::from(b));
        });
        now.sort_unstable();
        events.clear();
        let mut old = before.iter().copied().peekable();
        for &pair in now.iter() {
            while let Some(ended) = old.next_if(|&old| old < pair) {
                events.push((ended, false));
            }
            if old.next_if_eq(&pair).is_none() {
                events.push((pair, true));
            }
        }
        events.extend(old.map(|ended| (ended, false)));
    }

    fn hits(&mut self) -> Vec<Pair> {
        let unpack = |&(key, begins): &(u64, bool)| (Pair((key >> 32) as u32, key as u32), begins);
        self.touching.after(self.events.iter().map(unpack))
    }
}

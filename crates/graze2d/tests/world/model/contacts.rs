//! What touches during a step, and when. Two bodies that are no characters must match the pair
//! functions. A character is held between two larger shapes: one grown by a little less than its
//! rest gap, and one by a little more.

use super::events::{Ids, Parts};
use super::{Model, Piece, Thing};
use graze2d::{Motion, Pose, Shape, ShapeHit, Vec2, overlap, sweep};
use std::collections::{BTreeMap, BTreeSet};

/// Each two values are for what must hold, and for what may.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// At the end of the step.
    pub touches: [bool; 2],
    first: [Option<f32>; 2],
    /// The very point and normal, where one sweep decides them.
    impact: Option<ShapeHit>,
    pub layers: [u32; 2],
}

impl Contact {
    pub fn must_begin(&self) -> bool {
        self.touches[0] || self.first[0].is_some()
    }

    pub fn allows(&self, t: f32, point: Vec2, normal: Option<Vec2>) -> bool {
        // A tile is a mirrored shape here, so a turn may meet it at a slightly different time.
        let is_swept = self.first[1].is_some_and(|earliest| t >= earliest - 1e-4);
        let is_at_end = self.touches[1] && t == 1.0 && normal.is_none();
        (is_swept || is_at_end)
            && self.first[0].is_none_or(|latest| t <= latest + 1e-4)
            && normal.is_none_or(|normal| (normal.length() - 1.0).abs() < 1e-5)
            && self.impact.is_none_or(|it| (it.t, it.point, it.normal) == (t, point, normal))
    }

    fn add_to<K: Ord>(self, all: &mut BTreeMap<K, Self>, key: K) {
        let earlier = |a: Option<f32>, b: Option<f32>| a.into_iter().chain(b).reduce(f32::min);
        let joined = |old: &mut Self| {
            old.touches = [0, 1].map(|bound| old.touches[bound] || self.touches[bound]);
            old.first = [0, 1].map(|bound| earlier(old.first[bound], self.first[bound]));
            old.impact = None;
        };
        if self.touches[1] || self.first[1].is_some() {
            all.entry(key).and_modify(joined).or_insert(self);
        }
    }
}

/// A time of the step, and a count of the legs at that time that take none.
type Moment = (f32, usize);

impl Thing {
    /// More than the body, with its rest gap, strays from a straight motion.
    pub fn stray(&self) -> f32 {
        let corners = self.corners.iter().map(|(_, [x, y])| x.hypot(*y) as f32);
        corners.fold(0.0, f32::max) + self.rest_gap()
    }

    fn rest_gap(&self) -> f32 {
        let Some(art) = self.art().filter(|_| self.character) else { return 0.0 };
        let radius = art.shape.enclosing_circle().map_or(0.0, |circle| circle.radius);
        let Vec2 { x, y } = self.pose.position();
        let far = x.abs().max(y.abs());
        let size = (0.01 * radius).max(4e-5 * art.shape.reach());
        (size * self.pose.scale()).max(2.0 * (far.next_up() - far))
    }

    fn path(&self) -> Path {
        let mut path = vec![((0.0, 0), [0.0; 2])];
        let end = (1.0, self.motion().displacement().to_array().map(f64::from));
        for &(t, moved) in self.corners.iter().chain([&end]) {
            let (last, count) = path[path.len() - 1].0;
            path.push(((t, if t == last { count + 1 } else { 0 }), moved));
        }
        path
    }
}

/// Moments, each with the move from the start of the step.
type Path = Vec<(Moment, [f64; 2])>;

fn moved_at(path: &Path, moment: Moment) -> Vec2 {
    let last = path.partition_point(|it| it.0 <= moment) - 1;
    let ((start, _), mut moved) = path[last];
    if start < moment.0 {
        let ((end, _), to) = path[last + 1];
        let share = f64::from(moment.0 - start) / f64::from(end - start);
        moved = [0, 1].map(|axis| moved[axis] + (to[axis] - moved[axis]) * share);
    }
    moved.map(|value| value as f32).into()
}

/// The `only` part of a piece, or all, and whether it is new.
struct Side<'a> {
    piece: &'a Piece<'a>,
    shape: Shape,
    path: Path,
    is_new: bool,
}

impl Side<'_> {
    fn end(&self) -> Pose {
        let Piece { thing, cell, offset, pose, motion, .. } = *self.piece;
        match cell {
            None => thing.pose.with_position(thing.pose.position() + offset),
            Some(_) => pose.with_position(pose.position() + motion.displacement()),
        }
    }

    /// The pose relative to `origin` at the first moment, and the motion to the second.
    fn between(&self, moments: [Moment; 2], origin: Vec2) -> (Pose, Motion) {
        let Piece { pose, motion, .. } = *self.piece;
        if self.is_new {
            return (self.end().with_position(self.end().position() - origin), Motion::NONE);
        }
        let [from, to] = moments.map(|moment| moved_at(&self.path, moment));
        let [start, end] = moments.map(|(t, _)| t * motion.turn());
        let pose = pose.with_position(pose.position() - origin + from);
        (pose.with_angle(pose.angle() + start), Motion::new(to - from).turning(end - start))
    }
}

fn exact(sides @ [a, b]: &[Side<'_>; 2]) -> Contact {
    let [ours, theirs] = sides.each_ref().map(|side| side.shape.at(side.end()).unwrap());
    let touches = overlap(ours, theirs).is_some();
    let [(ours, our_move), (theirs, their_move)] = sides.each_ref().map(|side| match side.is_new {
        true => (side.shape.at(side.end()).unwrap(), Motion::NONE),
        false => (side.piece.posed(&side.shape), side.piece.motion),
    });
    let impact = sweep(ours, our_move, theirs, their_move).unwrap();
    let impact = impact.filter(|impact| impact.normal.is_some() || !(a.is_new || b.is_new));
    let is_still = sides.iter().all(|side| side.piece.thing.journey.is_none());
    let at_once = (touches && is_still && !(a.is_new || b.is_new)).then_some(0.0);
    let first = [impact.map(|impact| impact.t).or(at_once); 2];
    let impact = impact.filter(|impact| impact.normal.is_some());
    Contact { touches: [touches; 2], first, impact, ..Contact::default() }
}

fn within_rest_gap(sides @ [a, b]: &[Side<'_>; 2]) -> Contact {
    let things = sides.each_ref().map(|side| side.piece.thing);
    let gap = things[0].rest_gap().max(things[1].rest_gap());
    let turns = things.iter().any(|thing| thing.motion().turn() != 0.0);
    let size = |Side { piece, .. }: &Side<'_>| {
        let reach = piece.art.shape.reach() * piece.pose.scale();
        let moved = piece.motion.displacement().length() + 2.0 * piece.thing.stray();
        reach * (1.0 + piece.motion.turn().abs()) + moved
    };
    let grown = |by: f32| {
        let by = by / a.piece.pose.scale();
        let parts = a.shape.parts().iter().map(|part| part.clone().rounded(part.radius() + by));
        (by >= 0.0).then(|| Shape::new(parts).unwrap())
    };
    let slack = |share: f32| 2e-4 + share * (size(a) + size(b));
    let bounds = |slack: f32| [gap - slack, gap + slack].map(grown);

    let origin = a.piece.pose.position();
    let [ours, theirs] = [a, b].map(|it| it.end().with_position(it.end().position() - origin));
    let touches = bounds(slack(2e-5)).map(|shape| {
        shape.is_some_and(|it| overlap(it.at(ours).unwrap(), b.shape.at(theirs).unwrap()).is_some())
    });

    let mut moments = Vec::from_iter(sides.iter().flat_map(|side| &side.path).map(|it| it.0));
    moments.sort_by(|a, b| a.partial_cmp(b).unwrap());
    moments.dedup();
    let [must, may] = bounds(slack(if turns { 2e-3 } else { 2e-5 })).map(|shape| {
        moments.windows(2).find_map(|span| {
            let [(ours, our_move), (theirs, their_move)] =
                [a, b].map(|side| side.between([span[0], span[1]], origin));
            let (ours, theirs) = (shape.as_ref()?.at(ours).unwrap(), b.shape.at(theirs).unwrap());
            let ShapeHit { t, normal, .. } = sweep(ours, our_move, theirs, their_move).unwrap()?;
            Some((span[0].0 + (span[1].0 - span[0].0) * t, normal.is_some()))
        })
    });
    let runs_into_it = may.is_some_and(|(_, has_normal)| has_normal);
    let must = must.filter(|_| runs_into_it || !(a.is_new || b.is_new));
    Contact { touches, first: [must, may].map(|it| it.map(|(t, _)| t)), ..Contact::default() }
}

impl Model {
    /// The bodies, and if they are wanted the parts, that may touch at some time of the step.
    pub fn contacts(&self) -> (BTreeMap<Ids, Contact>, BTreeMap<Parts, Contact>) {
        let (mut bodies, mut parts) = (BTreeMap::new(), BTreeMap::new());
        let switched = |it: &Thing| (it.id, &it.parts_in_play(&self.tile_set) ^ &it.parts_before);
        let switched: BTreeMap<_, BTreeSet<_>> = self.things.iter().map(switched).collect();
        self.each_meeting(true, |ids, a, b| {
            let (ours, theirs) = (a.thing, b.thing);
            let layers = [ours.layers & theirs.mask, theirs.layers & ours.mask];
            if ours.muted || theirs.muted || self.are_layers_muted(layers[0], layers[1]) {
                return;
            }
            let meet = |only: Option<[usize; 2]>| {
                let sides = [(a, 0), (b, 1)].map(|(piece, side)| {
                    let only = only.map(|only| only[side]);
                    let is_new =
                        only.is_some_and(|it| switched[&ids[side]].contains(&piece.key(it)));
                    let shape = piece.shape(|part| only.is_none_or(|only| only == part));
                    Side { piece, shape, path: piece.thing.path(), is_new }
                });
                let has_gap = ours.character || theirs.character;
                let contact = if has_gap { within_rest_gap(&sides) } else { exact(&sides) };
                // Points are wrapped, and a map's normals are those of all its tiles together.
                let is_plain = self.periods == [None; 2] && a.cell.or(b.cell).is_none();
                Contact { impact: contact.impact.filter(|_| is_plain), ..contact }
            };
            let goes_by_parts = ids.iter().any(|id| !switched[id].is_empty());
            if !goes_by_parts {
                let whole = meet(None);
                whole.add_to(&mut bodies, ids);
                if !(self.ledger.wants_parts && (whole.touches[1] || whole.first[1].is_some())) {
                    return;
                }
            }
            let count = |piece: &Piece<'_>| piece.art.shape.parts().len();
            for [i, j] in (0..count(a)).flat_map(|i| (0..count(b)).map(move |j| [i, j])) {
                let layers = [a.part(i).layers(), b.part(j).layers()];
                let contact = Contact { layers, ..meet(Some([i, j])) };
                if goes_by_parts {
                    contact.add_to(&mut bodies, ids);
                }
                if self.ledger.wants_parts {
                    contact.add_to(&mut parts, (ids, a.cell.or(b.cell), [a.key(i), b.key(j)]));
                }
            }
        });
        (bodies, parts)
    }
}

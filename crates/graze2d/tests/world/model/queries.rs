//! Every query of a view.

use super::dice::Dice;
use super::edits::Game;
use super::{Cell, Model, Piece, Thing, Zone};
use graze2d::{BodyId, BodyOverlap, Filter, Hit, Part, Posed, Rect, Shape, ShapeHit, Tile, Vec2};

/// A filter whose settings the model can read.
#[derive(Clone, Copy, Debug)]
pub struct Sieve {
    pub mask: u32,
    pub part_mask: u32,
    pub ignored: [Option<BodyId>; 2],
    pub solid_only: bool,
    pub even_slots: bool,
}

impl Sieve {
    pub const ALL: Self =
        Self { mask: !0, part_mask: !0, ignored: [None; 2], solid_only: false, even_slots: false };

    pub fn random(dice: &mut Dice, model: &Model) -> Self {
        let ignored = [(); 2].map(|()| {
            dice.rng.choice(&model.things).map(|thing| thing.id).filter(|_| dice.one_in(2))
        });
        let (mask, part_mask) = (dice.bits(), dice.bits());
        let sieve = Self {
            mask,
            part_mask,
            ignored,
            solid_only: dice.one_in(4),
            even_slots: dice.one_in(6),
        };
        dice.pick(&[sieve, Self::ALL])
    }

    pub fn filter(&self) -> Filter<'static> {
        let filter = Filter::ALL.with_mask(self.mask).with_part_mask(self.part_mask);
        let filter = self.ignored.into_iter().flatten().fold(filter, Filter::ignoring);
        let filter = if self.solid_only { filter.solid_only() } else { filter };
        if self.even_slots { filter.only(&|id| id.slot() % 2 == 0) } else { filter }
    }

    pub fn admits(&self, thing: &Thing) -> bool {
        thing.layers & self.mask != 0
            && !self.ignored.contains(&Some(thing.id))
            && !(self.even_slots && thing.id.slot() % 2 == 1)
    }

    pub fn admits_part(&self, piece: &Piece<'_>, part: usize) -> bool {
        piece.part(part).layers() & self.part_mask != 0
            && !(self.solid_only && piece.is_sensor(part))
    }
}

/// Any result, in one form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub body: BodyId,
    pub cell: Cell,
    pub part: usize,
    pub sensor: bool,
    pub offset: Vec2,
    /// The time or the distance.
    pub measure: f32,
    /// A point and a direction, unless several are right.
    pub detail: Option<(Vec2, Option<Vec2>)>,
}

macro_rules! answer {
    ($found:expr, $measure:expr, $detail:expr) => {{
        let (body, cell, part, sensor, offset) =
            ($found.body, $found.cell, $found.part, $found.sensor, $found.offset);
        Answer { body, cell, part, sensor, offset, measure: $measure, detail: $detail }
    }};
}

impl Answer {
    pub fn of_hit(hit: &Hit) -> Self {
        answer!(hit, hit.t, Some((hit.point, hit.normal)))
    }

    /// Ties go to the lowest slot, cell and part.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let key = |a: &Self| {
            (a.measure, a.body, a.cell.map(|[x, y]| [y, x]), a.part, a.offset.y, a.offset.x)
        };
        key(self).partial_cmp(&key(other)).unwrap()
    }
}

impl Piece<'_> {
    fn answer(&self, part: usize, measure: f32, detail: Option<(Vec2, Option<Vec2>)>) -> Answer {
        // The pair functions know no seams, and are given a mirrored tile as another shape.
        let detail = detail.filter(|_| self.cell.is_none());
        let (body, sensor) = (self.thing.id, self.is_sensor(part));
        Answer { body, cell: self.cell, part, sensor, offset: self.offset, measure, detail }
    }

    pub fn struck(&self, impact: ShapeHit) -> Answer {
        self.answer(impact.part_b, impact.t, Some((impact.point, impact.normal)))
    }
}

#[track_caller]
pub fn assert_answers(
    actual: impl IntoIterator<Item = Answer>,
    expected: &[Answer],
    asked: &dyn std::fmt::Debug,
) {
    let actual = Vec::from_iter(actual);
    for index in 0..actual.len().max(expected.len()) {
        let expected = expected.get(index).copied();
        let has_detail = expected.is_none_or(|answer| answer.detail.is_some());
        let actual =
            actual.get(index).map(|&a| Answer { detail: a.detail.filter(|_| has_detail), ..a });
        assert_eq!(actual, expected, "result {index} of {asked:?}");
    }
}

impl Model {
    /// The best answer for each body or cell, in order.
    fn ask(
        &self,
        sieve: Sieve,
        zone: Zone,
        test: impl Fn(&Piece<'_>, Posed<'_>) -> Option<Answer>,
    ) -> Vec<Answer> {
        let test = |image: Piece<'_>| {
            test(&image, image.posed(&image.shape(|part| sieve.admits_part(&image, part))))
        };
        let pieces = self.all_pieces(false);
        let admitted = pieces.iter().filter(|piece| sieve.admits(piece.thing));
        let mut all =
            Vec::from_iter(admitted.filter_map(|piece| {
                self.images(piece, zone).filter_map(test).min_by(Answer::order)
            }));
        all.sort_by(Answer::order);
        all
    }

    /// The hits as answers, with the `expected` normal for any that lies where two parts
    /// meet. The pair functions know no seams, so `seams.rs` checks those normals.
    pub fn judged(&self, hits: &[Hit], expected: &[Answer], moving: bool) -> Vec<Answer> {
        let dot = Shape::new([Part::circle([0.0; 2], 0.0)]).unwrap();
        let is_at_seam = |&Hit { t, point, .. }: &Hit| {
            let (pieces, zone) = (self.all_pieces(moving), Zone::new(point, Vec2::ZERO, 0.0));
            let images = pieces.iter().flat_map(|piece| self.images(piece, zone));
            let parts_near = images.map(|image @ Piece { pose, motion, .. }| {
                let pose = pose
                    .with_position(pose.position() + motion.displacement() * t)
                    .with_angle(pose.angle() + motion.turn() * t);
                let is_near = |&only: &usize| {
                    let part = image.shape(|part| part == only);
                    let gap = graze2d::distance(dot.at(point).unwrap(), part.at(pose).unwrap());
                    gap.is_some_and(|gap| gap.distance < 0.05)
                };
                (0..image.art.shape.parts().len()).filter(is_near).count()
            });
            parts_near.sum::<usize>() > 1
        };
        let judge = |(index, hit): (usize, &Hit)| match expected.get(index).and_then(|a| a.detail) {
            Some((_, normal)) if normal != hit.normal && is_at_seam(hit) => {
                Answer { detail: Some((hit.point, normal)), ..Answer::of_hit(hit) }
            }
            _ => Answer::of_hit(hit),
        };
        hits.iter().enumerate().map(judge).collect()
    }

    fn touching(&self, sieve: Sieve, asker: Posed<'_>) -> Vec<Answer> {
        self.ask(sieve, zone(asker, Vec2::ZERO), |piece, target| {
            graze2d::overlap(asker, target).map(|found| piece.answer(found.part_b, 0.0, None))
        })
    }

    /// How deep a shape is in the two-way solid that it is deepest in; `None` if it touches none.
    fn depth(&self, sieve: Sieve, asker: Posed<'_>) -> Option<f32> {
        let solid = |piece: &Piece<'_>, part: usize| {
            sieve.admits_part(piece, part)
                && !piece.is_sensor(part)
                && piece.thing.one_way.or(piece.part(part).one_way_direction()).is_none()
        };
        let pieces = self.all_pieces(false);
        let admitted = pieces.iter().filter(|piece| sieve.admits(piece.thing));
        let images = admitted.flat_map(|piece| self.images(piece, zone(asker, Vec2::ZERO)));
        let depths = images.filter_map(|image| {
            let target = image.shape(|part| solid(&image, part));
            graze2d::contact(asker, image.posed(&target)).map(|contact| contact.depth)
        });
        depths.reduce(f32::max)
    }

    /// Each body once, the nearest first.
    fn nearest(&self, sieve: Sieve, asker: Posed<'_>) -> Vec<Answer> {
        let test = |piece: &Piece<'_>, target: Posed<'_>| {
            let gap = graze2d::distance(asker, target)?;
            Some(piece.answer(gap.part_b, gap.distance, Some((gap.point_b, None))))
        };
        let mut all = self.ask(sieve, Zone { has_nearest: true, ..zone(asker, Vec2::ZERO) }, test);
        let mut seen = std::collections::BTreeSet::new();
        all.retain(|answer| seen.insert(answer.body));
        all
    }
}

fn zone(asker: Posed<'_>, by: Vec2) -> Zone {
    Zone::new(asker.pose().position(), by, asker.shape().reach() * asker.pose().scale())
}

fn touches(found: &[BodyOverlap]) -> impl Iterator<Item = Answer> {
    found.iter().map(|touch| answer!(touch, 0.0, None))
}

impl Game {
    /// Asks one random question.
    pub fn check_query(&mut self) {
        let Self { world, model, dice } = self;
        let (sieve, art, pose, motion) =
            (Sieve::random(dice, model), dice.sprite(), dice.pose(), dice.motion());
        // A shared view must do without the index of whatever has changed.
        let view = if dice.one_in(2) { world.shared_view() } else { world.view() };
        let (filter, at, by) = (sieve.filter(), pose.position(), motion.displacement());
        let dot = Shape::new([Part::circle([0.0; 2], 0.0)]).unwrap();
        let (shape, point) = (art.shape.at(pose).unwrap(), dot.at(at).unwrap());
        let (mut found, mut hits, mut nears) = (Vec::new(), Vec::new(), Vec::new());
        let kind = dice.rng.u32(..11);
        let asked = &(kind, sieve, shape, motion);
        match kind {
            0 => {
                view.at_point(at, filter, &mut found).unwrap();
                assert_answers(touches(&found), &model.touching(sieve, point), asked);
            }
            1 => {
                view.in_rect(Rect::new(at, at + by * 0.25), filter, &mut found).unwrap();
                let Vec2 { x, y } = (at + by * 0.25) - at;
                let rect = match x * y {
                    0.0 => Part::capsule([0.0; 2], [x, y], 0.0),
                    _ => Part::rect([x.min(0.0), y.min(0.0)], [x.max(0.0), y.max(0.0)]),
                };
                let expected = model.touching(sieve, Shape::new([rect]).unwrap().at(at).unwrap());
                assert_answers(touches(&found), &expected, asked);
            }
            2 => {
                view.in_shape(shape, filter, &mut found).unwrap();
                assert_answers(touches(&found), &model.touching(sieve, shape), asked);
            }
            3 => {
                let Some(id) = dice.rng.choice(&model.things).map(|thing| thing.id) else { return };
                view.overlaps_of(id, &mut found).unwrap();
                found.dedup_by_key(|touch| touch.body);
                let others = model.pairs().into_iter().filter(|(ids, _)| ids.contains(&id));
                let expected =
                    others.map(|([a, b], (cell, _))| (if a == id { b } else { a }, cell));
                assert_eq!(
                    Vec::from_iter(found.iter().map(|touch| (touch.body, touch.cell))),
                    Vec::from_iter(expected)
                );
            }
            4 | 5 => {
                let k = if kind == 4 { dice.pick(&[0, 1, 5, 1000]) } else { 1 };
                let mut expected = model.nearest(sieve, if kind == 4 { point } else { shape });
                let exact = dice.rng.choice(&expected).map(|answer| answer.measure);
                let range = dice.pick(&[None, None, Some(0.0), Some(9.0), exact]);
                let filter = range.map_or(filter, |range| filter.with_range(range));
                expected.retain(|answer| range.is_none_or(|range| answer.measure <= range));
                if kind == 4 {
                    view.k_nearest(at, k, filter, &mut nears).unwrap();
                    assert!(
                        k == 0 || view.nearest(at, filter) == Ok(nears.first().copied()),
                        "{asked:?}"
                    );
                } else {
                    nears.extend(view.nearest_to(shape, filter).unwrap());
                }
                expected.truncate(k);
                let actual =
                    nears.iter().map(|near| answer!(near, near.distance, Some((near.point, None))));
                assert_answers(actual, &expected, asked);
            }
            6 => {
                let mut contacts = Vec::new();
                view.contacts(shape, filter, &mut contacts).unwrap();
                let expected = model.ask(sieve, zone(shape, Vec2::ZERO), |piece, target| {
                    let contact = graze2d::contact(shape, target)?;
                    Some(piece.answer(
                        contact.part_b,
                        0.0,
                        Some((contact.point, Some(contact.push))),
                    ))
                });
                let actual = contacts
                    .iter()
                    .map(|c| answer!(c, 0.0, Some((c.contact.point, Some(c.contact.push)))));
                assert_answers(actual, &expected, asked);
            }
            7 => {
                let (to, mut firsts) = (at + by * 4.0, Vec::new());
                view.ray_all(at, to, filter, &mut hits).unwrap();
                let expected = model.ask(sieve, zone(point, to - at), |piece, target| {
                    graze2d::ray(target, at, to).unwrap().map(|impact| piece.struck(impact))
                });
                assert_answers(model.judged(&hits, &expected, false), &expected, asked);
                view.rays(&[[at.into(), to.into()]], filter, &mut firsts).unwrap();
                assert_eq!(
                    [view.ray(at, to, filter).unwrap(), firsts[0]],
                    [hits.first().copied(); 2],
                    "{asked:?}"
                );
            }
            8 => {
                view.sweep_all(shape, motion, filter, &mut hits).unwrap();
                let expected = model.ask(sieve, zone(shape, by), |piece, target| {
                    let mut impact =
                        graze2d::sweep(shape, motion, target, piece.motion).unwrap()?;
                    // The pair function is given a mirrored tile as another shape, so with a turn
                    // the two agree only within the tolerance.
                    let same = |hit: &&Hit| (hit.body, hit.cell) == (piece.thing.id, piece.cell);
                    if piece.tile.is_some_and(|tile| tile != Tile::new(tile.index()))
                        && motion.turn() != 0.0
                        && let Some(hit) = hits.iter().find(same)
                        && (hit.t - impact.t).abs() < 1e-4
                    {
                        impact.t = hit.t;
                    }
                    Some(piece.struck(impact))
                });
                assert_answers(model.judged(&hits, &expected, false), &expected, asked);
                assert_eq!(
                    view.sweep(shape, motion, filter),
                    Ok(hits.first().copied()),
                    "{asked:?}"
                );
            }
            9 => {
                let solids = Sieve { solid_only: true, ..sieve };
                let mut expected = model.ask(solids, zone(shape, by), |piece, target| {
                    // A tile has seams, as has a shape of several parts, and no point fits in one.
                    let unmet = piece.cell.map(|_| Part::circle([0.0; 2], 0.0).with_layers(0));
                    let seamed =
                        Shape::new(target.shape().parts().iter().cloned().chain(unmet)).unwrap();
                    let target = piece.posed(&seamed);
                    let target =
                        piece.thing.one_way.map_or(target, |way| target.one_way(way).unwrap());
                    graze2d::blocking_sweep(shape, by, target, Vec2::ZERO)
                        .unwrap()
                        .map(|impact| piece.struck(impact))
                });
                expected.truncate(1);
                let hit = view.blocking_sweep(shape, by, filter).unwrap();
                assert_answers(model.judged(hit.as_slice(), &expected, false), &expected, asked);
            }
            _ => {
                let solid = art.variant(None, |part| !art.shape.parts()[part].is_sensor());
                let depth_at =
                    |at: Vec2| model.depth(sieve, solid.at(pose.with_position(at)).unwrap());
                let (fits, depth) = (view.fits(shape, filter).unwrap(), depth_at(at));
                assert!(if fits { depth < Some(0.01) } else { depth.is_some() }, "{asked:?}");
                match view.push_out(shape, filter).unwrap() {
                    Some(push) => {
                        let slack = 0.01 + 3e-7 * (at + push).length();
                        assert!(depth_at(at + push) <= Some(slack), "{push:?} for {asked:?}");
                        assert!(
                            push.length() <= slack || depth_at(at).is_some(),
                            "{push:?} for {asked:?}"
                        );
                    }
                    None => {
                        let [Some(width), Some(height)] = model.periods else {
                            panic!("a world with an open side has a way out for {asked:?}");
                        };
                        let cells = (0..256u16).map(|cell| [cell % 16, cell / 16].map(f32::from));
                        let mut places =
                            cells.map(|[x, y]| Vec2::new(x * width, y * height) / 16.0);
                        assert_eq!(places.find(|&at| depth_at(at).is_none()), None, "{asked:?}");
                    }
                }
            }
        }
    }
}

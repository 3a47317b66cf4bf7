//! A part as two things that are edited apart: its outline, and its traits, which are its name,
//! layers, mask and flags.

use std::collections::BTreeMap;

use graze2d::{Part, Shape, Vec2};
use graze2d_io::{Properties, Value};

use super::fields::{self, Base};
use crate::art::digest::{self, Digest};
use crate::fit::matching::{Matching, Rule};

/// The key of the outline in the [`Base`] of a drawn part.
pub const OUTLINE: &str = "outline";
const NAME: &str = "name";

/// The traits that are not the default.
pub fn traits(part: &Part) -> Properties {
    let bits = |bits: u32| (bits != u32::MAX).then(|| Value::Int(bits.into()));
    let vector = |Vec2 { x, y }| Value::List([x, y].map(|value| Value::Float(value.into())).into());
    let traits = [
        (NAME, part.name().map(|name| Value::String(name.into()))),
        ("layers", bits(part.layers())),
        ("mask", bits(part.mask())),
        ("sensor", part.is_sensor().then_some(Value::Bool(true))),
        ("one_way", part.one_way_direction().map(vector)),
        ("conveyor", Some(part.conveyor_move()).filter(|&by| by != Vec2::ZERO).map(vector)),
    ];
    traits.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

/// A part's outline, with these traits in place of its own.
pub fn with_traits(part: &Part, traits: &Properties) -> Part {
    let bare = Part::circle(Vec2::ZERO, part.radius()).with_geometry(part.geometry().clone());
    let vector = |list: &[Value]| [0, 1].map(|axis| list[axis].as_f64().unwrap_or(0.0) as f32);
    traits.iter().fold(bare, |part, (key, value)| match (&key[..], value) {
        (NAME, Value::String(name)) => part.named(name),
        ("layers", &Value::Int(bits)) => part.with_layers(bits as u32),
        ("mask", &Value::Int(bits)) => part.with_mask(bits as u32),
        ("sensor", _) => part.sensor(true),
        ("one_way", Value::List(direction)) => part.one_way(vector(direction)),
        ("conveyor", Value::List(by)) => part.conveyor(vector(by)),
        _ => part,
    })
}

pub fn bare(part: &Part) -> Part {
    with_traits(part, &Properties::new())
}

pub fn outline(part: &Part) -> Digest {
    digest::geometry_of([0; 2], [0.0; 2], &[bare(part)])
}

/// What is stamped of a part that the artist drew.
pub fn base(part: &Part) -> Base {
    let mut base = fields::base(&traits(part));
    base.insert(OUTLINE.into(), outline(part));
    base
}

/// Finds the stamped parts among `parts`: the fitted ones first, and then the drawn. A fitted one
/// is known by its outline. A drawn one is known by that or its name, or else as the one left over.
pub fn trace(fitted: &[Digest], drawn: &[Base], parts: &[Part]) -> Matching {
    let key = |base: &Base| [OUTLINE, NAME].map(|key| base.get(key).copied());
    let then = fitted.iter().map(|&outline| [Some(outline), None]).chain(drawn.iter().map(key));
    let (then, now) = (Vec::from_iter(then), Vec::from_iter(parts.iter().map(|p| key(&base(p)))));
    let mut found = Matching::new(then.len(), now.len());
    found.pair(Rule::Any, |old| Some(then[old]), |new| Some(now[new]));
    found.pair(Rule::Any, |old| then[old][0], |new| now[new][0]);
    found.pair(Rule::Any, |old| then[old][1], |new| now[new][1]);
    if (0..fitted.len()).all(|old| found.partner(old).is_some()) {
        found.pair(Rule::Equal, |_| Some(()), |_| Some(()));
    }
    found
}

/// For each part of a new fit, the old part whose traits it takes: the one in the nearest place.
/// `None` if no old part has any traits.
///
/// Also says whether some traits are lost, since the new fit has too few parts to bear them all.
pub fn heirs(old: &[&Part], new: &[Part]) -> (Vec<Option<usize>>, bool) {
    let kinds = Vec::from_iter(old.iter().map(|part| fields::base(&traits(part))));
    if kinds.iter().all(Base::is_empty) {
        return (vec![None; new.len()], false);
    }
    // As many parts as before are most likely the same ones, moved or scaled as a whole.
    let is_relative = old.len() == new.len();
    let (then, now) = (boxes(old.iter().copied(), is_relative), boxes(new.iter(), is_relative));
    let gap = |old: usize, new: usize| {
        (0..4).map(|side| (then[old][side] - now[new][side]).abs()).sum::<f32>()
    };
    let nearest = |new| (0..old.len()).min_by(|&a, &b| gap(a, new).total_cmp(&gap(b, new)));
    let mut donors = Vec::from_iter((0..new.len()).filter_map(nearest));

    let mut bearers = BTreeMap::<&Base, usize>::new();
    donors.iter().for_each(|&donor| *bearers.entry(&kinds[donor]).or_default() += 1);
    let mut is_lost = false;
    for (donor, kind) in kinds.iter().enumerate() {
        if kind.is_empty() || bearers.contains_key(kind) {
            continue;
        }
        let is_spare =
            |&new: &usize| kinds[donors[new]].is_empty() || bearers[&kinds[donors[new]]] > 1;
        let spare = (0..new.len()).filter(is_spare);
        match spare.min_by(|&a, &b| gap(donor, a).total_cmp(&gap(donor, b))) {
            Some(heir) => {
                bearers.entry(&kinds[donors[heir]]).and_modify(|count| *count -= 1);
                bearers.insert(kind, 1);
                donors[heir] = donor;
            }
            None => is_lost = true,
        }
    }
    (donors.into_iter().map(Some).collect(), is_lost)
}

/// The left, top, right and bottom of each part; if `is_relative`, as shares of the box of them all.
fn boxes<'a>(parts: impl Iterator<Item = &'a Part>, is_relative: bool) -> Vec<[f32; 4]> {
    let bounds = |part: &Part| Shape::new([part.clone()]).ok()?.bounds();
    let sides = |rect: graze2d::Rect| [rect.min.x, rect.min.y, rect.max.x, rect.max.y];
    let mut boxes = Vec::from_iter(parts.map(|part| bounds(part).map_or([0.0; 4], sides)));
    for axis in (0..2).filter(|_| is_relative) {
        let low = boxes.iter().map(|sides| sides[axis]).fold(f32::MAX, f32::min);
        let high = boxes.iter().map(|sides| sides[axis + 2]).fold(f32::MIN, f32::max);
        for sides in &mut boxes {
            for side in [axis, axis + 2] {
                sides[side] = (sides[side] - low) / (high - low).max(1.0);
            }
        }
    }
    boxes
}

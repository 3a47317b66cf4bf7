//! The kinds of hit, and when two lists of them agree.

use std::fmt::Debug;

use glam::Vec2;

/// A gap or depth this small is a grazing case. It is the distance within which Box2D reports
/// contact, and under three `f32` spacings at the far side of the largest scene.
pub(crate) const GRAZE: f64 = 0.02;

/// Two things that overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(pub u32, pub u32);

impl Pair {
    /// The same pair, lower number first.
    #[inline]
    pub fn sorted(self) -> Self {
        Self(self.0.min(self.1), self.0.max(self.1))
    }
}

/// The first thing that a bullet, ray or character meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    /// What moved.
    pub mover: u32,
    /// What it met.
    pub target: u32,
    /// When, from 0 to 1.
    pub t: f32,
}

/// The shortest way out for the first shape of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    /// Which pair.
    pub pair: u32,
    /// The direction in which the first shape must move.
    pub normal: Vec2,
    /// How far it must move.
    pub depth: f32,
}

/// A pair that only one list has must be grazing.
pub(crate) fn pairs(lists: [&[Pair]; 2], gap: impl Fn(usize, usize) -> f64) -> Result<(), String> {
    let key = |pair: &Pair| u64::from(pair.0) << 32 | u64::from(pair.1);
    match_up(lists.map(<[_]>::to_vec), key, |first, second| match (first, second) {
        (Some(Pair(a, b)), None) | (None, Some(Pair(a, b))) => {
            gap(a as usize, b as usize).abs() <= GRAZE
        }
        _ => true,
    })
}

/// As [`pairs`], for pairs of like things, which may be listed either way round.
pub(crate) fn unordered_pairs(
    lists: [&[Pair]; 2],
    gap: impl Fn(usize, usize) -> f64,
) -> Result<(), String> {
    let [first, second] = lists.map(|list| Vec::from_iter(list.iter().map(|pair| pair.sorted())));
    pairs([&first, &second], gap)
}

/// Where strikes differ, each must be real, and the later must have passed nothing but a graze.
///
/// `gap` is the least gap between a strike's mover and its target between two times, or `None`
/// where the scene cannot know it.
pub(crate) fn strikes(
    lists: [&[Strike]; 2],
    tolerance: f64,
    gap: impl Fn(Strike, [f64; 2]) -> Option<f64>,
) -> Result<(), String> {
    let is_real = |s: Strike| gap(s, [s.t.into(); 2]).is_none_or(|gap| gap <= tolerance);
    let only_grazes = |s: Strike, until: f32| {
        gap(s, [s.t.into(), until.into()]).is_none_or(|gap| gap >= -tolerance)
    };
    let agree = |first: Option<Strike>, second: Option<Strike>| match (first, second) {
        (Some(a), Some(b)) if a.target == b.target && (a.t - b.t).abs() < 1e-5 => true,
        (Some(a), Some(b)) => {
            let (early, late) = if a.t < b.t { (a, b) } else { (b, a) };
            is_real(a) && is_real(b) && (a.t == b.t || only_grazes(early, late.t))
        }
        (Some(only), None) | (None, Some(only)) => is_real(only) && only_grazes(only, 1.0),
        (None, None) => true,
    };
    match_up(lists.map(<[_]>::to_vec), |strike| strike.mover.into(), agree)
}

/// Depths must match to 1%. Normals may differ only if each frees the pair at its depth.
///
/// `depth_along` is how far the first shape of a pair must move along a direction to be free.
pub(crate) fn pushes(
    lists: [&[Push]; 2],
    depth_along: impl Fn(usize, Vec2) -> f64,
) -> Result<(), String> {
    let close = |a: f64, b: f32| (a - f64::from(b)).abs() <= GRAZE + 0.01 * a.abs();
    let frees = |push: Push| close(depth_along(push.pair as usize, push.normal), push.depth);
    let agree = |first: Option<Push>, second: Option<Push>| match (first, second) {
        (Some(a), Some(b)) => {
            close(a.depth.into(), b.depth)
                && (a.normal.abs_diff_eq(b.normal, 1e-3) || frees(a) && frees(b))
        }
        (Some(only), None) | (None, Some(only)) => close(0.0, only.depth),
        (None, None) => true,
    };
    match_up(lists.map(<[_]>::to_vec), |push| push.pair.into(), agree)
}

/// Walks both lists in key order, and asks `agree` about what each holds for every key.
fn match_up<H: Copy + Debug>(
    mut lists: [Vec<H>; 2],
    key: impl Fn(&H) -> u64,
    agree: impl Fn(Option<H>, Option<H>) -> bool,
) -> Result<(), String> {
    for list in &mut lists {
        list.sort_unstable_by_key(&key);
        if let Some(twice) = list.windows(2).find(|two| key(&two[0]) == key(&two[1])) {
            return Err(format!("{:?} is reported twice", twice[0]));
        }
    }
    let mut lists = lists.map(|list| list.into_iter().peekable());
    while let Some(next) = lists.iter_mut().filter_map(|list| list.peek().map(&key)).min() {
        let [first, second] = lists.each_mut().map(|list| list.next_if(|hit| key(hit) == next));
        if !agree(first, second) {
            return Err(format!("{first:?} against {second:?}"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_pair_is_excused_only_when_it_grazes() {
        let compare =
            |gap: f64| unordered_pairs([&[Pair(0, 1), Pair(2, 3)], &[Pair(1, 0)]], |_, _| gap);
        assert_eq!(compare(0.01), Ok(()));
        assert_eq!(compare(-0.01), Ok(()));
        assert!(compare(0.03).is_err());
        assert!(compare(-0.03).is_err());
    }

    #[test]
    fn a_strike_may_be_neither_early_nor_late() {
        // A point that moves 10 units into a wall 5 units away.
        let gap = |_, [_, until]: [f64; 2]| Some(5.0 - 10.0 * until);
        let at = |t| [Strike { mover: 0, target: 0, t }];
        assert_eq!(strikes([&at(0.5), &at(0.501)], GRAZE, gap), Ok(()));
        assert!(strikes([&at(0.5), &at(0.51)], GRAZE, gap).is_err());
        assert!(strikes([&at(0.5), &at(0.49)], GRAZE, gap).is_err());
        assert!(strikes([&at(0.5), &[]], GRAZE, gap).is_err());
    }

    #[test]
    fn a_push_may_take_another_way_out_only_if_it_is_as_short() {
        let depth_along = |_, normal: Vec2| if normal.y == 0.0 { 2.0 } else { 3.0 };
        let push = |normal, depth| [Push { pair: 0, normal, depth }];
        let against = |other: &[Push]| pushes([&push(Vec2::X, 2.0), other], depth_along);
        assert_eq!(against(&push(Vec2::NEG_X, 2.0)), Ok(()));
        assert!(against(&push(Vec2::Y, 2.0)).is_err());
        assert!(against(&push(Vec2::Y, 3.0)).is_err());
        assert!(against(&[]).is_err());
    }
}

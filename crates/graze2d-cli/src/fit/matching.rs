//! Pairs old things with new ones, by one key after another.

use std::collections::BTreeMap;

/// Which things to pair, of the free ones that have one key. They are paired in their order.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Only one old with one new.
    Unique,
    /// Only as many old as there are new.
    Equal,
    /// As many as can be.
    Any,
}

pub struct Matching {
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Matching {
    pub fn new(old: usize, new: usize) -> Self {
        Self { partners: vec![None; old], taken: vec![false; new] }
    }

    /// The new thing that an old one is paired with.
    pub fn partner(&self, old: usize) -> Option<usize> {
        self.partners[old]
    }

    pub fn is_taken(&self, new: usize) -> bool {
        self.taken[new]
    }

    /// Pairs free things whose keys are equal.
    pub fn pair<K: Ord>(
        &mut self,
        rule: Rule,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
    ) {
        let mut groups = BTreeMap::<K, [Vec<usize>; 2]>::new();
        for old in (0..self.partners.len()).filter(|&old| self.partners[old].is_none()) {
            old_key(old).into_iter().for_each(|key| groups.entry(key).or_default()[0].push(old));
        }
        for new in (0..self.taken.len()).filter(|&new| !self.taken[new]) {
            if let Some(group) = new_key(new).and_then(|key| groups.get_mut(&key)) {
                group[1].push(new);
            }
        }
        for [olds, news] in groups.into_values() {
            let is_sure = match rule {
                Rule::Unique => [olds.len(), news.len()] == [1, 1],
                Rule::Equal => olds.len() == news.len(),
                Rule::Any => true,
            };
            for (old, new) in olds.into_iter().zip(news).filter(|_| is_sure) {
                (self.partners[old], self.taken[new]) = (Some(new), true);
            }
        }
    }
}

//! The dynamic trees of parry2d and Box2D, with fat boxes and cached pairs.

use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use scenes::Vec2;

use super::{Band, around};
use crate::box2d;

enum Backend {
    Parry { bvh: Bvh, workspace: Box<BvhWorkspace>, rebuild_every: u32 },
    Box2d(box2d::Tree),
}

pub struct Tree {
    backend: Backend,
    margin: f32,
    fat: Vec<Aabb>,
    /// Which items left their fat boxes in the last update.
    escaped: Vec<bool>,
    /// The pairs whose fat boxes overlap, once they have been asked for.
    cached: Option<Vec<[u32; 2]>>,
    updates: u32,
}

impl Tree {
    pub fn parry(boxes: Vec<Aabb>, margin: f32, rebuild_every: u32) -> Self {
        Self::new(boxes, margin, |fat| {
            let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, fat);
            Backend::Parry { bvh, workspace: Box::default(), rebuild_every }
        })
    }

    pub fn box2d(boxes: Vec<Aabb>, margin: f32) -> Self {
        Self::new(boxes, margin, |fat| Backend::Box2d(box2d::Tree::new(fat)))
    }

    fn new(mut fat: Vec<Aabb>, margin: f32, build: impl FnOnce(&[Aabb]) -> Backend) -> Self {
        fat.iter_mut().for_each(|aabb| aabb.loosen(margin));
        let escaped = vec![false; fat.len()];
        Self { backend: build(&fat), margin, fat, escaped, cached: None, updates: 0 }
    }

    #[inline]
    pub fn update(&mut self, bounds: impl Fn(usize) -> Aabb) {
        self.updates += 1;
        for (item, (fat, escaped)) in self.fat.iter_mut().zip(&mut self.escaped).enumerate() {
            let tight = bounds(item);
            *escaped = !fat.contains(&tight);
            if *escaped {
                *fat = tight.loosened(self.margin);
                match &mut self.backend {
                    Backend::Parry { bvh, .. } => {
                        bvh.insert_or_update_partially(tight, item as u32, self.margin);
                    }
                    Backend::Box2d(tree) => tree.enlarge(item, *fat),
                }
            }
        }
        match &mut self.backend {
            Backend::Parry { bvh, workspace, rebuild_every } => {
                if self.updates.is_multiple_of(*rebuild_every) {
                    bvh.rebuild(workspace, BvhBuildStrategy::Binned);
                }
                bvh.refit(workspace);
            }
            Backend::Box2d(tree) => tree.rebuild(),
        }
    }

    /// Moves one item, and leaves the tree ready for queries but not for `pairs`.
    pub fn reinsert(&mut self, item: usize, tight: Aabb) {
        if self.fat[item].contains(&tight) {
            return;
        }
        self.fat[item] = tight.loosened(self.margin);
        match &mut self.backend {
            Backend::Parry { bvh, .. } => {
                bvh.reinsert_or_update_with_change_detection(tight, item as u32, self.margin);
            }
            Backend::Box2d(tree) => tree.reinsert(item, self.fat[item]),
        }
    }

    #[inline]
    pub fn pairs(&mut self, mut visit: impl FnMut(usize, usize)) {
        if let Backend::Parry { bvh, workspace, .. } = &mut self.backend
            && self.margin == 0.0
        {
            let mut each = |a, b| visit(a as usize, b as usize);
            return bvh.traverse_bvtt_single_tree::<false>(workspace, &mut each);
        }
        let is_first = self.cached.is_none();
        if is_first {
            self.escaped.fill(true);
        }
        let (cached, escaped) = (self.cached.get_or_insert_default(), &self.escaped);
        cached.retain(|&[a, b]| !(escaped[a as usize] | escaped[b as usize]));
        let mut add = |a, b| cached.push([a, b]);
        match &mut self.backend {
            Backend::Parry { bvh, workspace, .. } if is_first => {
                bvh.traverse_bvtt_single_tree::<false>(workspace, &mut add);
            }
            Backend::Parry { bvh, workspace, .. } => {
                bvh.traverse_bvtt_single_tree::<true>(workspace, &mut add);
            }
            Backend::Box2d(tree) => {
                for a in (0..escaped.len()).filter(|&item| escaped[item]) {
                    tree.query(self.fat[a], |b| {
                        if a < b || !escaped[b] {
                            add(a as u32, b as u32);
                        }
                    });
                }
            }
        }
        cached.iter().for_each(|&[a, b]| visit(a as usize, b as usize));
    }

    #[inline]
    pub fn query(&self, aabb: Aabb, mut visit: impl FnMut(usize)) {
        match &self.backend {
            Backend::Parry { bvh, .. } => {
                bvh.intersect_aabb(&aabb).for_each(|item| visit(item as usize));
            }
            Backend::Box2d(tree) => tree.query(aabb, visit),
        }
    }

    #[inline]
    pub fn along(&self, a: Vec2, b: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        match &self.backend {
            Backend::Parry { bvh, .. } => {
                let band = Band::new(a, b, radius);
                bvh.leaves(|node| band.meets(node.aabb())).for_each(|item| visit(item as usize));
            }
            Backend::Box2d(tree) => tree.cast_box(around(a, radius), b - a, visit),
        }
    }

    #[inline]
    pub fn ray(&self, from: Vec2, step: Vec2) -> Option<(usize, f32)> {
        let inverse = step.recip();
        let enter = |aabb: Aabb, before: f32| {
            let (low, high) = ((aabb.mins - from) * inverse, (aabb.maxs - from) * inverse);
            let t = low.min(high).max_element().max(0.0);
            (t <= low.max(high).min_element().min(before)).then_some(t)
        };
        match &self.backend {
            Backend::Parry { bvh, .. } => {
                let node_cost = |node: &BvhNode, best| enter(node.aabb(), best).unwrap_or(f32::MAX);
                let leaf_cost = |item: u32, best| enter(self.fat[item as usize], best);
                bvh.find_best(1.0, node_cost, leaf_cost).map(|(item, t)| (item as usize, t))
            }
            Backend::Box2d(tree) => {
                let mut best = None;
                tree.cast_ray(from, step, |item| {
                    let t = enter(self.fat[item], best.map_or(1.0, |(_, t)| t))?;
                    best = Some((item, t));
                    Some(t)
                });
                best
            }
        }
    }
}

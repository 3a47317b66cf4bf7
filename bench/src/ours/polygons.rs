//! Probes against one polygon, and pushes between convex ones.

use graze2d::{Body, BulletHits, Bullets, Pose, Shape, World, contact, contains, overlap};
use scenes::polygons::{Convex, Probes};
use scenes::{Contender, Entry, Pair, Push, Vec2};

use super::pairs::Bodies;
use super::{GRAZE2D, Ours, circle, polygon, pose};

impl Ours for Probes {
    fn ours(&self) -> Vec<Entry<Self>> {
        let one_by_one = if self.radius == 0.0 { points(self) } else { circles(self) };
        let world = Bodies::new([Body::new(&polygon(&self.outline), ())].into_iter()).world;
        vec![
            one_by_one,
            Entry::new(GRAZE2D, "cast_bullets", InBulk { world, hits: BulletHits::new() }),
        ]
    }
}

pub fn points(scene: &Probes) -> Entry<Probes> {
    let shape = polygon(&scene.outline);
    Entry::collecting(GRAZE2D, "contains", move |probes: &Probes, hits| {
        let polygon = shape.at(Pose::IDENTITY).unwrap();
        probes.collect(hits, |at| contains(polygon, at).unwrap().is_some());
    })
}

fn circles(scene: &Probes) -> Entry<Probes> {
    let (shape, circle) = (polygon(&scene.outline), circle(scene.radius));
    Entry::collecting(GRAZE2D, "overlap", move |probes: &Probes, hits| {
        let polygon = shape.at(Pose::IDENTITY).unwrap();
        probes.collect(hits, |at| overlap(circle.at(at).unwrap(), polygon).is_some());
    })
}

struct InBulk {
    world: World,
    hits: BulletHits,
}

impl Contender<Probes> for InBulk {
    fn frame(&mut self, probes: &Probes) {
        let bullets = Bullets::still(&probes.movers.at, probes.radius);
        self.world.view().cast_bullets(bullets, &mut self.hits).unwrap();
    }

    fn hits(&mut self) -> Vec<Pair> {
        self.hits.hits().iter().map(|hit| Pair(hit.bullet as u32, 0)).collect()
    }
}

impl Ours for Convex {
    fn ours(&self) -> Vec<Entry<Self>> {
        let shapes: Vec<Shape> = self.outlines.iter().map(|outline| polygon(outline)).collect();
        let pushes = move |Convex { outline_of, movers, .. }: &Convex, hits: &mut Vec<Push>| {
            for pair in 0..movers.count() / 2 {
                let a = shapes[outline_of[2 * pair]].at(pose(movers, 2 * pair)).unwrap();
                let b = shapes[outline_of[2 * pair + 1]].at(pose(movers, 2 * pair + 1)).unwrap();
                if let Some(contact) = contact(a, b) {
                    let normal = Vec2::new(contact.normal.x, contact.normal.y);
                    hits.push(Push { pair: pair as u32, normal, depth: contact.depth });
                }
            }
        };
        vec![Entry::collecting(GRAZE2D, "contact", pushes)]
    }
}

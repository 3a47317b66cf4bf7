//! The script's terrain: edits of every kind, and a rollback across them.

use crate::scene::{Done, Scene};
use graze2d::*;

const SIDE: u32 = 192;

/// Hills with soft edges, over a hard-edged round cave.
fn picture(x: u32, y: u32) -> u8 {
    let depth = y as f32 - 70.0 - 20.0 * trig::sin_cos(x as f32 * 0.0654).0;
    let is_cave = x.abs_diff(90).pow(2) + y.abs_diff(130).pow(2) < 700;
    if is_cave { 0 } else { (128.0 + 200.0 * depth) as u8 }
}

impl Scene {
    /// Each round plays frames that are then taken back, and must end as a world that never saw them.
    pub fn terrain(&mut self, mut world: World<u32>) -> Done {
        let terrain = Terrain::from_alpha([SIDE; 2], 1.0, picture)?;
        let mut ids = vec![world.insert(Body::terrain(terrain, 0))?];
        for x in [30.0, 80.0, 130.0] {
            ids.push(world.insert(Body::new(&self.shapes[ids.len() - 1], 0).at([x, 45.0]))?);
        }
        for _ in 0..6 {
            let (mut straight, saved) = (world.clone(), world.clone());
            (0..2).try_for_each(|_| self.dig(&mut world, &ids))?;
            assert_ne!(world.state_hash(), saved.state_hash());
            world.clone_from(&saved);
            let dice = self.dice.0;
            for world in [&mut world, &mut straight] {
                self.dice.0 = dice;
                (0..3).try_for_each(|_| self.dig(world, &ids))?;
            }
            assert_eq!(world.state_hash(), straight.state_hash());
        }
        Ok(())
    }

    /// A frame, in which the first body is the terrain and the others walk on it.
    fn dig(&mut self, world: &mut World<u32>, ids: &[BodyId]) -> Done {
        let (side, mut islands, mut slid) = (SIDE as f32, Vec::new(), Slid::new());
        let (shape, crater) = (self.shape(), self.shapes[0].clone());
        let blast = crater.at(Pose::new(self.dice.point(0.0, side)).with_scale(3.3))?;
        let stroke = Brush::swept(shape.at(self.pose(0.0, side))?, self.motion(50.0));
        let patch =
            Brush::mask(self.dice.point(0.0, side), [9, 14], &|x, y| (x * y * 9).min(255) as u8);
        let edits = [
            world.carve(ids[0], blast)?,
            world.cut(ids[0], stroke, &mut islands)?,
            world.fill(ids[0], shape.at(self.pose(0.0, side))?)?,
            world.fill(ids[0], patch)?,
        ];
        self.record.note("edits", edits);
        self.record
            .note("islands", islands.iter().map(|it| (it.position, it.area, it.shape.bounds())));
        let mut alphas = [0; 40 * 40];
        world
            .terrain(ids[0])?
            .read_alpha(PixelRect { corner: [60; 2], size: [40; 2] }, &mut alphas)?;
        self.record.note("alphas", alphas);

        for &id in &ids[1..] {
            let slide = Slide::new(self.dice.point(-3.0, 9.0)).with_up([0.0, -1.0]).with_snap(2.0);
            world.view().slide(id, slide, &mut slid)?;
            world.apply_slide(id, &slid)?;
            self.record.note("terrain floor", slid.floor());
        }
        self.ask(world.view(), ids[1], 0.0, side)?;
        self.bulk(world, 150, 0.0, side)?;
        let mut events = Events::new();
        world.step(&mut events);
        self.record.note("terrain events", events.bodies());
        self.record.note("state", [world.state_hash()]);
        Ok(())
    }
}

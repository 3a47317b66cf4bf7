//! The script.

use crate::record::{Dice, Record};
use graze2d::*;

pub type Done<T = ()> = Result<T, Error>;

pub fn play() -> u64 {
    let mut scene = Scene { dice: Dice(1), record: Record::default(), shapes: shapes().unwrap() };
    (0..300).try_for_each(|_| scene.two_shapes()).unwrap();
    scene.game(World::new(), 60_000.0).unwrap();
    scene.game(World::wrapping(Some(320.0), Some(320.0)).unwrap(), 0.0).unwrap();
    scene.crowd().unwrap();
    scene.terrain(World::new()).unwrap();
    scene.terrain(World::wrapping(Some(192.0), None).unwrap()).unwrap();
    scene.record.finish()
}

fn shapes() -> Done<Vec<Shape>> {
    let star = (0..22u8).map(|corner| {
        let (sin, cos) = trig::sin_cos(f32::from(corner) * 0.2856);
        Vec2::new(cos, sin) * f32::from(12 - corner % 2 * 5)
    });
    let ship = Shape::new([
        Part::circle([0.0, 0.0], 5.0).named("hull"),
        Part::rect([-9.0, -2.0], [9.0, 1.0]).rounded(1.0).named("wings"),
        Part::circle([0.0, 6.0], 6.0).named("radar").sensor(true),
    ])?;
    let parts = [
        Part::circle([0.0, 0.0], 4.0),
        Part::rect([-5.0, -3.0], [5.0, 3.0]),
        Part::capsule([-6.0, 0.0], [6.0, 0.0], 2.0),
        Part::polygon([[-6.0, -4.0], [7.0, -2.0], [3.0, 6.0], [-4.0, 5.0]]),
        Part::polygon(star).with_hole([[-3.0, -3.0], [3.0, -3.0], [0.0, 3.0]]),
        Part::polyline([[-9.0, 4.0], [-2.0, -5.0], [9.0, 3.0]]),
    ];
    let others = [ship.stretched([1.3, -0.7], 0.1), Ok(ship)];
    parts.into_iter().map(|part| Shape::new([part])).chain(others).collect()
}

pub struct Scene {
    pub dice: Dice,
    pub record: Record,
    pub shapes: Vec<Shape>,
}

impl Scene {
    pub fn shape(&mut self) -> Shape {
        self.shapes[self.dice.below(self.shapes.len())].clone()
    }

    pub fn pose(&mut self, least: f32, most: f32) -> Pose {
        let pose = Pose::new(self.dice.point(least, most));
        match self.dice.below(3) {
            0 => pose,
            way => pose
                .with_angle(self.dice.number(-9.0, 9.0))
                .with_scale(self.dice.number(0.5, 1.5))
                .with_flip(way == 1),
        }
    }

    pub fn motion(&mut self, most: f32) -> Motion {
        let turn = if self.dice.below(4) == 0 { self.dice.number(-1.0, 1.0) } else { 0.0 };
        Motion::new(self.dice.point(-most, most)).turning(turn)
    }

    fn two_shapes(&mut self) -> Done {
        let shapes = [self.shape(), self.shape()];
        let (a, b) = (shapes[0].at(self.pose(0.0, 30.0))?, shapes[1].at(self.pose(0.0, 30.0))?);
        let [move_a, move_b] = [self.motion(30.0), self.motion(9.0)];
        let ring = [0; 5].map(|_| self.dice.point(0.0, 30.0));
        let (record, mut parts, mut lines) = (&mut self.record, Vec::new(), Vec::new());
        overlapping_parts(a, b, &mut parts);
        a.outline(1.0, |part, from, to| lines.push((part, from, to)));
        record.note("overlap", overlap(a, b));
        record.note("overlapping parts", parts);
        record.note("contains", contains(a, ring[0])?);
        record.note("distance", distance(a, b));
        record.note("contact", contact(a, b));
        record.note("ray", ray(a, ring[0], ring[1])?);
        record.note("sweep", sweep(a, move_a, b, move_b)?);
        let (by, wall) = (move_a.displacement(), b.one_way([0.0, 1.0])?);
        record.note("blocking sweep", blocking_sweep(a, by, b, move_b.displacement())?);
        record.note("one-way", blocking_sweep(a, by, wall, Vec2::ZERO)?);
        record.note("outline", lines);
        record.note("bounds", a.bounds());
        record.note("winding", [winding_number(&ring, [15.0, 15.0])?]);
        record.note("angle", [trig::atan2(by.y, by.x)]);
        Ok(())
    }

    /// Bodies that come, go, move and change over a tile map that starts at `near` on both axes.
    fn game(&mut self, mut world: World<u32>, near: f32) -> Done {
        let tiles = [
            Part::rect([0.0, 0.0], [16.0, 16.0]).conveyor([1.5, 0.0]),
            Part::polygon([[0.0, 0.0], [16.0, 0.0], [16.0, 16.0]]),
            Part::rect([0.0, 12.0], [16.0, 16.0]).one_way([0.0, 1.0]),
        ];
        let tiles = tiles.into_iter().map(|part| Shape::new([part])).collect::<Done<Vec<_>>>()?;
        let map =
            world.insert(Body::tiles(TileMap::new([20; 2], [16.0; 2], tiles)?, 0).at([near; 2]))?;
        let (far, mut ids, mut events, mut slid) =
            (near + 320.0, Vec::new(), Events::new(), Slid::new());
        world.set_part_events(true);
        for frame in 0..16 {
            for _ in 0..6 {
                let tile = Tile::new(self.dice.below(3)).flip_x(frame % 2 == 0);
                world.set_tile(map, [0; 2].map(|_| self.dice.below(20) as u32), Some(tile))?;
            }
            while ids.len() < 120 {
                let body = Body::new(&self.shape(), frame).at(self.pose(near, far));
                ids.push(world.insert(
                    body.with_layers(1 << self.dice.below(3)).sensor(ids.len() % 16 == 15),
                )?);
            }
            world.remove(ids.swap_remove(self.dice.below(120)))?;
            world.set_shape(ids[self.dice.below(119)], &self.shape())?;
            world.set_mask(ids[self.dice.below(119)], 3)?;
            world.preset_part_enabled(ids[self.dice.below(119)], "wings", false)?;
            for &id in &ids[12..60] {
                world.move_by(id, self.motion(6.0))?;
            }
            for (index, &id) in ids[..12].iter().enumerate() {
                let slide = Slide::new(self.dice.point(-20.0, 14.0));
                let character = slide.with_up([0.0, 1.0]).with_snap(3.0).with_step(3.0);
                let character = character.with_corner_correction(2.0);
                world.view().slide(
                    id,
                    [slide, slide.bouncing(0.9), character][index % 3],
                    &mut slid,
                )?;
                world.apply_slide(id, &slid)?;
                self.record.note("slide", [&slid]);
                self.record.note("floor", slid.floor());
                self.record.note("sensors", slid.sensors());
            }
            world.separate(Crowd::new(&ids[60..90]).with_weights(&[[1.0, 3.0]; 15].concat()))?;
            (0..4).try_for_each(|_| self.ask(world.view(), ids[frame as usize], near, far))?;
            self.bulk(&mut world, if frame % 4 == 0 { 600 } else { 40 }, near, far)?;
            world = world.clone();
            world.step(&mut events);
            self.record.note("events", events.bodies());
            self.record.note("part events", events.parts());
            self.record.note("state", [world.state_hash()]);
        }
        Ok(())
    }

    pub fn ask(&mut self, view: View<'_, u32>, id: BodyId, near: f32, far: f32) -> Done {
        let (shape, motion) = (self.shape(), self.motion(60.0));
        let (posed, filter) =
            (shape.at(self.pose(near, far))?, Filter::ALL.with_mask(1 + self.dice.below(7) as u32));
        let (at, by, record) = (posed.pose().position(), motion.displacement(), &mut self.record);
        let (mut touches, mut hits, mut nears, mut contacts) = (vec![], vec![], vec![], vec![]);
        view.at_point(at, filter, &mut touches)?;
        record.note("at point", &touches);
        view.in_rect(Rect::new(at, at + Vec2::new(30.0, 20.0)), filter, &mut touches)?;
        record.note("in rect", &touches);
        view.in_shape(posed, filter, &mut touches)?;
        record.note("overlapping", &touches);
        view.overlaps_of(id, &mut touches)?;
        record.note("overlaps of", &touches);
        view.k_nearest(at, 4, filter, &mut nears)?;
        record.note("k nearest", nears);
        view.contacts(posed, filter, &mut contacts)?;
        record.note("contacts", contacts);
        view.ray_all(at, at + by, filter, &mut hits)?;
        record.note("ray all", &hits);
        view.sweep_all(posed, motion, filter, &mut hits)?;
        record.note("sweep all", &hits);
        record.note("nearest", view.nearest(at, filter)?);
        record.note("nearest to", view.nearest_to(posed, filter)?);
        record.note("push out", view.push_out(posed, filter)?);
        record.note("world ray", view.ray(at, at + by, filter)?);
        record.note("world sweep", view.sweep(posed, motion, filter)?);
        record.note("world blocking sweep", view.blocking_sweep(posed, by, filter)?);
        let mut slid = Slid::new();
        view.slide_shape(posed, Slide::new(by).with_filter(filter), &mut slid)?;
        record.note("slide shape", slid.path());
        Ok(())
    }

    /// Pairs, and `count` bullets; a tenth of them also as rays and as a pool.
    pub fn bulk(&mut self, world: &mut World<u32>, count: usize, near: f32, far: f32) -> Done {
        let at: Vec<_> = (0..count).map(|_| self.dice.point(near, far)).collect();
        let by: Vec<_> = (0..count).map(|_| self.dice.point(-9.0, 9.0)).collect();
        let (mut pairs, mut hits, mut struck) = (Vec::new(), BulletHits::new(), Vec::new());
        world.pairs(&mut pairs);
        self.record.note(
            "pairs",
            pairs.iter().map(|pair| (pair.a, pair.b, [pair.part_a(), pair.part_b()], pair.cell())),
        );

        let view = world.view();
        view.cast_bullets(Bullets::new(&at, &by, 1.5), &mut hits)?;
        self.record.note("bullets", hits.hits());
        let some = at.iter().zip(&by).step_by(10);
        let rays: Vec<_> = some
            .clone()
            .map(|(&at, by)| [at, [at[0] + 4.0 * by[0], at[1] + 4.0 * by[1]]])
            .collect();
        view.rays(&rays, Filter::ALL, &mut struck)?;
        self.record.note("rays", struck.iter().flatten());
        let pool = some.map(|(&at, &by)| {
            (by[0] < 7.0).then(|| Bullet::new(at, by, by[1].abs()).piercing(by[0] < 0.0))
        });
        view.cast_pool(pool, &mut hits);
        self.record.note("pool", hits.hits());
        Ok(())
    }

    /// Enough bodies and bullets for the work to be split among strips and threads.
    fn crowd(&mut self) -> Done {
        let (mut world, mut events) = (World::new(), Events::new());
        for index in 0..13_000 {
            let shape = if index % 8 == 0 { self.shape() } else { self.shapes[index % 2].clone() };
            world.insert(Body::new(&shape, 0).at(self.pose(0.0, 6000.0)))?;
        }
        // All of them move, and then few, which the world indexes in another way.
        for stride in [1, 1, 50, 50] {
            for id in world.ids().step_by(stride).collect::<Vec<_>>() {
                world.move_by(id, self.dice.point(-5.0, 5.0))?;
            }
            self.bulk(&mut world, 100, 0.0, 6000.0)?;
            world.step(&mut events);
            self.record.note("events", events.bodies());
        }
        self.bulk(&mut world, 54_000, 0.0, 6000.0)
    }
}

//! Random changes, made to the world and to the model alike.

use super::art::{self, Art, CELL};
use super::dice::Dice;
use super::events::layer_pairs;
use super::{Collider, Model, Thing, key};
use graze2d::{Body, Error, Geometry, Motion, Part, Pose, Slid, Slide, Tile, TileMap, Vec2, World};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub struct Game {
    pub world: World<u32>,
    pub model: Model,
    pub dice: Dice,
}

impl Game {
    pub fn new(dice: Dice) -> Self {
        let (stage, tile_set) = (dice.stage, art::tile_set());
        let periods @ [width, height] = stage.periods();
        let (things, removed, ledger, muted_layers) = Default::default();
        let model = Model { periods, tile_set, things, removed, ledger, muted_layers };
        let mut game = Self { world: World::wrapping(width, height).unwrap(), model, dice };
        (0..stage.bodies).for_each(|_| game.insert());
        game
    }

    /// Over one chunk across where there is room, and a whole period in a small wrapped world.
    fn map_size(&self) -> [u32; 2] {
        [((self.dice.stage.side / CELL) as u32).min(40), 8]
    }

    fn tile_edit(&mut self) -> ([u32; 2], Option<Tile>) {
        let (size, dice) = (self.map_size(), &mut self.dice);
        let tile = Tile::new(dice.pick(&[0, 0, 0, 0, 1, 1, 2, 3, 4, 5]));
        let tile = tile.flip_x(dice.one_in(3)).flip_y(dice.one_in(3)).transposed(dice.one_in(3));
        (size.map(|cells| dice.rng.u32(..cells)), (!dice.one_in(4)).then_some(tile))
    }

    pub fn insert(&mut self) {
        let maps = self.model.things.iter().filter(|thing| thing.art().is_none()).count();
        let data = self.dice.rng.u32(..);
        let (body, collider, pose) = if self.dice.stage.tiles && maps < 2 {
            let shapes = self.model.tile_set.iter().map(|art| art.shape.clone());
            let mut map = TileMap::new(self.map_size(), [CELL; 2], shapes).unwrap();
            let mut tiles = BTreeMap::new();
            for _ in 0..self.dice.pick(&[0, 1, 3]) * self.map_size()[0] {
                let ([x, y], tile) = self.tile_edit();
                map.set([x, y], tile).unwrap();
                set_cell(&mut tiles, [x, y], tile);
            }
            let corner = self.dice.point() - Vec2::new(24.0, 24.0);
            (Body::tiles(map, data), Collider::Tiles(tiles), Pose::new(corner))
        } else {
            let art = self.dice.sprite();
            (Body::new(&art.shape, data), Collider::Shape(art), self.dice.pose())
        };
        let (layers, mask, sensor) = (self.dice.bits(), self.dice.bits(), self.dice.one_in(8));
        let body = body.at(pose).with_layers(layers).with_mask(mask).sensor(sensor);
        let (group, muted) = (self.dice.pick(&[0, 0, 0, 0, 1, 7]), self.dice.one_in(12));
        let id = self.world.insert(body.with_group(group).muted(muted)).unwrap();
        assert!(!self.model.removed.contains(&id));
        let (pose, off) = (pose.with_position(self.model.home(pose.position())), BTreeSet::new());
        let mut thing = Thing {
            id,
            data,
            collider,
            pose,
            journey: None,
            layers,
            mask,
            sensor,
            one_way: None,
            off,
            corners: Vec::new(),
            parts_before: BTreeSet::new(),
            conveyor: Vec2::ZERO,
            group,
            character: false,
            muted,
        };
        thing.parts_before = thing.parts_in_play(&self.model.tile_set);
        let at = self.model.things.partition_point(|thing| thing.id < id);
        self.model.things.insert(at, thing);
    }

    pub fn remove(&mut self, index: usize) {
        let thing = self.model.things.remove(index);
        assert_eq!(self.world.remove(thing.id), Ok(thing.data));
        self.model.removed.push(thing.id);
        self.model.ledger.departed.insert(thing.id, thing.data);
    }

    pub fn move_body(&mut self, index: usize) {
        let Thing { id, pose, journey, .. } = self.model.things[index];
        let mut motion = self.dice.motion();
        if self.model.things[index].art().is_none() {
            motion = motion.turning(0.0);
        }
        let to = pose.position() + motion.displacement();
        let (start, angle, so_far) =
            journey.unwrap_or((pose.position(), pose.angle(), Motion::NONE));
        if (so_far.displacement() + motion.displacement()).length() > 15.0 * self.dice.stage.side {
            return;
        }
        if motion.displacement().length() < 30.0 && self.dice.one_in(4) {
            self.world.move_to(id, self.model.home(to)).unwrap();
            self.world.move_by(id, Motion::NONE.turning(motion.turn())).unwrap();
            motion = Motion::new(to - pose.position()).turning(motion.turn());
        } else {
            self.world.move_by(id, motion).unwrap();
        }
        // A large angle is brought back by whole circles.
        let (sum, turned) = (pose.angle() + motion.turn(), self.world.pose(id).unwrap().angle());
        assert!(turned == sum || (sum.abs() > 25.0 && ((turned - sum) / 2.0).sin().abs() < 1e-5));
        let whole = Motion::new(so_far.displacement() + motion.displacement());
        let pose = pose.with_position(self.model.home(to)).with_angle(turned);
        let thing = &mut self.model.things[index];
        thing.pose = pose;
        thing.journey = Some((start, angle, whole.turning(so_far.turn() + motion.turn())));
        for (t, corner) in &mut thing.corners {
            let ([x, y], by) = (*corner, motion.displacement() * *t);
            let moved = |start: f32, so_far: f64, by: f32| {
                f64::from((f64::from(start) + so_far) as f32 + by) - f64::from(start)
            };
            *corner = [moved(start.x, x, by.x), moved(start.y, y, by.y)];
        }
    }

    /// Slides a body, and applies that. Only the stored form tells the times of its path.
    pub fn slide_body(&mut self, index: usize) {
        let (thing, mut slid) = (&mut self.model.things[index], Slid::new());
        let plain = Slide::new(self.dice.vector(20.0));
        let walk = plain.with_up([0.0, -1.0]).with_snap(2.0).with_step(3.0);
        let slide = self.dice.pick(&[plain, plain.bouncing(0.5), walk]);
        if thing.art().is_none() {
            return assert!(self.world.view().slide(thing.id, slide, &mut slid).is_err());
        }
        self.world.view().slide(thing.id, slide, &mut slid).unwrap();
        self.world.apply_slide(thing.id, &slid).unwrap();
        (thing.pose, thing.character) = (thing.pose.with_position(slid.position()), true);

        let stored = serde_json::to_value(&self.world).unwrap();
        let body = &stored["slots"][thing.id.slot()][1];
        thing.journey = serde_json::from_value(body["motion"].clone()).unwrap();
        let corners = body["collider"]["extended"]["extras"]["corners"].clone();
        let corners: Vec<(f32, Vec2)> = serde_json::from_value(corners).unwrap();
        let start = thing.journey.map_or(Vec2::ZERO, |journey| journey.0);
        let from_start =
            |at: Vec2| [f64::from(at.x) - f64::from(start.x), f64::from(at.y) - f64::from(start.y)];
        thing.corners = corners.into_iter().map(|(t, at)| (t, from_start(at))).collect();
    }

    /// A change to one body's rarer settings, or to the layers that are muted.
    pub fn edit_traits(&mut self, index: usize) {
        let Self { world, model, dice } = self;
        let thing = &mut model.things[index];
        match dice.rng.u32(..6) {
            0 => {
                thing.group = dice.pick(&[0, 1, 7]);
                world.set_group(thing.id, thing.group).unwrap();
            }
            1 => {
                thing.muted = dice.one_in(3);
                world.set_muted(thing.id, thing.muted).unwrap();
            }
            2 => {
                thing.character = dice.one_in(2);
                world.set_character(thing.id, thing.character).unwrap();
            }
            3 => {
                thing.conveyor = dice.vector(2.0);
                world.set_conveyor(thing.id, thing.conveyor).unwrap();
            }
            _ => {
                let muted = dice.one_in(2);
                let [a, b] = [(); 2].map(|()| if muted { dice.bits() & 7 } else { dice.bits() });
                let b = if dice.one_in(3) { u32::MAX } else { b };
                world.set_layers_muted(a, b, muted);
                for pair in layer_pairs(a, b).chain(layer_pairs(b, a)) {
                    let set = &mut model.muted_layers;
                    let _changed = if muted { set.insert(pair) } else { set.remove(&pair) };
                }
            }
        }
    }

    /// Any change to one body.
    pub fn edit(&mut self, index: usize) {
        let (cell, tile) = self.tile_edit();
        let Self { world, model, dice } = self;
        let pose = dice.pose();
        let home = model.home(pose.position());
        let thing = &mut model.things[index];
        let id = thing.id;
        match (dice.rng.u32(..14), &mut thing.collider) {
            (0, _) => {
                (thing.pose, thing.journey) = (thing.pose.with_position(home), None);
                world.place_at(id, pose.position())
            }
            (1, _) => {
                thing.layers = dice.bits();
                world.set_layers(id, thing.layers)
            }
            (2, _) => {
                thing.mask = dice.bits();
                world.set_mask(id, thing.mask)
            }
            (3, _) => {
                thing.sensor = dice.one_in(3);
                thing.data += 1;
                *world.data_mut(id).unwrap() += 1;
                world.set_sensor(id, thing.sensor)
            }
            (4, _) => {
                thing.one_way = dice.one_in(2).then(|| Vec2::new(0.0, -2.0));
                world.set_one_way(id, thing.one_way.map(Vec2::to_array))
            }
            (5, _) => {
                let (name, enabled) = (dice.pick(&["body", "aura", "kick"]), dice.one_in(2));
                let mut result = world.set_part_enabled(id, name, enabled);
                if !thing.knows(name, &model.tile_set) {
                    assert_eq!(result, Err(Error::NoSuchName(id)));
                    result = world.preset_part_enabled(id, name, enabled);
                }
                switch(&mut thing.off, name.into(), enabled);
                result
            }
            (_, Collider::Tiles(tiles)) => {
                set_cell(tiles, cell, tile);
                world.set_tile(id, cell, tile)
            }
            (6, _) => {
                (thing.pose, thing.journey) = (pose.with_position(home), None);
                world.place(id, pose)
            }
            (7, _) => {
                thing.pose = thing.pose.with_flip(!thing.pose.is_flipped());
                world.set_flip(id, thing.pose.is_flipped())
            }
            (8, _) => {
                thing.pose = thing.pose.with_scale(pose.scale());
                world.set_scale(id, pose.scale())
            }
            (9, Collider::Shape(art)) if !art.shape.parts().is_empty() => {
                let (part, enabled) = (dice.rng.usize(..art.shape.parts().len()), dice.one_in(2));
                switch(&mut thing.off, key(art.shape.parts()[part].name(), part), enabled);
                world.set_part_enabled(id, part, enabled)
            }
            (10 | 11, Collider::Shape(art)) if art.shape.parts().first().is_some_and(is_line) => {
                let points =
                    Vec::from_iter((0..dice.rng.u32(1..12)).map(|_| dice.vector(10.0).into()));
                let (radius, mut parts) =
                    (dice.pick(&[0.0, 0.25, 1.0]), art.shape.parts().to_vec());
                let line = match (parts[0].geometry(), &points[..]) {
                    (Geometry::Capsule { .. }, &[a, b]) => Part::capsule(a, b, radius),
                    _ => Part::polyline(points.clone()).rounded(radius),
                };
                parts[0] = art::dressed_as(line, &parts[0]);
                *art = Art::new(parts);
                world.reshape_line(id, 0, &points, radius)
            }
            (_, Collider::Shape(art)) => {
                *art = dice.sprite();
                world.set_shape(id, &art.shape)
            }
        }
        .unwrap();
    }

    /// Calls that must fail and change nothing.
    pub fn misuse(&mut self, index: usize) {
        let Self { world, model, dice } = self;
        let (before, id, shape) =
            (world.state_hash(), model.things[index].id, dice.sprite().shape.clone());
        let bad = dice.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 4e7, -1e38]);
        let point = dice.pick(&[[bad, 0.0], [0.0, bad]]);
        let mut results = vec![
            world.insert(Body::new(&shape, 0).at(point)).map(drop),
            world.insert(Body::new(&shape, 0).one_way([0.0, 0.0])).map(drop),
            world.place(id, Pose::new(point)),
            world.place(id, Pose::IDENTITY.with_angle(f32::NAN)),
            world.place_at(id, point),
            world.move_by(id, point),
            world.move_by(id, Motion::new([1.0, 1.0]).turning(bad)),
            world.move_to(id, point),
            world.move_by(id, Motion::NONE.turning(500.0)),
            world.turn_to(id, dice.pick(&[f32::NAN, f32::INFINITY])),
            world.set_scale(id, dice.pick(&[0.0, -1.0, f32::NAN, f32::INFINITY])),
            world.set_one_way(id, Some([f32::NAN, 1.0])),
            world.set_conveyor(id, point),
            world.reshape_line(id, 0, &[[0.0, 0.0], point], 1.0),
            world.reshape_line(id, 0, &[[0.0, 0.0]], -1.0),
            world.reshape_line(id, 0, &[], 1.0),
            world.reshape_line(id, 99, &[[0.0, 0.0]], 1.0),
            world.set_part_enabled(id, 99, false),
            world.set_part_enabled(id, "Body", false),
            world.set_tile(id, [0, 8], None),
            world.set_tile(id, [0, 0], Some(Tile::new(99))),
        ];
        if model.things[index].art().is_none() {
            results.push(world.set_flip(id, true));
            results.push(world.set_shape(id, &shape));
            results.push(world.move_by(id, Motion::new([1.0, 0.0]).turning(0.1)));
        }
        if !model.removed.is_empty() {
            let stale = dice.pick(&model.removed);
            results.extend([
                world.remove(stale).map(drop),
                world.data(stale).map(drop),
                world.place_at(stale, [0.0, 0.0]),
                world.move_by(stale, [1.0, 0.0]),
                world.set_shape(stale, &shape),
                world.set_layers(stale, 1),
                world.set_one_way(stale, None),
                world.set_group(stale, 1),
                world.set_muted(stale, true),
                world.is_character(stale).map(drop),
                world.view().part_pairs_of(stale, &mut Vec::new()),
                world.set_part_enabled(stale, "body", false),
                world.set_tile(stale, [0, 0], None),
                world.view().overlaps_of(stale, &mut Vec::new()),
            ]);
        }
        assert!(results.iter().all(Result::is_err), "{results:?}");
        assert_eq!(world.state_hash(), before);
    }

    /// Holds all that the world says of its bodies to the model.
    pub fn check_bodies(&self) {
        let Self { world, model, .. } = self;
        assert!(world.ids().eq(model.things.iter().map(|thing| thing.id)));
        assert_eq!(world.len(), model.things.len());
        for thing @ &Thing { id, .. } in &model.things {
            assert_eq!((world.pose(id), world.motion(id)), (Ok(thing.pose), Ok(thing.motion())));
            assert_eq!((world.layers(id), world.mask(id)), (Ok(thing.layers), Ok(thing.mask)));
            assert_eq!((world.data(id), world.is_sensor(id)), (Ok(&thing.data), Ok(thing.sensor)));
            assert_eq!((world.group(id), world.is_muted(id)), (Ok(thing.group), Ok(thing.muted)));
            assert_eq!(world.conveyor(id), Ok(thing.conveyor));
            assert_eq!(world.is_character(id), Ok(thing.character));
            let is_on = thing.knows("body", &model.tile_set).then(|| !thing.off.contains("body"));
            assert_eq!(world.is_part_enabled(id, "body").ok(), is_on);
            assert_eq!(world.shape(id).ok(), thing.art().map(|art| &art.shape));
            if let Some(art) = thing.art() {
                assert_eq!(world.bounds(id), Ok(art.shape.at(thing.pose).unwrap().bounds()));
            }
        }
    }
}

impl Thing {
    /// Whether it has a part of this name, or has switched one off.
    fn knows(&self, name: &str, tile_set: &[Rc<Art>]) -> bool {
        let has = |art: &Art| art.shape.part_index(name).is_some();
        self.off.contains(name) || self.art().map_or(tile_set.iter().any(|art| has(art)), has)
    }
}

fn is_line(part: &Part) -> bool {
    matches!(part.geometry(), Geometry::Capsule { .. } | Geometry::Polyline { .. })
}

fn switch(off: &mut BTreeSet<String>, key: String, enabled: bool) {
    let _changed = if enabled { off.remove(&key) } else { off.insert(key) };
}

fn set_cell(tiles: &mut BTreeMap<[u32; 2], Tile>, [x, y]: [u32; 2], tile: Option<Tile>) {
    tiles.remove(&[y, x]);
    tiles.extend(tile.map(|tile| ([y, x], tile)));
}

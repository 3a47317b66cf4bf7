//! Plays the game of `tests/same-bits.test.js` on this machine, with the library itself and no
//! binding. It prints a line for each frame, the saved world in hexadecimal, and the hash of some fits.

use std::fmt::Write;

use graze2d::*;
use graze2d_fit::{Mask, Mode, Settings};

const FRAMES: u32 = 90;

fn main() -> anyhow::Result<()> {
    let mut world = World::<u64>::wrapping(Some(512.0), None)?;
    world.set_part_events(true);
    world.set_layers_muted(4, 4, true);

    let block = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0]).conveyor([0.25, 0.0])])?;
    let ramp = Shape::new([Part::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]]).named("ramp")])?;
    let mut map = TileMap::new([32, 2], [16.0, 16.0], [block, ramp])?;
    (0..32).try_for_each(|x| map.set([x, 1], Some(Tile::new(0))))?;
    map.set([6, 0], Some(Tile::new(1)))?;
    let tiles = world.insert(Body::tiles(map, 100).at([0.0, 200.0]).with_layers(1))?;
    let hill = Shape::new([Part::circle([64.0, 64.0], 50.0)])?;
    let hill = Terrain::from_shape([128, 64], 1.0, &hill)?;
    let hill = world.insert(Body::terrain(hill, u64::MAX).at([300.0, 120.0]).with_layers(1))?;

    let hull = Part::polygon([[-10.0, -8.0], [14.0, 0.0], [-10.0, 8.0]]).named("hull");
    let hull = hull.with_hole([[-6.0, -2.0], [0.0, 0.0], [-6.0, 2.0]]);
    let mast = Part::polyline([[-10.0, 0.0], [-18.0, 3.0]]).rounded(0.5).named("mast");
    let ship = Shape::new([hull, mast, Part::circle([0.0, 0.0], 15.0).sensor(true).with_mask(1)])?;
    let mut ships = Vec::new();
    for index in 0..12 {
        let pose = Pose::new([40.0 * index as f32, 60.0 + 5.0 * index as f32]);
        let pose = pose.with_angle(index as f32).with_flip(index % 2 == 1).with_scale(1.25);
        ships.push(world.insert(Body::new(&ship, index).at(pose).with_layers(2))?);
    }
    let pill = Shape::new([Part::capsule([0.0, -4.0], [0.0, 4.0], 4.0)])?;
    let hero = world.insert(Body::new(&pill, 200).at([20.0, 190.0]).with_group(7))?;
    let ball = Shape::new([Part::circle([0.0, 0.0], 5.0)])?;
    let mut horde = Vec::new();
    for index in 0..8 {
        let at = [200.0 + 3.0 * index as f32, 205.0];
        horde.push(world.insert(Body::new(&ball, 300 + index).at(at).with_layers(4))?);
    }

    let (mut slid, mut hits, mut events) = (Slid::new(), BulletHits::new(), Events::new());
    let mut fall = 0.0;
    for frame in 0..FRAMES {
        let time = frame as f32;
        for (&ship, index) in ships.iter().zip(0u8..) {
            world.move_by(ship, Motion::new([f32::from(index) - 5.5, 0.5]).turning(0.125))?;
        }
        match frame {
            10 => world.set_part_enabled(ships[0], "mast", false)?,
            20 => world.set_tile(tiles, [7, 0], Some(Tile::new(1).flip_x(true)))?,
            30 => world.reshape_line(ships[1], "mast", &[[0.0, 0.0], [-30.0, 9.0]], 1.0)?,
            40 => world.move_many(&ships[..2], &[[500.0, 50.0], [8.0, 52.0]], Some(&[1.0, 2.0]))?,
            50 => _ = world.remove(ships.remove(3))?,
            60 => world.set_one_way(ships[2], Some([0.0, -1.0]))?,
            _ => _ = world.carve(hill, ball.at([310.0 + time, 150.0])?)?,
        }
        let slide =
            Slide::new([2.0, fall + 0.5]).with_up([0.0, -1.0]).with_snap(4.0).with_step(3.0);
        world.view().slide(hero, slide, &mut slid)?;
        world.apply_slide(hero, &slid)?;
        fall = slid.next_move().y;
        world.separate(Crowd::new(&horde).moving(&[[-1.0, 0.5]; 8]).with_share(0.75))?;

        let positions = Vec::from_iter((0..50u8).map(|index| [10.0 * f32::from(index), time]));
        let bullets = Bullets::new(&positions, &[[30.0, 150.0]; 50], 1.0);
        world.view().cast_bullets(bullets, &mut hits)?;
        let mut line = String::new();
        for BulletHit { bullet, hit, .. } in hits.hits() {
            let [t, x, y] = [hit.t, hit.point.x, hit.point.y].map(f32::to_bits);
            write!(line, "{bullet}:{}:{}:{t}:{x}:{y} ", world.data(hit.body)?, hit.part)?;
        }
        world.step(&mut events);
        for event in events.bodies() {
            write!(line, "{:?}:{}:{} ", event.phase, event.data_a, event.data_b)?;
        }
        println!("{line}{} {}", events.parts().len(), world.state_hash());
    }
    let saved = postcard::to_allocvec(&world).map_err(anyhow::Error::msg)?;
    println!("{}", String::from_iter(saved.iter().map(|byte| format!("{byte:02x}"))));
    println!("{}", fits()?.state_hash());
    Ok(())
}

/// A world of the shapes that are fitted to one picture.
fn fits() -> anyhow::Result<World<u64>> {
    let mask = Mask::from_fn(40, 30, |x, y| {
        (60..500).contains(&(x * x + 2 * y * y + x * y).wrapping_sub(20 * x))
    })?;
    let mut world = World::new();
    for mode in [Mode::default(), Mode::Circles(3), Mode::Capsules(2)] {
        world.insert(Body::new(graze2d_fit::fit(&mask, &Settings::new(mode))?.shape(), 0))?;
    }
    Ok(world)
}

//! Seen from above, a hero dashes along a wall through a row of coins, and a gate shoves it back.

use graze2d::{Body, Error, Events, Part, Phase, Shape, Slid, Slide, Tile, TileMap, World};

const LEVEL: [&str; 5] = [
    "############", //
    "#          #",
    "#          #",
    "#          #",
    "############",
];

fn level() -> Result<TileMap, Error> {
    let block = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0])])?;
    let mut map = TileMap::new([12, 5], [16.0, 16.0], [block])?;
    for (y, row) in (0..).zip(LEVEL) {
        for (x, mark) in (0..).zip(row.chars()) {
            map.set([x, y], (mark == '#').then(|| Tile::new(0)))?;
        }
    }
    Ok(map)
}

fn main() -> Result<(), Error> {
    let ball = Shape::new([Part::circle([0.0, 0.0], 6.0)])?;
    let coin = Shape::new([Part::circle([0.0, 0.0], 2.0)])?;
    let gate = Shape::new([Part::rect([0.0, 0.0], [2.0, 48.0])])?;

    let mut world = World::new();
    world.insert(Body::tiles(level()?, "wall"))?;
    let gate = world.insert(Body::new(&gate, "gate").at([170.0, 16.0]))?;
    let hero = world.insert(Body::new(&ball, "hero").at([24.0, 40.0]))?;
    for x in [50.0, 70.0, 90.0, 110.0, 130.0] {
        world.insert(Body::new(&coin, "coin").at([x, 18.0]).sensor(true))?;
    }

    let (mut slid, mut events, mut coins) = (Slid::new(), Events::new(), 0);
    for frame in 0..6 {
        // Walls move first, so that they can push the hero, who slides even when standing still.
        let is_dashing = frame < 2;
        if !is_dashing {
            world.move_by(gate, [-20.0, 0.0])?;
        }
        let dash = if is_dashing { [60.0, -60.0] } else { [0.0, 0.0] };
        world.view().slide(hero, Slide::new(dash), &mut slid)?;
        world.apply_slide(hero, &slid)?;
        assert!(!slid.is_crushed());

        // Events cover the whole path, around its corners, so no dash is too fast for a coin.
        world.step(&mut events);
        for event in events.bodies().iter().filter(|event| event.phase == Phase::Begin) {
            let coin = match (event.data_a, event.data_b) {
                ("hero", "coin") => event.b,
                ("coin", "hero") => event.a,
                _ => continue,
            };
            world.remove(coin)?;
            coins += 1;
        }
        println!("frame {frame}: at x = {:.0} with {coins} coins", slid.position().x);
    }

    assert_eq!(coins, 5);
    let (at, gate) = (slid.position(), world.pose(gate)?.position());
    assert!((at.y - 22.0).abs() < 0.1, "it has slid along the wall");
    assert!((gate.x - at.x - 6.0).abs() < 0.1, "the gate has pushed it ahead");
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

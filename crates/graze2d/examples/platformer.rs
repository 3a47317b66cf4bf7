//! A character runs over a hill, takes a coin, jumps a wall, crosses a conveyor and rides a lift.
//! Here y points down.

use graze2d::{Body, Error, Part, Shape, Slid, Slide, Tile, TileMap, Vec2, World};

const LEVEL: [&str; 5] = [
    r"                #",
    r"                #",
    r"                #",
    r"   /#\   #      #",
    r"###########>>####",
];

fn level() -> Result<TileMap, Error> {
    let block = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0])])?;
    let slope = Shape::new([Part::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]])])?;
    let belt = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0]).conveyor([1.0, 0.0])])?;
    let mut map = TileMap::new([17, 5], [16.0, 16.0], [block, slope, belt])?;
    for (y, row) in (0..).zip(LEVEL) {
        for (x, mark) in (0..).zip(row.chars()) {
            let tile = match mark {
                '#' => Tile::new(0),
                '/' => Tile::new(1),
                '\\' => Tile::new(1).flip_x(true),
                '>' => Tile::new(2),
                _ => continue,
            };
            map.set([x, y], Some(tile))?;
        }
    }
    Ok(map)
}

fn main() -> Result<(), Error> {
    let capsule = Shape::new([Part::capsule([0.0, -10.0], [0.0, -4.0], 4.0)])?;
    let coin = Shape::new([Part::circle([0.0, 0.0], 3.0)])?;
    let plank = Shape::new([Part::rect([-16.0, 0.0], [16.0, 4.0])])?;

    let mut world = World::new();
    world.insert(Body::tiles(level()?, "ground"))?;
    let coin = world.insert(Body::new(&coin, "coin").at([72.0, 40.0]).sensor(true))?;
    let lift = world.insert(Body::new(&plank, "lift").at([240.0, 61.0]))?;
    let hero = world.insert(Body::new(&capsule, "hero").at([8.0, 40.0]))?;

    let (mut velocity, mut slid, mut standing_on) = (Vec2::ZERO, Slid::new(), None);
    let mut fastest_floor = 0f32;
    for frame in 0..160 {
        // Platforms move first, so that they can carry the hero.
        if standing_on == Some("lift") {
            world.move_by(lift, [0.0, -1.0])?;
        }

        velocity = Vec2::new(2.0, velocity.y + 0.4);
        if standing_on == Some("ground") && slid.wall().is_some() {
            println!("frame {frame:3}: jumps at a wall");
            velocity.y = -4.5;
        }
        let slide = Slide::new(velocity).with_up([0.0, -1.0]).with_snap(4.0).with_step(4.0);
        // In a jump, a corner that the head only clips does not stop it.
        let slide = slide.with_corner_correction(if velocity.y < 0.0 { 2.0 } else { 0.0 });
        world.view().slide(hero, slide, &mut slid)?;
        world.apply_slide(hero, &slid)?;
        velocity = slid.next_move();
        fastest_floor = fastest_floor.max(slid.floor_velocity().x);
        assert!(!slid.is_crushed());

        for sensor in slid.sensors() {
            // A body of several parts may be named again, once it is gone.
            if let Ok(name) = world.remove(sensor.body) {
                println!("frame {frame:3}: takes the {name}");
            }
        }
        let floor = slid.floor().map(|floor| world.data(floor.body).copied()).transpose()?;
        if let Some(name) = floor.filter(|_| floor != standing_on) {
            println!("frame {frame:3}: is on the {name} at x = {:.0}", slid.position().x);
        }
        standing_on = floor;
        world.clear_motions();
    }

    let Vec2 { x, y } = slid.position();
    println!("ends at ({x:.0}, {y:.0})");
    assert!(!world.contains(coin) && standing_on == Some("lift") && y < 40.0);
    assert_eq!(fastest_floor, 1.0, "the conveyor has carried it");
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

//! A horde and its heavy boss chase a point through a door, and jostle without piling up.

use graze2d::{Body, Crowd, Error, Part, Shape, Tile, TileMap, Vec2, World};

const LEVEL: [&str; 9] = [
    "##################",
    "#        #       #",
    "#        #       #",
    "#                #",
    "#                #",
    "#                #",
    "#        #       #",
    "#        #       #",
    "##################",
];

fn level() -> Result<TileMap, Error> {
    let block = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0])])?;
    let mut map = TileMap::new([18, 9], [16.0, 16.0], [block])?;
    for (y, row) in (0..).zip(LEVEL) {
        for (x, mark) in (0..).zip(row.chars()) {
            map.set([x, y], (mark == '#').then(|| Tile::new(0)))?;
        }
    }
    Ok(map)
}

fn main() -> Result<(), Error> {
    let ball = Shape::new([Part::circle([0.0, 0.0], 5.0)])?;
    let mut world = World::new();
    world.insert(Body::tiles(level()?, "wall"))?;

    // They all appear in one place. The first is the boss.
    let spawn = |_| world.insert(Body::new(&ball, "foe").at([40.0, 40.0]));
    let foes = (0..60).map(spawn).collect::<Result<Vec<_>, _>>()?;
    let mut weights = vec![1.0; foes.len()];
    weights[0] = 20.0;

    let (prey, mut moves) = (Vec2::new(230.0, 72.0), Vec::new());
    for _ in 0..400 {
        moves.clear();
        for &foe in &foes {
            let ahead = prey - world.pose(foe)?.position();
            moves.push((ahead * (1.0 / ahead.length().max(1.0))).into());
        }
        // Walls stop each foe's move. Other foes only push back, softly.
        world.separate(Crowd::new(&foes).moving(&moves).with_weights(&weights))?;
        world.clear_motions();
    }

    let place = |&foe| Ok(world.pose(foe)?.position());
    let places = foes.iter().map(place).collect::<Result<Vec<_>, Error>>()?;
    println!("the boss ends {:.1} from the prey", (places[0] - prey).length());
    assert!((places[0] - prey).length() < 5.0, "the boss has shoved its way to the front");
    for (index, &at) in places.iter().enumerate() {
        assert!(at.x > 160.0 && (at - prey).length() < 60.0, "all are through the door");
        assert!(places[..index].iter().all(|&other| (other - at).length() > 7.0), "and spread out");
    }
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

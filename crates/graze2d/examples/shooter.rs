//! Fast bullets against a turning ship: which part each one strikes, and when.

use graze2d::{Body, BulletHits, Bullets, Error, Filter, Motion, Part, Shape, World};

const PLAYERS: u32 = 1;
const ENEMIES: u32 = 2;

fn main() -> Result<(), Error> {
    let ship = Shape::new([
        Part::circle([0.0, 0.0], 8.0).named("hull"),
        Part::capsule([-18.0, 2.0], [-9.0, 0.0], 3.0).named("left wing"),
        Part::capsule([18.0, 2.0], [9.0, 0.0], 3.0).named("right wing"),
    ])?;
    let mut world = World::new();
    world.insert(Body::new(&ship, "player").at([160.0, 220.0]).with_layers(PLAYERS))?;
    let enemy = world.insert(Body::new(&ship, "enemy").at([156.0, 40.0]).with_layers(ENEMIES))?;

    // Bullets are not bodies: they stay in the game's own arrays.
    let (mut positions, mut moves) = (Vec::new(), Vec::new());
    let (mut hits, mut struck) = (BulletHits::new(), Vec::new());

    for frame in 0..8 {
        positions.push([160.0, 220.0]);
        moves.push([(frame % 3 - 1) as f32 * 6.0, -70.0]);
        world.move_by(enemy, Motion::new([1.0, 0.0]).turning(0.03))?;

        let bullets =
            Bullets::new(&positions, &moves, 1.0).with_filter(Filter::ALL.with_mask(ENEMIES));
        world.view().cast_bullets(bullets, &mut hits)?;

        // Backwards, so that removing a bullet does not renumber those still to come.
        for shot in hits.hits().iter().rev() {
            let hit = shot.hit;
            let part = world.part(hit)?.name().unwrap_or("?").to_owned();
            println!(
                "frame {:.2}: a bullet strikes the {}'s {part}",
                frame as f32 + hit.t,
                world.data(hit.body)?
            );
            if part != "hull" {
                println!("            which breaks off");
                world.set_part_enabled(hit.body, hit.part, false)?;
            }
            positions.swap_remove(shot.bullet);
            moves.swap_remove(shot.bullet);
            struck.push(part);
        }
        for (position, by) in positions.iter_mut().zip(&moves) {
            *position = [position[0] + by[0], position[1] + by[1]];
        }
        // This game wants no events, so this ends the frame in place of `step`.
        world.clear_motions();
    }
    assert_eq!(struck, ["left wing", "hull", "right wing", "hull"]);
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

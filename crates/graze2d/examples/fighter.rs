//! Hitboxes and hurtboxes: a jab, a kick that follows it, and a trade.

use graze2d::{Body, Error, Events, Part, Phase, Pose, Shape, World};

const HIT: u32 = 1;
const HURT: u32 = 2;

/// One frame of a fighter who faces right. Hitboxes meet only hurtboxes.
fn stance(attack: Option<Part>) -> Result<Shape, Error> {
    let hurtboxes = [
        Part::circle([0.0, 52.0], 7.0).named("head"),
        Part::rect([-8.0, 0.0], [8.0, 44.0]).named("body"),
    ];
    let hurtboxes = hurtboxes.map(|part| part.with_layers(HURT).with_mask(HIT));
    let hitbox = attack.map(|part| part.with_layers(HIT).with_mask(HURT));
    Shape::new(hurtboxes.into_iter().chain(hitbox))
}

fn main() -> Result<(), Error> {
    let idle = stance(None)?;
    let jab = stance(Some(Part::capsule([10.0, 50.0], [26.0, 52.0], 3.0).named("fist")))?;
    let kick = stance(Some(Part::capsule([10.0, 20.0], [30.0, 26.0], 4.0).named("foot")))?;

    let mut world = World::new();
    world.set_part_events(true);
    let red = world.insert(Body::new(&idle, "Red"))?;
    let blue = world.insert(Body::new(&idle, "Blue").at(Pose::new([34.0, 0.0]).with_flip(true)))?;

    let script = [
        [&idle, &idle],
        [&jab, &idle],
        [&jab, &idle],
        [&kick, &idle],
        [&idle, &idle],
        [&jab, &kick],
    ];
    let (mut events, mut blows) = (Events::new(), Vec::new());
    for (frame, [red_stance, blue_stance]) in script.into_iter().enumerate() {
        world.set_shape(red, red_stance)?;
        world.set_shape(blue, blue_stance)?;
        world.step(&mut events);

        // A blow begins once, however many frames it lasts.
        for event in events.parts().iter().filter(|event| event.phase == Phase::Begin) {
            let mut sides = [(event.data_a, &event.part_a), (event.data_b, &event.part_b)];
            if world.shape(event.a)?.parts()[event.part_a.index()].layers() == HURT {
                sides.reverse();
            }
            let [attack, target] =
                sides.map(|(who, part)| format!("{who}'s {}", part.name().unwrap_or("?")));
            println!("frame {frame}: {attack} meets {target} at height {:.0}", event.point.y);
            blows.push(frame);
        }
    }
    assert_eq!(blows, [1, 3, 5, 5]);
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

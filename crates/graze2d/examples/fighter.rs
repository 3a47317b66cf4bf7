//! Hitboxes, hurtboxes and pushboxes: a jab, a kick, a trade, a jab in retreat, and a shove.
//!
//! Each frame of the animation is a shape, whose parts have names, and layers for their roles. Part
//! events then report each blow once, with the role of both parts.

use graze2d::{Body, Crowd, Error, Events, Part, PartEvent, Phase, Pose, Shape, World};

const HIT: u32 = 1;
const HURT: u32 = 2;
const PUSH: u32 = 4;

/// One frame of a fighter who faces right. Hitboxes meet only hurtboxes, and only the pushbox is solid.
fn stance(attack: Option<Part>) -> Result<Shape, Error> {
    let hurtboxes = [
        Part::circle([0.0, 52.0], 7.0).named("head"),
        Part::rect([-8.0, 0.0], [8.0, 44.0]).named("body"),
    ];
    let hurtboxes = hurtboxes.map(|part| part.with_layers(HURT).with_mask(HIT));
    let hitbox = attack.map(|part| part.with_layers(HIT).with_mask(HURT));
    let sensors = hurtboxes.into_iter().chain(hitbox).map(|part| part.sensor(true));
    Shape::new(
        sensors.chain([Part::rect([-6.0, 0.0], [6.0, 44.0]).with_layers(PUSH).with_mask(PUSH)]),
    )
}

/// Who struck whom. Either body of an event may be the attacker, and the parts' layers say which.
fn describe(event: &PartEvent<&str>) -> String {
    let mut sides = [(event.data_a, &event.part_a), (event.data_b, &event.part_b)];
    if event.layers_b == HIT {
        sides.reverse();
    }
    let [attack, target] =
        sides.map(|(who, part)| format!("{who}'s {}", part.name().unwrap_or("?")));
    format!("{attack} meets {target}")
}

fn main() -> Result<(), Error> {
    let idle = stance(None)?;
    let jab = stance(Some(Part::capsule([10.0, 50.0], [26.0, 52.0], 3.0).named("fist")))?;
    let kick = stance(Some(Part::capsule([10.0, 20.0], [30.0, 26.0], 4.0).named("foot")))?;

    let mut world = World::new();
    world.set_part_events(true);
    let red = world.insert(Body::new(&idle, "Red"))?;
    let blue = world.insert(Body::new(&idle, "Blue").at(Pose::new([34.0, 0.0]).with_flip(true)))?;

    // The fighters move, and then their pushboxes push them apart, along the ground only.
    let fighters = [red, blue];
    let walk = |world: &mut World<&str>, moves: [f32; 2]| {
        let moves = moves.map(|by| [by, 0.0]);
        world.separate(Crowd::new(&fighters).moving(&moves).along([1.0, 0.0]).with_share(1.0))
    };

    // Each fighter's stance, and its move along x.
    let script = [
        [(&idle, 0.0), (&idle, 0.0)],
        [(&jab, 0.0), (&idle, 0.0)],
        [(&jab, 0.0), (&idle, 0.0)],
        [(&kick, 0.0), (&idle, 0.0)],
        [(&idle, 0.0), (&idle, 0.0)],
        [(&jab, 0.0), (&kick, 0.0)],
        [(&idle, 0.0), (&idle, 0.0)],
        // A hitbox that appears is met only where it ends, so this jab misses.
        [(&jab, -20.0), (&idle, 0.0)],
        // One that is already out is swept along the move.
        [(&jab, 20.0), (&idle, 0.0)],
    ];
    let (mut events, mut blows) = (Events::new(), Vec::new());
    for (frame, inputs) in script.into_iter().enumerate() {
        for (fighter, (stance, _)) in fighters.into_iter().zip(inputs) {
            world.set_shape(fighter, stance)?;
        }
        walk(&mut world, inputs.map(|(_, by)| by))?;
        world.step(&mut events);

        // A blow begins once, however many frames it lasts. The earliest of a frame comes first.
        for event in events
            .parts()
            .iter()
            .filter(|event| event.phase == Phase::Begin && event.layers_a != PUSH)
        {
            println!("frame {frame}: {} at height {:.0}", describe(event), event.point.y);
            blows.push(format!("{frame}: {}", describe(event)));
        }
    }
    blows.sort();
    assert_eq!(
        blows,
        [
            "1: Red's fist meets Blue's head",
            "3: Red's foot meets Blue's body",
            "5: Blue's foot meets Red's body",
            "5: Red's fist meets Blue's head",
            "8: Red's fist meets Blue's head",
        ]
    );

    // A move that hits again and again asks what overlaps now.
    let mut touching = Vec::new();
    world.view().part_pairs_of(red, &mut touching)?;
    assert!(touching.iter().map(|pair| pair.part_a.name()).eq([Some("fist")]));

    // Blue walks 8 units into Red's pushbox, and each gives way by half.
    walk(&mut world, [0.0, -30.0])?;
    let [red, blue] = [world.pose(red)?, world.pose(blue)?].map(|pose| pose.position().x);
    assert!((red + 4.0).abs() < 0.01 && (blue - 8.0).abs() < 0.01, "{red} and {blue}");
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

//! Rollback: guess the other player's input, learn that the guess was wrong, and play it again.

use graze2d::{Body, BodyId, Error, Events, Part, Shape, Slid, Slide, Vec2, World, trig};

/// One frame, in which the player runs along `heading`.
fn play(world: &mut World<&str>, player: BodyId, heading: f32) -> Result<(), Error> {
    // `f32::sin_cos` differs between machines; this does not.
    let (sin, cos) = trig::sin_cos(heading);
    let mut slid = Slid::new();
    world.view().slide(player, Slide::new(Vec2::new(cos, sin) * 5.0), &mut slid)?;
    world.apply_slide(player, &slid)?;
    world.step(&mut Events::new());
    Ok(())
}

fn main() -> Result<(), Error> {
    let ball = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
    let rock = Shape::new([Part::polygon([[20.0, -30.0], [60.0, 0.0], [30.0, 30.0]])])?;
    let mut ours = World::new();
    ours.insert(Body::new(&rock, "rock"))?;
    let player = ours.insert(Body::new(&ball, "player"))?;

    let inputs = [0.0, 0.0, 0.0, 0.4, 0.4, 0.9, 0.9, 0.9];
    let mut theirs = ours.clone();
    for heading in inputs {
        play(&mut theirs, player, heading)?;
    }
    println!("their world    {:016x}", theirs.state_hash());

    // Only the first inputs have arrived. Save the world there, and guess that nothing changes.
    let (known, late) = inputs.split_at(3);
    for &heading in known {
        play(&mut ours, player, heading)?;
    }
    let saved = ours.clone();
    for _ in late {
        play(&mut ours, player, 0.0)?;
    }
    println!("our guess      {:016x}", ours.state_hash());
    assert_ne!(ours.state_hash(), theirs.state_hash());

    // The rest arrive. Going back allocates nothing, and the handles stay valid.
    ours.clone_from(&saved);
    for &heading in late {
        play(&mut ours, player, heading)?;
    }
    println!("after rollback {:016x}", ours.state_hash());
    assert_eq!(ours.state_hash(), theirs.state_hash());
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}

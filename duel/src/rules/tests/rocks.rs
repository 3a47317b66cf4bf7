use super::*;

/// A game with one large rock at rest in the middle, its bay opening upwards.
fn lone_rock() -> Game {
    let mut game = game(Mode::Rocks, 1);
    for rock in game.rocks.all.split_off(1) {
        game.arena.world.remove(rock.body).unwrap();
    }
    settle(&mut game, 0, [320.0, 200.0], [0.0, 0.0]);
    game
}

fn settle(game: &mut Game, rock: usize, at: [f32; 2], velocity: [f32; 2]) {
    let body = game.rocks.all[rock].body;
    game.arena.world.place(body, Pose::new(at)).unwrap();
    let data = game.arena.world.data_mut(body).unwrap();
    (data.velocity, data.spin) = (velocity.into(), 0.0);
}

#[test]
fn a_ship_flies_into_a_bay_untouched_and_takes_the_crystal() {
    let mut game = lone_rock();
    put(&mut game, 0, [320.0, 110.0], DOWN);
    play(&mut game, 10, THRUST);
    let events = play(&mut game, 115, IDLE);
    assert!(matches!(events[..], [Event::Crystal { .. }, Event::Scored { .. }]));
    assert_eq!(game.ships[0].score, 500);
    assert!(
        (position(&game, 0) - Vec2::new(320.0, 200.0)).length() < 20.0,
        "the rock's radius is 60"
    );
}

#[test]
fn a_slow_ship_bumps_and_a_fast_one_crashes() {
    for (burn, lives) in [(12, 3), (40, 2)] {
        let mut game = lone_rock();
        put(&mut game, 0, [320.0, 340.0], UP);
        play(&mut game, burn, THRUST);
        let events = play(&mut game, 150, IDLE);
        assert!(events.iter().any(|event| matches!(event, Event::Bounce { .. })));
        assert_eq!(game.ships[0].lives, lives);
    }
}

#[test]
fn a_rock_splits_in_two_when_shot_enough() {
    let mut game = lone_rock();
    put(&mut game, 0, [320.0, 340.0], UP);
    for rocks in [1, 1, 1, 1, 1, 2] {
        assert_eq!(shoot(&mut game).unwrap().target, Actor::Rock);
        assert_eq!(game.rocks.all.len(), rocks);
        play(&mut game, 18, IDLE);
    }
    assert_eq!(game.ships[0].score, 20);
}

#[test]
fn rocks_bounce_across_an_edge_and_keep_their_momentum() {
    let mut game = lone_rock();
    put(&mut game, 0, [320.0, 20.0], UP);
    game.rocks.add(&mut game.arena, 0, Vec2::ZERO, Vec2::ZERO).unwrap();
    settle(&mut game, 0, [570.0, 200.0], [0.6, 0.0]);
    settle(&mut game, 1, [70.0, 200.0], [-0.2, 0.0]);
    play(&mut game, 90, IDLE);
    let [a, b] =
        [0, 1].map(|rock| game.arena.world.data(game.rocks.all[rock].body).unwrap().velocity);
    assert!(a.x < b.x, "{a:?} and {b:?}");
    assert_near(a + b, [0.4, 0.0]);
}

#[test]
fn rocks_never_sink_into_each_other_and_waves_follow() {
    let (mut game, mut contacts, mut last_wave) = (game(Mode::Rocks, 0), Vec::new(), 0);
    for _ in 0..90 * 60 {
        play(&mut game, 1, IDLE);
        last_wave = last_wave.max(game.rocks.wave);
        // A rock that has just split may have left its pieces inside a neighbour.
        if game.arena.events.iter().any(|event| matches!(event, Event::Scored { .. }))
            || game.arena.tick % 10 != 0
        {
            continue;
        }
        let view = game.arena.world.view();
        for rock in &game.rocks.all {
            let others = graze2d::Filter::ALL.ignoring(rock.body);
            view.contacts(view.posed(rock.body).unwrap(), others, &mut contacts).unwrap();
            assert!(contacts.iter().all(|found| found.contact.depth < 5.0), "{contacts:?}");
        }
    }
    assert!(last_wave > 1);
}

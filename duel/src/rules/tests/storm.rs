use super::*;

fn bullets(game: &Game) -> Vec<Vec2> {
    game.storm
        .as_ref()
        .unwrap()
        .volleys()
        .flat_map(|volley| volley.positions)
        .map(|&at| at.into())
        .collect()
}

#[test]
fn every_bullet_stays_alive_and_on_the_field() {
    let mut game =
        Game::new(Setup { mode: Mode::Storm, seed: 1, players: 1, bullets: DEFAULT_BULLETS })
            .unwrap();
    let hits =
        play(&mut game, 30, IDLE).iter().filter(|event| matches!(event, Event::Hit(_))).count();
    assert!(game.ships.len() > 200 && hits > 100);
    assert_eq!(bullets(&game).len(), 100_000);
    assert!(
        bullets(&game)
            .iter()
            .all(|at| (0.0..=5120.0).contains(&at.x) && (0.0..=3200.0).contains(&at.y))
    );
}

#[test]
fn a_player_who_does_not_dodge_loses_within_a_minute() {
    let mut game =
        Game::new(Setup { mode: Mode::Storm, seed: 1, players: 1, bullets: DEFAULT_BULLETS })
            .unwrap();
    while game.outcome.is_none() && game.arena.tick < 60 * TICKS_PER_SECOND {
        game.tick([IDLE; 2]).unwrap();
    }
    let (outcome, tick) = game.outcome.unwrap();
    assert!(outcome == Outcome::Over && tick > 15 * TICKS_PER_SECOND, "{tick}");
}

#[test]
fn the_count_is_adjustable_down_to_one_bullet() {
    let mut game = game(Mode::Storm, 1);
    for (command, count) in
        [(Command::More, 25_000), (Command::Fewer, 10_000), (Command::Fewer, 5_000)]
    {
        game.apply(&command).unwrap();
        assert_eq!(bullets(&game).len(), count);
    }
    game.apply(&Command::Start(Setup { bullets: 1, ..game.setup })).unwrap();
    play(&mut game, 10, IDLE);
    assert_eq!(bullets(&game).len(), 1);
    assert!(game.apply(&Command::Start(Setup { bullets: 0, ..game.setup })).is_err());
}

#[test]
fn a_close_pass_grazes_once_and_a_hit_does_not() {
    for (beside, grazes, shield) in
        [(40.0, 0, FULL_SHIELD), (16.0, 1, FULL_SHIELD), (0.0, 0, FULL_SHIELD - 2)]
    {
        let mut game =
            Game::new(Setup { mode: Mode::Storm, seed: 1, players: 1, bullets: 12 }).unwrap();
        game.ships
            .split_off(1)
            .into_iter()
            .for_each(|drone| _ = game.arena.world.remove(drone.body).unwrap());
        play(&mut game, 130, IDLE);
        let young = game
            .storm
            .as_ref()
            .unwrap()
            .volleys()
            .find(|volley| volley.age < 0.6 && !volley.positions.is_empty());
        let (at, step) = young
            .map(|volley| (Vec2::from(volley.positions[0]), Vec2::from(volley.moves[0])))
            .unwrap();
        put(
            &mut game,
            0,
            at + (step * 50.0 + numbers::perpendicular(step) * beside) * step.length().recip(),
            UP,
        );
        play(&mut game, 100, IDLE);
        let ship = &game.ships[0];
        assert_eq!(
            (ship.grazes, ship.score, ship.shield),
            (grazes, grazes, shield),
            "{beside} to the side"
        );
    }
}

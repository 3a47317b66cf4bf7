use super::*;

fn is_solid(game: &Game, [x, y]: [u32; 2]) -> bool {
    let body = game.asteroid.as_ref().unwrap().body;
    game.arena.world.terrain(body).unwrap().is_solid([2 * x, 2 * y])
}

#[test]
fn shots_dig_a_tunnel_and_then_hit_the_rival_behind_it() {
    let mut game = game(Mode::Dig, 2);
    put(&mut game, 0, [190.0, 200.0], RIGHT);
    assert!((260..380).all(|x| is_solid(&game, [x, 200])));
    let events = play(&mut game, 500, FIRE);
    let first_hit = events
        .iter()
        .position(|event| matches!(event, Event::Hit(hit) if hit.target == Actor::Enemy));
    let craters =
        events[..first_hit.unwrap()].iter().filter(|event| matches!(event, Event::Dig { .. }));
    assert!(craters.count() > 8 && (200..440).all(|x| !is_solid(&game, [x, 200])));
    assert!(game.ships[0].score > 0);
    assert!(is_solid(&game, [320, 125]) && is_solid(&game, [320, 275]), "both halves stay");
}

#[test]
fn a_small_piece_drifts_off_and_scores_nothing() {
    let mut game = game(Mode::Dig, 2);
    put(&mut game, 0, [190.0, 90.0], RIGHT);
    while game.rocks.all.is_empty() {
        play(&mut game, 1, FIRE);
        assert!(game.arena.tick < 600);
    }
    assert!(!is_solid(&game, [320, 65]) && is_solid(&game, [320, 200]));
    let start = game.arena.position(game.rocks.all[0].body).unwrap();
    play(&mut game, 30, IDLE);
    let now = game.arena.position(game.rocks.all[0].body).unwrap();
    assert!(start.y < 90.0 && (now - start).length() > 3.0, "{start:?} to {now:?}");

    put(&mut game, 0, [190.0, now.y], RIGHT);
    assert_eq!(shoot(&mut game).unwrap().target, Actor::Rock);
    assert_eq!((game.rocks.all.len(), game.ships[0].score), (0, 0));
}

#[test]
fn a_ship_bounces_off_the_asteroid_and_leaves_it_where_it_is() {
    let mut game = game(Mode::Dig, 2);
    put(&mut game, 0, [150.0, 200.0], RIGHT);
    let mut events = play(&mut game, 30, THRUST);
    events.extend(play(&mut game, 60, IDLE));
    assert!(events.iter().any(|event| matches!(event, Event::Bounce { .. })));
    assert!(velocity(&game, 0).x < 0.0 && position(&game, 0).x < 240.0);
    assert_eq!(game.arena.position(game.asteroid.as_ref().unwrap().body).unwrap(), Vec2::ZERO);
}

#[test]
fn the_computer_digs_through_to_its_rival() {
    let events = play(&mut game(Mode::Dig, 0), 1800, IDLE);
    assert!(events.iter().filter(|event| matches!(event, Event::Dig { .. })).count() > 8);
    assert!(events.iter().any(|event| matches!(event, Event::Scored { points: 1, .. })));
}

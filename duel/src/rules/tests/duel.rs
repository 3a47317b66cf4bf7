use graze2d::Part;

use super::*;

#[test]
fn ships_start_in_place_facing_down_with_their_three_circles() {
    let game = game(Mode::Duel, 1);
    let expected = [([160.0, 100.0], "engine", 6.0, 3.0), ([60.0, 50.0], "gun", -6.0, 2.0)];
    assert_near(game.arena.field.0, [320.0, 200.0]);
    for (ship, (start, pair, y, radius)) in game.ships.iter().zip(expected) {
        let pose = game.arena.world.pose(ship.body).unwrap();
        assert_near(pose.position(), start);
        assert_near(heading(pose.angle()), [0.0, 1.0]);
        let parts = [
            Part::circle([0.0, 0.0], 8.0).named("hull"),
            Part::circle([-6.0, y], radius).named(format!("left {pair}")),
            Part::circle([6.0, y], radius).named(format!("right {pair}")),
        ];
        assert_eq!(game.arena.world.shape(ship.body).unwrap().parts(), parts);
        assert_eq!(game.hangar.design(ship.actor).sheet().size, [32, 32]);
    }
}

#[test]
fn a_ship_coasts_keeps_under_its_cap_wraps_and_brakes_to_rest() {
    let mut game = game(Mode::Duel, 2);
    play(&mut game, 10, THRUST);
    let gained = velocity(&game, 0);
    play(&mut game, 10, IDLE);
    assert!(gained.y > 0.0 && velocity(&game, 0) == gained);
    play(&mut game, 60, THRUST);
    assert_near(velocity(&game, 0), [0.0, 2.5]);
    assert!(position(&game, 0).y < 100.0, "it has come round from the top");
    play(&mut game, 60, Controls { brake: true, ..IDLE });
    assert_eq!(velocity(&game, 0), Vec2::ZERO);
}

#[test]
fn right_turns_clockwise() {
    let mut game = game(Mode::Duel, 2);
    put(&mut game, 0, [160.0, 100.0], UP);
    play(&mut game, 10, Controls { right: true, ..IDLE });
    play(&mut game, 1, THRUST);
    assert!(velocity(&game, 0).x > 0.0 && velocity(&game, 0).y < 0.0);
}

#[test]
fn shots_fly_at_360_for_two_seconds_one_per_300_ms() {
    let mut game = game(Mode::Duel, 2);
    play(&mut game, 1, FIRE);
    let first = game.shots.iter().next().unwrap().position;
    play(&mut game, 6, IDLE);
    assert_near(game.shots.iter().next().unwrap().position - first, [0.0, 36.0]);
    play(&mut game, 112, IDLE);
    assert_eq!(game.shots.iter().count(), 1, "it passes through its own ship");
    play(&mut game, 1, IDLE);
    assert_eq!(game.shots.iter().count(), 0);

    let fired = (0..400).filter(|_| {
        play(&mut game, 1, FIRE);
        game.shots.iter().any(|shot| shot.age == 1)
    });
    assert!(fired.eq((0..400).step_by(18)));
}

#[test]
fn a_shot_of_radius_4_names_the_part_that_it_strikes() {
    // The enemy faces down at the shots, so its right gun is on the left.
    let expected =
        [(60.0, Some("hull")), (52.0, Some("right gun")), (71.9, Some("left gun")), (72.1, None)];
    for (x, part) in expected {
        let mut game = game(Mode::Duel, 2);
        put(&mut game, 0, [x, 120.0], UP);
        assert_eq!(shoot(&mut game).as_ref().map(Hit::part_name), part, "from x = {x}");
    }
}

#[test]
fn hits_work_across_the_edges() {
    let mut game = game(Mode::Duel, 2);
    put(&mut game, 0, [250.0, 197.0], RIGHT);
    put(&mut game, 1, [2.0, 3.0], DOWN);
    let hit = shoot(&mut game).unwrap();
    assert_eq!((hit.shooter, hit.target), (Actor::Player, Actor::Enemy));
    assert!(game.arena.tick <= 11, "it is struck on the near side of the corner");
}

#[test]
fn an_explosion_plays_out_untouchable_and_then_scores_and_respawns() {
    let mut game = game(Mode::Duel, 2);
    put(&mut game, 0, [200.0, 40.0], DOWN);
    put(&mut game, 1, [200.0, 90.0], UP);
    shoot(&mut game).unwrap();
    assert_eq!(EXPLOSION_FRAME_TICKS * 1000 / TICKS_PER_SECOND, 100);
    assert_eq!([crate::art::EXPLOSION.frames, crate::art::BURST.frames], [6, 6]);
    for _ in 1..36 {
        game.tick([FIRE, FIRE]).unwrap();
        assert!(matches!(game.ships[1].state, State::Exploding { .. }));
        assert!(game.shots.iter().any(|shot| shot.exploding));
        assert!(game.shots.iter().all(|shot| shot.shooter == Actor::Player));
        assert_eq!((game.hits().count(), game.ships[0].score), (0, 0));
    }
    play(&mut game, 1, IDLE);
    assert_eq!(
        (game.ships[0].score, game.ships[1].lives, game.ships[1].state),
        (1, 4, State::Flying)
    );
    assert!(!game.shots.iter().any(|shot| shot.exploding));
    assert_near(position(&game, 1), [60.0, 50.0]);
}

#[test]
fn five_hits_win_and_a_restart_begins_again() {
    let mut game = game(Mode::Duel, 2);
    put(&mut game, 0, [60.0, 120.0], UP);
    play(&mut game, 1200, FIRE);
    assert_eq!(game.outcome.unwrap().0, Outcome::Won(Actor::Player));
    assert_eq!((game.ships[0].score, game.ships[1].state), (5, State::Gone));
    game.apply(&Command::Restart).unwrap();
    assert_eq!((game.outcome, game.ships[0].score, game.ships[1].lives), (None, 0, 5));
}

#[test]
fn the_winner_outlives_the_shots_in_flight_and_two_last_lives_are_a_draw() {
    // The player is shot this many ticks after the enemy, whose explosion takes 36.
    for (delay, outcome, lives) in [(10, Outcome::Drawn, 0), (40, Outcome::Won(Actor::Player), 1)] {
        let mut game = game(Mode::Duel, 2);
        game.ships.iter_mut().for_each(|ship| ship.lives = 1);
        put(&mut game, 0, [60.0, 120.0], UP);
        shoot(&mut game).unwrap();
        play(&mut game, delay, IDLE);
        game.shots.fire(Actor::Enemy, game.ships[1].body, Vec2::new(40.0, 120.0), heading(RIGHT));
        let events = play(&mut game, 100, IDLE);
        assert!(events.iter().any(|event| matches!(event, Event::Hit(_))));
        assert_eq!((game.outcome.unwrap().0, game.ships[0].lives), (outcome, lives));
    }
}

#[test]
fn ships_that_ram_bounce_apart_unharmed() {
    let mut game = game(Mode::Duel, 2);
    put(&mut game, 0, [60.0, 180.0], DOWN);
    put(&mut game, 1, [60.0, 10.0], DOWN);
    play(&mut game, 30, THRUST);
    assert!(velocity(&game, 1).y > velocity(&game, 0).y);
    assert!(game.ships.iter().all(|ship| ship.state == State::Flying));
}

#[test]
fn the_computer_beats_a_player_who_does_nothing() {
    for seed in 0..5 {
        let mut game = seeded(Mode::Duel, 1, seed);
        play(&mut game, 60 * 60, IDLE);
        assert_eq!(
            game.outcome.map(|ended| ended.0),
            Some(Outcome::Won(Actor::Enemy)),
            "seed {seed}"
        );
    }
}

#[test]
fn the_computer_dodges_a_shot_that_would_hit() {
    let [still, flown] = [2, 1].map(|players| {
        let mut game = game(Mode::Duel, players);
        put(&mut game, 0, [110.0, 50.0], RIGHT);
        play(&mut game, 1, FIRE);
        play(&mut game, 50, IDLE).iter().any(|event| matches!(event, Event::Hit(_)))
    });
    assert_eq!((still, flown), (true, false));
}

#[test]
fn one_command_cycles_five_colliders_up_to_a_perfect_match() {
    let mut game = game(Mode::Duel, 2);
    let seen = [(); 5].map(|()| {
        game.apply(&Command::NextCollider).unwrap();
        let design = &game.hangar.designs[1];
        assert_eq!(game.arena.world.shape(game.ships[1].body).unwrap(), &design.shape);
        (game.hangar.kind, design.score)
    });
    assert_eq!(
        seen.map(|(kind, _)| kind),
        [Kind::Circles, Kind::Polygon, Kind::Exact, Kind::Circle, Kind::Placed]
    );
    let [circles, polygon, exact, single, placed] = seen.map(|(_, score)| score);
    assert!(single.max(placed) < circles.min(polygon) && exact == 1.0, "{seen:?}");
}

use crate::game::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_graze2d::prelude::*;

#[derive(Resource, Default)]
struct Seen(Vec<(&'static str, Entity, Entity)>);

#[test]
fn observers_hear_each_side_also_of_a_despawn() {
    let mut game = Game::new();
    game.init_resource::<Seen>();
    let (a, b) = (game.spawn(ball(2.0)), game.spawn((ball(2.0), at(3.0, 0.0))));
    game.edit(b)
        .observe(|it: On<CollisionBegin>, mut seen: ResMut<Seen>| {
            seen.0.push(("begin", it.entity, it.other))
        })
        .observe(|it: On<CollisionEnd>, mut seen: ResMut<Seen>| {
            seen.0.push(("end", it.entity, it.other))
        });
    game.add_observer(|it: On<CollisionEnd>, mut seen: ResMut<Seen>| {
        seen.0.push(("any", it.entity, it.other))
    });
    assert_eq!(game.step(), [began(a, b)]);
    assert_eq!(game.step(), []);
    game.edit(a).despawn();
    assert!(!game.is_solid([-1.0, 0.0]), "it is gone before the step");
    assert_eq!(game.step(), [ended(a, b)]);
    assert_eq!(
        game.world().resource::<Seen>().0,
        [("begin", b, a), ("any", a, b), ("any", b, a), ("end", b, a)]
    );
}

#[test]
fn every_way_of_leaving_ends_the_overlap() {
    let ways: [fn(EntityWorldMut); 6] = [
        |mut it| _ = it.insert(at(50.0, 0.0)),
        |mut it| _ = it.remove::<Collider>(),
        |mut it| _ = it.remove::<Transform>(),
        |mut it| _ = it.insert(Disabled),
        |mut it| it.get_mut::<Collider>().unwrap().set_mask(0),
        |mut it| it.get_mut::<Collider>().unwrap().set_layers(2),
    ];
    for leave in ways {
        let mut game = Game::new();
        let (a, b) = (game.spawn(ball(2.0).with_mask(1)), game.spawn(ball(2.0)));
        assert_eq!(game.step(), [began(a, b)]);
        leave(game.edit(b));
        assert_eq!(game.step(), [ended(a, b)]);
        game.edit(b).remove::<Disabled>().insert((ball(2.0), at(0.0, 0.0)));
        assert_eq!(game.step(), [began(a, b)]);
        game.edit(b).insert(block(1.0, 1.0));
        assert_eq!(game.step(), [], "a new shape that still overlaps");
    }
}

#[test]
fn an_observer_may_despawn_both_sides() {
    let mut game = Game::new();
    game.add_observer(|it: On<CollisionBegin>, mut commands: Commands| {
        commands.entity(it.entity).try_despawn();
        commands.entity(it.other).try_despawn();
    });
    let [a, b, c] = [0.0, 3.0, 6.0].map(|x| game.spawn((ball(2.0), at(x, 0.0), Teleport)));
    assert_eq!(game.step(), [began(a, b), began(b, c)]);
    assert_eq!(game.step(), [ended(a, b), ended(b, c)]);
}

#[test]
fn part_events_name_the_parts_and_follow_their_switches() {
    let mut game = Game::with(App::new(), Graze2dPlugin::default().with_part_events(true));
    let sword = Part::capsule([0.0, 0.0], [9.0, 0.0], 0.5).named("sword");
    let knight = game.spawn(collider([Part::circle([0.0, 0.0], 2.0), sword]));
    game.spawn((collider([Part::circle([0.0, 0.0], 1.0).named("head")]), at(9.0, 0.0)));
    for _ in 0..2 {
        game.collider(knight).set_part_enabled("sword", true);
        game.update();
        let [begin] = &game.drain::<PartBegin>()[..] else { panic!("not one begin") };
        assert_eq!(
            (begin.entity, begin.part.name(), begin.other_part.name()),
            (knight, Some("sword"), Some("head"))
        );
        assert!(begin.point.distance(Vec2::new(9.0, 0.0)) < 1.001);
        game.collider(knight).set_part_enabled("sword", false);
        game.update();
        assert_eq!(game.drain::<PartEnd>().len(), 1);
    }
}

#[test]
fn in_a_fixed_schedule_each_tick_is_a_step() {
    let mut game = Game::with(App::new(), Graze2dPlugin::new(FixedPostUpdate));
    let tick = Time::<Fixed>::default().timestep();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(tick * 2));
    let (wall, mover) = (game.spawn(block(1.0, 9.0)), game.spawn((ball(1.0), at(5.0, 0.0))));
    game.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>| {
        all.get_mut(mover).unwrap().translation.x *= -1.0;
    });
    game.until(|game| game.is_solid([0.0, 0.0]));
    game.step();
    let (begin, end) = (began(wall, mover), ended(wall, mover));
    assert_eq!(game.step(), [begin, begin, end, end], "there and back within one frame");
}

#[test]
fn a_shot_meets_the_wall_before_what_is_behind_it() {
    let firsts = [false, true].map(|foe_first| {
        let mut game = Game::new();
        let mut parts = [(block(2.0, 50.0), at(10.0, 0.0)), (ball(6.0), at(20.0, 0.0))];
        if foe_first {
            parts.reverse();
        }
        let [a, b] = parts.map(|it| game.spawn(it));
        let wall = if foe_first { b } else { a };
        let shot = game.spawn((ball(2.0), at(0.0, 0.0)));
        game.step();
        game.edit(shot).insert(at(25.0, 0.0)); // 1500 px/s at 60 Hz
        game.step()[0] == began(shot, wall)
    });
    assert_eq!(firsts, [true, true], "wall spawned first, and foe spawned first");
}

#[test]
fn a_begin_has_its_time_its_point_and_the_normal_out_of_the_other() {
    #[derive(Resource, Default)]
    struct Heard(Vec<CollisionBegin>);
    let mut game = Game::new();
    game.init_resource::<Heard>();
    game.add_observer(|begin: On<CollisionBegin>, mut heard: ResMut<Heard>| heard.0.push(*begin));
    let (_wall, shot) = (game.spawn((block(2.0, 50.0), at(14.0, 0.0))), game.spawn(ball(2.0)));
    game.step();
    game.edit(shot).insert(at(40.0, 0.0));
    game.step();
    let heard = &game.world().resource::<Heard>().0;
    assert_eq!(heard.len(), 2);
    for begin in heard {
        assert!((begin.t - 0.25).abs() < 1e-3, "{begin:?}");
        assert!(begin.point.abs_diff_eq(Vec2::new(12.0, 0.0), 0.05), "{begin:?}");
        assert_eq!(begin.normal, Some(if begin.entity == shot { Vec2::NEG_X } else { Vec2::X }));
    }
}

#[test]
fn touching_lists_what_has_begun_and_not_ended() {
    let mut game = Game::new();
    let hero = game.spawn((ball(5.0), Touching::default()));
    let [a, b] = [-6.0, 6.0].map(|x| game.spawn((ball(2.0), at(x, 0.0))));
    let touching = |game: &mut Game| {
        game.update();
        game.world().get::<Touching>(hero).unwrap().to_vec()
    };
    assert_eq!(touching(&mut game), [a, b]);
    game.edit(a).despawn();
    assert_eq!(touching(&mut game), [b]);
    game.edit(b).insert(at(20.0, 0.0));
    assert_eq!(touching(&mut game), []);
}

#[test]
fn muted_colliders_and_layers_send_nothing_but_are_still_there() {
    let mut game = Game::with(App::new(), Graze2dPlugin::default().with_muted_layers(2, 2));
    let horde = [0.0, 1.0].map(|x| game.spawn((ball(2.0).with_layers(2), at(x, 0.0))));
    let hero = game.spawn((ball(2.0).with_layers(1).muted(true), at(4.5, 0.0)));
    assert_eq!(game.step(), []);
    assert_eq!(game.ask(|it| it.overlaps_of(horde[1]).count()), 2);
    game.collider(hero).set_muted(false);
    assert_eq!(game.step(), [began(horde[1], hero)]);
}

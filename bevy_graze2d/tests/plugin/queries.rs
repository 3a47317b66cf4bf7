use crate::game::*;
use bevy::prelude::*;
use bevy_graze2d::prelude::*;

fn position(game: &Game, entity: Entity) -> Vec3 {
    game.world().get::<GlobalTransform>(entity).unwrap().translation()
}

/// Where a unit ball ends on the way from y = 10 to y = -10, and on the way back.
pub fn falls_and_rises(game: &mut Game) -> [f32; 2] {
    game.add_systems(PostUpdate, walk.in_set(CollisionSystems::Query));
    [10.0, -10.0].map(|y| {
        let walker = game.spawn((ball(1.0), at(0.0, y), Walker(Vec2::new(0.0, -2.0 * y))));
        game.update();
        let end = position(game, walker).y;
        game.edit(walker).despawn();
        (end * 100.0).round() / 100.0
    })
}

#[test]
fn solids_block_sensors_do_not_and_one_way_colliders_mirror() {
    let ledge = block(9.0, 1.0).one_way(Vec2::Y);
    for (collider, height, flip_y, ends) in [
        (block(9.0, 1.0), 1.0, false, [2.0, -2.0]),
        (block(9.0, 1.0).sensor(true), 1.0, false, [-10.0, 10.0]),
        (block(9.0, 1.0).with_layers(0), 1.0, false, [-10.0, 10.0]),
        (ledge.clone(), 2.0, false, [3.0, 10.0]),
        (ledge.clone(), -1.0, false, [-10.0, -2.0]),
        (ledge, 1.0, true, [-10.0, -2.0]),
    ] {
        let mut game = Game::new();
        game.spawn((
            collider,
            Transform::from_scale(Vec3::new(1.0, height, 1.0)),
            Sprite { flip_y, ..default() },
        ));
        assert_eq!(falls_and_rises(&mut game), ends, "{height} {flip_y}");
    }
}

#[test]
fn a_platform_carries_a_child_of_a_turned_parent_in_the_same_frame() {
    let mut game = Game::new();
    game.add_systems(PostUpdate, walk.in_set(CollisionSystems::Query));
    let platform = game.spawn((block(20.0, 1.0), at(0.0, -3.0)));
    let parent = game
        .spawn(Transform::from_rotation(Quat::from_rotation_z(1.0)).with_scale(Vec3::splat(2.0)));
    let rider = game.spawn((
        ball(1.0),
        Transform::from_xyz(0.0, 0.0, 4.0),
        Walker(Vec2::NEG_Y),
        ChildOf(parent),
    ));
    game.update();
    for frame in 1..=20 {
        let by = Vec2::new(3.0, 0.5) * frame as f32;
        game.edit(platform).insert(at(by.x, by.y - 3.0));
        game.update();
        assert!(
            position(&game, rider).abs_diff_eq(by.extend(8.0), 0.01),
            "{}",
            position(&game, rider)
        );
    }
}

#[test]
fn a_box_walks_over_tiles_that_are_entities() {
    let mut game = Game::new();
    game.add_systems(PostUpdate, walk.in_set(CollisionSystems::Query));
    for column in 0..10 {
        game.spawn((block(8.0, 8.0), at(16.0 * column as f32, -8.0)));
    }
    let walker = game.spawn((block(4.0, 4.0), at(0.0, 4.0), Walker(Vec2::new(3.0, -2.0))));
    (0..40).for_each(|_| game.update());
    let end = position(&game, walker);
    assert!(end.abs_diff_eq(Vec3::new(120.0, 4.0, 0.0), 0.01), "{end}");
}

#[test]
fn a_slide_starts_from_the_transform_that_it_is_given() {
    let mut game = Game::new();
    game.spawn(block(50.0, 1.0));
    let (walker, loading) = (game.spawn((ball(1.0), at(0.0, 9.0))), game.spawn(()));
    game.update();
    game.ask(|it| {
        let (mut transform, mut slid) = (at(20.0, 5.0), Slid::new());
        let fall = Slide::new([0.0, -9.0]).with_up(Vec2::Y);
        assert_eq!(it.slide(loading, &mut transform, fall, &mut slid), Ok(false));
        assert!(it.slide(walker, &mut transform, Slide::new(Vec2::NAN), &mut slid).is_err());
        assert_eq!(transform, at(20.0, 5.0));
        assert_eq!(it.slide(walker, &mut transform, fall, &mut slid), Ok(true));
        assert!(
            transform.translation.abs_diff_eq(Vec3::new(20.0, 2.0, 0.0), 0.01)
                && slid.floor().is_some()
        );
    });
}

#[test]
fn rays_and_overlaps_name_entities() {
    let mut game = Game::new();
    let [near, far] = [10.0, 12.0].map(|x| game.spawn((ball(2.0), at(x, 0.0))));
    game.update();
    game.ask(|it| {
        let (to, past) = (Vec2::new(20.0, 0.0), Filter::ALL.ignoring(it.body(near).unwrap()));
        let first = [Filter::ALL, past]
            .map(|filter| it.ray(Vec2::ZERO, to, filter).unwrap().map(|it| (it.entity, it.hit.t)));
        assert_eq!(first, [Some((near, 0.4)), Some((far, 0.5))]);
        assert_eq!(Vec::from_iter(it.overlaps_of(near)), [far]);
        assert_eq!(it.overlaps_of(Entity::PLACEHOLDER).count(), 0);
        assert!(it.ray(Vec2::NAN, to, Filter::ALL).is_err());
    });
}

#[test]
fn bullets_strike_a_target_on_its_way_and_a_bad_one_warns_once() {
    #[derive(Resource, Default)]
    struct Strikes(Vec<(Entity, Entity, String)>);

    let mut game = Game::new();
    let target =
        game.spawn((collider([Part::circle([0.0, 0.0], 2.0).named("hull")]), at(0.0, -50.0)));
    let shots =
        [f32::NAN, 30.0, 0.0].map(|y| (game.spawn(()), Bullet::new([-40.0, y], [80.0, 0.0], 0.5)));
    let cast = move |mut collisions: Collisions, mut strikes: ResMut<Strikes>| {
        let found = collisions.cast_bullets(shots).into_iter();
        strikes.0.extend(found.map(|(shot, it)| (shot, it.entity, it.part.unwrap().into())));
    };
    game.init_resource::<Strikes>().add_systems(PostUpdate, cast.in_set(CollisionSystems::Query));
    game.update();
    game.edit(target).insert(at(0.0, 50.0));
    game.update();
    assert_eq!(game.world().resource::<Strikes>().0, [(shots[2].0, target, "hull".into())]);
    assert_eq!(warnings().len(), 1);
}

//! Plain shapes, reflection, wrap-around and the queries that only read.

use crate::game::*;
use bevy::prelude::*;
use bevy_graze2d::prelude::*;

#[test]
fn plain_shapes_have_the_sizes_of_bevys_primitives() {
    let triangle = Triangle2d::new(Vec2::ZERO, Vec2::new(4.0, 0.0), Vec2::new(0.0, 6.0));
    for (collider, [x, y]) in [
        (Collider::circle(3.0), [3.0, 3.0]),
        (Circle::new(3.0).into(), [3.0, 3.0]),
        (Collider::rectangle(4.0, 10.0), [2.0, 5.0]),
        (Rectangle::new(4.0, 10.0).into(), [2.0, 5.0]),
        (Collider::capsule(2.0, 10.0), [2.0, 7.0]),
        (Capsule2d::new(2.0, 10.0).into(), [2.0, 7.0]),
        (Ellipse::new(6.0, 3.0).into(), [6.0, 3.0]),
        (triangle.into(), [4.0, 6.0]),
    ] {
        let mut game = Game::new();
        game.spawn(collider.clone());
        game.update();
        let points = [[x - 0.1, 0.0], [x + 0.1, 0.0], [0.0, y - 0.1], [0.0, y + 0.1]];
        assert_eq!(points.map(|at| game.is_solid(at)), [true, false, true, false], "{collider:?}");
    }
}

#[test]
fn a_bad_size_warns_and_hits_nothing() {
    let mut game = Game::new();
    game.spawn(Collider::circle(-1.0));
    game.update();
    assert!(matches!(&warnings()[..], [one] if one.contains("radius")));
    assert!(!game.is_solid([0.0, 0.0]));
}

#[test]
fn an_inspector_can_change_a_collider() {
    let mut game = Game::new();
    let [a, b] = [0.0, 1.0].map(|x| game.spawn((ball(2.0), at(x, 0.0))));
    assert_eq!(game.step(), [began(a, b)]);
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let reflect = registry.get_with_short_type_path("Collider").unwrap().data::<ReflectComponent>();
    let mut collider = reflect.unwrap().reflect_mut(game.edit(a)).unwrap();
    *collider.path_mut::<u32>("settings.mask").unwrap() = 0;
    assert_eq!(game.step(), [ended(a, b)]);
}

#[test]
fn a_world_that_wraps_meets_across_its_edge_and_wrapping_a_transform_is_no_move() {
    let mut game =
        Game::with(App::new(), Graze2dPlugin::default().with_wrapping(Some(200.0), None));
    game.spawn(ball(5.0));
    let [ship, rock] = [90.0, -90.0].map(|x| game.spawn((ball(5.0), at(x, 0.0))));
    assert_eq!(game.step(), []);
    let across = game.ask(|it| it.wrapped(Vec2::new(104.0, 0.0)));
    assert_eq!(across, Vec2::new(-96.0, 0.0));
    game.edit(ship).insert(at(across.x, across.y));
    assert_eq!(game.step(), [began(ship, rock)]);
}

#[test]
fn a_shape_cast_names_its_entity_and_only_reads() {
    fn cast(colliders: Res<CollisionWorld>) -> Option<(Entity, Vec2)> {
        let probe = Shape::new([Part::circle([0.0, 0.0], 2.0)]).unwrap();
        let struck = colliders.sweep(&probe, Vec2::ZERO, 100.0 * Vec2::X, Filter::ALL).unwrap()?;
        Some((struck.entity, struck.point().round()))
    }
    fn read_only<S: ReadOnlySystem>(system: S) -> S {
        system
    }
    let mut game = Game::new();
    let wall = game.spawn((block(2.0, 50.0), at(30.0, 0.0)));
    game.update();
    let system = game.world_mut().register_system(read_only(IntoSystem::into_system(cast)));
    assert_eq!(game.world_mut().run_system(system).unwrap(), Some((wall, Vec2::new(28.0, 0.0))));
}

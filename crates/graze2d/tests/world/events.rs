use crate::common::{NOTHING, add, ball, shape, step};
use graze2d::{Events, Motion, Part, View, World};

#[test]
fn passing_through_begins_and_ends_in_one_step_but_placing_does_not() {
    let mut world = World::new();
    let dart = add(&mut world, "dart", &ball(0.5), [-500.0, 0.0]);
    add(&mut world, "coin", &ball(1.0), [0.0, 0.0]);
    world.move_by(dart, [1000.0, 0.0]).unwrap();
    assert_eq!(step(&mut world), ["+dart coin", "-dart coin"]);
    world.place_at(dart, [-500.0, 0.0]).unwrap();
    assert_eq!(step(&mut world), NOTHING);
}

#[test]
fn moves_join_into_one_straight_motion() {
    let mut world = World::new();
    let dart = add(&mut world, "dart", &ball(0.5), [0.0, 0.0]);
    add(&mut world, "corner", &ball(1.0), [20.0, 0.0]);
    add(&mut world, "diagonal", &ball(1.0), [10.0, 10.0]);
    world.move_by(dart, [20.0, 0.0]).unwrap();
    world.move_by(dart, [0.0, 20.0]).unwrap();
    assert_eq!(step(&mut world), ["+dart diagonal", "-dart diagonal"]);
    assert_eq!(world.motion(dart), Ok(Motion::NONE));
}

#[test]
fn a_full_turn_strikes_what_it_sweeps_past() {
    let mut world = World::new();
    let blade =
        add(&mut world, "blade", &shape(Part::capsule([0.0, 0.0], [10.0, 0.0], 0.1)), [0.0, 0.0]);
    add(&mut world, "apple", &ball(0.5), [-8.0, 0.0]);
    world.move_by(blade, Motion::NONE.turning(std::f32::consts::TAU)).unwrap();
    assert_eq!(step(&mut world), ["+blade apple", "-blade apple"]);
}

#[test]
fn a_reused_slot_ends_the_old_body_and_begins_the_new() {
    let mut world = World::new();
    let old = add(&mut world, "old", &ball(1.0), [0.0, 0.0]);
    add(&mut world, "zone", &ball(9.0), [0.0, 0.0]);
    step(&mut world);
    world.remove(old).unwrap();
    assert_eq!(add(&mut world, "new", &ball(1.0), [0.0, 0.0]).slot(), old.slot());
    assert_eq!(step(&mut world), ["-old zone", "+new zone"]);
}

#[test]
fn the_world_can_change_while_events_are_read() {
    let (mut world, mut events) = (World::new(), Events::new());
    add(&mut world, "hero", &ball(1.0), [0.0, 0.0]);
    add(&mut world, "coin", &ball(1.0), [1.0, 0.0]);
    world.step(&mut events);
    for event in events.bodies() {
        world.remove(event.b).unwrap();
    }
    assert_eq!(step(&mut world), ["-hero coin"]);
}

#[test]
fn a_pair_across_a_corner_is_reported_once_and_no_body_meets_itself() {
    let mut world = World::wrapping(Some(100.0), Some(100.0)).unwrap();
    add(&mut world, "a", &ball(50.0), [1.0, 1.0]);
    assert_eq!(step(&mut world), NOTHING);
    add(&mut world, "b", &ball(50.0), [51.0, 51.0]);
    assert_eq!(step(&mut world), ["+a b"]);
}

#[test]
fn threads_can_share_worlds_and_views() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<World<String>>();
    is_shared::<View<'_, String>>();

    let mut world = World::new();
    let id = add(&mut world, "ball", &ball(1.0), [5.0, 0.0]);
    let view = world.view();
    let cast =
        || view.ray([0.0, 0.0], [9.0, 0.0], graze2d::Filter::ALL).unwrap().map(|hit| hit.body);
    std::thread::scope(|scope| {
        assert_eq!([scope.spawn(cast).join().unwrap(), cast()], [Some(id); 2])
    });
}

//! The time, point and normal of a begin, and events along a character's path.

use crate::common::{NOTHING, Named, add, ball, level, shape, step};
use graze2d::{Body, BodyId, Event, Events, Motion, Part, Phase, Shape, Slid, Slide, Vec2, World};

fn begins<T: Clone>(world: &mut World<T>) -> Vec<Event<T>> {
    let mut events = Events::new();
    world.step(&mut events);
    events.bodies().iter().filter(|event| event.phase == Phase::Begin).cloned().collect()
}

fn slide<T>(world: &mut World<T>, id: BodyId, by: [f32; 2]) {
    let mut slid = Slid::new();
    world.view().slide(id, Slide::new(by), &mut slid).unwrap();
    world.apply_slide(id, &slid).unwrap();
}

#[track_caller]
fn assert_near(actual: Option<Vec2>, expected: [f32; 2], within: f32) {
    assert!(actual.is_some_and(|it| (it - expected.into()).length() <= within), "{actual:?}");
}

fn block(half: f32) -> Shape {
    shape(Part::rect([-half, -half], [half, half]))
}

/// A circle, a box, a capsule, a concave polygon and a compound, each about 16 across.
fn figures() -> [Shape; 5] {
    let star = (0..14u8).map(|index| {
        let (angle, radius) = (f32::from(index) * 0.4488, [8.3, 6.1][usize::from(index % 2)]);
        [radius * angle.cos(), radius * angle.sin()]
    });
    let pair = [Part::circle([0.3, -3.1], 5.2), Part::rect([-7.7, -1.1], [7.3, 6.9]).rounded(0.3)];
    [
        ball(7.7),
        block(7.3),
        shape(Part::capsule([0.0, -3.0], [0.1, 3.0], 5.1)),
        shape(Part::polygon(star)),
        Shape::new(pair).unwrap(),
    ]
}

#[test]
fn a_shot_meets_the_wall_before_the_foe_behind_it() {
    let (mut world, mut events) = (World::new(), Events::new());
    world.set_part_events(true);
    add(&mut world, "foe", &ball(4.0), [75.0, 0.0]);
    add(&mut world, "wall", &block(4.0), [30.0, 0.0]);
    let shot = add(&mut world, "shot", &ball(1.0), [0.0, 0.0]);
    world.move_by(shot, [100.0, 0.0]).unwrap();
    world.step(&mut events);

    // The shot is `b`, so the normals point out of it.
    let (ahead, at) = (Some(Vec2::new(1.0, 0.0)), |x| Vec2::new(x, 0.0));
    let expected = [
        (Phase::Begin, "wall", 0.25, ahead),
        (Phase::End, "wall", 0.25, None),
        (Phase::Begin, "foe", 0.7, ahead),
        (Phase::End, "foe", 0.7, None),
    ];
    let bodies = events.bodies().iter().map(|it| (it.phase, it.data_a, it.t, it.normal));
    let parts = events.parts().iter().map(|it| (it.phase, it.data_a, it.t, it.normal));
    assert_eq!([Vec::from_iter(bodies), Vec::from_iter(parts)], [expected; 2]);
    let points = Vec::from_iter(events.bodies().iter().map(|event| event.point));
    assert_eq!(points, [Some(at(26.0)), None, Some(at(71.0)), None]);
    assert_eq!([events.parts()[0].point, events.parts()[2].point], [at(26.0), at(71.0)]);
}

#[test]
fn a_begin_that_no_motion_led_to_is_at_time_0_with_a_shared_point_and_no_normal() {
    for figure in [ball(2.0), block(2.0)] {
        let mut world = World::new();
        add(&mut world, "left", &figure, [0.0, 0.0]);
        add(&mut world, "right", &block(2.0), [4.0, 0.0]);
        let [begin] = &begins(&mut world)[..] else { panic!() };
        assert_eq!((begin.t, begin.normal), (0.0, None));
        assert!(begin.point.is_some_and(|at| at.x == 2.0 && at.y.abs() <= 2.0), "{begin:?}");
    }
}

#[test]
fn a_begin_at_the_seam_of_two_tiles_has_the_floors_normal() {
    for (is_map_first, is_character) in [(true, false), (false, false), (true, true)] {
        let mut world = World::new();
        let dart = Body::new(&ball(0.0), "dart").at([0.0, -4.0]).character(is_character);
        let mut bodies = [Body::tiles(level(&["####"]), "floor"), dart];
        bodies.rotate_left(usize::from(!is_map_first));
        let [first, second] = bodies.map(|body| world.insert(body).unwrap());
        let (floor, dart) = if is_map_first { (first, second) } else { (second, first) };
        world.move_by(floor, [-16.0, 0.0]).unwrap();
        world.move_by(dart, [48.0, 8.0]).unwrap();
        let [begin] = &begins(&mut world)[..] else { panic!() };
        assert_near(begin.point, [24.0, 0.0], 1e-3);
        assert_near(begin.normal, [0.0, if is_map_first { 1.0 } else { -1.0 }], 1e-6);
    }
}

/// The dash goes down to the floor at (40, 40), and along it to (240, 40).
#[test]
fn a_dash_round_a_corner_takes_the_coins_on_its_path_in_order_and_none_on_its_chord() {
    for (period, hero) in [None, Some(300.0)].into_iter().zip([ball(1.0), block(1.0)]) {
        let (mut world, mut events) = (World::wrapping(period, None).unwrap(), Events::new());
        world.set_part_events(true);
        let at = |x: f32, y: f32| [x + 150.0, y];
        let hero = world.insert(Body::new(&hero, 0).at(at(0.0, 0.0))).unwrap();
        let floor = shape(Part::rect([0.0, 41.0], [280.0, 50.0]));
        world.insert(Body::new(&floor, 0).at(at(0.0, 0.0))).unwrap();
        let mut coin = |number: u8, at| {
            world.insert(Body::new(&ball(0.1), number).at(at).sensor(true)).unwrap();
        };
        for number in (1..=100).rev() {
            let x = f32::from(number) * 2.0 + 1.0;
            coin(number, at(x, x.min(40.0)));
        }
        coin(200, at(120.0, 20.0));
        slide(&mut world, hero, [240.0, 240.0]);
        world.step(&mut events);

        let bodies = events.bodies().iter().map(|it| (it.phase, it.data_b));
        let parts = events.parts().iter().map(|it| (it.phase, it.data_b));
        for events in [Vec::from_iter(bodies), Vec::from_iter(parts)] {
            let coins = Vec::from_iter(events.into_iter().filter(|event| event.1 != 0));
            let passes = (1..=100).flat_map(|coin| [(Phase::Begin, coin), (Phase::End, coin)]);
            assert_eq!(coins, Vec::from_iter(passes));
        }
    }
}

/// Each is turned along the floor by it. Their chords are never within 4 of each other.
#[test]
fn two_characters_meet_where_both_their_paths_bend() {
    let mut world = World::new();
    add(&mut world, "floor", &shape(Part::rect([-500.0, 1.0], [500.0, 9.0])), [0.0, 0.0]);
    let [left, right] = [("left", [-50.0, -10.0]), ("right", [50.0, -40.0])].map(|(name, at)| {
        let id = add(&mut world, name, &ball(1.0), at);
        world.set_group(id, 1).map(|()| id).unwrap()
    });
    slide(&mut world, left, [100.0, 1000.0]);
    slide(&mut world, right, [-100.0, 4000.0]);
    world.set_group(left, 0).unwrap();
    let met = begins(&mut world).into_iter().find(|event| event.data_a == "left");
    assert!(met.as_ref().is_some_and(|it| it.point.is_some_and(|at| at.y.abs() < 0.1)), "{met:?}");
    assert_near(met.unwrap().normal, [-1.0, 0.0], 0.05);
}

#[test]
fn walking_into_a_foe_begins_every_time_for_any_shapes() {
    for corner in [0.0, 3000.7, 1e6] {
        for (hero, foe) in figures().iter().flat_map(|hero| figures().map(|foe| (hero, foe))) {
            let (mut world, mut events) = (World::new(), Events::new());
            world.set_part_events(true);
            let hero = add(&mut world, "hero", hero, [corner; 2]);
            add(&mut world, "foe", &foe, [corner + 30.0, corner]);
            for walk in (0..100u8).map(f32::from) {
                let start = [corner - walk * 0.037, corner + walk * 0.061 - 3.0];
                world.place_at(hero, start).unwrap();
                world.step(&mut events);
                slide(&mut world, hero, [22.0 + walk * 0.11, 0.0]);
                world.step(&mut events);
                let begins = events.bodies().iter().filter(|event| event.phase == Phase::Begin);
                let normals = Vec::from_iter(begins.map(|event| event.normal.map(|it| it.x < 0.0)));
                assert_eq!(normals, [Some(true)], "{corner}, {walk}");
                assert_eq!(events.parts().first().map(|event| event.phase), Some(Phase::Begin));
            }
        }
    }
}

fn beside_a_wall(hero: &Shape, corner: f32) -> (Named, BodyId) {
    let mut world = World::new();
    let hero = add(&mut world, "hero", hero, [corner; 2]);
    let wall = shape(Part::rect([0.0, -40.0], [9.0, 40.0]));
    add(&mut world, "wall", &wall, [corner + 20.3, corner]);
    (world, hero)
}

#[test]
fn pressing_on_begins_once() {
    for (figure, corner) in figures().iter().flat_map(|it| [(it, 0.0), (it, 70_000.0)]) {
        let (mut world, hero) = beside_a_wall(figure, corner);
        let mut all = Vec::new();
        for frame in 0..60 {
            if frame < 40 || frame % 2 == 0 {
                slide(&mut world, hero, [1.7, 0.3]);
            }
            all.extend(step(&mut world));
        }
        assert_eq!(all, ["+hero wall"]);
        slide(&mut world, hero, [-1.0, 0.0]);
        assert_eq!(step(&mut world), ["-hero wall"]);
    }
}

#[test]
fn a_bump_that_slides_off_begins_and_ends_in_one_step() {
    for figure in figures() {
        let (mut world, hero) = beside_a_wall(&figure, 3000.7);
        slide(&mut world, hero, [7.5, 0.0]);
        assert_eq!(step(&mut world), NOTHING);
        slide(&mut world, hero, [30.0, 120.0]);
        assert_eq!(step(&mut world), ["+hero wall", "-hero wall"]);
    }
}

/// A ball of radius 10 has a rest gap of 0.1.
#[test]
fn only_events_count_the_rest_gap_and_only_for_a_character() {
    for other in [ball(5.0), block(5.0), shape(Part::capsule([0.0, -90.0], [0.0, 90.0], 5.0))] {
        let (mut world, mut parts) = (World::new(), Vec::new());
        world.set_part_events(true);
        let hero = add(&mut world, "hero", &ball(10.0), [0.0, 0.0]);
        add(&mut world, "near", &other, [15.09, 0.0]);
        add(&mut world, "far", &other, [-15.11, 0.0]);
        assert_eq!(step(&mut world), NOTHING);
        world.set_character(hero, true).unwrap();
        world.part_pairs(&mut parts);
        assert_eq!((world.iter_pairs().len(), parts.len()), (0, 0));
        assert_eq!(step(&mut world), ["+hero near", "+hero.? near.?"]);
        assert_eq!(step(&mut world), NOTHING);
        world.set_character(hero, false).unwrap();
        assert_eq!(step(&mut world), ["-hero near", "-hero.? near.?"]);
    }
}

#[test]
fn a_turning_blade_touches_a_character_that_it_passes_within_the_rest_gap() {
    for (length, expected) in [(19.95, &["+hero blade", "-hero blade"][..]), (19.85, &[])] {
        let mut world = World::new();
        world.insert(Body::new(&ball(10.0), "hero").at([0.0, 30.0]).character(true)).unwrap();
        let blade = shape(Part::polyline([[0.0, 0.0], [length, 0.0]]));
        let blade = add(&mut world, "blade", &blade, [0.0, 0.0]);
        world.move_by(blade, Motion::NONE.turning(3.0)).unwrap();
        assert_eq!(step(&mut world), expected);
    }
}

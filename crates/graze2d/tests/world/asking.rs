//! Fitting, leaving a surface, the contacts of bodies, ranges, and calls on many bodies.

use crate::common::{NOTHING, Named, add, ball, level, shape, step};
use graze2d::{
    Body, BulletHits, Bullets, Error, Filter, Motion, Part, Pose, Shape, Slid, Slide, Vec2, World,
};

fn rect(min: [f32; 2], max: [f32; 2]) -> Shape {
    shape(Part::rect(min, max))
}

#[test]
fn a_bullet_meets_a_slid_body_on_its_way_and_not_on_the_short_cut() {
    let (mut world, mut slid, mut hits) = (World::new(), Slid::new(), BulletHits::new());
    add(&mut world, "floor", &rect([-99.0, 21.0], [99.0, 30.0]), [0.0; 2]);
    let hero = add(&mut world, "hero", &ball(1.0), [0.0; 2]);
    world.view().slide(hero, Slide::new([60.0, 60.0]), &mut slid).unwrap();
    world.apply_slide(hero, &slid).unwrap();
    let at = [[10.0, 10.0], [30.0, 10.0], [40.0, 20.0]];
    world.view().cast_bullets(Bullets::still(&at, 0.5), &mut hits).unwrap();
    let [early, late] = hits.hits() else { panic!("{hits:?}") };
    assert_eq!((early.bullet, late.bullet, late.hit.body), (0, 2, hero));
    assert!(early.hit.t < late.hit.t && late.hit.normal.unwrap().x > 0.99, "{hits:?}");
}

#[test]
fn a_shape_fits_where_it_only_touches_solids() {
    let mut world = World::new();
    world.insert(Body::tiles(level(&["###", "# #", "###"]), "map")).unwrap();
    let block = Part::rect([0.0; 2], [16.0; 2]);
    add(&mut world, "water", &shape(block.clone().sensor(true)), [16.0; 2]);
    add(&mut world, "plank", &shape(block.clone().one_way([0.0, -1.0])), [16.0, 20.0]);
    add(&mut world, "line", &shape(Part::polyline([[0.0, 0.0], [99.0, 0.0]])), [100.0, 16.0]);
    let hero = Shape::new([block, Part::circle([8.0; 2], 30.0).sensor(true)]).unwrap();
    let mut fits = |at: [f32; 2], filter| world.view().fits(hero.at(at).unwrap(), filter).unwrap();
    for (at, expected) in [
        ([16.0, 16.0], true),
        ([16.01, 16.0], false),
        ([16.0, 15.99], false),
        ([0.0, 0.0], false),
        ([120.0, 0.0], true),
        ([120.0, 0.01], false),
    ] {
        assert_eq!(fits(at, Filter::ALL), expected, "{at:?}");
    }
    assert!(fits([0.0; 2], Filter::ALL.with_mask(0)));
}

#[test]
fn a_body_fits_by_its_own_layers_and_switches() {
    let legs = Part::rect([-4.0, 0.0], [4.0, 8.0]);
    let head = Part::rect([-4.0, 8.0], [4.0, 16.0]).named("head");
    let (mut world, standing) = (World::new(), Shape::new([legs.clone(), head]).unwrap());
    let hero = world.insert(Body::new(&shape(legs), "hero").with_layers(1)).unwrap();
    let roof = add(&mut world, "roof", &rect([-9.0, 10.0], [9.0, 20.0]), [0.0; 2]);
    let fits = |world: &mut Named| world.view().body_fits(hero, standing.at([0.0; 2]).unwrap());
    assert_eq!(fits(&mut world), Ok(false));
    world.set_mask(roof, 2).unwrap();
    assert_eq!(fits(&mut world), Ok(true));
    world.set_mask(roof, 1).unwrap();
    world.preset_part_enabled(hero, "head", false).unwrap();
    assert_eq!(fits(&mut world), Ok(true));
    world.remove(hero).unwrap();
    assert_eq!(fits(&mut world), Err(Error::StaleBody(hero)));
}

#[test]
fn a_ricochet_crosses_a_room_from_wall_to_wall() {
    let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let ring = square(40.0).into_iter().chain([[-40.0; 2]]);
    let rooms =
        [Part::polygon(square(50.0)).with_hole(square(40.0)), Part::polyline(ring)].map(shape);
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..200 {
        let pose =
            Pose::new([rng.choice([0.0, 40.0, 9000.0]).unwrap(), 0.0]).with_angle(rng.f32() * 6.0);
        let mut world = World::new();
        world.insert(Body::new(&rooms[round % 2], ()).at(pose)).unwrap();
        // The oracle bounces in the room's own frame.
        let (mut local, mut way) = ([0.0f32; 2], [1.0, 0.05 + rng.f32() * 0.9]);
        let mut at = pose.position();
        for _ in 0..6 {
            let times = [0, 1].map(|axis| (40f32.copysign(way[axis]) - local[axis]) / way[axis]);
            let (axis, by) =
                (usize::from(times[1] < times[0]), pose.with_position([0.0; 2]).to_world(way));
            if (times[0] - times[1]).abs() < 1.0 {
                break;
            }
            let hit = world.view().ray_leaving(at, at + by * 200.0, Filter::ALL).unwrap().unwrap();
            local = [0, 1].map(|i| local[i] + way[i] * times[axis]);
            assert!((hit.point - pose.to_world(local)).length() < 0.1, "{round}: {hit:?}");
            assert!((hit.t * 200.0 - times[axis]).abs() < 0.1, "{round}: {hit:?}");
            (at, way[axis]) = (hit.point, -way[axis]);
        }
    }
}

#[test]
fn a_ray_leaves_along_a_row_but_not_into_it() {
    let (mut rng, block) = (fastrand::Rng::with_seed(3), rect([0.0; 2], [16.0; 2]));
    for round in 0..300 {
        let angle = if round % 3 == 0 { 0.0 } else { rng.f32() * 6.0 };
        let pose = Pose::new([rng.choice([0.0, 500.0, 9000.0]).unwrap(), 0.0]).with_angle(angle);
        let mut world = World::new();
        let ids = [[0.0, 0.0], [16.0, 0.0], [32.0, 0.0], [48.0, -8.0]].map(|at| {
            world.insert(Body::new(&block, ()).at(pose.with_position(pose.to_world(at)))).unwrap()
        });
        let (view, x) = (world.view(), rng.choice([0.0, 16.0, 7.3]).unwrap());
        let leave = |from: [f32; 2], to: [f32; 2]| {
            view.ray_leaving(pose.to_world(from), pose.to_world(to), Filter::ALL).unwrap()
        };
        assert_eq!(
            [leave([x, 0.0], [40.0, 0.0]), leave([x, 0.0], [-9.0, 0.0])],
            [None; 2],
            "{round}"
        );
        assert_eq!(leave([x, 0.0], [x + 3.0, -20.0]), None, "{round}");
        let wall = leave([x, 0.0], [96.0 - x, 0.0]).unwrap();
        assert!(wall.body == ids[3] && (wall.t - 0.5).abs() < 1e-3, "{round}: {wall:?}");
        for (from, to) in
            [([7.0, 0.0], [9.0, 9.0]), ([7.0, 0.0], [40.0, 1.0]), ([7.0, 1.0], [7.0, -9.0])]
        {
            let hit = leave(from, to).unwrap();
            assert!(hit.body == ids[0] && hit.t < 0.002, "{round}: {hit:?}");
        }
        let plain = view.ray(pose.to_world([7.0, -1.0]), pose.to_world([9.0, 9.0]), Filter::ALL);
        assert_eq!(leave([7.0, -1.0], [9.0, 9.0]), plain.unwrap());
    }
}

#[test]
fn only_solid_parts_that_are_on_push_bodies_apart() {
    let pushbox = Part::rect([-12.0, -60.0], [12.0, 0.0]).named("push");
    let hurtbox = Part::rect([-14.0, -70.0], [14.0, 0.0]).sensor(true);
    let fighter = Shape::new([pushbox, hurtbox]).unwrap();
    let mut world = World::wrapping(Some(200.0), None).unwrap();
    let [red, blue] = [10.0, 30.0].map(|x| add(&mut world, "fighter", &fighter, [x, 0.0]));
    let pushes = |world: &mut Named| {
        let mut found = Vec::new();
        world.view().contacts_of(red, &mut found).unwrap();
        Vec::from_iter(found.iter().map(|found| (found.body, found.contact.push.x)))
    };
    let pair = |world: &Named| {
        graze2d::contact(world.posed(red).unwrap(), world.posed(blue).unwrap()).map(|c| c.push.x)
    };
    assert_eq!((pushes(&mut world), pair(&world)), (vec![(blue, -4.0)], Some(-4.0)));

    type Change<'a> = &'a dyn Fn(&mut Named) -> Result<(), Error>;
    let changes: [Change<'_>; 5] = [
        &|world| world.place_at(blue, [36.0, 0.0]),
        &|world| world.set_sensor(red, true),
        &|world| world.set_sensor(blue, true),
        &|world| world.set_part_enabled(red, "push", false),
        &|world| world.set_part_enabled(blue, "push", false),
    ];
    for change in changes {
        let mut world = world.clone();
        change(&mut world).unwrap();
        assert_eq!((pushes(&mut world), pair(&world)), (vec![], Some(0.0)));
    }
    world.place_at(blue, [189.0, 0.0]).unwrap();
    assert_eq!(pushes(&mut world), [(blue, 3.0)]);
    world.set_mask(blue, 0).unwrap();
    assert_eq!(pushes(&mut world), []);
}

#[test]
fn a_bodys_contact_with_a_map_leads_out_of_all_its_tiles() {
    let (mut world, mut found) = (World::new(), Vec::new());
    let map = world.insert(Body::tiles(level(&["    ", "####"]), "map")).unwrap();
    let hero = add(&mut world, "hero", &rect([0.0, -8.0], [8.0, 0.0]), [15.5, 21.0]);
    world.view().contacts_of(hero, &mut found).unwrap();
    let [only] = found[..] else { panic!("{found:?}") };
    assert!((only.contact.push - Vec2::new(0.0, -5.0)).length() < 1e-3, "{only:?}");
    assert!(only.body == map && matches!(only.cell, Some([0 | 1, 1])), "{only:?}");
    assert!(world.view().contacts_of(map, &mut found).is_err());
}

#[test]
fn a_range_must_be_a_length() {
    let mut world = Named::new();
    for range in [-1.0, f32::NAN, f32::INFINITY] {
        let error = world.view().nearest([0.0; 2], Filter::ALL.with_range(range)).unwrap_err();
        assert!(error.to_string().contains("range"), "{error}");
    }
}

#[test]
fn many_bodies_are_placed_all_or_not_at_all() {
    let mut world = World::new();
    let [a, b, gone] = ["a", "b", "gone"].map(|name| add(&mut world, name, &ball(1.0), [0.0; 2]));
    let map = world.insert(Body::tiles(level(&["#"]), "map")).unwrap();
    world.remove(gone).unwrap();
    world.move_by(a, [1.0, 0.0]).unwrap();
    let (before, turned) = (world.state_hash(), Pose::new([5.0, 6.0]).with_angle(1.0));
    let refused = [
        world.place_many_at(&[a, b], &[[1.0; 2]]),
        world.place_many_at(&[a, b], &[[1.0; 2], [f32::NAN; 2]]),
        world.place_many_at(&[a, gone], &[[1.0; 2]; 2]),
        world.place_many(&[a], &[turned; 2]),
        world.place_many(&[a, b], &[turned, turned.with_scale(0.0)]),
        world.place_many(&[a, map], &[turned; 2]),
    ];
    assert!(refused.iter().all(Result::is_err) && world.state_hash() == before, "{refused:?}");

    let mut singly = world.clone();
    world.place_many(&[a, b], &[turned; 2]).unwrap();
    world.place_many_at(&[map, b], &[[7.0; 2], [8.0; 2]]).unwrap();
    singly.place(a, turned).unwrap();
    singly.place(b, turned.with_position([8.0; 2])).unwrap();
    singly.place_at(map, [7.0; 2]).unwrap();
    assert_eq!(world.state_hash(), singly.state_hash());
}

#[test]
fn many_bodies_are_moved_all_or_not_at_all() {
    let mut world = World::wrapping(Some(100.0), None).unwrap();
    let [a, b, gone] = ["a", "b", "gone"].map(|name| add(&mut world, name, &ball(1.0), [0.0; 2]));
    let map = world.insert(Body::tiles(level(&["#"]), "map")).unwrap();
    let pole = Shape::new([Part::rect([-1.0, -90.0], [1.0, 90.0])]).unwrap();
    let too_long_to_turn = add(&mut world, "pole", &pole, [0.0; 2]);
    world.remove(gone).unwrap();
    world.move_by(b, Motion::new([0.0, -1.6e7]).turning(200.0)).unwrap();
    let (before, near, spun) = (world.state_hash(), [[1.0; 2]; 2], world.pose(b).unwrap().angle());
    let refused = [
        world.move_many(&[a, b], &near[..1], None),
        world.move_many(&[a, b], &near, Some(&[0.0])),
        world.move_many(&[a, b], &[[1.0; 2], [f32::NAN; 2]], None),
        world.move_many(&[a, b], &near, Some(&[0.0, f32::NAN])),
        world.move_many(&[a, b], &[[1.0; 2], [0.0, -1.68e7]], None),
        world.move_many(&[a, b], &near, Some(&[0.0, spun + 3.0])),
        world.move_many(&[a, gone], &near, None),
        world.move_many(&[a, a], &near, None),
        world.move_many(&[a, map], &near, Some(&[1.0; 2])),
        world.move_many(&[a, too_long_to_turn], &near, Some(&[1.0; 2])),
    ];
    assert!(refused.iter().all(Result::is_err) && world.state_hash() == before, "{refused:?}");

    world.move_many(&[a, map], &[[98.0, 3.0], [4.0, 5.0]], Some(&[6.0, 0.0])).unwrap();
    world.move_many(&[a], &[[97.0, 4.0]], None).unwrap();
    assert_eq!(world.pose(a), Ok(Pose::new([97.0, 4.0]).with_angle(6.0)));
    let motion = world.motion(a).unwrap();
    assert_eq!(motion.displacement(), [-3.0, 4.0].into());
    assert!((motion.turn() + 0.283).abs() < 0.001);
    assert_eq!(world.motion(map), Ok(Motion::new([4.0, 5.0])));
}

#[test]
fn clearing_ends_overlaps_and_leaves_handles_stale() {
    let mut world = World::new();
    let old = ["a", "b", "gone"].map(|name| add(&mut world, name, &ball(1.0), [0.0; 2]));
    world.remove(old[2]).unwrap();
    assert_eq!(step(&mut world), ["+a b"]);
    world.clear();
    assert!(world.is_empty());
    let new = add(&mut world, "new", &ball(1.0), [9.0, 0.0]);
    assert!(old.iter().all(|&id| !world.contains(id)));
    assert_eq!(world.view().nearest([0.0; 2], Filter::ALL).unwrap().unwrap().body, new);
    assert_eq!(step(&mut world), ["-a b"]);
    assert_eq!(step(&mut world), NOTHING);
}

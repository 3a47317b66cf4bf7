//! Hitboxes, hurtboxes and animation.

use crate::common::{NOTHING, Named, add, ball, shape, step};
use graze2d::{BodyId, Events, Part, PartLabel, PartPair, Phase, Shape, World};

const HIT: u32 = 1;
const HURT: u32 = 2;

/// A frame of a fighter who faces +x, with a blow at some height.
fn frame(blow: Option<(&str, f32)>) -> Shape {
    let hurt = |part: Part| part.with_layers(HURT).with_mask(HIT);
    let head = hurt(Part::circle([0.0, -20.0], 4.0).named("head"));
    let legs = hurt(Part::rect([-4.0, -10.0], [4.0, 0.0]).named("legs"));
    let blow = blow.map(|(name, y)| {
        Part::capsule([4.0, y], [18.0, y], 1.0).named(name).with_layers(HIT).with_mask(HURT)
    });
    Shape::new(blow.into_iter().chain([head, legs])).unwrap()
}

fn bout(apart: f32) -> (Named, BodyId, BodyId) {
    let mut world = World::new();
    world.set_part_events(true);
    let red = add(&mut world, "red", &frame(None), [0.0, 0.0]);
    let blue = add(&mut world, "blue", &frame(None), [apart, 0.0]);
    world.set_flip(blue, true).unwrap();
    (world, red, blue)
}

#[test]
fn hurtboxes_ignore_each_other() {
    assert_eq!(step(&mut bout(1.0).0), NOTHING);
}

#[test]
fn a_hit_names_both_parts_and_the_place() {
    let ((mut world, red, _), mut events) = (bout(20.0), Events::new());
    world.set_shape(red, &frame(Some(("jab", -20.0)))).unwrap();
    world.step(&mut events);
    let [hit] = events.parts() else { panic!("{events:?}") };
    assert_eq!([hit.part_a.name(), hit.part_b.name()], [Some("jab"), Some("head")]);
    assert!((16.0..=19.0).contains(&hit.point.x) && (hit.point.y + 20.0).abs() <= 1.0, "{hit:?}");
}

#[test]
fn a_trade_reports_both_blows() {
    let (mut world, red, blue) = bout(20.0);
    [red, blue]
        .into_iter()
        .for_each(|id| world.set_shape(id, &frame(Some(("jab", -20.0)))).unwrap());
    let mut events = step(&mut world);
    events.sort();
    assert_eq!(events, ["+red blue", "+red.head blue.jab", "+red.jab blue.head"]);
}

#[test]
fn a_kick_after_a_jab_begins_while_the_bodies_still_overlap() {
    let (mut world, red, blue) = bout(20.0);
    let mut show = |blow| {
        world.set_shape(red, &frame(Some(blow))).unwrap();
        let mut events = step(&mut world);
        events.sort();
        events
    };
    assert_eq!(show(("jab", -20.0)), ["+red blue", "+red.jab blue.head"]);
    assert_eq!(show(("jab", -19.0)), NOTHING);
    assert_eq!(show(("kick", -5.0)), ["+red.kick blue.legs", "-red.jab blue.head"]);
    world.remove(blue).unwrap();
    assert_eq!(step(&mut world), ["-red blue", "-red.kick blue.legs"]);
}

#[test]
fn a_part_stays_off_across_frames() {
    let (mut world, red, blue) = bout(20.0);
    world.set_part_enabled(blue, "head", false).unwrap();
    world.set_shape(red, &frame(Some(("jab", -20.0)))).unwrap();
    world.set_shape(blue, &frame(Some(("kick", 9.0)))).unwrap();
    assert_eq!(step(&mut world), NOTHING);
    world.set_part_enabled(blue, "head", true).unwrap();
    assert_eq!(step(&mut world), ["+red blue", "+red.jab blue.head"]);
}

#[test]
fn swapping_and_flipping_frames_reports_nothing() {
    let mut world = World::new();
    let frames = [ball(4.0), shape(Part::rect([-3.0, -9.0], [12.0, 0.0]))];
    let hero = add(&mut world, "hero", &frames[0], [0.0, 0.0]);
    add(&mut world, "water", &ball(2.0), [0.0, 1.0]);
    assert_eq!(step(&mut world), ["+hero water"]);
    for tick in 0..8 {
        world.set_shape(hero, &frames[tick % 2]).unwrap();
        world.set_flip(hero, tick % 3 == 0).unwrap();
        assert_eq!(step(&mut world), NOTHING);
    }
}

#[test]
fn a_laser_grows_and_bends_without_changing_its_twin() {
    let beam = shape(Part::capsule([0.0, 0.0], [1.0, 0.0], 0.5).named("beam"));
    let mut world = World::new();
    let laser = add(&mut world, "laser", &beam, [0.0, 0.0]);
    let twin = add(&mut world, "twin", &beam, [0.0, -3.0]);
    add(&mut world, "ahead", &ball(4.0), [100.0, 0.0]);
    add(&mut world, "aside", &ball(4.0), [50.0, 80.0]);
    let mut reshape = |points: &[[f32; 2]]| {
        world.reshape_line(laser, "beam", points, 0.5).unwrap();
        step(&mut world)
    };
    assert_eq!(reshape(&[[0.0, 0.0], [95.0, 0.0]]), NOTHING);
    assert_eq!(reshape(&[[0.0, 0.0], [95.5, 0.0]]), ["+laser ahead"]);
    assert_eq!(reshape(&[[0.0, 0.0], [300.0, 0.0]]), NOTHING);
    assert_eq!(reshape(&[[0.0, 0.0], [50.0, 0.0], [50.0, 90.0]]), ["-laser ahead", "+laser aside"]);
    assert!(world.reshape_line(twin, "hilt", &[[0.0; 2]], 9.0).is_err());
    assert_eq!(world.shape(twin).unwrap().reach(), beam.reach());
}

/// In each case the jab, which reaches 19, would hit a head at 16 only where the step starts.
#[test]
fn a_hitbox_that_appears_is_met_only_where_it_ends() {
    let jab = frame(Some(("jab", -20.0)));
    let by_shape = |world: &mut Named, red| world.set_shape(red, &jab).unwrap();
    let by_switch = |world: &mut Named, red| world.set_part_enabled(red, "jab", true).unwrap();
    for is_switched in [false, true] {
        for [red_move, blue_move] in [[-20.0, 0.0], [0.0, 20.0], [-2.0, 2.0]] {
            let (mut world, red, blue) = bout(20.0);
            if is_switched {
                world.set_shape(red, &jab).unwrap();
                world.set_part_enabled(red, "jab", false).unwrap();
            }
            assert_eq!(step(&mut world), NOTHING);
            world.move_by(red, [red_move, 0.0]).unwrap();
            world.move_by(blue, [blue_move, 0.0]).unwrap();
            if is_switched {
                by_switch(&mut world, red)
            } else {
                by_shape(&mut world, red)
            }
            assert_eq!(step(&mut world), NOTHING);
        }
    }
}

#[test]
fn a_new_hitbox_hits_what_it_ends_in_and_what_runs_through_it() {
    let ((mut world, red, blue), mut events) = (bout(60.0), Events::new());
    world.move_by(red, [40.0, 0.0]).unwrap();
    world.set_shape(red, &frame(Some(("jab", -20.0)))).unwrap();
    world.step(&mut events);
    let ([body], [part]) = (events.bodies(), events.parts()) else { panic!("{events:?}") };
    assert_eq!([(body.t, body.normal), (part.t, part.normal)], [(1.0, None); 2]);

    world.place_at(blue, [50.0, -100.0]).unwrap();
    step(&mut world);
    world.set_shape(red, &frame(Some(("kick", -20.0)))).unwrap();
    world.move_by(blue, [0.0, 105.0]).unwrap();
    let passes = ["+red.kick blue.legs", "-red.kick blue.legs", "+red.kick blue.head"];
    assert_eq!(step(&mut world), [&["+red blue"], &passes[..]].concat());
}

#[test]
fn a_hitbox_that_goes_and_comes_back_within_a_step_is_still_swept() {
    let (jab, (mut world, red, _)) = (frame(Some(("jab", -20.0))), bout(50.0));
    world.set_shape(red, &jab).unwrap();
    world.clear_motions();
    [false, true].into_iter().for_each(|on| world.set_part_enabled(red, "jab", on).unwrap());
    [frame(None), jab].iter().for_each(|shape| world.set_shape(red, shape).unwrap());
    world.move_by(red, [100.0, 0.0]).unwrap();
    let passes = ["+red blue", "-red blue", "+red.jab blue.head", "-red.jab blue.head"];
    assert_eq!(step(&mut world), passes);
}

#[test]
fn an_end_has_the_layers_of_a_part_that_is_gone() {
    let ((mut world, red, blue), mut events) = (bout(20.0), Events::new());
    world.set_shape(red, &frame(Some(("jab", -20.0)))).unwrap();
    for phase in [Phase::Begin, Phase::End] {
        world.step(&mut events);
        let [event] = events.parts() else { panic!("{events:?}") };
        assert_eq!((event.phase, event.layers_a, event.layers_b), (phase, HIT, HURT));
        world.set_shape(red, &frame(None)).unwrap();
        world.remove(blue).ok();
    }
}

#[test]
fn the_parts_that_overlap_now_need_no_events() {
    let ((mut world, red, blue), mut found) = (bout(20.0), Vec::new());
    world.set_part_events(false);
    world.set_muted(red, true).unwrap();
    world.set_shape(red, &frame(Some(("jab", -20.0)))).unwrap();
    world.set_shape(blue, &frame(Some(("kick", -5.0)))).unwrap();
    step(&mut world);
    let words = |found: &[PartPair]| {
        let name = |part: &PartLabel| part.name().unwrap().to_owned();
        let both = |it: &PartPair| format!("{} {}", name(&it.part_a), name(&it.part_b));
        Vec::from_iter(found.iter().map(both))
    };
    world.part_pairs(&mut found);
    assert_eq!(words(&found), ["jab head", "legs kick"]);

    world.set_part_enabled(blue, "kick", false).unwrap();
    world.view().part_pairs_of(blue, &mut found).unwrap();
    assert_eq!(words(&found), ["head jab"]);
    let PartPair { a, b, layers_a, layers_b, point, .. } = found[0];
    assert_eq!((a, b, layers_a, layers_b), (blue, red, HURT, HIT));
    assert!((16.0..=19.0).contains(&point.x) && (point.y + 20.0).abs() <= 1.0, "{point:?}");
}

//! Groups, and muted bodies and layers.

use crate::common::{NOTHING, Named, add, ball, step};
use graze2d::{Body, BodyId, BulletHits, Bullets, Slid, Slide, World};

fn overlapping() -> (Named, [BodyId; 2]) {
    let mut world = World::new();
    world.set_part_events(true);
    let ids = [("a", 0.0), ("b", 1.0)].map(|(name, x)| add(&mut world, name, &ball(1.0), [x, 0.0]));
    assert_eq!(step(&mut world), ["+a b", "+a.? b.?"]);
    (world, ids)
}

fn is_blocked(world: &mut Named, id: BodyId) -> bool {
    let mut slid = Slid::new();
    world.place_at(id, [-9.0, 0.0]).unwrap();
    world.view().slide(id, Slide::new([20.0, 0.0]), &mut slid).unwrap();
    world.apply_slide(id, &slid).unwrap();
    slid.position().x < 0.0
}

#[test]
fn bodies_of_one_group_never_meet() {
    let ((mut world, [a, b]), mut found) = (overlapping(), Vec::new());
    world.set_group(a, 7).unwrap();
    world.set_group(b, 8).unwrap();
    assert_eq!(step(&mut world), NOTHING);
    world.set_group(b, 7).unwrap();
    world.view().overlaps_of(a, &mut found).unwrap();
    assert_eq!((world.iter_pairs().len(), found.len()), (0, 0));
    assert_eq!(step(&mut world), ["-a b", "-a.? b.?"]);
    assert!(!is_blocked(&mut world, a));
    assert_eq!(step(&mut world), NOTHING);
    world.set_group(b, 0).unwrap();
    assert!(is_blocked(&mut world, a));
    assert_eq!(step(&mut world), ["+a b", "+a.? b.?"]);
}

#[test]
fn muting_ends_an_overlap_once_and_hides_it_from_nothing_but_events() {
    let by_body = |world: &mut Named, id, muted| world.set_muted(id, muted).unwrap();
    let by_layers = |world: &mut Named, _, muted| world.set_layers_muted(!0, !0, muted);
    for mute in [by_body, by_layers] {
        let ((mut world, [a, b]), mut hits) = (overlapping(), BulletHits::new());
        mute(&mut world, b, true);
        assert_eq!(step(&mut world), ["-a b", "-a.? b.?"]);
        for (x, pairs) in [(9.0, 0), (0.5, 1)] {
            world.move_to(a, [x, 0.0]).unwrap();
            assert_eq!(step(&mut world), NOTHING);
            assert_eq!([world.clone().iter_pairs().len(), world.iter_pairs().len()], [pairs; 2]);
        }
        world.view().cast_bullets(Bullets::still(&[[1.9, 0.0]], 0.0), &mut hits).unwrap();
        assert_eq!(hits.hits()[0].hit.body, b);

        // The step that moves it leaves the pair untested, and nothing asks before it is unmuted.
        world.move_by(a, [0.1, 0.0]).unwrap();
        assert_eq!(step(&mut world), NOTHING);
        mute(&mut world, b, false);
        assert_eq!(step(&mut world), ["+a b", "+a.? b.?"]);
        mute(&mut world, b, true);
        assert!(is_blocked(&mut world, a));
        assert_eq!(step(&mut world), ["-a b", "-a.? b.?"]);
        world.remove(b).unwrap();
        assert_eq!(step(&mut world), NOTHING);
    }
}

#[test]
fn two_bodies_are_muted_only_if_all_the_layers_that_they_meet_through_are() {
    const BAT: u32 = 1;
    const FLYING: u32 = 2;
    let is_heard = |ours: [u32; 2], theirs: [u32; 2]| {
        let mut world = World::new();
        world.set_layers_muted(BAT, BAT, true);
        for [layers, mask] in [ours, theirs] {
            world.insert(Body::new(&ball(1.0), "").with_layers(layers).with_mask(mask)).unwrap();
        }
        !step(&mut world).is_empty()
    };
    assert!(!is_heard([BAT, !0], [BAT, !0]));
    assert!(is_heard([BAT, !0], [!0, !0]) && is_heard([!0, !0], [!0, !0]));
    assert!(is_heard([BAT | FLYING, !0], [BAT, !0]));
    assert!(!is_heard([BAT | FLYING, !FLYING], [BAT | FLYING, !FLYING]));
}

//! Rollback, and the stored form.

use crate::oracle::Edit;
use crate::*;
use graze2d::{Events, Slid, Slide};

/// An edit, a slide and a step, and all that they give.
fn frame(world: &mut World, [terrain, hero]: [BodyId; 2], frame: u64) -> String {
    let (edit, mut slid, mut events) =
        (Edit::random(&mut Rng::with_seed(frame), [200, 120]), Slid::new(), Events::new());
    let edit = if edit.fills {
        world.fill(terrain, edit.brush())
    } else {
        world.carve(terrain, edit.brush())
    };
    world.view().slide(hero, Slide::new([1.0, 6.0]).with_up([0.0, -1.0]), &mut slid).unwrap();
    world.apply_slide(hero, &slid).unwrap();
    world.step(&mut events);
    format!("{edit:?} {slid:?} {:?} {:?} {}", events.bodies(), events.parts(), world.state_hash())
}

#[test]
fn a_rollback_and_a_stored_copy_go_on_as_the_original() {
    let (mut world, terrain) = world_of(&ground([200, 120], 40.0));
    let ids = [terrain, world.insert(Body::new(&ball(5.0), ()).at([60.0, 30.0])).unwrap()];
    world.set_part_events(true);
    world.set_conveyor(terrain, [0.1, 0.0]).unwrap();
    for start in (0..48).step_by(6) {
        let saved = world.clone();
        let play =
            |world: &mut World| Vec::from_iter((start..start + 6).map(|at| frame(world, ids, at)));
        let mut from_json: World =
            serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
        let mut from_bytes: World =
            postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap();
        let wanted = play(&mut world);
        assert_ne!(world.state_hash(), saved.state_hash());
        world.clone_from(&saved);
        assert_eq!(play(&mut world), wanted);
        assert_eq!(play(&mut from_json), wanted);
        assert_eq!(play(&mut from_bytes), wanted);
        world.validate();
    }
}

#[test]
fn any_terrain_comes_back_bit_for_bit() {
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let size = [0; 2].map(|_| [1, 30, 31, 32, 63, 90][rng.usize(..6)]);
        let noise = Vec::from_iter((0..90 * 90).map(|_| rng.u8(..)));
        let mut terrain =
            Terrain::from_alpha(size, 1.0, |x, y| noise[(y * 90 + x) as usize]).unwrap();
        (0..seed % 8).for_each(|_| _ = Edit::random(rng, size).apply(&mut terrain));
        let copy: Terrain =
            postcard::from_bytes(&postcard::to_allocvec(&terrain).unwrap()).unwrap();
        assert_eq!(hash(&copy), hash(&terrain), "seed {seed}");
    }
}

const STORED: &str = r#"{"version":1,"size":[2,2],"cell_size":8.0,"rows":[[],[],[0,512],[0,512]],"columns":[[320,512],[320,512],[320,512],[320,512]]}"#;

#[test]
fn the_stored_form_is_pinned() {
    let terrain = Terrain::from_shape([2; 2], 8.0, &rect([0.0, 10.0], [16.0; 2])).unwrap();
    assert_eq!(serde_json::to_string(&terrain).unwrap(), STORED);
    assert_eq!(hash(&serde_json::from_str(STORED).unwrap()), hash(&terrain));
}

#[test]
fn damaged_data_is_an_error_or_a_sound_terrain() {
    for (old, new) in [
        (":1,", ":2,"),
        ("[2,2]", "[2,3]"),
        ("[0,512]", "[0]"),
        ("[0,512]", "[9,0]"),
        ("512", "513"),
    ] {
        assert!(serde_json::from_str::<Terrain>(&STORED.replacen(old, new, 1)).is_err(), "{new}");
    }
    let (rng, mut terrain, mut read) = (&mut Rng::with_seed(1), ground([40; 2], 20.0), 0);
    terrain.carve(ball(12.0).at([28.0, 22.0]).unwrap()).unwrap();
    for _ in 0..3000 {
        let mut bytes = postcard::to_allocvec(&terrain).unwrap();
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u8(..8);
        if let Ok(terrain) = postcard::from_bytes::<Terrain>(&bytes) {
            let mut world = world_of(&terrain).0;
            assert!(
                world
                    .view()
                    .push_out(ball(3.0).at([8.0, 30.0]).unwrap(), Filter::ALL)
                    .unwrap()
                    .is_some()
            );
            read += 1;
        }
    }
    assert!(read > 100, "{read}");
}

#[test]
fn a_version_1_terrain_opens_whole() {
    let mut terrain = ground([90, 70], 20.0);
    terrain.carve(ball(9.5).at([31.0, 24.0]).unwrap()).unwrap();
    let from_json = serde_json::from_str(include_str!("../data/terrain-1.json")).unwrap();
    let from_bytes = postcard::from_bytes(include_bytes!("../data/terrain-1.postcard")).unwrap();
    for stored in [from_json, from_bytes] {
        assert_eq!((alphas(&stored), hash(&stored)), (alphas(&terrain), hash(&terrain)));
    }
}

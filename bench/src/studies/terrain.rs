//! What a terrain costs beyond its workloads: loading, and each kind of edit.

use std::f32::consts::FRAC_PI_8;
use std::hint::black_box;
use std::io::Cursor;

use graze2d::{Body, Filter, PixelRect, Terrain, World};
use scenes::terrain::{Battlefield, Carve, Crater};
use scenes::{Contender, Scene, Vec2};

use super::trial::{Trial, against_first};
use crate::clock::thread_ms;
use crate::ours::circle;
use crate::ours::terrain::{Digger, pose_of, with_craters};
use crate::race::Settings;
use crate::report::Table;

pub fn loading(settings: Settings) -> Table {
    let level = with_craters(&Battlefield::new(settings.size(2000)).ground);
    let size @ [width, height] = level.size();
    let mut alphas = vec![0; (width * height) as usize];
    level.read_alpha(PixelRect { corner: [0; 2], size }, &mut alphas).unwrap();
    // One flat colour, which is the quickest picture to decode.
    let picture = |alpha: fn(u8) -> u8| {
        Vec::from_iter(alphas.iter().flat_map(|&it| [120, 80, 40, alpha(it)]))
    };
    let [soft, hard] = [picture(|alpha| alpha), picture(|alpha| 255 * (alpha >> 7))];
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&soft).unwrap();

    let decode = move || {
        let mut reader = png::Decoder::new(Cursor::new(&file)).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut rgba).unwrap();
        black_box(rgba);
    };
    let load = |rgba: Vec<u8>| -> Trial {
        let alpha = move |x: u32, y: u32| rgba[4 * (y * width + x) as usize + 3];
        Box::new(move || {
            thread_ms(|| _ = black_box(Terrain::from_alpha(size, 1.0, &alpha).unwrap()))
        })
    };
    against_first(
        settings,
        [
            ("Decoding the PNG", Box::new(move || thread_ms(&decode))),
            ("A terrain from it, with soft edges", load(soft)),
            ("With hard edges", load(hard)),
        ],
    )
}

/// A trial of the `carve` workload, in which `before` comes before each crater and `after` after it.
fn carving<'a>(
    settings: Settings,
    mut before: impl FnMut(&mut Digger, &Crater) + 'a,
    mut after: impl FnMut(&mut World, &Crater) + 'a,
) -> Trial<'a> {
    let mut scene = Carve::new(settings.size(2048));
    let mut digger = Digger::new(&scene);
    Box::new(move || {
        let batch = Vec::from_iter((0..scene.batch()).map(|_| {
            scene.advance();
            scene.clone()
        }));
        digger.prepare(&scene);
        digger.hits();
        let frame = |scene: &Carve| {
            let crater = &scene.ground.craters[scene.shots.len() - 1];
            before(&mut digger, crater);
            digger.frame(scene);
            after(&mut digger.world, crater);
        };
        thread_ms(|| batch.iter().for_each(frame)) / batch.len() as f64
    })
}

pub fn craters(settings: Settings) -> Table {
    let (mut saved, mut islands, blast) = (World::new(), Vec::new(), circle(1.0));
    let all_round = |world: &mut World, &Crater { center, radius }: &Crater| {
        for way in (0..16u8).map(|step| Vec2::from_angle(FRAC_PI_8 * f32::from(step))) {
            let [from, to] = [-1.0, 1.0].map(|side| center + way * (radius + side));
            black_box(world.view().ray(from, to, Filter::ALL).unwrap());
        }
    };
    let mut deep = World::new();
    let solid =
        Terrain::from_shape([if settings.small { 512 } else { 16_384 }; 2], 1.0, &circle(30_000.0))
            .unwrap();
    let (middle, hero) = (solid.size().map(|side| 0.4 * side as f32), circle(8.0));
    deep.insert(Body::terrain(solid, ())).unwrap();
    let free = move || {
        thread_ms(|| {
            _ = black_box(deep.view().push_out(hero.at(middle).unwrap(), Filter::ALL).unwrap())
        })
    };
    against_first(
        settings,
        [
            ("A crater and one query", carving(settings, |_, _| {}, |_, _| {})),
            ("With 16 more all round it", carving(settings, |_, _| {}, all_round)),
            (
                "With a copy for rollback before it",
                carving(settings, |it, _| saved.clone_from(&it.world), |_, _| {}),
            ),
            (
                "With a search for islands before it",
                carving(
                    settings,
                    |it, crater| {
                        _ = it
                            .world
                            .cut(it.ground, blast.at(pose_of(crater)).unwrap(), &mut islands)
                            .unwrap()
                    },
                    |_, _| {},
                ),
            ),
            ("Freeing a character from 6,500 pixels deep", Box::new(free)),
        ],
    )
}

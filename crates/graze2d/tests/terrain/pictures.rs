//! Terrains from pictures, masks, and the pixels that are read back.

use crate::oracle::Edit;
use crate::*;
use graze2d::Brush;

/// The alpha of a region, from so many samples each way in a pixel.
fn drawn(samples: u32, is_in: impl Fn(Vec2) -> bool) -> impl Fn(u32, u32) -> u8 {
    move |x, y| {
        let place = |pixel: u32, at: u32| pixel as f32 + (at as f32 + 0.5) / samples as f32;
        let all = samples * samples;
        let count =
            (0..all).filter(|at| is_in(Vec2::new(place(x, at % samples), place(y, at / samples))));
        ((255 * count.count() as u32 + all / 2) / all) as u8
    }
}

/// The greatest distance and angle from a slope's true surface to the terrain's.
fn errors_of_slopes(samples: u32) -> [f32; 2] {
    let mut worst = [0.0; 2];
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let (sin, cos) = (seed as f32 * 0.7 + 0.01).sin_cos();
        let (normal, middle) = (Vec2::new(cos, sin), Vec2::new(40.0, 40.0) + vector(rng, 1.0));
        let alpha = drawn(samples, |at| (at - middle).dot(normal) < 0.0);
        let pixels = Vec::from_iter((0..80 * 80).map(|at| alpha(at % 80, at / 80)));
        let terrain = Terrain::from_alpha([80; 2], 1.0, |x, y| pixels[(y * 80 + x) as usize]);
        let mut world = world_of(&terrain.unwrap()).0;
        for step in -300..300 {
            let point = middle + Vec2::new(-sin, cos) * (step as f32 * 0.113);
            let hit = ray(&mut world, point + normal, point - normal).unwrap();
            let errors = [(hit.point - point).length(), degrees_apart(hit.normal.unwrap(), normal)];
            worst = [0, 1].map(|at| errors[at].max(worst[at]));
        }
    }
    worst
}

#[test]
fn a_soft_slope_is_straight() {
    for samples in [4, 16] {
        let [distance, angle] = errors_of_slopes(samples);
        assert!(distance <= 0.25 && angle <= 5.0, "{samples}: {distance} and {angle}°");
    }
}

#[test]
fn the_stairs_of_a_hard_slope_are_smoothed() {
    let [distance, angle] = errors_of_slopes(1);
    assert!(distance <= 0.6 && angle <= 10.0, "{distance} and {angle}°");
}

#[test]
fn a_soft_disc_is_round() {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let (radius, center) =
            (8.0 + 32.0 * rng.f32().powi(3), Vec2::new(44.0, 44.0) + vector(rng, 1.0));
        let alpha = drawn(16, |at| (at - center).length() < radius);
        let pixels = Vec::from_iter((0..88 * 88).map(|at| alpha(at % 88, at / 88)));
        let terrain = Terrain::from_alpha([88; 2], 1.0, |x, y| pixels[(y * 88 + x) as usize]);
        let mut world = world_of(&terrain.unwrap()).0;
        for (sin, cos) in (0..600).map(|step| (step as f32 * 0.0105).sin_cos()) {
            let way = Vec2::new(cos, sin);
            let hit = ray(&mut world, center + way * 50.0, center).unwrap();
            assert!(((hit.point - center).length() - radius).abs() <= 0.25, "seed {seed}: {hit:?}");
            let apart = degrees_apart(hit.normal.unwrap(), way);
            assert!(
                apart <= if radius < 16.0 { 8.0 } else { 5.0 },
                "seed {seed}: {apart}° at a radius of {radius}"
            );
        }
    }
}

#[test]
fn pixel_art_keeps_its_flats_and_its_thin_walls() {
    let blocks =
        [[0, 40, 90, 64], [10, 10, 12, 40], [20, 5, 50, 7], [60, 20, 80, 38], [30, 30, 32, 32]];
    let is_in = |x, y| {
        blocks.iter().any(|&[left, top, right, bottom]| {
            (left..right).contains(&x) && (top..bottom).contains(&y)
        })
    };
    for solid in [255, 0] {
        let terrain =
            Terrain::from_alpha([90, 64], 2.0, |x, y| if is_in(x, y) { solid } else { !solid });
        let (world, id) = world_of(&terrain.unwrap());
        for [a, b] in outline(&world, id) {
            let is_flat = (a.x == b.x && a.x % 2.0 == 0.0) || (a.y == b.y && a.y % 2.0 == 0.0);
            assert!(is_flat || [(b - a).x.abs(), (b - a).y.abs()] == [1.0; 2], "{a:?} to {b:?}");
        }
    }
}

#[test]
fn a_slanted_line_of_single_pixels_is_a_wall() {
    let mut world =
        world_of(&Terrain::from_alpha([70; 2], 1.0, |x, y| if x == y { 255 } else { 0 }).unwrap())
            .0;
    assert!(
        (10..1300)
            .all(|step| ray(&mut world, [0.1 * step as f32, 0.0], [0.0, 0.1 * step as f32])
                .is_some())
    );
}

#[test]
fn the_pixels_are_read_back_and_change_only_in_the_rectangle_to_redraw() {
    for seed in seeds(20) {
        let (rng, size) = (&mut Rng::with_seed(seed), [97, 64]);
        let mut terrain = ground(size, 20.3);
        let mut texture = alphas(&terrain);
        assert_eq!([19, 20, 21].map(|y| texture[y * 97 + 50]), [0, 179, 255]);
        for _ in 0..20 {
            let (edit, before) = (Edit::random(rng, size).apply(&mut terrain), texture.clone());
            let rect @ PixelRect { corner: [left, top], size: [width, height] } =
                edit.redraw.unwrap_or_default();
            let mut patch = vec![7; (width * height) as usize];
            terrain.read_alpha(rect, &mut patch).unwrap();
            for (at, alpha) in (0..).zip(patch) {
                texture[((top + at / width) * 97 + left + at % width) as usize] = alpha;
            }
            assert_eq!(texture, alphas(&terrain), "seed {seed}");
            let changed = before.iter().zip(&texture).filter(|(old, new)| **old >> 7 != **new >> 7);
            assert_eq!(edit.area as usize, changed.count());
            assert!(
                (0..)
                    .zip(&texture)
                    .all(|(at, &alpha)| terrain.is_solid([at % 97, at / 97]) == (alpha >= 128))
            );
        }
        let copy = Terrain::from_alpha(size, 1.0, |x, y| texture[(y * 97 + x) as usize]).unwrap();
        let mut inner = (3..94).flat_map(|x| (3..61).map(move |y| [x, y]));
        assert!(inner.all(|pixel| copy.is_solid(pixel) == terrain.is_solid(pixel)));
    }
}

#[test]
fn the_rectangle_to_redraw_is_snug() {
    let edit = ground([200; 2], 100.0).carve(ball(20.0).at([70.0, 100.0]).unwrap()).unwrap();
    let PixelRect { corner: [left, top], size: [width, height] } = edit.redraw.unwrap();
    assert!(left >= 48 && top >= 97 && left + width <= 92 && top + height <= 122, "{edit:?}");
}

#[test]
fn a_mask_paints_and_erases_its_solid_pixels_wherever_it_is() {
    let blot = |x: u32, y: u32| if (x / 3 + y / 5).is_multiple_of(2) { 255 } else { 0 };
    for corner in [[30, 25], [-7, -4], [50, 55], [-20, 10], [64, 0], [1_000_000, 0]] {
        for fills in [true, false] {
            let mut terrain = if fills {
                Terrain::new([64; 2], 0.5).unwrap()
            } else {
                Terrain::from_alpha([64; 2], 0.5, |_, _| 255).unwrap()
            };
            let brush = Brush::mask(corner.map(|at: i32| at as f32 * 0.5 + 0.1), [20, 15], &blot);
            let edit = if fills { terrain.fill(brush) } else { terrain.carve(brush) }.unwrap();
            let mut count = 0;
            for [x, y] in (0..64 * 64).map(|at| [at % 64, at / 64]) {
                let [u, v] = [x - corner[0], y - corner[1]].map(|at| at as u32);
                let is_painted = u < 20 && v < 15 && blot(u, v) == 255;
                assert_eq!(terrain.is_solid([x as u32, y as u32]), is_painted == fills);
                count += u32::from(is_painted);
            }
            assert_eq!((edit.area, edit.redraw.is_some()), (count, count > 0), "{corner:?}");
        }
    }
}

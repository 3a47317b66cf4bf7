use graze2d_fit::{Background, Error, MAX_SIDE, Mask, Mode, Settings, fit};

use crate::masks::drawn;

const PINK: [u8; 4] = [255, 0, 255, 255];
const GREY: [u8; 4] = [90, 90, 90, 255];

fn read(width: u32, pixels: &[[u8; 4]], settings: Settings) -> Mask {
    Mask::from_rgba(width, pixels.len() as u32 / width, pixels.as_flattened(), &settings).unwrap()
}

#[test]
fn a_pixel_is_solid_from_the_threshold_up() {
    let pixels = [0, 1, 127, 128, 255].map(|alpha| [9, 9, 9, alpha]);
    assert_eq!(read(5, &pixels, Settings::default()), drawn(&["...##"]));
    assert_eq!(read(5, &pixels, Settings::default().with_alpha(1)), drawn(&[".####"]));
    assert_eq!(read(5, &pixels, Settings::default().with_alpha(255)), drawn(&["....#"]));
}

#[test]
fn the_default_threshold_is_half_of_the_highest_alpha() {
    for (highest, half) in [(255, 128), (254, 127), (77, 39), (2, 1)] {
        let pixels = [0, half - 1, half, highest].map(|alpha| [9, 9, 9, alpha]);
        let mask = read(4, &pixels, Settings::default());
        assert_eq!((mask.alpha(), mask), (half, drawn(&["..##"])));
    }
    assert_eq!(read(2, &[[9, 9, 9, 0]; 2], Settings::default()), drawn(&[".."]));
    let fixed = read(2, &[[9, 9, 9, 77]; 2], Settings::default().with_alpha(128));
    assert_eq!((fixed.alpha(), fixed), (128, drawn(&[".."])));
}

#[test]
fn a_fit_applies_the_alpha_and_the_background_of_its_settings() {
    let plain = Settings::new(Mode::Exact);
    let pixels = [PINK, GREY, [9, 9, 9, 200], [9, 9, 9, 130], PINK];
    let pink = plain.with_background(Background::Color([255, 0, 255]));
    for (read_with, fit_with, solid) in [
        (plain, plain.with_alpha(200), "###.#"),
        (plain.with_alpha(255), plain.with_alpha(1), "#####"),
        (plain, pink, ".###."),
        (plain, plain.with_background(Background::Auto), ".###."),
        // What the settings of the fit leave open stays as it was read.
        (pink, plain, ".###."),
        (pink, plain.with_alpha(200), ".##.."),
        (plain.with_alpha(200), pink, ".##.."),
    ] {
        assert_eq!(fit(&read(5, &pixels, read_with), &fit_with), fit(&drawn(&[solid]), &plain));
    }
    let long_runs = [[GREY; 600], [[9, 9, 9, 130]; 600]].concat();
    let top = Mask::from_fn(40, 30, |_, y| y < 15).unwrap();
    assert_eq!(fit(&read(40, &long_runs, plain), &plain.with_alpha(200)), fit(&top, &plain));
}

#[test]
fn a_background_colour_is_clear_as_well_as_low_alpha() {
    let keyed = Settings::default().with_background(Background::Color([255, 0, 255]));
    assert_eq!(read(4, &[PINK, GREY, [0; 4], [254, 0, 255, 255]], keyed), drawn(&[".#.#"]));
}

#[test]
fn the_automatic_background_is_the_borders_colour_when_nothing_is_transparent() {
    let auto = Settings::default().with_background(Background::Auto);
    let mut pixels = [GREY, PINK, PINK, PINK, GREY, PINK, PINK, PINK, PINK];
    assert_eq!(read(3, &pixels, auto), drawn(&["#..", ".#.", "..."]));
    pixels[4] = [0; 4];
    assert_eq!(read(3, &pixels, auto), drawn(&["###", "#.#", "###"]));
    assert_eq!(Mask::from_rgba(0, 5, &[], &auto).unwrap().solid_count(), 0);
}

#[test]
fn wrong_sizes_are_errors() {
    let settings = Settings::default();
    let short = Mask::from_rgba(2, 2, &[0; 12], &settings).unwrap_err();
    assert_eq!(short.to_string(), "an RGBA image of this size has 16 bytes, not 12");
    assert!(matches!(
        Mask::from_rgba(u32::MAX, u32::MAX, &[], &settings),
        Err(Error::TooLarge { .. })
    ));
    assert!(matches!(Mask::from_fn(1, MAX_SIDE + 1, |_, _| true), Err(Error::TooLarge { .. })));
}

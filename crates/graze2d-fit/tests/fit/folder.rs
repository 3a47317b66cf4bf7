//! Reads a folder of sprites, for the tests on real art and for the `quality` example.

use std::{error::Error, fs, path::Path};

use graze2d_fit::{Mask, Settings};

/// The PNG files that have solid pixels, by name. There is at least one.
pub fn sprites(folder: &Path, settings: &Settings) -> Result<Vec<(String, Mask)>, Box<dyn Error>> {
    let mut sprites = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            let name = path.display().to_string();
            let image =
                image::open(&path).map_err(|error| format!("{name}: {error}"))?.into_rgba8();
            let mask = Mask::from_rgba(image.width(), image.height(), &image, settings)?;
            sprites.extend((mask.solid_count() > 0).then_some((name, mask)));
        }
    }
    sprites.sort_by(|a, b| a.0.cmp(&b.0));
    if sprites.is_empty() { Err("no PNG file here has solid pixels".into()) } else { Ok(sprites) }
}

/// Interpolates between the two nearest values.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    let place = share * (values.len() - 1) as f64;
    let (low, high) = (values[place.floor() as usize], values[place.ceil() as usize]);
    low + (high - low) * place.fract()
}

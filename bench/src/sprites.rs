//! The pictures that the scenes' ships are fitted to: the project's own, or a folder of any.

use std::error::Error;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use graze2d::{Geometry, Shape};
use graze2d_fit::{Mask, Mode, Settings, fit};
use graze2d_io::{Art, ReadOptions};
use scenes::Vec2;
use scenes::ships::{Kinds, Pixels, Ship};

/// Each picture, and the size of its frames.
const OWN: [(&[u8], u32); 4] = [
    (include_bytes!("../../duel/art/player.png"), 32),
    (include_bytes!("../../duel/art/enemy.png"), 32),
    (include_bytes!("../../duel/art/moth.png"), 64),
    (include_bytes!("../../bevy_graze2d/assets/ship.png"), 48),
];

/// Pictures, each with its name. There is at least one, and each has a solid pixel.
pub struct Sprites {
    masks: Vec<(String, Mask)>,
    /// The colliders of each [`Fit`], once a workload has asked for them.
    shapes: [OnceLock<Result<Vec<Shape>, String>>; 3],
}

#[derive(Clone, Copy)]
pub enum Fit {
    EightCircles,
    SixteenVertices,
    Exact,
}

impl Sprites {
    /// The first frame of each of the project's ships.
    pub fn own() -> &'static Self {
        static SPRITES: LazyLock<Sprites> = LazyLock::new(|| {
            let mask = |(bytes, side): (&[u8], u32)| {
                let options = ReadOptions::new().with_grid([side; 2]);
                let art = Art::read("ship.png", &options, |_| Ok(bytes.into())).unwrap();
                ("a ship of the project's".into(), first_mask(&art).unwrap())
            };
            Sprites { masks: OWN.map(mask).into(), shapes: Default::default() }
        });
        &SPRITES
    }

    /// The PNG files of a folder, in the order of their names, but for those that are all clear.
    pub fn open(folder: &Path) -> Result<Self, String> {
        let in_folder = |cause: &dyn std::fmt::Display| format!("{}: {cause}", folder.display());
        let paths = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<std::path::PathBuf> = paths.map_err(|cause| in_folder(&cause))?;
        paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")));
        paths.sort();
        let mut masks = Vec::new();
        for path in paths {
            let art = Art::open(&path, &ReadOptions::new()).map_err(|cause| cause.to_string())?;
            let name = path.display().to_string();
            let mask = first_mask(&art).map_err(|cause| format!("{name}: {cause}"))?;
            masks.extend((mask.solid_count() > 0).then_some((name, mask)));
        }
        if masks.is_empty() {
            return Err(in_folder(&"no PNG file here has a solid pixel"));
        }
        Ok(Self { masks, shapes: Default::default() })
    }

    /// A ship for each picture, scaled to a reach.
    pub fn ships(&self, kind: Fit, reach: f32) -> Result<Kinds, String> {
        let settings = Settings::new(match kind {
            Fit::EightCircles => Mode::Circles(8),
            Fit::SixteenVertices => Mode::Vertices(16),
            Fit::Exact => Mode::Exact,
        });
        let shape = |(name, mask): &(String, Mask)| match fit(mask, &settings) {
            Ok(fitted) if fitted.shape().reach() > 0.0 => Ok(fitted.into_shape()),
            Ok(_) => Err(format!("{name}: the fit has no parts")),
            Err(cause) => Err(format!("{name}: {cause}")),
        };
        let shapes =
            self.shapes[kind as usize].get_or_init(|| self.masks.iter().map(shape).collect());
        let ship = |(shape, (_, mask)): (&Shape, &(String, Mask))| {
            // Twelve bits, so that scaling rounds no vertex and rings that touch do not cross.
            let scale = f32::from_bits((reach / shape.reach()).to_bits() & !0xfff);
            let pixels = matches!(kind, Fit::Exact).then(|| pixels(mask, scale));
            Ship { pixels, ..scaled(shape, scale) }
        };
        Ok(Kinds(shapes.as_ref()?.iter().zip(&self.masks).map(ship).collect()))
    }
}

fn first_mask(art: &Art) -> Result<Mask, Box<dyn Error>> {
    let image = art.sprites().first().ok_or("it has no frames")?.image()?;
    let [width, height] = image.size();
    Ok(Mask::from_rgba(width, height, image.rgba(), &Settings::default())?)
}

fn scaled(shape: &Shape, scale: f32) -> Ship {
    let mut ship = Ship { reach: shape.reach() * scale, ..Ship::default() };
    let point = |&point: &[f32; 2]| Vec2::from(point) * scale;
    for part in shape.parts() {
        match part.geometry() {
            Geometry::Circle { center } => {
                ship.circles.push((point(center), part.radius() * scale))
            }
            Geometry::Polygon { outline, holes } => {
                let rings = [outline].into_iter().chain(holes);
                ship.polygons.push(rings.map(|ring| ring.iter().map(point).collect()).collect());
            }
            other => unreachable!("the fitter makes no {other:?}"),
        }
    }
    ship
}

/// About the middle of the picture, as a fit is.
fn pixels(mask: &Mask, side: f32) -> Pixels {
    let (width, height) = (mask.width(), mask.height());
    let solid = (0..height).flat_map(|y| (0..width).map(move |x| mask.is_solid(x, y))).collect();
    let corner = Vec2::new(width as f32, height as f32) * (-0.5 * side);
    Pixels { size: [width as usize, height as usize], solid, corner, side }
}

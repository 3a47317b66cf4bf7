//! Reads art as artists save it into sprites that are ready to fit.
//!
//! `read_any` tells the format from the file's contents, and calls `grid` (plain images),
//! `aseprite`, `sheet` (texture atlases), `tiled` or `ldtk`.

mod aseprite;
mod decode;
mod fit;
mod frame_names;
mod grid;
#[cfg(feature = "ldtk")]
mod ldtk;
mod linked_image;
mod picture;
mod pixels;
mod quirks;
mod sheet;
mod slices;
mod sprite;
#[cfg(feature = "ldtk")]
mod tile_sheet;
#[cfg(feature = "tiled")]
mod tiled;
mod timeline;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

pub use fit::FitCache;
pub use pixels::Image;
pub use sprite::Sprite;
#[cfg(feature = "ldtk")]
pub(crate) use tile_sheet::TileSheet;

use crate::import::{self, Import, PIXEL_EXTENSIONS, xml};
use crate::{Animation, Error, ReadOptions, Result, json};

const METADATA_EXTENSIONS: [&str; 7] = ["json", "xml", "tmx", "tsx", "tmj", "tsj", "ldtk"];

/// The frames and animations in one file of art.
///
/// It reads PNG, GIF, BMP, WebP and TGA images; TexturePacker and Aseprite JSON; Starling XML;
/// libGDX and Spine atlases; `.aseprite` files; and, with the `tiled` and `ldtk` features, Tiled
/// maps and tilesets and LDtk projects.
///
/// ```
/// use graze2d_io::{Art, ReadOptions};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("walk.png");
/// # image::RgbaImage::new(96, 32).save(&path)?;
/// let art = Art::open(&path, &ReadOptions::new().with_grid([32, 32]))?;
/// assert_eq!(art.sprites().len(), 3);
/// let sprite = &art.sprites()[2];
/// assert_eq!(sprite.name(), "walk_2");
/// let colliders = art.fit(&graze2d_fit::Settings::default())?;
/// assert_eq!(colliders.frame("walk_2")?.pivot(), [16.0, 16.0]);
/// assert_eq!(sprite.image()?.rgba().len(), 32 * 32 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Art {
    sprites: Vec<Sprite>,
    animations: Vec<Animation>,
    files: Vec<PathBuf>,
    layers: Vec<String>,
    warnings: Vec<String>,
}

impl Art {
    /// Reads a file from disk, with any that it links to. Its kind is told from its contents.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::import(path, Import::new(options, &mut import::from_disk(path)).on_disk())
    }

    /// Reads from anywhere: `files` gives the bytes of `path`, and of each file that it links to.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        mut files: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        Self::import(path.as_ref(), Import::new(options, &mut files))
    }

    fn import(path: &Path, mut import: Import) -> Result<Self> {
        let mut art = read_any(path, &mut import).map_err(|error| error.in_file(path))?;

        let mut sprites = BTreeMap::new();
        for sprite in &mut art.sprites {
            let taken = sprites.entry(sprite.file.clone()).or_default();
            make_unique(&mut sprite.frame.name, taken, "frame", &mut import);
        }
        let mut taken = BTreeMap::new();
        for animation in &mut art.animations {
            make_unique(&mut animation.name, &mut taken, "animation", &mut import);
        }
        art.files.extend(import.opened.into_iter().filter(|file| file != path));
        art.layers.extend(import.layers);
        art.warnings
            .extend(import.warnings.iter().map(|text| format!("{}: {text}", path.display())));
        Ok(art)
    }

    /// Whether a file's extension is one that art has, for sifting a folder.
    pub fn has_known_extension(path: impl AsRef<Path>) -> bool {
        let extension = import::extension(path.as_ref());
        PIXEL_EXTENSIONS.iter().chain(&METADATA_EXTENSIONS).any(|known| *known == extension)
            || sheet::atlas::has_extension(path.as_ref())
    }

    /// The frames, in the file's order.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    /// The animations, whose frames are indices into [`sprites`](Self::sprites).
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The other files that were read, such as a sheet's image.
    pub fn linked_files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Every name that [`ReadOptions::with_layers`] would match in this file.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    /// What was repaired, guessed or left out, each as `FILE: place: what`.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn read_any(path: &Path, import: &mut Import) -> Result<Art> {
    let bytes = import.open(path)?;
    let extension = import::extension(path);
    let has_pixels = PIXEL_EXTENSIONS.contains(&extension.as_str());
    if bytes.is_empty() {
        // `graze fit art > art/colliders.json` makes an empty file among the art, which must not
        // count as broken art.
        let refuse =
            if has_pixels || extension == "ldtk" { Error::new } else { Error::unrecognized };
        return Err(refuse("the file is empty"));
    }
    let format = decode::format(path, &bytes);
    if format.is_none() && aseprite::has_magic(&bytes) {
        return aseprite::read(path, &bytes, import);
    }
    if import.options.by_slices {
        import.warn("it is not cut by slices, since it is not an .aseprite file");
    }
    if let Some(format) = format {
        return grid::read(path, bytes, format, import);
    }
    if import.options.grid.is_some() {
        import.warn("the grid is ignored, since this is not a plain image or an .aseprite file");
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the art; run `git lfs pull`"));
    }
    if has_pixels {
        return Err(Error::new(format!("not a .{extension} file, or its start is damaged")));
    }

    let unknown = "not art that can be read: expected a PNG, GIF, BMP, WebP or TGA image, a JSON, \
                   XML or .atlas sheet, or an Aseprite, Tiled or LDtk file";
    // A file that does not parse counts as broken art only if it has a mark of a format that is
    // read. Otherwise it is unrecognized.
    let classify = |error: Error| {
        let marks =
            ["\"frames\"", "\"tilewidth\"", "<TextureAtlas", "<tileset", "<map", "\"jsonVersion\""];
        // The marks are ASCII, which shows through in any encoding once its zeros are gone.
        let ascii = String::from_iter(bytes.iter().filter(|&&byte| byte != 0).map(|&b| b as char));
        let is_ours = marks.iter().any(|mark| ascii.contains(mark))
            || sheet::atlas::has_extension(path) && sheet::atlas::is_atlas(&ascii);
        if is_ours { error } else { Error::unrecognized(error) }
    };
    let text = xml::decode(&bytes).map_err(classify).map_err(|error| {
        if error.is_unrecognized() { Error::unrecognized(unknown) } else { error }
    })?;
    if sheet::atlas::has_extension(path) {
        return sheet::atlas::read(path, &text, import);
    }
    #[cfg(feature = "ldtk")]
    if import::is_ldtk(path, &text) {
        return ldtk::read(path, &text, import);
    }
    let is_tiled = if xml::is_xml(&text) {
        let document = xml::parse(&text).map_err(classify)?;
        let root = document.root_element();
        if root.has_tag_name("TextureAtlas") {
            return sheet::xml::read(path, root, import);
        }
        root.has_attribute("tilewidth")
    } else if ["json", "tmj", "tsj"].contains(&extension.as_str())
        || text.trim_start().starts_with('{')
    {
        let keys: BTreeMap<String, IgnoredAny> = json::parse(&text).map_err(classify)?;
        let has = |key| keys.contains_key(key);
        if has("format") && has("version") && text.contains("\"graze2d\"") {
            return Err(Error::unrecognized("this is a collider file, not art"));
        }
        if has("frames") && has("meta") || sheet::json::is_sheet(&text) {
            return sheet::pages::read(path, &text, import);
        }
        has("tilewidth")
    } else {
        false
    };
    match is_tiled {
        #[cfg(feature = "tiled")]
        true => tiled::read(path, &text, import),
        _ => Err(Error::unrecognized(unknown)),
    }
}

/// Numbers a name that is already in use, with a warning. `taken` counts the uses of each name so
/// far, and `of` says what is named.
fn make_unique(
    name: &mut String,
    taken: &mut BTreeMap<String, u32>,
    of: &str,
    import: &mut Import,
) {
    let original = name.clone();
    while taken.contains_key(name) {
        let uses = taken.entry(original.clone()).or_default();
        *uses += 1;
        *name = format!("{original} ({uses})");
        import.warn(format!("more than one {of} is named {original:?}; later ones are numbered"));
    }
    taken.insert(name.clone(), 1);
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The name of one of the `count` frames of a file that gives them none.
fn numbered(path: &Path, index: usize, count: usize) -> String {
    if count == 1 { stem(path) } else { format!("{}_{index}", stem(path)) }
}

//! `graze show`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use graze2d_files::{Kind, Output};
use graze2d_io::{Colliders, Frame};

use crate::art::library::{File, Item, Library};
use crate::art::paths::{Home, identity};
use crate::art::reading::Reading;
use crate::art::record::{Record, Source};
use crate::lookup;
use crate::preview::{self, Card};
use crate::report::{self, Result, count, some_of};

const EXAMPLES: &str = "\
Examples:
  graze show ship.json --out preview.png
  graze show ship.json ship-redrawn.png --out preview.png
  graze show colliders.json --frame boss --out boss-preview.png";

/// Draw a collider file over its art
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The collider file
    #[arg(value_name = "COLLIDERS.json")]
    colliders: PathBuf,

    /// The image or sheet to draw over [default: each frame's own source]
    #[arg(value_name = "IMAGE")]
    image: Option<PathBuf>,

    /// Where to write the picture
    #[arg(short, long, value_name = "FILE.png")]
    out: PathBuf,

    /// Draw only this frame, by name or index; may be repeated
    #[arg(long, value_name = "FRAME")]
    frame: Vec<String>,

    /// Replace --out even if it is not an unedited preview
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let colliders = Colliders::open(&args.colliders)?;
    let in_file = |cause: String| format!("{}: {cause}", args.colliders.display());
    let frames = lookup::frames(&colliders, &args.frame).map_err(in_file)?;
    if frames.is_empty() {
        return Err(in_file("it has no frames to draw".into()).into());
    }

    let mut finder = Finder {
        colliders: &colliders,
        home: Home::of(Some(&args.colliders)),
        library: Library::default(),
    };
    let (mut cards, mut bare) = (Vec::new(), Vec::new());
    for frame in frames {
        // Other tools may use this key for their own ends, which is no reason not to draw.
        let source = Source::load(frame.extras()).ok().flatten();
        let item = match &args.image {
            Some(image) => finder.in_image(frame, source.as_ref(), image)?,
            None => {
                source.as_ref().and_then(|source| finder.library.at_source(source, &finder.home))
            }
        };
        if item.is_none() && (source.is_some() || args.image.is_some()) {
            bare.push(frame.name());
        }
        cards.push(Card { frame, item });
    }
    if let Some(image) = args.image.as_ref().filter(|_| bare.len() == cards.len()) {
        let cause = format!("no frame in it has the name or the size of {}", some_of(&bare));
        return Err(format!("{}: {cause}", image.display()).into());
    }
    if !bare.is_empty() {
        let frames = count(bare.len(), "frame");
        report::warning(in_file(format!("no art was found for {frames}: {}", some_of(&bare))));
    }
    let output = Output::new(&args.out, Kind::Preview, args.force);
    output.spare(finder.library.paths().chain([args.colliders.as_path()]))?;
    output.check()?;
    Ok(output.write(&preview::draw(cards)?)?)
}

struct Finder<'a> {
    colliders: &'a Colliders,
    home: Home,
    library: Library,
}

impl Finder<'_> {
    /// A frame's picture in `image`: by its source if that leads there, by name, or by position.
    fn in_image(
        &mut self,
        frame: &Frame,
        source: Option<&Source>,
        image: &Path,
    ) -> Result<Option<Item>> {
        let whole = self.library.get(image, &Reading::default())?;
        let uses_image =
            |item: &Item| item.file.paths().any(|file| identity(file) == identity(image));
        if let Some(item) =
            source.and_then(|source| self.library.at_source(source, &self.home)).filter(uses_image)
        {
            return Ok(Some(item));
        }

        let mut reading = source.map(|source| source.read.clone()).unwrap_or_default();
        let frames = self.colliders.frames();
        if whole.art.sprites().len() == 1 && frames.len() > 1 && source.is_none() {
            reading.grid = Some(frame.size());
        }
        let file: Arc<File> = self.library.get(image, &reading).unwrap_or(whole);
        let named = file.item(source.map_or(frame.name(), |source| &source.name));
        let is_in_order = frames.len() == file.art.sprites().len()
            || reading.grid.is_some() && frames.len() < file.art.sprites().len();
        let placed = self.colliders.frame_index(frame.name()).filter(|_| is_in_order);
        let placed = placed.map(|index| Item { file: file.clone(), index });
        let fits = |item: &Item| frames.len() == 1 || item.sprite().drawn().size() == frame.size();
        Ok(named.or(placed.filter(fits)))
    }
}

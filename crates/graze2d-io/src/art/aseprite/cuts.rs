//! Cuts a canvas that holds several sprites into one for each cell of a grid, or for each slice.

use std::path::Path;

use crate::art::picture::Blit;
use crate::art::slices::{self, Bounds, Key, Slice};
use crate::art::{Art, Sprite, grid, numbered};
use crate::import::{Affine, Import};
use crate::{Animation, Error, Place, Result};

/// The rectangle of one sprite on one frame.
struct Cut<'a> {
    /// The number of its cell or slice, by which animations follow it from frame to frame.
    track: usize,
    bounds: Bounds,
    pivot: Option<[f32; 2]>,
    slice: Option<&'a Slice>,
}

/// `canvas` has a sprite for each frame, with no slices. Each animation becomes one for each cut.
pub(super) fn cut(path: &Path, canvas: &Art, slices: &[Slice], import: &mut Import) -> Result<Art> {
    let (mut art, frames) = (Art::default(), canvas.sprites.len());
    // For each frame, the track and the index of each of its sprites.
    let mut made = Vec::new();
    for (frame, whole) in (0..).zip(&canvas.sprites) {
        import.spend(slices.len(), 64 + slices.len())?;
        import.spend(slices.iter().map(|slice| slice.keys.len()).sum::<usize>(), 1)?;
        let shown = Vec::from_iter(
            slices
                .iter()
                .enumerate()
                .filter_map(|(track, slice)| Some((track, slice, slice.key(frame)?))),
        );
        let cuts = match import.options.grid.filter(|_| !import.options.by_slices) {
            Some(cell) => cells(whole.frame.size, cell, import)?,
            None => outermost(&shown),
        };
        made.push(Vec::from_iter(cuts.iter().map(|cut| cut.track).zip(art.sprites.len()..)));
        for cut in &cuts {
            let name = match cut.slice {
                Some(slice) if frames == 1 => slice.name.clone(),
                Some(slice) => format!("{}_{frame}", slice.name),
                None => numbered(path, art.sprites.len(), frames * cuts.len()),
            };
            let sprite = sprite(path, name, whole, cut, &shown, import)?;
            let Bounds { x, y, .. } = cut.bounds;
            let place =
                Place::of(path, art.sprites.len(), [[x as u32, y as u32], sprite.frame.size]);
            let frame = sprite.frame.with_duration(whole.frame.duration).with_place(place);
            art.sprites.push(Sprite { frame, ..sprite });
        }
    }
    if art.sprites.is_empty() {
        return Err(Error::new("it has no slices to be cut by"));
    }

    let tracks = made.iter().flatten().map(|&(track, _)| track + 1).max().unwrap_or(0);
    for whole in &canvas.animations {
        import.spend(tracks, 256 + whole.name.len() + 8 * whole.frames.len())?;
        for track in 0..tracks {
            let own = |&frame: &usize| {
                Some(made[frame][made[frame].binary_search_by_key(&track, |cut| cut.0).ok()?].1)
            };
            let frames = Vec::from_iter(whole.frames.iter().filter_map(own));
            let name = match import.options.by_slices {
                true => format!("{}/{}", slices[track].name, whole.name),
                false if tracks == 1 => whole.name.clone(),
                false => format!("{}_{track}", whole.name),
            };
            art.animations.extend((!frames.is_empty()).then(|| Animation {
                name,
                frames,
                ..whole.clone()
            }));
        }
    }
    Ok(art)
}

/// A slice that is shown on a frame: its number, and its key there.
type Shown<'a> = (usize, &'a Slice, &'a Key);

fn cells(canvas: [u32; 2], cell: [u32; 2], import: &mut Import) -> Result<Vec<Cut<'static>>> {
    let [w, h] = cell.map(|side| side as f32);
    let corners = grid::cut(canvas, cell, import)?.into_iter().enumerate();
    import.spend(corners.len(), size_of::<Cut>())?;
    let cut = |(track, [x, y]): (usize, [u32; 2])| Cut {
        track,
        bounds: Bounds { x: x as f32, y: y as f32, w, h },
        pivot: None,
        slice: None,
    };
    Ok(corners.map(cut).collect())
}

/// The slices that lie within no larger one, and do not only mark a pivot.
fn outermost<'a>(shown: &[Shown<'a>]) -> Vec<Cut<'a>> {
    let is_outer = |&&(_, slice, key): &&Shown| {
        let is_around = |(.., other): &Shown| {
            holds(other.bounds, key.bounds) && !holds(key.bounds, other.bounds)
        };
        !slice.is_marker(key) && !shown.iter().any(is_around)
    };
    let cut = |&(track, slice, key): &Shown<'a>| Cut {
        track,
        bounds: key.bounds,
        pivot: key.pivot.map(|at| [at.x, at.y]),
        slice: Some(slice),
    };
    shown.iter().filter(is_outer).map(cut).collect()
}

fn holds(outer: Bounds, inner: Bounds) -> bool {
    (outer.x <= inner.x && inner.x + inner.w <= outer.x + outer.w)
        && (outer.y <= inner.y && inner.y + inner.h <= outer.y + outer.h)
}

/// What a cut shows of the canvas. The slices that belong to it become its parts: for a cell, those
/// whose middle is in it; for a slice, the smaller ones within it.
fn sprite(
    path: &Path,
    name: String,
    whole: &Sprite,
    cut: &Cut,
    shown: &[Shown],
    import: &mut Import,
) -> Result<Sprite> {
    let Bounds { x, y, w, h } = cut.bounds;
    let (size, shift) = ([w as u32, h as u32], Affine::shift([-x, -y].map(f64::from)));
    import.spend(whole.picture.blits.len() + shown.len(), 8)?;
    let blits = whole
        .picture
        .blits
        .iter()
        .map(|blit| Blit { place: blit.place.then(&shift), ..blit.clone() });
    let blits = Vec::from_iter(blits.filter(|blit| blit.area(size) > 0));
    import.spend(blits.len(), size_of::<Blit>())?;
    let mut sprite = Sprite::new(path, name, size, cut.pivot, import)?.with_blits(blits, import)?;
    sprite.picture.is_layered = true;

    let belongs = |own: Bounds| match cut.slice {
        Some(_) => holds(cut.bounds, own) && !holds(own, cut.bounds),
        None => {
            (x..x + w).contains(&(own.x + own.w / 2.0))
                && (y..y + h).contains(&(own.y + own.h / 2.0))
        }
    };
    let inner = shown.iter().filter(|(.., key)| import.options.slices && belongs(key.bounds));
    let inner = Vec::from_iter(inner.map(|&(_, slice, key)| {
        let bounds = Bounds { x: key.bounds.x - x, y: key.bounds.y - y, ..key.bounds };
        Slice {
            name: slice.name.clone(),
            data: slice.data.clone(),
            keys: vec![Key { frame: 0, bounds, ..*key }],
        }
    }));
    slices::apply(&Vec::from_iter(&inner), 0, &mut sprite, import)?;
    Ok(sprite)
}

//! Reads `.aseprite` files into a sprite for each frame and an animation for each tag. It follows
//! `docs/ase-file-specs.md` in Aseprite's repository.
//!
//! The format is read here and not by a crate, so that every count in a file is held to the
//! memory limit, and so that tilemap layers are painted.

mod bytes;
mod chunks;
mod cuts;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use flate2::read::ZlibDecoder;

use self::chunks::{Cel, Content, File, Palette};
use super::picture::{Blit, Picture, Sheet, multiply};
use super::pixels::check_size;
use super::timeline::Timeline;
use super::{Art, Image, Sprite, numbered};
use crate::import::{Affine, Import};
use crate::{Error, Place, Result};

pub(super) fn has_magic(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&0xA5E0_u16.to_le_bytes())
}

pub(super) fn read(path: &Path, bytes: &[u8], import: &mut Import) -> Result<Art> {
    let mut file = File::parse(bytes)?;
    let timeline = Timeline::in_order(file.frames.len(), std::mem::take(&mut file.tags));
    let mut painter = Painter::new(&file, true, import)?;

    let mut art = Art::default();
    for (index, frame) in file.frames.iter().enumerate() {
        let name = numbered(path, index, file.frames.len());
        let blits = painter.frame(index, import)?;
        let mut sprite =
            Sprite::new(path, name, file.size, None, import)?.with_blits(blits, import)?;
        sprite.picture.is_layered = true;
        let place = (file.frames.len() > 1).then(|| Place::of(path, index, [[0, 0], file.size]));
        sprite.frame = sprite.frame.with_duration(u32::from(frame.duration)).with_place(place);
        art.sprites.push(sprite);
    }
    let is_cut = import.options.grid.is_some() || import.options.by_slices;
    art.animations =
        timeline.apply(if is_cut { &[] } else { &file.slices }, &mut art.sprites, import)?;
    if is_cut { cuts::cut(path, &art, &file.slices, import) } else { Ok(art) }
}

/// The first frame with its visible layers, which is the picture that Tiled shows for the file.
pub(super) fn first_frame(bytes: &[u8], import: &mut Import) -> Result<Image> {
    let file = File::parse(bytes)?;
    let blits = Painter::new(&file, false, import)?.frame(0, import)?;
    flatten(blits, file.size, import)
}

fn flatten(blits: Vec<Blit>, size: [u32; 2], import: &mut Import) -> Result<Image> {
    import.spend(size[0] * size[1], 4)?;
    import.spend(blits.iter().map(|blit| blit.area(size)).sum::<u64>() / 4, 1)?;
    Picture { blits, ..Picture::default() }.paint(size)
}

/// How a layer is painted.
#[derive(Clone, Copy)]
struct LayerBlend {
    opacity: u8,
    /// The index of the nearest enclosing group that is not opaque.
    group: Option<usize>,
}

/// How each layer is painted, or `None` if it is left out. With no choice of layers, the layers
/// that Aseprite would export are painted. A chosen layer counts even if hidden, as a hitbox layer
/// often is.
fn layer_blends(
    file: &File,
    may_choose: bool,
    import: &mut Import,
) -> Result<Vec<Option<LayerBlend>>> {
    const PLAIN: LayerBlend = LayerBlend { opacity: 255, group: None };
    let everything = (!may_choose || import.options.layers.is_empty()).then_some(PLAIN);
    let mut groups: Vec<(String, usize)> = Vec::new();
    let mut all: Vec<Option<LayerBlend>> = Vec::new();
    for (index, layer) in file.layers.iter().enumerate() {
        groups.truncate(layer.depth);
        let (path, outer) = match groups.last() {
            Some((path, group)) => {
                let faded =
                    |own: LayerBlend| if own.opacity < 255 { Some(*group) } else { own.group };
                let outer = all[*group].map(|own| LayerBlend { group: faded(own), ..own });
                (format!("{path}/{}", layer.name), outer)
            }
            None => (layer.name.clone(), everything),
        };
        import.spend(path.len(), 2)?;
        all.push(match may_choose && import.names_layer(&layer.name, &path) {
            true => Some(PLAIN),
            false => outer
                .filter(|_| layer.is_visible && !layer.is_reference)
                .map(|outer| LayerBlend { opacity: layer.opacity, ..outer }),
        });
        groups.push((path, index));
    }
    Ok(all)
}

/// Unpacks each cel and tileset once, however many frames link to it.
struct Painter<'a> {
    file: &'a File<'a>,
    layers: Vec<Option<LayerBlend>>,
    cels: BTreeMap<(usize, usize), Vec<Blit>>,
    tilesets: BTreeMap<u32, Arc<Sheet>>,
}

impl<'a> Painter<'a> {
    fn new(file: &'a File<'a>, may_choose: bool, import: &mut Import) -> Result<Self> {
        check_size(file.size, import)?;
        let layers = layer_blends(file, may_choose, import)?;
        Ok(Self { file, layers, cels: BTreeMap::new(), tilesets: BTreeMap::new() })
    }

    /// A frame's blits, bottom first. A translucent group is flattened before it is faded, so that
    /// its layers do not show through one another.
    fn frame(&mut self, index: usize, import: &mut Import) -> Result<Vec<Blit>> {
        let file = self.file;
        let mut groups = BTreeMap::<Option<usize>, Vec<_>>::new();
        for (&layer, cel) in &file.frames[index].cels {
            let Some(&Some(LayerBlend { opacity, group })) = self.layers.get(layer) else {
                continue;
            };
            let place = || format!("frame {index}: layer {:?}", file.layers[layer].name);
            let own = self.blits(index, layer, cel, import).map_err(|error| error.at(place()))?;
            let shift = Affine::shift(cel.at.map(f64::from));
            let opacity = multiply(opacity, cel.opacity);
            let order = (layer as i32 + i32::from(cel.z_index), cel.z_index);
            let placed =
                |blit: Blit| (order, Blit { place: blit.place.then(&shift), opacity, ..blit });
            groups.entry(group).or_default().extend(own.into_iter().map(placed));
        }
        // An inner group has a higher index than the group around it, so it is flattened first.
        while let Some((group, mut blits)) = groups.pop_last() {
            blits.sort_by_key(|&(order, _)| order);
            let blits = blits.into_iter().map(|(_, blit)| blit).collect();
            let shown = group.and_then(|group| Some((group, self.layers[group]?)));
            let Some((layer, LayerBlend { opacity, group })) = shown else { return Ok(blits) };
            let sheet = Sheet::ready(flatten(blits, file.size, import)?);
            let blit = Blit { opacity, ..Blit::new(&sheet, [0, 0], file.size) };
            groups.entry(group).or_default().push(((layer as i32, 0), blit));
        }
        Ok(Vec::new())
    }

    /// A cel's blits, relative to the cel's own corner.
    fn blits(
        &mut self,
        frame: usize,
        layer: usize,
        cel: &Cel,
        import: &mut Import,
    ) -> Result<Vec<Blit>> {
        let palette = &self.file.frames[frame].palette;
        let blits = match cel.content {
            Content::Link { frame } => {
                self.cels.get(&(frame, layer)).cloned().ok_or_else(|| {
                    Error::new(format!("it links to frame {frame}, which is not an earlier cel"))
                })?
            }
            Content::Pixels { size, data, is_compressed } => {
                let is_background = self.file.layers[layer].is_background;
                let sheet =
                    self.unpack(size, data, is_compressed, palette, is_background, import)?;
                vec![Blit::new(&sheet, [0, 0], size)]
            }
            Content::Tiles { size: [width, height], bytes_per_tile, masks, data } => {
                let (sheet, tile_size) = self.tileset(layer, palette, import)?;
                let count = u64::from(width) * u64::from(height);
                import.spend(count, size_of::<Blit>())?;
                let tiles = import.unpack(ZlibDecoder::new(data), count * bytes_per_tile as u64)?;
                let extent = tile_size.map(f64::from);
                let blits = (0..).zip(tiles.chunks(bytes_per_tile)).filter_map(|(cell, bytes)| {
                    let tile = bytes.iter().rfold(0, |tile, &byte| tile << 8 | u32::from(byte));
                    let top = (tile & masks[0]).checked_mul(tile_size[1])?;
                    let flips =
                        Affine::flips(extent, [1, 2, 3].map(|flip| tile & masks[flip] != 0));
                    let at =
                        [f64::from(cell % width) * extent[0], f64::from(cell / width) * extent[1]];
                    let place = flips.then(&Affine::shift(at));
                    Some(Blit { place, ..Blit::new(&sheet, [0, top], tile_size) })
                });
                blits.collect()
            }
        };
        import.spend(blits.len(), 2 * size_of::<Blit>())?;
        self.cels.insert((frame, layer), blits.clone());
        Ok(blits)
    }

    /// A layer's tiles, and the size of each.
    fn tileset(
        &mut self,
        layer: usize,
        palette: &Palette,
        import: &mut Import,
    ) -> Result<(Arc<Sheet>, [u32; 2])> {
        let id = self.file.layers[layer].tileset;
        let found = id.and_then(|id| Some((id, self.file.tilesets.get(&id)?)));
        let Some((id, &chunks::Tileset { tile_size, count, data: Some(data) })) = found else {
            return Err(Error::new("its tileset is not in this file"));
        };
        if !self.tilesets.contains_key(&id) {
            let size = [tile_size[0], tile_size[1].saturating_mul(count)];
            self.tilesets.insert(id, self.unpack(size, data, true, palette, false, import)?);
        }
        Ok((self.tilesets[&id].clone(), tile_size))
    }

    fn unpack(
        &self,
        size: [u32; 2],
        data: &[u8],
        is_compressed: bool,
        palette: &Palette,
        is_background: bool,
        import: &mut Import,
    ) -> Result<Arc<Sheet>> {
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        let depth = self.file.bytes_per_pixel;
        import.spend(pixels, 4 - depth)?;
        let bytes = match is_compressed {
            true => import.unpack(ZlibDecoder::new(data), pixels * depth as u64)?,
            false => import.unpack(data, pixels * depth as u64)?,
        };
        let colour = |&index: &u8| match index == self.file.clear_index && !is_background {
            true => [0; 4],
            false => palette[usize::from(index)],
        };
        let rgba = match depth {
            1 => bytes.iter().flat_map(colour).collect(),
            2 => bytes.as_chunks().0.iter().flat_map(|&[v, alpha]| [v, v, v, alpha]).collect(),
            _ => bytes,
        };
        Ok(Sheet::ready(Image { size, rgba }))
    }
}

//! Checks and repairs of a file's bytes that work round the image decoders' faults.

/// A plain 32-bit BMP has a spare byte in each pixel, where many tools save alpha. If any spare
/// byte is set, this returns the file with a version 4 header that declares the alpha.
pub(super) fn declare_bmp_alpha(bytes: &[u8]) -> Option<Vec<u8>> {
    let header = bytes.first_chunk::<54>()?;
    let start = u32::from_le_bytes(*header[10..].first_chunk()?);
    let pixels = bytes.get(start as usize..)?;
    let is_plain =
        header.starts_with(b"BM") && header[14] >= 40 && header[28..34] == [32, 0, 0, 0, 0, 0];
    if !is_plain || pixels.iter().skip(3).step_by(4).all(|&alpha| alpha == 0) {
        return None;
    }
    let mut file = header.to_vec();
    // Where the pixels start, the header's length, and "the channels have masks".
    for (at, value) in [(10, 122_u32), (14, 108), (30, 3)] {
        file[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
    file.extend(
        [0xFF_0000_u32, 0xFF00, 0xFF, 0xFF00_0000].iter().flat_map(|mask| mask.to_le_bytes()),
    );
    file.resize(122, 0);
    file.extend(pixels);
    Some(file)
}

/// Whether each lossy picture among these WebP chunks is of the `size` that its container gives.
/// The decoder allocates by the picture's own size, and in an animation it panics on a mismatch.
pub(super) fn webp_sizes_agree(mut chunks: &[u8], size: [u32; 2], is_frame: bool) -> bool {
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte));
    let mut follows_alpha = false;
    while let Some((header, rest)) = chunks.split_first_chunk::<8>() {
        let (name, length) = (&header[..4], number(&header[4..]) as usize);
        let body = rest.get(..length).unwrap_or(rest);
        let agrees = match (name, body.get(6..10), body.get(..16)) {
            (b"ANMF", _, Some(frame)) if !is_frame => {
                let own = [&frame[6..9], &frame[9..12]].map(|side| number(side) + 1);
                webp_sizes_agree(&body[16..], own, true)
            }
            (b"VP8 ", Some(own), _) => {
                size == [&own[..2], &own[2..]].map(|side| number(side) & 0x3FFF)
            }
            _ => !(is_frame && follows_alpha),
        };
        if !agrees {
            return false;
        }
        follows_alpha = name == b"ALPH";
        chunks = rest.get(body.len() + length % 2..).unwrap_or_default();
    }
    !(is_frame && follows_alpha)
}

/// Whether each palette of a PNG is from 1 to 256 whole colours. The decoder panics on others.
pub(super) fn png_palettes_are_whole(file: &[u8]) -> bool {
    let mut chunks = file.get(8..).unwrap_or_default();
    while let Some((&[a, b, c, d, ref name @ ..], rest)) = chunks.split_first_chunk::<8>() {
        let length = u32::from_be_bytes([a, b, c, d]) as usize;
        match name {
            b"IEND" => break,
            b"PLTE" if !length.is_multiple_of(3) || !(3..=768).contains(&length) => return false,
            _ => chunks = rest.get(length.saturating_add(4)..).unwrap_or_default(),
        }
    }
    true
}

//! The PNG files that this command writes. Each says so near its start, so that one left among the
//! sprites is not fitted as a sprite.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const MARK: &str = "Software\0graze2d ";

pub fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(96).read_to_end(&mut start)).is_ok()
        && start.starts_with(b"\x89PNG")
        && start.windows(MARK.len()).any(|window| window == MARK.as_bytes())
}

pub fn encode([width, height]: [u32; 2], rgba: &[u8], kind: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut write = || {
        let mut encoder = ::png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(::png::ColorType::Rgba);
        // Tight packing of a thousand frames' preview would take longer than drawing it.
        if rgba.len() > 16 << 20 {
            encoder.set_compression(::png::Compression::Fast);
        }
        encoder.add_text_chunk("Software".into(), format!("graze2d {kind}"))?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rgba)?;
        writer.finish()
    };
    write().map_err(|cause| format!("cannot encode the {kind}: {cause}"))?;
    Ok(bytes)
}

//! The ratios as an SVG bar chart.

use super::{Cell, Results};

const WIDTH: f64 = 780.0;
const TOP: f64 = 68.0;
const ROW: f64 = 24.0;
/// The ends of the axis. Names stand to its left, and the peers to its right.
const AXIS: [f64; 2] = [130.0, 520.0];

/// A bar from 1× to each workload's ratio, on a logarithmic axis, with a dot for a plain grid.
pub fn draw(results: &Results) -> String {
    let bars: Vec<_> = results
        .iter()
        .filter_map(|(workload, outcome)| {
            let (peer, grid) = (outcome.libraries().next()?, outcome.grid());
            Some((workload.name, peer.library, outcome.over(peer), grid.map(|it| outcome.over(it))))
        })
        .collect();
    let doublings =
        || bars.iter().flat_map(|&(.., ratio, grid)| [ratio, grid.unwrap_or(1.0)]).map(f64::log2);
    let low = doublings().fold(0.0, f64::min).floor();
    let high = doublings().fold(1.0, f64::max).ceil();
    let x = |ratio: f64| AXIS[0] + (ratio.log2() - low) / (high - low) * (AXIS[1] - AXIS[0]);
    let bottom = TOP + ROW * bars.len() as f64;
    let height = bottom + 34.0;

    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>graze2d's speed as a multiple of the fastest library's</title>
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="16" y="28" font-size="16" font-weight="bold">graze2d's speed as a multiple of the fastest library's</text>
<text x="16" y="49" fill="#59636e">Mean frame on one thread. A dot is the same against a plain grid. Left of 1×, graze2d is slower.</text>
"##
    );
    let stride = ((high - low) / 8.0).ceil() as i32;
    for doubling in (low as i32..=high as i32).filter(|doubling| doubling % stride == 0) {
        let (x, times) = (x(2f64.powi(doubling)), 1u64 << doubling.abs());
        let label = if doubling < 0 { format!("1/{times}") } else { format!("{times}×") };
        svg += &format!(
            r##"<path d="M{x:.1} {TOP}V{bottom}" stroke="#d1d9e0"/><text x="{x:.1}" y="{}" text-anchor="middle" fill="#59636e">{label}</text>
"##,
            bottom + 18.0
        );
    }
    for (row, &(name, peer, ratio, grid)) in bars.iter().enumerate() {
        let top = TOP + ROW * row as f64;
        let (left, length) = (x(ratio.min(1.0)), (x(ratio) - x(1.0)).abs());
        let colour = if ratio < 1.0 { "#d1495b" } else { "#2a7fb8" };
        let dot = grid.map_or(String::new(), |grid| {
            format!(r##"<circle cx="{:.1}" cy="12" r="5" stroke="#fff"/>"##, x(grid))
        });
        svg += &format!(
            r##"<g transform="translate(0 {top})"><text x="16" y="16">{name}</text><rect x="{left:.1}" y="4" width="{length:.1}" height="16" fill="{colour}"/>{dot}<text x="578" y="16" text-anchor="end" font-weight="bold">{}</text><text x="586" y="16" font-size="11" fill="#59636e">{peer}</text></g>
"##,
            Cell::Ratio(ratio),
        );
    }
    svg + "</svg>\n"
}

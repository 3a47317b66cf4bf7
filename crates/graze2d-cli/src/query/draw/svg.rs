//! The page: a caption, a grid with its coordinates, and the marks. y points down, as in a sprite.

use super::camera::{Camera, Point, TOP, WIDTH, span};
use super::marks::px;
use super::{Mark, Sketch, trimmed};

/// With more marks than this, labels would hide the scene.
const MOST_LABELLED: usize = 120;

pub fn page(sketch: &Sketch) -> String {
    let camera = Camera::framing(sketch);
    let (title, caption, height) = (sketch.title, escaped(&sketch.caption), camera.height);
    // Shrinks a long caption to fit, taking a letter to be 0.56 em wide.
    let letters = title.len() + sketch.caption.chars().take(MOST_LETTERS).count() + 2;
    let size = px(((WIDTH - 24.0) / (0.56 * letters as f64)).min(14.0));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="system-ui, sans-serif" stroke-linecap="round" stroke-linejoin="round" fill-rule="evenodd">
<title>{title}: {caption}</title>
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
{}{}<rect width="{WIDTH}" height="{TOP}" fill="#1e293b"/>
<text x="12" y="21" font-size="{size}" fill="#e2e8f0"><tspan font-weight="bold" fill="#fff">{title}</tspan><tspan dx="10">{caption}</tspan></text>
<rect width="{WIDTH}" height="{height}" fill="none" stroke="#1e293b" stroke-opacity="0.3" stroke-width="2"/>
</svg>
"##,
        grid(&camera),
        scene(sketch, &camera),
    )
}

const MOST_LETTERS: usize = 80;

/// Part names are the user's, and may hold markup or characters that XML forbids.
fn escaped(text: &str) -> String {
    let letter = |(index, letter): (usize, char)| match letter {
        _ if index == MOST_LETTERS => "…".into(),
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => "\u{fffd}".into(),
        _ => letter.to_string(),
    };
    text.chars().take(MOST_LETTERS + 1).enumerate().map(letter).collect()
}

fn grid(camera: &Camera) -> String {
    let (first, last) = (camera.world([0.0, TOP]), camera.world([WIDTH, camera.height]));
    let least = 26.0 / camera.zoom;
    let decade = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * decade)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade);
    let decimals = (-decade.log10()).round().max(0.0) as usize;
    let (mut lines, mut labels) = (String::new(), String::new());
    for axis in [0, 1] {
        let mut free_from = [20.0, TOP + 10.0][axis];
        for index in (first[axis] / step).ceil() as i64..=(last[axis] / step).floor() as i64 {
            let value = index as f64 * step;
            let (place, text) = (camera.pixel([value; 2])[axis], trimmed(value, decimals));
            let (line, [x, y], room) = match axis {
                0 => (
                    format!("M{} 0v{}", px(place), camera.height),
                    [place + 2.0, camera.height - 5.0],
                    6.0 * text.len() as f64,
                ),
                _ => (format!("M0 {}h{WIDTH}", px(place)), [4.0, place - 2.0], 14.0),
            };
            lines += &line;
            if place >= free_from && place + room < [WIDTH - 4.0, camera.height][axis] {
                labels += &format!("<text x=\"{}\" y=\"{}\">{text}</text>", px(x), px(y));
                free_from = place + room + 6.0;
            }
        }
    }
    format!(
        "<path d=\"{lines}\" stroke=\"#e9eef5\"/>\n<g font-size=\"9\" fill=\"#7c8aa0\">{labels}</g>\n"
    )
}

fn scene(sketch: &Sketch, camera: &Camera) -> String {
    let mut marks: Vec<&Mark> = sketch.marks.iter().collect();
    marks.sort_by_key(|mark| mark.layer());
    let (mut painted, mut labels) = (String::new(), String::new());
    for mark in &marks {
        for shift in images(mark, sketch) {
            painted += &mark.paint(&camera.shifted(shift));
            if marks.len() <= MOST_LABELLED {
                labels += &mark.paint_label(&camera.shifted(shift));
            }
        }
    }
    let content = format!(
        "{painted}<g font-size=\"13\" font-weight=\"bold\" text-anchor=\"middle\">\n{labels}</g>\n"
    );
    if sketch.wrap == [None; 2] {
        return content;
    }
    // A wrapped world is cut off at its seams. On an axis that does not wrap, it runs off the page.
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| match sketch.wrap[axis] {
        Some(period) => [0.0, period.into()].map(|edge| camera.pixel([edge; 2])[axis]),
        None => [-2.0, [WIDTH, camera.height][axis] + 2.0],
    });
    let field = format!(
        r#"x="{}" y="{}" width="{}" height="{}""#,
        px(left),
        px(top),
        px(right - left),
        px(bottom - top)
    );
    format!(
        "<clipPath id=\"field\"><rect {field}/></clipPath>\n<g clip-path=\"url(#field)\">\n{content}</g>\n\
         <rect {field} fill=\"none\" stroke=\"#1e293b\" stroke-dasharray=\"6 4\"/>\n"
    )
}

/// The shifts, by whole periods, that bring some of a mark into the world.
fn images(mark: &Mark, sketch: &Sketch) -> Vec<Point> {
    let [xs, ys] = [0, 1].map(|axis| {
        let Some(period) = sketch.wrap[axis].map(f64::from) else { return vec![0.0] };
        let [low, high] = span(mark.corners(), axis).map(|end| (end / period).floor());
        // A move spans at most 16 periods, and a body one more.
        (0..=(high - low).min(18.0) as u8).map(|count| -(low + f64::from(count)) * period).collect()
    });
    xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y])).collect()
}

//! The Lab's side panel: the picture enlarged, with its collider, its match and its worst distance.

use anyhow::Result;
use graze2d::{Pose, Vec2};

use super::camera::PartStyle;
use super::canvas::{Area, Canvas};
use super::palette::{BLUE, Colour, GOLD, GREEN, GREY, NIGHT, SLATE, WHITE};
use super::text::Style;
use super::{lines, status};
use crate::rules::{Design, Game};

const PANEL: Area = Area::new(0, 0, 480, 800);
pub const FIELD: Area = Area::new(PANEL.width, 0, 800, 800);
const PREVIEW: Area = Area::new(32, 60, 416, 416);
/// The preview in a panel that holds nothing else.
const LONE_PREVIEW: Area = Area::new(0, 160, PANEL.width, PANEL.width);
pub const BUTTONS: Area = Area::new(PREVIEW.x, 670, PREVIEW.width, 90);

/// The words and figures around the preview.
pub fn panel(canvas: &mut Canvas, game: &Game) {
    let (hangar, design) = (&game.hangar, &game.hangar.designs[0]);
    let (left, right) = (PREVIEW.x, PREVIEW.x + PREVIEW.width);
    let [width, height] = design.sheet().size;
    canvas.text([left, 22], Style::left(3, WHITE), &lines::shortened(&design.name, 3, 290));
    canvas.text([right, 29], Style::right(2, GREY), &format!("{width}x{height}"));
    canvas.text([left, 484], Style::left(2, BLUE), &status::solid_pixels(design));

    let after = canvas.text([left, 524], Style::left(2, GREY), "match");
    canvas.text([after + 12, 510], Style::left(4, GREEN), &format!("{:.3}", design.score));
    canvas.text([right, 524], Style::right(2, GREY), &format!("worst {:.1} px", design.distance));
    canvas.rect(Area::new(left, 546, PREVIEW.width, 6), SLATE);
    canvas.rect(Area::new(left, 546, (f64::from(PREVIEW.width) * design.score) as i32, 6), GREEN);
    for (row, kind) in (0..).zip(hangar.kinds()) {
        let (y, chosen) = (561 + 21 * row, kind == hangar.kind);
        canvas.rect(Area::new(left, y + 2, 10, 10), if chosen { GOLD } else { SLATE });
        let style = Style::left(2, if chosen { WHITE } else { GREY });
        canvas.text([left + 22, y], style, &hangar.name(kind));
    }
}

/// The panel's ground, and the collider over the picture or over its solid pixels.
pub fn preview(
    canvas: &mut Canvas,
    design: &Design,
    shows_mask: bool,
    is_alone: bool,
) -> Result<()> {
    let (area, sheet) = (if is_alone { LONE_PREVIEW } else { PREVIEW }, design.sheet());
    canvas.rect(PANEL, Colour::hex(0x0e1024));
    canvas.rect(area, NIGHT);
    canvas.rect(Area::new(PANEL.width - 2, 0, 2, PANEL.height), SLATE);
    canvas.clip = area;
    let squares = area.width / 32;
    for square in (0..squares * squares).step_by(2) {
        let [x, y] = [area.x + square % squares * 32, area.y + square / squares * 32];
        canvas.rect(Area::new(x, y, 32, 32), SLATE.faded(0.4));
    }
    let scale = (area.width - 32) as f32 / sheet.span();
    let pose = Pose::new(area.centre()).with_scale(if scale > 2.0 { scale.floor() } else { scale });
    canvas.sprite(sheet, 0, pose, if shows_mask { 0.3 } else { 0.85 });
    if shows_mask {
        canvas.for_each_pixel(area, |pixel, at| {
            let at = (at - pose.position()) * pose.scale().recip() + Vec2::from(sheet.pivot());
            if at.x >= 0.0 && at.y >= 0.0 && design.picture.mask.is_solid(at.x as u32, at.y as u32)
            {
                BLUE.faded(0.8).blend_over(pixel);
            }
        });
    }
    let drawn = canvas.shape(&design.shape, pose, |_| Some(PartStyle::translucent(GOLD, 2.0)));
    canvas.clip = Area::WHOLE;
    drawn
}

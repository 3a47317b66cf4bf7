//! The Lab's side panel: the picture enlarged, with its collider, its match and its worst distance.

use anyhow::Result;
use graze2d::Pose;

use super::camera::PartStyle;
use super::canvas::{Area, Canvas};
use super::hud;
use super::palette::{Colour, GOLD, GREEN, GREY, NIGHT, SLATE, WHITE};
use super::text::{self, Style};
use crate::rules::{Design, Game};

const PANEL: Area = Area::new(0, 0, 480, 800);
pub const FIELD: Area = Area::new(PANEL.width, 0, 800, 800);
const PREVIEW: Area = Area::new(32, 64, 416, 416);

pub fn panel(canvas: &mut Canvas, game: &Game) -> Result<()> {
    let design = &game.hangar.designs[0];
    let (left, right) = (PREVIEW.x, PREVIEW.x + PREVIEW.width);
    canvas.rect(PANEL, Colour::hex(0x0e1024));
    canvas.rect(Area::new(PANEL.width - 2, 0, 2, PANEL.height), SLATE);
    canvas.text([left, 24], Style::left(3, WHITE), &text::shortened(&design.name, 3, 290));
    canvas.text(
        [right, 31],
        Style::right(2, GREY),
        &format!("{}x{}", design.sheet.size[0], design.sheet.size[1]),
    );
    preview(canvas, design)?;

    let after = canvas.text([left, 510], Style::left(2, GREY), "match");
    canvas.text([after + 12, 496], Style::left(4, GREEN), &format!("{:.3}", design.score));
    canvas.text([right, 510], Style::right(2, GREY), &format!("worst {:.1} px", design.distance));
    canvas.rect(Area::new(left, 534, PREVIEW.width, 8), SLATE);
    canvas.rect(Area::new(left, 534, (f64::from(PREVIEW.width) * design.score) as i32, 8), GREEN);
    for (row, (kind, caption)) in (0..).zip(game.hangar.kinds()) {
        let (y, chosen) = (556 + 24 * row, kind == game.hangar.kind);
        canvas.rect(Area::new(left, y + 2, 10, 10), if chosen { GOLD } else { SLATE });
        canvas.text([left + 22, y], Style::left(2, if chosen { WHITE } else { GREY }), &caption);
    }
    hud::hint(canvas, [left, 686], "+ -", "more or fewer circles or vertices");
    hud::hint(canvas, [left, 712], "S", "save the collider file");
    hud::hint(canvas, [left, 738], "Drop a PNG", "here to fit your own");
    Ok(())
}

fn preview(canvas: &mut Canvas, design: &Design) -> Result<()> {
    canvas.rect(PREVIEW, NIGHT);
    canvas.clip = PREVIEW;
    for square in (0..13 * 13).step_by(2) {
        canvas.rect(
            Area::new(PREVIEW.x + square % 13 * 32, PREVIEW.y + square / 13 * 32, 32, 32),
            SLATE.faded(0.4),
        );
    }
    let scale = (PREVIEW.width - 32) as f32 / design.sheet.span();
    let pose =
        Pose::new(PREVIEW.centre()).with_scale(if scale > 2.0 { scale.floor() } else { scale });
    canvas.sprite(&design.sheet, 0, pose, 0.85);
    let drawn = canvas.shape(&design.shape, pose, |_| Some(PartStyle::translucent(GOLD, 2.0)));
    canvas.clip = Area::WHOLE;
    drawn
}

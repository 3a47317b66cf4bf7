//! The pieces of a body that fills little of its AABB: sections of a long, thin one, stretches of a
//! fast one's move, the small parts of a compound, the cells that a large shape touches, or the
//! occupied regions of a tile map.
//!
//! Together a body's pieces hold all that its AABB is there to hold: the body through its motion,
//! and any gap at which the narrow phase may report a hit.

use super::Bodies;
use super::slot::BodyKind;
use crate::broad_phase::OrientedBox;
use crate::collider::{Figure, Footprint, RASTER_SIDE, Raster};
use crate::collider::{TileFilter, turning_margin};
use crate::math::tolerance::{F32_ERROR, F32_ROUNDING, FOOTPRINT_PADDING, MIN_CELL};
use crate::math::{Aabb, DVec2, Ordered, Rect};
use crate::narrow_phase::{DMotion, Placed};
use crate::shape::{CompiledPart, ShapeKind};

/// A body is fast if its move makes its AABB this many times as large.
const FAST: f32 = 8.0;
/// A raster takes microseconds. For a body that changes, it pays only if the AABB is this many times
/// a large one.
const VERY_LARGE: f32 = 8.0;
/// The most rasters along each side of a shape's AABB.
const MAX_RASTERS: f64 = 3.0;
/// The nodes that one raster may open: four for each cell.
const RASTER_BUDGET: u32 = 1 << 14;
/// A map opens one region for so many bodies, so that an edit costs it less than they do.
const BODIES_PER_REGION: usize = 12;
/// A part is small if it sweeps a square of up to this many spacings of the bodies.
const SMALL_PART: f64 = 2.0;
/// An oriented box is of little use if the body strays from it by more than this share of its reach.
const MAX_STRAY: f64 = 0.1;
/// The most stretches of a move.
const MAX_STRETCHES: f64 = 1024.0;

/// How a body is cut into pieces.
#[derive(Clone, Copy)]
pub enum Cut {
    Sections(OrientedBox),
    Stretches,
    Parts,
    Cells,
    Regions,
}

impl Bodies {
    /// How to cut a body that has this AABB; `None` if the AABB is small, or bounds it well enough.
    #[inline(always)]
    pub(super) fn cut(&self, slot: u32, aabb: &Rect, swept: bool) -> Option<Cut> {
        let is_large = self.scale.is_large(self.state(slot).kind, aabb);
        if is_large { self.cut_large(slot, aabb, swept, false) } else { None }
    }

    /// [`cut`](Self::cut) for a large body, whose pieces `may_last` for many frames.
    #[inline(never)]
    pub(super) fn cut_large(
        &self,
        slot: u32,
        aabb: &Rect,
        swept: bool,
        may_last: bool,
    ) -> Option<Cut> {
        let (state, area) = (self.state(slot), |aabb: &Rect| aabb.size().x * aabb.size().y);
        if state.kind == BodyKind::Map {
            Some(Cut::Regions)
        } else if self.has_small_parts(slot, swept) {
            Some(Cut::Parts)
        } else if let Some(oriented) = self.oriented_box(slot, swept) {
            Some(Cut::Sections(oriented))
        } else if swept && area(aabb) > FAST * area(&self.start_aabb(slot).outward()) {
            Some(Cut::Stretches)
        } else {
            let is_very_large = area(aabb) > VERY_LARGE * self.scale.large_area;
            let is_round = self.slots[slot as usize]
                .compiled()
                .is_some_and(|it| it.kind == ShapeKind::CenteredCircle);
            let pays = match state.kind {
                BodyKind::Box => false,
                _ if is_round => may_last && is_very_large && !state.sensor,
                _ => may_last || is_very_large,
            };
            pays.then_some(Cut::Cells)
        }
    }

    /// Whether a body is several parts, no more than there are bodies, and none sweeps much room.
    fn has_small_parts(&self, slot: u32, swept: bool) -> bool {
        let body = &self.slots[slot as usize];
        body.compiled().is_some_and(|shape| {
            let mut width = f64::from(shape.widest_part * body.state.scale);
            if swept {
                width += self.motion(slot).displacement.to_f64().largest()
                    + 2.0 * self.stray(slot, (shape.reach * body.state.scale).into());
            }
            (2..=self.len()).contains(&shape.parts.len())
                && width <= SMALL_PART * f64::from(self.spacing())
        })
    }

    /// Visits the pieces of a body, each of which lies within its `aabb`, with the layers that its solid
    /// parts and its sensor parts may have. They are finer than the spacing of the bodies, unless
    /// `slack` is more than that.
    pub(super) fn each_piece(
        &self,
        slot: u32,
        (aabb, swept): (&Rect, bool),
        (cut, slack): (Cut, f32),
        visit: &mut dyn FnMut(Rect, [u32; 2]),
    ) {
        let mut visit_clipped = |piece: Aabb, layers: [u32; 2]| {
            let Rect { min, max } = piece.outward();
            let min = [min.x.at_least(aabb.min.x), min.y.at_least(aabb.min.y)];
            let max = [max.x.at_most(aabb.max.x), max.y.at_most(aabb.max.y)];
            if min[0] <= max[0] && min[1] <= max[1] {
                visit(Rect::new(min, max), layers);
            }
        };
        let all_parts = self.part_layers(slot);
        let spacing = f64::from(self.spacing().at_least(slack).at_least(MIN_CELL));
        let grain = (0.25 * spacing).at_least(0.5 * f64::from(slack));
        match cut {
            Cut::Sections(oriented) => {
                oriented.each_section(aabb, spacing as f32, |section| visit(section, all_parts));
            }
            Cut::Stretches => {
                let start = self.start_aabb(slot).grown(self.slack(slot, swept));
                let by = self.motion(slot).displacement.to_f64();
                let length = spacing.at_least(4.0 * start.half.largest());
                let count = (by.largest() / length).at_most(MAX_STRETCHES) as u32 + 1;
                let stretch = by * (1.0 / f64::from(count));
                for index in 0..count {
                    visit_clipped(
                        start.moved(stretch * f64::from(index)).swept(stretch),
                        all_parts,
                    );
                }
            }
            Cut::Parts => {
                let Some(Footprint { figure: Figure::Shape(shape), motion, margin }) =
                    self.footprint(slot, DVec2::ZERO, swept)
                else {
                    return;
                };
                let Some(tree) = shape.compiled.part_tree() else { return };
                tree.descend(&mut |node, part| {
                    let Aabb { center, half } = shape.frame.aabb(node);
                    let opens = part.is_none() && half.largest() > grain;
                    if !opens && part.is_none_or(|part| shape.admits(part)) {
                        let reach = ((center - shape.origin()).abs() + half).length();
                        let piece = Aabb { center, half }.grown(margin + reach * motion.turn.abs());
                        let layers = part.map_or(all_parts, |part| {
                            let CompiledPart { sensor, layers, .. } = shape.compiled.parts[part];
                            if sensor { [0, layers] } else { [layers, 0] }
                        });
                        visit_clipped(piece.swept(motion.by), layers);
                    }
                    opens
                });
            }
            Cut::Regions => {
                let Some(Footprint { figure: Figure::Tiles(map, origin, _), motion, margin }) =
                    self.footprint(slot, DVec2::ZERO, swept)
                else {
                    return;
                };
                let mut budget = self.len() / BODIES_PER_REGION;
                map.descend(&mut |region, is_finest, layers| {
                    let opens = !is_finest && budget > 0 && region.half.largest() > spacing;
                    budget -= usize::from(opens);
                    if !opens {
                        visit_clipped(region.moved(origin).swept(motion.by).grown(margin), layers);
                    }
                    opens
                });
            }
            Cut::Cells => {
                let Some(footprint) = self.footprint(slot, DVec2::ZERO, swept) else { return };
                let (corner, size) = (aabb.min.to_f64(), aabb.to_f64().half * 2.0);
                let finest = size.largest() / (MAX_RASTERS * RASTER_SIDE as f64 - 1.0);
                let side = grain.at_least(finest);
                let span = side * RASTER_SIDE as f64;
                for y in 0..=(size.y / span) as u32 {
                    for x in 0..=(size.x / span) as u32 {
                        let corner = corner + DVec2::new(x.into(), y.into()) * span;
                        Raster::of(&footprint, corner, side, RASTER_BUDGET)
                            .each_box(|cells| visit_clipped(cells, all_parts));
                    }
                }
            }
        }
    }

    /// The layers that a body's solid parts and its sensor parts may have.
    pub(super) fn part_layers(&self, slot: u32) -> [u32; 2] {
        self.slots[slot as usize].compiled().map_or([u32::MAX; 2], |shape| shape.layers)
    }

    /// An oriented box around the whole of a fast body's move.
    pub(super) fn track(&self, slot: u32) -> OrientedBox {
        let Aabb { center, half } = self.start_aabb(slot).grown(self.slack(slot, true));
        let end = center + self.motion(slot).displacement.to_f64();
        OrientedBox::around([center, end], half.length(), DVec2::ZERO)
    }

    /// Only an elongated body has an oriented box, and not if it strays far from a straight move.
    pub(super) fn oriented_box(&self, slot: u32, swept: bool) -> Option<OrientedBox> {
        let body = &self.slots[slot as usize];
        let shape = body.compiled().filter(|_| body.state.kind == BodyKind::Elongated)?;
        let reach = f64::from(shape.reach * body.state.scale);
        let stray = if swept { self.stray(slot, reach) } else { 0.0 };
        if stray > MAX_STRAY * reach {
            return None;
        }
        let capsule = shape.bounding_capsule?;
        let frame = body.state.pose().affine(body.state.position.to_f64());
        let back = if swept { self.start(slot) - frame.origin } else { DVec2::ZERO };
        let radius =
            f64::from(capsule.radius + F32_ERROR * shape.reach) * f64::from(body.state.scale);
        let ends = capsule.ends.map(|end| frame.point(end.to_f64()));
        Some(OrientedBox::around(ends, radius + stray + self.slack(slot, swept), back))
    }

    /// One image of a body, through its motion if `swept`; `None` if the slot is vacant.
    pub fn footprint(&self, slot: u32, offset: DVec2, swept: bool) -> Option<Footprint<'_>> {
        let state = self.state(slot);
        let (mut pose, mut origin, mut motion) =
            (state.pose(), state.position.to_f64(), DMotion::NONE);
        let mut margin = self.slack(slot, swept);
        if let Some(step) = self.step_motion(slot).filter(|_| swept) {
            (origin, motion) = (self.start(slot), step.motion.into());
            margin += self.detour(slot).length();
            if step.start_angle != pose.angle || motion.turn != 0.0 {
                let shape = self.slots[slot as usize].shape();
                let reach = shape.map_or(0.0, |shape| f64::from(shape.reach() * state.scale));
                // The angle that the motion ends at and the stored one differ by their rounding.
                let drift = (pose.angle - (step.start_angle + step.motion.turn)).abs();
                let drift = f64::from((drift + F32_ROUNDING * pose.angle.abs()).at_most(2.0));
                let by = motion.by.abs() + self.detour(slot) * 2.0;
                margin += reach * drift + turning_margin(reach, by, motion.turn);
                pose = pose.with_angle(step.start_angle);
            }
        }
        let figure = match self.collider_at(slot)?.shape_or_map() {
            Err(map) => Figure::Tiles(map, origin + offset, TileFilter::ALL),
            Ok(shape) => {
                let mut shape = Placed::new(shape, &pose, origin + offset);
                shape.part_filter.disabled = self.disabled_parts.of(slot);
                Figure::Shape(shape)
            }
        };
        Some(Footprint { figure, motion, margin })
    }

    /// How far a body's pieces must reach past its exact surface: by its share of any gap at which a
    /// query reports a hit, and if `swept`, by a character's rest gap and the rounding of the move.
    fn slack(&self, slot: u32, swept: bool) -> f64 {
        let state = self.state(slot);
        let Rect { min, max } = self.whole_extent(slot);
        let mut slack = FOOTPRINT_PADDING * max.to_f64().at_least(-min.to_f64()).length();
        if swept {
            let by = self.motion(slot).displacement.to_f64();
            slack += (self.start(slot) + by - state.position.to_f64()).length();
            if self.is_character(slot) {
                slack += f64::from(self.rest_gap_padding(slot, &state.aabb()));
            }
        }
        slack
    }
}

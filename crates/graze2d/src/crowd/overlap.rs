//! The way out for a pair of members: a direction for the first, and how far it has to go.
//!
//! That is the minimum translation vector, or the shorter way along an axis, which is found by
//! bisection. Circles and upright boxes are read from their slots. Where the shapes give no reason
//! to prefer one way, the members go back the way that they came, unless walls rule that out.

use super::member::{MARGIN, Member};
use crate::math::DVec2;
use crate::math::tolerance::{COINCIDENT_NUDGE, EPSILON, SKIN};
use crate::narrow_phase::Placed;
use crate::narrow_phase::distance::{Gap, gap};
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::narrow_phase::push::push;
use crate::scene::QueryContext;

/// A search along a line starts at this share of the pair's size, and grows by half each time.
const FIRST_STRIDE: f64 = 1.0 / 256.0;
/// Enough halvings to pass the precision of `f32`.
const BISECTIONS: usize = 32;

#[derive(Clone, Copy)]
pub struct WayOut {
    pub normal: DVec2,
    /// Negative for a gap.
    pub depth: f64,
}

impl WayOut {
    /// What [`Neighbours`] gives with no axis and no wrapping, if both members are balls that are
    /// neighbours and not in one place.
    #[inline(always)]
    pub fn of_balls([a, b]: [&Member; 2]) -> Option<Self> {
        let (apart, radii) =
            (a.position.to_f64() - b.position.to_f64(), a.bounds.radius + b.bounds.radius);
        let length = apart.length();
        let way = Self { normal: apart * (1.0 / length), depth: radii - length };
        (a.is_ball & b.is_ball & (length > 0.0) & (way.depth >= -MARGIN * radii)).then_some(way)
    }
}

/// Two members that may overlap.
pub struct Neighbours<'a> {
    solids: &'a QueryContext<'a>,
    members: [&'a Member; 2],
    /// The first one's position, less that of the second one's image.
    apart: DVec2,
    /// Their Minkowski difference, if both are circles or upright boxes.
    rounded_box: Option<RoundedBox>,
    /// The sum of their bounding radii.
    size: f64,
}

impl<'a> Neighbours<'a> {
    /// `offset` leads to the image of the second member. `solids` chooses the parts that count.
    #[inline]
    pub fn new(solids: &'a QueryContext<'a>, members: [&'a Member; 2], offset: DVec2) -> Self {
        let [a, b] = members;
        let apart = a.position.to_f64() - b.position.to_f64() - offset;
        let upright = |member: &Member| solids.bodies.state(member.id.slot).upright_box();
        let rounded_box = upright(a).zip(upright(b)).map(|(a, b)| RoundedBox {
            center: ((b.min + b.max) - (a.min + a.max)) * 0.5,
            half: ((a.max - a.min) + (b.max - b.min)) * 0.5,
            radius: a.radius + b.radius,
        });
        Self { solids, members, apart, rounded_box, size: a.bounds.radius + b.bounds.radius }
    }

    /// The way out; `None` if a small push cannot make them meet. `has_room` tells whether either
    /// member can give way when the first is pushed in a direction.
    #[inline]
    pub fn way_out(
        &self,
        axis: Option<DVec2>,
        has_room: impl FnMut(DVec2) -> bool,
    ) -> Option<WayOut> {
        let way = match axis {
            Some(axis) => self.on_axis(axis, has_room),
            None => self.in_plane(has_room),
        };
        way.filter(|way| way.depth >= -MARGIN * self.size)
    }

    fn on_axis(&self, axis: DVec2, mut has_room: impl FnMut(DVec2) -> bool) -> Option<WayOut> {
        let back = if self.apart_at_start().dot(axis) > 0.0 { axis } else { -axis };
        match [back, -back].map(|direction| self.along(direction)) {
            [Some(back), Some(on)] if (back.depth - on.depth).abs() <= EPSILON * self.size => {
                Some(if has_room(back.normal) { back } else { on })
            }
            [Some(back), Some(on)] => Some(if back.depth < on.depth { back } else { on }),
            [back, on] => back.or(on),
        }
    }

    #[inline]
    fn in_plane(&self, mut has_room: impl FnMut(DVec2) -> bool) -> Option<WayOut> {
        let mut way = self.shortest(self.apart)?;
        let coincide = self.apart == DVec2::ZERO;
        // Circles roll off each other, so no wall can hold them together.
        let are_circles = self.rounded_box.is_some_and(|both| both.half == DVec2::ZERO);
        if way.depth <= 0.0 || (are_circles && !coincide) {
            return Some(way);
        }
        if coincide {
            let nudged = self.shortest(self.tie_break() * (COINCIDENT_NUDGE * self.size));
            way = nudged.and_then(|nudged| self.along(nudged.normal)).unwrap_or(way);
        }
        if has_room(way.normal) {
            return Some(way);
        }
        let left = way.normal.left();
        let side = if left.dot(self.apart) < 0.0 { -left } else { left };
        let mut others = coincide.then_some(-way.normal).into_iter().chain([side, -side]);
        others.find(|&other| has_room(other)).and_then(|other| self.along(other)).or(Some(way))
    }

    /// How the members lay when the step began.
    fn apart_at_start(&self) -> DVec2 {
        let motion = |member: &Member| self.solids.bodies.motion(member.id.slot).displacement;
        let [a, b] = self.members.map(|member| motion(member).to_f64() + member.moved);
        self.apart - (a - b)
    }

    /// A direction for members in one place. Those that began the step there take it from their
    /// slots, as points of the R2 sequence, so that many of them spread evenly.
    fn tie_break(&self) -> DVec2 {
        let point = |member: &Member| {
            let [x, y] = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|by| member.id.slot.wrapping_mul(by));
            DVec2::new(x.into(), y.into())
        };
        match self.apart_at_start() {
            DVec2::ZERO => (point(self.members[0]) - point(self.members[1])).unit(),
            apart => apart.unit(),
        }
    }

    /// The shapes, with the first at `apart` and the second at the origin.
    fn placed(&self, apart: DVec2) -> Option<[Placed<'a>; 2]> {
        let [a, b] = self.members.map(|member| self.solids.target(member.id.slot, DVec2::ZERO));
        Some([a?.shape.at(apart), b?.shape.at(DVec2::ZERO)])
    }

    /// The shortest way out, or the gap, if the members were so far `apart`.
    #[inline]
    fn shortest(&self, apart: DVec2) -> Option<WayOut> {
        match &self.rounded_box {
            Some(both) => both.way_out(apart),
            None => {
                let [a, b] = self.placed(apart)?;
                if let Some(push) = push(&a, &b) {
                    return Some(WayOut { normal: push.normal, depth: push.by.length() });
                }
                let Gap { length, points: [ours, theirs], .. } = gap(&a, &b, MARGIN * self.size)?;
                Some(WayOut { normal: (ours - theirs).unit(), depth: -length })
            }
        }
    }

    /// The way out along `normal`, or the gap that a small move against it would close.
    fn along(&self, normal: DVec2) -> Option<WayOut> {
        let shapes = self.placed(self.apart)?;
        let [a, b] = &shapes;
        let is_inside = |by: f64, skin: f64| match &self.rounded_box {
            Some(both) => {
                both.way_out(self.apart + normal * by).is_some_and(|way| way.depth > skin)
            }
            None => penetrates(&ShapePair::new(&a.moved(normal * by), b), Skin::PUSH),
        };
        let (skin, margin) = (SKIN * self.size, MARGIN * self.size);
        let (mut inside, mut outside) = (-margin, 0.0);
        if is_inside(0.0, skin) {
            (inside, outside) = (0.0, FIRST_STRIDE * self.size);
            while outside < 2.0 * self.size && is_inside(outside, 0.0) {
                (inside, outside) = (outside, outside * 1.5);
            }
        } else if !is_inside(-margin, skin) {
            return None;
        }
        for _ in 0..BISECTIONS {
            let middle = (inside + outside) * 0.5;
            *(if is_inside(middle, 0.0) { &mut inside } else { &mut outside }) = middle;
        }
        Some(WayOut { normal, depth: outside })
    }
}

/// An upright box, grown by a radius.
#[derive(Clone, Copy)]
struct RoundedBox {
    center: DVec2,
    half: DVec2,
    radius: f64,
}

impl RoundedBox {
    /// The shortest way out for a point. Off a sharp corner there is none, since the point may pass
    /// on either side.
    #[inline]
    fn way_out(&self, point: DVec2) -> Option<WayOut> {
        let from_center = point - self.center;
        let beyond = from_center.abs() - self.half;
        if self.radius == 0.0 && beyond.x >= 0.0 && beyond.y >= 0.0 {
            return None;
        }
        let outside = beyond.at_least(DVec2::ZERO);
        let (away, gap) = match outside.length() {
            0.0 if beyond.x >= beyond.y => (DVec2::X, beyond.x),
            0.0 => (DVec2::X.left(), beyond.y),
            gap => (outside * (1.0 / gap), gap),
        };
        let normal = DVec2::new(away.x.copysign(from_center.x), away.y.copysign(from_center.y));
        Some(WayOut { normal, depth: self.radius - gap })
    }
}

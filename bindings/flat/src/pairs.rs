//! What overlaps in a whole world: its pairs, and the events of a step.

use graze2d::{PartLabel, Phase};

use crate::names::Names;
use crate::records::{Event, Id, Overlap, Pair, PartEvent, PartPair, or_no_cell, or_zero};
use crate::{Context, Handle, Result};

impl Names {
    fn labels(&mut self, labels: [&PartLabel; 2]) -> Overlap {
        let [a, b] = labels.map(|label| self.label(label.index(), label.name()));
        Overlap { a, b }
    }

    fn part_pair(&mut self, it: &graze2d::PartPair) -> PartPair {
        let parts = self.labels([&it.part_a, &it.part_b]);
        let pair = Pair { a: it.a.into(), b: it.b.into(), parts, cell: or_no_cell(it.cell) };
        PartPair { pair, layers: [it.layers_a, it.layers_b], point: it.point.into() }
    }
}

/// The library's two kinds of event have these fields alike.
macro_rules! event {
    ($event:ident) => {
        Event {
            a: $event.a.into(),
            b: $event.b.into(),
            begins: ($event.phase == Phase::Begin).into(),
            t: $event.t,
            point: or_zero($event.point.into()),
            normal: or_zero($event.normal),
        }
    };
}

/// # Pairs and events
impl Context {
    pub fn pairs(&mut self, world: Handle) -> Result<&[Pair]> {
        let world = self.worlds.get_mut(world)?;
        world.pairs(&mut self.scratch.pairs);
        Ok(self.lists[0].fill(self.scratch.pairs.iter().map(|pair| {
            let a = self.names.in_body(world, pair.a, pair.cell(), pair.part_a());
            let b = self.names.in_body(world, pair.b, pair.cell(), pair.part_b());
            let (parts, cell) = (Overlap { a, b }, or_no_cell(pair.cell()));
            Pair { a: pair.a.into(), b: pair.b.into(), parts, cell }
        })))
    }

    pub fn part_pairs(&mut self, world: Handle) -> Result<&[PartPair]> {
        self.worlds.get_mut(world)?.part_pairs(&mut self.scratch.part_pairs);
        Ok(self.found_part_pairs())
    }

    pub fn part_pairs_of(&mut self, world: Handle, body: Id) -> Result<&[PartPair]> {
        let view = self.worlds.get_mut(world)?.view();
        view.part_pairs_of(body.into(), &mut self.scratch.part_pairs)?;
        Ok(self.found_part_pairs())
    }

    fn found_part_pairs(&mut self) -> &[PartPair] {
        self.lists[0].fill(self.scratch.part_pairs.iter().map(|pair| self.names.part_pair(pair)))
    }

    pub fn set_part_events(&mut self, world: Handle, wanted: bool) -> Result<()> {
        self.worlds.get_mut(world)?.set_part_events(wanted);
        Ok(())
    }

    pub fn set_layers_muted(&mut self, world: Handle, a: u32, b: u32, muted: bool) -> Result<()> {
        self.worlds.get_mut(world)?.set_layers_muted(a, b, muted);
        Ok(())
    }

    pub fn step(&mut self, world: Handle) -> Result<(&[Event], &[PartEvent])> {
        let (events, [of_bodies, of_parts, _]) = (&mut self.scratch.events, &mut self.lists);
        self.worlds.get_mut(world)?.step(events);
        let parts = events.parts().iter().map(|event| PartEvent {
            event: event!(event),
            parts: self.names.labels([&event.part_a, &event.part_b]),
            cell: or_no_cell(event.cell),
            layers: [event.layers_a, event.layers_b],
        });
        Ok((
            of_bodies.fill(events.bodies().iter().map(|event| event!(event))),
            of_parts.fill(parts),
        ))
    }
}

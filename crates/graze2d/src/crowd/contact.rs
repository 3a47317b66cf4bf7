//! The constraint between two neighbours, solved by projected Gauss-Seidel: their pushes must take
//! them so far apart along a fixed normal. The force is summed over the sweeps and the sum is never
//! negative, so a sweep can take back what an earlier one overdid, but members never pull.

use super::member::Member;
use crate::math::{DVec2, Ordered};

/// A contact alone moves members at most this many times as far as it parts them. Without a limit,
/// a member that is pressed almost squarely against a wall would shoot along it.
const MAX_LEVERAGE: f64 = 2.0;

#[derive(Default)]
pub struct Contact {
    members: [u32; 2],
    /// The direction in which the first member is pushed.
    normal: DVec2,
    /// How far the members must part. If it is negative, they may close by that much.
    parting: f64,
    force: f64,
    /// How far a unit of force moves each member.
    responses: [DVec2; 2],
    /// The parting that a unit of force is excused, which limits the leverage.
    compliance: f64,
    /// The force that makes up for a unit of parting; 0 if neither member gives way.
    stiffness: f64,
}

impl Contact {
    pub fn new(members: [u32; 2], normal: DVec2, parting: f64) -> Self {
        Self { members, normal, parting, ..Self::default() }
    }

    /// Reads how the members give way now.
    pub fn prepare(&mut self, members: &[Member]) {
        let [a, b] = self.members.map(|index| members[index as usize].response(self.normal));
        let parted = (a + b).dot(self.normal);
        let give = parted.at_least((a.length() + b.length()) / MAX_LEVERAGE);
        (self.responses, self.compliance) = ([a, b], give - parted);
        self.stiffness = if give >= f64::MIN_POSITIVE { 1.0 / give } else { 0.0 };
    }

    /// Corrects the members' `pushes` by `relaxation` times what this contact lacks.
    #[inline]
    pub fn solve(&mut self, pushes: &mut [DVec2], relaxation: f64) {
        let [a, b] = self.members.map(|index| index as usize);
        let wanted = self.parting - self.compliance * self.force;
        let lack = wanted - (pushes[a] - pushes[b]).dot(self.normal);
        let more = (lack * (self.stiffness * relaxation)).at_least(-self.force);
        self.force += more;
        pushes[a] += self.responses[0] * more;
        pushes[b] -= self.responses[1] * more;
    }
}

//! Results as tables, JSON, a chart and a page.

mod chart;
mod comparison;
mod machine;
mod page;
mod table;

use serde_json::{Map, Value, json};

use crate::race::{Outcome, Score};
use crate::workloads::Workload;
pub use page::Page;
pub use table::{Cell, Table};

type Results = [(&'static Workload, Outcome)];

pub fn json(workload: &Workload, outcome: &Outcome) -> Value {
    let each_peer = |figure: fn(&Score) -> f64| {
        Map::from_iter(outcome.peers().map(|peer| (peer.library.into(), figure(peer).into())))
    };
    json!({
        "workload": workload.name,
        "ours_ms": outcome.ours().times.mean(),
        "peers_ms": each_peer(|peer| peer.times.mean()),
        "agree": agreement(outcome),
        "ratio": outcome.ratio(),
        "must_reach": workload.target,
        "ours_worst_ms": outcome.ours().times.worst,
        "peers_worst_ms": each_peer(|peer| peer.times.worst),
        "grid_ms": outcome.grid().map(|grid| grid.times.mean()),
        "grid_ratio": outcome.grid().map(|grid| outcome.over(grid)),
        "hits": outcome.hits.round(),
    })
}

/// `None` when there was no peer to agree with.
fn agreement(outcome: &Outcome) -> Option<bool> {
    let agree = outcome.disagreements.is_empty();
    (!agree || outcome.peers().next().is_some()).then_some(agree)
}

/// graze2d against the fastest peer, and against a plain grid.
pub fn summary(results: &Results) -> Table {
    let mut table = Table::new([
        "Workload",
        "graze2d ms",
        "Worst",
        "Fastest peer",
        "Peer ms",
        "Worst",
        "Ratio",
        "Target",
        "Plain grid ms",
        "Grid ratio",
        "Agree",
    ]);
    for (workload, outcome) in results {
        let (ours, peer) = (outcome.ours().times, outcome.peers().next());
        let target = workload.target.map(|target| {
            let is_short = outcome.ratio().is_some_and(|ratio| ratio < target);
            format!("{target}×{}", if is_short { " (short)" } else { "" })
        });
        table.push([
            workload.name.into(),
            ours.mean().into(),
            ours.worst.into(),
            peer.map(|peer| peer.library).into(),
            peer.map(|peer| peer.times.mean()).into(),
            peer.map(|peer| peer.times.worst).into(),
            outcome.ratio().map(Cell::Ratio).into(),
            target.into(),
            outcome.grid().map(|grid| grid.times.mean()).into(),
            outcome.grid().map(|grid| Cell::Ratio(outcome.over(grid))).into(),
            agreement(outcome).map(|agree| if agree { "yes" } else { "NO" }).into(),
        ]);
    }
    table
}

/// Every contender that ran.
pub fn usages(results: &Results) -> Table {
    let mut table = Table::new(["Workload", "Library", "Usage", "Mean ms", "Worst ms", "Frames"]);
    for (workload, outcome) in results {
        for Score { library, usage, times } in &outcome.scores {
            let [workload, library, usage] = [workload.name, library, usage].map(Cell::from);
            let frames = times.count.to_string().into();
            table.push([workload, library, usage, times.mean().into(), times.worst.into(), frames]);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::Times;
    use crate::workloads::WORKLOADS;

    /// Results for `swarm`, whose target is 3×, against a peer whose best usage takes 3 ms.
    pub fn results(ours_ms: f64) -> [(&'static Workload, Outcome); 1] {
        let score = |(library, ms)| Score {
            library,
            usage: String::new(),
            times: Times { count: 1, total: ms, worst: ms },
        };
        let scores = [("graze2d", ours_ms), ("geo", 3.0), ("geo", 9.0)].map(score).into();
        [(
            WORKLOADS.iter().find(|workload| workload.name == "swarm").unwrap(),
            Outcome { scores, hits: 1.0, disagreements: Vec::new(), grid_is_peer: false },
        )]
    }

    /// The same, where graze2d takes 1 ms and a plain grid half of that.
    pub fn with_a_faster_grid() -> [(&'static Workload, Outcome); 1] {
        let mut results = results(1.0);
        let times = Times { count: 1, total: 0.5, worst: 0.5 };
        let grid = Score { library: scenes::PLAIN_GRID, usage: String::new(), times };
        results[0].1.scores.insert(0, grid);
        results
    }

    #[test]
    fn a_plain_grid_has_a_column_of_its_own_and_is_no_peer() {
        let mut results = with_a_faster_grid();
        assert!(summary(&results).markdown().contains("| 3.00× | 3× | 0.500 | 0.50× | yes |"));
        results[0].1.grid_is_peer = true;
        assert_eq!(results[0].1.ratio(), Some(0.5));
    }

    #[test]
    fn json_gives_each_peer_at_its_best_and_owns_up_to_a_disagreement() {
        let [(workload, mut outcome)] = results(1.5);
        let start =
            r#"{"workload":"swarm","ours_ms":1.5,"peers_ms":{"geo":3.0},"agree":true,"ratio":2.0"#;
        assert!(json(workload, &outcome).to_string().starts_with(start));
        outcome.disagreements.push(String::new());
        assert_eq!(json(workload, &outcome)["agree"], false);
    }
}

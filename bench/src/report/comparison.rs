//! The figures for someone who is choosing a library: graze2d beside the others and a plain grid.

use super::{Cell, Results, Table};
use crate::race::{Outcome, Score};

/// The workloads whose ships are fitted to pictures, or all the others.
pub fn ratios(results: &Results, is_fitted: bool) -> Table {
    let mut table = Table::new([
        "Workload",
        "Scene",
        "graze2d ms",
        "Against the fastest library",
        "Which is",
        "Against a plain grid",
    ]);
    for (workload, outcome) in results.iter().filter(|result| result.0.is_fitted == is_fitted) {
        let library = outcome.libraries().next();
        let ratio = |other: Option<&Score>| other.map(|other| Cell::Ratio(outcome.over(other)));
        table.push([
            format!("`{}`", workload.name).into(),
            workload.scene.into(),
            outcome.ours().times.mean().into(),
            ratio(library).into(),
            library.map(|library| library.library).into(),
            ratio(outcome.grid()).into(),
        ]);
    }
    table
}

/// graze2d's speed as a multiple of each library's, at its best.
pub fn each_library(results: &Results) -> Table {
    let mut table = Table::new(["Workload", "Against each library"]);
    for (workload, outcome) in results {
        let ratio = |it: &Score| format!("{} {}", it.library, Cell::Ratio(outcome.over(it)));
        let ratios = Vec::from_iter(outcome.libraries().map(ratio));
        table.push([format!("`{}`", workload.name).into(), ratios.join(", ").into()]);
    }
    table
}

/// Says where graze2d is not the fastest.
pub fn verdict(results: &Results) -> String {
    let is_slower = |outcome: &Outcome, other: &Score| outcome.over(other) < 1.0;
    let list = |claim: &str, holds: &dyn Fn(&Outcome) -> bool| {
        let found = results.iter().filter(|(_, outcome)| holds(outcome));
        let names = Vec::from_iter(found.map(|(workload, _)| format!("`{}`", workload.name)));
        let names = if names.is_empty() { "no workload".into() } else { names.join(", ") };
        format!("- {claim} on {names}.\n")
    };
    [
        list("A library is faster", &|it| it.libraries().any(|other| is_slower(it, other))),
        list("A plain grid is faster", &|it| it.grid().is_some_and(|grid| is_slower(it, grid))),
        list("The fastest library is slower, but has the shorter worst frame,", &|it| {
            let is_steadier = |other: &Score| other.times.worst < it.ours().times.worst;
            it.libraries().next().is_some_and(|other| !is_slower(it, other) && is_steadier(other))
        }),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::tests::{results, with_a_faster_grid};

    #[test]
    fn the_verdict_names_where_a_library_wins() {
        assert!(verdict(&results(1.0)).starts_with("- A library is faster on no workload.\n"));
        assert!(verdict(&results(6.0)).starts_with("- A library is faster on `swarm`.\n"));
    }

    #[test]
    fn a_plain_grid_is_no_library_even_where_it_is_the_peer_to_beat() {
        let mut results = with_a_faster_grid();
        results[0].1.grid_is_peer = true;
        assert!(ratios(&results, false).markdown().ends_with("| 1.00 | 3.00× | geo | 0.50× |\n"));
        assert!(verdict(&results).contains("no workload.\n- A plain grid is faster on `swarm`.\n"));
    }
}

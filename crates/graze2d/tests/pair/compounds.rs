//! Shapes of several parts, whose circles are tested in vectors.

use graze2d::{Part, Posed, Shape, overlap, overlapping_parts, sweep};

use crate::cases::{Case, Cast, Rng, ensure, for_seeds};
use crate::overlap::check_lowest_and_all;
use crate::sweep::{check_straight, check_turning, judge, swept};

fn for_compounds(property: impl Fn(&mut Rng, &mut Case) -> Result<bool, String>) {
    for_seeds(Cast::of_compounds, |rng, cast| {
        let mut case = cast.case(rng);
        property(rng, &mut case).map_err(|why| format!("{why}\n{}", case.question("sweep")))
    });
}

#[test]
fn compounds_overlap_where_their_parts_do() {
    for_compounds(|_, case| check_lowest_and_all(case));
}

#[test]
fn a_straight_sweep_of_compounds_never_tunnels() {
    for_compounds(|rng, case| {
        case.set_moving(rng);
        judge(swept(case), |hit| check_straight(case, hit))
    });
}

#[test]
fn compounds_give_the_answers_of_the_walk_over_their_trees() {
    for_seeds(
        |rng| {
            let cast = Cast::of_compounds(rng);
            let Case { a, b, .. } = cast.case(rng);
            (cast, [a, b].map(|body| body.model.shape.clone()).map(|shape| padded(&shape)))
        },
        |rng, (cast, shapes)| {
            let mut case = cast.case(rng);
            case.set_turning(rng);
            let (move_a, move_b) = (case.a.motion(), case.b.motion());
            let (a, b) = (case.a.posed(), case.b.posed());
            let [slow_a, slow_b] = [(&shapes[0], a), (&shapes[1], b)]
                .map(|(shape, like)| shape.at(like.pose()).unwrap());
            let answers = |a: Posed<'_>, b: Posed<'_>| {
                let mut all = Vec::new();
                overlapping_parts(a, b, &mut all);
                // The padding changes the order in which a routine takes the shapes, and so a tie.
                let lowest = overlap(a, b).map(|hit| hit.part_a + hit.part_b);
                ((all, lowest), sweep(a, move_a, b, move_b).unwrap())
            };
            let ((fast, fast_hit), (slow, slow_hit)) = (answers(a, b), answers(slow_a, slow_b));
            let question = || case.question("sweep");
            ensure!(fast == slow, "{fast:?}, but by the trees {slow:?}\n{}", question());
            if fast_hit.is_some() != slow_hit.is_some() {
                // Padding takes a lone circle off its kernel, which agrees with the general routine
                // only to the accuracy of a sweep. The oracle must then accept both answers.
                let is_lone = [&case.a, &case.b].map(|body| body.model.shape.parts().len() == 1);
                ensure!(is_lone.contains(&true), "{fast_hit:?}, not {slow_hit:?}\n{}", question());
                for hit in [fast_hit, slow_hit] {
                    check_turning(&case, hit).map_err(|why| format!("{why}\n{}", question()))?;
                }
            }
            Ok(fast_hit.is_some())
        },
    );
}

/// The same set, with so many parts that nothing meets as to have no vectors of circles.
pub fn padded(shape: &Shape) -> Shape {
    let unmet = std::iter::repeat_n(Part::circle([0.0, 0.0], 0.0).with_layers(0), 128);
    Shape::new(shape.parts().iter().cloned().chain(unmet)).unwrap()
}

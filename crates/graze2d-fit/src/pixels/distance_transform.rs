//! The Euclidean distance transform of a grid, exact up to a limit. It is separable: distances down
//! the columns first, then the least sum of squares along each row. Both passes vectorise.

/// For each cell of a grid in rows of `width`, the squared distance in cells to the nearest set
/// cell, or `limit` squared if that is less. The limit is at most 127, so that sums fit in `i16`.
pub fn squared_distances(width: usize, set: &[bool], limit: i16) -> Vec<i16> {
    let mut field = Vec::from_iter(set.iter().map(|&is_set| if is_set { 0 } else { limit }));
    let mut rows = Vec::from_iter(field.chunks_mut(width));
    for _down_then_up in 0..2 {
        for at in 1..rows.len() {
            let (before, after) = rows.split_at_mut(at);
            relax(after[0], before[at - 1], 1);
        }
        rows.reverse();
    }
    let mut columns = Vec::new();
    for row in rows {
        row.iter_mut().for_each(|distance| *distance *= *distance);
        row.clone_into(&mut columns);
        for across in 1..width.min(limit as usize) {
            let square = (across * across) as i16;
            relax(&mut row[across..], &columns, square);
            relax(row, &columns[across..], square);
        }
    }
    field
}

fn relax(distances: &mut [i16], others: &[i16], step: i16) {
    distances.iter_mut().zip(others).for_each(|(own, other)| *own = (other + step).min(*own));
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn each_distance_is_the_least_of_all() {
        let random = &mut Random::default();
        for _ in 0..300 {
            let (width, height, rarity) = (1 + random.below(14), 1 + random.below(14), 20);
            let mut set = Vec::from_iter((0..width * height).map(|_| random.one_in(rarity)));
            set[random.below(width * height)] = true;
            let gap = |a: usize, b: usize| {
                ((a % width).abs_diff(b % width).pow(2) + (a / width).abs_diff(b / width).pow(2))
                    as i16
            };
            let least = |a| (0..set.len()).filter(|&b| set[b]).map(|b| gap(a, b)).min().unwrap();
            for limit in [3, 127] {
                let expected = Vec::from_iter((0..set.len()).map(|a| least(a).min(limit * limit)));
                assert_eq!(super::squared_distances(width, &set, limit), expected);
            }
        }
    }
}

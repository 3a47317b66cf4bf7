//! The exact Euclidean distance transform of a grid, in linear time (Meijster's algorithm).

/// For each cell of a grid in rows of `width`, the squared distance in cells to the nearest set
/// cell. With no cell set, every distance is longer than the grid.
pub fn squared_distances(width: usize, set: impl Iterator<Item = bool>) -> Vec<i32> {
    let mut field = Vec::from_iter(set.map(|is_set| i32::from(!is_set)));
    let far = (width + field.len() / width) as i32;
    // Two passes, down and then up, find the distance to the nearest set cell of the same column.
    for at in 0..field.len() {
        field[at] *= at.checked_sub(width).map_or(far, |above| field[above] + 1);
    }
    for at in (0..field.len() - width).rev() {
        field[at] = field[at].min(field[at + width] + 1);
    }
    // Each column gives a row one parabola, and the row's result is their lower envelope.
    let mut envelope: Vec<Parabola> = Vec::new();
    for row in field.chunks_mut(width) {
        envelope.clear();
        for (column, &height) in (0..).zip(&*row) {
            let mut new = Parabola { column, least: height * height, from: 0 };
            while envelope.pop_if(|last| last.at(last.from) > new.at(last.from)).is_some() {}
            if let Some(last) = envelope.last() {
                new.from = 1 + (new.at(0) - last.at(0)) / (2 * (column - last.column));
            }
            if new.from < width as i32 {
                envelope.push(new);
            }
        }
        let mut end = width;
        for parabola in envelope.iter().rev() {
            let start = parabola.from as usize;
            (start..end).for_each(|x| row[x] = parabola.at(x as i32));
            end = start;
        }
    }
    field
}

/// The squared distance along a row to the nearest set cell of one column.
struct Parabola {
    column: i32,
    least: i32,
    /// The first column at which this parabola is the lowest.
    from: i32,
}

impl Parabola {
    fn at(&self, x: i32) -> i32 {
        (x - self.column).pow(2) + self.least
    }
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
                    as i32
            };
            let least = |a| (0..set.len()).filter(|&b| set[b]).map(|b| gap(a, b)).min().unwrap();
            let expected = Vec::from_iter((0..set.len()).map(least));
            assert_eq!(super::squared_distances(width, set.iter().copied()), expected);
        }
    }
}

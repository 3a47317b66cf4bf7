//! 2D affine transforms in `f64`, for placing pictures and shapes.

/// An affine transform: the images of the two unit vectors, and of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    pub x: [f64; 2],
    pub y: [f64; 2],
    pub origin: [f64; 2],
}

impl Affine {
    pub const IDENTITY: Self = Self { x: [1.0, 0.0], y: [0.0, 1.0], origin: [0.0, 0.0] };

    pub fn shift(origin: [f64; 2]) -> Self {
        Self { origin, ..Self::IDENTITY }
    }

    /// Flips a picture as tile editors do: the diagonal first, then x and y.
    /// The result's top left corner stays at the origin.
    pub fn flips(size: [f64; 2], [flip_x, flip_y, diagonal]: [bool; 3]) -> Self {
        let [width, height] = if diagonal { [size[1], size[0]] } else { size };
        let swap = Self { x: [0.0, 1.0], y: [1.0, 0.0], ..Self::IDENTITY };
        let steps = [
            (diagonal, swap),
            (flip_x, Self { x: [-1.0, 0.0], ..Self::shift([width, 0.0]) }),
            (flip_y, Self { y: [0.0, -1.0], ..Self::shift([0.0, height]) }),
        ];
        steps.iter().filter(|(on, _)| *on).fold(Self::IDENTITY, |all, (_, step)| all.then(step))
    }

    pub fn vector(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.x[axis] * x + self.y[axis] * y)
    }

    pub fn point(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, y] = self.vector(point);
        [x + self.origin[0], y + self.origin[1]]
    }

    /// This transform, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { x: next.vector(self.x), y: next.vector(self.y), origin: next.point(self.origin) }
    }
}

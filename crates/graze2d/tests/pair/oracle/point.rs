use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point(pub f64, pub f64);

impl Point {
    pub const ZERO: Self = Self(0.0, 0.0);

    pub fn of(point: impl Into<[f32; 2]>) -> Self {
        let [x, y] = point.into();
        Self(x.into(), y.into())
    }

    pub fn polar(length: f64, angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self(cos * length, sin * length)
    }

    pub fn rounded(self) -> [f32; 2] {
        [self.0 as f32, self.1 as f32]
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub fn cross(self, other: Self) -> f64 {
        self.0 * other.1 - self.1 * other.0
    }

    /// The product of complex numbers: turns and scales.
    pub fn times(self, other: Self) -> Self {
        self * other.0 + self.left() * other.1
    }

    pub fn left(self) -> Self {
        Self(-self.1, self.0)
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0).then(|| self * (1.0 / length))
    }

    /// The nearest point of a segment.
    pub fn onto(self, from: Self, to: Self) -> Self {
        let along = to - from;
        let squared = along.dot(along);
        if squared == 0.0 {
            from
        } else {
            from + along * ((self - from).dot(along) / squared).clamp(0.0, 1.0)
        }
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

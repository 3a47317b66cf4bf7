//! [`Vec2`], the `f32` vector of the public API, with its operators and conversions.
//!
//! The operators come from a macro that the `f64` vector shares.

use super::scalar::sqrt;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// A point or a displacement.
///
/// Points go into the library as `impl Into<[f32; 2]>`, which the vectors of most engines are. They
/// come out as this, and `.to_array().into()` makes an engine's vector of it.
///
/// ```
/// let normal = graze2d::Vec2::new(0.0, -1.0);
/// assert_eq!((normal * 3.0).to_array(), [0.0, -3.0]);
/// ```
#[doc(alias("point", "vector"))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[f32; 2]", into = "[f32; 2]"))]
pub struct Vec2 {
    /// Along the x axis.
    pub x: f32,
    /// Along the y axis, which may point up or down.
    pub y: f32,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The vector (x, y).
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// `[x, y]`.
    #[inline]
    pub const fn to_array(self) -> [f32; 2] {
        [self.x, self.y]
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The distance from the origin.
    #[inline]
    pub fn length(self) -> f32 {
        let (x, y) = (f64::from(self.x), f64::from(self.y));
        sqrt(x * x + y * y) as f32
    }
}

/// The arithmetic that the `f32` and `f64` vectors share.
macro_rules! vector_arithmetic {
    ($vector:ty, $scalar:ty) => {
        impl Add for $vector {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y)
            }
        }

        impl Sub for $vector {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self::new(self.x - other.x, self.y - other.y)
            }
        }

        impl Mul<$scalar> for $vector {
            type Output = Self;
            #[inline]
            fn mul(self, factor: $scalar) -> Self {
                Self::new(self.x * factor, self.y * factor)
            }
        }

        impl Neg for $vector {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self::new(-self.x, -self.y)
            }
        }

        impl AddAssign for $vector {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $vector {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl From<[f32; 2]> for $vector {
            #[inline]
            fn from([x, y]: [f32; 2]) -> Self {
                Self::new(x.into(), y.into())
            }
        }
    };
}

vector_arithmetic!(Vec2, f32);
pub(super) use vector_arithmetic;

impl Div<f32> for Vec2 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl Mul<Vec2> for f32 {
    type Output = Vec2;
    #[inline]
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl From<Vec2> for [f32; 2] {
    #[inline]
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl From<(f32, f32)> for Vec2 {
    #[inline]
    fn from((x, y): (f32, f32)) -> Self {
        Self::new(x, y)
    }
}

impl From<Vec2> for (f32, f32) {
    #[inline]
    fn from(vector: Vec2) -> Self {
        (vector.x, vector.y)
    }
}

#[cfg(feature = "mint")]
macro_rules! mint_conversions {
    ($($name:ident),*) => {$(
        impl From<mint::$name<f32>> for Vec2 {
            fn from(vector: mint::$name<f32>) -> Self {
                Self::new(vector.x, vector.y)
            }
        }

        impl From<Vec2> for mint::$name<f32> {
            fn from(Vec2 { x, y }: Vec2) -> Self {
                Self { x, y }
            }
        }
    )*};
}

#[cfg(feature = "mint")]
mint_conversions!(Vector2, Point2);

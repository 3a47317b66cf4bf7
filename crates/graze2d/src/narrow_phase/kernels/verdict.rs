//! What a kernel answers: a hit, a miss, or undecided. A hit or a miss is final. Undecided sends
//! the caller to the general routine in `f64`.

/// A kernel's answer, with what it found out about a hit.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict<T = ()> {
    Miss,
    Hit(T),
    /// The answer is within the kernel's rounding error, or the sizes are out of its range.
    Undecided,
}

impl Verdict {
    /// Takes no branch on `is_hit`, which is hard to predict.
    #[inline(always)]
    pub fn new(is_decided: bool, is_hit: bool) -> Self {
        if is_decided { is_hit.then_some(()).into() } else { Self::Undecided }
    }
}

impl<T> Verdict<T> {
    #[inline(always)]
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Verdict<U> {
        match self {
            Self::Miss => Verdict::Miss,
            Self::Hit(hit) => Verdict::Hit(convert(hit)),
            Self::Undecided => Verdict::Undecided,
        }
    }

    /// The hit, if there is one. `general` is asked only if the kernel is undecided.
    #[inline(always)]
    pub fn or_else(self, general: impl FnOnce() -> Option<T>) -> Option<T> {
        match self {
            Self::Miss => None,
            Self::Hit(hit) => Some(hit),
            Self::Undecided => general(),
        }
    }
}

impl<T> From<Option<T>> for Verdict<T> {
    #[inline(always)]
    fn from(hit: Option<T>) -> Self {
        hit.map_or(Self::Miss, Self::Hit)
    }
}

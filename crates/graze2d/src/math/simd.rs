//! SIMD dispatch, which picks the instruction set (the *level*) at run time, and prefetching.
//!
//! Vector code always works on eight lanes with plain IEEE operations, so every level gives the
//! same bits. Functions that take a `simd` token must be `#[inline(always)]`, or they are compiled
//! without the level's instructions.

use fearless_simd::{Level, Simd, SimdFrom, SimdInto, f32x8};

pub const LANES: usize = 8;

/// One value for each lane.
pub type Lanes = [f32; LANES];

/// Runs the expression with `simd` bound to the best level that this machine has.
///
/// The expression is compiled once for each level, so keep it in a small function that is not
/// generic. On x86-64 the levels are AVX2, which holds the eight lanes, and SSE2.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        match $crate::math::simd::level() {
            #[cfg(feature = "unstable-simd-levels")]
            fearless_simd::Level::Fallback($simd) => $body,
            level => match (level.as_avx2(), level.as_sse2()) {
                (Some(token), _) => vectorized!(@with token, $simd => $body),
                (_, Some(token)) => vectorized!(@with token, $simd => $body),
                _ => unreachable!("x86-64 has SSE2"),
            },
        }
    };
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || $body,
        )
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::math::simd::level(), $simd => $body)
    };
}
pub(crate) use vectorized;

#[inline(always)]
pub fn level() -> Level {
    #[cfg(feature = "unstable-simd-levels")]
    if let Some(level) = levels::forced() {
        return level;
    }
    detected()
}

#[inline(always)]
fn detected() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::simd_from(simd, *lanes)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::simd_from(simd, value)
}

/// The minimum and maximum of lanes, as [`Ordered`](super::Ordered) is for scalars. Which operand
/// a NaN or a tie of 0 and -0 gives depends on the machine.
pub trait OrderedLanes<S: Simd>: Sized {
    fn at_most(self, limit: impl SimdInto<Self, S>) -> Self;
    fn at_least(self, limit: impl SimdInto<Self, S>) -> Self;
    fn least(self) -> f32;
    fn greatest(self) -> f32;
}

/// Implements the two methods for one of minimum and maximum.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
macro_rules! extreme {
    ($of_two:ident, $of_lanes:ident, $plain:ident, $reduce:ident, $_wasm:ident) => {
        #[inline(always)]
        fn $of_two(self, limit: impl SimdInto<Self, S>) -> Self {
            fearless_simd::SimdBase::$plain(self, limit)
        }

        #[inline(always)]
        fn $of_lanes(self) -> f32 {
            fearless_simd::SimdBase::$reduce(self)
        }
    };
}

/// The `min` of wasm takes eight instructions of x86-64 to pass NaN on, and its `pmin` takes one.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
macro_rules! extreme {
    ($of_two:ident, $of_lanes:ident, $_plain:ident, $_reduce:ident, $wasm:ident) => {
        #[inline(always)]
        fn $of_two(self, limit: impl SimdInto<Self, S>) -> Self {
            let simd = self.simd;
            let (ours, limits) = (simd.split_f32x8(self), simd.split_f32x8(limit.simd_into(simd)));
            let low = core::arch::wasm32::$wasm(limits.0.into(), ours.0.into());
            let high = core::arch::wasm32::$wasm(limits.1.into(), ours.1.into());
            simd.combine_f32x4(low.simd_into(simd), high.simd_into(simd))
        }

        #[inline(always)]
        fn $of_lanes(self) -> f32 {
            use core::arch::wasm32::{f32x4_extract_lane, i32x4_shuffle, $wasm};
            let (low, high) = self.simd.split_f32x8(self);
            let four = $wasm(high.into(), low.into());
            let two = $wasm(i32x4_shuffle::<2, 3, 0, 1>(four, four), four);
            f32x4_extract_lane::<0>($wasm(i32x4_shuffle::<1, 0, 3, 2>(two, two), two))
        }
    };
}

impl<S: Simd> OrderedLanes<S> for f32x8<S> {
    extreme!(at_most, least, min, reduce_min, f32x4_pmin);
    extreme!(at_least, greatest, max, reduce_max, f32x4_pmax);
}

/// Starts to bring `value` into the cache, where the machine has a safe way to ask.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        let address = core::ptr::from_ref(value).cast::<i8>();
        for index in 0..size_of_val(value).div_ceil(64) {
            line(sse2, address.wrapping_add(64 * index));
        }
    }
    let _ = value;
}

/// Whether [`fetch`] reads the value, and so waits for it. The waits then overlap only in a short
/// loop that does nothing else.
pub const FETCH_WAITS: bool = cfg!(target_arch = "wasm32");

/// As [`prefetch`], for a small value that is worth reading early where that is the only way.
#[inline(always)]
pub fn fetch<T: Copy>(value: &T) {
    if FETCH_WAITS {
        core::hint::black_box(*value);
    }
    prefetch(value);
}

/// Prefetches the item 3 KiB past `index`, for a walk through a long slice. The hardware prefetcher
/// stops at the end of each memory page.
#[inline(always)]
pub fn prefetch_ahead<T>(items: &[T], index: usize) {
    items.get(index + 3072 / size_of::<T>()).into_iter().for_each(prefetch);
}

/// The positions of the set bits of a lane mask, lowest first.
#[inline(always)]
pub fn set_lanes(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Forces a SIMD level on the whole process, so that tests can compare it with the scalar level.
#[cfg(feature = "unstable-simd-levels")]
pub mod levels {
    use alloc::vec::Vec;
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use fearless_simd::Level;

    const NAMES: [&str; 3] = ["scalar", "sse2", "best"];
    static FORCED: AtomicUsize = AtomicUsize::new(NAMES.len() - 1);

    #[inline]
    fn by_index(index: usize) -> Option<Level> {
        let best = super::detected();
        match index {
            0 => Some(Level::fallback()),
            #[cfg(target_arch = "x86_64")]
            1 => best.as_sse2().map(Level::Sse2),
            2 => Some(best),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn forced() -> Option<Level> {
        by_index(FORCED.load(Relaxed))
    }

    /// The levels that this machine can run, from `"scalar"` to `"best"`.
    pub fn available() -> Vec<&'static str> {
        (0..NAMES.len()).filter(|&index| by_index(index).is_some()).map(|i| NAMES[i]).collect()
    }

    /// Uses the level of this name from now on.
    ///
    /// # Panics
    /// If no level has that name.
    pub fn force(name: &str) {
        FORCED.store(NAMES.iter().position(|&known| known == name).expect("a level"), Relaxed);
    }
}

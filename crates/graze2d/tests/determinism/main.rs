//! A busy scene that uses every query gives the same bits everywhere. `.ci/steps/determinism` runs
//! this on other targets, with the library as its only dependency.

mod record;
mod scene;
mod terrain;

/// When a change to the library alters a result on purpose, put the new value here.
const HASH: u64 = 0xb8a3937085b0b8fc;

#[track_caller]
fn check(setting: &str) {
    let hash = scene::play();
    assert!(hash == HASH, "with {setting}, the scene hashes to {hash:#018x}");
}

#[test]
fn every_vector_level_gives_the_committed_hash() {
    for level in graze2d::simd_levels::available() {
        graze2d::simd_levels::force(level);
        check(level);
    }
}

#[cfg(feature = "rayon")]
#[test]
fn every_thread_count_gives_the_committed_hash() {
    for threads in [1, 2, 3, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| check(&format!("{threads} threads")));
    }
}

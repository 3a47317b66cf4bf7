//! Compiles Box2D as a game would ship it.
//!
//! boxdd-sys keeps Box2D's assertions even in a release build, which would slow this peer unfairly.
//! So its sources are compiled again here. Every symbol is then defined before the linker reaches
//! that crate's own copy.

use std::{env, fs};

fn main() {
    let platform = ["--filter-platform".into(), env::var("TARGET").unwrap()];
    let metadata = cargo_metadata::MetadataCommand::new().other_options(platform).exec().unwrap();
    let bindings = metadata.packages.iter().find(|package| package.name == "boxdd-sys").unwrap();
    let box2d = bindings.manifest_path.with_file_name("third-party/box2d");
    let files = fs::read_dir(box2d.join("src")).unwrap().map(|entry| entry.unwrap().path());

    let mut build = cc::Build::new();
    if env::var("CARGO_CFG_TARGET_OS").unwrap() == "linux" {
        build.define("_POSIX_C_SOURCE", "199309L");
    }
    build
        .files(files.filter(|file| file.extension().is_some_and(|extension| extension == "c")))
        .include(box2d.join("include"))
        .std("c17")
        .define("NDEBUG", None)
        .flag_if_supported("-ffp-contract=off")
        .opt_level(3)
        .warnings(false)
        .link_lib_modifier("+whole-archive")
        .compile("box2d_release");
    println!("cargo::rerun-if-changed={box2d}");
}

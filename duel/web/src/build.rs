//! Compiles the game to wasm and gathers the page's files.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{FILES, checkout, print_line};

const TARGET: &str = "wasm32-unknown-unknown";
/// Keeps the site small. Full speed for the library would take 90 kB more, and save a tenth of a
/// millisecond in the Storm.
const PROFILE: [&str; 7] = [
    "--config=profile.release.lto='fat'",
    "--config=profile.release.codegen-units=1",
    "--config=profile.release.package.'*'.opt-level='z'",
    "--config=profile.release.package.graze2d.opt-level='s'",
    "--config=profile.release.package.graze2d-io.opt-level='z'",
    "--config=profile.release.package.graze2d-fit.opt-level='s'",
    "--config=profile.release.package.duel.opt-level='s'",
];
/// Unless told to compress them, the linker leaves each index and address five bytes wide.
const FLAGS: [&str; 3] =
    ["-Ctarget-feature=+simd128", "-Cstrip=symbols", "-Clink-arg=--compress-relocations"];

pub fn run(site: &Path) -> Result<()> {
    install_target()?;
    let (wasm, miniquad) = compile()?;
    fs::create_dir_all(site).with_context(|| site.display().to_string())?;
    let mut bytes = 0;
    for (name, _) in FILES {
        let source = match name {
            "duel.wasm" => wasm.clone(),
            // miniquad's loader must be the one that goes with the crate.
            "gl.js" => miniquad.with_file_name("js/gl.js"),
            _ => checkout().join("duel/web/page").join(name),
        };
        let (partial, whole) = (site.join(format!("{name}.partial")), site.join(name));
        let copied = fs::copy(&source, &partial)
            .and_then(|size| fs::rename(&partial, &whole).map(|()| size));
        bytes += copied
            .with_context(|| format!("copying {} to {}", source.display(), whole.display()))?;
    }
    print_line(&format!("built {} ({:.2} MB)", site.display(), bytes as f64 / 1e6));
    Ok(())
}

fn install_target() -> Result<()> {
    let folder = Command::new("rustc")
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .context("rustc")?;
    if !Path::new(String::from_utf8_lossy(&folder.stdout).trim()).is_dir() {
        let added = Command::new("rustup").args(["target", "add", TARGET]).status();
        ensure!(
            added.is_ok_and(|status| status.success()),
            "Rust's {TARGET} target is missing, and rustup could not add it"
        );
    }
    Ok(())
}

/// Returns the wasm file, and miniquad's manifest.
fn compile() -> Result<(PathBuf, PathBuf)> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo")))
        .current_dir(checkout())
        .args([
            "build",
            "--release",
            "--package",
            "duel",
            "--target",
            TARGET,
            "--message-format=json-render-diagnostics",
        ])
        .args(PROFILE)
        // This outranks every other source of flags, so that the user's native ones do not leak in.
        .env("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\x1f"))
        .stderr(Stdio::inherit())
        .output()
        .context("cargo")?;
    ensure!(output.status.success(), "the game did not compile");
    let messages: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .collect::<Result<_, _>>()?;
    let path = |name: &str, key: &str| {
        let path = messages
            .iter()
            .filter(|message| message["target"]["name"] == name)
            .find_map(|message| message[key].as_str());
        path.map(PathBuf::from).with_context(|| format!("cargo did not say where {name} is"))
    };
    Ok((path("duel", "executable")?, path("miniquad", "manifest_path")?))
}

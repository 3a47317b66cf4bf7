//! What the figures were measured on.

use std::env::consts::{ARCH, OS};
use std::process::Command;

/// One sentence that names the processor, the system and the compiler.
pub fn describe() -> String {
    let processor = processor().unwrap_or_else(|| "an unnamed processor".into());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let compiler = output("rustc", &["--version"]).unwrap_or_else(|| "an unknown rustc".into());
    let vectors = vector_instructions();
    format!(
        "Measured on {processor} ({cores} cores, {ARCH}{vectors}) under {OS}, with {compiler}.\n"
    )
}

fn processor() -> Option<String> {
    let Ok(info) = std::fs::read_to_string("/proc/cpuinfo") else {
        return output("sysctl", &["-n", "machdep.cpu.brand_string"]);
    };
    let (_, name) = info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(name.trim().into())
}

fn vector_instructions() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        return " with AVX-512";
    } else if is_x86_feature_detected!("avx2") {
        return " with AVX2";
    }
    ""
}

fn output(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok().filter(|o| o.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

# Helpers shared by the CI steps. Each does nothing when its work is already done.

apt_install() {
    local missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -eq 0 ] && return
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
}

rust_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1"
}

# Puts the oldest Rust that the crates allow in use.
oldest_rust() {
    local rust folder
    rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    [[ $(rustc --version) == "rustc $rust."* ]] && return
    if rustup run "$rust.0" true 2>/dev/null || rustup toolchain install "$rust.0" --profile minimal --no-self-update; then
        export RUSTUP_TOOLCHAIN=$rust.0
    else
        folder=$(realpath -m "${CARGO_TARGET_DIR:-target}/rust-$rust")
        [ -x "$folder/bin/rustc" ] || micromamba create -qy -p "$folder" -c conda-forge "rust=$rust"
        PATH=$folder/bin:$PATH
    fi
}

# Builds the program that a test target runs, as `cargo test --workspace` does. A plain
# `cargo build` picks other features, and so would compile the library a second time.
build_program() {
    cargo test --quiet --locked --workspace --test "$1" --no-run
}

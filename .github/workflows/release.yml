name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - name: The tag is the version
        run: for manifest in Cargo.toml bevy_graze2d/Cargo.toml; do grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" "$manifest"; done
      - run: cargo package --locked --workspace --exclude duel --exclude duel-web --exclude graze2d-flat --exclude guide
      # The crates that it needs are not published yet. `.ci/run` builds it against their packages.
      - run: cargo package --no-verify --target-dir ../target
        working-directory: bevy_graze2d
      - uses: actions/upload-artifact@v4
        with:
          name: crates
          path: target/package/*.crate
          if-no-files-found: error

  npm:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: bindings/js
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable --no-self-update
      - name: The tag is the version
        run: test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      - run: npm ci && npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: bindings/js/graze2d-*.tgz
          if-no-files-found: error

  command:
    strategy:
      matrix:
        include:
          # An older Ubuntu, so that the program runs with an older C library.
          - { os: ubuntu-22.04, program: graze }
          - { os: macos-latest, program: graze }
          - { os: windows-latest, program: graze.exe }
    runs-on: ${{ matrix.os }}
    env:
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: cargo build --locked --release --package graze2d-cli
      - run: target/release/graze fit --check docs/guide/colliders.json
      - run: |
          cp "target/release/$PROGRAM" .
          tar -czf "graze-$GITHUB_REF_NAME-$(rustc --print host-tuple).tar.gz" "$PROGRAM" LICENSE-MIT LICENSE-APACHE
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.os }}
          path: graze-*.tar.gz
          if-no-files-found: error

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: cargo run --locked --bin duel-web -- build
      - run: tar -czf "duel-site-$GITHUB_REF_NAME.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: duel-site-*.tar.gz
          if-no-files-found: error

  draft:
    needs: [crates, npm, command, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --draft --verify-tag --notes "CHANGELOG.md says what changed."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

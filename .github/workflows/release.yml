# A tag such as v0.2.0 builds and smoke-tests the wheels and the binaries, and drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: "1.95"
  MATURIN: maturin[zig]==1.17.0

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against an old C library, so that the wheel works on any current Linux.
          - { os: ubuntu-22.04, system: linux-x86_64, wheel: --zig --compatibility manylinux2014 }
          - { os: macos-latest, system: macos-arm64 }
          - { os: windows-latest, system: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the tools
        run: |
          rustup toolchain install "$RUST" --profile minimal
          rustup default "$RUST"
          pip install "$MATURIN"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -q "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Build the wheel
        run: maturin build --release --out dist ${{ matrix.wheel }}
      - name: Build the source distribution
        if: runner.os == 'Linux'
        run: maturin sdist --out dist
      - name: Build and smoke-test the binary
        run: |
          cargo build --release --locked
          python .ci/smoke.py target/release/tournoi${{ matrix.suffix }}
          cp target/release/tournoi${{ matrix.suffix }} .
          tar -czf dist/tournoi-${{ matrix.system }}.tar.gz tournoi${{ matrix.suffix }} LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist

  test-wheels:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
        python: ["3.9", "3.15"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v5
        with:
          name: ${{ runner.os }}
          path: dist
      - run: pip install --no-index dist/*.whl
      - run: python .ci/smoke.py

  draft:
    needs: test-wheels
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}

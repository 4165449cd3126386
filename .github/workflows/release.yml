name: Attach binaries to a release

on:
  release:
    types: [published]

permissions:
  contents: write

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary runs on any Linux that is as new as the one that built it.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      TAG: ${{ github.event.release.tag_name }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo build --locked --profile dist --target "$TARGET" --bin downtime
      - if: runner.os != 'Windows'
        run: tar -czf "downtime-$TAG-$TARGET.tar.gz" LICENSE README.md -C "target/$TARGET/dist" downtime
      - if: runner.os == 'Windows'
        run: 7z a "downtime-$TAG-$TARGET.zip" LICENSE README.md "./target/$TARGET/dist/downtime.exe"
      - run: gh release upload "$TAG" "downtime-$TAG-$TARGET".* --clobber
        env:
          GH_TOKEN: ${{ github.token }}

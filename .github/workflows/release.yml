# On a tag such as v0.1.0, builds every platform's library and attaches one zip to the release.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  library:
    strategy:
      matrix:
        include:
          # Built on a newer Linux, the library could need a glibc newer than 2.35.
          - runner: ubuntu-24.04
            container: rust:1-bookworm
            platform: linux-x86_64
            targets: x86_64-unknown-linux-gnu
            file: libtimeworn.so
          # .cargo/config.toml links the C runtime statically.
          - runner: windows-2022
            platform: windows-x86_64
            targets: x86_64-pc-windows-msvc
            file: timeworn.dll
          - runner: macos-15
            platform: macos
            targets: x86_64-apple-darwin aarch64-apple-darwin
            file: libtimeworn.dylib
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      TARGETS: ${{ matrix.targets }}
      FILE: ${{ matrix.file }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Check the tag
        run: |
          version=$(cargo pkgid --package timeworn | sed 's/.*[#@]//')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::Cargo.toml's version is $version. Change it, or tag v$version"
            exit 1
          fi
      - name: Build
        run: |
          built=()
          for target in $TARGETS; do
            rustup target add "$target"
            cargo build --release --locked --package timeworn --target "$target"
            built+=("target/$target/release/$FILE")
          done
          if [[ $RUNNER_OS == macOS ]]; then
            lipo -create -output "$FILE" "${built[@]}"
            codesign --force --sign - "$FILE"
          else
            cp "${built[0]}" "$FILE"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  release:
    needs: library
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      # Each library lands in a folder with its platform's name.
      - uses: actions/download-artifact@v7
        with:
          path: libraries
      - run: cargo xtask package --strict --libraries libraries
      - name: Attach the zip
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          zip=target/package/timeworn.zip
          if gh release view "$GITHUB_REF_NAME" >/dev/null; then
            gh release upload "$GITHUB_REF_NAME" "$zip" --clobber
          else
            gh release create "$GITHUB_REF_NAME" "$zip" --verify-tag --generate-notes
          fi

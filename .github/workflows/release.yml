# A tag such as v0.1.0 builds everything, and publishes it once the tests have passed. docs/releasing.md says what to set up first.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  ADDRESS: ${{ github.server_url }}/${{ github.repository }}

jobs:
  test:
    uses: ./.github/workflows/test.yml

  programs:
    strategy:
      matrix:
        include: &targets
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: macos-15, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
          - { system: windows-2022, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - run: cargo install --locked --debug cargo-dist@0.34.0
      - run: dist build --tag "$GITHUB_REF_NAME" --artifacts local --target ${{ matrix.target }} --output-format json >manifest.json
      # The installers take each archive's checksum from these.
      - run: mv manifest.json target/distrib/${{ matrix.target }}-dist-manifest.json
      - run: target/${{ matrix.target }}/dist/warodds odds dragon-rescue --runs 100k
      - uses: actions/upload-artifact@v7
        with:
          name: program-${{ matrix.target }}
          path: target/distrib/*.*

  installers:
    needs: programs
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - uses: actions/download-artifact@v8
        with:
          pattern: program-*
          merge-multiple: true
          path: target/distrib
      - run: cargo install --locked --debug cargo-dist@0.34.0
      - run: dist build --tag "$GITHUB_REF_NAME" --artifacts global
      - run: rm target/distrib/*-dist-manifest.json
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: target/distrib/*.*

  wheels:
    strategy:
      matrix:
        include: *targets
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --profile dist --out wheels
      - run: pip install wheels/*.whl && warodds odds dragon-rescue --runs 100k
      - if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: pipx run maturin sdist --out sources
      - uses: actions/upload-artifact@v7
        with:
          name: python-${{ matrix.target }}
          path: |
            wheels
            sources

  javascript:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm --prefix web run package && npm pack ./web/package
      - uses: actions/upload-artifact@v7
        with:
          name: javascript
          path: warodds-*.tgz

  publish:
    needs: [test, installers, wheels, javascript]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          pattern: "{release,javascript,python-*}"
          path: target/built
      - run: mkdir target/python && cp target/built/python-*/*/* target/python
      - name: GitHub
        run: >-
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md
          target/built/release/* target/built/javascript/* target/python/*
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Python
        if: vars.PUBLISH_TO_REGISTRIES == 'true'
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: target/python
      - name: npm
        if: vars.PUBLISH_TO_REGISTRIES == 'true'
        run: npm publish ./target/built/javascript/*.tgz
      - name: Crates
        if: vars.PUBLISH_TO_REGISTRIES == 'true'
        run: cargo publish --locked --workspace --allow-dirty
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}

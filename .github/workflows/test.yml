name: Test

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      MATURIN_PEP517_ARGS: --profile dev
      PYTHONUTF8: 1
      WARODDS: ${{ github.workspace }}/target/debug/warodds${{ matrix.system == 'windows-latest' && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup update stable
      - run: cargo test --locked
      - name: Without default features, which interprets every fight
        if: matrix.system == 'ubuntu-latest'
        run: cargo test --locked --package warodds --no-default-features --test all
      - run: pip install . --requirement tests/requirements.txt
      - run: pytest python/tests
      - run: npm --prefix web run package
      - run: pytest tests/javascript -k "not page"

name: Prepare a release
description: Updates Rust, checks the tag against the versions, and writes the repository's address into the manifests.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    - run: rustup update stable
      shell: bash
    - run: python scripts/prepare_release.py "$GITHUB_REF_NAME" "$ADDRESS"
      shell: bash

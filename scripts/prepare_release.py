#!/usr/bin/env python3
"""Make a checkout ready to build a release. Takes the tag, and the address of the repository.

Installers and registries need that address. It is not kept in the manifests, so that a fork releases its own.
"""

import json
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    tag, address = sys.argv[1:]
    npm_path = ROOT / "web/package/package.json"
    npm = json.loads(npm_path.read_text(encoding="utf-8"))
    version = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]["package"]["version"]
    if not tag == f"v{version}" == f"v{npm['version']}":
        sys.exit(f"The tag is {tag}, but the crates have version {version}, and the npm package {npm['version']}.")
    npm["repository"] = {"type": "git", "url": f"git+{address}.git", "directory": "web/package"}
    npm_path.write_text(json.dumps(npm, indent=2) + "\n", encoding="utf-8")
    for path in [ROOT / "Cargo.toml", *ROOT.glob("crates/*/Cargo.toml")]:
        line = f"repository = {json.dumps(address)}\n"
        text = re.sub(r"^\[package]\n(repository = .*\n)?", f"[package]\n{line}", path.read_text(encoding="utf-8"))
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

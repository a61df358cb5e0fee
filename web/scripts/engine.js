// Builds the engine and the importers as WebAssembly, with their bindings, into `web/package/src/generated`.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import process from "node:process";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const root = path.resolve(import.meta.dirname, "../..");
const built = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

const succeeds = (program, ...words) => spawnSync(program, words, { cwd: root, stdio: "ignore" }).status === 0;

function hasTarget() {
  const asked = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { cwd: root, encoding: "utf8" });
  return asked.status === 0 && existsSync(asked.stdout.trim());
}

/** The environment of a Rust that has the target: this machine's, or else one from conda-forge. */
function toolchain() {
  const prefix = path.join(built, "rust-for-wasm");
  if (!existsSync(path.join(prefix, "bin"))) {
    if (hasTarget() || succeeds("rustup", "target", "add", TARGET)) return process.env;
    const conda = ["micromamba", "mamba", "conda"].find((program) => succeeds(program, "--version"));
    if (!conda) throw new Error(`Rust lacks the target ${TARGET}, and there is no rustup or conda that can add it.`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    execFileSync(conda, ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages], {
      stdio: "inherit",
    });
  }
  return { ...process.env, PATH: path.join(prefix, "bin") + path.delimiter + process.env.PATH };
}

const cargo = (words, env = process.env) => execFileSync("cargo", words, { cwd: root, env, stdio: "inherit" });
const modules = ["--locked", "--package", "warodds-web", "--package", "warodds-web-importers", "--target", TARGET];

if (process.argv.includes("--lint")) {
  cargo(["clippy", ...modules, "--target-dir", path.join(built, "wasm"), "--", "--deny", "warnings"], toolchain());
} else {
  // A folder of its own keeps two toolchains from undoing each other's work.
  cargo(["build", ...modules, "--profile", "web", "--target-dir", path.join(built, "wasm")], toolchain());
  const tool = ["--locked", "--package", "warodds-bindings", "--example", "bindings"];
  for (const [name, file] of Object.entries({ engine: "warodds_web", importers: "warodds_web_importers" })) {
    const module = path.join(built, "wasm", TARGET, "web", `${file}.wasm`);
    cargo(["run", ...tool, "--", module, path.join(root, "web/package/src/generated"), name]);
  }
}

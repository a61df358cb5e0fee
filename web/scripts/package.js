// Builds the npm package into `web/package/dist`, from the modules that `engine.js` has made.

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";

import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";

const root = path.resolve(import.meta.dirname, "../..");
const [schemas, folder] = [path.join(root, "docs/schemas"), path.join(root, "web/package")];
const [generated, dist] = [path.join(folder, "src/generated"), path.join(folder, "dist")];

/** The results' types come from their schemas, and those from the Rust types. */
async function writeTypes() {
  const all = readdirSync(schemas).map((name) => JSON.parse(readFileSync(path.join(schemas, name), "utf8")));
  const definitions = Object.assign({}, ...all.map((schema) => schema.definitions));
  // A reference with a description of its own would get a type of its own.
  const bare = (_, part) => (part?.allOf?.length === 1 ? part.allOf[0] : part);
  const any = JSON.parse(JSON.stringify({ anyOf: all.map((schema) => schema.allOf[0]), definitions }), bare);
  const types = await compile(any, "AnyResult", { additionalProperties: false, bannerComment: "" });
  writeFileSync(path.join(generated, "results.d.ts"), types);
}

/** Each is whole, so that a page with no bundler can import it. */
const bundle = (platform, entries) =>
  build({
    entryPoints: Object.fromEntries(entries.map((entry) => [path.basename(entry), path.join(folder, "src", entry)])),
    outdir: path.join(dist, platform),
    platform,
    format: "esm",
    bundle: true,
    splitting: true,
    alias: { "stream/web": path.join(folder, "src/platform/streams.ts") },
  });

rmSync(dist, { recursive: true, force: true });
await writeTypes();
await bundle("node", ["index", "engine/worker"]);
await bundle("browser", ["index", "workbench", "engine/worker"]);
const tsc = path.join(root, "web/node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", folder], { stdio: "inherit" });
for (const name of ["engine.d.ts", "results.d.ts"])
  cpSync(path.join(generated, name), path.join(dist, "types/generated", name));
for (const name of ["engine_bg.wasm.xz", "importers_bg.wasm.xz"])
  cpSync(path.join(generated, name), path.join(dist, name));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(path.join(root, name), path.join(dist, name));
cpSync(schemas, path.join(dist, "schemas"), { recursive: true });

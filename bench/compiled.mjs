// Prints the median seconds of a call that changes one health: of a compiled fight, and of plain odds. The package must have been built.

import process from "node:process";

import { load } from "../web/package/dist/node/index.js";

const [example, unit, runs] = process.argv.slice(2);
const CALLS = 15;

async function median(ask) {
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    const started = performance.now();
    await ask({ [`${unit}.health`]: 25 - call });
    times.push((performance.now() - started) / 1000);
  }
  return times.sort((a, b) => a - b)[(CALLS - 1) / 2];
}

const scenario = await load(example);
const compiled = await scenario.compile();
const kept = await median((set) => compiled.odds(set, { runs: Number(runs) }));
const afresh = await median((set) => scenario.odds({ set, runs: Number(runs) }));
process.stdout.write(JSON.stringify([kept, afresh]));

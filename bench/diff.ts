// Measures `specyard diff` on GitHub's REST description, as whole processes. Run it with `npm run bench:diff`.
// To measure other pairs of JSON files in its place: npm run bench:diff -- before.json after.json [...]
import { statSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { CACHE, install, jsonPair, patternPair, scaledPair, yamlPair } from "./diff/documents.js";
import { type Measurement, measure } from "./diff/measure.js";

const TARGETS = { seconds: 2, mebibytes: 2.5 };

const READ = 'const [before, after] = process.argv.slice(1).map((file) => JSON.parse(fs.readFileSync(file, "utf8")));';
const PEER = `require(${JSON.stringify(join(CACHE, "node_modules", "api-smart-diff"))}).apiCompare(before, after);`;

const specyard = (files: string[]) => ["dist/cli.js", "diff", ...files, "--format", "json", "--fail-on", "none"];
const megabytes = ([file = ""]: string[]) => `${(statSync(file).size / 1e6).toFixed(1)} MB`;

function print(rows: Map<string, Measurement>, base: Measurement): void {
  const table = [...rows].map(([name, { seconds, cpuSeconds, mebibytes }]) => {
    const figures = {
      seconds,
      "CPU seconds": cpuSeconds,
      MiB: mebibytes,
      "time ratio": seconds / base.seconds,
      "memory ratio": mebibytes / base.mebibytes,
    };
    return [name, Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(2))]))];
  });
  console.table(Object.fromEntries(table));
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(2)}`);

const againstFloor = (files: string[]) =>
  measure({ "floor: read and JSON.parse": ["-e", READ, ...files], "specyard diff": specyard(files) }, 9);

function printPair(title: string, files: string[]): void {
  console.log(`\n${title}, ${megabytes(files)}; ratios to the floor`);
  const rows = againstFloor(files);
  const [base] = rows.values();
  if (base) print(rows, base);
}

const given = process.argv.slice(2);
for (let index = 0; index < given.length; index += 2) printPair(`${given[index]}`, given.slice(index, index + 2));
if (given.length > 0) process.exit();

install();
console.log(`\n@octokit/openapi 19.0.0 against 20.0.0, ${megabytes(jsonPair)} each; ratios to the floor`);
const main = againstFloor(jsonPair);
const [floor, ours] = main.values();
if (!floor || !ours) throw new Error("Nothing was measured");
const others = {
  "specyard diff --examples": [...specyard(jsonPair), "--examples"],
  "specyard diff, as YAML": specyard(yamlPair()),
  "api-smart-diff 1.0.6": ["-e", READ + PEER, ...jsonPair],
};
print(new Map<string, Measurement>([...main, ...measure(others, 3)]), floor);

console.log("\nTen times the document; ratios to one copy");
const one = scaledPair(1);
const ten = scaledPair(10);
const scaling = measure(
  { [`1 copy, ${megabytes(one)}`]: specyard(one), [`10 copies, ${megabytes(ten)}`]: specyard(ten) },
  3,
);
print(scaling, [...scaling.values()][0] ?? floor);

printPair("200 strings gain a pattern of 120 alternatives each", patternPair());

for (const key of ["seconds", "mebibytes"] as const) {
  const isMet = ours[key] <= TARGETS[key] * floor[key];
  console.log(`Target, at most ${TARGETS[key]} times the floor's ${key}: ${isMet ? "met" : "MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

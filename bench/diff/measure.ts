import { spawnSync } from "node:child_process";

export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  mebibytes: number;
}

/** Loaded into each measured process, the floor included, to hand its own usage back. */
const REPORTER = `data:text/javascript,${encodeURIComponent(`
  const { writeSync } = process.getBuiltinModule("node:fs");
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));
`)}`;

/** Runs the commands in turn, so that a busy moment hits them all, and gives the medians of each. */
export function measure<Name extends string>(commands: Record<Name, string[]>, rounds: number): Map<Name, Measurement> {
  const entries = Object.entries(commands) as [Name, string[]][];
  const samples = Array.from({ length: rounds }, () => entries.map(([, args]) => runOnce(args)));
  return new Map(
    entries.map(([name], index) => {
      const median = (key: keyof Measurement) =>
        samples.map((round) => round[index]?.[key] ?? 0).sort((first, second) => first - second)[rounds >> 1] ?? 0;
      return [name, { seconds: median("seconds"), cpuSeconds: median("cpuSeconds"), mebibytes: median("mebibytes") }];
    }),
  );
}

function runOnce(args: string[]): Measurement {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORTER, ...args], {
    // With extra certificates Node starts much more slowly, which raises the floor and flatters every ratio.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited with ${status}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(String(output[3]));
  return { seconds, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, mebibytes: usage.maxRSS / 1024 };
}

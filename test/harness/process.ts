import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = `${ROOT}dist/cli.js`;

/** Runs a Node program with only the given variables, and collects what it prints. */
export const launch = (args, environment?, cwd?) => launchProgram(process.execPath, args, environment, cwd);

export function launchProgram(program, args, environment = {}, cwd = ROOT) {
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, ...environment } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const exited = once(child, "close").then(([code]) => ({ code, ...output }));
  const stop = (signal = "SIGKILL") => {
    child.kill(signal);
    return exited;
  };
  return { child, output, exited, stop };
}

/** The built command, to its end: `{code, stdout, stderr}`. */
export const specyard = (args, environment?, cwd?) => launch([CLI, ...args], environment, cwd).exited;

/** The built server in a process of its own. The caller stops it. */
export const spawnServer = (environment) => untilListening(launch([CLI, "serve"], environment));

export async function untilListening(server) {
  const started = once(server.child.stdout, "data").then(() => undefined);
  const failure = await Promise.race([started, server.exited]);
  if (failure) throw new Error(`The server did not start: ${failure.stderr}`);
  return { ...server, url: /http:\/\/\S+/.exec(server.output.stdout)[0] };
}

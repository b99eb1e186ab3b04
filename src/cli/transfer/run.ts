import { open } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { counted } from "../../base/text.js";
import type { RestoredProject } from "../../domain/transfer/restore-project.js";
import { cannot, replaceFile } from "../files.js";
import { asOperator, asProject } from "../find-server.js";
import type { Outcome } from "../output.js";
import { sizeOf, withProgress } from "../progress.js";
import { tokenLines } from "../project/run.js";

const OWNER_ONLY = 0o600;

/** Hands the export to `write` as it arrives, and gives its size. */
function download(write: (chunks: AsyncIterable<Uint8Array>) => Promise<void>): Promise<number> {
  const server = asProject();
  return withProgress("Taking a snapshot", async (report) => {
    const response = await server.send("GET", "/api/v1/export", { patient: true });
    let bytes = 0;
    async function* chunks(): AsyncGenerator<Uint8Array> {
      try {
        for await (const chunk of response) {
          bytes += chunk.length;
          report(`Downloaded ${sizeOf(bytes)}`);
          yield chunk;
        }
      } catch (error) {
        if (!response.errored) throw error;
        throw new Error(`The connection to ${server.url} broke off after ${sizeOf(bytes)}. Export again.`);
      }
    }
    try {
      if (response.headers["content-type"] !== "application/x-ndjson") throw server.stranger(response);
      await write(chunks());
    } finally {
      response.destroy();
    }
    return bytes;
  });
}

export async function exportToStandardOutput(): Promise<void> {
  if (process.stdout.isTTY) throw new Error("An export is not for a terminal. Give --output <file>, or redirect it.");
  await download((chunks) => pipeline(chunks, process.stdout, { end: false }));
}

export async function exportToFile(file: string): Promise<Outcome> {
  const bytes = await download((chunks) => replaceFile(file, chunks, OWNER_ONLY));
  return { data: { file, bytes }, lines: [`Wrote ${sizeOf(bytes)} to ${file}.`] };
}

export async function restore(file: string, { name }: { name?: string }): Promise<Outcome> {
  const server = asOperator();
  const input = file === "-" ? process.stdin : await openExport(file);
  const query = name === undefined ? "" : `?${new URLSearchParams({ name })}`;
  const data = await withProgress("Sending", async (report) => {
    async function* chunks(): AsyncGenerator<Uint8Array> {
      let bytes = 0;
      for await (const chunk of input) {
        bytes += chunk.length;
        report(`Sent ${sizeOf(bytes)}`);
        yield chunk;
      }
      report(`Checking and restoring ${sizeOf(bytes)}`);
    }
    const body = Readable.from(chunks(), { objectMode: false });
    return server.read<RestoredProject>(await server.send("POST", `/api/v1/restore${query}`, { body, patient: true }));
  }).finally(() => input.destroy());
  const { project, rows } = data;
  const restored = `Restored ${counted(rows, "row")} as the project "${project.name}" (${project.id}).`;
  return { data, lines: [restored, ...tokenLines(data)] };
}

async function openExport(file: string): Promise<Readable> {
  const handle = await open(file).catch(cannot("read", file));
  if (!(await handle.stat()).isDirectory()) return handle.createReadStream();
  await handle.close();
  throw new Error(`${file} is a folder. Give the file that specyard export wrote.`);
}

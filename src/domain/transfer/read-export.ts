import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import split from "split2";
import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { placeName } from "../../base/json-pointer.js";
import { MIB } from "../../base/limits.js";
import { quoted } from "../../base/text.js";
import { BATCH_BYTES, endRecord, FORMAT, FORMAT_VERSION, type Header, headerRecord, rowRecord } from "./format.js";
import type { ExportedTable, Row } from "./tables.js";

const LONGEST_LINE = 256 * MIB;
const BATCH_ROWS = 200;
const AGAIN = "Nothing was restored. Copy the file again, or make a new one with specyard export.";
const anyVersion = z.object({ format: z.literal(FORMAT), version: z.int() });

export interface Batch {
  source: ExportedTable;
  rows: Row[];
  firstLine: number;
}

interface Line {
  number: number;
  text: string;
}

export function damaged(problem: string, line?: number): Refusal {
  return new Refusal("invalid_document", `${problem}. ${AGAIN}`, { line });
}

/** Without blank lines, a byte-order mark or CRLF, which a copy may have gained on its way. */
async function* linesOf(file: string): AsyncGenerator<Line> {
  const input = createReadStream(file, { highWaterMark: BATCH_BYTES });
  const lines = input.pipe(
    split("\n", { maxLength: LONGEST_LINE, readableHighWaterMark: 1, writableHighWaterMark: 1 }),
  );
  input.on("error", (error) => lines.destroy(error));
  let number = 0;
  try {
    for await (const line of lines) {
      const text = String(line).trim();
      number++;
      if (text) yield { number, text };
    }
  } catch (error) {
    throw input.errored ? error : damaged(`Line ${number + 1} is over the limit of ${LONGEST_LINE / MIB} MiB`);
  } finally {
    input.destroy();
  }
}

function jsonOf({ text }: Line): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, { number }: Line): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 1).map(({ path, message }) => `${placeName(path)}: ${message}`);
  throw damaged(
    `Line ${number} of the export is damaged (${problems.join().replace(/^: /, "").slice(0, 200)})`,
    number,
  );
}

export async function readHeader(file: string): Promise<Header> {
  for await (const line of linesOf(file)) {
    const record = jsonOf(line);
    const { version } = anyVersion.safeParse(record).data ?? {};
    if (version !== undefined && version > FORMAT_VERSION) {
      const message = `The export has format version ${version}, and this server reads ${FORMAT_VERSION}. Upgrade the server.`;
      throw new Refusal("invalid_document", message, { version });
    }
    if (version !== undefined) return checked(headerRecord, record, line);
    if (line.text.startsWith(`{"format":"${FORMAT}"`)) throw damaged("The export is cut off in its first line", 1);
    break;
  }
  throw new Refusal(
    "invalid_document",
    "The file does not start with an export's header. Give what specyard export wrote: unpacked, and in UTF-8.",
  );
}

/** The rows of a file whose header has been read. That it is whole and unchanged is known only at its end. */
export async function* readBatches(file: string, tables: readonly ExportedTable[]): AsyncGenerator<Batch> {
  const hash = createHash("sha256");
  let batch: (Batch & { weight: number }) | undefined;
  let isHeader = true;
  let ended = false;
  let rows = 0;
  let unreadable: Line | undefined;

  for await (const line of linesOf(file)) {
    if (unreadable) throw damaged(`Line ${unreadable.number} of the export is not JSON`, unreadable.number);
    if (ended) throw damaged(`The export goes on after its end record, in line ${line.number}`, line.number);
    const record = jsonOf(line);
    if (record === undefined) {
      unreadable = line;
    } else if (typeof record === "object" && record !== null && "end" in record) {
      const end = checked(endRecord, record, line);
      if (end.rows !== rows) throw damaged(`The export was written with ${end.rows} rows, and now has ${rows}`);
      if (end.sha256 !== hash.digest("hex")) throw damaged("The export was changed: its checksum does not match");
      ended = true;
      continue;
    } else if (!isHeader) {
      const { table, row } = checked(rowRecord, record, line);
      const source = tables.find(({ name }) => name === table);
      if (!source) throw damaged(`Line ${line.number} names the unknown table ${quoted(table)}`, line.number);
      if (batch?.source !== source || batch.rows.length === BATCH_ROWS || batch.weight >= BATCH_BYTES) {
        if (batch) yield batch;
        batch = { source, rows: [], firstLine: line.number, weight: 0 };
      }
      batch.rows.push(checked(source.row, row, line));
      batch.weight += line.text.length;
      rows++;
    }
    isHeader = false;
    hash.update(line.text).update("\n");
  }
  if (!ended) throw damaged(`The export is cut off: it has no end record after ${rows} rows`);
  if (batch) yield batch;
}

import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { contents } from "../../db/schema/index.js";
import { type Scope, statement } from "../../db/statement.js";

/** A multiple of three, so that the slices' base64 can be joined. */
const SLICE_BYTES = 3 * 128 * 1024;

export interface Slice {
  gzip: Buffer;
  /** Of the whole file, unpacked. */
  size: number;
  isLast: boolean;
}

const selectSlice = statement<{ hash: string; from: number }>()((db, { projectId, hash, from }) =>
  db
    .select({
      gzip: sql<Buffer>`substring(${contents.gzip} from ${from}::int + 1 for ${SLICE_BYTES})`,
      size: contents.size,
      isLast: sql<boolean>`octet_length(${contents.gzip}) <= ${from}::int + ${SLICE_BYTES}`,
    })
    .from(contents)
    .where(and(eq(contents.projectId, projectId), eq(contents.hash, hash))),
);

export async function readSlice(scope: Scope, hash: string, from = 0): Promise<Slice> {
  const [slice] = await selectSlice(scope, { hash, from });
  if (slice) return slice;
  throw prunedMeanwhile();
}

export function prunedMeanwhile(): Refusal {
  return new Refusal("conflict", "A file was pruned or replaced while it was being read. Make the same call again.");
}

/** A stored file's gzip, a slice at a time, so that no one query or buffer is large. */
export async function* slicesOf(read: (from: number) => Promise<Slice>): AsyncGenerator<Buffer> {
  for (let from = 0, isLast = false; !isLast; from += SLICE_BYTES) {
    const slice = await read(from);
    isLast = slice.isLast;
    yield slice.gzip;
  }
}

import type { Comparer } from "../comparison/types.js";
import type { Reader, Tenant, Writer } from "../domain/core/tenant.js";

/** What a hosted tool is given beside its arguments. */
export interface Call {
  tenant: Tenant;
  comparer: Comparer;
  publicUrl: string;
  /** A write answers with what changed, and not with the whole ticket. */
  brief?: boolean;
  /** Fires when the caller has gone or the server is closing. A call that waits then answers at once. */
  signal: AbortSignal;
}

/** Runs a use case in one read transaction. */
export function reading<Args, Result>(useCase: (tx: Reader, args: Args) => Promise<Result>) {
  return (args: Args, { tenant }: Call): Promise<Result> => tenant.read((tx) => useCase(tx, args));
}

/** Runs a use case in one write transaction, once for each idempotency key. */
export function writing<Args, Result>(useCase: (tx: Writer, args: Args) => Promise<Result>) {
  return (args: Args, { tenant }: Call): Promise<Result> => tenant.write((tx) => useCase(tx, args));
}

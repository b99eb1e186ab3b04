import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { present } from "../base/errors.js";
import { sha256 } from "../base/ids.js";
import { seal, unseal } from "../base/seal.js";
import { idempotencyOf } from "../domain/core/idempotency.js";
import { Tenant, type Writer } from "../domain/core/tenant.js";
import { keyFrom } from "../tools/core/read-arguments.js";
import { signInSecretOf, tokenOf } from "./authenticate.js";
import { type Context, callerOf, tenantOf } from "./context.js";

export const keyQuery = z.object({
  idempotencyKey: z
    .string()
    .optional()
    .describe("A repeat with the same key gets the first answer and changes nothing"),
});

type Keyed = FastifyRequest & { query: z.infer<typeof keyQuery> };

/**
 * A route's write, done once for each idempotency key. Its answer may hold a secret that is shown once, so it is kept
 * sealed with the caller's credential, of which the database has only a hash.
 */
export async function writeOnce<Result>(
  context: Context,
  request: Keyed,
  work: (tx: Writer) => Promise<Result>,
): Promise<Result> {
  const key = keyFrom(request.query.idempotencyKey);
  if (key === undefined) return tenantOf(context, request).write(work);
  const caller = callerOf(request);
  const route = `${request.method} ${request.routeOptions.url}`;
  const credential = present(tokenOf(request) ?? signInSecretOf(context.config, request));
  // Another credential of the same person could not open the answer, so it counts as other arguments.
  const argumentsHash = sha256(JSON.stringify([credential, request.params, request.body]));
  const tenant = new Tenant(context, caller, idempotencyOf(caller, route, { key, argumentsHash }));
  const sealed = await tenant.write(async (tx) => seal(JSON.stringify({ result: await work(tx) }), credential + key));
  return JSON.parse(unseal(sealed, credential + key)).result;
}

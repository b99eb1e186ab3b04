import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { present, Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { Tenant } from "../../domain/core/tenant.js";
import { asForge, type Forge, findForge } from "../../domain/forges/forges.js";
import { receive } from "../../domain/forges/receive.js";
import { Admission } from "../admission.js";
import { takeBytes, withRawBodies } from "../bodies/bytes.js";
import { isLight } from "../bodies/json.js";
import type { App, Context } from "../context.js";
import { idParameter } from "../routes/schemas.js";
import type { Throttle } from "../throttle.js";
import { PROVIDERS, readDelivery, type Sent } from "./read-delivery.js";

const notSigned = (): Refusal =>
  new Refusal(
    "unauthorized",
    "The delivery is not signed with this address's secret. Set that in the forge's webhook.",
  );

/**
 * A delivery comes with no token, and shows who sent it only once its whole body has come. Until then it must not use
 * up its project's room or rate, so it has room of its own.
 */
export function deliveryRoute(app: App, context: Context, throttle: Throttle): void {
  const admission = new Admission();
  const forgeOf = new WeakMap<FastifyRequest, Forge>();

  async function refuse(request: FastifyRequest, refusal: Refusal): Promise<never> {
    await throttle.countFailure(request);
    throw refusal;
  }

  /** Runs before the body is read. */
  async function admit(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const id = idParameter.safeParse(request.params).data?.id;
    const forge = id === undefined ? undefined : await findForge(context.database, id);
    if (!forge) {
      const message = "No forge has this address. An admin makes one with POST /api/v1/forges.";
      return refuse(request, new Refusal("not_found", message));
    }
    if (!PROVIDERS[forge.provider].signatureHeaders.some((name) => request.headers[name]))
      return refuse(request, notSigned());
    forgeOf.set(request, forge);
    if (reply.raw.closed) return;
    const announced = Number(request.headers["content-length"] ?? 0);
    request.inFlight = admission.enter(forge.projectId, Math.min(announced, LIMITS.deliveryBytes));
    reply.raw.once("close", request.inFlight.leave);
  }

  withRawBodies(app, (scope) => {
    scope.post(
      "/api/v1/forges/:id/deliveries",
      {
        bodyLimit: LIMITS.deliveryBytes,
        onRequest: admit,
        schema: {
          operationId: "deliver",
          summary: "Where a forge posts its events, signed with the secret in place of a token",
          params: idParameter,
          response: { 200: z.object({ outcome: z.string() }) },
        },
      },
      async (request) => {
        const forge = present(forgeOf.get(request));
        const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, `${value}`]));
        const sent: Sent = { provider: forge.provider, secret: forge.secret, headers, bytes: takeBytes(request) };
        const delivery = await (isLight(sent.bytes)
          ? readDelivery(sent)
          : context.readers.run(forge.projectId, "readDelivery", () => sent));
        if (!delivery) return refuse(request, notSigned());
        return new Tenant(context, asForge(forge)).write((tx) => receive(tx, forge.id, delivery));
      },
    );
  });
}

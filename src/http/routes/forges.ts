import { z } from "zod";
import { FORGE_PROVIDERS } from "../../base/vocabulary.js";
import { createForge, deleteForge, listDeliveries, listForges } from "../../domain/forges/forges.js";
import { type App, type Context, tenantOf } from "../context.js";
import { keyQuery, writeOnce } from "../write-once.js";
import * as schemas from "./schemas.js";

const config = { access: "admin" } as const;

const provider = z.enum(FORGE_PROVIDERS);
const forge = z.object({ id: z.string(), provider, url: z.string().describe("Where the forge posts its deliveries") });

const delivery = z.object({
  deliveryId: z.string().optional().describe("The forge's own id for it"),
  event: z.string(),
  outcome: z.string().describe("What it did"),
  ticketIds: z.array(z.string()),
  createdAt: z.string(),
});

export function forgeRoutes(app: App, context: Context): void {
  const withUrl = <Forge extends { id: string }>(each: Forge): Forge & { url: string } => ({
    ...each,
    url: `${context.publicUrl()}/api/v1/forges/${each.id}/deliveries`,
  });
  app.get(
    "/api/v1/forges",
    {
      config,
      schema: {
        operationId: "listForges",
        summary: "The addresses at which the project takes deliveries from forges",
        response: { 200: schemas.listOfAll(forge.extend({ createdAt: z.string() })) },
      },
    },
    async (request) => schemas.all((await tenantOf(context, request).read(listForges)).map(withUrl)),
  );
  app.post(
    "/api/v1/forges",
    {
      config,
      schema: {
        operationId: "createForge",
        summary: "Make an address and a secret for a forge's webhook",
        querystring: keyQuery,
        body: z.strictObject({ provider }),
        response: { 201: forge.extend({ secret: z.string().describe("Shown this once") }) },
      },
    },
    async (request, reply) => {
      const created = await writeOnce(context, request, (tx) => createForge(tx, request.body.provider));
      return reply.status(201).send(withUrl({ ...created, ...request.body }));
    },
  );
  app.get(
    "/api/v1/forges/:id/deliveries",
    {
      config,
      schema: {
        operationId: "listDeliveries",
        summary: "A forge's last deliveries, newest first, and what each did",
        params: schemas.idParameter,
        querystring: z.object({ limit: schemas.queryNumber.min(1).max(200).default(50) }),
        response: { 200: z.object({ items: z.array(delivery) }) },
      },
    },
    async (request) => ({
      items: await tenantOf(context, request).read((tx) => listDeliveries(tx, request.params.id, request.query.limit)),
    }),
  );
  app.delete(
    "/api/v1/forges/:id",
    {
      config,
      schema: {
        operationId: "deleteForge",
        summary: "Stop taking a forge's deliveries",
        querystring: keyQuery,
        params: schemas.idParameter,
        response: { 200: schemas.confirmation },
      },
    },
    async (request) => {
      const { id } = request.params;
      await writeOnce(context, request, (tx) => deleteForge(tx, id));
      return { id, message: "Deleted the forge" };
    },
  );
}

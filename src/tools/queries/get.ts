import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { id } from "../../base/fields.js";
import type { Reader } from "../../domain/core/tenant.js";
import { getProject } from "../../domain/projects/project.js";
import { getBlueprint } from "../../domain/specifications/blueprint.js";
import { getEpic } from "../../domain/specifications/epic.js";
import { getSpecification } from "../../domain/specifications/specification.js";
import { requireParents } from "../../domain/tickets/find-tickets.js";
import { getSession } from "../../domain/tickets/session.js";
import { getTicket } from "../../domain/tickets/ticket.js";
import { reading } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { fields, trimmedTo } from "../shared-fields.js";

const TYPES = ["project", "specification", "epic", "ticket", "blueprint", "work_session"] as const;

/** These check `specificationId` against their own, without another query. */
const HAS_SPECIFICATION = ["epic", "ticket", "blueprint"];

const GETTERS: Record<(typeof TYPES)[number], (tx: Reader, id: string, specificationId?: string) => Promise<object>> = {
  project: getProject,
  specification: getSpecification,
  epic: getEpic,
  ticket: getTicket,
  blueprint: getBlueprint,
  work_session: getSession,
};

export const get = defineTool({
  name: "get",
  description: 'Read one entity by id. A ticket may be named "#42". The project needs no id.',
  role: "read",
  input: z.object({ type: z.enum(TYPES), id: id.optional(), specificationId: id.optional(), fields }),
  example: { type: "ticket", id: "#42" },
  run: reading(async (tx, { type, specificationId, ...args }) => {
    const id = args.id ?? (type === "project" ? tx.projectId : type === "specification" ? specificationId : undefined);
    if (id === undefined)
      throw new Refusal("invalid_arguments", `id is required. Find it with list({type: "${type}s"}).`);
    if (!HAS_SPECIFICATION.includes(type)) await requireParents(tx, { specificationId });
    return trimmedTo(args.fields)(await GETTERS[type](tx, id, specificationId));
  }),
});

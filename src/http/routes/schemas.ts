// What the routes take and answer. These also make the OpenAPI description.
import { z } from "zod";
import { id, moment, title } from "../../base/fields.js";
import { storable } from "../../base/text.js";
import { ROLES } from "../../base/vocabulary.js";
import { settingsSchema } from "../../domain/projects/settings.js";

export const name = title.overwrite(storable);
export const storableId = id.overwrite(storable);
export const idParameter = z.object({ id: storableId });

export const project = z.object({
  id: z.string(),
  name: z.string(),
  settings: z.object(settingsSchema.shape),
  createdAt: z.string(),
  updatedAt: z.string(),
});

const expiresAt = moment.transform((given) => new Date(given).toISOString()).describe("A day means its start, in UTC");

export const newToken = z.strictObject({ name, role: z.enum(ROLES), expiresAt: expiresAt.optional() });
const token = z.object({ id: z.string(), name: z.string(), role: z.enum(ROLES), expiresAt: z.string().optional() });
export const issuedToken = token.extend({ token: z.string().describe("Shown this once") });
export const listedToken = token.extend({
  kind: z.enum(["token", "client"]),
  lastUsedAt: z.string().optional(),
  createdAt: z.string(),
});

export const confirmation = z.object({ id: z.string(), message: z.string() });
export const warned = { warning: z.string().optional().describe("Set when that was the last admin") };

export function listOfAll<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), total: z.int() });
}

export function all<Item>(items: Item[]): { items: Item[]; total: number } {
  return { items, total: items.length };
}

/** A number in a query string. */
export const queryNumber = z.coerce.number().int().min(0).max(1_000_000_000);

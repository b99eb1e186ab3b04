// An export is lines of JSON: a header, one line for each row, and an end record that vouches for all before it.
import { z } from "zod";
import { title } from "../../base/fields.js";
import { settingsSchema } from "../projects/settings.js";

export const FORMAT = "specyard-export";
export const FORMAT_VERSION = 2;

/** How much of a project either side holds at once, but for a single row that is larger. */
export const BATCH_BYTES = 2 * 1024 * 1024;

export const headerRecord = z.object({
  format: z.literal(FORMAT),
  version: z.int().min(1).max(FORMAT_VERSION),
  /** The release that wrote it. */
  specyard: z.string(),
  exportedAt: z.iso.datetime(),
  project: z.strictObject({
    id: z.string(),
    name: title,
    settings: settingsSchema.partial(),
    lastTicketNumber: z.int32().min(0),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  }),
});

export const rowRecord = z.strictObject({ table: z.string(), row: z.unknown() });

export const endRecord = z.strictObject({ end: z.literal(true), rows: z.int(), sha256: z.string() });

export type Header = z.infer<typeof headerRecord>;
export type End = z.infer<typeof endRecord>;

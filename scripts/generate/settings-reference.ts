import { z } from "zod";
import { clientVariables, serverVariables } from "../../src/base/config.js";
import { MAX_PAGE } from "../../src/base/fields.js";
import { LIMITS, MIB } from "../../src/base/limits.js";
import { MAX_DEPTH } from "../../src/diff/parse/limits.js";
import { DEFAULT_SETTINGS, settingsSchema } from "../../src/domain/projects/settings.js";
import { jsonSchemaOf, signature } from "../../src/tools/core/json-schema.js";
import { code, page, prose, table } from "./markdown.js";

const count = (amount: number, unit = ""): string => `${amount.toLocaleString("en")} ${unit}`.trim();
const mebibytes = (bytes: number): string => count(bytes / MIB, "MiB");

const LIMIT_ROWS: Record<keyof typeof LIMITS, [what: string, limit: string]> = {
  callBytes: ["A tool call's body", mebibytes(LIMITS.callBytes)],
  callItems: ["Items in all the lists of one tool call", count(LIMITS.callItems)],
  resultBytes: ["An MCP result, past which it is paged or cut", count(LIMITS.resultBytes, "bytes")],
  documentBytes: ["A document", `${mebibytes(LIMITS.documentBytes)}, nested ${MAX_DEPTH} levels`],
  uploadBytes: ["One upload of many files", mebibytes(LIMITS.uploadBytes)],
  referencesPerUpload: ["References to other files, in all the files of one upload", count(LIMITS.referencesPerUpload)],
  comparisonResultBytes: ["A comparison's result", mebibytes(LIMITS.comparisonResultBytes)],
  comparisonSeconds: ["The time of all the comparisons in one call", count(LIMITS.comparisonSeconds, "s")],
  comparisonMebibytes: ["A comparison's memory", count(LIMITS.comparisonMebibytes, "MiB")],
  workspaceFiles: ["Files in a workspace", count(LIMITS.workspaceFiles)],
  workspaceBytes: ["A workspace, with its history", mebibytes(LIMITS.workspaceBytes)],
  ticketsPerImport: ["Tickets in one `import_plan`", count(LIMITS.ticketsPerImport)],
  ticketsPerSpecification: ["Tickets in a specification", count(LIMITS.ticketsPerSpecification)],
  dependenciesPerSpecification: ["Dependencies in a specification", count(LIMITS.dependenciesPerSpecification)],
  sharedFilesPerSpecification: [
    "Mentions of files that two tickets of a specification plan",
    count(LIMITS.sharedFilesPerSpecification),
  ],
  dependenciesFollowed: [
    "Dependencies that one call follows, across specifications",
    count(LIMITS.dependenciesFollowed),
  ],
  partsPerSplit: ["Parts in one `split`", count(LIMITS.partsPerSplit)],
  entityBytes: ["All the text of one ticket, work session or specification", mebibytes(LIMITS.entityBytes)],
  pageBytes: ["A page, past which it ends early with `nextOffset`", mebibytes(LIMITS.pageBytes)],
  comparisonBytes: ["The files that one comparison reads, compressed", mebibytes(LIMITS.comparisonBytes)],
  policyBytes: ["A project's `policy`, as JSON", count(LIMITS.policyBytes, "bytes")],
  wildcardsPerGlob: ["`*`, `**` and `{a,b}` in one glob", count(LIMITS.wildcardsPerGlob)],
  webhooks: ["Webhooks in a project", count(LIMITS.webhooks)],
  forges: ["Forges in a project", count(LIMITS.forges)],
  deliveryBytes: ["A delivery from a forge", mebibytes(LIMITS.deliveryBytes)],
  forgeDeliveries: ["The deliveries that a project keeps", count(LIMITS.forgeDeliveries)],
  ticketsPerDelivery: ["The tickets that one delivery changes", count(LIMITS.ticketsPerDelivery)],
  waitSeconds: ["A claim's wait", count(LIMITS.waitSeconds, "s")],
  noticeCharacters: ["A reason, where a notice or a finding repeats it", count(LIMITS.noticeCharacters, "characters")],
  titleCharacters: ["A title", count(LIMITS.titleCharacters, "characters")],
  textCharacters: ["Any other text", count(LIMITS.textCharacters, "characters")],
  pathCharacters: ["A path", count(LIMITS.pathCharacters, "characters")],
  listItems: ["Tags, criteria, steps or any other list in one entity", count(LIMITS.listItems)],
};

function variables({ shape }: z.ZodObject): string {
  const rows = Object.entries(shape).map(([name, variable]) => [
    code(name),
    variable instanceof z.ZodPrefault ? code(variable.def.defaultValue) : "",
    prose(variable.description ?? ""),
  ]);
  return table(["Variable", "Default", "Meaning"], rows);
}

export function settingsReference(): string {
  const defaults = new Map(Object.entries(DEFAULT_SETTINGS));
  const settings = Object.entries(jsonSchemaOf(settingsSchema).properties ?? {}).map(([name, setting]) => [
    code(name),
    code(signature(setting)),
    defaults.has(name) ? code(defaults.get(name)) : "",
    prose(setting.description ?? ""),
  ]);
  return page(
    "Settings and limits",
    "## The server's variables",
    "An empty variable counts as unset. A bad value stops the start with one line that names it.",
    variables(serverVariables),
    "## The command line's variables",
    "[The command line](../cli.md#finding-the-server) says what stands in for each when it is unset.",
    variables(clientVariables),
    "## Project settings",
    "An admin changes these on the board, or with `PATCH /api/v1/project`.",
    table(["Setting", "Type", "Default", "Meaning"], settings),
    "## Limits",
    "What goes past a limit is refused with a message that names it.",
    table(["What", "Limit"], [...Object.values(LIMIT_ROWS), ["Items on a page", count(MAX_PAGE)]]),
  );
}

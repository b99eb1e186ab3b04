import { z } from "zod";
import { STATUS_BY_CODE } from "../../src/base/errors.js";
import { CHECKS } from "../../src/domain/planning/gate/checks.js";
import type { Action, Tool } from "../../src/tools/core/define-tool.js";
import { type JsonSchema, signature } from "../../src/tools/core/json-schema.js";
import { TOOLS, TOOLSETS } from "../../src/tools/registry.js";
import { code, page, prose, table } from "./markdown.js";

const FINDS: Record<keyof typeof CHECKS, string> = {
  "empty-specification": "The specification has no epics.",
  "empty-epic": "An epic has no tickets.",
  "missing-description": "The specification, an epic or a ticket has no description.",
  "missing-acceptance-criteria": "A ticket has no acceptance criteria.",
  "missing-steps": "A ticket has no steps.",
  "file-created-twice": "Two tickets create the same file.",
  "file-used-before-created": "A ticket uses a file, and has no dependency path to the ticket that creates it.",
  "unordered-file-overlap": "Two tickets change the same file, and neither depends on the other.",
  "missing-tests": "A ticket has no test command.",
  "oversized-ticket": "A ticket is `xlarge`, or has too many minutes or steps for one agent's run.",
  "duplicate-title": "Two tickets have the same title.",
  "unlinked-blueprint": "No ticket links to a blueprint, so no agent is shown it.",
  "unknown-contract": "A ticket names an API document that is not in the workspace.",
};

const withDefault = z.object({ default: z.union([z.string(), z.number(), z.boolean()]) });

export function toolsReference(): string {
  const index = Object.entries(TOOLSETS).map(([name, tools]) => [
    code(name),
    tools.map((tool) => `[${code(tool.name)}](#${tool.name})`).join(", "),
  ]);
  const checks = Object.entries(FINDS).map(([name, finds]) => {
    const severity = Object.entries(CHECKS).find(([check]) => check === name)?.[1].severity;
    return [code(name), String(severity), finds];
  });
  const statuses = [...new Set(Object.values(STATUS_BY_CODE))].map((status) => [
    String(status),
    Object.entries(STATUS_BY_CODE)
      .flatMap(([name, each]) => (each === status ? code(name) : []))
      .join(", "),
  ]);
  return page(
    "Tools",
    `The ${TOOLS.length} tools answer over MCP, at \`POST /api/v1/tools/<name>\` and through \`specyard call\`. ` +
      "Their exact schemas, with every bound, are in [`api/tools/`](../../api/tools).",
    table(["Toolset", "Tools"], index),
    "A role is the least that a token needs. Every write also takes an `idempotencyKey`, and every read a `readOn`, " +
      "which continues a value that was cut. In a type, `?` marks an optional field and a field without a type is text.",
    ...TOOLS.flatMap(toolSection),
    "## The planning gate's checks",
    "`complete_planning_session` fails only on an error that the `justify` operation has not waived.",
    table(["Check", "Severity", "Finds"], checks),
    "## Error codes",
    "The REST routes give each code this status. `limit_exceeded` is 429, with `Retry-After`, where waiting helps.",
    table(["Status", "Codes"], statuses),
  );
}

function toolSection({ name, description, actions, selector }: Tool<never>): string[] {
  const chosenBy = selector && `${code(selector.join("."))} names one of these operations.`;
  const beside =
    selector?.length === 2 ? " Their fields go inside `operation`, beside the call's `specificationId`." : "";
  return [
    `## ${name}`,
    prose(description),
    chosenBy ? chosenBy + beside : "",
    ...[...actions].flatMap(([operation, action]) => [
      selector ? `### ${name}: ${operation}` : "",
      ...actionBlocks(action, selector ?? []),
    ]),
  ];
}

function actionBlocks({ role, schema, example, destructive }: Action<never>, selector: readonly string[]): string[] {
  const holder = selector.slice(0, -1).reduce((outer, key) => outer.properties?.[key] ?? outer, schema);
  const rows = Object.entries(holder.properties ?? {})
    .filter(([name]) => name !== selector.at(-1))
    .map(([name, property]) => [
      code(name),
      code(signature(property).replaceAll("|", " | ")),
      notesOn(property, holder.required?.includes(name)),
    ]);
  return [
    `${prose(holder.description ?? "")} Role: ${code(role)}.${destructive ? " It cannot be undone." : ""}`.trim(),
    rows.length > 0 ? table(["Argument", "Type", "Notes"], rows) : "",
    example ? `\`\`\`json\n${JSON.stringify(example)}\n\`\`\`` : "",
  ];
}

function notesOn(property: JsonSchema, required = false): string {
  const fallback = withDefault.safeParse(property).data?.default;
  const notes = [
    required ? "Required" : "",
    prose(property.description ?? "").replace(/\.$/, ""),
    fallback === undefined ? "" : `Default ${code(fallback)}`,
  ];
  return notes.filter(Boolean).join(". ");
}

import type { Place } from "../document/place.js";
import { isObject, textOf } from "../json.js";
import { match } from "../openapi/endpoints.js";
import { type Comparison, member, Scope } from "../openapi/scope.js";
import { retirementNote, stabilityChange, stabilityOf } from "../report/promises.js";
import { quote } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { keysOfTools } from "./tool-list.js";

/** For each hint, the value with which clients ask their users less. MCP takes a missing hint for the other value. */
const SAFE_HINTS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** A tool is an operation, its `inputSchema` a request and its `outputSchema` a response. */
export function compareTools(roots: Both<Place>, comparison: Comparison): void {
  const lists = both(roots, (root) => root.descend(keysOfTools(root.fields)));
  for (const { parent } of [lists.before, lists.after]) {
    if (!parent?.fields.nextCursor) continue;
    const message = () =>
      `the ${parent.file.document.side} list is one page of several, so other tools were not compared`;
    comparison.changes.add({ code: "unverified-change", at: parent.at("nextCursor"), message, dependsOn: [parent] });
  }
  const { kept, removed, added } = match(
    both(lists, (list) => list.members()),
    nameOf,
  );
  const scopeOf = (tool: Place, stability?: string) => {
    comparison.changes.operations.set(nameOf(tool), { path: nameOf(tool), stability });
    return new Scope(comparison, nameOf(tool));
  };
  for (const at of removed) {
    const message = () => `the tool ${quote(nameOf(at))} was removed${retirementNote(describing(at))}`;
    scopeOf(at, stabilityOf(describing(at))).report({ code: "endpoint-removed", at, message, removed: describing(at) });
  }
  for (const at of added) {
    scopeOf(at).report({ code: "endpoint-added", at, message: () => `the tool ${quote(nameOf(at))} was added` });
  }
  for (const tools of kept) compareTool(tools, scopeOf(tools.before, stabilityOf(describing(tools.before))));
}

function compareTool(tools: Both<Place>, scope: Scope): void {
  const subject = `the tool ${quote(nameOf(tools.after))}`;
  scope.compareAnnotations(tools, subject, ["title", "description", "icons"], describing);
  for (const finding of stabilityChange(both(tools, describing), subject)) scope.report(finding);
  compareHints(tools, subject, scope);
  scope.toward("request").compareSchemas(member(tools, "inputSchema"));

  const outputs = member(tools, "outputSchema");
  const has = both(outputs, ({ value }) => isObject(value));
  const response = scope.toward("response");
  if (has.before && has.after) response.compareSchemas(outputs);
  else if (has.before) {
    response.report({
      code: "response-removed",
      at: outputs.before,
      message: () => `${subject} no longer has an outputSchema`,
    });
  } else if (has.after) {
    response.report({ code: "response-added", at: outputs.after, message: () => `${subject} now has an outputSchema` });
  }
}

function compareHints(tools: Both<Place>, subject: string, scope: Scope): void {
  const hints = member(tools, "annotations");
  scope.compareAnnotations(hints, `the annotations of ${subject}`, ["title"]);
  for (const [hint, safe] of Object.entries(SAFE_HINTS)) {
    const places = member(hints, hint);
    const { before, after } = both(places, ({ value }) => (typeof value === "boolean" ? value : !safe));
    if (before === after) continue;
    // Nothing is destructive or worth a second thought about a tool that only reads.
    const isIrrelevant = hints.after.fields.readOnlyHint === true && /^(destructive|idempotent)/.test(hint);
    scope.report({
      code: "annotation-changed",
      at: places.after.exists ? places.after : places.before,
      message: () => `the ${hint} of ${subject} changed from ${before} to ${after}`,
      before,
      after,
      circumstance: before === safe && !isIrrelevant ? "lessSafe" : undefined,
    });
  }
}

function nameOf(tool: Place): string {
  return textOf(tool.fields.name);
}

/** MCP has no fields for deprecation or stability, and most servers can add their own only under `_meta`. */
function describing(tool: Place): Place[] {
  return [tool, tool.at("_meta")];
}

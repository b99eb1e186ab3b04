import type { Place } from "../document/place.js";
import { bare, quote } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { compareContent } from "./content.js";
import { match } from "./endpoints.js";
import { compareFields } from "./parameters.js";
import { isRequired, member, type Scope, withoutExtensions } from "./scope.js";

export function compareResponses(starts: Both<Place>, scope: Scope): void {
  const maps = scope.resolve(starts);
  if (!maps) return;
  const statuses = both(maps, (map) => new Map(withoutExtensions(map).map((one) => [one.key.toUpperCase(), one])));
  const hasSuccess = [...statuses.before.keys()].some(isSuccess);
  for (const [status, before] of statuses.before) {
    const after = statuses.after.get(status) ?? statuses.after.get(rangeOf(status));
    if (after) compareResponse({ before, after }, scope);
    // A reader that was ready for a whole range is ready for a part of it.
    if (after || (!scope.isSent && [...statuses.after.keys()].some((other) => rangeOf(other) === status))) continue;
    const isOutcome = isSuccess(status) || (status === "DEFAULT" && !hasSuccess);
    const message = () => `${nameOf(before)} was removed`;
    scope.report({ code: "response-removed", at: before, message, severity: isOutcome ? "breaking" : "warning" });
  }
  for (const [status, after] of statuses.after) {
    if (statuses.before.has(status)) continue;
    scope.report({ code: "response-added", at: after, message: () => `${nameOf(after)} was added` });
    const before = statuses.before.get(rangeOf(status));
    if (before) compareResponse({ before, after }, scope);
  }
}

function compareResponse(starts: Both<Place>, outer: Scope): void {
  const responses = outer.resolve(starts);
  if (!responses) return;
  const scope = outer.inside(starts, nameOf(starts.after));
  const subject = nameOf(scope.redirect ? starts.after : responses.after);
  scope.compareAnnotations(starts, subject, ["summary", "description", "links", "example"]);
  compareContent(member(responses, "content"), subject, scope);
  const headers = scope.resolve(member(responses, "headers"));
  if (headers) compareHeaders(headers, subject, scope);
}

function compareHeaders(maps: Both<Place>, response: string, scope: Scope): void {
  // OpenAPI says to ignore a Content-Type header: `content` describes it.
  const headersOf = (map: Place) => map.members().filter(({ key }) => key.toLowerCase() !== "content-type");
  const { kept, removed, added } = match(both(maps, headersOf), ({ key }) => key.toLowerCase());
  for (const at of removed) {
    const message = () => `the header ${quote(at.key)} was removed from ${response}`;
    const severity = !scope.isSent && isRequired(at) ? "breaking" : "warning";
    scope.report({ code: "response-header-removed", at, message, severity });
  }
  for (const at of added) {
    const message = () => `the header ${quote(at.key)} was added to ${response}`;
    const severity = scope.isSent && isRequired(at) ? "breaking" : "info";
    scope.report({ code: "response-header-added", at, message, severity });
  }
  for (const headers of kept) compareFields(headers, `the header ${quote(headers.after.key)}`, scope);
}

function rangeOf(status: string): string {
  return `${status.charAt(0)}XX`;
}

function isSuccess(status: string): boolean {
  return /^[123]/.test(status);
}

function nameOf({ key }: Place): string {
  return key ? `the ${bare(key)} response` : "the response";
}

import type { Place } from "../document/place.js";
import { UpgradedSwagger } from "../document/swagger.js";
import { PRODUCES } from "../document/swagger-upgrade.js";
import { quote, unquoted } from "../report/wording.js";
import type { Side } from "../result.js";
import { type Both, both } from "../sides.js";
import { compareContent } from "./content.js";
import { match } from "./endpoints.js";
import { compareFields } from "./parameters.js";
import { headersIn, member, requiredOrOptional, type Scope, withoutExtensions } from "./scope.js";

type Statuses = ReadonlyMap<string, Place>;

export function compareResponses(starts: Both<Place>, scope: Scope): void {
  const maps = scope.resolve(starts);
  if (!maps) return;
  const statuses = both(maps, (map) => new Map(withoutExtensions(map).map((one) => [one.key.toUpperCase(), one])));
  for (const [status, before] of statuses.before) {
    const after = statuses.after.get(status);
    const wider = after ? undefined : coverFor(status, statuses.after, statuses.before);
    if (after) compareResponse({ before, after }, scope);
    if (wider)
      compareCovered({ before, after: wider }, before, `${nameOf(before)} now falls under ${nameOf(wider)}`, scope);
    // A reader that was ready for a whole range is ready for a part of it.
    if (after || wider || (!scope.isSent && [...statuses.after.keys()].some((other) => rangeOf(other) === status)))
      continue;
    const isOutcome = isSuccess(status) || (status === "DEFAULT" && !hasSuccess(statuses.before));
    const message = () => `${nameOf(before)} was removed`;
    scope.report({
      code: "response-removed",
      at: before,
      message,
      circumstance: isOutcome ? undefined : "errorStatus",
    });
  }
  for (const [status, after] of statuses.after) {
    if (statuses.before.has(status)) continue;
    scope.report({ code: "response-added", at: after, message: () => `${nameOf(after)} was added` });
    const before = coverFor(status, statuses.before);
    if (before) compareCovered({ before, after }, after, `${nameOf(after)} was split from ${nameOf(before)}`, scope);
  }
}

/**
 * The range or default that describes a status which one side does not list. Where it, or the earlier side, has both a
 * default and a success, the default is its author's word for errors, and covers no success.
 */
function coverFor(status: string, own: Statuses, earlier = own): Place | undefined {
  const range = own.get(rangeOf(status));
  if (range || status === "DEFAULT") return range;
  const isForErrors = [own, earlier].some((side) => side.has("DEFAULT") && hasSuccess(side));
  return isSuccess(status) && isForErrors ? undefined : own.get("DEFAULT");
}

function compareCovered(starts: Both<Place>, at: Place, preface: string, outer: Scope): void {
  const responses = outer.resolve(starts);
  if (responses) compareMessages(responses, nameOf(at), outer.across(at, preface));
}

function compareResponse(starts: Both<Place>, outer: Scope): void {
  const responses = outer.resolve(starts);
  if (!responses) return;
  const scope = outer.inside(starts, nameOf(starts.after));
  const subject = nameOf(scope.redirect ? starts.after : responses.after);
  scope.compareAnnotations(starts, subject, ["summary", "description", "links", "example"]);
  compareMessages(responses, subject, scope);
}

function compareMessages(responses: Both<Place>, subject: string, scope: Scope): void {
  compareContent(contentOf(responses), subject, scope);
  const headers = scope.resolve(member(responses, "headers"));
  if (headers) compareHeaders(headers, subject, scope);
}

/**
 * Swagger 2 does not say whether a response without a schema has a body. What its operation produces counts against a
 * response of the same sort, or against the content that OpenAPI 3 states.
 */
function contentOf(responses: Both<Place>): Both<Place> {
  const stated = member(responses, "content");
  const produced = member(responses, PRODUCES);
  const isKnown = (side: Side) =>
    produced[side].exists || (stated[side].exists && !(responses[side].file.document instanceof UpgradedSwagger));
  if (!isKnown("before") || !isKnown("after")) return stated;
  return both(responses, (response) => response.at(PRODUCES in response.fields ? PRODUCES : "content"));
}

function compareHeaders(maps: Both<Place>, response: string, scope: Scope): void {
  const { kept, removed, added } = match(both(maps, headersIn), ({ key }) => key.toLowerCase());
  for (const at of removed) {
    const message = () => `the header ${quote(at.key)} was removed from ${response}`;
    scope.report({ code: "response-header-removed", at, message, circumstance: requiredOrOptional(at) });
  }
  for (const at of added) {
    const message = () => `the header ${quote(at.key)} was added to ${response}`;
    scope.report({ code: "response-header-added", at, message, circumstance: requiredOrOptional(at) });
  }
  for (const headers of kept) compareFields(headers, `the header ${quote(headers.after.key)}`, scope);
}

function hasSuccess(statuses: Statuses): boolean {
  return [...statuses.keys()].some((status) => /^[12]/.test(status));
}

function rangeOf(status: string): string {
  return `${status.charAt(0)}XX`;
}

function isSuccess(status: string): boolean {
  return /^[123]/.test(status);
}

function nameOf({ key }: Place): string {
  return key ? `the ${unquoted(key)} response` : "the response";
}

import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { retirementNote, stabilityChange, stabilityOf } from "../report/promises.js";
import { quote } from "../report/wording.js";
import type { Direction } from "../result.js";
import { type Both, both } from "../sides.js";
import { compareRequestBodies } from "./bodies.js";
import {
  type Endpoint,
  endpointsOf,
  labelOf,
  match,
  type Route,
  routeField,
  routesOf,
  templateOf,
} from "./endpoints.js";
import { compareParameters } from "./parameters.js";
import { compareResponses } from "./responses.js";
import { type Comparison, chainOf, member, Scope } from "./scope.js";
import { compareSecurity, schemesOf } from "./security.js";
import { compareServers, fullPathsOf } from "./servers.js";

/** The operation whose callbacks are being compared. */
interface Caller {
  label: string;
  /** How the callbacks' requests are judged. */
  direction: Direction;
  /** Callbacks can refer to each other, so each pair is compared once for an operation. */
  seen: Set<string>;
}

const INFO = ["title", "summary", "description", "termsOfService", "contact", "license"];

const ROUTE_MAPS = new Map<string, Route["kind"]>([
  ["paths", "path"],
  ["webhooks", "webhook"],
  ["x-webhooks", "webhook"],
]);

export function compareOpenapi(roots: Both<Place>, comparison: Comparison): void {
  const scope = new Scope(comparison);
  scope.compareAnnotations(member(roots, "info"), "the API", INFO);
  scope.compareAnnotations(roots, "the API", ["tags", "externalDocs"]);
  const inherited = [(root: Place) => root.at("security"), (root: Place) => root.at("servers"), schemesOf];
  const inheritsAlike = inherited.every((field) => scope.same(both(roots, field)));
  const routes = [...ROUTE_MAPS].flatMap(([key, kind]) => {
    const starts = member(roots, key);
    const maps = both(starts, (start) => follow(start).end);
    const isUnreadable = maps.before.fields.$ref !== undefined || maps.after.fields.$ref !== undefined;
    if (isUnreadable && !scope.resolve(starts)) return [];
    // Most path items of a large API are unchanged, and need not be taken apart.
    const changed = inheritsAlike ? comparison.sameness.changedKeys(maps.before, maps.after) : undefined;
    return both(maps, (map) => routesOf(map, kind, changed));
  });
  compareRoutes(
    { before: routes.flatMap(({ before }) => before), after: routes.flatMap(({ after }) => after) },
    comparison,
  );
}

export function hasRoutes({ before, after }: Both<Place>): boolean {
  return [before, after].some((root) =>
    [...ROUTE_MAPS.keys()].some((key) => Object.keys(root.at(key).fields).length > 0),
  );
}

function compareRoutes(routes: Both<Route[]>, comparison: Comparison, caller?: Caller): void {
  const unreadable = reportUnreadable(routes, new Scope(comparison, caller?.label));
  const { kept, removed, added } = match(
    both(routes, (side) => side.flatMap(endpointsOf)),
    (endpoint) => `${endpoint.method} ${endpoint.route.item.parent?.key} ${fullPathsOf(endpoint).toSorted()}`,
    (endpoint) => `${endpoint.method} ${fullTemplatesOf(endpoint).toSorted()}`,
    ({ method, route }) => `${method} ${templateOf(route)}`,
    (endpoint) => `${endpoint.method} ${fullTemplatesOf(endpoint)[0]}`,
  );
  const isReadable = ({ route }: Endpoint) => !unreadable.has(templateOf(route));
  const nameOf = (endpoint: Endpoint) =>
    `${endpoint.route.kind === "callback" ? "the callback " : ""}${labelOf(endpoint)}`;
  for (const endpoint of removed.filter(isReadable)) {
    const chain = chainOf(endpoint.operation);
    const message = () => `${nameOf(endpoint)} was removed${retirementNote(chain)}`;
    scopeOf(endpoint, comparison, caller).report({
      code: "endpoint-removed",
      at: endpoint.operation,
      message,
      removed: chain,
    });
  }
  for (const endpoint of added.filter(isReadable)) {
    const message = () => `${nameOf(endpoint)} was added`;
    scopeOf(endpoint, comparison, caller).report({ code: "endpoint-added", at: endpoint.operation, message });
  }
  for (const endpoints of kept) compareOperations(endpoints, comparison, caller);
}

/** A callback's changes are its caller's. Stability is only read from the before document. */
function scopeOf(endpoint: Endpoint, comparison: Comparison, caller: Caller | undefined): Scope {
  if (caller) return new Scope(comparison, caller.label);
  const label = labelOf(endpoint);
  const stability = endpoint.operation.file.document.side === "before" ? stabilityOf(describing(endpoint)) : undefined;
  if (endpoint.operation.file.document.side === "before" || !comparison.changes.operations.has(label)) {
    comparison.changes.operations.set(label, { path: label.slice(endpoint.method.length + 1), stability });
  }
  return new Scope(comparison, label);
}

function describing({ operation, route }: Endpoint): Place[] {
  return [...chainOf(operation), ...route.chain];
}

function fullTemplatesOf(endpoint: Endpoint): string[] {
  return fullPathsOf(endpoint).map((address) => templateOf({ ...endpoint.route, address }));
}

/** Reports path items behind a reference that only one side has. Nothing can be said of their operations. */
function reportUnreadable(routes: Both<Route[]>, scope: Scope): Set<string> {
  const unresolved = both(routes, (side) => side.filter(({ unresolvedTarget }) => unresolvedTarget !== undefined));
  const { removed, added } = match(unresolved, (route) => `${templateOf(route)} ${route.unresolvedTarget}`);
  const remaining = new Set(removed.length > 0 ? routes.after.map(templateOf) : []);
  for (const { item } of added) scope.reportUnresolved(item);
  for (const route of removed) {
    const message = () => `${quote(route.address)} was removed`;
    if (remaining.has(templateOf(route))) scope.reportUnresolved(route.item);
    else scope.report({ code: "endpoint-removed", at: route.item, message });
  }
  return new Set([...removed, ...added].map(templateOf));
}

function compareOperations(endpoints: Both<Endpoint>, comparison: Comparison, caller?: Caller): void {
  const { route } = endpoints.after;
  const label = caller?.label ?? labelOf(endpoints.before);
  const scope = scopeOf(endpoints.before, comparison, caller);
  // The API's users receive the request of a webhook or callback, and send its response.
  const direction = caller?.direction ?? (route.kind === "webhook" ? "response" : "request");
  const starts = both(endpoints, ({ operation }) => operation);
  const shared = both(endpoints, (endpoint) => routeField(endpoint.route, "parameters"));
  const resolved = both(endpoints, (endpoint) => ({ ...endpoint, operation: follow(endpoint.operation).end }));

  const items = both(endpoints, (endpoint) => endpoint.route.item);
  scope.compareAnnotations(items, `the ${route.kind} ${quote(route.address)}`, ["summary", "description"]);
  for (const finding of stabilityChange(both(endpoints, describing), labelOf(endpoints.after))) scope.report(finding);
  compareSecurity(resolved, scope.toward(direction));
  if (route.kind === "path") compareServers(resolved, scope);
  const operations = scope.resolve(starts);
  const hasSameOwn = !operations || scope.same(member(operations, "parameters"));
  if (!hasSameOwn || !scope.same(shared) || route.address !== endpoints.before.route.address) {
    compareParameters(resolved, scope.toward(direction));
  }
  if (!operations) return;
  scope.compareAnnotations(operations, labelOf(endpoints.after));
  compareOperationIds(operations, scope);
  compareRequestBodies(member(operations, "requestBody"), scope.toward(direction));
  const opposite = direction === "request" ? "response" : "request";
  compareResponses(member(operations, "responses"), scope.toward(opposite));
  compareCallbacks(operations, scope, { label, direction: opposite, seen: caller?.seen ?? new Set() });
}

function compareOperationIds(operations: Both<Place>, scope: Scope): void {
  const { before, after } = both(operations, ({ fields }) => fields.operationId);
  if (before === after) return;
  const at = (after === undefined ? operations.before : operations.after).at("operationId");
  const message = () => `the operationId changed from ${quote(before)} to ${quote(after)}`;
  const circumstance = before === undefined ? "first" : undefined;
  scope.report({ code: "operation-id-changed", at, message, before, after, circumstance });
}

function compareCallbacks(operations: Both<Place>, scope: Scope, caller: Caller): void {
  const callbacks = both(operations, (operation) => operation.at("callbacks").members());
  if (callbacks.before.length + callbacks.after.length === 0) return;
  const key = `${operations.before.id} ${operations.after.id} ${caller.direction}`;
  if (caller.seen.has(key)) return;
  caller.seen.add(key);
  const { removed, added } = match(callbacks, (callback) => follow(callback).unresolved?.target ?? "");
  if ([...removed, ...added].filter((callback) => scope.reportUnresolved(callback)).length > 0) return;
  const routesOfCallback = (callback: Place) => routesOf(follow(callback).end, "callback");
  compareRoutes(
    both(callbacks, (side) => side.flatMap(routesOfCallback)),
    scope.comparison,
    caller,
  );
}

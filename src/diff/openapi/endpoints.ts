import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import type { Both } from "../sides.js";

const METHODS = new Set(["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"]);

/** A path item, with the objects that its `$ref` adds. */
export interface Route {
  /** The path, the webhook's name, or the callback's expression. */
  address: string;
  kind: "path" | "webhook" | "callback";
  item: Place;
  chain: Place[];
  /** What its `$ref` would reach, where that cannot be read. */
  unresolvedTarget: string | undefined;
}

export interface Endpoint {
  route: Route;
  method: string;
  operation: Place;
}

export function routesOf(map: Place, kind: Route["kind"], only?: ReadonlySet<string>): Route[] {
  const isRoute = (key: string) =>
    key !== "$ref" && (kind === "webhook" || !key.startsWith("x-")) && (!only || only.has(key));
  return Object.keys(map.fields)
    .filter(isRoute)
    .map((key) => {
      const item = map.at(key);
      const { chain, unresolved } = follow(item);
      return { address: item.key, kind, item, chain, unresolvedTarget: unresolved?.target };
    });
}

export function endpointsOf(route: Route): Endpoint[] {
  const operations = new Map<string, Place>();
  for (const item of route.chain.toReversed()) {
    for (const key of Object.keys(item.fields)) {
      if (METHODS.has(key.toLowerCase())) operations.set(key.toUpperCase(), item.at(key));
      if (key !== "additionalOperations") continue;
      for (const operation of item.at(key).members()) operations.set(operation.key.toUpperCase(), operation);
    }
  }
  return [...operations].map(([method, operation]) => ({ route, method, operation }));
}

/** A field of the path item, from the first object of its chain that has one. */
export function routeField({ chain, item }: Route, key: string): Place {
  return (chain.find(({ fields }) => fields[key] !== undefined) ?? item).at(key);
}

export function labelOf({ method, route }: Endpoint): string {
  return route.kind === "webhook" ? `${method} webhook:${route.address}` : `${method} ${route.address}`;
}

/** The address with the names of its path parameters left out, since they never reach the wire. */
export function templateOf({ kind, address }: Route): string {
  return `${kind} ${kind === "path" ? address.replace(/\{[^{}]*\}/g, "{}") : address}`;
}

interface Matching<Item> {
  kept: Both<Item>[];
  removed: Item[];
  added: Item[];
}

/** Pairs items by the first key, then the rest by the next key, and so on. */
export function match<Item>(sides: Both<readonly Item[]>, ...keys: ((item: Item) => string)[]): Matching<Item> {
  const kept: Both<Item>[] = [];
  let removed = [...sides.before];
  let added = [...sides.after];
  for (const keyOf of keys) {
    const waiting = new Map<string, Item[]>();
    for (const item of added) memo(waiting, keyOf(item), () => []).push(item);
    removed = removed.filter((before) => {
      const after = waiting.get(keyOf(before))?.shift();
      if (after) kept.push({ before, after });
      return !after;
    });
    added = [...waiting.values()].flat();
  }
  return { kept, removed, added };
}

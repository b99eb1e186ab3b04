import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { textOf } from "../json.js";
import { memo } from "../memo.js";
import { quote } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { type Endpoint, routeField, templateOf } from "./endpoints.js";
import type { Scope } from "./scope.js";

const MAX_URLS = 256;

/** One URL that a server stands for. A relative one has no scheme, or no host either. */
interface Server {
  at: Place;
  url: string;
  scheme: string;
  host: string;
  /** Empty, or with a slash at its start and none at its end. */
  path: string;
}

/** An operation's address is its server's path and its own together. */
export function fullPathsOf(endpoint: Endpoint): string[] {
  const { kind, address } = endpoint.route;
  if (kind !== "path") return [address];
  return [...new Set(serversIn(listOf(endpoint)).map(({ path }) => path + address))];
}

export function compareServers(endpoints: Both<Endpoint>, scope: Scope): void {
  const lists = both(endpoints, listOf);
  if (!scope.resolve(lists)) return;
  const { before, after } = both(endpoints, (endpoint) =>
    serversIn(listOf(endpoint)).map((server) => {
      const address = templateOf({ ...endpoint.route, address: server.path + endpoint.route.address });
      return { ...server, address };
    }),
  );
  type Located = (typeof before)[number];
  const isSame = (old: Located, current: Located) => old.address === current.address && sharesOrigin(old, current);
  const added = after.filter((current) => !before.some((old) => isSame(old, current)));
  const keepsAnAddress = after.some((current) => before.some((old) => old.address === current.address));
  for (const old of before.filter((one) => !after.some((current) => isSame(one, current)))) {
    const onSameHost = added.filter((current) => current.address !== old.address && current.host === old.host);
    const successors = keepsAnAddress || onSameHost.length > 0 ? onSameHost : after;
    const from = old.url || "/";
    if (!successors[0]) {
      scope.report({
        code: "server-removed",
        at: old.at,
        message: () => `the server ${quote(from)} was removed`,
        before: from,
      });
      continue;
    }
    const successor = successors.find(({ scheme }) => scheme === old.scheme) ?? successors[0];
    const at = successor.at.exists ? successor.at : old.at;
    const paths = `from ${quote(old.path || "/")} to ${quote(successor.path || "/")}`;
    const message = () => `the server's path changed ${paths}, which moves each of its operations`;
    scope.report({
      code: "server-removed",
      at,
      message,
      before: from,
      after: successor.url || "/",
      circumstance: "moved",
    });
  }
}

/** A part that a relative URL leaves open may be anything. */
function sharesOrigin(old: Server, current: Server): boolean {
  const isOpen = (part: "scheme" | "host") => old[part] === "" || (current[part] === "" && part === "scheme");
  return (["scheme", "host"] as const).every((part) => old[part] === current[part] || isOpen(part));
}

function listOf({ operation, route }: Endpoint): Place {
  const own = [operation, routeField(route, "servers").parent].find((owner) => {
    const servers = owner?.fields.servers;
    return typeof servers === "object" && servers !== null && Object.keys(servers).length > 0;
  });
  return (own ?? operation.file.document.root).at("servers");
}

const serversByList = new WeakMap<Place, Server[]>();

/** No list at all means the server "/". */
function serversIn(list: Place): Server[] {
  return memo(serversByList, list, () => {
    const members = follow(list).end.members();
    const servers = members.flatMap((at) => urlsOf(at).map((url) => parse(url, at))).slice(0, MAX_URLS);
    return servers.length > 0 ? servers : [parse("", list)];
  });
}

function parse(written: string, at: Place): Server {
  const url = (URL.parse(written)?.href ?? written).replace(/\/$/, "");
  // People also write a bare host, or one variable for the whole origin.
  const [, scheme = "", host, bareHost, path = ""] =
    /^(?:(?:([^/]*):)?\/\/([^/]*)|((?!v?\d+\.\d+(?:\/|$))[^/.][^/.:}]*[.:}][^/]*)|\.)?\/?(.*)$/s.exec(url) ?? [];
  return { at, url, scheme, host: host === "{host}" ? "" : (host ?? bareHost ?? ""), path: path && `/${path}` };
}

/** The URLs that a server stands for, with its variables filled in. */
function urlsOf(start: Place): string[] {
  const server = follow(start).end;
  let urls = [textOf(server.fields.url ?? server.fields.$ref ?? server.value)];
  for (const { key, fields } of server.at("variables").members()) {
    const choices: unknown[] = Array.isArray(fields.enum) ? fields.enum : [];
    const values =
      choices.length > 0 && choices.length * urls.length <= MAX_URLS ? choices : [fields.default ?? `{${key}}`];
    urls = [...new Set(urls.flatMap((url) => values.map((value) => url.split(`{${key}}`).join(textOf(value)))))];
  }
  return urls;
}

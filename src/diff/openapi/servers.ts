import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { textOf } from "../json.js";
import { quote } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { type Endpoint, routeField } from "./endpoints.js";
import type { Scope } from "./scope.js";

const MAX_URLS = 256;

export function compareServers(endpoints: Both<Endpoint>, scope: Scope): void {
  const lists = scope.resolve(both(endpoints, serversOf));
  if (!lists) return;
  const remaining = new Set(lists.after.members().flatMap(urlsOf));
  for (const at of lists.before.members()) {
    for (const url of urlsOf(at).filter((candidate) => !remaining.has(candidate))) {
      // No list at all means the server "/".
      if (url === "" && remaining.size === 0) continue;
      const before = url || "/";
      scope.report({ code: "server-removed", at, message: () => `the server ${quote(before)} was removed`, before });
    }
  }
}

function serversOf({ operation, route }: Endpoint): Place {
  const own = [operation.at("servers"), routeField(route, "servers")].find((list) => list.members().length > 0);
  return own ?? operation.file.document.root.at("servers");
}

/** The URLs that a server stands for, with its variables filled in. */
function urlsOf(start: Place): string[] {
  const server = follow(start).end;
  let urls = [textOf(server.fields.url ?? server.fields.$ref ?? server.value)];
  for (const { key, fields } of server.at("variables").members()) {
    const listed: unknown[] = Array.isArray(fields.enum) ? fields.enum : [];
    const values =
      listed.length > 0 && listed.length * urls.length <= MAX_URLS ? listed : [fields.default ?? `{${key}}`];
    urls = [...new Set(urls.flatMap((url) => values.map((value) => url.split(`{${key}}`).join(textOf(value)))))];
  }
  return urls.map((url) => (URL.parse(url)?.href ?? url).replace(/\/$/, ""));
}

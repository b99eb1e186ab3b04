import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { canonical, stringsOf, textOf } from "../json.js";
import { listed, quote, unquoted } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import type { Endpoint } from "./endpoints.js";
import { member, type Scope, withoutExtensions } from "./scope.js";

/** One scheme of an alternative, with the scopes that it needs. */
interface Requirement {
  name: string;
  scopes: string[];
  schemes: Place;
}

/** Requirements that must all be met. With none, anyone may call. */
type Alternative = Requirement[];

const SETTINGS = ["type", "scheme", "bearerFormat", "in", "name", "openIdConnectUrl"];
const FLOW_URLS = ["authorizationUrl", "tokenUrl", "refreshUrl", "deviceAuthorizationUrl"];

export function compareSecurity(endpoints: Both<Endpoint>, scope: Scope): void {
  const places = both(endpoints, securityOf);
  if (!places.before.exists && !places.after.exists) return;
  const schemes = both(places, schemesOf);
  const hasChanged = scope.same(places) ? !scope.same(schemes) : scope.resolve(places) !== undefined;
  if (!hasChanged) return;
  const { before, after } = both(places, alternativesOf);
  const at = places.after.exists ? places.after : places.before;
  const values = both(places, ({ value }) => value);
  const unmet = (offered: Alternative[], needed: Alternative[]) =>
    offered.filter((one) => !needed.some((other) => other.every((need) => one.some((held) => satisfies(held, need)))));

  const substanceOf = (alternative: Alternative) => ({
    detail: [termsOf(alternative), after.map(termsOf).sort()],
    dependsOn: [...new Set(after.flat().map(({ name }) => schemes.after.at(name)))],
  });

  // The receiver of a webhook checks the credentials, so there it is new ones that get refused.
  const lost = unmet(before, after);
  const gained = unmet(after, before);
  const [harmful, harmless] = scope.isSent ? [lost, gained] : [gained, lost];
  for (const alternative of harmful) {
    const message = () =>
      scope.isSent
        ? `calls with ${describe(alternative)} are no longer accepted: ${lacks(alternative, after)}`
        : `calls with ${describe(alternative)} may now arrive`;
    scope.report({
      code: "security-tightened",
      at: redefined(alternative, places, schemes, scope) ?? at,
      message,
      ...values,
      ...substanceOf(alternative),
    });
  }
  for (const alternative of harmful.length > 0 ? [] : harmless) {
    const message = () =>
      `calls with ${describe(alternative)} ${scope.isSent ? "are now accepted" : "no longer arrive"}`;
    scope.report({ code: "security-relaxed", at, message, ...values, ...substanceOf(alternative) });
  }
}

/** An operation's own list replaces the document's, which is about calls to the API and not calls from it. */
function securityOf({ operation, route }: Endpoint): Place {
  const own = operation.at("security");
  return own.exists || route.kind !== "path" ? own : operation.file.document.root.at("security");
}

export function schemesOf(place: Place): Place {
  return follow(follow(place.file.document.root.at("components")).end.at("securitySchemes")).end;
}

function alternativesOf(security: Place): Alternative[] {
  const schemes = schemesOf(security);
  const { end } = follow(security);
  // A single requirement is sometimes written without its list.
  const alternatives = (Array.isArray(end.value) ? end.members() : [end]).map((alternative) =>
    alternative.members().map(({ key, value }) => ({ name: key, scopes: stringsOf(value), schemes })),
  );
  return alternatives.length > 0 ? alternatives : [[]];
}

/** Whether a caller who meets one side's requirement meets the other side's. */
function satisfies(held: Requirement, needed: Requirement): boolean {
  if (!needed.scopes.every((scope) => held.scopes.includes(scope))) return false;
  // Two schemes of one kind may take different credentials, so another name must be a renaming.
  const isRenamed =
    !needed.schemes.at(held.name).exists && !held.schemes.at(needed.name).exists && held.schemes.at(held.name).exists;
  if (held.name !== needed.name && !isRenamed) return false;
  const [ours, theirs] = [held, needed].map(({ schemes, name }) => waysOf(schemes.at(name)));
  const formats = [held, needed].map(({ schemes, name }) => follow(schemes.at(name)).end.fields.bearerFormat);
  const hasOtherFormat =
    formats.every(Boolean) && textOf(formats[0]).toLowerCase() !== textOf(formats[1]).toLowerCase();
  return !hasOtherFormat && ours?.every((way) => theirs?.includes(way)) === true;
}

/** Each way in which a scheme's credentials are obtained or sent, as text to compare. */
function waysOf(scheme: Place): string[] {
  const { end, unresolved } = follow(scheme);
  if (unresolved) return [unresolved.target];
  const { type, name, in: location, scheme: method, openIdConnectUrl } = end.fields;
  if (type === "http") return [`http ${textOf(method).toLowerCase()}`];
  if (type === "apiKey")
    return [canonical([type, location, location === "header" ? textOf(name).toLowerCase() : name])];
  const flows = withoutExtensions(end.at("flows"));
  if (flows.length === 0) return [canonical([type, openIdConnectUrl])];
  return flows.flatMap(({ key, fields }) =>
    FLOW_URLS.filter((url) => fields[url] !== undefined)
      .map((url) => `${key} ${url} ${textOf(fields[url])}`)
      .concat(key),
  );
}

/** The scheme whose definition is the cause, where the list itself is unchanged. */
function redefined(
  alternative: Alternative,
  lists: Both<Place>,
  schemes: Both<Place>,
  scope: Scope,
): Place | undefined {
  if (!scope.same(lists)) return undefined;
  const changed = alternative.map(({ name }) => member(schemes, name)).find((pair) => !scope.same(pair));
  return changed && (changed.after.exists ? changed.after : changed.before);
}

function termsOf(alternative: Alternative): string {
  return canonical(Object.fromEntries(alternative.map(({ name, scopes }) => [name, scopes.toSorted()])));
}

/** What a caller with these credentials must add or change to meet each alternative. */
function lacks(held: Alternative, alternatives: Alternative[]): string {
  const gaps = alternatives.map((alternative) =>
    alternative
      .filter((need) => !held.some((own) => satisfies(own, need)))
      .map((need) =>
        gap(
          need,
          held.find(({ name }) => name === need.name),
        ),
      )
      .join(" and "),
  );
  return `they now need ${listed([...new Set(gaps)], "or", 3)}`;
}

function gap(need: Requirement, own: Requirement | undefined): string {
  const missing = need.scopes.filter((scope) => !own?.scopes.includes(scope));
  const scopes = `the ${missing.length === 1 ? "scope" : "scopes"} ${listed(missing.map(quote))}`;
  if (!own) return missing.length > 0 ? `${quote(need.name)} with ${scopes}` : quote(need.name);
  if (missing.length > 0) return scopes;
  const [was, is] = [own, need].map(({ schemes, name }) => settingsOf(follow(schemes.at(name)).end));
  const changed = [...new Set([...(was?.keys() ?? []), ...(is?.keys() ?? [])])]
    .filter((setting) => was?.get(setting) !== is?.get(setting))
    .map((setting) => (is?.has(setting) ? `${setting} ${quote(is.get(setting))}` : `no ${setting}`));
  return `${quote(need.name)} as it is now defined${changed.length > 0 ? `, with ${listed(changed, "and", 4)}` : ""}`;
}

/** The settings of a scheme that a caller depends on. */
function settingsOf(scheme: Place): Map<string, unknown> {
  const flows = withoutExtensions(scheme.at("flows"));
  const settings = [
    ...SETTINGS.map((key) => [key, scheme.fields[key]] as const),
    ...flows.flatMap(({ key, fields }) => FLOW_URLS.map((url) => [`${unquoted(key)} ${url}`, fields[url]] as const)),
  ];
  return new Map(settings.filter(([, value]) => value !== undefined));
}

function describe(alternative: Alternative): string {
  const name = ({ name, scopes }: Requirement) =>
    quote(name) + (scopes.length > 0 ? ` (${listed(scopes.map(quote))})` : "");
  const side = alternative[0]?.schemes.file.document.side === "before" ? "old" : "new";
  return alternative.length === 0
    ? "no credentials"
    : `the ${side} credentials for ${alternative.map(name).join(" and ")}`;
}

import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { UpgradedSwagger } from "../document/swagger.js";
import { ALL_TEXT } from "../inclusion/as-text.js";
import { textOf } from "../json.js";
import { retirementNote } from "../report/promises.js";
import { quote, unquoted } from "../report/wording.js";
import { type Both, both } from "../sides.js";
import { compareContent } from "./content.js";
import { type Endpoint, match, routeField } from "./endpoints.js";
import { compareRegrouped, repeatedItem } from "./exploded.js";
import { chainOf, isRequired, member, requiredOrOptional, type Scope } from "./scope.js";
import { compareSerialization } from "./serialization.js";

/** A parameter, under what identifies it on the wire. */
type Entry = [key: string, parameter: Place];

/** OpenAPI 3 says to ignore these parameters: media types and security describe them. */
const IGNORED = new Set(["header accept", "header content-type", "header authorization"]);

export function compareParameters(endpoints: Both<Endpoint>, scope: Scope): void {
  // Swagger 2 has no such rule.
  const isSwagger = [endpoints.before, endpoints.after].every(
    (one) => one.operation.file.document instanceof UpgradedSwagger,
  );
  const counted = both(endpoints, (one) => parametersOf(one).filter(([key]) => isSwagger || !IGNORED.has(key)));
  const { kept, removed, added } = match(counted, ([key]) => key);
  const isInQuery = ([key]: Entry) => key.startsWith("query ");
  const loose = both({ before: removed, after: added }, (side) => side.filter(isInQuery).map(([, place]) => place));
  const isRegrouped = scope.isSent && compareRegrouped(loose, scope);
  const isLeft = (entry: Entry) => !(isRegrouped && isInQuery(entry));
  for (const [, parameter] of removed.filter(isLeft)) {
    if (scope.reportUnresolved(parameter)) continue;
    scope.report({
      code: "parameter-removed",
      at: parameter,
      message: () => `the ${nameOf(parameter)} was removed${retirementNote(chainOf(parameter))}`,
      removed: chainOf(parameter),
      circumstance: requiredOrOptional(parameter),
    });
  }
  for (const [key, at] of added.filter(isLeft)) {
    if (scope.reportUnresolved(at)) continue;
    if (key.startsWith("position")) reportDeclaredPathParameter(at, scope);
    else if (scope.isSent && isRequired(at)) {
      scope.report({ code: "required-parameter-added", at, message: () => `the required ${nameOf(at)} was added` });
    } else scope.report({ code: "parameter-added", at, message: () => `the ${nameOf(at)} was added` });
  }
  for (const entries of kept) {
    const parameters = both(entries, ([, parameter]) => parameter);
    compareFields(parameters, `the ${nameOf(parameters.after)}`, scope);
  }
}

/** Compares a parameter or header that both sides have. */
export function compareFields(starts: Both<Place>, subject: string, outer: Scope): void {
  const fields = outer.resolve(starts);
  if (!fields) return;
  const scope = outer.inside(starts, subject);
  scope.compareAnnotations(starts, subject);
  if (fields.after.fields.in !== "path") scope.reportRequired(both(fields, isRequired), fields.after, subject);
  const content = member(fields, "content");
  if (content.before.exists && content.after.exists) {
    compareContent(content, subject, scope);
    return;
  }
  const schemas = both(fields, schemaOf);
  compareSerialization(fields, schemas, subject, scope);
  const item = scope.isSent ? repeatedItem(fields, schemas, scope) : undefined;
  if (item) scope.report({ code: "type-widened", at: schemas.after, message: () => `${subject} may now be repeated` });
  const hasMediaType = content.before.exists || content.after.exists;
  scope.compareSchemas({ ...schemas, after: item ?? schemas.after }, hasMediaType ? undefined : ALL_TEXT);
}

function schemaOf(field: Place): Place {
  const [media] = field.at("content").members();
  // Documents converted from Swagger 2 by hand often leave the type on the parameter itself.
  const isOwnSchema = !media && field.fields.schema === undefined && field.fields.type !== undefined;
  return isOwnSchema ? field : (media ? follow(media).end : field).at("schema");
}

/** The segment was in the path all along and took any text, so only a narrower schema can refuse a call. */
function reportDeclaredPathParameter(parameter: Place, scope: Scope): void {
  const { type, description, example, ...constraints } = follow(schemaOf(follow(parameter).end)).end.fields;
  const takesAnyText = (type ?? "string") === "string" && Object.keys(constraints).length === 0;
  const message = () =>
    `the ${nameOf(parameter)} is now declared${takesAnyText ? "" : ", and no longer takes any text"}`;
  scope.report({ code: takesAnyText ? "parameter-added" : "required-parameter-added", at: parameter, message });
}

/** The operation's own parameters replace those of its path. */
function parametersOf({ route, operation }: Endpoint): Entry[] {
  const variables = [...route.address.matchAll(/\{([^{}]*)\}/g)].map(([, name]) => name);
  const keyOf = (parameter: Place): string => {
    const { end, unresolved } = follow(parameter);
    if (unresolved) return `unresolved ${unresolved.target}`;
    const location = textOf(end.fields.in).toLowerCase();
    const name = textOf(end.fields.name);
    if (location === "path" && variables.includes(name)) return `position ${variables.indexOf(name)}`;
    return location === "querystring" ? location : `${location} ${location === "header" ? name.toLowerCase() : name}`;
  };
  const lists = [routeField(route, "parameters"), operation.at("parameters")];
  const parameters = lists.flatMap((list) => {
    const { end, unresolved } = follow(list);
    return unresolved ? [list] : end.members();
  });
  return [...new Map(parameters.map((parameter) => [keyOf(parameter), parameter]))];
}

function nameOf(parameter: Place): string {
  const { fields } = follow(parameter).end;
  return `${unquoted(fields.in)} parameter ${quote(fields.name)}`;
}

import type { Document } from "./document/document.js";
import type { Place } from "./document/place.js";
import { isSwagger, UpgradedSwagger } from "./document/swagger.js";
import { DocumentError } from "./document-error.js";
import { isObject, type JsonObject, textOf } from "./json.js";
import { compareTools } from "./mcp/compare-tools.js";
import { faultOfToolList, isToolList } from "./mcp/tool-list.js";
import { compareOpenapi, hasRoutes } from "./openapi/operations.js";
import type { Comparison } from "./openapi/scope.js";
import type { CompareOptions, DocumentKind, Side } from "./result.js";
import { isKeyword } from "./schema/keywords.js";
import type { Both } from "./sides.js";
import { compareDefinitions, compareJsonSchemas, reportChangedComponents } from "./standalone.js";

interface Kind {
  noun: string;
  /** Whether its schemas describe messages, whose senders keep to the declared properties. */
  isApi: boolean;
  /** Whether a document says by itself that it is of this kind. */
  declares(document: JsonObject): boolean;
  /** Why a document cannot be compared as this kind. */
  faultOf(document: JsonObject): string | undefined;
  rootOf(document: Document): Place;
  compare(roots: Both<Place>, comparison: Comparison, direction: CompareOptions["direction"]): void;
}

const WANTED = "Give an OpenAPI document, a JSON Schema or an MCP tool list.";

/** The kinds of document, in the order in which they are recognised. */
export const KINDS: Record<DocumentKind, Kind> = {
  openapi: {
    noun: "an OpenAPI document",
    isApi: true,
    declares: declaresOpenapi,
    faultOf: faultOfOpenapi,
    rootOf: (document) => (isSwagger(document) ? new UpgradedSwagger(document) : document).root,
    compare(roots, comparison, direction) {
      compareOpenapi(roots, comparison);
      if (hasRoutes(roots)) return;
      compareDefinitions(roots, comparison, direction);
      reportChangedComponents(roots, comparison);
    },
  },
  "mcp-tools": {
    noun: "an MCP tool list",
    isApi: true,
    declares: isToolList,
    faultOf: faultOfToolList,
    rootOf: ({ root }) => root,
    compare: compareTools,
  },
  "json-schema": {
    noun: "a JSON Schema",
    isApi: false,
    declares: (document) =>
      !hasOperations(document) &&
      (Object.keys(document).length === 0 ||
        Object.keys(document).some((key) => isKeyword(key) || key.startsWith("x-"))),
    faultOf: () => undefined,
    rootOf: ({ root }) => root,
    compare(roots, comparison, direction) {
      compareJsonSchemas(roots, comparison, direction);
      const { before, after } = roots;
      if (!(hasRoutes(roots) || isToolList(after.fields)) || comparison.sameness.same(before, after)) return;
      const message = () => 'the documents differ, but their operations are not compared under the kind "json-schema"';
      comparison.changes.add({ code: "unverified-change", at: after, message, dependsOn: [before, after] });
    },
  },
};

/** The kind that both documents have. Whatever could only pass as "no changes" is refused. */
export function kindOfBoth(before: unknown, after: unknown, { kind = "auto", files }: CompareOptions): DocumentKind {
  const refuse = (side: Side, reason: string) =>
    new DocumentError("invalid_document", reason, { side, file: files?.[side]?.root });

  function kindOf(document: unknown, side: Side): DocumentKind {
    if (typeof document === "boolean" && (kind === "auto" || kind === "json-schema")) return "json-schema";
    if (!isObject(document)) throw refuse(side, faultOfValue(document));
    const declared = (Object.keys(KINDS) as DocumentKind[]).find((name) => KINDS[name].declares(document));
    // Any document can be read as a schema, but only against one of its own kind.
    const found = kind === "auto" ? declared : kind === "json-schema" ? (declared ?? kind) : kind;
    const fault = faultOfOtherFormat(document) ?? (found && KINDS[found].faultOf(document));
    if (found && !fault) return found;
    if (fault) throw refuse(side, fault);
    if (hasOperations(document))
      throw refuse(side, 'It has paths but no "openapi" field. Add one, such as "openapi: 3.1.0".');
    throw refuse(side, `It has no "openapi" field and no JSON Schema keyword. ${WANTED}`);
  }

  const first = kindOf(before, "before");
  const second = kindOf(after, "after");
  if (first === second) return kind === "auto" ? first : kind;
  const nouns = `${KINDS[second].noun}, but the before document is ${KINDS[first].noun}`;
  throw refuse("after", `It is ${nouns}. Give two of one kind.`);
}

function faultOfValue(document: unknown): string {
  if (document === null || document === undefined) return `It is empty. ${WANTED}`;
  if (/^\s*</.test(textOf(document))) return "It is an HTML or XML page, not JSON or YAML. Save the raw document.";
  const what = Array.isArray(document) ? "a list" : typeof document === "string" ? "plain text" : "a single value";
  return `It is ${what}, not an object. ${WANTED}`;
}

function faultOfOtherFormat(document: JsonObject): string | undefined {
  if ("asyncapi" in document) return `It is an AsyncAPI document, which cannot be compared. ${WANTED}`;
  return "swaggerVersion" in document
    ? "It is Swagger 1, which cannot be compared. Convert it to OpenAPI 3."
    : undefined;
}

export function declaresOpenapi({ openapi, swagger }: JsonObject): boolean {
  return [openapi, swagger].some((version) => typeof version === "string" || typeof version === "number");
}

function hasOperations({ paths, webhooks }: JsonObject): boolean {
  return isObject(paths) || isObject(webhooks);
}

function faultOfOpenapi(document: JsonObject): string | undefined {
  if (!declaresOpenapi(document)) {
    return hasOperations(document)
      ? undefined
      : 'It is not an OpenAPI document: it has no "openapi" and no "paths" field.';
  }
  const { openapi, swagger, paths } = document;
  const version = textOf(openapi ?? swagger);
  if (!(openapi === undefined ? /^2\b/ : /^v?3\b/).test(version.trim())) {
    return `It declares version ${JSON.stringify(version.slice(0, 20))}. Give OpenAPI 3.0 to 3.2 or Swagger 2.0.`;
  }
  const isBlank = paths === undefined || paths === null || (Array.isArray(paths) && paths.length === 0);
  return isBlank || isObject(paths) ? undefined : 'Its "paths" is not an object. Map each path to its operations.';
}

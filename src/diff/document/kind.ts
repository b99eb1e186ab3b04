import { DocumentError } from "../document-error.js";
import { isObject, type JsonObject, textOf } from "../json.js";
import type { CompareOptions, DocumentKind, Side } from "../result.js";
import { isKeyword } from "../schema/keywords.js";

const NAMES: Record<DocumentKind, string> = { openapi: "an OpenAPI document", "json-schema": "a JSON Schema" };

/** The kind that both documents have. Whatever could only pass as "no changes" is refused. */
export function kindOfBoth(before: unknown, after: unknown, { kind = "auto", files }: CompareOptions): DocumentKind {
  const refuse = (side: Side, reason: string) =>
    new DocumentError("invalid_document", reason, { side, file: files?.[side]?.root });

  function kindOf(document: unknown, side: Side): DocumentKind {
    const fault = faultOf(document, kind);
    if (fault) throw refuse(side, fault);
    return kind === "openapi" || (isObject(document) && declaresOpenapi(document)) ? "openapi" : "json-schema";
  }

  const [first, second] = [kindOf(before, "before"), kindOf(after, "after")];
  if (first === second) return kind === "auto" ? first : kind;
  throw refuse("after", `It is ${NAMES[second]}, but the before document is ${NAMES[first]}. Give two of one kind.`);
}

export function declaresOpenapi({ openapi, swagger }: JsonObject): boolean {
  return [openapi, swagger].some((version) => typeof version === "string" || typeof version === "number");
}

function faultOf(document: unknown, kind: DocumentKind | "auto"): string | undefined {
  const wanted = "Give an OpenAPI document or a JSON Schema.";
  if (document === null || document === undefined) return `It is empty. ${wanted}`;
  if (typeof document === "boolean" && kind !== "openapi") return undefined;
  if (!isObject(document)) {
    if (/^\s*</.test(textOf(document))) return "It is an HTML or XML page, not JSON or YAML. Save the raw document.";
    const what = Array.isArray(document) ? "a list" : typeof document === "string" ? "plain text" : "a single value";
    return `It is ${what}, not an object. ${wanted}`;
  }
  if ("asyncapi" in document) return `It is an AsyncAPI document, which cannot be compared. ${wanted}`;
  if ("swaggerVersion" in document) return "It is Swagger 1, which cannot be compared. Convert it to OpenAPI 3.";
  if (declaresOpenapi(document)) return faultOfOpenapi(document);
  const hasOperations = isObject(document.paths) || isObject(document.webhooks);
  if (kind === "openapi") {
    return hasOperations ? undefined : 'It is not an OpenAPI document: it has no "openapi" and no "paths" field.';
  }
  if (kind === "json-schema") return undefined;
  if (hasOperations) return 'It has paths but no "openapi" field. Add one, such as "openapi: 3.1.0".';
  const keys = Object.keys(document);
  if (keys.length === 0 || keys.some((key) => isKeyword(key) || key.startsWith("x-"))) return undefined;
  return `It has no "openapi" field and no JSON Schema keyword. ${wanted}`;
}

function faultOfOpenapi({ openapi, swagger, paths }: JsonObject): string | undefined {
  const version = textOf(openapi ?? swagger);
  if (!(openapi === undefined ? /^2\b/ : /^v?3\b/).test(version.trim())) {
    return `It declares version ${JSON.stringify(version.slice(0, 20))}. Give OpenAPI 3.0 to 3.2 or Swagger 2.0.`;
  }
  const isBlank = paths === undefined || paths === null || (Array.isArray(paths) && paths.length === 0);
  return isBlank || isObject(paths) ? undefined : 'Its "paths" is not an object. Map each path to its operations.';
}

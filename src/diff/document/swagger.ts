import { posix } from "node:path";
import { DocumentError } from "../document-error.js";
import { canonical, isObject, type JsonObject } from "../json.js";
import { swaggerUpgrader } from "../libraries.js";
import { type Document, follow } from "./document.js";
import type { Place } from "./place.js";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch"];

export function isSwagger({ root }: Document): boolean {
  return root.fields.swagger !== undefined && root.fields.openapi === undefined;
}

/**
 * The document as OpenAPI 3.0. The upgrader gets each operation whole, with all that it inherits or shares written
 * in, because only then does it merge them correctly. Schemas stay under `definitions`, so their pointers stay true.
 */
export function upgradeSwagger(document: Document): JsonObject {
  const { definitions, parameters, responses, consumes, produces, ...rest } = document.root.fields;
  const paths = mapMembers(document.root.at("paths"), (item) => inlinePathItem(item, { consumes, produces }));
  try {
    const upgraded = swaggerUpgrader().upgradeFromTwoToThree({ ...rest, swagger: "2.0", paths });
    restoreFormFields(paths, upgraded.paths);
    return { ...upgraded, definitions, parameters, responses };
  } catch (error) {
    const reason = `It is not valid Swagger 2.0 (${error instanceof Error ? error.message : error}). Correct it.`;
    throw new DocumentError("invalid_document", reason, { side: document.side });
  }
}

function mapMembers(place: Place, convert: (member: Place) => unknown): JsonObject {
  return Object.fromEntries(place.members().map((member) => [member.key, convert(member)]));
}

function inlinePathItem(start: Place, defaults: JsonObject): unknown {
  const { end: item, unresolved } = follow(start);
  if (unresolved) return item.value;
  const operations = METHODS.map((method) => item.at(method)).filter((operation) => isObject(operation.value));
  return Object.fromEntries(
    operations.map((operation) => {
      const declared = [item, operation].flatMap((owner) => owner.at("parameters").members().map(inline));
      const parameters = new Map(
        declared.map((one) => [one.in === "body" || canonical([one.in, one.name, one.$ref]), one]),
      );
      const responses = mapMembers(operation.at("responses"), inline);
      return [operation.key, { ...defaults, ...operation.fields, parameters: [...parameters.values()], responses }];
    }),
  );
}

/** A shared parameter or response, whose schema is referred to where it stands. */
function inline(start: Place): JsonObject {
  const { end } = follow(start);
  if (end.fields.schema === undefined || (end === start && !end.file.name)) return end.fields;
  const { path, name, document } = end.file;
  const address = name ? posix.relative(posix.join("/", document.rootPath, ".."), posix.join("/", path)) : "";
  const escaped = [address, end.at("schema").pointer].map((part) => part.replace(/[%#]/g, encodeURIComponent));
  return { ...end.fields, schema: { $ref: escaped.join("#") } };
}

/** The upgrader keeps only the type of a form field, and forgets that a required field needs a body. */
function restoreFormFields(paths: JsonObject, upgradedPaths: unknown): void {
  for (const [path, item] of Object.entries(paths)) {
    for (const method of METHODS) {
      const parameters = dig(item, method, "parameters");
      const fields = (Array.isArray(parameters) ? parameters : []).filter((one) => one.in === "formData");
      const body = dig(upgradedPaths, path, method, "requestBody");
      if (fields.length === 0 || !isObject(body) || !isObject(body.content)) continue;
      body.required = fields.some((field) => field.required === true);
      for (const media of Object.values(body.content)) {
        for (const { name, in: _, required, type, ...constraints } of fields) {
          const property = dig(media, "schema", "properties", name);
          if (isObject(property)) Object.assign(property, constraints);
        }
      }
    }
  }
}

function dig(start: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), start);
}

import { posix } from "node:path";
import { DocumentError } from "../document-error.js";
import { canonical, isObject, type JsonObject, stringsOf, textOf } from "../json.js";
import { swaggerUpgrader } from "../libraries.js";
import { Document, follow, targetOf, type Unresolved } from "./document.js";
import { Place } from "./place.js";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch"];

/** A style for each `collectionFormat` with a separator of its own. OpenAPI 3 has no name for the last. */
const STYLES = new Map<unknown, string>([
  ["ssv", "spaceDelimited"],
  ["pipes", "pipeDelimited"],
  ["tsv", "tabDelimited"],
]);

export function isSwagger({ root }: Document): boolean {
  return root.fields.swagger !== undefined && root.fields.openapi === undefined;
}

/** A Swagger 2.0 document as OpenAPI 3.0. Its schemas are references into the original, so their pointers stay true. */
export class UpgradedSwagger extends Document {
  constructor(private readonly original: Document) {
    super(original.side, upgrade(original), original.budget);
  }

  override resolve(reference: string, _from: Place, keyword?: string): Place | Unresolved {
    return this.original.resolve(reference, this.original.root, keyword);
  }

  override asWritten(schema: Place): Place {
    const target = schema.fields.$ref !== undefined && targetOf(schema);
    return target instanceof Place ? target : schema;
  }
}

/** The upgrader gets each operation whole, with all that it inherits or shares, because only then is it right. */
function upgrade({ root, side }: Document): JsonObject {
  const { definitions, parameters, responses, consumes, produces, ...rest } = root.fields;
  const paths = mapMembers(root.at("paths"), (item) => inlinePathItem(item, root.fields));
  try {
    const upgraded = swaggerUpgrader().upgradeFromTwoToThree({ ...rest, swagger: "2.0", paths });
    for (const [path, item] of Object.entries(paths)) {
      for (const method of METHODS) restoreFormFields(dig(item, method), dig(upgraded.paths, path, method));
    }
    return { ...upgraded, definitions, parameters, responses };
  } catch (error) {
    const reason = `It is not valid Swagger 2.0 (${error instanceof Error ? error.message : error}). Correct it.`;
    throw new DocumentError("invalid_document", reason, { side });
  }
}

function mapMembers(place: Place, convert: (member: Place) => unknown): JsonObject {
  return Object.fromEntries(place.members().map((member) => [member.key, convert(member)]));
}

function inlinePathItem(start: Place, root: JsonObject): unknown {
  const { end: item, unresolved } = follow(start);
  if (unresolved) return item.value;
  const operations = METHODS.map((method) => item.at(method)).filter((operation) => isObject(operation.value));
  return Object.fromEntries(operations.map((operation) => [operation.key, inlineOperation(operation, item, root)]));
}

function inlineOperation(operation: Place, item: Place, root: JsonObject): JsonObject {
  const declared = [item, operation].flatMap((owner) => owner.at("parameters").members().map(inline));
  const parameters = new Map(
    declared.map((one) => [one.in === "body" || canonical([one.in, one.name, one.$ref]), one]),
  );
  // With an empty list, the upgrader would drop the schemas.
  const mediaTypes = (key: string) => {
    const types = stringsOf([operation.fields[key] ?? root[key]].flat());
    return types.length > 0 ? types : undefined;
  };
  const schemes = root.host ? stringsOf(operation.fields.schemes) : [];
  return {
    ...operation.fields,
    consumes: mediaTypes("consumes"),
    produces: mediaTypes("produces"),
    servers: schemes.map((scheme) => ({ url: `${scheme}://${textOf(root.host)}${textOf(root.basePath ?? "")}` })),
    parameters: [...parameters.values()].map((parameter) => ({ ...parameter, ...styleOf(parameter) })),
    responses: mapMembers(operation.at("responses"), (response) => {
      // The upgrader would take each example for a media type that the response has.
      const { examples, ...fields } = inline(response);
      return { ...fields, example: examples };
    }),
  };
}

/** A parameter or response, whose schema is referred to where it stands. */
function inline(start: Place): JsonObject {
  const { end } = follow(start);
  const schema = end.at("schema");
  if (!schema.exists || schema.fields.type === "file") return end.fields;
  const { path, name, document } = end.file;
  const address = name ? posix.relative(posix.join("/", document.rootPath, ".."), posix.join("/", path)) : "";
  const escaped = [address, schema.pointer].map((part) => part.replace(/[%#]/g, encodeURIComponent));
  return { ...end.fields, schema: { $ref: escaped.join("#") } };
}

/** How a list is written. The upgrader knows this only for some formats, and only in a query. */
function styleOf({ type, collectionFormat, in: location }: JsonObject): JsonObject | undefined {
  if (type !== "array") return undefined;
  const usual = location === "query" || location === "formData" ? "form" : "simple";
  return { style: STYLES.get(collectionFormat) ?? usual, explode: collectionFormat === "multi" };
}

/** The upgrader keeps only the type of a form field, and forgets that a required field needs a body. */
function restoreFormFields(operation: unknown, upgraded: unknown): void {
  const [parameters, body] = [dig(operation, "parameters"), dig(upgraded, "requestBody")];
  const fields = (Array.isArray(parameters) ? parameters : []).filter((one) => one.in === "formData");
  if (fields.length === 0 || !isObject(body) || !isObject(body.content)) return;
  body.required = fields.some((field) => field.required === true);
  for (const media of Object.values(body.content).filter(isObject)) {
    media.encoding = Object.fromEntries(fields.map(({ name, style, explode }) => [name, { style, explode }]));
    for (const { name, in: _, required, type, ...constraints } of fields) {
      const property = dig(media, "schema", "properties", name);
      if (isObject(property)) Object.assign(property, constraints);
    }
  }
}

function dig(start: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), start);
}

// Swagger 2.0 in the terms of OpenAPI 3.0. Converters drop what OpenAPI 3 cannot say, and where each part was written.
import { canonical, isObject, type JsonObject, stringsOf, textOf } from "../json.js";
import { CONSTRAINTS } from "../schema/keywords.js";
import { follow } from "./document.js";
import type { Place } from "./place.js";

/** Where the objects of an upgrade were written. */
export type Origins = Map<unknown, Place>;

/** On a response without a schema: the media types that its operation produces. */
export const PRODUCES = "x-produces";
/** On a list of lists: the `collectionFormat` of each inner level. */
export const INNER_FORMATS = "x-innerCollectionFormats";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch"];
export const FORM_TYPES = /^(multipart\/form-data|application\/x-www-form-urlencoded)/i;

/** A style for each `collectionFormat` with a separator of its own. OpenAPI 3 has no name for the last. */
const STYLES = new Map<unknown, string>([
  ["ssv", "spaceDelimited"],
  ["pipes", "pipeDelimited"],
  ["tsv", "tabDelimited"],
]);

const FLOWS = new Map<unknown, string>([
  ["application", "clientCredentials"],
  ["accessCode", "authorizationCode"],
]);

export function upgrade(root: Place, origins: Origins): JsonObject {
  /** The object without its undefined fields, on record as written at `origin`. */
  function from(origin: Place, fields: object): JsonObject {
    const value = Object.fromEntries(Object.entries(fields).filter(([, member]) => member !== undefined));
    origins.set(value, origin);
    return value;
  }

  function pathItem(start: Place): unknown {
    const { end: item, unresolved } = follow(start);
    if (unresolved || start.key.startsWith("x-")) return item.value;
    const { parameters: _, ...fields } = item.fields;
    const operations = METHODS.map((method) => item.at(method)).filter(({ value }) => isObject(value));
    return from(item, { ...fields, ...Object.fromEntries(operations.map((one) => [one.key, operation(one, item)])) });
  }

  /** Each operation is written out whole, with all that it inherits or shares. */
  function operation(own: Place, item: Place): JsonObject {
    const inherited = (key: string) => (own.fields[key] === undefined ? root : own).at(key);
    const declared = [item, own].flatMap((owner) =>
      owner
        .at("parameters")
        .members()
        .map((one) => follow(one).end),
    );
    const identity = ({ fields }: Place) => fields.in === "body" || canonical([fields.in, fields.name, fields.$ref]);
    const all = [...new Map(declared.map((one) => [identity(one), one])).values()];
    const [body] = all.filter(({ fields }) => fields.in === "body");
    const formFields = all.filter(({ fields }) => fields.in === "formData");
    const { consumes, produces, schemes, parameters, ...fields } = own.fields;
    return from(own, {
      ...fields,
      servers: stringsOf(schemes).length > 0 ? servers(own.at("schemes")) : undefined,
      parameters: all.filter((one) => one !== body && !formFields.includes(one)).map(field),
      requestBody: body ? jsonBody(body, inherited("consumes")) : formBody(formFields, inherited("consumes")),
      responses: mapMembers(own.at("responses"), (one) => response(one, inherited("produces"), own.key !== "head")),
    });
  }

  /** A parameter or header. */
  function field(start: Place): JsonObject {
    const { end } = follow(start);
    if (end.fields.$ref !== undefined) return from(end, { $ref: end.fields.$ref });
    const isOfSchema = ([key]: [string, unknown]) => key === "default" || (key !== "required" && CONSTRAINTS.has(key));
    const entries = Object.entries(end.fields);
    const schema = from(end, withoutFile(Object.fromEntries(entries.filter(isOfSchema))));
    const rest = Object.fromEntries(entries.filter((entry) => !isOfSchema(entry)));
    return from(end, { schema, ...rest, ...styleOf(end.fields) });
  }

  function jsonBody(parameter: Place, consumes: Place): JsonObject {
    const { name, in: _, schema, ...fields } = parameter.fields;
    const media = { schema: schemaOf(parameter) };
    return from(parameter, {
      ...fields,
      content: content(mediaTypesIn(consumes), "application/json", parameter, media),
    });
  }

  function formBody(parameters: Place[], consumes: Place): JsonObject | undefined {
    const [first] = parameters;
    if (!first) return undefined;
    const byName = (convert: (fields: JsonObject) => object) =>
      Object.fromEntries(parameters.map((one) => [textOf(one.fields.name), from(one, convert(one.fields))]));
    const properties = byName(({ name, in: _, required, ...schema }) => withoutFile(schema));
    const required = parameters.filter(({ fields }) => fields.required === true).map(({ fields }) => fields.name);
    const media = { schema: from(first, { type: "object", properties, required }), encoding: byName(styleOf) };
    const types = mediaTypesIn(consumes).filter(({ value }) => FORM_TYPES.test(textOf(value)));
    return from(first, { required: required.length > 0, content: content(types, "multipart/form-data", first, media) });
  }

  function response(start: Place, produces: Place, hasBody: boolean): unknown {
    const { end, unresolved } = follow(start);
    if (unresolved || start.key.startsWith("x-")) return end.value;
    const { schema, examples, headers, ...fields } = end.fields;
    const upgraded = from(end, { ...fields, example: examples, headers: mapMembers(end.at("headers"), field) });
    const types = mediaTypesIn(produces);
    if (schema !== undefined) {
      return Object.assign(upgraded, { content: content(types, "application/json", end, { schema: schemaOf(end) }) });
    }
    const mayHaveBody = hasBody && /^(2(?!0[45])|default)/.test(start.key) && types.length > 0;
    return mayHaveBody ? Object.assign(upgraded, { [PRODUCES]: content(types, "", end, {}) }) : upgraded;
  }

  function content(types: Place[], usual: string, owner: Place, media: object): JsonObject {
    if (types.length === 0) return { [usual]: from(owner, media) };
    return Object.fromEntries(types.map((type) => [textOf(type.value), from(type, media)]));
  }

  /** A reference to the schema of a body or response, where it stands. */
  function schemaOf(owner: Place): JsonObject | undefined {
    const schema = owner.at("schema");
    if (!schema.exists) return undefined;
    if (schema.fields.type === "file") return from(schema, withoutFile(schema.fields));
    const { name, document } = owner.file;
    const parts = [name ? document.fromRoot(name) : "", schema.pointer];
    return from(schema, { $ref: parts.map((part) => part.replace(/[%#]/g, encodeURIComponent)).join("#") });
  }

  /** Without `schemes` or `host`, that part of the URL is the one that the document was served from. */
  function servers(schemes: Place): JsonObject[] {
    const host = textOf(root.fields.host ?? "");
    const basePath = textOf(root.fields.basePath ?? "");
    const written = ["basePath", "host"].map((key) => root.at(key)).find(({ exists }) => exists);
    const listed = Array.isArray(schemes.value) ? schemes.members() : [];
    if (listed.length === 0) return written ? [from(written, { url: `${host && `//${host}`}${basePath}` })] : [];
    return listed.map((scheme) => {
      const url = `${textOf(scheme.value)}://${host || "{host}"}${basePath}`;
      return from(listed.length > 1 && !basePath ? scheme : (written ?? scheme), { url });
    });
  }

  function securityScheme(scheme: Place): JsonObject {
    const { type, flow = "implicit", authorizationUrl, tokenUrl, scopes } = scheme.fields;
    if (type === "basic") return from(scheme, { type: "http", scheme: "basic" });
    if (type !== "oauth2") return from(scheme, scheme.fields);
    return from(scheme, {
      type,
      flows: { [FLOWS.get(flow) ?? textOf(flow)]: from(scheme, { authorizationUrl, tokenUrl, scopes }) },
    });
  }

  const { swagger, consumes, produces, schemes, host, basePath, securityDefinitions, ...fields } = root.fields;
  return {
    ...fields,
    openapi: "3.0.4",
    servers: servers(root.at("schemes")),
    paths: mapMembers(root.at("paths"), pathItem),
    components: { securitySchemes: mapMembers(root.at("securityDefinitions"), securityScheme) },
  };
}

function mapMembers(place: Place, convert: (member: Place) => unknown): JsonObject {
  return Object.fromEntries(place.members().map((member) => [member.key, convert(member)]));
}

function mediaTypesIn(list: Place): Place[] {
  return (Array.isArray(list.value) ? list.members() : [list]).filter(({ value }) => typeof value === "string");
}

function withoutFile(schema: JsonObject): JsonObject {
  return schema.type === "file" ? { ...schema, type: "string", format: "binary" } : schema;
}

/** How a list is written. */
function styleOf({ type, collectionFormat, in: location, items }: JsonObject): JsonObject {
  if (type !== "array") return {};
  const usual = location === "query" || location === "formData" ? "form" : "simple";
  const inner: unknown[] = [];
  for (let list = items; isObject(list) && list.type === "array"; list = list.items) {
    inner.push(list.collectionFormat ?? "csv");
  }
  return {
    style: STYLES.get(collectionFormat) ?? usual,
    explode: collectionFormat === "multi",
    [INNER_FORMATS]: inner.some((format) => format !== "csv") ? inner.map(textOf).join(", ") : undefined,
  };
}

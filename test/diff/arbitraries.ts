import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";

// A small world of names and values, so that random schemas and instances meet often.
const NAMES = ["a", "b", "xa"];
const PATTERNS = ["^a", "^x", "a$", "^[ab]+$", "^.{2}$", "b", "^(?!x)"];
const SCALARS = [null, true, false, -1, 0, 1, 2, 3, 4, 6, 0.5, 1.5, 2.5, "", "a", "b", "ab", "xa", "abc", "1"];
const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

const few = [null, 1, 2.5, "a", "xa", true, {}, [], { a: 1 }, { a: "a" }, { b: "a" }, [1], ["a"], { a: { a: 1 } }];
export const instances = [
  ...SCALARS,
  ...few,
  ...[...SCALARS, ...few].flatMap((value) => [[value], ...[...NAMES, "c"].map((name) => ({ [name]: value }))]),
  ...few
    .slice(0, 7)
    .flatMap((first) =>
      few
        .slice(0, 7)
        .flatMap((second) => [
          [first, second],
          [first, second, second],
          { a: first, b: second },
          { a: first, xa: second },
          { b: first, c: second },
          { a: first, b: second, xa: first },
        ]),
    ),
];

const name = fc.constantFrom(...NAMES);
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 2 });
const count = fc.integer({ min: 0, max: 3 });
const bound = fc.constantFrom(0, 1, 2, 3, 1.5);
const value = fc.constantFrom(...SCALARS, { a: 1 }, [1], {});
const type = fc.constantFrom(...TYPES);
const mapOf = (keys, values) => fc.dictionary(keys, values, { minKeys: 1, maxKeys: 2, noNullPrototype: true });
const keyword = (key, values) => values.map((member) => ({ [key]: member }));

const assertions = fc.oneof(
  { weight: 5, arbitrary: keyword("type", fc.oneof(type, type, fc.uniqueArray(type, { minLength: 2, maxLength: 3 }))) },
  { weight: 2, arbitrary: keyword("required", names) },
  keyword("enum", fc.uniqueArray(value, { minLength: 1, maxLength: 3 })),
  keyword("const", value),
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((key) => keyword(key, bound)),
  ...["Length", "Items", "Properties"].map((key) => fc.oneof(keyword(`min${key}`, count), keyword(`max${key}`, count))),
  keyword("multipleOf", fc.constantFrom(0.5, 1, 2, 3)),
  keyword("pattern", fc.constantFrom(...PATTERNS)),
  keyword("uniqueItems", fc.boolean()),
  keyword("dependentRequired", mapOf(name, names)),
);

/** References to the root stand only under members, where a validator cannot loop on them. */
function keywords(depth, references) {
  if (depth === 0) return assertions;
  const inner = schema(depth - 1, references);
  const member = references ? fc.oneof({ weight: 5, arbitrary: inner }, fc.constant({ $ref: "#" })) : inner;
  const list = fc.array(inner, { minLength: 1, maxLength: 3 });
  const closing = fc.oneof(fc.constant(false), member);
  return fc.oneof(
    { weight: 8, arbitrary: assertions },
    { weight: 4, arbitrary: keyword("properties", mapOf(name, member)) },
    keyword("patternProperties", mapOf(fc.constantFrom(...PATTERNS), member)),
    ...["additionalProperties", "unevaluatedProperties", "items", "unevaluatedItems"].map((key) =>
      keyword(key, closing),
    ),
    ...["allOf", "anyOf", "oneOf", "anyOf", "oneOf"].map((key) => keyword(key, list)),
    keyword("prefixItems", fc.array(member, { minLength: 1, maxLength: 2 })),
    ...["not", "propertyNames"].map((key) => keyword(key, inner)),
    keyword("dependentSchemas", mapOf(name, inner)),
    fc.record({ contains: member, minContains: count, maxContains: count }, { requiredKeys: ["contains"] }),
    // biome-ignore lint/suspicious/noThenProperty: this is JSON Schema's keyword
    fc.record({ if: inner, then: inner, else: inner }, { requiredKeys: ["if"] }),
    ...(references ? [fc.constant({ $ref: "#/$defs/shared" })] : []),
  );
}

function schema(depth, references) {
  const object = fc.array(keywords(depth, references), { minLength: 1, maxLength: 3 });
  return fc.oneof({ weight: 15, arbitrary: object.map((parts) => Object.assign({}, ...parts)) }, fc.boolean());
}

const copy = (json) => JSON.parse(JSON.stringify(json));

/** Schemas over the whole 2020-12 vocabulary. */
export const schemas = fc
  .tuple(fc.array(keywords(2, true), { minLength: 1, maxLength: 4 }), schema(1, false))
  .map(([parts, shared]) => copy(Object.assign({ $defs: { shared } }, ...parts)));

const ONE = "not if then else items contains propertyNames additionalProperties unevaluatedProperties unevaluatedItems";
const MANY = "allOf anyOf oneOf prefixItems properties patternProperties dependentSchemas $defs";

/** Each schema object of a document, the outer ones first. */
export function subschemas(root) {
  if (typeof root !== "object") return [];
  const inner = [
    ...ONE.split(" ").map((key) => root[key]),
    ...MANY.split(" ").flatMap((key) => Object.values(root[key] ?? {})),
  ];
  return [root, ...inner.flatMap(subschemas)];
}

const edit = fc.record({ at: fc.nat(), which: fc.nat(), kind: fc.nat(3), addition: keywords(1, false) });

function applyEdit(root, { at, which, kind, addition }) {
  const all = subschemas(root);
  const target = all[at % all.length];
  const keys = Object.keys(target).filter((key) => key !== "$defs");
  const key = keys[which % keys.length];
  const member = target[key];
  if (kind === 0 || key === undefined) Object.assign(target, copy(addition));
  else if (kind === 1) delete target[key];
  else if (typeof member === "number")
    target[key] = key === "multipleOf" ? member * 2 : Math.abs(member + kind * 2 - 5);
  else if (/Of$|prefixItems/.test(key) && kind === 2) member.push(copy(addition));
  else if (Array.isArray(member) && member.length > 1) member.splice(which % member.length, 1);
  else if (MANY.split(" ").includes(key) && !Array.isArray(member)) delete member[Object.keys(member)[0]];
  else Object.assign(target, copy(addition));
}

/** A schema and what one or two edits make of it. */
export const editedSchemas = fc
  .tuple(schemas, fc.array(edit, { minLength: 1, maxLength: 2 }))
  .map(([before, edits]) => {
    const after = copy(before);
    for (const one of edits) applyEdit(after, one);
    return { before, after };
  });

const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true, code: { optimize: false } });

/** The verdict is undefined where Ajv's generated code throws, as it does for some uses of `unevaluatedItems`. */
export function validatorOf(document) {
  const validate = ajv.compile(document);
  ajv.removeSchema(document);
  return (instance) => {
    try {
      return validate(instance);
    } catch (error) {
      if (error instanceof TypeError) return undefined;
      throw error;
    }
  };
}

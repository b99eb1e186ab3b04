import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { github } from "../src/http/forges/github.js";
import { onGithub } from "./harness/forges.js";

const file = createRequire(import.meta.url).resolve("@octokit/openapi-webhooks/generated/api.github.com.json");
const commit = "a".repeat(40);

const { components } = JSON.parse(readFileSync(file, "utf8"));
const ajv = new Ajv2020({ strict: false });

/** Our payloads hold only what the server reads. This is the part of a schema for those fields, and all must have one. */
function partFor(schema, value, place) {
  const variants = (node) =>
    node.$ref
      ? variants(components.schemas[node.$ref.split("/").at(-1)])
      : [node, ...[node.allOf, node.anyOf, node.oneOf].flatMap((list) => list ?? []).flatMap(variants)];
  const all = variants(schema);
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return {
      anyOf: all
        .filter(({ type }) => type)
        .map(({ type, enum: values }) => ({ type, ...(values && { enum: values }) })),
    };
  const fields = Object.entries(value).map(([name, inner]) => {
    const described = all.flatMap(({ properties }) => properties?.[name] ?? []);
    if (described.length === 0) throw new Error(`GitHub sends no ${place}.${name}`);
    return [name, partFor({ anyOf: described }, inner, `${place}.${name}`)];
  });
  return { properties: Object.fromEntries(fields) };
}

it.each([
  [{ type: "opened" }, "opened"],
  [{ type: "synchronize" }, "opened"],
  [{ type: "merged" }, "merged"],
  [{ type: "closed" }, "closed"],
  [{ type: "changes", words: "No" }, "changes_requested"],
  ...["check_run", "check_suite", "status"].map((as) => [{ type: "check", as, passed: false }, "check"]),
])("reads %j from a payload that GitHub's schema allows", (described, kind) => {
  const [event, payload] = onGithub({ commit, ...described });
  const name = ["webhook", event.replaceAll("_", "-"), payload.action].filter(Boolean).join("-");
  expect(ajv.validate(partFor(components.schemas[name], payload, name), payload), ajv.errorsText()).toBe(true);
  expect(github.events[event](payload)).toMatchObject({ kind, commit, repository: "acme/pets" });
});

import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, it } from "vitest";
import { breaksIn } from "../scripts/api-breaks.js";
import { describeRoutes } from "../scripts/generate/openapi.js";
import { ROOT } from "./harness/process.js";

it("describes the routes in valid OpenAPI 3.1, with a name for every path parameter", async () => {
  const description = await describeRoutes();
  const validator = new Validator();
  expect([await validator.validate(description), validator.version]).toEqual([{ valid: true }, "3.1"]);
  expect(Object.keys(description.paths)).toContain("/api/v1/workspace/files/{path}");
  for (const [path, operations] of Object.entries(description.paths)) {
    for (const { parameters = [] } of Object.values(operations)) {
      const names = parameters.filter((parameter) => parameter.in === "path").map(({ name }) => `{${name}}`);
      expect(names).toEqual(path.match(/{.*?}/g) ?? []);
    }
  }
});

it.each([
  ["openapi.json", (api) => Object.assign(api.paths, { "/new": api.paths["/healthz"] }), undefined],
  ["openapi.json", (api) => delete api.paths["/api/v1/export"], "endpoint-removed"],
  [
    "tools/feedback.json",
    (tool) => Object.assign(tool.operations.list.inputSchema.properties, { more: {} }),
    undefined,
  ],
  ["tools/feedback.json", (tool) => delete tool.operations.resolve, '"resolve" was removed'],
  ["tools/feedback.json", (tool) => Object.assign(tool.operations.list, { role: "admin" }), "role admin"],
  ["tools/feedback.json", (tool) => tool.operations.submit.inputSchema.required.push("details"), "became-required"],
  ["tools/feedback.json", (tool) => delete tool.operations.submit.inputSchema.properties.details, "property-removed"],
])("judges change %# of api/%s", (name, edit, expected) => {
  const before = readFileSync(`${ROOT}api/${name}`, "utf8");
  const after = JSON.parse(before);
  edit(after);
  const breaks = breaksIn(`api/${name}`, before, JSON.stringify(after));
  expect(breaks).toEqual(expected ? [expect.stringContaining(expected)] : []);
});

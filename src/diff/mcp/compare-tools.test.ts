import { expect, test } from "vitest";
import { api, integer, object, string, verdicts } from "../../../test/diff/documents.js";
import { compare } from "../index.js";

const tool = (name, more = {}) => ({ name, inputSchema: object({ text: string }), ...more });
const list = (...tools) => ({ tools });
const search = (more) => list(tool("other"), tool("search", more));

test.each([
  [search(), list(tool("other")), "breaking endpoint-removed"],
  [list(tool("other")), search(), "info endpoint-added"],
  [search(), search({ inputSchema: object({ text: string }, { required: ["text"] }) }), "breaking became-required"],
  [search(), search({ inputSchema: object({ text: string, limit: integer }) }), "info property-added"],
  [search({ outputSchema: string }), search({ outputSchema: { type: ["string", "null"] } }), "breaking nullable-added"],
  [search({ outputSchema: object({}) }), search(), "breaking response-removed"],
  [search(), search({ outputSchema: object({}) }), "info response-added"],
  [search(), search({ description: "Finds" }), "info annotation-changed"],
  [search({ annotations: { readOnlyHint: true } }), search(), "warning annotation-changed"],
  [search(), search({ annotations: { readOnlyHint: true } }), "info annotation-changed"],
])("a tool is an operation: %#", (before, after, verdict) => {
  expect(verdicts(before, after)).toEqual([verdict]);
  expect(compare(before, after)).toMatchObject({ kind: "mcp-tools", changes: [{ operations: ["search"] }] });
});

test("each schema's references start from itself, and the order of tools means nothing", () => {
  const sized = (name, size) =>
    tool(name, { inputSchema: { ...object({ size: { $ref: "#/$defs/Size" } }), $defs: { Size: size } } });
  const before = list(sized("a", string), sized("b", string));
  const changed = list(sized("a", string), sized("b", integer));
  const reordered = list(sized("b", integer), sized("a", string));
  const { changes } = compare(before, changed, { examples: true });
  expect(changes).toMatchObject([
    {
      message: 'The type of "Size" in the input of "b" changed from string to integer.',
      path: "/tools/1/inputSchema/$defs/Size/type",
      operations: ["b"],
      example: { value: { size: "string" }, schemaPath: "/tools/1/inputSchema" },
    },
  ]);
  expect(compare(before, reordered).changes).toMatchObject([{ fingerprint: changes[0].fingerprint }]);
});

test("a policy names tools as it names paths, and reads their _meta", () => {
  const before = list(tool("debug_dump"), tool("trial", { _meta: { "x-stability-level": "alpha" } }), tool("search"));
  const { changes } = compare(before, list(), { policy: { exclude: ["debug_*"], unstable: ["alpha"] } });
  expect(changes.map(({ excusedBy }) => excusedBy)).toEqual([undefined, "exclude: debug_*", "unstable: alpha"]);
});

test("a whole JSON-RPC response is read too, and one page of several is said to be that", () => {
  expect(verdicts({ jsonrpc: "2.0", id: 1, result: search() }, search())).toEqual([]);
  expect(verdicts(search(), { ...search(), nextCursor: "2" })).toEqual(["warning unverified-change"]);
});

test.each([
  [list({ inputSchema: {} }), "has no name"],
  [list(tool("a"), tool("a")), 'two tools named "a"'],
  [api(), "but the before document is an MCP tool list"],
])("what is no tool list is refused: %#", (after, cause) => {
  expect(() => compare(search(), after)).toThrow(cause);
});

test("a nameless tool in a JSON-RPC response is refused by its own pointer", () => {
  const response = { jsonrpc: "2.0", result: { tools: [{}] } };
  expect(() => compare(response, response)).toThrow("Its tool at /result/tools/0 has no name.");
});

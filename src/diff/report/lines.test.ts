import fc from "fast-check";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { expect, test } from "vitest";
import { compare, parseDocument } from "../index.js";
import { positionsIn } from "../parse/positions.js";

/** Compares two sets of files, each given as texts by path with the root first. */
function changesIn(before, after) {
  const files = [before, after].map((texts) => ({
    root: Object.keys(texts)[0],
    read: (path) => texts[path] && parseDocument(texts[path], path),
  }));
  const [old, current] = files.map(({ root, read }) => read(root));
  return compare(old, current, { lines: true, files: { before: files[0], after: files[1] } }).changes;
}

test("a position in JSON is the one that a full parser finds", () => {
  const text = fc.string({ unit: fc.constantFrom("a", '"', "\\", "{", "]", ",", ":", "é", "\n"), maxLength: 4 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      text,
      fc.integer(),
      fc.constant(null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(text, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const pathsOf = (one, keys = []) =>
    typeof one === "object" && one
      ? Object.entries(one).flatMap(([key, member]) => {
          const path = [...keys, Array.isArray(one) ? Number(key) : key];
          return [path, ...pathsOf(member, path)];
        })
      : [];
  fc.assert(
    fc.property(value, fc.constantFrom(0, 2, "\t"), fc.nat(2), (member, indent, skipped) => {
      const json = JSON.stringify({ first: member, last: member }, null, indent).replaceAll("\n", "\r\n");
      const document = parseDocument(json, "a.json");
      const paths = pathsOf(document).filter((_, index) => index % 3 === skipped);
      const expected = paths.map((path) => {
        const node = findNodeAtLocation(parseTree(json), path);
        const lines = json.slice(0, (node.parent.type === "property" ? node.parent : node).offset).split("\n");
        return { line: lines.length, column: lines.at(-1).length + 1 };
      });
      expect(
        positionsIn(
          document,
          paths.map((path) => path.map(String)),
        ),
      ).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("long strings and long lists in JSON are passed over", () => {
  const json = JSON.stringify({ a: ['"'.repeat(300_000), Array(300_000).fill("x")], b: 1 });
  expect(positionsIn(parseDocument(json), [["b"]])).toEqual([{ line: 1, column: json.length - 5 }]);
});

const YAML = `\uFEFF# Pets
---
base: &base
  type: string
"quoted key": |
  text: not a key
list:
  # first
  - one
  -
  - name: two
    more: {a: 1,
      b: [x, y]}
alias: *base
merged:
  <<: *base
  200: ok
`;

test.each([
  ["base/type", 4, 3],
  ["quoted key", 5, 1],
  ["list/0", 9, 5],
  ["list/2", 11, 5],
  ["list/2/more/b/1", 13, 14],
  ["alias", 14, 1],
  ["alias/type", 4, 3],
  ["merged/type", 4, 3],
  ["merged/200", 17, 3],
  ["merged/missing/too", 15, 1],
])("%s in YAML stands at %i:%i", (path, line, column) => {
  for (const text of [YAML, YAML.replaceAll("\n", "\r\n")]) {
    expect(positionsIn(parseDocument(text), [path.split("/")])).toEqual([{ line, column }]);
  }
});

test("a change has the line of its own file, and a removal also the nearest line that is left", () => {
  const root = '{\n"$ref": "parts/pet.yaml"}';
  const changes = changesIn(
    { "old/api.json": root, "old/parts/pet.yaml": "properties:\n  id: {type: string}\n  name: {}\n" },
    { "new/api.json": root, "new/parts/pet.yaml": "# Moved down\nproperties:\n  id:\n    type: integer\n" },
  );
  expect(changes).toMatchObject([
    { code: "type-changed", side: "after", file: "new/parts/pet.yaml", line: 4, column: 5 },
    {
      code: "property-removed",
      side: "before",
      file: "old/parts/pet.yaml",
      line: 3,
      column: 3,
      nearest: { file: "new/parts/pet.yaml", line: 2 },
    },
  ]);
});

test("Swagger 2 has the lines of the text before its upgrade", () => {
  const swagger = (limit, type, more) => ({
    "api.yaml": `swagger: "2.0"
produces: [${type}]
parameters:
  size: {name: size, in: query, type: integer, maximum: ${limit}}
paths:
  /pets:
    post:
      parameters:
        - {name: tag, in: formData, type: string, maxLength: ${limit}}
        - $ref: "#/parameters/size"${more}
      responses:
        200: {schema: {type: string}}
`,
  });
  const changes = changesIn(swagger(9, "text/csv", "\n        - {name: old, in: query}"), swagger(5, "text/plain", ""));
  expect(changes.map(({ code, line, column, nearest }) => [code, line, column, nearest?.line]).sort()).toEqual([
    ["constraint-tightened", 4, 48, undefined],
    ["constraint-tightened", 9, 51, undefined],
    ["media-type-added", 2, 12, undefined],
    ["media-type-removed", 2, 12, 2],
    ["parameter-removed", 11, 11, 8],
  ]);
});

import { randomBytes, randomUUID } from "node:crypto";
import { download, MIB, refused, rest, type Scenario, times } from "./scenario.js";

const emptyObjects = (bytes: number): string => `[${"{},".repeat(bytes / 3)}{}]`;
const toolCall = (name: string, args: string): string =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;

/** A schema that no compression shrinks. */
const noise = (bytes: number): string => JSON.stringify({ description: randomBytes(bytes * 0.75).toString("base64") });

export const bodies: Scenario = async (client, step) => {
  const mcp = (body: unknown): Promise<string> => rest(client, "POST", "/mcp", body);
  await step("An upload of 64 MiB of `{}`", () =>
    refused(
      "limit_exceeded",
      rest(client, "POST", "/api/v1/workspace/revisions", `{"files":${emptyObjects(63 * MIB)}}`),
    ),
  );
  await step("A `ping` with a million keys", () =>
    refused(
      "limit_exceeded",
      mcp(`{"jsonrpc":"2.0","id":1,"method":"ping","params":{${times(1e6, (n) => `"k${n}":0`)}}}`),
    ),
  );
  const unknownList = `{"type":"project","unknown":${emptyObjects(15 * MIB)}}`;
  await step("A 16 MiB `get` with an unknown list", () => mcp(toolCall("get", unknownList)));
  await step("The same inside a string", () => mcp(toolCall("get", JSON.stringify(unknownList))));
  await step("A body just small enough for the server's thread, with a fault in each value", () =>
    refused(
      "invalid_arguments",
      client.call("action_planning_session", {
        specificationId: "spec_any",
        operation: {
          type: "import_plan",
          epics: [{ tickets: times(19, () => ({ acceptanceCriteria: [], steps: times(1000, () => true) })) }],
        },
      }),
    ),
  );
  await step("A batch of 100", () => mcp(`[${times(100, () => toolCall("specdiff_list_rules", "{}"))}]`));
  await step("A batch of 100 tool lists", () =>
    mcp(times(100, (id) => ({ jsonrpc: "2.0", id, method: "tools/list" }))),
  );
  const text = (type: string): string => JSON.stringify({ type, description: "語".repeat(2.5 * MIB) });
  await step("A comparison of 16 MiB of text", () =>
    client.call("specdiff_compare", { before: text("string"), after: text("integer") }),
  );
  const change = { code: "type-changed", severity: "breaking", message: "x".repeat(1400), path: "#/a" };
  const result = { summary: { breaking: 1e4, warning: 0, info: 0, total: 1e4 }, changes: times(1e4, () => change) };
  await step("Formatting 10,000 changes", () =>
    rest(client, "POST", "/api/v1/tools/specdiff_format", { result, format: "markdown" }),
  );
};

export const uploads: Scenario = async (client, step) => {
  const upload = (folder: string, contents: string[]): Promise<string> => {
    const files = contents.map((content, n) => ({ path: `${folder}/${n}.json`, content }));
    return rest(client, "POST", "/api/v1/workspace/revisions", { files, idempotencyKey: randomUUID() });
  };
  await step("A 16 MiB `put`", () =>
    client.call("workspace", {
      operation: "put",
      path: "a.json",
      content: noise(15 * MIB),
      idempotencyKey: randomUUID(),
    }),
  );
  await step("A 32 MiB file", () => rest(client, "PUT", "/api/v1/workspace/files/b.json", noise(31 * MIB)));
  await step("64 MiB in two files", () =>
    upload(
      "two",
      times(2, () => noise(31 * MIB)),
    ),
  );
  await step("64 MiB in 9,990 files", () =>
    upload(
      "many",
      times(9990, () => noise(6400)),
    ),
  );
  await step("Their export", () => download(client, "/api/v1/export"));
  await step("A comparison of two 32 MiB files", () =>
    client.call("specdiff_compare", { beforePath: "two/0.json", afterPath: "two/1.json" }),
  );
  await step("Their list, history and pruning", async () => {
    for (const operation of ["list", "history", "prune"]) await client.call("workspace", { operation });
  });
};

export const downloads: Scenario = async (client, step) => {
  const put = (path: string, content: string): Promise<string> =>
    rest(client, "PUT", `/api/v1/workspace/files/${path}`, content);
  await step("Storing the documents", async () => {
    await put(
      "text.json",
      JSON.stringify({ description: times(1e6, (n) => `Invoice ${n} is sent.`.padEnd(31)).join(" ") }),
    );
    await put("noise.json", noise(31 * MIB));
    await put("values.json", `{"enum":${emptyObjects(8 * MIB)}}`);
  });
  const get = { operation: "get", path: "noise.json" };
  await step("60 downloads of 31 MiB at once", () =>
    Promise.all(times(60, () => download(client, "/api/v1/workspace/files/text.json"))),
  );
  await step("Five that do not compress, through the tool, by REST", () =>
    Promise.all(times(5, () => download(client, "/api/v1/tools/workspace", get))),
  );
  await step("Five by MCP", () => Promise.all(times(5, () => client.call("workspace", get))));
  await step("A pointer to millions of values", () =>
    client.call("workspace", { ...get, path: "values.json", pointer: "/enum" }),
  );
};

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { scratchFolder } from "../harness/storage.js";

const json = (schema) => ({ content: { "application/json": { schema: { $ref: `../schemas/${schema}.yaml` } } } });
const answers = (schema) => ({ responses: { 200: { description: "Done", ...json(schema) } } });
const object = (properties, required = Object.keys(properties)) => ({ type: "object", required, properties });
const text = () => ({ type: "string" });

/** An API over six files. Its second version has five breaks, and none of them is in the root file. */
export function shopApi(version = 1) {
  const isFirst = version === 1;
  const files = {
    "openapi.yaml": {
      openapi: "3.1.0",
      info: { title: "Shop", version: String(version) },
      paths: { "/orders": { $ref: "paths/orders.yaml" }, "/customers": { $ref: "paths/customers.yaml" } },
    },
    "paths/orders.yaml": {
      get: answers("order"),
      post: { requestBody: json("new-order"), responses: { 204: { description: "Made" } } },
    },
    "paths/customers.yaml": {
      get: answers("customer"),
      ...(isFirst && { delete: { responses: { 204: { description: "Gone" } } } }),
    },
    "schemas/order.yaml": object({
      id: text(),
      total: { type: isFirst ? "number" : "string" },
      ...(isFirst && { note: text() }),
    }),
    "schemas/new-order.yaml": object({ item: text(), coupon: text() }, isFirst ? ["item"] : ["item", "coupon"]),
    "schemas/customer.yaml": object({ id: text(), ...(isFirst && { email: text() }) }),
  };
  return Object.fromEntries(Object.entries(files).map(([path, value]) => [path, stringify(value)]));
}

export async function folderOf(name, files) {
  const folder = join(await scratchFolder(), name);
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

export function store({ asAdmin }, files, folder = "api/") {
  const listed = Object.entries(files).map(([path, content]) => ({ path: folder + path, content }));
  return asAdmin("POST", "/api/v1/workspace/revisions", { files: listed });
}

import { stringify } from "yaml";

export const API_PATH = "openapi.yaml";

const text = { type: "string" };
const json = (name: string) => ({
  content: { "application/json": { schema: { $ref: `#/components/schemas/${name}` } } },
});
const gives = (status: number, name: string) => ({
  responses: { [status]: { description: `The ${name}`, ...json(name) } },
});
const id = [{ name: "id", in: "path", required: true, schema: text }];

/** The shop's API in four stages. The second and the fourth break clients of the one before. */
export function ordersApi(stage: 1 | 2 | 3 | 4): string {
  const order = {
    type: "object",
    required: ["id", "status", "total"],
    properties: {
      id: text,
      status: { enum: ["open", "paid", "shipped", ...(stage >= 2 ? ["cancelled"] : [])] },
      total: { type: stage >= 4 ? "integer" : "string" },
      ...(stage >= 3 && { refundedAt: { type: "string", format: "date-time" } }),
    },
  };
  const newOrder = {
    type: "object",
    required: ["cartId", ...(stage >= 4 ? ["currency"] : [])],
    properties: {
      cartId: text,
      note: { type: "string", maxLength: stage >= 2 ? 200 : 500 },
      ...(stage >= 4 && { currency: { enum: ["EUR", "GBP", "USD"] } }),
    },
  };
  const paths = {
    "/orders": { post: { requestBody: { required: true, ...json("NewOrder") }, ...gives(201, "Order") } },
    "/orders/{id}": { parameters: id, get: gives(200, "Order") },
    ...(stage === 1 && { "/orders/{id}/receipt": { parameters: id, get: gives(200, "Order") } }),
    ...(stage >= 2 && { "/orders/{id}/cancel": { parameters: id, post: gives(200, "Order") } }),
  };
  const components = { schemas: { Order: order, NewOrder: newOrder } };
  return stringify(
    { openapi: "3.1.0", info: { title: "Orders", version: "1" }, paths, components },
    { aliasDuplicateObjects: false },
  );
}

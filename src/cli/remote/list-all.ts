import { MAX_PAGE } from "../../base/fields.js";
import type { Page } from "../../base/page.js";
import type { Server } from "./server.js";

/** Every page of the `list` tool. */
export async function listAll<Item>(server: Server, request: object): Promise<Item[]> {
  const items: Item[] = [];
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const page: Page<Item> = await server.tool("list", { ...request, offset, limit: MAX_PAGE });
    items.push(...page.items);
    offset = page.nextOffset;
  }
  return items;
}

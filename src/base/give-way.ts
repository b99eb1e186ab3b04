import { setImmediate } from "node:timers/promises";

/** Lets other projects' calls run, between two steps of long work. */
export async function giveWay(): Promise<void> {
  // The first may end in the same turn of the event loop, before any socket has been read.
  await setImmediate();
  await setImmediate();
}

const ITEMS_IN_A_STEP = 25;

/** `items.map(convert)`, for a list that may be long. A short one is converted in one go. */
export async function mapInSteps<Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % ITEMS_IN_A_STEP === 0) await giveWay();
    results.push(convert(item, index));
  }
  return results;
}

// A write that is sent twice, by a double click or after a lost answer, carries one key, and so is done once.
import { nanoid } from "nanoid";

/** The keys of one action's requests, by what each request says. */
export type Keys = Map<string, string>;

const running: Keys[] = [];

/** Runs an action. Its keys stay until it succeeds, so a second try repeats none of the steps that were done. */
export async function withKeys<Result>(keys: Keys, run: () => Promise<Result>): Promise<Result> {
  running.push(keys);
  try {
    const result = await run();
    keys.clear();
    return result;
  } finally {
    running.splice(running.indexOf(keys), 1);
  }
}

/** Undefined outside an action, where the board only reads. */
export function keyFor(request: string): string | undefined {
  const key = running.map((keys) => keys.get(request)).find(Boolean) ?? nanoid();
  // Nothing says which of two actions at once is asking, so both keep the key.
  for (const keys of running) keys.set(request, key);
  return running.length > 0 ? key : undefined;
}

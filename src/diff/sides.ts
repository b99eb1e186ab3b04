/** One thing from each document. */
export interface Both<Value> {
  before: Value;
  after: Value;
}

export function both<Input, Output>({ before, after }: Both<Input>, get: (input: Input) => Output): Both<Output> {
  return { before: get(before), after: get(after) };
}

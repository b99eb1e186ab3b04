const pending: (() => unknown)[] = [];

/** Has something undone when the innermost `scoped` ends. */
export function defer(undo: () => unknown): void {
  pending.push(undo);
}

export async function scoped<T>(work: () => Promise<T>): Promise<T> {
  const depth = pending.length;
  try {
    return await work();
  } finally {
    await unwind(depth);
  }
}

export async function unwind(depth = 0): Promise<void> {
  while (pending.length > depth) await pending.pop()?.();
}

/** Keys for the items of a list that have no id and may repeat, such as notes. Such lists only grow at the end. */
export function keyed<Item>(items: readonly Item[]): [key: number, item: Item][] {
  return [...items.entries()];
}

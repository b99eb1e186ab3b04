export interface Paging {
  limit: number;
  offset: number;
}

export interface Page<Item> {
  items: Item[];
  total: number;
  nextOffset?: number;
}

export function pageOf<Item>(items: Item[], total: number, { offset }: Paging): Page<Item> {
  const end = offset + items.length;
  return end < total ? { items, total, nextOffset: end } : { items, total };
}

export function slicePage<Item>(all: readonly Item[], paging: Paging): Page<Item> {
  return pageOf(all.slice(paging.offset, paging.offset + paging.limit), all.length, paging);
}

export function mapPage<From, To>(page: Page<From>, convert: (item: From) => To): Page<To> {
  return { ...page, items: page.items.map(convert) };
}

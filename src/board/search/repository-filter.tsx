import type { ReactNode } from "react";
import { useRepositories } from "../api/queries.js";
import { FilterSelect } from "../ui/query-string.js";

/** Left out of a project that names no repository. */
export function RepositoryFilter(): ReactNode {
  const names = useRepositories().data?.items.map(({ name }) => name) ?? [];
  if (names.length === 0) return null;
  const options = Object.fromEntries(names.map((name) => [name, name]));
  return <FilterSelect name="repository" label="Repository" any="Any repository" of={options} />;
}

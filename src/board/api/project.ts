// Which project this tab shows. One sign-in may reach several, so every request names it, and switching loads the page
// anew: nothing that was read in one project can then be shown in another.

const LAST_PROJECT = "specyard.project";

let current = new URLSearchParams(location.search).get("project") ?? localStorage.getItem(LAST_PROJECT) ?? undefined;

export function currentProject(): string | undefined {
  return current;
}

/** With `remember`, an address that names no project opens this one. */
export function setCurrentProject(id: string | undefined, remember = false): void {
  current = id;
  if (id && remember) localStorage.setItem(LAST_PROJECT, id);
  else localStorage.removeItem(LAST_PROJECT);
}

export function inProject(path: string, project = current): string {
  const url = new URL(path, location.origin);
  if (project) url.searchParams.set("project", project);
  return url.pathname + url.search + url.hash;
}

export function apiUrl(path: string, project?: string): string {
  return inProject(`/api/v1/${path}`, project);
}

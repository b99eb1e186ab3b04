/** A page of the board, for a link that leaves it. It names the project, since a person may have several. */
export function boardUrl(publicUrl: string, projectId: string, path: string): string {
  const url = new URL(publicUrl + path);
  url.searchParams.set("project", projectId);
  return url.href;
}

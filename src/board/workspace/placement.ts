// Where in the workspace chosen files belong. A second version must land on the first, whatever its folder is called.

/** The one folder that holds all of them, with its slash, or nothing. */
export function topFolderOf(paths: string[]): string {
  const [top = ""] = /^[^/]+\//.exec(paths[0] ?? "") ?? [];
  return paths.every((path) => path.startsWith(top)) ? top : "";
}

/** The folder that already has most of these names. Where it is a tie or there is none, `own`. */
export function likeliestFolder(names: string[], stored: string[], own: string): string {
  const wanted = new Set(names);
  const matches = new Map<string, number>();
  for (const path of stored) {
    const segments = path.split("/");
    for (let depth = 0; depth < segments.length; depth++) {
      const name = segments.slice(depth).join("/");
      const folder = path.slice(0, -name.length);
      if (wanted.has(name)) matches.set(folder, (matches.get(folder) ?? 0) + 1);
    }
  }
  const [best, next] = [...matches].sort(([, a], [, b]) => b - a);
  // Two APIs often share the name of their root file, so one match does not overrule a folder's own name.
  const least = Math.max(own ? 2 : 1, (names.length + 1) / 2);
  return best && best[1] !== next?.[1] && best[1] >= least ? best[0] : own;
}

/** A folder as it was typed, ready to stand before a name. */
export function asFolder(typed: string): string {
  const folder = typed
    .trim()
    .replaceAll("\\", "/")
    .replace(/^\.?\/+|\/+$|^\.$/g, "");
  return folder && `${folder}/`;
}

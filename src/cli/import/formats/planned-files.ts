// The paths that tasks name in their text.
import { posix } from "node:path";
import { LIMITS } from "../../../base/limits.js";
import { unique } from "../../../base/lists.js";
import type { Item } from "../backlog.js";
import type { Step } from "./boxes.js";

const PATH = /^(?![/~])[\p{L}\p{N}_.@+$()[\]/-]*\.[a-z][a-z0-9]{0,9}$/iu;
/** A name without a folder may as well be "Node.js" or "user.name", so it needs a known ending. */
const BARE_FILE =
  /^(?![A-Z]\w*\.js$)[^()]*\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|php|sql|sh|md|json|ya?ml|toml|xml|html|s?css|txt|example)$/;
const DOMAIN = /^[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev)\//;
/** Those that stand beside the tasks, and became the description and the blueprints. */
const OWN_DOCUMENT =
  /^(spec|plan|tasks|research|data-model|quickstart|design|requirements|proposal)\.md$|^contracts\/.*\.(md|ya?ml|json)$/;

const CREATES = /^\W*(create|scaffold|generate)\b/i;
const DELETES = /^\W*(delete|remove)\s+(the\s+)?(file\s+)?`?$/i;
const ONLY_READS = /^\W*(run|verify|validate|review|check|confirm|read)\b/i;
const CITED = /\b(per|see|from|using|like|following|against)\s+\W?$/i;

function pathOf(word: string): string | undefined {
  if (word.length > LIMITS.pathCharacters) return undefined;
  const path = word.replaceAll("\\", "/").replace(/^\((?![\w-]+\)\/)|(:\d+(-\d+)?)?[.:!?)]*$/g, "");
  if (!PATH.test(path) || DOMAIN.test(path) || OWN_DOCUMENT.test(path)) return undefined;
  const names = path.split("/");
  // "React/Next.js" and "a.ts/b.ts" are lists.
  if (/^[A-Z]\w*\/[A-Z]\w*\.js$/.test(path) || names.slice(0, -1).some((name) => BARE_FILE.test(name)))
    return undefined;
  return names.length > 1 || (BARE_FILE.test(path) && !/^\.\w+$/.test(path)) ? posix.normalize(path) : undefined;
}

type Files = NonNullable<Step["files"]>;

/** Only the first task that names a path can create it. */
function filesIn(text: string, named: Set<string>): Files {
  const files = new Map<string, Files[number]["action"]>();
  for (const { 0: word, index } of text.matchAll(/[^\s`*,;"'<>]+/g)) {
    const path = pathOf(word);
    if (path === undefined || files.has(path)) continue;
    const before = text.slice(Math.max(0, index - 40), index);
    if (ONLY_READS.test(text) || CITED.test(before)) files.set(path, "reference");
    else if (DELETES.test(before)) files.set(path, "delete");
    else files.set(path, CREATES.test(text) && !named.has(path) ? "create" : "modify");
    named.add(path);
  }
  return [...files].map(([path, action]) => ({ path, action }));
}

/**
 * Gives the tasks, which are in order, their planned files. Files belong to a step, so a task whose title names some
 * has that title as its first step. A task waits for the one that creates its file, even where both are marked parallel.
 */
export function planFiles(items: Item[]): void {
  const named = new Set<string>();
  const creators = new Map<string, string>();
  for (const item of items) {
    const own = { title: item.title, files: filesIn(item.title, named) };
    const steps = (item.steps ?? []).map((step) => {
      const fields = typeof step === "string" ? { title: step } : step;
      return { ...fields, files: filesIn(fields.title, named) };
    });
    const all = own.files.length > 0 ? [own, ...steps] : steps;
    const files = all.flatMap((step) => step.files);
    item.steps = all;
    item.after = [...(item.after ?? []), ...unique(files.flatMap(({ path }) => creators.get(path) ?? []))];
    for (const { path, action } of files) if (action === "create") creators.set(path, item.id);
  }
}

// The shape of Backlog.md's folder: a Markdown file with front matter for each task and milestone.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { messageOf } from "../../../base/errors.js";
import { someOf } from "../../../base/text.js";
import type { Note } from "../backlog.js";
import { kindOf, readText } from "../input.js";
import { type Page, parseMarkdown } from "../markdown.js";
import { readRecord } from "../records.js";

const word = z.string().trim().optional();
const words = z
  .union([z.array(z.string()), z.string().transform((one) => [one])])
  .default([])
  .transform((all) => all.filter((each) => each.trim() && each !== "null"));

export const frontMatter = z.looseObject({
  id: z.string().trim().min(1).max(200),
  title: z.string().trim().min(1),
  status: word,
  priority: word,
  type: word,
  milestone: word,
  parent_task_id: word,
  updated_date: word,
  assignee: words,
  labels: words,
  dependencies: words,
  references: words,
  documentation: words,
  modified_files: words,
});

export interface TaskFile {
  fields: z.output<typeof frontMatter>;
  page: Page;
}

/** Every value stays text, so that the id 4.10 is not 4.1. */
function readYaml(text: string, file: string): unknown {
  // Backlog.md accepts "assignee: @name", which YAML does not.
  const quoted = text.replace(/^(assignee|reporter):.*|^\s*- @.*/gm, (line) =>
    line.replace(/(?<=[\s[,])@[^,\]]*/g, (name) => JSON.stringify(name.trim())),
  );
  try {
    return parse(quoted, { schema: "failsafe", logLevel: "error" }) ?? {};
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error).split(/:?\n/)[0]}. Correct its YAML there.`);
  }
}

export function markdownIn(root: string, folder: string): string[] {
  const path = join(root, folder);
  const names = kindOf(path) === "folder" ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => /(?<!readme)\.md$/i.test(name))
    .sort()
    .map((name) => join(folder, name));
}

export function filesIn(root: string, folder: string, note: Note): TaskFile[] {
  const others: string[] = [];
  const files = markdownIn(root, folder).flatMap((name) => {
    const page = parseMarkdown(readText(join(root, name)));
    // The blank line stands for "---", so that a message has the file's own line.
    if (page.frontMatter)
      return { page, fields: readRecord(frontMatter, readYaml(`\n${page.frontMatter}`, name), name) };
    others.push(name);
    return [];
  });
  if (others.length > 0) note(`Files without front matter: ${someOf(others)}.`);
  return files;
}

const configuration = z.object({ project_name: word, default_status: word });

export function configurationIn(root: string): z.output<typeof configuration> {
  const file = ["config.yml", "config.yaml", "../backlog.config.yml"].find(
    (name) => kindOf(join(root, name)) === "file",
  );
  return file ? readRecord(configuration, readYaml(readText(join(root, file)), file), file) : {};
}

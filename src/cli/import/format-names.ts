/** The values of `--from`, with what each stands for. */
export const FORMATS = {
  "spec-kit": "spec-kit's tasks.md",
  openspec: "OpenSpec's tasks.md",
  kiro: "Kiro's tasks.md",
  markdown: "a Markdown checklist",
  beads: "Beads' issues.jsonl",
  "backlog-md": "Backlog.md's folder",
  github: "the JSON of gh issue list",
  "task-master": "Task Master's tasks.json",
  plan: 'a plan in YAML or JSON, with "epics"',
} as const;

export type Format = keyof typeof FORMATS;

const ALSO_CALLED: Record<string, Format> = {
  checklist: "markdown",
  md: "markdown",
  backlog: "backlog-md",
  gh: "github",
  githubissues: "github",
};

export const THE_FORMATS = `The formats, with their names for --from, are ${Object.entries(FORMATS)
  .map(([name, what]) => `${what} (${name})`)
  .join("; ")}.`;

export function formatNamed(typed: string): Format {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");
  const names = new Map([
    ...Object.entries(ALSO_CALLED),
    ...(Object.keys(FORMATS) as Format[]).map((name) => [letters(name), name] as const),
  ]);
  const format = names.get(letters(typed));
  if (!format) throw new Error(`--from does not know ${JSON.stringify(typed)}. ${THE_FORMATS}`);
  return format;
}

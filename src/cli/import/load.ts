// From a path to a plan that has been checked whole. It needs no server.

import { parse } from "node:path";
import { messageOf } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { DocumentError, parseDocument } from "../../diff/index.js";
import { isObject } from "../../tools/core/repair.js";
import type { Backlog, Note } from "./backlog.js";
import { formatOf, sourceIn } from "./detect.js";
import { FORMATS, type Format, formatNamed, THE_FORMATS } from "./format-names.js";
import { readBacklogMd } from "./formats/backlog-md.js";
import { readBeads } from "./formats/beads.js";
import { FOR_PROSE, readChecklist } from "./formats/checklist.js";
import { readGitHub } from "./formats/github.js";
import { readKiro } from "./formats/kiro.js";
import { readOpenSpec } from "./formats/openspec.js";
import { readSpecKit } from "./formats/spec-kit.js";
import { fromTaskMaster } from "./formats/task-master.js";
import { taskListsIn } from "./formats/task-master-file.js";
import { endingOf, fingerprintOf, nameOfPath, uniqueIds } from "./identity.js";
import { type Input, kindOf, readText } from "./input.js";
import { readPlan, ticketsOf } from "./plan.js";
import { type Import, type StatusOptions, toPlan } from "./to-plan.js";

export interface LoadOptions extends StatusOptions {
  from?: string;
  title?: string;
  source?: string;
  tag?: string;
}

export interface Loaded extends Import {
  format: Format;
  name: string;
  /** Set where `name` is a path: how the same source's name ends in another clone or folder. */
  ending?: string;
  /** What cannot be carried over. */
  notes: string[];
}

const READERS: Partial<Record<Format, (input: Input, note: Note) => Backlog>> = {
  "spec-kit": readSpecKit,
  openspec: readOpenSpec,
  kiro: readKiro,
  markdown: readChecklist,
  beads: readBeads,
  "backlog-md": readBacklogMd,
  github: readGitHub,
};

export function loadSource(given: string, options: LoadOptions): Loaded {
  const from = options.from === undefined ? undefined : formatNamed(options.from);
  let path = given;
  try {
    if (kindOf(given) === "folder") path = sourceIn(given, from);
    const isFolder = kindOf(path) === "folder";
    if (from === "backlog-md" && kindOf(path) === "file") throw new Error("Backlog.md keeps a folder. Name that.");
    const input = { path, text: isFolder ? "" : readText(path) };
    if (!isFolder && !input.text.trim()) throw new Error(`It is empty. ${THE_FORMATS}`);
    const loaded = read(input, from ?? (isFolder ? "backlog-md" : formatOf(input)), options);
    if (loaded.format !== "task-master" && options.tag !== undefined)
      throw new Error("--tag is for Task Master files. Leave it out.");
    return loaded;
  } catch (error) {
    const message = messageOf(error);
    throw new Error(
      `${message.includes(path) && !message.startsWith("It ") ? "" : `${path}: `}${message} Nothing was imported.`,
    );
  }
}

function read(input: Input, known: Format | undefined, options: LoadOptions): Loaded {
  const notes: string[] = [];
  const note: Note = (text) => notes.push(text);
  function fromBacklog(format: Format, backlog: Backlog, ownName = backlog.name): Loaded {
    const stated = options.source?.trim() || ownName?.trim();
    const name = stated?.slice(0, LIMITS.titleCharacters) || nameOfPath(input.path);
    const converted = toPlan({ ...backlog, title: options.title ?? backlog.title }, { format, name }, options, notes);
    return { ...converted, format, name, ending: stated ? undefined : endingOf(name), notes };
  }
  const reader = known && READERS[known];
  if (known && reader) return fromBacklog(known, reader(input, note));

  const document = documentIn(input);
  const lists = isObject(document) && !("epics" in document) && known !== "plan" ? taskListsIn(document) : [];
  // Under another title, a plan or a Task Master file is a template for another specification.
  if (lists.length > 0) return fromBacklog("task-master", fromTaskMaster(lists, options.tag, note), options.title);
  if (!isObject(document) || !("epics" in document) || known === "task-master") {
    const advice = typeof document === "string" ? `${FOR_PROSE} ` : "";
    throw new Error(
      `It is ${known ? `not ${FORMATS[known]}` : "in no format that can be imported"}. ${advice}${THE_FORMATS}`,
    );
  }
  const plan = readPlan({ ...document, title: options.title ?? document.title ?? parse(input.path).name }, notes);
  const name = options.source?.trim().slice(0, LIMITS.titleCharacters) || plan.title;
  const unique = uniqueIds();
  for (const ticket of ticketsOf(plan)) {
    const fingerprint = fingerprintOf(ticket.title);
    ticket.source = { ...ticket.source, format: "plan", name, id: unique(ticket.key ?? fingerprint), fingerprint };
  }
  return { plan, documents: [], finished: [], format: "plan", name, notes };
}

function documentIn({ path, text }: Input): unknown {
  // As a chat gives a plan.
  if (text.trimStart().startsWith("```")) throw new Error("Remove the ``` lines around the plan.");
  try {
    return parseDocument(text, path);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    // The parser's advice is about API documents.
    const reason = error.message.replace(/ (Give an OpenAPI|Split it into|Use \$ref).*/, "");
    if (/^\W*(epics|tasks)\W*:/m.test(text)) throw new Error(reason);
    throw new Error(
      /\.(json|ya?ml)$/i.test(path)
        ? `${reason} ${THE_FORMATS}`
        : `It is in no format that can be imported. ${FOR_PROSE} ${THE_FORMATS}`,
    );
  }
}

// The server's refusals tell a model which tool to call next. These tell a person which command to run.

import { z } from "zod";
import { CLOSED } from "../../base/vocabulary.js";
import { ServerError } from "../../client/server-error.js";
import type { Options } from "./options.js";

const issues = z.array(z.object({ field: z.string(), problem: z.string() })).catch([]);
const findings = z.array(z.object({ message: z.string() })).catch([]);

/** What the user typed. */
export interface Typed {
  operation: string;
  ticket?: string;
  options?: Options;
}

/** For a promise's `catch`. The code and the details stay, for `--json`. */
export function forPerson(typed: Typed): (error: unknown) => never {
  return (error) => {
    throw error instanceof ServerError ? new ServerError(reword(error, typed), error.details) : error;
  };
}

function reword({ message, details }: ServerError, typed: Typed): string {
  const ticket = typed.ticket?.replace(/^#/, "") ?? "<ticket>";
  /** The server's message with the argument that it starts with, if any, named as its option. */
  const withOption = (text: string): string =>
    text.replace(/^(\w+)(\[\d+\]|\.\w+)*(?=[: ])/, (whole, argument) => typed.options?.[argument]?.long ?? whole);
  const cause = withOption(message.split(/(?<=\.) /)[0] ?? message);

  const problems = issues.parse(details.issues).map(({ field, problem }) => withOption(`${field} ${problem}`));
  if (problems.length > 0) return `Nothing was changed: ${problems.join("; ")}.`;

  switch (details.code) {
    case "forbidden":
      if (details.needed === undefined) return message;
      return `This takes a token with the role ${details.needed}, and the one in SPECYARD_TOKEN has ${details.role}.`;
    case "not_found":
      if (message.includes("has no ticket ")) return `${cause} Find its number with: specyard ticket list`;
      if (message.includes("has no epic ")) return `${cause} Find its id with: specyard call list '{"type": "epics"}'`;
      return withOption(message);
    case "already_claimed":
      return (
        `${details.holder} holds this ticket, so only they or an admin can change it. ` +
        `Use an admin's token, or tell them with: specyard ticket comment ${ticket} "…"`
      );
    case "gate_failed":
      return [
        "A running plan must stay complete, so nothing was changed.",
        ...findings.parse(details.findings).map((finding) => `  ${finding.message}`),
        typed.operation === "split"
          ? "Describe each part in full, in a file that you name with --parts."
          : `Run it again with that mended. For the options: specyard ticket ${typed.operation} --help`,
      ].join("\n");
    case "invalid_state":
      if (details.specificationId !== undefined)
        return `${cause} ${details.status === "archived" ? "Reopen it" : "Start planning it"} first.`;
      if (typed.operation === "approve" || typed.operation === "decline")
        return `${cause} specyard status lists those that do.`;
      if (typed.operation === "answer") return `${cause} To write on it: specyard ticket comment ${ticket} "…"`;
      if (message.includes("nothing can wait for it")) return `${cause} If it was split, name its parts.`;
      if ([...CLOSED, "merging"].some((status) => status === details.status))
        return `${cause} To take it up again: specyard ticket reopen ${ticket} "<reason>"`;
      return typed.operation === "reopen" ? `${cause} It is open already.` : message;
    default:
      return withOption(message);
  }
}

// A commit names its ticket in a line of its message: "Specyard-Ticket: #42".
import type { Git } from "../../base/git.js";

/** On any line, since a squash indents the messages that it joins, and adds text after them. */
const TRAILER = /^[ \t]*Specyard-Ticket:[ \t]*#?(\d{1,9})[ \t]*$/gim;

/** The commits of a range that name a ticket, newest first. */
export async function trailersIn(git: Git, range: string[]): Promise<{ commit: string; ticketNumber: number }[]> {
  const options = ["-z", "--format=%H%n%B", "--no-show-signature", "--regexp-ignore-case", "--grep=Specyard-Ticket:"];
  const log = await git.run(["log", ...options, ...range, "--"]);
  return log.split("\0").flatMap((entry) => {
    const commit = entry.slice(0, entry.indexOf("\n"));
    return [...entry.matchAll(TRAILER)].map(([, number]) => ({ commit, ticketNumber: Number(number) }));
  });
}

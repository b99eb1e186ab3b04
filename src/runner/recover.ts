import { messageOf } from "../base/errors.js";
import { ignoring } from "../client/server-error.js";
import { saveWork } from "./attempt/save-work.js";
import { SESSION_OVER } from "./backlog.js";
import type { Run } from "./types.js";
import type { Workplace } from "./workplace.js";

/**
 * Clears up after a runner that died in this clone: ends what it started, pushes its agents' work and gives its tickets
 * back. A folder whose work cannot be pushed stays, and is named in `stuck` so that it is mentioned only once.
 */
export async function recoverAbandoned(run: Run, stuck: Set<string>): Promise<void> {
  for (const place of run.workplaces.abandoned()) {
    try {
      await recover(run, place);
    } catch (error) {
      if (!stuck.has(place.folder))
        run.observer.note(`The work in ${place.folder} cannot be saved yet. ${messageOf(error)}`);
      stuck.add(place.folder);
    } finally {
      await place.leave();
    }
  }
}

async function recover(run: Run, place: Workplace): Promise<void> {
  place.endPrograms();
  if (!place.note.held) return;
  const { ticket, sessionId } = place.note.held;
  const branch = await saveWork(run, place, ticket);
  const whereabouts = branch ? ` The work is on the branch ${branch}.` : "";
  const notes = `Its runner died, and the next gave it back.${whereabouts}`;
  await run.backlog
    .write("action_work_session", { ticketId: ticket.id, sessionId, release: true, notes })
    // `forbidden`: it was claimed with another token, so its lease has to lapse.
    .catch(ignoring(...SESSION_OVER, "forbidden"));
  run.observer.note(`Cleared up after a runner that died at #${ticket.ticketNumber}.${whereabouts}`);
}

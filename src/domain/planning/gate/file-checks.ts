import { groupBy } from "../../../base/lists.js";
import { Reachability } from "../../graph/reachability.js";
import { isUnclaimed } from "../../tickets/ticket.js";
import type { Check, Outcomes } from "./check.js";
import type { Plan, PlannedTicket } from "./plan.js";

interface Touch {
  ticket: PlannedTicket;
  creates: boolean;
  changes: boolean;
}

interface SharedFile {
  path: string;
  touches: Touch[];
  /** The ticket that the others should follow: one that has already begun, else the earliest. */
  creator?: PlannedTicket;
}

/** One path in two repositories is two files. A ticket that names no repository may be in either. */
function byRepository(touches: Touch[]): Touch[][] {
  if (touches.some(({ ticket }) => !ticket.repository)) return [touches];
  return [...groupBy(touches, ({ ticket }) => ticket.repository).values()];
}

function sharedFiles({ tickets }: Plan): SharedFile[] {
  const byPath = new Map<string, Touch[]>();
  for (const ticket of tickets) {
    for (const { path, action } of ticket.files) {
      const touches = byPath.get(path) ?? [];
      byPath.set(path, touches);
      const last = touches.at(-1);
      const touch = last?.ticket === ticket ? last : { ticket, creates: false, changes: false };
      if (touch !== last) touches.push(touch);
      touch.creates ||= action === "create";
      touch.changes ||= action !== "reference";
    }
  }
  return [...byPath]
    .flatMap(([path, all]) => byRepository(all).map((touches) => ({ path, touches })))
    .filter(({ touches }) => touches.length > 1)
    .map(({ path, touches }) => {
      const creators = touches.filter((touch) => touch.creates).map((touch) => touch.ticket);
      return { path, touches, creator: creators.find((ticket) => !isUnclaimed(ticket)) ?? creators[0] };
    });
}

function eachSharedFile(look: (file: SharedFile, order: () => Reachability) => Outcomes): (plan: Plan) => Outcomes {
  return (plan) => {
    let order: Reachability | undefined;
    return sharedFiles(plan).flatMap((file) => look(file, () => (order ??= new Reachability(plan.graph))));
  };
}

const dependOn = (ticket: PlannedTicket, upstream: PlannedTicket) => ({
  type: "create_dependencies",
  dependencies: [{ ticketId: ticket.id, dependsOn: [upstream.id] }],
});

export const fileCreatedTwice: Check = {
  severity: "error",
  run: eachSharedFile(({ path, touches, creator }) =>
    touches
      .filter(({ ticket, creates }) => creates && isUnclaimed(ticket))
      .map(
        ({ ticket }) =>
          creator !== undefined &&
          creator !== ticket && {
            entityId: ticket.id,
            message: `#${ticket.ticketNumber} and #${creator.ticketNumber} both create ${path}.`,
            fix: "Choose the one that creates it with elect_file_creator, or give the other the action modify.",
            mend: { type: "elect_file_creator", path, ticketId: creator.id },
          },
      ),
  ),
};

export const fileUsedBeforeCreated: Check = {
  severity: "error",
  run: eachSharedFile(({ path, touches, creator }, order) => {
    if (!creator || creator.status === "done") return [];
    return touches
      .filter(({ ticket, creates }) => !creates && isUnclaimed(ticket))
      .map(
        ({ ticket }) =>
          !order().reaches(ticket.id, creator.id) && {
            entityId: ticket.id,
            message: `#${ticket.ticketNumber} uses ${path} but does not depend on #${creator.ticketNumber}, which creates it.`,
            ...(order().reaches(creator.id, ticket.id)
              ? {
                  fix: `#${creator.ticketNumber} comes after it, so let the earlier ticket create the file with elect_file_creator.`,
                  mend: { type: "elect_file_creator", path, ticketId: ticket.id },
                }
              : { fix: `Make it depend on #${creator.ticketNumber}.`, mend: dependOn(ticket, creator) }),
          },
      );
  }),
};

export const unorderedFileOverlap: Check = {
  severity: "warning",
  run: eachSharedFile(({ path, touches }, order) => {
    // Creators are the two checks above. In dependency order, all pairs are ordered exactly when neighbours are.
    const changers = touches
      .filter(({ ticket, creates, changes }) => changes && !creates && isUnclaimed(ticket))
      .map(({ ticket }) => ticket)
      .sort((a, b) => order().positionOf(a.id) - order().positionOf(b.id));
    return changers.flatMap((ticket, index) => {
      const before = changers[index - 1];
      if (!before) return [];
      return (
        !order().reaches(ticket.id, before.id) && {
          entityId: ticket.id,
          message: `#${ticket.ticketNumber} and #${before.ticketNumber} both change ${path}, and neither depends on the other.`,
          fix: "If their order matters, make one depend on the other. Either way they are not handed out together.",
          mend: dependOn(ticket, before),
        }
      );
    });
  }),
};

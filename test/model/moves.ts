// The calls of the model-based test. Each is made from the current state and two random numbers.
import { EVIDENCE, ticket, touching } from "../harness/plans.js";

const pick = (items, n) => items[n % items.length];
const some = ({ tickets }, n) => pick(tickets, n) ?? { id: "#999", specificationId: "spec_none", dependsOn: [] };
const any = (state, n) => some(state, n).id;
const preferring = (state, statuses, n) =>
  pick(
    state.tickets.filter(({ status }) => statuses.includes(status)),
    n,
  )?.id ?? any(state, n);
const open = (state, n) => preferring(state, ["pending", "ready", "active"], n);
const feature = ({ specifications }, n) =>
  pick(
    specifications.filter(({ kind }) => kind === "feature"),
    n,
  ).id;
const held = (state, n) => {
  const session = pick(n % 4 === 0 ? state.sessions : state.sessions.filter(({ status }) => status === "active"), n);
  return { ticketId: session?.ticketId ?? any(state, n), sessionId: n % 3 === 0 ? undefined : session?.id };
};

export const plan = (specificationId, operation) => ["action_planning_session", { specificationId, operation }];
export const review = (specificationId, action, more = {}) => [
  "review_specification",
  { specificationId, action, ...more },
];
const replan = (state, n, operation) => plan(some(state, n).specificationId, operation(any(state, n)));
const change = (operation, args) => ["ticket", { operation, ...args }];
const fresh = (a, b) =>
  ticket(`t${a}`, { ...touching(`${b % 3}.ts`, b % 5 ? "modify" : "reference"), estimatedMinutes: 1 + (a % 50) });

/** By name: a weight, which keeps a run moving through all states, and the call. */
export const MOVES = {
  create: [
    2,
    (s, a, b) => {
      const { id: epicId, specificationId } = pick(s.epics, a);
      return plan(specificationId, {
        type: "create_ticket",
        epicId,
        ...fresh(a, b),
        dependsOn: b % 2 ? [any(s, b)] : [],
      });
    },
  ],
  file: [1, (s, a, b) => change("create", { ...fresh(a, b), dependsOn: b % 2 ? [any(s, b)] : [], claim: a % 3 === 0 })],
  remove: [1, (s, a) => replan(s, a, (ticketId) => ({ type: "delete_ticket", ticketId }))],
  move: [2, (s, a, b) => change("edit", { ticketId: open(s, a), epicId: pick(s.epics, b).id })],
  resize: [1, (s, a, b) => change("edit", { ticketId: open(s, a), estimatedMinutes: 1 + b })],
  defer: [1, (s, a, b) => change("edit", { ticketId: open(s, a), notBefore: b % 2 ? "2099-01-01" : "2001-01-01" })],
  refile: [
    1,
    (s, a, b) =>
      replan(s, a, (ticketId) => ({
        type: "link_step_file",
        ticketId,
        stepIndex: 0,
        path: `${b % 3}.ts`,
        action: "delete",
      })),
  ],
  rehome: [1, (s, a, b) => plan(feature(s, a), { type: "update_spec", repository: `acme/${b % 2}` })],
  depend: [
    2,
    (s, a, b) =>
      replan(s, a, (ticketId) => ({
        type: "create_dependencies",
        dependencies: [{ ticketId, dependsOn: [any(s, b)] }],
      })),
  ],
  await: [2, (s, a, b) => change("edit", { ticketId: open(s, a), addDependsOn: [any(s, b)] })],
  undepend: [
    1,
    (s, a) =>
      replan(s, a, (ticketId) => ({
        type: "delete_dependencies",
        dependencies: [{ ticketId, dependsOn: some(s, a).dependsOn }],
      })),
  ],
  elect: [1, (s, a, b) => replan(s, a, (ticketId) => ({ type: "elect_file_creator", ticketId, path: `${b % 3}.ts` }))],
  split: [
    1,
    (s, a, b) =>
      change("split", {
        ticketId: open(s, a),
        tickets: [ticket("x"), { ...fresh(a, b), dependsOn: b % 2 ? ["x"] : [] }],
      }),
  ],
  cancel: [2, (s, a) => change("cancel", { ticketId: a % 4 ? open(s, a) : any(s, a), reason: "Not needed" })],
  redo: [
    2,
    (s, a) => change("reopen", { ticketId: preferring(s, ["done", "cancelled", "merging"], a), reason: "Again" }),
  ],
  comment: [1, (s, a) => change("comment", { ticketId: any(s, a), text: "Note" })],
  gate: [
    4,
    (s, a) => [
      "complete_planning_session",
      { specificationId: s.specifications.find(({ status }) => status === "planning")?.id ?? feature(s, a) },
    ],
  ],
  reopen: [1, (s, a) => ["reopen_specification", { specificationId: feature(s, a) }]],
  claim: [4, (s, a) => ["start_work_session", { ticketId: a % 4 ? preferring(s, ["ready"], a) : any(s, a) }]],
  claimNext: [6, (_, a) => ["start_work_session", { resume: a % 4 === 0 }]],
  complete: [
    9,
    (s, a, b) => ["complete_work_session", { ...held(s, a), ...(b % 8 ? EVIDENCE : { summary: "No evidence" }) }],
  ],
  submit: [
    2,
    (s, a) => [
      "complete_work_session",
      { ...held(s, a), ...EVIDENCE, awaitMerge: true, branch: "b", commit: "1234567" },
    ],
  ],
  merged: [2, (s, a, b) => change("merged", { ticketId: preferring(s, ["merging"], a), commit: `merge-${b}` })],
  check: [
    1,
    (s, a, b) =>
      change("check", { ticketId: preferring(s, ["merging"], a), commit: "1234567", name: "ci", passed: b % 4 === 0 }),
  ],
  release: [1, (s, a) => ["action_work_session", { ...held(s, a), release: true }]],
  fail: [2, (s, a) => ["action_work_session", { ...held(s, a), failure: "Red" }]],
  block: [4, (s, a) => ["action_work_session", { ...held(s, a), blockReason: "Stuck" }]],
  unblock: [
    2,
    (s, a, b) => {
      const ticketId = s.tickets.find((each) => each.blockReason)?.id ?? any(s, a);
      return b % 2
        ? ["action_work_session", { ticketId, clearBlock: true }]
        : change("answer", { ticketId, text: "Go on" });
    },
  ],
  review: [
    3,
    (s, a, b) => {
      const id = s.specifications.find(({ status }) => /review/.test(status))?.id ?? feature(s, a);
      const ticketIds = [s.tickets.find(({ specificationId }) => specificationId === id)?.id ?? "#999"];
      return b % 4
        ? review(id, pick(["start", "approve", "complete"], a))
        : review(id, "request_changes", { ticketIds, notes: "Again" });
    },
  ],
  archive: [1, (s, a) => review(feature(s, a), a % 4 ? "show" : "archive")],
  lapse: [1],
};

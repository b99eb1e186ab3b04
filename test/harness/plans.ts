/** A ticket that passes the gate without a warning. */
export const ticket = (key, more = {}) => ({
  key,
  title: `Ticket ${key}`,
  description: `Build ${key}`,
  acceptanceCriteria: ["It works"],
  steps: [{ title: "Do it" }],
  testCommands: ["npm test"],
  ...more,
});

/** A ticket's steps, touching one file. */
export const touching = (path, action = "modify") => ({ steps: [{ title: "Do it", files: [{ path, action }] }] });

/** What the completion gate wants for a `ticket()`. */
export const EVIDENCE = {
  summary: "Done",
  acceptanceCriteria: [{ id: "ac-0", validated: true, evidence: "Saw it" }],
  tests: [{ command: "npm test", passed: true }],
};

/** A specification in planning, with these tickets in one epic. `ids` has their ids by key. */
export async function draftPlan(client, tickets) {
  const { id: specificationId } = await client.call("create_specification", {
    title: "Feature",
    description: "A feature",
  });
  await client.call("start_planning_session", { specificationId });
  const operation = (type, fields = {}) => ({ specificationId, operation: { type, ...fields } });
  const operate = (type, fields?) => client.call("action_planning_session", operation(type, fields));
  const refuse = (type, fields?) => client.refusal("action_planning_session", operation(type, fields));
  const { epicIds, ticketIds } = await operate("import_plan", {
    epics: [{ title: "Epic", description: "An epic", tickets }],
  });
  return { specificationId, epicId: epicIds[0], ids: ticketIds, operate, refuse };
}

/** The same, through the gate. */
export async function readyPlan(client, tickets) {
  const plan = await draftPlan(client, tickets);
  const { passed, findings } = await client.call("complete_planning_session", {
    specificationId: plan.specificationId,
  });
  if (!passed) throw new Error(`The plan did not pass: ${JSON.stringify(findings)}`);
  return plan;
}

/** Claims and completes a `ticket()`. */
export async function finish(client, ticketId, more = {}) {
  const { sessionId } = await client.call("start_work_session", { ticketId });
  return client.call("complete_work_session", { ticketId, sessionId, ...EVIDENCE, ...more });
}

export const statusOf = async (client, id) => (await client.call("get", { type: "ticket", id })).status;

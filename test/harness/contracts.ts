import { petsApi } from "./documents.js";
import { EVIDENCE, readyPlan, ticket } from "./plans.js";

export const path = "openapi.json";
const changes = { contracts: [{ path, role: "changes" }] };
const uses = (operations) => ({ contracts: [{ path, role: "uses", operations }] });

/** A project whose API is stored, with the ticket `change` claimed. */
export async function claimedChange(service, { files = { [path]: petsApi() }, settings = undefined } = {}) {
  const project = await service.newProject(settings);
  const { agent } = project;
  const put = (client, file, content, more = {}) =>
    client.attempt("workspace", { operation: "put", path: file, content, ...more });
  for (const [file, content] of Object.entries(files)) await put(agent, file, content);
  const plan = await readyPlan(agent, [
    ticket("change", changes),
    ticket("reader", uses(["get /pets/{petId}"])),
    ticket("bystander", uses(["GET /health"])),
    ticket("rival", changes),
  ]);
  const ticketId = plan.ids.change;
  const claim = await agent.call("start_work_session", { ticketId, agent: "one" });
  return {
    ...project,
    ...plan,
    claim,
    ticketId,
    put,
    propose: (content, more = {}) => put(agent, path, content, { ticketId, ...more }),
    complete: () => agent.attempt("complete_work_session", { ticketId, ...EVIDENCE }),
    approve: (more = {}) =>
      project.admin.attempt("workspace", { operation: "approve", ticketId, reason: "Agreed", ...more }),
    stored: async (file = path) => (await agent.call("workspace", { operation: "get", path: file })).content,
  };
}

// An agent's change removes a response field. The gate refuses it, an admin approves it, and its user is told.
import type { Claimed } from "../../src/domain/work/claim-ticket.js";
import type { Completed } from "../../src/domain/work/complete-ticket.js";
import { connect, ToolError, withServer } from "./connect.js";
import { completionOf, plan, read } from "./shared-steps.js";

const path = "orders.yaml";

const SPLIT_PAYMENTS = {
  title: "Split payments",
  description: "An order can be paid in more than one way.",
  epics: [
    {
      title: "Orders",
      description: "The API and the receipt.",
      tickets: [
        {
          key: "api",
          title: "List an order's payments",
          description: "Replace the one payment method with a list.",
          acceptanceCriteria: ["An order shows every payment"],
          steps: ["Change the route"],
          contracts: [{ path, role: "changes" }],
        },
        {
          title: "Print the receipt",
          description: "Show how the order was paid.",
          acceptanceCriteria: ["The receipt names the payment"],
          steps: ["Build the page"],
          contracts: [{ path, role: "uses", operations: ["GET /orders/{id}"] }],
        },
      ],
    },
  ],
};

await withServer(async ({ url, writeToken, adminToken }) => {
  const agent = await connect(url, writeToken);
  const admin = await connect(url, adminToken);
  await agent("workspace", { operation: "put", path, content: read("orders-v1.yaml") });
  const specificationId = (await plan(agent, SPLIT_PAYMENTS)).specification.id;

  const claim = await agent<Claimed>("start_work_session", { specificationId, agent: "api-agent" });
  const { id: ticketId } = claim.ticket;
  await agent("workspace", {
    operation: "put",
    path,
    content: read("orders-v2.yaml"),
    ticketId,
    sessionId: claim.sessionId,
  });
  await agent("complete_work_session", completionOf(claim)).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    console.log(`1. The agent tries to finish, and is refused:\n\n${error.message}\n`);
  });

  const approval = await admin<{ message: string }>("workspace", {
    operation: "approve",
    ticketId,
    reason: "Agreed with the app team",
  });
  console.log(`2. An admin decides: ${approval.message}\n`);

  const { ticket, contracts } = await agent<Completed>("complete_work_session", completionOf(claim));
  console.log(`3. The ticket is ${ticket.status}, and its proposal is revision ${contracts?.[0]?.landedIn}.\n`);

  const next = await agent<Claimed>("start_work_session", { specificationId, agent: "web-agent" });
  console.log(`4. The agent on "${next.ticket.title}" is told: ${next.relatedDiscoveries[0]?.summary}`);
});

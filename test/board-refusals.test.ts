import { expect, it } from "vitest";
import { ApiError } from "../src/board/api/api-error.js";
import { explain } from "../src/board/api/explain.js";
import { petsApi } from "./harness/documents.js";
import { finish, readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

it("words the server's refusals for a person, each with its field", async () => {
  const { agent, admin, tokens } = await service.newProject();
  const { specificationId, epicId } = await readyPlan(agent, [
    ticket("a"),
    ticket("b", { dependsOn: ["a"] }),
    ticket("c"),
    ticket("d"),
    ticket("e"),
  ]);
  await finish(agent, "#3");
  await agent.call("ticket", { operation: "cancel", ticketId: "#4", reason: "Not needed" });
  await admin.call("start_work_session", { ticketId: "#5", agent: "holder" });
  for (const content of [petsApi(), "{}"])
    await admin.call("workspace", { operation: "put", path: "api.json", content });

  const route = (path, body, token = tokens.admin) => [token, "POST", `/api/v1/${path}`, body];
  const tool = (name, args) => route(`tools/${name}`, args, tokens.write);
  const edit = (ticketId, more) => tool("ticket", { operation: "edit", ticketId, ...more });
  const cases = [
    [route("tokens", { name: " ", role: "read" }), "The name must not be empty.", { fields: ["name"] }],
    [route("webhooks", { url: "nowhere" }), "The url must be an http(s) address.", { fields: ["url"] }],
    [
      route("tokens", { name: "x", role: "read" }, tokens.write),
      "This takes the role admin. Ask an admin of the project.",
    ],
    [
      tool("workspace", { operation: "acknowledge", revision: 1 }),
      "This takes the role admin. Ask an admin of the project.",
    ],
    [
      tool("ticket", { operation: "create", title: "x".repeat(5000) }),
      /^The title is over the limit of \d+ characters\.$/,
      { fields: ["title"] },
    ],
    [
      tool("ticket", { operation: "create", title: "x", dependsOn: ["#99"] }),
      "This project has no ticket #99.",
      { typed: "#99" },
    ],
    [
      tool("ticket", { operation: "create", ...ticket("f", { steps: [] }), epicId }),
      "A ticket in a running plan needs a step.",
      { fields: ["steps"] },
    ],
    [
      edit("#1", { addDependsOn: ["#2"] }),
      /^These dependencies would form a cycle.*#1 → #2/,
      { fields: ["dependsOn", "addDependsOn"] },
    ],
    [edit("#1", { addDependsOn: ["#4"] }), "#4 is cancelled, so nothing can wait for it.", { typed: "#4" }],
    [edit("#3", { title: "New" }), "#3 is done, so it cannot be edited."],
    [edit("#5", { title: "New" }), "holder holds this ticket, so only they or an admin can change it."],
    [tool("ticket", { operation: "answer", ticketId: "#1", text: "Yes" }), "#1 has no open question."],
    [
      tool("review_specification", { specificationId, action: "complete" }),
      "That cannot be done while the specification is in progress.",
    ],
    [tool("workspace", { operation: "get", path: "gone.json" }), 'The workspace has no file "gone.json".'],
    [
      tool("workspace", { operation: "put", path: "api.json", content: petsApi(), baseRevision: 1 }),
      /^api\.json was changed by admin in revision 2[^(]*$/,
    ],
  ];
  for (const [request, text, more] of cases) {
    const { status, body } = await service.http(...request);
    const { message, ...details } = body.error;
    expect
      .soft(explain(new ApiError(status, message, details)), message)
      .toMatchObject([{ text: text instanceof RegExp ? expect.stringMatching(text) : text, ...more }]);
  }
});

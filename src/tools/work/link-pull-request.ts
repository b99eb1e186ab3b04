import { z } from "zod";
import { title } from "../../base/fields.js";
import { linkPullRequest as link } from "../../domain/work/pull-requests.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { ticketId } from "../shared-fields.js";

export const linkPullRequest = defineTool({
  name: "link_pull_request",
  description: "Attach a pull request's URL to an active or done ticket.",
  role: "write",
  input: z.object({ ticketId, url: z.string().trim().max(2000), title: title.optional() }),
  example: { ticketId: "#7", url: "https://github.com/acme/api/pull/42" },
  run: writing(link),
});

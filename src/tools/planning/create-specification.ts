import { z } from "zod";
import { title } from "../../base/fields.js";
import { createSpecification as create } from "../../domain/specifications/specification.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { specificationFields } from "./specification-fields.js";

export const createSpecification = defineTool({
  name: "create_specification",
  description:
    "Begin a feature: returns a draft specification. Give it a description. Then call start_planning_session.",
  role: "write",
  input: z.object({ title, ...specificationFields }),
  example: { title: "Password login", description: "Users sign in with an email address and a password." },
  run: writing(create),
});

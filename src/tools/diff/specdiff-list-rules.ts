import { z } from "zod";
import { rules } from "../../diff/rules/index.js";
import { defineTool } from "../core/define-tool.js";

export const specdiffListRules = defineTool({
  name: "specdiff_list_rules",
  description: "Every rule that specdiff_compare applies, with its severity and advice.",
  role: "read",
  input: z.object({}),
  run: () => rules,
});

import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { title } from "../../base/fields.js";
import { quoted } from "../../base/text.js";
import { rules } from "../../diff/rules/index.js";
import { defineTool } from "../core/define-tool.js";

export const specdiffExplainRule = defineTool({
  name: "specdiff_explain_rule",
  description: "What a change's code means, and how to make such a change without breaking clients.",
  role: "read",
  input: z.object({ code: title }),
  example: { code: "endpoint-removed" },
  run({ code }) {
    const rule = rules.find((each) => each.code === code);
    if (rule) return rule;
    throw new Refusal("not_found", `No rule named ${quoted(code)}. Call specdiff_list_rules for the catalogue.`);
  },
});

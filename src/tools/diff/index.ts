import type { Comparer } from "../../comparison/types.js";
import type { Tool } from "../core/define-tool.js";
import { specdiffCompare } from "./specdiff-compare.js";
import { specdiffExplainRule } from "./specdiff-explain-rule.js";
import { specdiffFormat } from "./specdiff-format.js";
import { specdiffListRules } from "./specdiff-list-rules.js";

/** Served by the hosted service and by the local binary alike. */
export const DIFF_TOOLS: readonly Tool<{ comparer: Comparer }>[] = [
  specdiffCompare,
  specdiffExplainRule,
  specdiffListRules,
  specdiffFormat,
];

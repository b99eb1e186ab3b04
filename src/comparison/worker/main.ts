import { LIMITS, MIB } from "../../base/limits.js";
import { serveTasks } from "../../base/workers/serve-tasks.js";
import { asRefusal } from "../refusals.js";
import { TASKS } from "./tasks.js";

const bytes = LIMITS.comparisonResultBytes;
const message = `The result is over the limit of ${bytes / MIB} MiB. Ask for a smaller page, or compare fewer documents at once.`;

await serveTasks(TASKS, {
  translate: asRefusal,
  largest: { bytes, refusal: { code: "limit_exceeded", message, details: { limit: bytes } } },
});

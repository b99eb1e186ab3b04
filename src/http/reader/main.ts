import { serveTasks } from "../../base/workers/serve-tasks.js";
import { TASKS } from "./tasks.js";

await serveTasks(TASKS);

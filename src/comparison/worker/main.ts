import { serveTasks } from "../../base/workers/serve-tasks.js";
import { asRefusal } from "../refusals.js";
import { TASKS } from "./tasks.js";

await serveTasks(TASKS, asRefusal);
